//! The host's side of a JavaScript bot.

use std::sync::Arc;

use hilltop_engine::{Bot, Declared, Protocol};

use super::LOAD_TIMEOUT;
use crate::locate;
use crate::pool::Pool;
use crate::remote::{Code, RemoteBot};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};
use crate::wire::{ChildRequest, Script};

pub(crate) struct JavaScript {
    pool: Arc<Pool>,
    script: Script,
    content_hash: [u8; 32],
}

impl Runtime for JavaScript {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let Preparation { pool, entry, .. } = *job;
        let driver = match &job.hosting.protocol {
            Protocol::Batches(batches) => Some(batches.javascript_driver.into()),
            _ => None,
        };
        let script =
            Script { file_name: entry.file_name().into(), source: job.text.into(), driver };
        let mut child = pool.take(entry.content_hash())?;
        let response =
            child.request(&ChildRequest::Inspect(script.clone(), job.keys()), LOAD_TIMEOUT);
        if let Some(fault) = response.reply.failure {
            return Err(locate(&fault, entry).into());
        }
        pool.give_back(entry.content_hash(), child);
        *declared = response.declared;
        Ok(Self { pool: Arc::clone(pool), script, content_hash: *entry.content_hash() })
    }

    fn start(&self, seeds: SeatSeeds) -> Box<dyn Bot> {
        let code = Code::Script(self.script.clone(), self.content_hash);
        Box::new(RemoteBot::new(Arc::clone(&self.pool), code, seeds))
    }
}
