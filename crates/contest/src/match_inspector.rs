//! Looks into a match in which every answer was recorded: what each was asked, and where two matches part.

use std::ops::ControlFlow::{self, Break, Continue};

use hilltop_engine::{Decision, Exchange, MatchSpec, Protocol, Reply};
use hilltop_runner::{MatchError, MatchOptions, RecordedAnswers, Referee};
use serde::Serialize;

use crate::Error;

/// Playing from recorded answers runs no bot, so an answer takes a fraction of the match's time.
#[derive(Clone, Copy)]
pub struct MatchInspector<'a> {
    referee: &'a Referee,
    spec: &'a MatchSpec,
    answers: &'a RecordedAnswers,
    protocol: &'static Protocol,
}

/// One decision, with what its bot wrote and did wrong in that exchange.
#[derive(Clone, Debug, Serialize)]
pub struct LoggedDecision {
    turn: u32,
    seat: usize,
    #[serde(flatten)]
    decision: Decision,
    log: Vec<String>,
    faults: Vec<String>,
}

/// The first decision that differs between two matches.
#[derive(Clone, Debug, Serialize)]
pub struct Divergence {
    #[serde(flatten)]
    decision: LoggedDecision,
    /// How many questions came before it in its turn.
    step: usize,
    /// The answer in the earlier match.
    was: Option<String>,
}

impl LoggedDecision {
    fn new(exchange: &Exchange, decision: Decision) -> Self {
        let Exchange { turn, seat, reply, .. } = exchange;
        let faults = reply.faults.iter().chain(&reply.failure);
        let faults = faults.map(|fault| format!("{}: {}", fault.kind, fault.message)).collect();
        Self { turn: *turn, seat: *seat, decision, log: reply.log.clone(), faults }
    }
}

impl<'a> MatchInspector<'a> {
    /// It fails for a game that sends its bots no messages.
    pub fn new(
        referee: &'a Referee,
        spec: &'a MatchSpec,
        answers: &'a RecordedAnswers,
    ) -> Result<Self, Error> {
        let game = referee.registry().game_of(&spec.rules)?.info();
        let no_bots = || Error::Refused(format!("{} sends its bots no messages", game.title));
        Ok(Self {
            referee,
            spec,
            answers,
            protocol: &game.hosting.as_ref().ok_or_else(no_bots)?.protocol,
        })
    }

    /// The decisions of one turn. Of those made for single units, only the ones for `unit`, which
    /// is a seat and one of its units.
    pub fn decisions(
        &self,
        turn: u32,
        unit: Option<(usize, u32)>,
    ) -> Result<Vec<LoggedDecision>, Error> {
        let mut decisions = Vec::new();
        self.for_each_exchange(|exchange| {
            if exchange.turn == turn {
                let wanted = exchange
                    .decisions(self.protocol)
                    .into_iter()
                    .filter(|one| one.unit.is_none_or(|id| unit == Some((exchange.seat, id))));
                decisions.extend(wanted.map(|decision| LoggedDecision::new(&exchange, decision)));
            }
            if exchange.turn > turn { Break(()) } else { Continue(()) }
        })?;
        Ok(decisions)
    }

    /// The released name of [`Self::decisions`].
    #[deprecated = "use `decisions`"]
    pub fn moments(
        &self,
        turn: u32,
        unit: Option<(usize, u32)>,
    ) -> Result<Vec<LoggedDecision>, Error> {
        self.decisions(turn, unit)
    }

    /// `None` if every decision is the same as in the `earlier` match.
    pub fn divergence(&self, earlier: &Self) -> Result<Option<Divergence>, Error> {
        let mut replies: Vec<(u32, usize, Reply)> = Vec::new();
        earlier.for_each_exchange(|Exchange { turn, seat, mut reply, question, .. }| {
            reply.log = Vec::new();
            replies.extend(question.map(|_| (turn, seat, reply)));
            Continue(())
        })?;
        let (mut replies, mut found, mut asked) = (replies.into_iter(), None, (0, 0));
        self.for_each_exchange(|exchange| {
            if exchange.question.is_none() {
                return Continue(());
            }
            let step = if asked.0 == exchange.turn { asked.1 } else { 0 };
            asked = (exchange.turn, step + 1);
            let then = replies
                .next()
                .filter(|(turn, seat, _)| (*turn, *seat) == (exchange.turn, exchange.seat));
            let reply = then.map(|(.., reply)| reply).unwrap_or_default();
            found = self.difference(&exchange, reply).map(|(decision, was)| Divergence {
                decision: LoggedDecision::new(&exchange, decision),
                step,
                was,
            });
            if found.is_some() { Break(()) } else { Continue(()) }
        })?;
        Ok(found)
    }

    /// The first decision that `reply` would have made otherwise, and what that was.
    fn difference(&self, exchange: &Exchange, reply: Reply) -> Option<(Decision, Option<String>)> {
        if reply.answer == exchange.reply.answer {
            return None;
        }
        let mut then = exchange.clone();
        then.reply = reply;
        // JSON may be laid out otherwise and mean the same.
        let meaning = |decision: &Decision| {
            let text = decision.answer.clone()?;
            Some(serde_json::from_str::<serde_json::Value>(&text).map_err(|_| text))
        };
        let mut pairs =
            exchange.decisions(self.protocol).into_iter().zip(then.decisions(self.protocol));
        pairs
            .find(|(now, then)| meaning(now) != meaning(then))
            .map(|(now, then)| (now, then.answer))
    }

    fn for_each_exchange(
        &self,
        mut visit: impl FnMut(Exchange) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut options = MatchOptions::default();
        (options.exchanges, options.playback) = (true, Some(self.answers));
        match self
            .referee
            .play(self.spec, options, |turn| turn.exchanges.into_iter().try_for_each(&mut visit))
        {
            Ok(_) | Err(MatchError::Stopped) => Ok(()),
            Err(cause) => Err(Error::in_match(self.spec, cause)),
        }
    }
}
