-- A league is a contest whose entries come and go, as on a hill. `members` is JSON: the versions that
-- its standings are of. `seed` is a secret while it `is_open`. The one in use has the highest `recency`.
CREATE TABLE leagues (
    number INTEGER PRIMARY KEY,
    rules INTEGER NOT NULL REFERENCES rules,
    seed TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    max_rounds INTEGER NOT NULL,
    title TEXT,
    is_open INTEGER NOT NULL,
    is_private INTEGER NOT NULL,
    members TEXT NOT NULL DEFAULT '[]',
    recency INTEGER NOT NULL DEFAULT 0,
    UNIQUE (rules, seed)
) STRICT;

-- For a league's match, `ordinal` counts from 0 among the matches of the same entries.
ALTER TABLE matches ADD COLUMN league INTEGER;
ALTER TABLE matches ADD COLUMN ordinal INTEGER;

-- The rest is a hill's. Times are in seconds since 1970. This table has one row, or none.
CREATE TABLE hill (
    secret TEXT NOT NULL,
    closed_at INTEGER
) STRICT;

-- `password` is an Argon2 hash in PHC form.
CREATE TABLE accounts (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE UNIQUE,
    password TEXT NOT NULL,
    is_admin INTEGER NOT NULL DEFAULT 0,
    is_banned INTEGER NOT NULL DEFAULT 0,
    joined_at INTEGER NOT NULL
) STRICT;

-- API tokens and browsers' sessions, each by its BLAKE3 hash. Only a session has `expires_at`.
CREATE TABLE tokens (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    hash BLOB NOT NULL UNIQUE,
    account INTEGER NOT NULL REFERENCES accounts,
    label TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    expires_at INTEGER
) STRICT;
CREATE INDEX tokens_by_account ON tokens (account);

-- A name on the hill. `key` is that name in lower case. An entry of the followed source has no `account`,
-- and may have an `author` and a `link`. `state` is active, retired, withdrawn or disqualified.
CREATE TABLE hill_entries (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    account INTEGER REFERENCES accounts,
    author TEXT,
    link TEXT,
    state TEXT NOT NULL,
    is_pinned INTEGER NOT NULL DEFAULT 0,
    entered_at INTEGER NOT NULL,
    left_at INTEGER
) STRICT;
CREATE INDEX hill_entries_by_account ON hill_entries (account);

-- `standing` is JSON: where the version stood when it had had its rounds, or when it retired.
CREATE TABLE hill_versions (
    number INTEGER PRIMARY KEY,
    hill_entry INTEGER NOT NULL REFERENCES hill_entries,
    version INTEGER NOT NULL,
    entry INTEGER NOT NULL REFERENCES entries,
    bytes INTEGER NOT NULL,
    submitted_at INTEGER NOT NULL,
    standing TEXT,
    UNIQUE (hill_entry, version)
) STRICT;

-- An entry's place, each time that it has changed.
CREATE TABLE hill_places (
    number INTEGER PRIMARY KEY,
    hill_entry INTEGER NOT NULL REFERENCES hill_entries,
    version INTEGER NOT NULL,
    place INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX hill_places_by_entry ON hill_places (hill_entry);

-- What has happened, as the feed tells it. `entry` is a name.
CREATE TABLE hill_events (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    entry TEXT,
    text TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX hill_events_by_kind ON hill_events (kind);
