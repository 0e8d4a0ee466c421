//! Where matches are played: on this machine, or on the workers of a NATS server.

use std::env;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::arguments::JobsFlag;
use crate::{Arena, ConnectionSettings};

pub(crate) const CLUSTER_HELP: &str = "A NATS server with JetStream, such as nats://HOST; a login goes in the address, or in \
                                       NATS_USER and NATS_PASSWORD, or in NATS_TOKEN";

/// The names are those of the `nats` command.
#[derive(Debug, Args)]
#[command(next_help_heading = "NATS credentials and TLS")]
pub(crate) struct CredentialFlags {
    /// A user's credentials file
    #[arg(long, value_name = "FILE", env = "NATS_CREDS", hide_env_values = true)]
    creds: Option<PathBuf>,
    /// A file with a user's NKey seed
    #[arg(long, value_name = "FILE", env = "NATS_NKEY", hide_env_values = true)]
    nkey: Option<PathBuf>,
    /// The certificate authority to trust
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    tlsca: Option<PathBuf>,
    /// This client's certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT")]
    tlscert: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", hide_env_values = true)]
    tlskey: Option<PathBuf>,
}

impl CredentialFlags {
    pub(crate) fn access(&self, servers: &str) -> Result<ConnectionSettings> {
        ensure!(
            self.tlscert.is_some() == self.tlskey.is_some(),
            "--tlscert and --tlskey go together"
        );
        let mut access = ConnectionSettings::new(servers);
        [access.user, access.password, access.token] = ["NATS_USER", "NATS_PASSWORD", "NATS_TOKEN"]
            .map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
        [access.credentials, access.nkey, access.authority] =
            [&self.creds, &self.nkey, &self.tlsca].map(Clone::clone);
        access.identity = self.tlscert.clone().zip(self.tlskey.clone());
        Ok(access)
    }
}

/// It comes last among a command's flags, as it ends under a heading of its own.
#[derive(Debug, Args)]
pub(crate) struct ExecutorFlags {
    #[command(flatten)]
    jobs: JobsFlag,
    #[arg(long, value_name = "URL", help = CLUSTER_HELP, conflicts_with = "jobs")]
    cluster: Option<String>,
    /// Reserve so many MiB on that server for each of the contest's three streams [default: none,
    /// or up to 64 if the account requires a size]
    #[arg(long, value_name = "N", requires = "cluster")]
    stream_mib: Option<NonZeroU32>,
    #[command(flatten)]
    credentials: CredentialFlags,
}

impl ExecutorFlags {
    pub(crate) fn apply(&self, arena: Arena) -> Result<Arena> {
        Ok(match &self.cluster {
            Some(servers) => {
                let mut access = self.credentials.access(servers)?;
                access.stream_bytes =
                    self.stream_mib.and_then(|mib| NonZeroU64::new(u64::from(mib.get()) << 20));
                arena.with_cluster(access)
            }
            None => self.jobs.apply(arena),
        })
    }

    pub(crate) fn jobs(&self) -> Option<std::num::NonZeroUsize> {
        self.jobs.count()
    }

    pub(crate) fn is_cluster(&self) -> bool {
        self.cluster.is_some()
    }

    /// One word of the command line, with any login in the server's address left out.
    pub(crate) fn without_secrets(&self, word: &str) -> String {
        let hidden =
            |servers: &String| word.replace(servers, &hilltop_cluster::without_secrets(servers));
        self.cluster.as_ref().map_or(word.into(), hidden)
    }
}
