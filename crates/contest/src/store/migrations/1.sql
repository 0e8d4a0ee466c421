-- An entry's content, by its hash. A single file has the path ''.
CREATE TABLE files (
    source BLOB NOT NULL,
    path TEXT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (source, path)
) STRICT;

CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    source BLOB NOT NULL,
    file_name TEXT NOT NULL,
    UNIQUE (name, source)
) STRICT;

CREATE TABLE rules (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- `entries` is a JSON list of entry numbers, in the order of their names. `credits` has the
-- origin, author and link of each. `margin` is set if the contest stops once it is settled. The
-- contest that was last run has the highest `recency`.
CREATE TABLE contests (
    number INTEGER PRIMARY KEY,
    rules INTEGER NOT NULL REFERENCES rules,
    seed TEXT NOT NULL,
    entries TEXT NOT NULL,
    credits TEXT NOT NULL,
    skipped TEXT NOT NULL,
    games INTEGER NOT NULL,
    matches_per_round INTEGER NOT NULL,
    margin REAL,
    recency INTEGER NOT NULL,
    UNIQUE (rules, seed, entries)
) STRICT;

-- `seats` (entry numbers), `scores`, `faults` and `figures` are JSON. `faults` is NULL if there
-- were none. A match that could not be played has a `failure` and no scores.
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,
    id BLOB NOT NULL UNIQUE,
    rules INTEGER NOT NULL REFERENCES rules,
    seed TEXT NOT NULL,
    seats TEXT NOT NULL,
    scores TEXT,
    faults TEXT,
    figures TEXT,
    reproducible INTEGER,
    failure TEXT,
    tape BLOB
) STRICT;

-- Which match is at each position of a contest's schedule, counted from 0.
CREATE TABLE fixtures (
    contest INTEGER NOT NULL REFERENCES contests,
    position INTEGER NOT NULL,
    match INTEGER NOT NULL REFERENCES matches,
    PRIMARY KEY (contest, position)
) STRICT, WITHOUT ROWID;
