//! Why a program has failed, and whose doing that is.

use std::time::Duration;

use hilltop_engine::{Fault, FaultKind, RuntimeVersion};
use rustix::process::WaitStatus;

use super::{LineProtocol, Until};
use crate::advice;
use crate::retry::is_sent_to_kill;
use crate::sandbox::{self, Waiting};
use crate::wire::{Blame, Response};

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
        let error = advice::error_line(log.lines());
        // A shell exits with 128 more than the signal that killed its command.
        let signal = status.terminating_signal().or(status.exit_status().map(|code| code - 128));
        let was_killed = signal.is_some_and(is_sent_to_kill) || advice::tells_of_a_kill(&log);
        self.turn.response.blame = if self.group.is_disk_full() {
            Blame::Host { cause: "the disk of temporary files is full".into(), is_transient: false }
        } else if was_killed {
            Blame::Unknown
        } else {
            Blame::Bot
        };
        let how = match status.exit_status() {
            Some(code) => format!("exit status {code}"),
            None => format!("signal {}", status.terminating_signal().unwrap_or_default()),
        };
        let is_memory = error.as_deref().is_some_and(advice::is_out_of_memory)
            && self.session.version > RuntimeVersion::V1;
        let kind = if is_memory { FaultKind::OutOfMemory } else { FaultKind::Crash };
        let error = error
            .map(|error| format!(": {}", hilltop_engine::text::shorten(&error, 500)))
            .unwrap_or_default();
        Fault::new(kind, self.with_advice(format!("its process ended with {how}{error}")))
            .not_reproducible()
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
