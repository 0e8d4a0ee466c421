//! A bot's three pipes. Nothing here blocks, whatever the bot reads or writes.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use super::group::{JAVA_NOTICE, Streams};
use crate::bot_log::BotLog;

const MAX_UNSENT: usize = 128 << 20;
/// Enough for an error and its stack trace.
const TAIL_BYTES: usize = 8 << 10;

pub(super) struct Pipes {
    /// Each is `None` once the bot has closed it.
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    pub(super) input_inode: u64,
    unsent: Vec<u8>,
    pub(super) unread: Vec<u8>,
    pub(super) log: BotLog,
    /// The end of what it has logged in this exchange, even if its log is full.
    pub(super) tail: Vec<u8>,
}

impl Pipes {
    pub(super) fn new((input, output, errors): Streams, log_room: usize) -> io::Result<Self> {
        ioctl_fionbio(&input, true)
            .and(ioctl_fionbio(&output, true))
            .and(ioctl_fionbio(&errors, true))?;
        let (input_inode, log) = (rustix::fs::fstat(&input)?.st_ino, BotLog::new(log_room));
        let (unsent, unread, tail) = Default::default();
        Ok(Self {
            input: Some(input),
            output: Some(output),
            errors: Some(errors),
            input_inode,
            unsent,
            unread,
            log,
            tail,
        })
    }

    /// `None` if the bot has closed one, or has yet to be sent something.
    pub(super) fn into_streams(self) -> Option<Streams> {
        Some((self.input.filter(|_| self.unsent.is_empty())?, self.output?, self.errors?))
    }

    pub(super) fn close_input(&mut self) {
        (self.input, self.unsent) = (None, Vec::new());
    }

    /// `end` is what the protocol adds to a message.
    pub(super) fn send(&mut self, message: &[u8], end: &[u8]) {
        self.unsent.extend(message);
        self.unsent.extend(end);
    }

    pub(super) fn is_output_closed(&self) -> bool {
        self.output.is_none()
    }

    /// Logs a line of standard output that is no answer.
    pub(super) fn log_line(&mut self, line: &[u8]) {
        self.log.write(&String::from_utf8_lossy(line));
        keep_tail(&mut self.tail, &[line, b"\n"].concat());
    }

    pub(super) fn take_log(&mut self) -> Vec<String> {
        let mut lines = self.log.take();
        lines.retain(|line| !line.starts_with(JAVA_NOTICE));
        lines
    }

    pub(super) fn has_read_everything(&self) -> bool {
        self.input
            .as_ref()
            .is_none_or(|input| self.unsent.is_empty() && ioctl_fionread(input) == Ok(0))
    }

    /// Moves what can be moved through the pipes, after waiting at most `timeout` for something
    /// to do. Gives the state of the host's pipe.
    pub(super) fn transfer(&mut self, timeout: Duration) -> PollFlags {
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
            self.close_input();
        }
        drain(&mut self.output, |bytes| self.unread.extend(bytes));
        drain(&mut self.errors, |bytes| {
            self.log.stream(bytes);
            keep_tail(&mut self.tail, bytes);
        });
        host
    }
}

/// Reads at most one pipeful, so that a flood cannot hold up the clock.
pub(super) fn drain(pipe: &mut Option<impl Read>, mut take: impl FnMut(&[u8])) {
    let mut chunk = [0; 64 * 1024];
    match pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
        Some(Ok(0)) => *pipe = None,
        Some(Ok(length)) => take(&chunk[..length]),
        Some(Err(_)) | None => {}
    }
}

pub(super) fn keep_tail(tail: &mut Vec<u8>, bytes: &[u8]) {
    tail.extend(bytes);
    if tail.len() > TAIL_BYTES {
        // An endless recursion has so many frames that they would push its error out.
        let mut lines = Vec::from_iter(tail.split_inclusive(|&byte| byte == b'\n'));
        lines.dedup_by(|next, kept| {
            [*next, *kept].iter().all(|line| line.starts_with(b"\tat ") && line.ends_with(b"\n"))
        });
        *tail = lines.concat();
    }
    tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
}
