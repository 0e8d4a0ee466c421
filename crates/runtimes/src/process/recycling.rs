//! Ends a match of a fork server (`py/hilltop_fork.py`), and makes sure that nothing is left of it.

use std::os::fd::BorrowedFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::Launch;
use super::group::Group;
use super::workspace::Workspace;
use crate::sandbox;

const TIME_TO_DIE: Duration = Duration::from_millis(200);

pub(super) struct Recycler {
    workspace: Rc<Workspace>,
    has_private_shm: bool,
    /// The writable folders, as they were before any match.
    files: Vec<(PathBuf, [i64; 3])>,
}

impl Recycler {
    /// Call this before the server starts.
    pub(super) fn new(launch: &Launch, workspace: &Rc<Workspace>) -> Self {
        Self {
            workspace: Rc::clone(workspace),
            has_private_shm: launch.policy.as_ref().is_some_and(|policy| policy.has_private_shm),
            files: list_files(workspace),
        }
    }

    /// Kills the server's child. If nothing is left that could tell the next match about this one,
    /// the server forks again, and this gives true.
    pub(super) fn end_match(&self, group: &mut Group, pipes: [BorrowedFd; 3]) -> bool {
        // While they are stopped, nothing can slip past the checks.
        group.set_paused(true);
        let server = group.leader();
        let others =
            || Vec::from_iter(sandbox::members(server).into_iter().filter(|&id| id != server));
        let (None, &[player]) = (group.status(), &others()[..]) else { return false };
        for (process, signal) in [(server, Signal::USR2), (player, Signal::KILL)] {
            Pid::from_raw(process as i32).map(|process| kill_process(process, signal));
        }
        let killed = Instant::now();
        while !sandbox::has_ended(player) && killed.elapsed() < TIME_TO_DIE {
            std::thread::sleep(Duration::from_micros(100));
        }
        let shm = || std::fs::read_dir(format!("/proc/{server}/root/dev/shm"));
        let is_clean = sandbox::has_ended(player)
            && others().iter().all(|&other| other == player)
            && pipes.iter().all(|pipe| rustix::io::ioctl_fionread(pipe) == Ok(0))
            && list_files(&self.workspace) == self.files
            && (!self.has_private_shm || shm().is_ok_and(|mut files| files.next().is_none()));
        group.set_paused(!is_clean);
        is_clean
    }
}

/// Each file and folder, with its size and the time of its last change.
fn list_files(workspace: &Workspace) -> Vec<(PathBuf, [i64; 3])> {
    let items = workspace.writable().into_iter().flat_map(walkdir::WalkDir::new).flatten();
    let stamp = |item: walkdir::DirEntry| {
        let found = item.metadata().ok()?;
        Some((item.into_path(), [found.size() as i64, found.ctime(), found.ctime_nsec()]))
    };
    items.filter_map(stamp).collect()
}
