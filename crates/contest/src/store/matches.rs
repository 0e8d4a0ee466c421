//! Matches, each kept once, and their positions in contests.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use hilltop_engine::{FaultRecord, MatchId, MatchSpec, Outcome, VoidMatch};
use hilltop_runner::{Played, RecordedAnswers};
use rusqlite::{Connection, params};

use super::{ContestKey, Store, StoreError, StoreResult, json};
use crate::Error;
use crate::contest_spec::ContestSpec;

/// Rows are read in batches of about so many seats, so that a slow reader never holds a lock for long.
const SEATS_PER_READ: usize = 2_000;

/// A match to be put at a position of a contest.
pub(crate) struct MatchToSave {
    pub(crate) position: u64,
    /// Indices into the contest's entrants.
    pub(crate) seats: Vec<usize>,
    pub(crate) spec: MatchSpec,
    pub(crate) status: MatchStatus,
}

#[derive(Clone)]
pub(crate) enum MatchStatus {
    /// The store holds it already.
    Stored,
    Played(Played),
    Void(VoidMatch, RecordedAnswers),
    /// It could not be played, and is tried again when the contest is resumed.
    Failed(String),
}

/// Why a match has no scores.
#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) cause: String,
    /// Set for a void match, which was played until its referee failed.
    pub(crate) last_answers: Option<Vec<Option<String>>>,
}

/// The match at a position of a contest.
#[derive(Clone)]
pub(crate) struct MatchRow {
    pub(crate) position: u64,
    pub(crate) id: MatchId,
    pub(crate) seed: String,
    /// Indices into the contest's entrants.
    pub(crate) seats: Vec<usize>,
    pub(crate) outcome: Result<Outcome, Failure>,
    /// By seat, in milliseconds. Empty if they are not known.
    pub(crate) times: Vec<u64>,
}

impl MatchRow {
    pub(crate) fn names(&self, spec: &ContestSpec) -> Vec<String> {
        self.seats.iter().map(|&entrant| spec.entrants[entrant].entry.name().into()).collect()
    }
}

impl Store {
    /// Whether the match has been played, even if it is void.
    pub(crate) fn holds(&self, id: MatchId) -> Result<bool, Error> {
        let find =
            "SELECT 1 FROM matches WHERE id = ? AND (failure IS NULL OR last_answers IS NOT NULL)";
        self.read(|connection| Ok(connection.prepare_cached(find)?.exists([id.to_bytes()])?))
    }

    /// The first result for a match stands.
    pub(crate) fn save_matches(
        &self,
        key: &ContestKey,
        matches: &[MatchToSave],
    ) -> Result<(), Error> {
        self.write(|connection| {
            let mut place = connection.prepare_cached(
                "INSERT OR REPLACE INTO fixtures SELECT ?, ?, number FROM matches WHERE id = ?",
            )?;
            for saved in matches {
                let seats: Vec<_> =
                    saved.seats.iter().map(|&entrant| key.entries[entrant]).collect();
                let id =
                    put_match(connection, &saved.spec, key.rules, &seats, &saved.status, None)?;
                place.execute(params![key.number, saved.position, id])?;
            }
            Ok(())
        })
    }

    /// Takes the matches that could not be played off the schedule, so that they are tried again.
    pub(crate) fn forget_failures(&self, key: &ContestKey) -> Result<(), Error> {
        let forget = "DELETE FROM fixtures WHERE contest = ?
                      AND (SELECT failure IS NOT NULL AND last_answers IS NULL FROM matches WHERE number = match)";
        self.write(|connection| Ok(connection.execute(forget, [key.number]).map(drop)?))
    }

    /// The stored ones of some `positions`, in order.
    pub(crate) fn rows(
        &self,
        key: &ContestKey,
        mut positions: Range<u64>,
    ) -> impl Iterator<Item = Result<MatchRow, Error>> {
        let entrants: HashMap<_, _> = key.entries.iter().copied().zip(0..).collect();
        let mut batch = Vec::new().into_iter();
        std::iter::from_fn(move || {
            if batch.len() == 0 && !positions.is_empty() {
                let read =
                    self.read(|connection| read_rows(connection, key, &positions, &entrants));
                let last = read.as_ref().ok().and_then(|rows| rows.last());
                positions.start = last.map_or(positions.end, |row| row.position + 1);
                match read {
                    Ok(rows) => batch = rows.into_iter(),
                    Err(error) => return Some(Err(error)),
                }
            }
            batch.next().map(Ok)
        })
    }

    pub(crate) fn recorded_answers(&self, id: MatchId) -> Result<RecordedAnswers, Error> {
        self.read(|connection| {
            let find = "SELECT tape FROM matches WHERE id = ?";
            let bytes: Option<Vec<u8>> =
                connection.query_row(find, [id.to_bytes()], |row| row.get(0))?;
            bytes
                .map_or_else(
                    || Some(RecordedAnswers::default()),
                    |bytes| RecordedAnswers::from_bytes(&bytes),
                )
                .ok_or_else(|| {
                    StoreError::Damaged(format!(
                        "the recorded answers of match {id} cannot be read"
                    ))
                })
        })
    }
}

/// A league's match has the league's number, and its own ordinal.
pub(super) fn put_match(
    connection: &Connection,
    spec: &MatchSpec,
    rules: i64,
    seats: &[i64],
    status: &MatchStatus,
    league: Option<(i64, u32)>,
) -> StoreResult<[u8; 16]> {
    let id = spec.id().to_bytes();
    let (played, failure, last_answers, tape) = match status {
        MatchStatus::Stored => return Ok(id),
        MatchStatus::Played(played) => (Some(played), None, None, Some(&played.tape)),
        MatchStatus::Void(void, answers) => {
            (None, Some(&void.cause), Some(&void.last_answers), Some(answers))
        }
        MatchStatus::Failed(cause) => (None, Some(cause), None, None),
    };
    let outcome = played.map(|played| &played.outcome);
    let faulty = outcome.filter(|outcome| outcome.faults.iter().any(|seat| seat.total() > 0));
    let times = played.map(|played| &played.times).filter(|times| !times.is_empty());
    let times = times.map(|times| Vec::from_iter(times.iter().map(|time| time.as_millis() as u64)));
    let mut put = connection.prepare_cached(
        "INSERT INTO matches (id, rules, seed, seats, scores, faults, figures, reproducible, failure, tape, times, last_answers, seat_figures, league, ordinal)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
         ON CONFLICT DO UPDATE
         SET scores = ?5, faults = ?6, figures = ?7, reproducible = ?8, failure = ?9, tape = ?10, times = ?11, last_answers = ?12,
           seat_figures = ?13
         WHERE failure IS NOT NULL AND last_answers IS NULL",
    )?;
    put.execute(params![
        id,
        rules,
        spec.seed.text(),
        serde_json::to_string(seats)?,
        outcome.map(|outcome| serde_json::to_string(&outcome.scores)).transpose()?,
        faulty.map(|outcome| serde_json::to_string(&outcome.faults)).transpose()?,
        outcome.map(|outcome| serde_json::to_string(&outcome.figures)).transpose()?,
        outcome.map(|outcome| outcome.reproducible),
        failure,
        tape.filter(|tape| !tape.is_empty()).map(RecordedAnswers::to_bytes),
        times.map(|times| serde_json::to_string(&times)).transpose()?,
        last_answers.map(serde_json::to_string).transpose()?,
        outcome
            .map(|outcome| &outcome.seat_figures)
            .filter(|figures| !figures.is_empty())
            .map(serde_json::to_string)
            .transpose()?,
        league.map(|(number, _)| number),
        league.map(|(_, ordinal)| ordinal),
    ])?;
    Ok(id)
}

fn read_rows(
    connection: &Connection,
    key: &ContestKey,
    positions: &Range<u64>,
    entrants: &HashMap<i64, usize>,
) -> StoreResult<Vec<MatchRow>> {
    const COLUMNS: &str = "matches.id, seed, seats, scores, faults, figures, reproducible, failure, last_answers, seat_figures, times";
    let mut query = connection.prepare_cached(&match key.listed {
        None => format!(
            "SELECT position, {COLUMNS} FROM fixtures CROSS JOIN matches ON number = match
             WHERE contest = ? AND position >= ? AND position < ? ORDER BY position"
        ),
        Some(_) => format!(
            "SELECT ? + key, {COLUMNS} FROM json_each(?) CROSS JOIN matches ON number = value"
        ),
    })?;
    let mut found = match &key.listed {
        None => query.query(params![key.number, positions.start, positions.end])?,
        Some(listed) => {
            let numbers = positions.clone().map_while(|position| listed.get(position as usize));
            let numbers = serde_json::to_string(&Vec::from_iter(numbers.take(SEATS_PER_READ)))?;
            query.query(params![positions.start, numbers])?
        }
    };
    let (mut rows, mut seats_read) = (Vec::new(), 0);
    while seats_read < SEATS_PER_READ
        && let Some(row) = found.next()?
    {
        let id = MatchId::from_bytes(row.get(1)?);
        let numbers: Vec<i64> = json(row, 3)?.unwrap_or_default();
        let seats =
            numbers.iter().map(|number| entrants.get(number).copied()).collect::<Option<_>>();
        let seats = seats.ok_or_else(|| seats_another(id))?;
        let outcome = read_outcome(row, 4, numbers.len(), id)?;
        seats_read += numbers.len().max(1);
        rows.push(MatchRow {
            position: row.get(0)?,
            id,
            seed: row.get(2)?,
            seats,
            outcome,
            times: json(row, 11)?.unwrap_or_default(),
        });
    }
    Ok(rows)
}

/// Reads every match that a run of this contest would: its own, and those that it may use again.
pub(super) fn check_matches(
    connection: &Connection,
    key: &ContestKey,
    spec: &ContestSpec,
) -> StoreResult<()> {
    let mut query = connection.prepare(
        "SELECT TRUE, id, seed, seats, scores, faults, figures, reproducible, failure, last_answers, seat_figures, times
         FROM fixtures CROSS JOIN matches ON number = match WHERE contest = ?1
         UNION ALL
         SELECT FALSE, id, seed, seats, scores, faults, figures, reproducible, failure, last_answers, seat_figures, times
         FROM matches WHERE rules = ?2 AND number NOT IN (SELECT match FROM fixtures WHERE contest = ?1)",
    )?;
    let (mut found, entries) =
        (query.query([key.number, key.rules])?, HashSet::<_>::from_iter(&key.entries));
    while let Some(row) = found.next()? {
        let (is_own, id): (bool, _) = (row.get(0)?, MatchId::from_bytes(row.get(1)?));
        let seats: Vec<i64> = json(row, 3)?.unwrap_or_default();
        let is_seated = seats.iter().all(|entry| entries.contains(entry));
        if is_own && !is_seated {
            return Err(seats_another(id));
        }
        if is_own || (is_seated && seats.len() == spec.seating.group.unwrap_or(entries.len())) {
            row.get::<_, String>(2)?;
            json::<Vec<u64>>(row, 11)?;
            if read_outcome(row, 4, seats.len(), id)?.is_ok_and(|outcome| !spec.allows(&outcome)) {
                return Err(StoreError::Damaged(format!("match {id} has an impossible score")));
            }
        }
    }
    Ok(())
}

fn seats_another(id: MatchId) -> StoreError {
    StoreError::Damaged(format!("match {id} seats an entry that is not in its contest"))
}

/// From the columns `scores` to `seat_figures`, which begin at `first`.
pub(super) fn read_outcome(
    row: &rusqlite::Row,
    first: usize,
    seats: usize,
    id: MatchId,
) -> StoreResult<Result<Outcome, Failure>> {
    if let Some(cause) = row.get(first + 4)? {
        return Ok(Err(Failure { cause, last_answers: json(row, first + 5)? }));
    }
    let scores: Vec<f64> = json(row, first)?.unwrap_or_default();
    let faults = json(row, first + 1)?.unwrap_or_else(|| vec![FaultRecord::default(); seats]);
    if scores.len() != seats || faults.len() != seats {
        return Err(StoreError::Damaged(format!(
            "match {id} does not have one result for each seat"
        )));
    }
    let mut outcome = Outcome::new(scores, faults, row.get(first + 3)?);
    outcome.figures = json(row, first + 2)?.unwrap_or_default();
    outcome.seat_figures = json(row, first + 6)?.unwrap_or_default();
    Ok(Ok(outcome))
}
