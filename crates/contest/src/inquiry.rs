//! Looks into a match whose bots are all on tape: what each was asked, and where two matches part.

use std::ops::ControlFlow::{self, Break, Continue};

use hilltop_engine::{Decision, Exchange, MatchSpec, Protocol, Reply};
use hilltop_runner::{MatchError, Referee, Staging, Tape, find_game};
use serde::Serialize;

use crate::Error;

/// Playing from the tape runs no bot, so an answer takes a fraction of the match's time.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    referee: &'a Referee,
    spec: &'a MatchSpec,
    tape: &'a Tape,
    protocol: &'static Protocol,
}

/// One decision, with what its bot wrote and did wrong in that exchange.
#[derive(Clone, Debug, Serialize)]
pub struct Moment {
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
    moment: Moment,
    /// How many questions came before it in its turn.
    step: usize,
    /// The answer in the earlier match.
    was: Option<String>,
}

impl Moment {
    fn new(exchange: &Exchange, decision: Decision) -> Self {
        let Exchange { turn, seat, reply, .. } = exchange;
        let faults = reply.faults.iter().chain(&reply.failure);
        let faults = faults.map(|fault| format!("{}: {}", fault.kind, fault.message)).collect();
        Self { turn: *turn, seat: *seat, decision, log: reply.log.clone(), faults }
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(referee: &'a Referee, spec: &'a MatchSpec, tape: &'a Tape) -> Result<Self, Error> {
        let game = find_game(spec.rules.game())?.info();
        let no_bots = || Error::Refused(format!("{} sends its bots no messages", game.title));
        Ok(Self {
            referee,
            spec,
            tape,
            protocol: &game.hosting.as_ref().ok_or_else(no_bots)?.protocol,
        })
    }

    /// The decisions of one turn. Of those made for single units, only the ones for `unit`, which
    /// is a seat and one of its units.
    pub fn moments(&self, turn: u32, unit: Option<(usize, u32)>) -> Result<Vec<Moment>, Error> {
        let mut moments = Vec::new();
        self.listen(|exchange| {
            if exchange.turn == turn {
                let decisions = exchange.decisions(self.protocol).into_iter();
                let wanted = decisions
                    .filter(|one| one.unit.is_none_or(|id| unit == Some((exchange.seat, id))));
                moments.extend(wanted.map(|decision| Moment::new(&exchange, decision)));
            }
            if exchange.turn > turn { Break(()) } else { Continue(()) }
        })?;
        Ok(moments)
    }

    /// `None` if every decision is the same as in the `earlier` match.
    pub fn divergence(&self, earlier: &Self) -> Result<Option<Divergence>, Error> {
        let mut replies: Vec<(u32, usize, Reply)> = Vec::new();
        earlier.listen(|Exchange { turn, seat, mut reply, question, .. }| {
            reply.log = Vec::new();
            replies.extend(question.map(|_| (turn, seat, reply)));
            Continue(())
        })?;
        let (mut replies, mut found, mut asked) = (replies.into_iter(), None, (0, 0));
        self.listen(|exchange| {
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
                moment: Moment::new(&exchange, decision),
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

    fn listen(&self, mut hear: impl FnMut(Exchange) -> ControlFlow<()>) -> Result<(), Error> {
        let mut staging = Staging::default();
        (staging.exchanges, staging.playback) = (true, Some(self.tape));
        match self
            .referee
            .play(self.spec, staging, |turn| turn.exchanges.into_iter().try_for_each(&mut hear))
        {
            Ok(_) | Err(MatchError::Stopped) => Ok(()),
            Err(cause) => Err(Error::in_match(self.spec, cause)),
        }
    }
}
