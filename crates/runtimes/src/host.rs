//! The way in: checks entries, and starts their bots.

use std::path::PathBuf;
use std::sync::Arc;

use hilltop_engine::text::decode;
use hilltop_engine::{Bot, Declared, Diagnostic, Entry, Fault, HostError, Hosting, Seed};

use crate::child::Program;
use crate::javascript::TIME_TO_LOAD;
use crate::pool::Pool;
use crate::remote::RemoteBot;
use crate::wire::{Order, Response, Script};

/// What is known of an entry before it plays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    pub diagnostics: Vec<Diagnostic>,
    pub declared: Declared,
}

/// All the runtimes. One serves a whole contest, from any number of threads.
pub struct Runtimes {
    pool: Arc<Pool>,
}

impl Runtimes {
    /// Children run `program` or, with `None`, the running program.
    pub fn new(program: Option<PathBuf>) -> Self {
        Self { pool: Arc::new(Pool::new(Program(program))) }
    }

    pub fn inspect(&self, _hosting: &Hosting, entry: &Entry) -> Result<Inspection, HostError> {
        let decoded = match decode(entry.bytes()) {
            Ok(decoded) => decoded,
            Err(error) => {
                return Ok(Inspection { diagnostics: vec![error], ..Inspection::default() });
            }
        };
        let mut child = self.pool.take(entry.content_hash())?;
        let script = Script { file_name: entry.file_name().into(), source: decoded.text };
        let response = child
            .call(&Order::Inspect(script), TIME_TO_LOAD)
            .unwrap_or_else(|lost| Response::spent(lost.into_fault()));
        if !response.is_spent {
            self.pool.give_back(entry.content_hash(), child);
        }
        let error = response.reply.failure.map(|fault| locate(&fault, entry));
        Ok(Inspection {
            diagnostics: decoded.warning.into_iter().chain(error).collect(),
            declared: response.declared,
        })
    }

    /// The bot for one `seat` of a match. Nothing runs until it is first asked.
    pub fn start(
        &self,
        _hosting: &Hosting,
        entry: &Entry,
        seed: &Seed,
        seat: usize,
    ) -> Result<Box<dyn Bot>, HostError> {
        let source = decode(entry.bytes()).map_err(|error| HostError::new(error.message))?.text;
        let script = Script { file_name: entry.file_name().into(), source };
        Ok(Box::new(RemoteBot::new(
            Arc::clone(&self.pool),
            *entry.content_hash(),
            script,
            seed.clone(),
            seat,
        )))
    }
}

/// A fault as an error, pointing at the first place in `entry` that its stack trace names.
pub fn locate(fault: &Fault, entry: &Entry) -> Diagnostic {
    let (headline, stack) = fault.message.split_once('\n').unwrap_or((&fault.message, ""));
    let mut error = Diagnostic::error(headline);
    if stack.lines().count() > 1 {
        error = error.with_help(stack.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    }
    let place = stack.split_once(&format!("{}:", entry.file_name())).and_then(|(_, after)| {
        let mut numbers = after.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1)))
    });
    match (place, decode(entry.bytes())) {
        (Some((line, column)), Ok(decoded)) => error.at_line(&decoded.text, line, column),
        _ => error,
    }
}
