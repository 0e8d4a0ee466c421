//! Looks into a match in which every answer was recorded: what each was asked, and where two matches part.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use hilltop_engine::{Decision, Exchange, Fault, FaultKind, Language, MatchSpec, Protocol, Reply};
use hilltop_runner::{Focus, MatchError, MatchOptions, RecordedAnswers, Referee};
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
    /// Whether the log and the faults are its unit's alone, and not those of the whole batch.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_own: bool,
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
    what: Change,
}

/// What differs at a [`Divergence`].
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    Answer,
    Faults,
    /// No bot has done otherwise yet, so the match was set up otherwise.
    Question,
}

#[derive(Default)]
struct TurnLog {
    decisions: Vec<LoggedDecision>,
    /// Where the chosen unit's decisions are, as [`Focus::records`] wants it.
    records: Vec<(usize, usize)>,
    /// Whether that unit's seat has logged or faulted, in this turn or before.
    has_spoken: bool,
}

/// Who was sent what, and when.
fn fingerprint(exchange: &Exchange) -> u64 {
    let mut hasher = DefaultHasher::new();
    (exchange.turn, exchange.seat, &exchange.notices, &exchange.question).hash(&mut hasher);
    hasher.finish()
}

fn fault_kinds(reply: &Reply) -> Vec<FaultKind> {
    reply.faults.iter().chain(&reply.failure).map(|fault| fault.kind).collect()
}

impl LoggedDecision {
    fn new(exchange: &Exchange, decision: Decision) -> Self {
        let Exchange { turn, seat, reply, .. } = exchange;
        let faults = reply.faults.iter().chain(&reply.failure);
        let words = |Fault { kind, message, times, .. }: &Fault| match times {
            1 => format!("{kind}: {message}"),
            _ => format!("{kind} ({times} times): {message}"),
        };
        let faults = faults.map(words).collect();
        Self { turn: *turn, seat: *seat, decision, log: reply.log.clone(), faults, is_own: false }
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
        Ok(self.read_turn(turn, unit, None)?.decisions)
    }

    /// As [`Self::decisions`]. A JavaScript entry is run again, to tell the unit's log and faults from the others'.
    pub fn own_decisions(
        &self,
        turn: u32,
        unit: Option<(usize, u32)>,
    ) -> Result<Vec<LoggedDecision>, Error> {
        let TurnLog { decisions: recorded, records, has_spoken } =
            self.read_turn(turn, unit, None)?;
        let needs_rerun = |seat: usize| {
            !records.is_empty()
                && has_spoken
                && self.spec.seats[seat].language() == Language::JavaScript
        };
        let Some((seat, _)) = unit.filter(|&(seat, _)| needs_rerun(seat)) else {
            return Ok(recorded);
        };
        let own = self.read_turn(turn, unit, Some(Focus { seat, records: &records }))?.decisions;
        // A bot that goes by a real clock may now do otherwise.
        if !own.iter().map(|one| &one.decision).eq(recorded.iter().map(|one| &one.decision)) {
            return Ok(recorded);
        }
        let as_own = |mut one: LoggedDecision| {
            one.is_own = true;
            one.decision.answer.take_if(|_| !one.faults.is_empty());
            one
        };
        Ok(own.into_iter().map(as_own).collect())
    }

    fn read_turn(
        &self,
        turn: u32,
        unit: Option<(usize, u32)>,
        focus: Option<Focus>,
    ) -> Result<TurnLog, Error> {
        let (mut found, mut asked) = (TurnLog::default(), 0);
        self.play(focus, |exchange| {
            if exchange.turn > turn {
                return Break(());
            }
            let wanted = unit.filter(|&(seat, _)| seat == exchange.seat).map(|(_, id)| id);
            if exchange.turn == turn {
                let decisions = exchange.decisions(self.protocol).into_iter().enumerate();
                for (record, decision) in
                    decisions.filter(|(_, one)| one.unit.is_none() || one.unit == wanted)
                {
                    found.records.extend(decision.unit.map(|_| (asked, record)));
                    found.decisions.push(LoggedDecision::new(&exchange, decision));
                }
            }
            if wanted.is_some() {
                found.has_spoken |=
                    !(exchange.reply.log.is_empty() && exchange.reply.faults.is_empty());
                asked += 1;
            }
            Continue(())
        })?;
        Ok(found)
    }

    /// Calls `visit` with each thing that one `seat` was sent, in order, until it says to stop.
    pub fn for_each_decision(
        &self,
        seat: usize,
        mut visit: impl FnMut(LoggedDecision) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.for_each_exchange(|exchange| {
            let decisions =
                if exchange.seat == seat { exchange.decisions(self.protocol) } else { Vec::new() };
            decisions
                .into_iter()
                .try_for_each(|decision| visit(LoggedDecision::new(&exchange, decision)))
        })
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
        let mut replies: Vec<(u64, Reply)> = Vec::new();
        earlier.for_each_exchange(|mut exchange| {
            exchange.reply.log = Vec::new();
            replies.push((fingerprint(&exchange), exchange.reply));
            Continue(())
        })?;
        let (mut replies, mut found, mut asked) = (replies.into_iter(), None, (0, 0));
        self.for_each_exchange(|exchange| {
            let step = if asked.0 == exchange.turn { asked.1 } else { 0 };
            asked = (exchange.turn, step + usize::from(exchange.question.is_some()));
            let whole = |what| Some((Decision::new(None, String::new(), None), None, what));
            // Two replies can be compared only if they are to the same question.
            let change = match replies.next().filter(|(sent, _)| *sent == fingerprint(&exchange)) {
                None => whole(Change::Question),
                Some((_, reply)) if fault_kinds(&reply) != fault_kinds(&exchange.reply) => {
                    whole(Change::Faults)
                }
                Some((_, reply)) => {
                    self.difference(&exchange, reply).map(|(now, was)| (now, was, Change::Answer))
                }
            };
            found = change.map(|(decision, was, what)| Divergence {
                decision: LoggedDecision::new(&exchange, decision),
                step,
                was,
                what,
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
        visit: impl FnMut(Exchange) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.play(None, visit)
    }

    fn play(
        &self,
        focus: Option<Focus>,
        mut visit: impl FnMut(Exchange) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut options = MatchOptions::default();
        options.focus = focus;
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
