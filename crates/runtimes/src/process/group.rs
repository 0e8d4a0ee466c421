//! A bot's program and all that it starts: one process group, which is measured and ended as one.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use hilltop_engine::{Fault, FaultKind};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, kill_process_group, waitpgid};

use super::Launch;
use super::scratch::Scratch;
use crate::child::{Program, Role};
use crate::sandbox::{self, Policy, Usage};

/// How often the list of members, and the size of the writable folders, are taken afresh.
const RESCAN_INTERVAL: Duration = Duration::from_millis(20);
const MAX_THREADS: u64 = 128;
const MAX_FILES: u64 = 10_000;

pub(super) struct Group {
    leader: Pid,
    /// How the first process ended, once it has.
    status: Option<WaitStatus>,
    members: Vec<u32>,
    scanned: Instant,
    policy: Option<Policy>,
    writable: Vec<PathBuf>,
    /// Removed after the processes have been ended.
    _scratch: Scratch,
}

pub(super) type Pipes = (ChildStdin, ChildStdout, ChildStderr);

impl Group {
    /// The bot's own folder is writable only while `building`.
    pub(super) fn start(launch: Launch, seed: u64, building: bool) -> io::Result<(Self, Pipes)> {
        let Launch { command: words, folder, environment, mut policy } = launch;
        let scratch = Scratch::new("scratch-", folder.parent().unwrap_or(&folder))?;
        let writable: Vec<_> =
            [scratch.path().into()].into_iter().chain(building.then(|| folder.clone())).collect();
        let program = folder.join(&words[0]);
        let mut command = Command::new(&program);
        if let Some(policy) = &mut policy {
            policy.readable.push(folder.clone());
            policy.writable.extend(writable.clone());
            command = Program(None).command(Role::Launcher)?;
            command.arg(serde_json::to_string(policy)?).arg(program);
        }
        command
            .args(&words[1..])
            .current_dir(folder)
            .env_clear()
            .envs(environment)
            .process_group(0);
        command
            .env("HOME", scratch.path())
            .env("TMPDIR", scratch.path())
            .env("HILLTOP_SEED", seed.to_string());

        sandbox::adopt_orphans()?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (leader, members) = (Pid::from_child(&child), vec![child.id()]);
        let group = Self {
            leader,
            status: None,
            members,
            scanned: Instant::now(),
            policy,
            writable,
            _scratch: scratch,
        };
        match (child.stdin.take(), child.stdout.take(), child.stderr.take()) {
            (Some(input), Some(output), Some(errors)) => Ok((group, (input, output, errors))),
            _ => Err(io::Error::other("it has no pipes")),
        }
    }

    /// How the first process ended, if it has.
    pub(super) fn status(&mut self) -> Option<WaitStatus> {
        self.reap(WaitOptions::NOHANG);
        self.status
    }

    fn reap(&mut self, options: WaitOptions) {
        while let Ok(Some((process, status))) =
            rustix::io::retry_on_intr(|| waitpgid(self.leader, options))
        {
            if process == self.leader {
                self.status = Some(status);
            }
        }
    }

    /// What the whole group has used, unless that is more than its sandbox allows.
    pub(super) fn measure(&mut self) -> Result<Usage, Fault> {
        let is_due = self.scanned.elapsed() >= RESCAN_INTERVAL;
        if is_due {
            (self.members, self.scanned) =
                (sandbox::members(self.leader.as_raw_pid() as u32), Instant::now());
        }
        let mut total = Usage { cpu: sandbox::orphans_cpu(), ..Usage::default() };
        for usage in self.members.iter().filter_map(|&member| sandbox::usage(member)) {
            total.cpu += usage.cpu;
            total.resident_bytes += usage.resident_bytes;
            total.threads += usage.threads;
            total.is_awake |= usage.is_awake;
        }
        let Some(policy) = &self.policy else { return Ok(total) };
        let excess = if total.threads > MAX_THREADS {
            format!("{MAX_THREADS} processes and threads")
        } else if total.resident_bytes > policy.memory_bytes {
            format!("{} MiB of memory", policy.memory_bytes >> 20)
        } else if is_due && self.writable.iter().any(|folder| exceeds(folder, policy.disk_bytes)) {
            format!("{} MiB of disk or {MAX_FILES} files", policy.disk_bytes >> 20)
        } else {
            return Ok(total);
        };
        Err(Fault::new(FaultKind::OutOfMemory, format!("it used more than {excess}"))
            .not_reproducible())
    }

    /// Kills every member, and says how the first one ended.
    pub(super) fn end(&mut self) -> Option<WaitStatus> {
        // With no member left to wait for, the group's number may already be another's.
        self.reap(WaitOptions::NOHANG);
        if waitpgid(self.leader, WaitOptions::NOHANG).is_ok() {
            let _ = kill_process_group(self.leader, Signal::KILL);
        }
        self.reap(WaitOptions::empty());
        self.status
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// A folder that cannot be read may hide anything, and so counts as too full.
fn exceeds(folder: &Path, most_bytes: u64) -> bool {
    let (mut files, mut bytes) = (0, 0);
    walkdir::WalkDir::new(folder).into_iter().any(|item| {
        let size = item.and_then(|item| item.metadata()).map(|found| found.len());
        let is_hidden = size.as_ref().is_err_and(|error| {
            error.io_error().is_none_or(|cause| cause.kind() != io::ErrorKind::NotFound)
        });
        (files, bytes) = (files + 1, bytes + size.unwrap_or(0));
        is_hidden || files > MAX_FILES || bytes > most_bytes
    })
}
