//! The host's end of a child: it never blocks on one, and kills it when it overruns.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use hilltop_engine::{Fault, FaultKind, HostError};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;
use serde::de::DeserializeOwned;

use super::cpu_affinity::CpuAffinity;
use super::mailbox::{Delivery, Mailbox};
use super::program::{NOT_SERVING, Program, spawn_from_a_lasting_thread};
use super::{NO_MEMORY, Role, shared_file};
use crate::node::{HEAP_BYTES, Node};
use crate::retry::is_sent_to_kill;
use crate::sandbox::{kill_session, usage};
use crate::time_limit::TimeUsed;
use crate::wire::{self, Blame, ChildRequest, Response};

/// How often a child that has not answered is looked at.
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const CHILD_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a child gave no response. It is of no more use.
#[derive(Debug)]
enum Lost {
    Overran(Duration),
    /// It has had next to no processor time for very long, as if it were stopped.
    Stalled,
    Garbled,
    Ended(Option<ExitStatus>),
}

impl Lost {
    fn message(&self) -> String {
        match self {
            Self::Overran(limit) => {
                format!("it was killed after {:.1} s of processor time", limit.as_secs_f64())
            }
            Self::Stalled => "its process has stopped running".into(),
            Self::Garbled => "its process sent something that makes no sense".into(),
            Self::Ended(Some(status)) => format!("its process ended ({status})"),
            Self::Ended(None) => "its process ended".into(),
        }
    }

    /// No bot can signal an engine or a supervisor, so such a loss is the host's.
    fn host_error(&self) -> Option<HostError> {
        match self {
            Self::Ended(Some(status)) if status.code() == Some(NO_MEMORY) => {
                Some(HostError::new("this machine will not give a bot the memory that it may have"))
            }
            Self::Ended(Some(status)) if status.signal().is_some_and(is_sent_to_kill) => Some(
                HostError::transient(format!("something killed a process of Hilltop's ({status})")),
            ),
            Self::Stalled => {
                Some(HostError::transient("a process of Hilltop's has stopped running"))
            }
            _ => None,
        }
    }

    /// V8 aborts, or traps, when it has no more memory.
    fn is_out_of_memory(&self) -> bool {
        let signals =
            [Signal::ABORT, Signal::TRAP, Signal::ILL].map(|signal| Some(signal.as_raw()));
        matches!(self, Self::Ended(Some(status)) if signals.contains(&status.signal()))
    }

    fn into_response(self) -> Response {
        let (kind, time) = match self {
            Self::Overran(limit) => (FaultKind::Timeout, limit),
            _ => (FaultKind::Crash, Duration::ZERO),
        };
        let response = Response::spent(Fault::new(kind, self.message()).not_reproducible());
        Response { time_used: TimeUsed { counted: time, real: time }, ..response }
    }
}

pub(crate) struct Child {
    process: std::process::Child,
    role: Role,
    /// `None` once it has been told to end.
    input: Option<ChildStdin>,
    output: ChildStdout,
    received: Vec<u8>,
    affinity: Option<CpuAffinity>,
    /// It is the standard error of Node.
    shared_file: Option<File>,
    mailbox: Option<Mailbox>,
    /// How many of each have been posted there.
    requests: u32,
    responses: u32,
}

impl Child {
    pub(crate) fn start(program: &Program, role: Role) -> Result<Self, HostError> {
        let (mailbox, file) =
            matches!(role, Role::Engine | Role::Module).then(Mailbox::create).flatten().unzip();
        Self::start_with(program, role, &[], file.map_or_else(Stdio::null, Into::into), mailbox)
    }

    /// The supervisor can pass pipes to the host through the `socket`, which is its standard error.
    pub(crate) fn start_supervisor_with(
        program: &Program,
        socket: UnixStream,
    ) -> Result<Self, HostError> {
        Self::start_with(program, Role::Supervisor, &[], OwnedFd::from(socket).into(), None)
    }

    pub(crate) fn start_node(program: &Program, node: &Node) -> Result<Self, HostError> {
        let (writing, reading) = shared_file::create().unzip();
        let errors = reading.map_or_else(Stdio::null, Into::into);
        let mut child = Self::start_with(program, Role::Node, &node.0, errors, None)?;
        child.shared_file = writing;
        Ok(child)
    }

    fn start_with(
        program: &Program,
        role: Role,
        arguments: &[OsString],
        errors: Stdio,
        mailbox: Option<Mailbox>,
    ) -> Result<Self, HostError> {
        let cannot =
            |cause: String| HostError::new(format!("cannot start a process for a bot: {cause}"));
        let mut child = Self::spawn(program, role, arguments, errors)
            .map_err(|cause| cannot(cause.to_string()))?;
        match child.transfer::<Result<bool, String>>(&[], CHILD_TIMEOUT) {
            Ok(has_mailbox) => {
                child.mailbox = has_mailbox.map_err(cannot)?.then_some(mailbox).flatten();
                Ok(child)
            }
            Err(lost) if let Some(error) = lost.host_error() => Err(error),
            Err(lost) if role == Role::Node => {
                Err(cannot(format!("Node did not start: {}", lost.message())))
            }
            Err(lost) if program.0.is_some() => {
                Err(cannot(format!("{}; {NOT_SERVING}", lost.message())))
            }
            Err(lost) => Err(cannot(lost.message())),
        }
    }

    fn spawn(
        program: &Program,
        role: Role,
        arguments: &[OsString],
        errors: Stdio,
    ) -> io::Result<Self> {
        let mut command = program.command(role)?;
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        let mut process = spawn_from_a_lasting_thread(command)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (input, output) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        rustix::io::ioctl_fionbio(&input, true)?;
        // Larger pipes take a big batch in fewer turns. The system may refuse, which costs only time.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&input, 256 << 10);
        Ok(Self {
            process,
            role,
            input: Some(input),
            output,
            received: Vec::new(),
            affinity: None,
            shared_file: None,
            mailbox: None,
            requests: 0,
            responses: 0,
        })
    }

    /// Waits for the response while the child uses at most `limit` of a core. The loss of the child
    /// is the bot's failure, unless something outside has caused it.
    pub(crate) fn request(
        &mut self,
        request: &ChildRequest,
        limit: Duration,
    ) -> Result<Response, HostError> {
        self.request_as(wire::encode(request), limit, Some)
    }

    /// As [`Self::request`], for a child whose responses take `reading`.
    pub(crate) fn request_as<T: DeserializeOwned>(
        &mut self,
        frame: io::Result<Vec<u8>>,
        limit: Duration,
        reading: impl FnOnce(T) -> Option<Response>,
    ) -> Result<Response, HostError> {
        let sent =
            frame.map_err(|_| Lost::Ended(None)).and_then(|frame| self.transfer(&frame, limit));
        let mut response = match sent.and_then(|sent| reading(sent).ok_or(Lost::Garbled)) {
            Ok(response) => response,
            Err(lost) if self.role == Role::Node && lost.is_out_of_memory() => {
                let message = format!("it needed more than {} MiB", HEAP_BYTES >> 20);
                Response::spent(Fault::new(FaultKind::OutOfMemory, message).not_reproducible())
            }
            Err(lost) if let Some(error) = lost.host_error() => return Err(error),
            Err(lost) => lost.into_response(),
        };
        // An engine shares its process with a bot, which must not be able to void a match.
        if self.role != Role::Supervisor {
            response.blame = Blame::Bot;
        }
        Ok(response)
    }

    /// False if there is no such file, or no room in it.
    pub(crate) fn put_in_shared_file(&self, bytes: &[u8]) -> bool {
        self.shared_file.as_ref().is_some_and(|file| file.write_all_at(bytes, 0).is_ok())
    }

    /// Sends a short request that has no response. False if the child is gone.
    pub(crate) fn notify(&mut self, request: &ChildRequest) -> bool {
        self.announce(None);
        self.input.as_mut().is_some_and(|input| {
            wire::encode(request).and_then(|frame| input.write_all(&frame)).is_ok()
        })
    }

    /// Posts a request in the mailbox, if there is one. With no `frame`, or a long one, it is to be written to the pipe.
    fn announce(&mut self, frame: Option<&[u8]>) -> Delivery {
        let Some(mailbox) = &self.mailbox else { return Delivery::InThePipe };
        self.requests = self.requests.wrapping_add(1);
        mailbox.slots().requests.post(self.requests, frame)
    }

    /// Shares this thread's core with the child, until it is slow to answer or is let go.
    pub(crate) fn share_core(&mut self, together: bool) {
        let start = || self.affinity.take().unwrap_or_else(|| CpuAffinity::new(self.process.id()));
        self.affinity = together.then(start);
    }

    pub(crate) fn role(&self) -> Role {
        self.role
    }

    pub(crate) fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        usage(self.process.id()).map_or(0, |usage| usage.resident_bytes)
    }

    fn transfer<T: DeserializeOwned>(
        &mut self,
        mut unsent: &[u8],
        limit: Duration,
    ) -> Result<T, Lost> {
        self.received.clear();
        let (mut started, mut cpu_before) = (None, None);
        let mut awaits_post = self.announce(Some(unsent)) == Delivery::Here;
        if awaits_post {
            (unsent, self.responses) = (&[], self.responses.wrapping_add(1));
        }
        loop {
            match if awaits_post {
                self.look_in_mailbox(&mut awaits_post)
            } else {
                self.make_progress(&mut unsent)
            } {
                Ok(Some(response)) => return Ok(response),
                Ok(None) => {}
                Err(error) if error.kind() == io::ErrorKind::Other => return Err(Lost::Garbled),
                Err(_) => return Err(self.ended()),
            }
            // Nearly every call ends before the first interval, and so is never measured.
            let waited = started.get_or_insert_with(Instant::now).elapsed();
            if waited < Duration::from_nanos(POLL_INTERVAL.tv_nsec as u64) {
                continue;
            }
            self.affinity = None;
            let cpu = usage(self.process.id()).map_or(waited, |usage| usage.cpu);
            if cpu.saturating_sub(*cpu_before.get_or_insert(cpu)) > limit {
                return Err(Lost::Overran(limit));
            } else if waited > 30 * limit + CHILD_TIMEOUT {
                return Err(Lost::Stalled);
            }
        }
    }

    fn look_in_mailbox<T: DeserializeOwned>(
        &mut self,
        awaits_post: &mut bool,
    ) -> io::Result<Option<T>> {
        let responses = &self.mailbox.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.slots().responses;
        let mut take = |timeout| responses.take(self.responses, Some(timeout), &mut self.received);
        match take(&POLL_INTERVAL) {
            Some(Delivery::Here) => {
                return wire::decode(&self.received)?
                    .ok_or_else(|| io::Error::other("half a frame"))
                    .map(Some);
            }
            Some(Delivery::InThePipe) => *awaits_post = false,
            // The pipe tells of its end. But it may have posted its last words just before that.
            None if !matches!(self.process.try_wait(), Ok(None)) => {
                *awaits_post = false;
                if take(&Timespec::default()) == Some(Delivery::Here) {
                    return wire::decode(&self.received);
                }
            }
            None => {}
        }
        Ok(None)
    }

    fn make_progress<T: DeserializeOwned>(&mut self, unsent: &mut &[u8]) -> io::Result<Option<T>> {
        let input = self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        if !unsent.is_empty() {
            match input.write(unsent) {
                Ok(sent) => *unsent = &unsent[sent..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        let mut waits =
            [PollFd::new(&self.output, PollFlags::IN), PollFd::new(input, PollFlags::OUT)];
        let count = if unsent.is_empty() { 1 } else { 2 };
        rustix::io::retry_on_intr(|| poll(&mut waits[..count], Some(&POLL_INTERVAL)))?;
        if waits[0].revents().is_empty() {
            return Ok(None);
        }
        let mut chunk = [0; 8192];
        match self.output.read(&mut chunk)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            length => {
                self.received.extend(&chunk[..length]);
                wire::decode(&self.received)
            }
        }
    }

    fn ended(&mut self) -> Lost {
        // A supervisor takes the end of its input as the request to clean up, and is given time to.
        self.affinity = None;
        let is_first_call = self.input.take().is_some();
        let told = Instant::now();
        while self.role == Role::Supervisor && self.is_running() && told.elapsed() < CHILD_TIMEOUT {
            std::thread::sleep(Duration::from_micros(200));
        }
        // A process that has already ended keeps the status that it ended with.
        let _ = self.process.kill();
        let status = self.process.wait().ok();
        if self.role == Role::Supervisor
            && is_first_call
            && status.is_some_and(|status| status.signal().is_some())
        {
            kill_session(self.process.id());
        }
        Lost::Ended(status)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.ended();
    }
}
