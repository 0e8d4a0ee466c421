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

-- What decides when a contest is settled: 1 takes each round as a sample, and 2 each match. A `margin`
-- of -1 is taken from the scores.
ALTER TABLE contests ADD COLUMN statistics INTEGER NOT NULL DEFAULT 1;
