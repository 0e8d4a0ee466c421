-- The version of the schedule that a contest is played to.
ALTER TABLE contests ADD COLUMN schedule INTEGER NOT NULL DEFAULT 1;

-- JSON: by seat, the milliseconds that the match waited for the bot. NULL if that is not known.
ALTER TABLE matches ADD COLUMN times TEXT;
