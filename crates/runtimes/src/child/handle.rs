//! The host's end of a child: it never blocks on one, and kills it when it overruns.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use hilltop_engine::{Fault, FaultKind, HostError};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;

use super::cpu_affinity::CpuAffinity;
use super::{MARKER, Role, SERVES_CHILDREN};
use crate::sandbox::usage;
use crate::wire::{self, ChildRequest, Response};

/// How often a child that has not answered is looked at.
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const CHILD_TIMEOUT: Duration = Duration::from_secs(5);

const NOT_SERVING: &str = "the program's `main` must begin with `hilltop::serve_if_child()`; \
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
        // In a group of its own, Ctrl-C cannot reach it and be mistaken for the bot's crash.
        command.env_clear().env("TZ", "UTC0").process_group(0);
        Ok(command)
    }
}

/// Why a child gave no response. It is of no more use.
#[derive(Debug)]
enum Lost {
    Overran(Duration),
    Ended(Option<ExitStatus>),
}

impl Lost {
    fn into_fault(self) -> Fault {
        let fault = match self {
            Self::Overran(limit) => {
                let seconds = limit.as_secs_f64();
                Fault::new(
                    FaultKind::Timeout,
                    format!("it was killed after {seconds:.1} s of processor time"),
                )
            }
            Self::Ended(Some(status)) => {
                Fault::new(FaultKind::Crash, format!("its process ended ({status})"))
            }
            Self::Ended(None) => Fault::new(FaultKind::Crash, "its process ended"),
        };
        fault.not_reproducible()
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
}

impl Child {
    pub(crate) fn start(program: &Program, role: Role) -> Result<Self, HostError> {
        let cannot =
            |cause: String| HostError::new(format!("cannot start a process for a bot: {cause}"));
        let mut child = Self::spawn(program, role).map_err(|cause| cannot(cause.to_string()))?;
        match child.transfer::<Result<(), String>>(&[], CHILD_TIMEOUT) {
            Ok(ready) => ready.map(|()| child).map_err(cannot),
            Err(lost) if program.0.is_some() => {
                Err(cannot(format!("{}; {NOT_SERVING}", lost.into_fault().message)))
            }
            Err(lost) => Err(cannot(lost.into_fault().message)),
        }
    }

    fn spawn(program: &Program, role: Role) -> io::Result<Self> {
        let mut command = program.command(role)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = spawn_from_a_lasting_thread(command)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (input, output) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        rustix::io::ioctl_fionbio(&input, true)?;
        // Larger pipes take a big batch in fewer turns. The system may refuse, which costs only time.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&input, 256 << 10);
        Ok(Self { process, role, input: Some(input), output, received: Vec::new(), affinity: None })
    }

    /// Waits for the response while the child uses at most `limit` of a core. The loss of the child
    /// is the bot's failure.
    pub(crate) fn request(&mut self, request: &ChildRequest, limit: Duration) -> Response {
        let frame = wire::encode(request).map_err(|_| Lost::Ended(None));
        let mut response: Response = frame
            .and_then(|frame| self.transfer(&frame, limit))
            .unwrap_or_else(|lost| Response::spent(lost.into_fault()));
        // An engine shares its process with a bot, which must not be able to void a match.
        response.host_failure.take_if(|_| self.role != Role::Supervisor);
        response
    }

    /// Sends a short request that has no response. False if the child is gone.
    pub(crate) fn notify(&mut self, request: &ChildRequest) -> bool {
        self.input.as_mut().is_some_and(|input| {
            wire::encode(request).and_then(|frame| input.write_all(&frame)).is_ok()
        })
    }

    /// Shares this thread's core with the child, until it is slow to answer or is given a rest.
    pub(crate) fn share_core(&mut self, together: bool) {
        self.affinity = None;
        self.affinity = together.then(|| CpuAffinity::new(self.process.id()));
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
        loop {
            match self.make_progress(&mut unsent) {
                Ok(Some(response)) => return Ok(response),
                Ok(None) => {}
                Err(_) => return Err(self.ended()),
            }
            // Nearly every call ends before the first interval, and so is never measured.
            let waited = started.get_or_insert_with(Instant::now).elapsed();
            if waited < Duration::from_nanos(POLL_INTERVAL.tv_nsec as u64) {
                continue;
            }
            self.affinity = None;
            let cpu = usage(self.process.id()).map_or(waited, |usage| usage.cpu);
            // The wall clock only ends the wait for a child that has stopped running.
            if cpu.saturating_sub(*cpu_before.get_or_insert(cpu)) > limit
                || waited > 30 * limit + CHILD_TIMEOUT
            {
                return Err(Lost::Overran(limit));
            }
        }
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
        (self.input, self.affinity) = (None, None);
        let told = Instant::now();
        while self.role == Role::Supervisor && self.is_running() && told.elapsed() < CHILD_TIMEOUT {
            std::thread::sleep(Duration::from_micros(200));
        }
        // A process that has already ended keeps the status that it ended with.
        let _ = self.process.kill();
        Lost::Ended(self.process.wait().ok())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.ended();
    }
}

/// Linux kills a sandboxed child when the *thread* that started it ends, so one thread that lasts
/// as long as the process starts them all.
fn spawn_from_a_lasting_thread(command: Command) -> io::Result<std::process::Child> {
    type Job = (Command, mpsc::Sender<io::Result<std::process::Child>>);
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        // If the thread cannot start, the channel closes and each spawn reports that.
        let _ = std::thread::Builder::new().spawn(|| {
            for (mut command, result) in jobs {
                let _ = result.send(command.spawn());
            }
        });
        sender
    });
    let (sender, result) = mpsc::channel();
    let spawned = JOBS.send((command, sender)).ok().and_then(|()| result.recv().ok());
    spawned.unwrap_or_else(|| Err(io::Error::other("no thread could be started")))
}
