//! A NATS server of the test's own, on a free loopback port.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;

use crate::support::{Folder, Running, has_tool, wait_for};

pub(crate) struct Nats {
    pub(crate) folder: Folder,
    flags: String,
    pub(crate) port: u16,
    process: Option<Running>,
}

impl Nats {
    /// `None` if the test has to be skipped.
    pub(crate) fn start(folder: Folder, flags: &str) -> Option<Self> {
        let mut nats = Self { folder, flags: flags.into(), port: 0, process: None };
        has_tool(&[program(), "--version"]).then(|| nats.resume())?;
        Some(nats)
    }

    pub(crate) fn plain() -> Option<Self> {
        Self::start(Folder::empty(), "-js")
    }

    pub(crate) fn kill(&mut self) {
        self.process = None;
    }

    /// On the same port, and with the same files.
    pub(crate) fn resume(&mut self) {
        let (log, port) =
            (self.folder.path("nats.log"), if self.port == 0 { -1 } else { self.port.into() });
        let mut command = Command::new(program());
        command.args(format!("-a 127.0.0.1 -p {port} -sd store {}", self.flags).split_whitespace());
        command.current_dir(self.folder.path("")).stderr(File::create(&log).unwrap());
        self.process = Some(Running(command.spawn().unwrap()));
        self.port = wait_for(|| {
            let log =
                fs::read_to_string(&log).ok().filter(|log| log.contains("Server is ready"))?;
            log.split_once("client connections on 127.0.0.1:")?.1.lines().next()?.parse().ok()
        });
    }

    pub(crate) fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// It logs to `name`, in the folder. It plays one match at a time, unless `flags` has `--jobs`.
    pub(crate) fn start_worker(&self, name: &str, flags: &str) -> Running {
        let jobs = if flags.contains("--jobs") { "" } else { "-j1" };
        let line = format!("worker {jobs} --name {name} --cluster {} {flags}", self.url());
        let log = File::create(self.folder.path(name)).unwrap();
        Running(self.folder.command(&line).stderr(log).spawn().unwrap())
    }

    /// One that has said that it is ready.
    pub(crate) fn worker(&self, name: &str, flags: &str) -> Running {
        let worker = self.start_worker(name, flags);
        self.wait_for_words(name, "is ready");
        worker
    }

    /// Gives all that the log holds by then.
    #[track_caller]
    pub(crate) fn wait_for_words(&self, log: &str, words: &str) -> String {
        wait_for(|| {
            fs::read_to_string(self.folder.path(log)).ok().filter(|log| log.contains(words))
        })
    }

    /// How many streams the server has, object stores included.
    pub(crate) fn streams(&self) -> u64 {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream
            .write_all(b"CONNECT {}\r\nSUB answer 1\r\nPUB $JS.API.INFO answer 0\r\n\r\n")
            .unwrap();
        let answer =
            BufReader::new(stream).lines().map(Result::unwrap).find(|line| line.starts_with('{'));
        serde_json::from_str::<serde_json::Value>(&answer.unwrap()).unwrap()["streams"]
            .as_u64()
            .unwrap()
    }
}

/// Debian puts it where only root's path leads.
fn program() -> &'static str {
    Some("/usr/sbin/nats-server")
        .filter(|path| fs::exists(path).unwrap_or(false))
        .unwrap_or("nats-server")
}
