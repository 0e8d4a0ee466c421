//! A bot's program and all that it starts: one process group, which is measured and ended as one.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use hilltop_engine::{Fault, FaultKind};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, kill_process_group, waitpgid};

use super::Launch;
use super::workspace::Workspace;
use crate::child::{Program, Role};
use crate::sandbox::{self, MAX_THREADS, Policy, Usage, Waiting};

/// How often the list of members, and the size of the writable folders, are taken afresh.
const RESCAN_INTERVAL: Duration = Duration::from_millis(20);

/// What Java prints whenever `JAVA_TOOL_OPTIONS` is set.
pub(super) const JAVA_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS: -XX:MaxRAM=";
const MAX_FILES: u64 = 10_000;

pub(super) struct Group {
    leader: Pid,
    /// How the first process ended, once it has.
    status: Option<WaitStatus>,
    members: Vec<u32>,
    /// Whether the first process is a fork server, which is then no member.
    is_forked: bool,
    scanned: Instant,
    policy: Option<Policy>,
    /// Removed after the processes have been ended.
    workspace: Rc<Workspace>,
}

pub(super) type Streams = (ChildStdin, ChildStdout, ChildStderr);

impl Group {
    pub(super) fn start(
        launch: Launch,
        seed: u64,
        workspace: Rc<Workspace>,
    ) -> io::Result<(Self, Streams)> {
        let Launch { command: words, folder: installed, environment, mut policy, .. } = launch;
        let is_forked = launch.is_fork_server;
        let (home, folder) = (workspace.home.path(), &workspace.folder);
        let program = folder.join(&words[0]);
        let mut command = Command::new(&program);
        if let Some(policy) = &mut policy {
            policy.readable.push(installed);
            policy.writable.extend(workspace.writable());
            command = Program(None).command(Role::Launcher)?;
            command.arg(serde_json::to_string(policy)?).arg(program);
        }
        command
            .args(&words[1..])
            .current_dir(folder)
            .env_clear()
            .envs(environment)
            .process_group(0);
        command.env("HOME", home).env("TMPDIR", home).env("HILLTOP_SEED", seed.to_string());
        if let Some(Policy { memory_bytes, .. }) = &policy {
            // Java would size its heap from the whole machine, and ignores TMPDIR.
            let options = format!(
                "-XX:MaxRAM={memory_bytes} -XX:MaxRAMPercentage=60 -XX:-UsePerfData -Djava.io.tmpdir=\"{}\"",
                home.display()
            );
            command.env("JAVA_TOOL_OPTIONS", options);
        }

        sandbox::adopt_orphans()?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (leader, members) =
            (Pid::from_child(&child), Vec::from_iter((!is_forked).then_some(child.id())));
        let group = Self {
            leader,
            status: None,
            members,
            is_forked,
            scanned: Instant::now(),
            policy,
            workspace,
        };
        match (child.stdin.take(), child.stdout.take(), child.stderr.take()) {
            (Some(input), Some(output), Some(errors)) => Ok((group, (input, output, errors))),
            _ => Err(io::Error::other("it has no pipes")),
        }
    }

    pub(super) fn leader(&self) -> u32 {
        self.leader.as_raw_pid() as u32
    }

    /// Counts a new member from now on, and not only from the next scan.
    pub(super) fn set_members(&mut self, members: Vec<u32>) {
        (self.members, self.scanned) = (members, Instant::now());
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
        if is_due || self.members.is_empty() {
            let mut members = sandbox::members(self.leader());
            members.retain(|&member| !self.is_forked || member != self.leader());
            self.set_members(members);
        }
        // A bot is not asleep while it waits to be forked.
        let is_awake = self.is_forked && self.members.is_empty();
        let mut total = Usage { cpu: sandbox::orphans_cpu(), is_awake, ..Usage::default() };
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
        } else if is_due
            && exceeds(&self.workspace.writable(), policy.disk_bytes + self.workspace.copied_bytes)
        {
            format!("{} MiB of disk or {MAX_FILES} files", policy.disk_bytes >> 20)
        } else {
            return Ok(total);
        };
        Err(Fault::new(FaultKind::OutOfMemory, format!("it used more than {excess}"))
            .not_reproducible())
    }

    /// Whether any member is waiting for more from the pipe with this inode.
    pub(super) fn waiting(&self, pipe: u64) -> Waiting {
        let mut most = Waiting::No;
        for &member in self.members.iter().take(MAX_THREADS as usize) {
            most = most.max(sandbox::waiting(member, pipe));
            if most >= Waiting::ForInput {
                break;
            }
        }
        most
    }

    /// Whether nothing but more input can make it write. One thread may read while another thinks.
    pub(super) fn is_idle(&mut self, pipe: u64) -> bool {
        let (waiting, is_alone) = (self.waiting(pipe), self.members.len() == 1);
        waiting >= Waiting::ForInput
            && self.measure().is_ok_and(|usage| {
                !usage.is_awake
                    && (waiting == Waiting::ForEvents || (is_alone && usage.threads == 1))
            })
    }

    /// Stops every member, or lets them go on.
    pub(super) fn set_paused(&mut self, is_paused: bool) {
        if self.status().is_none() {
            let _ = kill_process_group(
                self.leader,
                if is_paused { Signal::STOP } else { Signal::CONT },
            );
        }
    }

    pub(super) fn is_disk_full(&self) -> bool {
        rustix::fs::statvfs(self.workspace.home.path())
            .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < 1 << 20)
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
fn exceeds(folders: &[PathBuf], most_bytes: u64) -> bool {
    let (mut files, mut bytes) = (0, 0);
    folders.iter().flat_map(walkdir::WalkDir::new).any(|item| {
        let size = item.and_then(|item| item.metadata()).map(|found| found.len());
        let is_hidden = size.as_ref().is_err_and(|error| {
            error.io_error().is_none_or(|cause| cause.kind() != io::ErrorKind::NotFound)
        });
        (files, bytes) = (files + 1, bytes + size.unwrap_or(0));
        is_hidden || files > MAX_FILES || bytes > most_bytes
    })
}
