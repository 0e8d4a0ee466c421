//! Sends a bot each kind of message, so that its faults show before it plays.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use hilltop_engine::{
    Diagnostic, Entry, FaultKind, Game, HostError, MatchSpec, Players, Remark, RemarkKind, Rules,
    Seed,
};
use hilltop_runtimes::{ForgivenKills, locate, retrying};

use crate::{MatchError, MatchOptions, Referee};

const LINES_OF_LOG: usize = 12;
/// The start of a script game's match shows enough. So do a few faults, which may each be a long wait.
const MAX_STEPS: usize = 2000;
const MAX_FAULTS: usize = 3;
const MAX_TIME: Duration = Duration::from_secs(2);
const MAX_RIVALS: usize = 3;
const MAX_SEATS: usize = 1000;

impl Referee {
    /// Sends a checked entry its game's messages. Its faults come back as errors.
    pub fn rehearse(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        if game.referee_script().is_some() {
            return self.play_a_start(game, rules, entry);
        }
        let spec = MatchSpec::new(rules.clone(), Seed::new("check"), vec![entry.clone()]);
        let forgiven = [ForgivenKills::for_check()];
        let mut players = retrying(|| {
            let (bots, declared) = self.seat(game, &spec, MatchOptions::default(), &forgiven)?;
            let mut players = Players::new(1, bots);
            players.log().keep_remarks();
            players.log().keep_advice();
            game.rehearse(rules, &declared[0], &mut players).map(|()| players)
        })?;
        let mut found = errors(&players.log().take_remarks(), entry);
        found.extend(players.log().take_advice().into_iter().map(Diagnostic::lint));
        Ok(found)
    }

    /// Only a script game's referee knows its messages, so the entry meets the examples, or else itself.
    fn play_a_start(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        let seating =
            (1 + MAX_RIVALS..=MAX_SEATS).find_map(|entries| game.seating(rules, entries).ok());
        let seats = seating.and_then(|seating| seating.group).unwrap_or(1 + MAX_RIVALS);
        let is_sound = |rival: &Entry| {
            self.check(game, rules, rival)
                .is_ok_and(|found| !found.iter().any(Diagnostic::is_error))
        };
        let mut rivals =
            Vec::from_iter(game.example_entries().into_iter().filter(is_sound).take(seats - 1));
        rivals.resize(seats - 1, entry.clone());
        rivals.insert(0, entry.clone());
        let spec = MatchSpec::new(rules.clone(), Seed::new("check"), rivals);

        let (mut remarks, mut steps, mut faults, started) = (Vec::new(), 0, 0, Instant::now());
        let played =
            self.play(&spec, MatchOptions { account: true, ..MatchOptions::default() }, |turn| {
                let own = turn.remarks.into_iter().filter(|remark| remark.seat == Some(0));
                remarks.extend(own.inspect(|remark| faults += usize::from(remark.fault.is_some())));
                steps += 1;
                let has_time = started.elapsed() < MAX_TIME || steps < 2 * seats;
                if steps < MAX_STEPS && faults < MAX_FAULTS && has_time {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        let mut found = errors(&remarks, entry);
        match played {
            Err(MatchError::Host(error)) => return Err(error),
            Ok(_) | Err(MatchError::Stopped) => {}
            Err(cause) => found
                .push(Diagnostic::warning(format!("it could not be tried to the end, as {cause}"))),
        }
        Ok(found)
    }

    /// The name of another game in which `entry`, which has errors in `game`, has none.
    pub fn other_game_for(&self, game: &dyn Game, entry: &Entry) -> Option<&'static str> {
        let passes = |other: &dyn Game| {
            let rules = Rules::new(other.info(), None, &[]).ok()?;
            let is_clean =
                |found: Vec<Diagnostic>| (!found.iter().any(Diagnostic::is_error)).then_some(());
            is_clean(self.check(other, &rules, entry).ok()?)?;
            is_clean(self.rehearse(other, &rules, entry).ok()?)
        };
        let mut others = self.registry().iter().filter(|other| {
            other.info().name != game.info().name
                && other.info().extensions.contains(&entry.extension())
        });
        others.find(|&other| passes(other).is_some()).map(|other| other.info().name)
    }
}

/// One error for each different fault.
fn errors(remarks: &[Remark], entry: &Entry) -> Vec<Diagnostic> {
    let mut errors: Vec<Diagnostic> = Vec::new();
    let mut has_thrown = false;
    for (index, remark) in remarks.iter().enumerate() {
        let Some(mut fault) = remark.fault.clone() else { continue };
        // A script that threw before it set its handler has one problem, and not two.
        if fault.kind == FaultKind::NoReply && has_thrown {
            continue;
        }
        has_thrown |= fault.kind == FaultKind::Exception;
        fault.message = format!("{}: {}", fault.kind, fault.message);
        let mut error = locate(&fault, entry);
        if fault.kind == FaultKind::Crash {
            error.help = error.help.or_else(|| end_of_log(&remarks[..index]));
        }
        let is_alike = |told: &Diagnostic| {
            told.position() == error.position()
                && told.message.split(':').take(2).eq(error.message.split(':').take(2))
        };
        if !errors.iter().any(is_alike) {
            errors.push(error);
        }
    }
    errors
}

fn end_of_log(remarks: &[Remark]) -> Option<String> {
    let log = remarks.iter().rev().take_while(|remark| remark.kind == RemarkKind::Log);
    let mut lines: Vec<_> =
        log.map(|remark| &*remark.text).filter(|line| !line.is_empty()).collect();
    lines.reverse();
    // The error itself stands above a stack trace, which is the part to cut.
    lines.dedup_by(|next, kept| {
        [next, kept].iter().all(|line| line.trim_start().starts_with("at "))
    });
    let end = &lines[lines.len().saturating_sub(LINES_OF_LOG)..];
    (!end.is_empty()).then(|| format!("its log ends:\n{}", end.join("\n").replace('\t', "    ")))
}
