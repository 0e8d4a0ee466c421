//! Calls for WebAssembly and for programs, which have one function and speak JSON or text.

use hilltop_engine::calls::{
    Call, CallKind, Calls, Malformed, ProcessStyle, Reader, Token, Writer, from_json, to_json,
};
use hilltop_engine::text::shorten;
use hilltop_engine::{Bot, Declared, Fault, FaultKind, HostError, Language, Reply, Request};

use crate::BotOptions;
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};
use crate::time_limit::{MeteredBot, TimeUsed};

/// A module has to find room for the longest answer in every call.
const MAX_WASM_ANSWER_BYTES: usize = 32 << 10;

pub(crate) struct Translated<R> {
    runtime: R,
    /// `None` in a game that makes no calls.
    translation: Option<Translation>,
}

#[derive(Clone, Copy)]
struct Translation {
    calls: &'static Calls,
    style: ProcessStyle,
    max_answer_bytes: usize,
}

impl<R: Runtime> Runtime for Translated<R> {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let translation = job.calls().map(|calls| match job.hosting.language_of(job.entry) {
            Language::Program => {
                Translation { calls, style: calls.process, max_answer_bytes: usize::MAX }
            }
            _ => Translation {
                calls,
                style: ProcessStyle::Json,
                max_answer_bytes: MAX_WASM_ANSWER_BYTES,
            },
        });
        Ok(Self { runtime: R::prepare(job, declared)?, translation })
    }

    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        let bot = self.runtime.start(seeds, options);
        match self.translation {
            Some(translation) => Box::new(Translator { bot, translation }),
            None => bot,
        }
    }
}

struct Translator {
    bot: Box<dyn MeteredBot>,
    translation: Translation,
}

impl Bot for Translator {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let Translation { calls, style, max_answer_bytes } = self.translation;
        let malformed = |Malformed| HostError::new("a game has made a call that makes no sense");
        let call = Call::parse(request.question.unwrap_or_default()).map_err(malformed)?;
        let (is_main, mut out) = (call.function == calls.function, Writer::default());
        match call.kind {
            CallKind::Has => return Ok(Reply::answered(out.bool(is_main).finish())),
            CallKind::Create => return Ok(Reply::answered(out.null().finish())),
            _ if is_main => {}
            _ => {
                let message = format!(
                    "it has no function `{}`, as a program has only the one",
                    call.function
                );
                return Ok(Reply::failed(Fault::new(FaultKind::Exception, message)));
            }
        }
        let message = [message(style, call.arguments).map_err(malformed)?];
        let mut translated = *request;
        translated.answer_size = request.answer_size.min(max_answer_bytes);
        (translated.notices, translated.question) = match call.kind {
            CallKind::Tell if style != ProcessStyle::Arguments => (&message[..], None),
            _ => (&[][..], Some(message[0].as_bytes())),
        };
        let mut reply = self.bot.ask(&translated)?;
        let answer = reply.answer.take().unwrap_or_default();
        let text = String::from_utf8_lossy(&answer);
        match style {
            _ if reply.failure.is_some() => {}
            _ if call.kind == CallKind::Tell => reply.answer = Some(out.null().finish()),
            ProcessStyle::Json => match from_json(&answer) {
                Ok(data) => reply.answer = Some(data),
                Err(_) => {
                    let message = format!(
                        "its answer is not JSON, in which text has quotes: {}",
                        shorten(&text, 100)
                    );
                    reply.failure = Some(Fault::new(FaultKind::InvalidReply, message));
                }
            },
            _ => reply.answer = Some(out.text(&text).finish()),
        }
        Ok(reply)
    }
}

impl MeteredBot for Translator {
    fn time_used(&self) -> TimeUsed {
        self.bot.time_used()
    }
}

/// As text, each argument is followed by a line break, or for a command line, by a NUL.
fn message(style: ProcessStyle, arguments: &[u8]) -> Result<String, Malformed> {
    let end = match style {
        ProcessStyle::Json => return to_json(arguments),
        ProcessStyle::Lines => '\n',
        ProcessStyle::Arguments => '\0',
    };
    let (mut reader, mut message) = (Reader::new(arguments), String::new());
    for _ in 0..reader.list()? {
        let argument = reader.value(hilltop_engine::calls::Dialect::JavaScript)?;
        message += &match Reader::new(argument).token()? {
            Token::Text(text) => text.replace('\0', "\u{fffd}"),
            _ => to_json(argument)?,
        };
        message.push(end);
    }
    Ok(message)
}
