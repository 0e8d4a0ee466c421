//! A module in one seat of a match.

use hilltop_engine::{Bot, Fault, FaultKind, HostError, Reply, Request, RuntimeVersion};
use wasmtime::Store;

use super::exports::Exports;
use super::faults::{ensure_the_host_held, fault};
use super::guest::Guest;
use super::{WebAssembly, engine};
use crate::BotOptions;
use crate::bot_log::{BotLog, LOG_BYTES};
use crate::cpu_clock::thread_time;
use crate::javascript::LOAD_TIMEOUT;
use crate::runtime::SeatSeeds;
use crate::time_limit::{MeteredBot, TimeUsed};

pub(super) struct WasmBot {
    compiled: WebAssembly,
    seeds: SeatSeeds,
    options: BotOptions,
    /// A trap leaves the bot's own stack pointer anywhere, so its instance is then dropped.
    running: Option<(Store<Guest>, Exports)>,
    /// Kept here while there is no instance.
    bot_log: BotLog,
    time_used: TimeUsed,
}

impl WasmBot {
    pub(super) fn new(mut compiled: WebAssembly, seeds: SeatSeeds, options: BotOptions) -> Self {
        compiled.runs_start &= options.version >= RuntimeVersion::V2;
        Self {
            compiled,
            seeds,
            options,
            running: None,
            bot_log: BotLog::new(LOG_BYTES),
            time_used: TimeUsed::default(),
        }
    }
}

impl MeteredBot for WasmBot {
    fn time_used(&self) -> TimeUsed {
        self.time_used
    }
}

impl Bot for WasmBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let began = self.options.time_limit.map(|_| thread_time());
        let (mut store, exports) = match self.running.take() {
            Some((store, exports)) => (store, Ok(exports)),
            None => {
                let bot_log = std::mem::replace(&mut self.bot_log, BotLog::new(0));
                let mut store =
                    Guest::store(engine()?, self.seeds.next_seed(), bot_log, self.options.version);
                let allowance =
                    self.options.time_limit.map_or(LOAD_TIMEOUT, |limit| limit.min(LOAD_TIMEOUT));
                let exports = Exports::new(&self.compiled, &mut store, allowance);
                (store, exports)
            }
        };
        let (mut reply, mut answer) = (Reply::default(), Vec::new());
        let exports = exports.and_then(|exports| {
            Guest::refuel(&mut store, request.allowance)?;
            for notice in request.notices {
                exports.deliver(&mut store, notice.as_bytes(), 0, &mut answer)?;
            }
            if let Some(question) = request.question {
                exports.deliver(&mut store, question, request.answer_size, &mut answer)?;
            }
            Ok(exports)
        });
        ensure_the_host_held(store.data(), exports.as_ref().err())?;
        let real = began.map(|began| thread_time() - began).unwrap_or_default();
        self.time_used += TimeUsed { counted: Guest::take_time(&mut store), real };
        reply.saw_real_clock = std::mem::take(&mut store.data_mut().saw_real_clock);
        reply.log = store.data_mut().bot_log.take();
        match exports {
            Ok(exports) => self.running = Some((store, exports)),
            Err(cause) => {
                reply.failure =
                    Some(fault(&cause, request.allowance, store.data().was_refused_memory));
                self.bot_log = store.into_data().bot_log;
            }
        }
        if self.compiled.takes_parts || (reply.failure.is_none() && !answer.is_empty()) {
            reply.answer = Some(answer);
        } else if request.question.is_some() {
            reply.failure.get_or_insert_with(|| {
                Fault::new(FaultKind::NoReply, "`hilltop_handle` gave no answer")
            });
        }
        Ok(reply)
    }
}
