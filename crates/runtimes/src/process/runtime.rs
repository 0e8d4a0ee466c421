//! The host's side of a process bot.

use std::sync::Arc;

use hilltop_engine::text::shorten;
use hilltop_engine::{
    Batches, Bot, Declared, Fault, FaultKind, HostError, Protocol, Reply, Request,
};

use super::install::{Installed, Installer};
use super::lone_program;
use crate::BotOptions;
use crate::pool::Pool;
use crate::remote::{Code, RemoteBot};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};
use crate::time_limit::{MeteredBot, TimeUsed};
use crate::wire::Exchange;

pub(crate) struct Process {
    pool: Arc<Pool>,
    installed: Installed,
    protocol: &'static Protocol,
    content_hash: [u8; 32],
}

impl Runtime for Process {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let installed =
            match job.manifest.and_then(|manifest| Some((manifest, manifest.run.as_ref()?))) {
                Some((manifest, run)) => Installer(job).program(manifest, run)?,
                None if job.calls().is_some()
                    && let Some(recipe) = lone_program::recipe(job.entry, job.text) =>
                {
                    Installer(job).lone_program(recipe)?
                }
                None => Installer(job).python(declared)?,
            };
        Ok(Self {
            pool: Arc::clone(job.pool),
            installed,
            protocol: &job.hosting.protocol,
            content_hash: *job.entry.content_hash(),
        })
    }

    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        let code = Code::Process(Arc::clone(&self.installed.launch), self.content_hash);
        let bot = RemoteBot::new(Arc::clone(&self.pool), code, seeds, options);
        match self.protocol {
            Protocol::Batches(batches) => Box::new(BatchesAsLines(bot, batches)),
            _ => Box::new(bot),
        }
    }
}

/// Puts a game's batches into lines for a process, and takes its answers out of them.
struct BatchesAsLines(RemoteBot, &'static Batches);

impl Bot for BatchesAsLines {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        const BYTES_PER_RECORD: usize = 16;
        const SLACK: usize = 64 * 1024;
        let (line, records) = (request.question.map(self.1.to_line), request.answer_size);
        let (question, answer_size) = (line.as_deref(), records * BYTES_PER_RECORD + SLACK);
        let mut reply = self.0.exchange(Exchange {
            notices: Vec::new(),
            question,
            answer_size,
            calls: records,
            ..request.into()
        })?;
        match reply.answer.take().map(|line| ((self.1.from_line)(&line), line)) {
            Some((Ok(mut answer), line)) => {
                reply
                    .faults
                    .extend(quote_bad_item(&line, &answer).filter(|_| answer.len() == records));
                // No game reads the rest. It is kept for its length, and compresses to nothing.
                answer.iter_mut().skip(records).for_each(|byte| *byte = 0);
                reply.answer = Some(answer);
            }
            Some((Err(cause), _)) => {
                reply.failure = Some(Fault::new(FaultKind::InvalidReply, cause))
            }
            None => {}
        }
        Ok(reply)
    }
}

/// The game counts the faults, but it sees only bytes, and so cannot show what the bot wrote.
fn quote_bad_item(line: &[u8], answer: &[u8]) -> Option<Fault> {
    let index = answer.iter().position(|&byte| byte == Batches::NOT_A_BYTE)?;
    let item = serde_json::from_slice::<serde_json::Value>(line).ok()?.get(index)?.to_string();
    let message =
        format!("not a decision: {}, which is item {} of its list", shorten(&item, 100), index + 1);
    Some(Fault::new(FaultKind::InvalidReply, message).times(0))
}

impl MeteredBot for BatchesAsLines {
    fn time_used(&self) -> TimeUsed {
        self.0.time_used()
    }
}
