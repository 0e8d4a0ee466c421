//! The supervisor's part: it holds a fork server to its limits, and clears up after each match.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::rc::Rc;

use hilltop_engine::{Fault, FaultKind, Reply};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal, kill_process};

use super::{ForkServerRequest, Status};
use crate::process::Launch;
use crate::process::group::{Group, Streams};
use crate::process::recycling::Recycler;
use crate::process::workspace::Workspace;
use crate::sandbox;
use crate::wire::{Blame, Response};

const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

#[derive(Default)]
pub(in crate::process) struct Watch(Option<Server>);

struct Server {
    group: Group,
    pipes: Streams,
    recycler: Recycler,
    oom_kills_at_start: u64,
    /// The process that is playing a match.
    player: Option<u32>,
    /// False while it waits for a match, and so runs none of the entry's code.
    is_watched: bool,
    ended_for: Option<Fault>,
}

impl Watch {
    /// Watches the server until the host has a request, or has gone.
    pub(in crate::process) fn idle(&mut self) {
        let (host, Some(server)) = (rustix::stdio::stdin(), &mut self.0) else { return };
        while server.is_watched
            && poll(&mut [PollFd::new(&host, PollFlags::IN)], Some(&POLL_INTERVAL)) == Ok(0)
        {
            server.measure();
        }
    }

    pub(in crate::process) fn handle(
        &mut self,
        request: ForkServerRequest,
    ) -> io::Result<Response> {
        if let ForkServerRequest::Start(launch) = request {
            return Ok(self.0.insert(Server::start(launch)?).respond(Status::default()));
        }
        let server =
            self.0.as_mut().ok_or_else(|| io::Error::other("a request is out of place"))?;
        let status = match request {
            ForkServerRequest::Begin(process) => server.begin(process),
            ForkServerRequest::Recycle => {
                Status { is_clean: server.recycle(), ..Status::default() }
            }
            ForkServerRequest::Interrupt => {
                server.signal(Signal::USR1);
                Status::default()
            }
            _ => server.measure(),
        };
        Ok(server.respond(status))
    }
}

impl Server {
    fn start(launch: Launch) -> io::Result<Self> {
        let workspace = Rc::new(Workspace::new(&launch.folder, false)?);
        let (recycler, oom_kills_at_start) =
            (Recycler::new(&launch, &workspace), sandbox::oom_kills());
        let (group, pipes) = Group::start(launch, 0, workspace)?;

        let descriptors = [pipes.0.as_fd(), pipes.1.as_fd(), pipes.2.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut message = SendAncillaryBuffer::new(&mut space);
        message.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(rustix::stdio::stderr(), &[IoSlice::new(b" ")], &mut message, SendFlags::empty())?;
        Ok(Self {
            group,
            pipes,
            recycler,
            oom_kills_at_start,
            player: None,
            is_watched: true,
            ended_for: None,
        })
    }

    fn begin(&mut self, process: u32) -> Status {
        // The id comes from inside the sandbox, and the host is going to act on it.
        if sandbox::may_be_in_group(process, self.group.leader()) {
            self.group.set_members(vec![self.group.leader(), process]);
            (self.player, self.is_watched) = (Some(process), true);
        } else {
            self.ended_for = Some(
                Fault::new(FaultKind::Crash, "its process ended before the match")
                    .not_reproducible(),
            );
        }
        self.measure()
    }

    fn measure(&mut self) -> Status {
        let ending = self.group.status().map(Into::into);
        let usage = self.group.measure().unwrap_or_else(|fault| {
            self.ended_for.get_or_insert(fault);
            self.group.end();
            Default::default()
        });
        Status { cpu: usage.cpu, is_awake: usage.is_awake, ending, is_clean: false }
    }

    fn respond(&mut self, status: Status) -> Response {
        let mut reply = Reply::answered(postcard::to_stdvec(&status).unwrap_or_default());
        reply.failure.clone_from(&self.ended_for);
        let is_lost = status.ending.is_some() || reply.failure.is_some();
        let blame = match reply.failure.as_ref().map(|fault| fault.kind) {
            _ if is_lost && sandbox::oom_kills() > self.oom_kills_at_start => Blame::Host {
                cause: "the kernel killed a process for want of memory".into(),
                is_transient: true,
            },
            Some(FaultKind::Crash) => Blame::Unknown,
            _ => Blame::Bot,
        };
        Response { blame, ..reply.into() }
    }

    fn signal(&self, signal: Signal) {
        let player =
            self.player.filter(|&process| sandbox::may_be_in_group(process, self.group.leader()));
        let _ = player
            .and_then(|process| Pid::from_raw(process as i32))
            .map(|process| kill_process(process, signal));
    }

    /// Whether nothing is left that could tell the next match about this one.
    fn recycle(&mut self) -> bool {
        let (input, output, errors) = &self.pipes;
        let pipes = [input.as_fd(), output.as_fd(), errors.as_fd()];
        let is_clean = self.player.is_some()
            && self.ended_for.is_none()
            && self.recycler.end_match(&mut self.group, pipes);
        if is_clean {
            (self.player, self.is_watched) = (None, false);
        }
        is_clean
    }
}
