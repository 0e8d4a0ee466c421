//! The line protocol. Nothing here blocks, whatever the bot reads or writes.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

use hilltop_engine::{Declared, Fault, FaultKind, Reply};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use rustix::process::WaitStatus;

use super::group::Group;
use super::{BUILD_TIMEOUT, Launch, START_TIMEOUT, wall_clock_limit};
use crate::bot_log::BotLog;
use crate::sandbox::Usage;
use crate::wire::{Exchange, Response, Session};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
const MAX_UNSENT: usize = 128 << 20;
/// A bot with a thread that never sleeps is taken to have dealt with its notices after this.
const MAX_IDLE_WAIT: Duration = Duration::from_millis(100);
const MAX_FIRST_LINE_LENGTH: usize = 64 * 1024;

/// What ends a wait.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Exit,
    Ready,
    Answer,
    /// The bot has read all that it was sent, and gone to sleep.
    Idle,
}

pub(super) struct LineProtocol {
    group: Group,
    /// Each pipe is `None` once the bot has closed it.
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    bot_log: BotLog,
    response: Response,
    /// The processor time that earlier exchanges have paid for.
    charged: Duration,
    /// These two are of the latest exchange.
    until: Until,
    allowance: Duration,
    /// Why it was ended between two exchanges.
    ended_for: Option<Fault>,
}

impl LineProtocol {
    pub(super) fn start(launch: Launch, session: Session, building: bool) -> io::Result<Self> {
        let seed = u64::from_le_bytes(std::array::from_fn(|index| session.seed[index]));
        let (group, (input, output, errors)) = Group::start(launch, seed >> 11, building)?;
        ioctl_fionbio(&input, true)
            .and(ioctl_fionbio(&output, true))
            .and(ioctl_fionbio(&errors, true))?;
        let (unsent, unread, response, charged, ended_for) = Default::default();
        let (input, output, errors) =
            (Some(input).filter(|_| !building), Some(output), Some(errors));
        let bot_log = BotLog::new(session.log_room);
        Ok(Self {
            group,
            input,
            output,
            errors,
            unsent,
            unread,
            bot_log,
            response,
            charged,
            until: Until::Ready,
            allowance: START_TIMEOUT,
            ended_for,
        })
    }

    pub(super) fn await_exit(&mut self) -> Response {
        self.exchange(Until::Exit, BUILD_TIMEOUT, MAX_FIRST_LINE_LENGTH)
    }

    pub(super) fn await_ready(&mut self) -> Response {
        self.exchange(Until::Ready, START_TIMEOUT, MAX_FIRST_LINE_LENGTH)
    }

    pub(super) fn ask(&mut self, exchange: &Exchange) -> Response {
        (self.until, self.allowance) = (Until::Idle, exchange.allowance);
        if !exchange.notices.is_empty() {
            exchange.notices.iter().for_each(|notice| self.send(notice.as_bytes()));
            self.ended_for = self
                .ended_for
                .take()
                .or_else(|| self.wait(Until::Idle, exchange.answer_size).err());
        }
        // What the bot has written since its last answer, or in reply to a notice, is not this one.
        self.transfer(Duration::ZERO);
        self.unread.clear();
        exchange.question.into_iter().for_each(|question| self.send(question));
        let until = if exchange.question.is_some() { Until::Answer } else { Until::Idle };
        self.exchange(until, exchange.allowance, exchange.answer_size)
    }

    fn send(&mut self, line: &[u8]) {
        self.unsent.extend(line);
        self.unsent.push(b'\n');
    }

    /// Watches the bot until the host has a request, or has gone.
    pub(super) fn idle(&mut self) {
        let mut measured = Instant::now();
        while self.transfer(5 * POLL_INTERVAL).is_empty() {
            self.unread.clear();
            if self.ended_for.is_none() && measured.elapsed() >= POLL_INTERVAL {
                self.ended_for =
                    self.charge(Duration::ZERO).err().inspect(|_| _ = self.group.end());
                measured = Instant::now();
            }
        }
    }

    fn exchange(&mut self, until: Until, allowance: Duration, longest_line: usize) -> Response {
        (self.until, self.allowance) = (until, allowance);
        if let Err(fault) =
            self.ended_for.take().map_or_else(|| self.wait(until, longest_line), Err)
        {
            self.group.end();
            (self.response.reply.answer, self.response.reply.failure, self.response.is_spent) =
                (None, Some(fault), true);
        }
        self.transfer(Duration::ZERO);
        self.response.reply.log = self.bot_log.take();
        std::mem::take(&mut self.response)
    }

    fn wait(&mut self, until: Until, longest_line: usize) -> Result<(), Fault> {
        let started = Instant::now();
        let (mut measured, mut asleep, mut was_idle) = (started, Duration::ZERO, false);
        let interval = if until == Until::Idle { POLL_INTERVAL / 50 } else { POLL_INTERVAL };
        loop {
            // Taken first, so that all that the bot wrote before it ended is read.
            let status = self.group.status();
            if self
                .transfer(if status.is_some() { Duration::ZERO } else { interval })
                .contains(PollFlags::HUP)
            {
                return Err(Fault::new(FaultKind::Crash, "the host has gone"));
            }
            let is_done = self.read_lines(until, longest_line)? || was_idle;
            if is_done || measured.elapsed() >= interval {
                let usage = self.charge(asleep)?;
                if is_done {
                    // Notices are paid for with the question after them.
                    if until != Until::Idle {
                        self.charged = usage.cpu.max(self.charged);
                    }
                    return Ok(());
                }
                // Time spent waiting for a core is not the bot's doing, but sleep is.
                asleep += if usage.is_awake {
                    Duration::ZERO
                } else {
                    measured.elapsed().min(5 * POLL_INTERVAL)
                };
                was_idle = until == Until::Idle
                    && (!usage.is_awake || started.elapsed() > MAX_IDLE_WAIT)
                    && self.has_read_everything();
                measured = Instant::now();
            }
            match status {
                Some(status)
                    if until == Until::Idle
                        || (until == Until::Exit && status.exit_status() == Some(0)) =>
                {
                    return Ok(());
                }
                Some(status) => return Err(crash(status)),
                None if started.elapsed() > wall_clock_limit(self.allowance) => {
                    return Err(self.timeout());
                }
                None => {}
            }
        }
    }

    /// The group's usage, unless it is over a limit. Time used between exchanges counts too.
    fn charge(&mut self, asleep: Duration) -> Result<Usage, Fault> {
        let usage = self.group.measure()?;
        if usage.cpu.saturating_sub(self.charged) + asleep > self.allowance {
            Err(self.timeout())
        } else {
            Ok(usage)
        }
    }

    fn timeout(&self) -> Fault {
        let hint = if self.until == Until::Ready {
            " to print `ready`; is its output flushed?"
        } else {
            ""
        };
        Fault::new(
            FaultKind::Timeout,
            format!("it took more than {:.1} s{hint}", self.allowance.as_secs_f64()),
        )
        .not_reproducible()
    }

    fn has_read_everything(&self) -> bool {
        self.input
            .as_ref()
            .is_none_or(|input| self.unsent.is_empty() && ioctl_fionread(input) == Ok(0))
    }

    /// Whether a line has come that ends the wait.
    fn read_lines(&mut self, until: Until, longest: usize) -> Result<bool, Fault> {
        let (unread, mut taken, mut is_done) = (std::mem::take(&mut self.unread), 0, false);
        for line in unread.split_inclusive(|&byte| byte == b'\n') {
            if line.trim_ascii_end().len() > longest || line.len() > 2 * longest {
                return Err(Fault::new(
                    FaultKind::NoReply,
                    format!("its line was cut off after {longest} bytes"),
                ));
            } else if is_done || !line.ends_with(b"\n") {
                break;
            }
            taken += line.len();
            is_done = self.handle_line(line.trim_ascii(), until);
        }
        self.unread = unread[taken..].into();
        Ok(is_done)
    }

    fn handle_line(&mut self, line: &[u8], until: Until) -> bool {
        let reply: &mut Reply = &mut self.response.reply;
        if let Some(text) = line.strip_prefix(b"!error ") {
            let plain = || String::from_utf8_lossy(text).into_owned();
            reply.add_fault(FaultKind::Exception, || {
                serde_json::from_slice(text).unwrap_or_else(|_| plain())
            });
            return false;
        }
        match (until, line.strip_prefix(b"ready")) {
            (Until::Ready, Some(rest)) if rest.first().is_none_or(u8::is_ascii_whitespace) => {
                self.response.declared =
                    serde_json::from_slice::<Declared>(rest).unwrap_or_default();
            }
            (Until::Ready | Until::Exit, _) => {
                self.bot_log.write(&String::from_utf8_lossy(line));
                return false;
            }
            (Until::Answer, _) if line == b"!pass" => {
                reply.failure = Some(Fault::new(FaultKind::NoReply, "it gave no answer"))
            }
            (Until::Answer, _) if line == b"!fail" => {
                reply.failure =
                    reply.faults.pop().or(Some(Fault::new(FaultKind::Exception, "it failed")))
            }
            (Until::Answer, _) if !line.is_empty() => reply.answer = Some(line.into()),
            _ => return false,
        }
        true
    }

    /// Moves what can be moved through the pipes, after waiting at most `timeout` for something
    /// to do. Gives the state of the host's pipe.
    fn transfer(&mut self, timeout: Duration) -> PollFlags {
        let host = rustix::stdio::stdin();
        let mut waits = vec![PollFd::new(&host, PollFlags::IN)];
        waits.extend(self.output.as_ref().map(|output| PollFd::new(output, PollFlags::IN)));
        waits.extend(self.errors.as_ref().map(|errors| PollFd::new(errors, PollFlags::IN)));
        waits.extend(
            self.input
                .as_ref()
                .filter(|_| !self.unsent.is_empty())
                .map(|input| PollFd::new(input, PollFlags::OUT)),
        );
        let _ = poll(&mut waits, Timespec::try_from(timeout).ok().as_ref());
        let host = waits[0].revents();

        match self
            .input
            .as_mut()
            .filter(|_| !self.unsent.is_empty())
            .map(|input| input.write(&self.unsent))
        {
            Some(Ok(sent)) => drop(self.unsent.drain(..sent)),
            Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => self.input = None,
            _ => {}
        }
        // A bot that answers without reading must not make its backlog grow for ever.
        if self.input.is_none() || self.unsent.len() > MAX_UNSENT {
            (self.input, self.unsent) = (None, Vec::new());
        }
        drain(&mut self.output, |bytes| self.unread.extend(bytes));
        drain(&mut self.errors, |bytes| self.bot_log.stream(bytes));
        host
    }
}

/// Reads at most one pipeful, so that a flood cannot hold up the clock.
fn drain(pipe: &mut Option<impl Read>, mut take: impl FnMut(&[u8])) {
    let mut chunk = [0; 64 * 1024];
    match pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
        Some(Ok(0)) => *pipe = None,
        Some(Ok(length)) => take(&chunk[..length]),
        Some(Err(_)) | None => {}
    }
}

fn crash(status: WaitStatus) -> Fault {
    let how = match status.exit_status() {
        Some(code) => format!("exit status {code}"),
        None => format!("signal {}", status.terminating_signal().unwrap_or_default()),
    };
    Fault::new(FaultKind::Crash, format!("its process ended with {how}")).not_reproducible()
}
