//! What was started in the workbench, so that its address lasts.

use rusqlite::params;

use super::Store;
use crate::Error;

/// A contest or a comparison that was started in the workbench.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredJob {
    /// Counted from 1, within its store.
    pub number: u64,
    /// What it is called.
    pub title: String,
    /// The contest that it began, if it did.
    pub contest: Option<i64>,
    /// What a comparison found, in the workbench's own words.
    pub result: Option<String>,
}

impl Store {
    /// Gives the job's number.
    pub fn add_job(&self, game: &str, title: &str) -> Result<u64, Error> {
        let add = "INSERT INTO jobs (game, title) VALUES (?, ?) RETURNING number";
        self.write(|connection| Ok(connection.query_row(add, [game, title], |row| row.get(0))?))
    }

    /// Sets the fields of [`StoredJob`] with these names.
    pub fn update_job(
        &self,
        number: u64,
        contest: Option<i64>,
        result: Option<&str>,
    ) -> Result<(), Error> {
        let update = "UPDATE jobs SET contest = ?, result = ? WHERE number = ?";
        self.write(|connection| {
            Ok(connection.execute(update, params![contest, result, number]).map(drop)?)
        })
    }

    /// The game's job with this `number`, or with none, its latest 100 comparisons that have a result.
    pub fn jobs(&self, game: &str, number: Option<u32>) -> Result<Vec<StoredJob>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT number, title, contest, result FROM jobs
                 WHERE game = ? AND ifnull(number = ?, result IS NOT NULL) ORDER BY number DESC LIMIT 100",
            )?;
            let jobs = query.query_map(params![game, number], |row| {
                let (number, title, contest, result) = row.try_into()?;
                Ok(StoredJob { number, title, contest, result })
            })?;
            Ok(jobs.collect::<Result<_, _>>()?)
        })
    }
}
