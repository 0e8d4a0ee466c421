//! The host's side of a process bot.

use std::sync::Arc;

use hilltop_engine::{Bot, Declared, Language, Protocol};

use super::install::{Installed, Installer};
use crate::pool::Pool;
use crate::remote::{BatchesAsLines, Code, RemoteBot};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};

pub(crate) struct Process {
    pool: Arc<Pool>,
    installed: Installed,
    protocol: &'static Protocol,
}

impl Runtime for Process {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let Preparation { settings, pool, hosting, entry, text } = *job;
        let installer = Installer { program: &pool.program, settings, entry, keys: &job.keys() };
        let installed = match entry.language() {
            Language::Python => installer.python(text, hosting.python_helper, declared)?,
            _ => installer.folder(text, declared)?,
        };
        Ok(Self { pool: Arc::clone(pool), installed, protocol: &hosting.protocol })
    }

    fn start(&self, seeds: SeatSeeds) -> Box<dyn Bot> {
        let code = Code::Process(self.installed.launch.clone());
        let bot = RemoteBot::new(Arc::clone(&self.pool), code, seeds);
        match self.protocol {
            Protocol::Batches(batches) => Box::new(BatchesAsLines(bot, batches)),
            _ => Box::new(bot),
        }
    }
}
