//! Keeps a program in step with its questions, when it writes more than its answers.

use std::time::{Duration, Instant};

use hilltop_engine::{Fault, FaultKind};

use super::{LineProtocol, POLL_INTERVAL, Turn, Until};
use crate::process::answer_lines::Likeness;
use crate::sandbox::Waiting;

/// A program that writes so many lines after its answer is not going to stop.
const MAX_LINES_AFTER_ANSWER: usize = 1000;
/// A program that has never been seen to wait for input gets so long to, after each of its first answers.
const TIME_TO_START_WAITING: Duration = Duration::from_millis(60);

impl LineProtocol {
    /// The first of the likeliest lines is the answer, and the others go to the log.
    pub(super) fn offer_answer(&mut self, line: &[u8]) {
        let (likeness, reply) = (Some(Likeness::of(line)), &mut self.turn.response.reply);
        if reply.failure.is_some() || likeness <= self.turn.likeness {
            return self.pipes.log_line(line);
        }
        self.turn.likeness = likeness;
        reply.answer.replace(line.into()).inspect(|stray| self.pipes.log_line(stray));
    }

    /// The first line may be a stray one, so the turn lasts until the program waits for input.
    pub(super) fn read_on(&mut self) -> Result<(), Fault> {
        let (mut pause, mut lines_after, pipe) =
            (Duration::from_micros(20), 0, self.pipes.input_inode);
        let (mut answered, mut asleep) = (Instant::now(), self.turn.asleep);
        while let Some(likeness) = self.turn.likeness {
            let (status, waiting) = (self.group.status(), self.group.waiting(pipe));
            self.has_waited |= waiting > Waiting::No;
            let is_idle = || {
                if self.awaits_better { self.group.is_idle(pipe) } else { waiting > Waiting::No }
            };
            let is_final = status.is_some() || likeness.is_final(waiting, is_idle);
            self.transfer(if is_final { Duration::ZERO } else { pause })?;
            pause = (2 * pause).min(POLL_INTERVAL);
            if likeness == Likeness::JsonObjectOrList {
                lines_after += self.skip_lines();
            }
            self.read_all_lines()?;
            if self.turn.likeness != Some(likeness) {
                (answered, asleep) = (Instant::now(), self.turn.asleep);
            }
            match status {
                Some(status)
                    if self.turn.likeness == Some(Likeness::Text)
                        && status.exit_status() != Some(0) =>
                {
                    let last = self.turn.response.reply.answer.take().unwrap_or_default();
                    self.pipes.log_line(&last);
                    return Err(self.crash(status));
                }
                _ if is_final => break,
                _ if self.turn.measured.elapsed() < POLL_INTERVAL => continue,
                _ => {}
            }
            let is_sound = self.turn.likeness == Some(Likeness::JsonObjectOrList);
            match self.tick(false) {
                Ok(_)
                    if is_sound
                        && !self.has_waited
                        && answered.elapsed() > TIME_TO_START_WAITING =>
                {
                    self.chances_left -= 1;
                    self.reads_on = self.chances_left > 0;
                }
                Ok(_) if lines_after < MAX_LINES_AFTER_ANSWER => continue,
                Err(fault) if fault.kind != FaultKind::Timeout => return Err(fault),
                // It is still at work, and all that it has written is a stray line.
                Err(fault) if !is_sound && self.has_waited && waiting == Waiting::No => {
                    return Err(fault);
                }
                _ if !is_sound && waiting > Waiting::No && self.awaits_better => {
                    self.awaits_better = false
                }
                _ => self.reads_on = false,
            }
            break;
        }
        // That wait was our choice.
        self.turn.asleep = asleep;
        Ok(())
    }

    /// The last answer may have been a stray line. If the real one came while the next question was
    /// open, the bot would be a turn behind for good. Gives the processor time that this took.
    pub(super) fn catch_up(&mut self) -> Duration {
        if !self.awaits_better || self.turn.was_followed || self.ended_for.is_some() {
            return Duration::ZERO;
        }
        self.group.set_paused(false);
        self.turn = Turn::new(Until::Answer, self.turn.allowance, self.turn.longest_line, 0);
        loop {
            let is_idle =
                self.group.status().is_some() || self.group.is_idle(self.pipes.input_inode);
            let read = self
                .transfer(if is_idle { Duration::ZERO } else { POLL_INTERVAL / 10 })
                .and_then(|()| self.read_all_lines());
            if is_idle || self.turn.likeness == Some(Likeness::JsonObjectOrList) {
                break;
            } else if read.and_then(|()| self.tick(false)).is_err() {
                self.awaits_better = false;
                break;
            }
        }
        let cpu = self.group.measure().map_or(self.charged, |usage| usage.cpu).max(self.charged);
        cpu - std::mem::replace(&mut self.charged, cpu)
    }

    /// Drops what follows an answer, and gives the number of lines.
    pub(super) fn skip_lines(&mut self) -> usize {
        let unread = std::mem::take(&mut self.pipes.unread);
        self.turn.was_followed |= unread
            .split(|&byte| byte == b'\n')
            .any(|line| Likeness::of(line) == Likeness::JsonObjectOrList);
        unread.iter().filter(|&&byte| byte == b'\n').count()
    }
}
