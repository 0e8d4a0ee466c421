//! A program of lines that stays running between matches, and forks a process for each.

use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::Duration;

use super::{LineProtocol, program_seed};
use crate::process::Launch;
use crate::process::group::{Group, Streams};
use crate::process::recycling::Recycler;
use crate::process::workspace::Workspace;
use crate::wire::Session;

#[derive(Default)]
pub(in crate::process) struct Forking {
    /// Between two matches, the server and its pipes.
    waiting: Option<(Group, Streams)>,
    /// What that server, or the one that is playing, was started from.
    origin: Option<(Launch, Recycler)>,
}

impl Forking {
    /// Begins a match, with the waiting server if that will do.
    pub(in crate::process) fn start(
        &mut self,
        launch: Launch,
        session: Session,
    ) -> io::Result<LineProtocol> {
        let is_alike = self.origin.as_ref().is_some_and(|(earlier, _)| *earlier == launch);
        let waiting = self.waiting.take().filter(|_| is_alike).and_then(|(mut group, streams)| {
            group.set_members(Vec::new());
            group.status().is_none().then_some((group, streams))
        });
        let server = waiting.map_or_else(|| self.start_server(&launch), Ok)?;
        let mut bot = LineProtocol::attach(server, &launch, session, false)?;
        bot.pipes.send(program_seed(&session).to_string().as_bytes(), b"\n");
        Ok(bot)
    }

    fn start_server(&mut self, launch: &Launch) -> io::Result<(Group, Streams)> {
        let workspace = Rc::new(Workspace::new(&launch.folder, false)?);
        self.origin = Some((launch.clone(), Recycler::new(launch, &workspace)));
        Group::start(launch.clone(), 0, workspace)
    }

    /// Ends a match. The server is ended too, if the bot has left anything behind.
    pub(in crate::process) fn finish(&mut self, bot: LineProtocol) {
        let LineProtocol { mut group, mut pipes, ended_for, .. } = bot;
        pipes.transfer(Duration::ZERO);
        let recycler = self.origin.as_ref().filter(|_| ended_for.is_none());
        let streams = pipes.into_streams().filter(|(input, output, errors)| {
            let pipes = [input.as_fd(), output.as_fd(), errors.as_fd()];
            recycler.is_some_and(|(_, recycler)| recycler.end_match(&mut group, pipes))
        });
        self.waiting = streams.map(|streams| (group, streams));
        if self.waiting.is_none() {
            self.origin = None;
        }
    }
}
