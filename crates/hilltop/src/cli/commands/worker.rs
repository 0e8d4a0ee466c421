use anyhow::Result;
use hilltop_cluster::{Worker, WorkerMessage};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{JobsFlag, SandboxFlags};
use crate::cli::cluster_flags::{CLUSTER_HELP, CredentialFlags};
use crate::cli::interrupt::Interrupt;
use crate::cli::output::terminal;

/// Play matches for every contest that is run with the same --cluster
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop worker --cluster nats://arena.example
  hilltop worker --cluster tls://arena.example --creds worker.creds --jobs 8")]
pub(crate) struct Arguments {
    #[arg(long, value_name = "URL", help = CLUSTER_HELP, env = "NATS_URL", hide_env_values = true)]
    cluster: String,
    /// What coordinators call this worker [default: the machine's name and the process's id]
    #[arg(long)]
    name: Option<String>,
    /// Take contests with Python and other process bots too
    #[arg(long)]
    allow_processes: bool,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    credentials: CredentialFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments) -> Result<Status> {
    let mut worker = Worker::with_registry(
        arena.registry().clone(),
        arguments.sandbox.apply(arena).settings().clone(),
    );
    worker.settings.processes = arguments.allow_processes;
    (worker.name, worker.jobs) = (arguments.name.clone(), arguments.jobs.count());
    let interrupt = Interrupt::caught()?;
    let tell = &mut |news| match news {
        WorkerMessage::Note(text) => terminal::note(&text),
        WorkerMessage::Warning(text) => terminal::warning(&text),
        _ => {}
    };
    worker.run(
        &arguments.credentials.access(&arguments.cluster)?,
        &|| interrupt.is_raised(),
        tell,
    )?;
    Ok(Status::Done)
}
