//! Script games, kept beside their matches.

use hilltop_engine::Game;
use hilltop_runner::Registry;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, StoreError, StoreResult};
use crate::Error;

/// The rules page and the renderer are no part of the version, so the latest of those are kept.
pub(super) fn put_game(connection: &Connection, game: &dyn Game) -> StoreResult<()> {
    if let Some(files) = game.files() {
        let (name, edition) = (game.info().name, game.info().editions[0].name);
        connection.execute(
            "INSERT OR REPLACE INTO games (name, edition, files) VALUES (?, ?, ?)",
            params![name, edition, serde_json::to_string(files)?],
        )?;
    }
    Ok(())
}

/// The game with this name and edition, from the registry or else from the file.
pub(super) fn game(
    connection: &Connection,
    registry: &Registry,
    name: &str,
    edition: &str,
) -> StoreResult<Option<&'static dyn Game>> {
    if let Some(game) = registry.find_edition(name, edition) {
        return Ok(Some(game));
    }
    let mut find =
        connection.prepare_cached("SELECT files FROM games WHERE name = ? AND edition = ?")?;
    let Some(files) = find.query_row([name, edition], |row| row.get::<_, String>(0)).optional()?
    else {
        return Ok(None);
    };
    registry.load(&serde_json::from_str(&files)?).map_err(|cause| {
        StoreError::Refused(format!("its game `{name}` cannot be loaded: {cause}"))
    })?;
    let altered = || {
        StoreError::Damaged(format!(
            "the files of its game `{name}` are not those that were played"
        ))
    };
    registry.find_edition(name, edition).map(Some).ok_or_else(altered)
}

impl Store {
    /// The script game with this name and version, if the file holds it.
    pub fn game(&self, name: &str, edition: &str) -> Result<Option<&'static dyn Game>, Error> {
        self.read(|connection| game(connection, self.registry(), name, edition))
    }

    /// The version of each of its script games that was last played.
    pub fn script_games(&self) -> Result<Vec<&'static dyn Game>, Error> {
        self.read(|connection| {
            let mut query =
                connection.prepare("SELECT name, edition, max(number) FROM games GROUP BY name")?;
            let rows = query
                .query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))?;
            let games = rows.map(|row| {
                row.map_err(Into::into)
                    .and_then(|(name, edition)| game(connection, self.registry(), &name, &edition))
            });
            games.filter_map(Result::transpose).collect()
        })
    }
}
