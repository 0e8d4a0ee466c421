//! Programs that answer in plain text: with their next line, or with all that they print before they exit.

use std::time::Duration;

use hilltop_engine::calls::{MAX_ANSWER_BYTES, ProcessStyle};
use hilltop_engine::{Fault, FaultKind};
use rustix::process::WaitStatus;

use super::{BYTE_ORDER_MARK, LineProtocol, Until};
use crate::sandbox::Waiting;
use crate::wire::Response;

/// A program that has slept so long has started, even if we cannot see what it waits for.
const SLEEP_AFTER_START: Duration = Duration::from_millis(50);

impl LineProtocol {
    /// Waits for a program that was started with the question on its command line.
    pub(in crate::process) fn await_output(mut self) -> Response {
        let mut response = self.finish_exchange();
        let output = &self.pipes.unread;
        let answer = output.strip_prefix(BYTE_ORDER_MARK).unwrap_or(output).trim_ascii();
        response.reply.answer = response.reply.failure.is_none().then(|| answer.into());
        Response { is_spent: false, ..response }
    }

    pub(super) fn seems_started(&self) -> bool {
        self.turn.asleep > SLEEP_AFTER_START
            || self.group.waiting(self.pipes.input_inode) > Waiting::No
    }

    pub(super) fn has_answered_ahead(&self) -> bool {
        self.style == ProcessStyle::Lines
            && self.turn.until == Until::Answer
            && self.pipes.unread.contains(&b'\n')
    }

    /// Many a `main` in C returns whatever was in a register, so the status is no sign of failure.
    pub(super) fn has_printed_and_exited(&self, status: WaitStatus) -> bool {
        self.style == ProcessStyle::Arguments
            && status.exit_status().is_some_and(|code| code != 128 + 9)
            && !self.pipes.unread.trim_ascii().is_empty()
    }

    pub(super) fn limit_backlog(&mut self) -> Result<(), Fault> {
        if self.pipes.unread.len() <= MAX_ANSWER_BYTES {
            return Ok(());
        }
        self.pipes.unread.clear();
        self.group.end();
        Err(Fault::new(
            FaultKind::Crash,
            format!("it was ended for printing more than {} MiB", MAX_ANSWER_BYTES >> 20),
        ))
    }

    /// Whether what has come ends the wait.
    pub(super) fn read_plain_text(&mut self) -> Result<bool, Fault> {
        self.limit_backlog()?;
        let Some(end) = self.pipes.unread.iter().position(|&byte| byte == b'\n') else {
            return Ok(false);
        };
        if self.turn.until == Until::Answer {
            let line = &self.pipes.unread[..end];
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
            self.turn.response.reply.answer = Some(line.strip_suffix(b"\r").unwrap_or(line).into());
            self.pipes.unread.drain(..=end);
        }
        Ok(matches!(self.turn.until, Until::Answer | Until::Started))
    }
}
