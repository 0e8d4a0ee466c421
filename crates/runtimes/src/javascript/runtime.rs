//! The host's side of a JavaScript bot.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use hilltop_engine::{Declared, JsEngine, Language, Protocol, RuntimeVersion};

use super::{LOAD_TIMEOUT, engine_limit};
use crate::child::Role;
use crate::node::NodeScript;
use crate::pool::Pool;
use crate::remote::{Code, RemoteBot};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds, declaration_keys};
use crate::time_limit::MeteredBot;
use crate::wire::{ChildRequest, Script};
use crate::{BotOptions, locate};

pub(crate) struct JavaScript {
    pool: Arc<Pool>,
    script: Arc<Script>,
    for_node: OnceLock<Arc<NodeScript>>,
    content_hash: [u8; 32],
}

impl Runtime for JavaScript {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let Preparation { pool, entry, .. } = *job;
        let driver = match &job.hosting.protocol {
            Protocol::Batches(batches) => Some(batches.javascript_driver.into()),
            _ => None,
        };
        let calls = crate::calls::for_language(job.hosting, Language::JavaScript);
        let files = entry.files().iter().map(|(path, bytes)| (path.clone(), bytes.clone().into()));
        let (file_name, source) = (entry.main_file().0.into(), job.text.into());
        let script = Arc::new(Script { file_name, source, driver, calls, files: files.collect() });
        let mut child = pool.take(Role::Engine, entry.content_hash())?;
        let request = ChildRequest::Inspect(Cow::Borrowed(&script), declaration_keys(job.hosting));
        let response =
            child.request(&request, engine_limit(LOAD_TIMEOUT, RuntimeVersion::default()))?;
        if let Some(fault) = response.reply.failure {
            return Err(locate(&fault, entry).into());
        }
        pool.give_back(entry.content_hash(), child);
        *declared = response.declared;
        Ok(Self {
            pool: Arc::clone(pool),
            script,
            for_node: OnceLock::new(),
            content_hash: *entry.content_hash(),
        })
    }

    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        let for_node = || self.for_node.get_or_init(|| Arc::new(NodeScript::new(&self.script)));
        let code = match options.js {
            JsEngine::Jit => Code::Node(for_node().clone(), self.content_hash),
            _ => Code::Script(self.script.clone(), self.content_hash),
        };
        Box::new(RemoteBot::new(Arc::clone(&self.pool), code, seeds, options))
    }
}
