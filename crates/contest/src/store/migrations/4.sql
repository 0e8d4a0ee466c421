-- Each version of a script game. `files` is JSON, with each file in Base64.
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    edition TEXT NOT NULL,
    files TEXT NOT NULL,
    UNIQUE (name, edition)
) STRICT;

-- JSON: by seat, the last answer before the referee failed. It is set, with `failure`, for a void match.
ALTER TABLE matches ADD COLUMN last_answers TEXT;

-- JSON: for each of the game's figures about single seats, its value by seat.
ALTER TABLE matches ADD COLUMN seat_figures TEXT;

-- A deleted version keeps its row, so that the later ones keep their numbers.
ALTER TABLE versions ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;

-- What was started in the workbench. It ends with a `contest`, or with a comparison's `result` as JSON.
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    title TEXT NOT NULL,
    contest INTEGER,
    result TEXT
) STRICT;

-- The table is made anew, as SQLite cannot alter a constraint.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE old_contests AS SELECT * FROM contests;
DROP TABLE contests;

-- `statistics` says what decides when a contest is settled: 1 takes each round as a sample, and 2 each
-- match. A `margin` of -1 is taken from the scores. `date` is the day on which it began, in UTC.
-- `side_rounds` is 0 for a host's contest. For one of the workbench's it repeats `games`, so that such a
-- contest never takes the place of another.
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
    schedule INTEGER NOT NULL DEFAULT 1,
    statistics INTEGER NOT NULL DEFAULT 1,
    title TEXT,
    date TEXT,
    side_rounds INTEGER NOT NULL DEFAULT 0,
    UNIQUE (rules, seed, entries, side_rounds)
) STRICT;
INSERT INTO contests SELECT *, 1, NULL, NULL, iif(recency = 0, games, 0) FROM old_contests;
DROP TABLE old_contests;
