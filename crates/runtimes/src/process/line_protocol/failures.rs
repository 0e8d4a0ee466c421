//! Why a program has failed, and whose doing that is.

use std::time::Duration;

use hilltop_engine::{Fault, FaultKind, RuntimeVersion};
use rustix::process::WaitStatus;
use serde::{Deserialize, Serialize};

use super::{LineProtocol, Until};
use crate::advice;
use crate::retry::is_sent_to_kill;
use crate::sandbox::{self, Waiting};
use crate::wire::{Blame, Response};

/// How a program has ended.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::process) enum Ending {
    Exit(i32),
    Signal(i32),
}

impl From<WaitStatus> for Ending {
    fn from(status: WaitStatus) -> Self {
        status
            .exit_status()
            .map_or(Self::Signal(status.terminating_signal().unwrap_or_default()), Self::Exit)
    }
}

impl Ending {
    pub(in crate::process) fn was_killed(self, log: &str) -> bool {
        // A shell exits with 128 more than the signal that killed its command.
        let signal = match self {
            Self::Exit(code) => code - 128,
            Self::Signal(signal) => signal,
        };
        is_sent_to_kill(signal) || advice::tells_of_a_kill(log)
    }

    pub(in crate::process) fn fault(self, log: &str, version: RuntimeVersion) -> Fault {
        let how = match self {
            Self::Exit(code) => format!("exit status {code}"),
            Self::Signal(signal) => format!("signal {signal}"),
        };
        let error = advice::error_line(log.lines());
        let is_memory =
            error.as_deref().is_some_and(advice::is_out_of_memory) && version > RuntimeVersion::V1;
        let kind = if is_memory { FaultKind::OutOfMemory } else { FaultKind::Crash };
        let error = error
            .map(|error| format!(": {}", hilltop_engine::text::shorten(&error, 500)))
            .unwrap_or_default();
        Fault::new(kind, format!("its process ended with {how}{error}")).not_reproducible()
    }
}

impl LineProtocol {
    pub(super) fn timeout(&self) -> Fault {
        let is_waiting = self.group.waiting(self.pipes.input_inode) > Waiting::No;
        let reason = match self.turn.until {
            Until::Ready | Until::Answer if !self.pipes.unread.is_empty() => {
                "; its line must end in a newline"
            }
            Until::Ready if is_waiting => {
                " to print `ready`, and is waiting for input; does it print that, and flush its output?"
            }
            Until::Ready => " to print `ready`; is its output flushed?",
            Until::Answer if !self.pipes.has_read_everything() => ", and has not read the question",
            Until::Answer if is_waiting => {
                ": it read the question and went back to sleep; is its answer flushed, does it end in a newline, and does it go to standard output?"
            }
            _ => "",
        };
        let seconds = self.turn.allowance.as_secs_f64();
        Fault::new(FaultKind::Timeout, format!("it took more than {seconds:.1} s{reason}"))
            .not_reproducible()
    }

    pub(super) fn crash(&mut self, status: WaitStatus) -> Fault {
        self.pipes.transfer(Duration::ZERO);
        let log = String::from_utf8_lossy(&self.pipes.tail).into_owned();
        let ending = Ending::from(status);
        let was_killed = ending.was_killed(&log);
        self.turn.response.blame = if self.group.is_disk_full() {
            Blame::Host { cause: "the disk of temporary files is full".into(), is_transient: false }
        } else if was_killed {
            Blame::Unknown
        } else {
            Blame::Bot
        };
        let mut fault = ending.fault(&log, self.session.version);
        fault.message = self.with_advice(fault.message);
        fault
    }

    /// A program that has lost one of its own children shows that only by a fault.
    pub(super) fn look_for_a_kill(&self, Response { reply, blame, .. }: &mut Response) {
        let mut faults = reply.faults.iter().chain(&reply.failure).peekable();
        if faults.peek().is_some() && sandbox::oom_kills() > self.oom_kills_at_start {
            *blame = Blame::Host {
                cause: "the kernel killed a process for want of memory".into(),
                is_transient: true,
            };
        } else if matches!(blame, Blame::Bot)
            && faults.any(|fault| advice::tells_of_a_kill(&fault.message))
        {
            *blame = Blame::Unknown;
        }
    }

    pub(super) fn with_advice(&self, error: String) -> String {
        match advice::for_sandbox(&error).filter(|_| self.is_sandboxed) {
            Some(advice) => format!("{error}\n{}{advice}", advice::HELP),
            None => error,
        }
    }
}
