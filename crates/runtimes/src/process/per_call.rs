//! A program that is started for each question, in a folder that lasts for the match.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use hilltop_engine::Seed;

use super::Launch;
use super::line_protocol::LineProtocol;
use super::workspace::Workspace;
use crate::bot_log;
use crate::wire::{Exchange, Response, Session};

pub(super) struct PerCall {
    launch: Launch,
    session: Session,
    workspace: Rc<Workspace>,
}

impl PerCall {
    pub(super) fn new(launch: Launch, session: Session) -> io::Result<Self> {
        Ok(Self { workspace: Rc::new(Workspace::new(&launch.folder, false)?), launch, session })
    }

    /// The question is the arguments, each followed by a NUL.
    pub(super) fn ask(&mut self, exchange: &Exchange) -> io::Result<Response> {
        let (mut launch, arguments) = (self.launch.clone(), exchange.question.unwrap_or_default());
        let arguments = arguments
            .split_inclusive(|&byte| byte == 0)
            .filter_map(|word| word.strip_suffix(b"\0"));
        launch.command.extend(arguments.map(|word| OsStr::from_bytes(word).into()));
        // With one seed for all its starts, it would draw the same number every time.
        self.session.seed =
            Seed::new(self.session.seed.escape_ascii().to_string()).derive("next start");
        self.session.start_timeout = exchange.allowance;
        let response =
            LineProtocol::start_in(Rc::clone(&self.workspace), launch, self.session, true)?
                .await_output();
        let logged = response.reply.log.iter().map(|line| bot_log::cost(line)).sum();
        self.session.log_room = self.session.log_room.saturating_sub(logged);
        Ok(response)
    }
}
