-- The entries that were handed in at the workbench, oldest first. `saved_at` is in seconds since
-- 1970, and NULL for a draft that was only fought. Contests that the workbench started have the
-- `recency` 0, so that none is taken for the one that its host last ran.
CREATE TABLE versions (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES entries,
    saved_at INTEGER,
    UNIQUE (game, entry)
) STRICT;
