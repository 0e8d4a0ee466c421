//! What the host and Node say to each other. `node/types.d.ts` describes the requests to JavaScript.

use std::io;
use std::path::Path;
use std::time::Duration;

use hilltop_engine::calls::Calls;
use hilltop_engine::text::decode;
use hilltop_engine::{Fault, FaultKind, Reply};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::bot_log::BotLog;
use crate::javascript::{folder, posted_source};
use crate::time_limit::TimeUsed;
use crate::wire::{Response, Script};

/// For what is not the bot's own work: passing its data, compiling, and collecting an earlier match's garbage.
const GRACE: Duration = Duration::from_millis(25);

/// A [`Script`], with the choices made that QuickJS would make as it runs.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NodeScript {
    file_name: String,
    stem: String,
    source: String,
    pub(crate) driver: Option<String>,
    calls: Option<NodeCalls>,
    files: Vec<(String, File)>,
    wrappers: Vec<(String, String)>,
    /// The bytes of all the files.
    #[serde(skip)]
    pub(super) payload: Vec<u8>,
}

#[derive(Serialize)]
struct File {
    start: usize,
    end: usize,
    text: Option<Result<String, String>>,
}

#[derive(Serialize)]
struct NodeCalls {
    function: String,
    preludes: Vec<Prelude>,
    wrapped: [String; 2],
    module: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Prelude {
    name: String,
    source: String,
    may_be_module: bool,
}

impl NodeScript {
    pub(crate) fn new(script: &Script) -> Self {
        let Script { file_name, source, driver, .. } = script;
        let (mut files, mut payload) = (Vec::new(), Vec::new());
        let mut wrappers = Vec::from_iter(folder::built_in_wrappers());
        for (path, bytes) in &script.files {
            let text = decode(bytes).map(|decoded| decoded.text).map_err(|error| error.message);
            let wrapper = folder::wrapper(path, text.as_deref().unwrap_or_default());
            wrappers.extend(wrapper.map(|wrapper| (path.clone(), wrapper)));
            let is_plain = text.as_ref().is_ok_and(|text| text.as_bytes() == &bytes[..]);
            let (start, text) = (payload.len(), (!is_plain).then_some(text));
            payload.extend_from_slice(bytes);
            files.push((path.clone(), File { start, end: payload.len(), text }));
        }
        Self {
            file_name: file_name.clone(),
            stem: Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().into(),
            source: source.clone(),
            driver: driver.clone(),
            calls: script.calls.as_ref().map(|calls| NodeCalls::new(calls, source)),
            files,
            wrappers,
            payload,
        }
    }
}

impl NodeCalls {
    fn new(calls: &Calls, source: &str) -> Self {
        let preludes = calls.preludes.iter().cloned().map(|(name, source)| Prelude {
            name,
            may_be_module: posted_source::may_be_a_module(&source),
            source,
        });
        let posted_source::Readings { wrapped, module, .. } = posted_source::Readings::of(source);
        let wrapped = wrapped.map(|(source, _)| source);
        Self { function: calls.function.clone(), preludes: preludes.collect(), wrapped, module }
    }
}

/// The part of a request that goes as JSON. Most have none.
#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Details<'a> {
    Load { script: &'a NodeScript, seed: [u8; 32], log_room: usize },
    Notices(&'a [&'a str]),
}

pub(super) struct NodeRequest<'a> {
    pub(super) details: Option<Details<'a>>,
    /// The question, or the files of a script.
    pub(super) payload: Option<&'a [u8]>,
    pub(super) allowance: Duration,
    pub(super) answer_size: usize,
    pub(super) focus: Option<usize>,
}

impl NodeRequest<'_> {
    /// Six numbers, then the details, and then the payload unless that `is_in_file`.
    pub(super) fn frame(&self, is_in_file: bool) -> io::Result<Vec<u8>> {
        let json = self.details.as_ref().map(serde_json::to_vec).transpose()?.unwrap_or_default();
        let payload = self.payload.unwrap_or_default();
        let length = |bytes: &[u8]| i32::try_from(bytes.len()).map_err(io::Error::other);
        let header = [
            length(&json)?,
            length(payload)?,
            i32::from(self.payload.is_some()) + 2 * i32::from(is_in_file),
            self.allowance.as_millis().try_into().unwrap_or(i32::MAX),
            self.answer_size.try_into().unwrap_or(i32::MAX),
            self.focus.map_or(-1, |record| record.try_into().unwrap_or(i32::MAX)),
        ];
        let header = header.map(i32::to_ne_bytes);
        Ok([header.as_flattened(), &json, if is_in_file { &[] } else { payload }].concat())
    }
}

#[derive(Deserialize)]
pub(super) struct NodeResponse {
    microseconds: u32,
    /// A [`Summary`] as JSON, or nothing.
    summary: ByteBuf,
    answer: Option<ByteBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Summary {
    failure: Option<NodeFault>,
    faults: Vec<NodeFault>,
    log: Vec<String>,
    saw_real_clock: bool,
}

#[derive(Deserialize)]
struct NodeFault {
    kind: FaultKind,
    message: String,
    times: u32,
}

impl From<NodeFault> for Fault {
    fn from(NodeFault { kind, message, times }: NodeFault) -> Self {
        let fault = Self::new(kind, message).times(times);
        // How much memory is free depends on when V8 collects it.
        if kind == FaultKind::OutOfMemory { fault.not_reproducible() } else { fault }
    }
}

impl NodeResponse {
    /// `None` if it makes no sense.
    pub(super) fn read(self, allowance: Duration, log_room: usize) -> Option<Response> {
        let summary: Summary = match &self.summary[..] {
            [] => Summary::default(),
            json => serde_json::from_slice(json).ok()?,
        };
        let (mut reply, mut log) = (Reply::default(), BotLog::new(log_room));
        summary.log.iter().for_each(|line| log.write(line));
        (reply.log, reply.saw_real_clock) = (log.take(), summary.saw_real_clock);
        reply.answer = self.answer.map(ByteBuf::into_vec);
        reply.failure = summary.failure.map(Into::into);
        reply.faults = summary.faults.into_iter().map(Into::into).collect();
        let used = Duration::from_micros(self.microseconds.into());
        if used > allowance + GRACE {
            let message =
                format!("it used more than {} s of processor time", allowance.as_secs_f64());
            let fault = Fault::new(FaultKind::Timeout, message).not_reproducible();
            (reply.answer, reply.failure) = (None, Some(fault));
        }
        let is_spent = reply
            .failure
            .as_ref()
            .is_some_and(|fault| matches!(fault.kind, FaultKind::Timeout | FaultKind::OutOfMemory));
        let time_used = TimeUsed { counted: used, real: used };
        Some(Response { reply, is_spent, time_used, ..Response::default() })
    }
}
