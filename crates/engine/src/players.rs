//! A game's way to the bots of a match.

use crate::{
    Bot, Exchange, Fault, FaultKind, FaultRecord, Frames, HostError, MatchLog, Outcome, Remark,
    RemarkKind, Request,
};

/// What came of asking a bot. Its faults have been counted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What the bot answered, if anything.
    pub bytes: Option<Vec<u8>>,
    /// What ended the exchange badly. A bot may have answered before that.
    pub failure: Option<FaultKind>,
}

/// Whoever plays some seats of a match from outside it, as a learning agent does.
#[doc(hidden)]
pub trait Caller {
    /// Whether it wants to see the requests to `seat` before they are made.
    fn wants_preview(&self, seat: usize) -> bool;

    /// The next request to `seat` will be this one.
    fn preview(&mut self, seat: usize, request: &Request);

    /// A bot is about to be asked, and these are the replay's frames so far.
    fn show(&mut self, frames: &Frames);
}

/// Asks the bots of one match, and counts their faults. What is only for spectators goes to its [`MatchLog`].
pub struct Players {
    /// Empty for a game that runs its entries itself.
    bots: Vec<Box<dyn Bot>>,
    referee: Option<Box<dyn Bot>>,
    caller: Option<Box<dyn Caller>>,
    faults: Vec<FaultRecord>,
    /// By seat, since it was last asked.
    answered_invalidly: Vec<bool>,
    reproducible: bool,
    log: MatchLog,
    turn: u32,
}

impl Players {
    /// `bots` has one bot for each of the `seats`, or none if the game runs its entries itself.
    pub fn new(seats: usize, bots: Vec<Box<dyn Bot>>) -> Self {
        let (faults, log) = (vec![FaultRecord::default(); seats], MatchLog::default());
        Self {
            bots,
            referee: None,
            caller: None,
            faults,
            answered_invalidly: vec![false; seats],
            reproducible: true,
            log,
            turn: 0,
        }
    }

    /// Faults and remarks belong to this turn from now on.
    pub fn begin_turn(&mut self, turn: u32) {
        self.turn = turn;
    }

    /// Sends a request to the bot in `seat`. An error is never the bot's doing, so pass it up.
    pub fn ask(&mut self, seat: usize, request: &Request) -> Result<Answer, HostError> {
        let bot = self
            .bots
            .get_mut(seat)
            .ok_or_else(|| HostError::new(format!("seat {seat} has no bot")))?;
        let follows_invalid_answer =
            self.answered_invalidly.get_mut(seat).is_some_and(std::mem::take);
        if let Some((caller, frames)) = self.caller.as_mut().zip(self.log.frames()) {
            caller.show(frames);
        }
        let reply = bot.ask(&Request { follows_invalid_answer, ..*request })?;
        self.log.add_exchange(self.turn, seat, request, &reply);
        for line in reply.log {
            self.log.add_remark(self.turn, Some(seat), RemarkKind::Log, || line);
        }
        self.reproducible &= !reply.saw_real_clock;
        let failure = reply.failure.as_ref().map(|fault| fault.kind);
        for fault in reply.faults.into_iter().chain(reply.failure) {
            self.fault(seat, fault);
        }
        Ok(Answer { bytes: reply.answer, failure })
    }

    /// Whether [`Self::preview`] would be of use for this seat.
    pub fn wants_preview(&self, seat: usize) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.wants_preview(seat))
    }

    /// Says what the next request to `seat` will be. A game whose seats decide at the same time does this for
    /// all of them before it asks the first, so that one program can decide for several seats together.
    pub fn preview(&mut self, seat: usize, request: &Request) {
        if let Some(caller) = self.caller.as_mut().filter(|caller| caller.wants_preview(seat)) {
            caller.preview(seat, request);
        }
    }

    /// Adds whoever plays some of the seats from outside.
    #[doc(hidden)]
    #[must_use]
    pub fn with_caller(self, caller: Option<Box<dyn Caller>>) -> Self {
        Self { caller, ..self }
    }

    /// Adds a script game's referee.
    #[doc(hidden)]
    #[must_use]
    pub fn with_referee(self, referee: Option<Box<dyn Bot>>) -> Self {
        Self { referee, ..self }
    }

    /// Gives the referee's next command, or else what it did wrong.
    #[doc(hidden)]
    pub fn ask_referee(&mut self, request: &Request) -> Result<Result<Vec<u8>, Fault>, HostError> {
        let referee =
            self.referee.as_mut().ok_or_else(|| HostError::new("the match has no referee"))?;
        let reply = referee.ask(request)?;
        for line in reply.log {
            self.log.add_remark(self.turn, None, RemarkKind::Log, || line);
        }
        self.reproducible &= !reply.saw_real_clock;
        Ok(reply.failure.map_or(Ok(reply.answer.unwrap_or_default()), Err))
    }

    /// Whether anyone will read what the bots are asked.
    pub fn is_watched(&self) -> bool {
        self.log.is_watched()
    }

    /// Counts a fault that the game has found, such as an answer that breaks its rules.
    pub fn fault(&mut self, seat: usize, fault: Fault) {
        self.log.add_fault(self.turn, seat, &fault);
        self.reproducible &= fault.reproducible;
        self.answered_invalidly[seat] |= fault.kind == FaultKind::InvalidReply;
        self.faults[seat].add(self.turn, fault);
    }

    /// Describes an event for spectators. `text` is called only if there are any.
    pub fn narrate(&mut self, seat: Option<usize>, text: impl FnOnce() -> String) {
        self.log.add_remark(self.turn, seat, RemarkKind::Event, text);
    }

    /// Has `check` warn an author of something that is no fault, such as a field that is ignored.
    /// `warnings` is called only then.
    pub fn advise(&mut self, warnings: impl FnOnce() -> Vec<String>) {
        self.log.add_advice(warnings);
    }

    /// Where a turn adds its frames. `None` unless a replay is being recorded.
    pub fn frames(&mut self) -> Option<&mut Frames> {
        self.log.frames()
    }

    /// The outcome of a match that ends with these scores.
    pub fn outcome(&self, scores: impl IntoIterator<Item = f64>) -> Outcome {
        Outcome::new(scores, self.faults.clone(), self.reproducible)
    }

    /// For whoever runs the match. A game has no use for it.
    pub fn log(&mut self) -> &mut MatchLog {
        &mut self.log
    }
}

impl Players {
    /// The released name of [`MatchLog::keep_remarks`].
    #[deprecated = "use `log().keep_remarks()`"]
    #[must_use]
    pub fn keeping_an_account(mut self) -> Self {
        self.log.keep_remarks();
        self
    }

    /// The released name of [`MatchLog::keep_exchanges`].
    #[deprecated = "use `log().keep_exchanges()`"]
    #[must_use]
    pub fn keeping_exchanges(mut self) -> Self {
        self.log.keep_exchanges();
        self
    }

    /// The released name of [`MatchLog::keep_frames`].
    #[deprecated = "use `log().keep_frames()`"]
    pub fn start_filming(&mut self) -> &mut Frames {
        self.log.keep_frames()
    }

    /// The released name of [`Self::frames`].
    #[deprecated = "use `frames`"]
    pub fn film(&mut self) -> Option<&mut Frames> {
        self.frames()
    }

    /// The released name of [`MatchLog::take_remarks`].
    #[deprecated = "use `log().take_remarks()`"]
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        self.log.take_remarks()
    }

    /// The released name of [`MatchLog::take_exchanges`].
    #[deprecated = "use `log().take_exchanges()`"]
    pub fn take_exchanges(&mut self) -> Vec<Exchange> {
        self.log.take_exchanges()
    }

    /// The released name of [`MatchLog::take_frames`].
    #[deprecated = "use `log().take_frames()`"]
    pub fn take_film(&mut self) -> Option<Frames> {
        self.log.take_frames()
    }
}
