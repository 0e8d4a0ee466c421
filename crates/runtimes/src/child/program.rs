//! Starting a child.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, mpsc};

use super::{MARKER, Role, SERVES_CHILDREN};

pub(super) const NOT_SERVING: &str = "the program's `main` must begin with `hilltop::serve_if_child()`; \
    a test, which has no `main`, can set `Settings::program` to a program whose `main` does";

/// The executable that children run. Its `main` calls [`serve_if_child`](crate::serve_if_child).
#[derive(Clone, Debug)]
pub(crate) struct Program(pub(crate) Option<PathBuf>);

impl Program {
    pub(crate) fn command(&self, role: Role) -> io::Result<Command> {
        // A child that does not serve would run the program's own `main`, and start children in turn.
        let is_a_child = || std::env::args_os().nth(1).is_some_and(|word| word == MARKER);
        if !SERVES_CHILDREN.load(Relaxed) && (self.0.is_none() || is_a_child()) {
            return Err(io::Error::other(NOT_SERVING));
        }
        // On Linux this name still works after the file has been replaced by a new build.
        let own = || {
            if cfg!(target_os = "linux") {
                Ok("/proc/self/exe".into())
            } else {
                std::env::current_exe()
            }
        };
        let mut command = Command::new(self.0.clone().map_or_else(own, Ok)?);
        command.arg0("hilltop").args([MARKER, role.argument(), &std::process::id().to_string()]);
        command.env_clear().env("TZ", "UTC0");
        // In a group of its own, Ctrl-C cannot reach it. A supervisor begins a whole session instead.
        if role != Role::Supervisor {
            command.process_group(0);
        }
        Ok(command)
    }
}

/// Linux kills a sandboxed child when the *thread* that started it ends, so one thread that lasts
/// as long as the process starts them all.
pub(super) fn spawn_from_a_lasting_thread(command: Command) -> io::Result<std::process::Child> {
    /// With the process that it is in, as a copy made by `fork` has none of the original's threads.
    static THREAD: Mutex<Option<(u32, mpsc::Sender<Spawn>)>> = Mutex::new(None);
    let (sender, result) = mpsc::channel();
    let is_sent = {
        let (mut thread, process) =
            (THREAD.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        // Closing that channel would wake a thread that is not there.
        std::mem::forget(thread.take_if(|(owner, _)| *owner != process));
        thread.get_or_insert_with(|| (process, start_thread())).1.send((command, sender)).is_ok()
    };
    let spawned = is_sent.then(|| result.recv().ok()).flatten();
    spawned.unwrap_or_else(|| Err(io::Error::other("no thread could be started")))
}

type Spawn = (Command, mpsc::Sender<io::Result<std::process::Child>>);

fn start_thread() -> mpsc::Sender<Spawn> {
    let (sender, jobs) = mpsc::channel::<Spawn>();
    // If the thread cannot start, the channel closes and each spawn reports that.
    let _ = std::thread::Builder::new().spawn(|| {
        for (mut command, result) in jobs {
            let _ = result.send(command.spawn());
        }
    });
    sender
}
