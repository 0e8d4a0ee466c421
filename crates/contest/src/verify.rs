//! Checks a stored contest by playing it again from its stored sources.

use std::ops::ControlFlow;

use hilltop_engine::text::shorten;
use hilltop_engine::{MatchId, MatchSpec, Outcome, Seed, VoidMatch};
use hilltop_runner::{Executor, MatchError, MatchOptions, Played, Referee};
use serde::Serialize;

use crate::dispatcher::{Dispatcher, Step};
use crate::store::MatchRow;
use crate::{Contest, Error, OnProgress};

/// As JSON, this is what `verify --format json` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether nothing was found wrong, and nothing was cut short.
    pub ok: bool,
    /// How many of the contest's matches the database holds.
    pub stored: u64,
    /// How many were played again.
    pub replayed: u64,
    /// In schedule order.
    pub differing: Vec<Discrepancy>,
    /// Matches in which a process answered otherwise, but whose recorded answers give the stored result.
    pub from_tape: Vec<MatchId>,
}

/// A stored match that does not hold up.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Discrepancy {
    /// Its stored id.
    pub id: MatchId,
    /// Its stored seed.
    pub seed: String,
    /// The names of its entries, by seat.
    pub seats: Vec<String>,
    /// What differs.
    pub cause: String,
    #[serde(skip)]
    position: u64,
}

impl Contest {
    /// Holds every match against the schedule, and replays all, or a `sample` of so many that is
    /// drawn from a seed.
    pub fn verify(
        &self,
        sample: Option<(u64, Seed)>,
        referee: &Referee,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Verification, Error> {
        let mut found = Verification::default();
        let mut positions = self.check_schedule(&mut found)?;
        if let Some((size, seed)) = sample {
            seed.engine_stream().shuffle(&mut positions);
            positions.truncate(size.try_into().unwrap_or(usize::MAX));
            positions.sort_unstable();
        }
        self.replay(&positions, found, referee, executor, on_progress)
    }

    /// As [`Self::verify`], but it replays only the match whose id begins with `id`.
    pub fn verify_match(
        &self,
        id: &str,
        referee: &Referee,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Verification, Error> {
        let (mut found, mut wanted, digits) =
            (Verification::default(), Vec::new(), id.to_ascii_lowercase());
        let mut positions = self.check_schedule(&mut found)?;
        for row in self.store.rows(&self.key, 0..self.spec.matches()) {
            let row = row?;
            wanted.extend(row.id.to_string().starts_with(&digits).then_some(row.position));
        }
        let (id, number) = (shorten(id, 40), self.number());
        match wanted[..] {
            [only] => positions.retain(|&position| position == only),
            [] => {
                return Err(Error::Refused(format!(
                    "contest {number} has no match {id}; `hilltop report --between` lists the ids"
                )));
            }
            _ => {
                return Err(Error::Refused(format!(
                    "several matches begin with `{id}`; give more of the id"
                )));
            }
        }
        self.replay(&positions, found, referee, executor, on_progress)
    }

    fn replay(
        &self,
        positions: &[u64],
        mut found: Verification,
        referee: &Referee,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Verification, Error> {
        let mut rows = positions.iter().flat_map(|&at| self.store.rows(&self.key, at..at + 1));
        let mut dispatcher = Dispatcher::new(executor, &mut *on_progress);
        loop {
            while dispatcher.has_room()
                && let Some(row) = rows.next().transpose()?
            {
                let spec = self.spec.match_spec(Seed::new(&row.seed), &row.seats);
                dispatcher.submit(row, spec)?;
            }
            if dispatcher.is_idle() {
                break;
            }
            match dispatcher.step(found.replayed, positions.len() as u64)? {
                Step::Stopped => break,
                Step::Waiting => {}
                Step::Ended(rows, spec, result) => {
                    let outcome =
                        unless_void(result).map_err(|cause| Error::in_match(&spec, cause))?;
                    rows.iter().try_for_each(|row| {
                        self.judge(row, &spec, outcome.as_ref(), referee, &mut found)
                    })?;
                }
            }
        }
        found.differing.sort_by_key(|discrepancy| discrepancy.position);
        found.from_tape.sort_by_key(|id| id.to_bytes());
        found.ok = found.differing.is_empty() && found.replayed == positions.len() as u64;
        Ok(found)
    }

    /// Finds matches that were swapped for others. Gives the positions of the rest.
    fn check_schedule(&self, found: &mut Verification) -> Result<Vec<u64>, Error> {
        self.spec.rules.ensure_playable(self.game()?)?;
        let (schedule, per_round) = (self.spec.schedule(), self.spec.matches_per_round);
        if self.league.is_none() && schedule.matches_per_round() as u64 != per_round {
            return Err(self.store.damaged("its rounds do not fit its entries"));
        }
        let (mut positions, mut round) = (Vec::new(), (u64::MAX, Vec::new()));
        for row in self.store.rows(&self.key, 0..self.spec.matches()) {
            let row = row?;
            let (seats, seed) = match &self.league {
                Some(league) => league
                    .due(&row)
                    .ok_or_else(|| self.store.damaged("its matches have changed"))?,
                None => {
                    if row.position / per_round != round.0 {
                        round = (
                            row.position / per_round,
                            schedule.round((row.position / per_round) as u32),
                        );
                    }
                    let due = &round.1[(row.position % per_round) as usize];
                    (due.seats.clone(), due.seed.clone())
                }
            };
            let cause = if (&row.seats, &*row.seed) != (&seats, seed.text()) {
                Some(format!("the schedule has another match here, with seed {}", seed.text()))
            } else if row.id != self.spec.match_spec(seed, &seats).id() {
                Some("it was not played with the stored rules and sources".into())
            } else {
                let failure =
                    row.outcome.as_ref().err().filter(|failure| failure.last_answers.is_none());
                failure.map(|failure| format!("it has no stored result: {}", failure.cause))
            };
            found.stored += 1;
            match cause {
                Some(cause) => found.differing.push(self.discrepancy(&row, cause)),
                None => positions.push(row.position),
            }
        }
        Ok(positions)
    }

    fn judge(
        &self,
        row: &MatchRow,
        spec: &MatchSpec,
        replayed: Result<&Outcome, &VoidMatch>,
        referee: &Referee,
        found: &mut Verification,
    ) -> Result<(), Error> {
        found.replayed += 1;
        let stored = row.outcome.as_ref().ok();
        let compare = |replayed: Result<&Outcome, &VoidMatch>| match (stored, replayed) {
            (Some(stored), Ok(replayed)) => difference(stored, replayed),
            (Some(_), Err(void)) => {
                Some(format!("it has scores, but now it is void: {}", void.cause))
            }
            (None, Ok(_)) => Some("it is stored as void, but it plays to its end".into()),
            (None, Err(_)) => None,
        };
        let Some(mut cause) = compare(replayed) else { return Ok(()) };
        let answers = self.store.recorded_answers(row.id)?;
        if !answers.is_empty() {
            let mut options = MatchOptions::default();
            options.playback = Some(&answers);
            let replayed = referee.play(spec, options, |_| ControlFlow::Continue(()));
            if unless_void(replayed).is_ok_and(|replayed| compare(replayed.as_ref()).is_none()) {
                found.from_tape.push(row.id);
                return Ok(());
            }
        } else if stored.into_iter().chain(replayed).any(|outcome| !outcome.reproducible) {
            cause += "; a real clock had a say, so this may be innocent";
        }
        found.differing.push(self.discrepancy(row, cause));
        Ok(())
    }

    fn discrepancy(&self, row: &MatchRow, cause: String) -> Discrepancy {
        let MatchRow { position, id, .. } = *row;
        Discrepancy { id, seed: row.seed.clone(), seats: row.names(&self.spec), cause, position }
    }
}

/// Tells a void match, which is a result of a kind, from one that could not be played.
pub(crate) fn unless_void(
    played: Result<Played, MatchError>,
) -> Result<Result<Outcome, VoidMatch>, MatchError> {
    match played {
        Err(MatchError::RefereeFailed(void, _)) => Ok(Err(void)),
        played => played.map(|played| Ok(played.outcome)),
    }
}

pub(crate) fn difference(stored: &Outcome, replayed: &Outcome) -> Option<String> {
    let scores =
        |outcome: &Outcome| outcome.scores.iter().map(|score| score.0.to_string()).collect();
    let faults =
        |outcome: &Outcome| outcome.faults.iter().map(|seat| seat.total().to_string()).collect();
    let kinds = |outcome: &Outcome| {
        let seats = outcome.faults.iter().enumerate();
        seats
            .flat_map(|(seat, faults)| {
                faults
                    .counts
                    .iter()
                    .map(move |(kind, count)| format!("{count} {kind} in seat {seat}"))
            })
            .collect()
    };
    // Not their messages, which a later release may word otherwise.
    let firsts = |outcome: &Outcome| {
        outcome
            .faults
            .iter()
            .flat_map(|seat| &seat.first)
            .map(|(turn, fault)| format!("{} in turn {turn}", fault.kind))
            .collect()
    };
    let figures = |outcome: &Outcome| {
        outcome.figures.iter().map(|(name, value)| format!("{name} {value}")).collect()
    };
    let seat_figures = |outcome: &Outcome| {
        outcome.seat_figures.iter().map(|(name, values)| format!("{name} {values:?}")).collect()
    };
    type Aspect = fn(&Outcome) -> Vec<String>;
    let aspects: [(&str, Aspect); 6] = [
        ("scores", scores),
        ("faults", faults),
        ("kinds of fault", kinds),
        ("first faults", firsts),
        ("figures", figures),
        ("figures by seat", seat_figures),
    ];
    // An older release stored none of the last.
    let known = aspects.len() - usize::from(stored.seat_figures.is_empty());
    aspects.into_iter().take(known).find_map(|(what, aspect)| {
        let [stored, replayed] = [stored, replayed].map(|outcome| aspect(outcome).join(", "));
        (stored != replayed)
            .then(|| format!("the stored {what} are {stored}, but it plays as {replayed}"))
    })
}
