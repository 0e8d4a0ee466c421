//! The host's pipes to a fork server, and its supervisor. Nothing here blocks on the bot.

use std::fs::File;
use std::io::{self, ErrorKind, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use hilltop_engine::{Fault, HostError};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

use super::{ForkServerRequest, Status};
use crate::ForgivenKills;
use crate::bot_log::BotLog;
use crate::child::{Child, CpuAffinity, Program};
use crate::process::pipes::{drain, keep_tail};
use crate::process::{Launch, START_TIMEOUT};
use crate::wire::ChildRequest;

const LENGTH_BYTES: usize = 4;

pub(super) struct Connection {
    /// It is dropped while the process still runs.
    pub(super) affinity: Option<CpuAffinity>,
    input: File,
    output: File,
    errors: Option<File>,
    supervisor: Child,
    unsent: Vec<u8>,
    sent: usize,
    received: Vec<u8>,
    chunk: Box<[u8]>,
    /// The end of what it has logged in this exchange, even if its log is full.
    pub(super) tail: Vec<u8>,
}

/// What came of waiting.
pub(super) enum Arrival {
    /// With its kind as its first byte.
    Frame(Vec<u8>),
    Nothing,
    TooLarge,
    Closed,
}

impl Connection {
    pub(super) fn open(program: &Program, launch: &Launch) -> Result<Self, HostError> {
        let cannot =
            |cause: io::Error| HostError::new(format!("cannot start a process for a bot: {cause}"));
        let (ours, theirs) = UnixStream::pair().map_err(cannot)?;
        let mut supervisor = Child::start_supervisor_with(program, theirs)?;
        let request = ChildRequest::ForkServer(ForkServerRequest::Start(launch.clone()));
        supervisor
            .request(&request, START_TIMEOUT)?
            .unless_the_host_failed(&ForgivenKills::default())?;
        let [input, output, errors] = receive_pipes(&ours).map_err(cannot)?;
        let (affinity, unsent, sent, received, tail) = Default::default();
        let chunk = vec![0; 64 << 10].into();
        Ok(Self {
            affinity,
            input,
            output,
            errors: Some(errors),
            supervisor,
            unsent,
            sent,
            received,
            chunk,
            tail,
        })
    }

    /// The inner error is a limit that the bot has passed.
    pub(super) fn supervise(
        &mut self,
        request: ForkServerRequest,
        kills: &ForgivenKills,
    ) -> Result<Result<Status, Fault>, HostError> {
        let response =
            self.supervisor.request(&ChildRequest::ForkServer(request), START_TIMEOUT)?;
        let reply = response.unless_the_host_failed(kills)?.reply;
        let status = postcard::from_bytes(&reply.answer.unwrap_or_default()).unwrap_or_default();
        Ok(reply.failure.map_or(Ok(status), Err))
    }

    /// Ends the match. Whether the server is fit for another.
    pub(super) fn recycle(&mut self) -> bool {
        self.affinity = None;
        let status = self.supervise(ForkServerRequest::Recycle, &ForgivenKills::default());
        self.received.is_empty()
            && self.sent == self.unsent.len()
            && matches!(status, Ok(Ok(Status { is_clean: true, .. })))
    }

    pub(super) fn send(&mut self, message: &[u8]) {
        self.tail.clear();
        self.unsent.drain(..std::mem::take(&mut self.sent));
        self.unsent.extend((message.len() as u32).to_le_bytes());
        self.unsent.extend_from_slice(message);
    }

    /// Moves what can be moved through the pipes, after waiting at most `timeout` for something to do.
    pub(super) fn transfer(
        &mut self,
        timeout: Duration,
        max_bytes: usize,
        log: &mut BotLog,
    ) -> Arrival {
        if self.sent < self.unsent.len() {
            match self.input.write(&self.unsent[self.sent..]) {
                Ok(sent) => self.sent += sent,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.sent = self.unsent.len(),
            }
        }
        let is_sending = self.sent < self.unsent.len();
        let mut waits = [
            PollFd::new(&self.output, PollFlags::IN),
            PollFd::new(self.errors.as_ref().unwrap_or(&self.output), PollFlags::IN),
            PollFd::new(&self.input, PollFlags::OUT),
        ];
        let _ = poll(
            &mut waits[..2 + usize::from(is_sending)],
            Timespec::try_from(timeout).ok().as_ref(),
        );
        let [has_output, has_logged] = [0, 1].map(|pipe| !waits[pipe].revents().is_empty());
        if has_logged {
            drain(&mut self.errors, |bytes| {
                log.stream(bytes);
                keep_tail(&mut self.tail, bytes);
            });
        }
        match has_output.then(|| self.output.read(&mut self.chunk)) {
            Some(Ok(0)) => return Arrival::Closed,
            Some(Ok(length)) => self.received.extend_from_slice(&self.chunk[..length]),
            _ => {}
        }
        let Some((&header, rest)) = self.received.split_first_chunk::<LENGTH_BYTES>() else {
            return Arrival::Nothing;
        };
        match u32::from_le_bytes(header) as usize {
            length if length > max_bytes + 1 => Arrival::TooLarge,
            // An answer to a question that it has not read would let the backlog grow for ever.
            length if length > rest.len() || (is_sending && length == rest.len()) => {
                Arrival::Nothing
            }
            length if length < rest.len() => Arrival::Closed,
            _ => {
                let frame = rest.to_vec();
                self.received.clear();
                Arrival::Frame(frame)
            }
        }
    }
}

fn receive_pipes(socket: &UnixStream) -> io::Result<[File; 3]> {
    #[cfg(target_os = "linux")]
    const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC.union(RecvFlags::DONTWAIT);
    #[cfg(not(target_os = "linux"))]
    const FLAGS: RecvFlags = RecvFlags::DONTWAIT;

    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut messages = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut messages, FLAGS)?;
    let Some(RecvAncillaryMessage::ScmRights(pipes)) = messages.drain().next() else {
        return Err(io::Error::other("it has no pipes"));
    };
    let pipes = pipes.map(|pipe| rustix::io::ioctl_fionbio(&pipe, true).map(|()| File::from(pipe)));
    pipes
        .collect::<Result<Vec<_>, _>>()?
        .try_into()
        .map_err(|_| io::Error::other("there are too many open files"))
}
