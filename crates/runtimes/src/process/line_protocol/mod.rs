//! The line protocol, and the time that a program is charged for.

pub(super) mod failures;
pub(super) mod forking;
mod plain_text;
mod stray_lines;

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hilltop_engine::calls::ProcessStyle;
use hilltop_engine::{Declared, Fault, FaultKind, RuntimeVersion};
use rustix::event::PollFlags;

use super::answer_lines::Likeness;
use super::group::{Group, Streams};
use super::pipes::Pipes;
use super::workspace::Workspace;
use super::{Launch, wall_clock_limit};
use crate::sandbox::{self, Usage};
use crate::wire::{Exchange, Response, Session};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A bot with a thread that never sleeps is taken to have dealt with its notices after this.
const MAX_IDLE_WAIT: Duration = Duration::from_millis(100);
const MAX_FIRST_LINE_LENGTH: usize = 64 * 1024;
const CHANCES_TO_START_WAITING: u32 = 3;
/// So many exceptions are counted in one exchange beyond one for each call.
const SPARE_ERRORS: usize = 16;
const NOTICE_MARK: &[u8] = b"\0";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What ends a wait.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Exit,
    Ready,
    /// A program that prints no `ready` seems to have started.
    Started,
    Answer,
    /// The bot has read all that it was sent, and gone to sleep.
    Idle,
}

pub(super) struct LineProtocol {
    group: Group,
    pipes: Pipes,
    session: Session,
    style: ProcessStyle,
    is_sandboxed: bool,
    /// Whether it is our own `py/main.py`, which writes no stray line, and can be told what is a notice.
    is_ours: bool,
    oom_kills_at_start: u64,
    /// Whether to read on after an answer, until the program waits for its next question.
    reads_on: bool,
    has_waited: bool,
    chances_left: u32,
    /// Whether to wait for a better line after one that makes no sense. It ends once that was in vain.
    awaits_better: bool,
    /// The processor time that earlier exchanges have paid for.
    charged: Duration,
    /// Why it was ended between two exchanges.
    ended_for: Option<Fault>,
    turn: Turn,
}

/// The exchange in progress, or else the last one.
struct Turn {
    until: Until,
    allowance: Duration,
    longest_line: usize,
    errors_left: usize,
    started: Instant,
    measured: Instant,
    asleep: Duration,
    /// Of the answer so far.
    likeness: Option<Likeness>,
    /// Whether another line like an answer came after it.
    was_followed: bool,
    response: Response,
}

impl Turn {
    fn new(until: Until, allowance: Duration, longest_line: usize, calls: usize) -> Self {
        let (now, errors_left) = (Instant::now(), calls + SPARE_ERRORS);
        let (asleep, likeness, response) = Default::default();
        Self {
            until,
            allowance,
            longest_line,
            errors_left,
            started: now,
            measured: now,
            asleep,
            likeness,
            was_followed: false,
            response,
        }
    }
}

/// It has 53 bits, so that any language can hold it in a number.
fn program_seed(session: &Session) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| session.seed[index])) >> 11
}

impl LineProtocol {
    pub(super) fn start(launch: Launch, session: Session, building: bool) -> io::Result<Self> {
        let workspace = Rc::new(Workspace::new(&launch.folder, building)?);
        Self::start_in(workspace, launch, session, building)
    }

    /// A program that `runs_once` gets no input, and its turn lasts until it exits.
    pub(super) fn start_in(
        workspace: Rc<Workspace>,
        launch: Launch,
        session: Session,
        runs_once: bool,
    ) -> io::Result<Self> {
        let started = Group::start(launch.clone(), program_seed(&session), workspace)?;
        Self::attach(started, &launch, session, runs_once)
    }

    /// Begins a match with a program that has been started by `launch`.
    fn attach(
        (group, streams): (Group, Streams),
        launch: &Launch,
        session: Session,
        runs_once: bool,
    ) -> io::Result<Self> {
        let (style, is_ours, charged) =
            (launch.style, launch.is_fork_server, sandbox::orphans_cpu());
        let tolerates_strays =
            session.version > RuntimeVersion::V1 && style == ProcessStyle::Json && !is_ours;
        let (is_sandboxed, oom_kills_at_start) = (launch.policy.is_some(), sandbox::oom_kills());
        let mut pipes = Pipes::new(streams, session.log_room)?;
        if runs_once {
            pipes.close_input();
        }
        let until = match style {
            _ if runs_once => Until::Exit,
            ProcessStyle::Json => Until::Ready,
            _ => Until::Started,
        };
        Ok(Self {
            group,
            pipes,
            session,
            style,
            is_sandboxed,
            is_ours,
            oom_kills_at_start,
            reads_on: tolerates_strays,
            has_waited: false,
            chances_left: CHANCES_TO_START_WAITING,
            awaits_better: tolerates_strays,
            charged,
            ended_for: None,
            turn: Turn::new(until, session.start_timeout, MAX_FIRST_LINE_LENGTH, 0),
        })
    }

    /// Waits for a build to end, or for a bot to be ready.
    pub(super) fn await_start(&mut self) -> Response {
        self.finish_exchange()
    }

    pub(super) fn ask(&mut self, exchange: &Exchange) -> Response {
        let catching_up =
            if exchange.follows_invalid_answer { self.catch_up() } else { Duration::ZERO };
        self.turn =
            Turn::new(Until::Idle, exchange.allowance, exchange.answer_size, exchange.calls);
        self.pipes.tail.clear();
        // What it wrote before it was stopped is no answer to this.
        self.discard_output();
        self.group.set_paused(false);
        let end: &[u8] = if self.style == ProcessStyle::Json { b"\n" } else { b"" };
        for notice in &exchange.notices {
            self.pipes.send(if self.is_ours { NOTICE_MARK } else { b"" }, b"");
            self.pipes.send(notice.as_bytes(), end);
        }
        // Any other program may answer a notice, which must not be taken for its answer to the question.
        if !exchange.notices.is_empty() && !self.is_ours {
            self.ended_for = self.ended_for.take().or_else(|| self.wait().err());
            self.discard_output();
        }
        if let Some(question) = exchange.question {
            self.pipes.send(question, end);
            self.turn.until = Until::Answer;
            self.turn.asleep = Duration::ZERO;
        }
        let mut response = self.finish_exchange();
        response.time_used.counted += catching_up;
        response
    }

    /// Watches the bot until the host has a request, or has gone.
    pub(super) fn idle(&mut self) {
        self.turn.asleep = Duration::ZERO;
        while self.pipes.transfer(5 * POLL_INTERVAL).is_empty() {
            if self.style == ProcessStyle::Json {
                self.skip_lines();
            } else if let Err(fault) = self.limit_backlog() {
                self.ended_for = Some(fault);
            }
            if self.ended_for.is_none() && self.turn.measured.elapsed() >= POLL_INTERVAL {
                // A timer of its own can wake it, so it is still charged, and stopped again.
                self.ended_for = self.usage().err().inspect(|_| _ = self.group.end());
                self.group.set_paused(true);
                self.turn.measured = Instant::now();
            }
        }
    }

    /// In plain text no line can be told from an answer, and the first may come before its question.
    fn discard_output(&mut self) {
        if self.style == ProcessStyle::Json {
            self.pipes.transfer(Duration::ZERO);
            self.pipes.unread.clear();
        }
    }

    fn finish_exchange(&mut self) -> Response {
        let result = self.ended_for.take().map_or_else(|| self.wait(), Err);
        let cpu = self.group.measure().map_or(self.charged, |usage| usage.cpu);
        match result {
            // Between its turns it would take a core from its rivals.
            Ok(()) => self.group.set_paused(true),
            Err(fault) => {
                self.group.end();
                let Response { reply, is_spent, .. } = &mut self.turn.response;
                (reply.answer, reply.failure, *is_spent) = (None, Some(fault), true);
            }
        }
        self.pipes.transfer(Duration::ZERO);
        let mut response = std::mem::take(&mut self.turn.response);
        response.reply.log = self.pipes.take_log();
        self.look_for_a_kill(&mut response);
        response.time_used.counted = cpu.saturating_sub(self.charged) + self.turn.asleep;
        self.charged = cpu.max(self.charged);
        response
    }

    fn wait(&mut self) -> Result<(), Fault> {
        let until = self.turn.until;
        let interval = match until {
            Until::Idle => POLL_INTERVAL / 50,
            Until::Started => POLL_INTERVAL / 5,
            _ => POLL_INTERVAL,
        };
        let mut was_idle = false;
        loop {
            // Taken first, so that all that the bot wrote before it ended is read.
            let status = self.group.status();
            self.transfer(match () {
                () if status.is_some() || self.has_answered_ahead() => Duration::ZERO,
                // It is about to exit, which no pipe will tell.
                () if self.pipes.is_output_closed() => interval / 20,
                () => interval,
            })?;
            let is_done = self.read_lines()? || was_idle;
            if is_done || self.turn.measured.elapsed() >= interval {
                let usage = self.tick(is_done)?;
                if is_done {
                    return if self.reads_on && self.turn.likeness.is_some() {
                        self.read_on()
                    } else {
                        Ok(())
                    };
                }
                was_idle = until == Until::Idle
                    && (!usage.is_awake || self.turn.started.elapsed() > MAX_IDLE_WAIT)
                    && self.pipes.has_read_everything();
                was_idle |= until == Until::Started && self.seems_started();
            }
            match status {
                Some(status)
                    if until == Until::Idle
                        || (until == Until::Exit && status.exit_status() == Some(0)) =>
                {
                    return Ok(());
                }
                Some(status) if self.has_printed_and_exited(status) => return Ok(()),
                Some(status) => return Err(self.crash(status)),
                None => {}
            }
        }
    }

    fn read_all_lines(&mut self) -> Result<(), Fault> {
        while self.read_lines()? {}
        Ok(())
    }

    fn transfer(&mut self, timeout: Duration) -> Result<(), Fault> {
        match self.pipes.transfer(timeout).contains(PollFlags::HUP) {
            true => Err(Fault::new(FaultKind::Crash, "the host has gone")),
            false => Ok(()),
        }
    }

    /// Brings the turn's clock up to date, and fails if the bot is over a limit.
    fn tick(&mut self, has_answered: bool) -> Result<Usage, Fault> {
        let usage = self.usage()?;
        // Time spent waiting for a core is not the bot's doing, but sleep is.
        if !usage.is_awake && !has_answered {
            self.turn.asleep += self.turn.measured.elapsed().min(5 * POLL_INTERVAL);
        }
        self.turn.measured = Instant::now();
        let is_late =
            !has_answered && self.turn.started.elapsed() > wall_clock_limit(self.turn.allowance);
        if is_late { Err(self.timeout()) } else { Ok(usage) }
    }

    fn usage(&mut self) -> Result<Usage, Fault> {
        let usage = self.group.measure()?;
        let used = usage.cpu.saturating_sub(self.charged) + self.turn.asleep;
        if used > self.turn.allowance { Err(self.timeout()) } else { Ok(usage) }
    }

    /// Whether a line has come that ends the wait.
    fn read_lines(&mut self) -> Result<bool, Fault> {
        if self.style != ProcessStyle::Json {
            return self.read_plain_text();
        }
        let (unread, longest) = (std::mem::take(&mut self.pipes.unread), self.turn.longest_line);
        let (mut taken, mut is_done) = (0, false);
        for line in unread.split_inclusive(|&byte| byte == b'\n') {
            if is_done {
                break;
            } else if line.trim_ascii_end().len() > longest || line.len() > 2 * longest {
                return Err(Fault::new(
                    FaultKind::NoReply,
                    format!("its line was cut off after {longest} bytes"),
                ));
            } else if !line.ends_with(b"\n") {
                break;
            }
            taken += line.len();
            is_done =
                self.handle_line(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii());
        }
        self.pipes.unread = unread[taken..].into();
        Ok(is_done)
    }

    fn handle_line(&mut self, line: &[u8]) -> bool {
        let (word, rest) =
            line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
        let rest = rest.trim_ascii();
        match (self.turn.until, word) {
            _ if line.is_empty() => return false,
            _ if self.turn.likeness == Some(Likeness::JsonObjectOrList) => {
                self.turn.was_followed |= Likeness::of(line) == Likeness::JsonObjectOrList;
                return false;
            }
            (_, b"!error") => {
                self.count_error(rest);
                return false;
            }
            (Until::Ready, b"ready") => {
                self.turn.response.declared =
                    serde_json::from_slice::<Declared>(rest).unwrap_or_default();
            }
            (Until::Ready | Until::Started | Until::Exit, _) => {
                self.pipes.log_line(line);
                return false;
            }
            (Until::Idle, _) => return false,
            (Until::Answer, b"!pass" | b"!fail") => self.end_question(word == b"!fail", rest),
            (Until::Answer, _) => self.offer_answer(line),
        }
        true
    }

    fn count_error(&mut self, text: &[u8]) {
        let Some(left) = self.turn.errors_left.checked_sub(1) else { return };
        self.turn.errors_left = left;
        let message = serde_json::from_slice(text)
            .unwrap_or_else(|_| String::from_utf8_lossy(text).into_owned());
        let is_memory =
            message.starts_with("MemoryError") && self.session.version > RuntimeVersion::V1;
        let kind = if is_memory { FaultKind::OutOfMemory } else { FaultKind::Exception };
        let message = self.with_advice(message);
        self.turn.response.reply.add_fault(kind, || message);
    }

    /// After `!fail`, `rest` is an answer that still counts. After `!pass`, it is the reason.
    fn end_question(&mut self, has_failed: bool, rest: &[u8]) {
        let reply = &mut self.turn.response.reply;
        self.turn.likeness = None;
        reply.answer.take().inspect(|stray| self.pipes.log_line(stray));
        if has_failed {
            reply.failure =
                reply.faults.pop().or(Some(Fault::new(FaultKind::Exception, "it failed")));
            reply.answer = Some(rest.to_vec())
                .filter(|answer| !answer.is_empty() && self.session.version > RuntimeVersion::V1);
        } else {
            let reason = if rest.is_empty() {
                "it gave no answer".into()
            } else {
                String::from_utf8_lossy(rest)
            };
            reply.failure = Some(Fault::new(FaultKind::NoReply, reason));
        }
    }
}
