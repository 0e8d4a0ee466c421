//! Whether the game copes with bots that do everything wrong.

use std::ops::ControlFlow;

use hilltop_engine::text::counted;
use hilltop_engine::{Diagnostic, Entry, VoidMatch};
use hilltop_runner::{MatchOptions, Misbehaviour};

use super::samples::{Samples, Seated};
use super::{Auditor, Finding, figure};
use crate::Error;
use crate::verify::unless_void;

/// A broken bot plays so many matches. If it is then plainly behind, it plays no more.
const MATCHES: [usize; 2] = [6, 60];
/// How many standard errors make a lead more than luck.
const CLEAR_LEAD: f64 = 3.5;

/// A mean, and the square of its standard error.
#[derive(Clone, Copy, Default)]
struct Mean(f64, f64);

fn mean_of<'a>(entry: usize, matches: impl Iterator<Item = &'a Seated>) -> Option<Mean> {
    let merits = Vec::from_iter(
        matches.flatten().filter(|&&(other, _)| other == entry).map(|&(_, merit)| merit),
    );
    let (count, first) = (merits.len() as f64, *merits.first()?);
    let mean = first + merits.iter().map(|merit| (merit - first) / count).sum::<f64>();
    Some(Mean(
        mean,
        merits.iter().map(|merit| (merit - mean).powi(2)).sum::<f64>()
            / count
            / (count - 1.0).max(1.0),
    ))
}

impl Auditor<'_> {
    pub(super) fn broken_bots(
        &self,
        samples: &Samples,
        go_on: &mut dyn FnMut(f64) -> Result<(), Error>,
    ) -> Result<Finding, Error> {
        if self.game.info().hosting.is_none() {
            return self.broken_source();
        } else if !samples.void.is_empty() {
            let count = counted(samples.void.len(), "match is", "matches are");
            return Ok((
                false,
                format!("Even among these entries {count} void: {}.", samples.first_void()),
            ));
        }
        let mut problems: Vec<(String, Vec<String>)> = Vec::new();
        for (number, &how) in Misbehaviour::ALL.iter().enumerate() {
            let share = number as f64 / Misbehaviour::ALL.len() as f64;
            let Some(problem) = self.try_bot(how, samples, &mut || go_on(share))? else { continue };
            match problems.iter_mut().find(|(known, _)| *known == problem) {
                Some((_, kinds)) => kinds.push(how.to_string()),
                None => problems.push((problem, vec![how.to_string()])),
            }
        }
        let sentences = Vec::from_iter(
            problems
                .iter()
                .map(|(problem, kinds)| format!("A bot that {} {problem}.", kinds.join(" or "))),
        );
        Ok(match sentences.is_empty() {
            true => (
                true,
                "No match was void, and no bot came first, by throwing, hanging, or answering null, NaN, text or something huge."
                    .into(),
            ),
            false => (false, sentences.join(" ")),
        })
    }

    /// What goes wrong when such a bot joins the contest, if anything does.
    fn try_bot(
        &self,
        how: Misbehaviour,
        samples: &Samples,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Option<String>, Error> {
        let mut matches = Vec::new();
        for length in MATCHES {
            while matches.len() < length {
                go_on()?;
                match self.play_with(how, matches.len())? {
                    Ok(seated) => matches.push(seated),
                    Err(void) => return Ok(Some(format!("makes the match void: {}", void.cause))),
                }
            }
            let (own, (name, best)) = (
                mean_of(self.plan.entries.len(), matches.iter()).unwrap_or_default(),
                self.best_beside(&matches, samples),
            );
            let (lead, doubt) = (own.0 - best.0, CLEAR_LEAD * (own.1 + best.1).sqrt());
            // With no luck between them, a tie is a shared first place.
            let always_level = lead == 0.0
                && (doubt == 0.0
                    || matches
                        .iter()
                        .all(|seated| seated.iter().all(|&(_, merit)| merit == seated[0].1)));
            if lead < -doubt {
                break;
            } else if length == MATCHES[1]
                && (lead > doubt || always_level || !doubt.is_finite() && lead > 0.0)
            {
                let [own, best] = [own, best].map(|mean| figure(self.seating.merit(mean.0)));
                return Ok(Some(format!(
                    "comes first, with a mean of {own} against {best} for {name}"
                )));
            }
        }
        Ok(None)
    }

    /// The best of the entries in a contest that the broken bot has joined.
    fn best_beside(&self, matches: &[Seated], samples: &Samples) -> (&str, Mean) {
        // The share of an entry's matches that the newcomer is in.
        let share = self
            .seating
            .group
            .map_or(1.0, |size| (size - 1) as f64 / self.plan.entries.len() as f64);
        let means = self.plan.entries.iter().enumerate().filter_map(|(number, entry)| {
            let mean = match (mean_of(number, samples.matches()), mean_of(number, matches.iter())) {
                (Some(without), Some(with)) => Mean(
                    without.0 + share * (with.0 - without.0),
                    (1.0 - share).powi(2) * without.1 + share.powi(2) * with.1,
                ),
                (without, with) => without.or(with)?,
            };
            Some((entry.name(), mean))
        });
        means.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap_or_default()
    }

    /// The broken bot's number follows those of the entries.
    fn play_with(
        &self,
        how: Misbehaviour,
        number: usize,
    ) -> Result<Result<Seated, VoidMatch>, Error> {
        let (purpose, entries) = (format!("broken{number}"), &self.plan.entries);
        let has_room = self.seating.group.is_none()
            && self.game.seating(&self.plan.rules, entries.len() + 1).is_ok();
        let mut lineup = self.draw(&purpose);
        lineup.truncate(self.seats() - usize::from(!has_room));
        let (mut seats, seat) = (self.seated(&lineup), number % (lineup.len() + 1));
        // In the referee's own language, as NaN would reach it from another as null.
        let body =
            self.game.referee_script().map(|_| Entry::new("", self.game.info().extensions[0], ""));
        seats.insert(seat, body.as_ref().unwrap_or(&entries[0]).renamed("Broken bot"));
        lineup.insert(seat, entries.len());

        let (spec, mut options) = (self.spec(&purpose, seats), MatchOptions::default());
        options.broken = Some((seat, how));
        let outcome = unless_void(self.referee.play(&spec, options, |_| ControlFlow::Continue(())));
        let outcome = outcome.map_err(|cause| Error::in_match(&spec, cause))?;
        Ok(outcome.map(|outcome| {
            lineup
                .into_iter()
                .zip(outcome.scores.iter().map(|score| self.seating.merit(score.0)))
                .collect()
        }))
    }

    /// In a game that runs its entries itself, only the source can be broken.
    fn broken_source(&self) -> Result<Finding, Error> {
        for (what, text) in [
            ("NaN", "NaN".into()),
            ("text", ")( gibberish".into()),
            ("something huge", "9".repeat(100_000)),
        ] {
            let entry = Entry::new("Broken", self.game.info().extensions[0], text);
            if !self
                .referee
                .check(self.game, &self.plan.rules, &entry)?
                .iter()
                .any(Diagnostic::is_error)
            {
                return Ok((false, format!("An entry that holds only {what} is let in.")));
            }
        }
        Ok((
            true,
            "This game runs its entries itself, so none can throw, hang or answer. A file of nonsense is refused."
                .into(),
        ))
    }
}
