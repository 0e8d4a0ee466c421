//! A stand-in for a bot that does one thing wrong all the time.

use std::fmt;

use hilltop_engine::calls::{Call, CallKind, ProcessStyle, Writer};
use hilltop_engine::{Batches, Bot, Fault, FaultKind, HostError, Protocol, Reply, Request};

const LONG_TEXT_BYTES: usize = 100_000;

/// What a broken bot does whenever it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misbehaviour {
    /// It throws an exception.
    Throws,
    /// It times out, though without taking the time.
    Hangs,
    /// It answers null.
    Null,
    /// It answers NaN.
    NotANumber,
    /// It answers a word that no game knows.
    Text,
    /// It answers 10³⁰⁸.
    HugeNumber,
    /// It answers 100,000 digits.
    HugeText,
}

impl Misbehaviour {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Throws,
        Self::Hangs,
        Self::Null,
        Self::NotANumber,
        Self::Text,
        Self::HugeNumber,
        Self::HugeText,
    ];

    fn text(self) -> String {
        match self {
            Self::NotANumber => "NaN".into(),
            Self::Text => "gibberish".into(),
            Self::HugeNumber => "1e308".into(),
            Self::HugeText => "9".repeat(LONG_TEXT_BYTES),
            _ => "null".into(),
        }
    }
}

impl fmt::Display for Misbehaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Throws => "throws",
            Self::Hangs => "hangs",
            Self::Null => "answers null",
            Self::NotANumber => "answers NaN",
            Self::Text => "answers text",
            Self::HugeNumber => "answers a huge number",
            Self::HugeText => "answers huge text",
        })
    }
}

pub(crate) struct BrokenBot(pub(crate) Misbehaviour, pub(crate) &'static Protocol);

impl Bot for BrokenBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let Self(misbehaviour, protocol) = *self;
        let (Some(question), mut data) = (request.question, Writer::default()) else {
            return Ok(Reply::default());
        };
        let call = Call::parse(question).ok();
        Ok(Reply::answered(match (protocol, misbehaviour) {
            (Protocol::Calls(calls), _)
                if let Some(Call { kind: CallKind::Has, function, .. }) = call =>
            {
                data.bool(function == calls.function).finish()
            }
            (_, Misbehaviour::Throws) => {
                return Ok(Reply::failed(Fault::new(FaultKind::Exception, "Error: broken")));
            }
            (_, Misbehaviour::Hangs) => {
                return Ok(Reply::failed(Fault::new(FaultKind::Timeout, "it hangs")));
            }
            (Protocol::Calls(calls), _) => match misbehaviour {
                _ if calls.process != ProcessStyle::Json => data.text(&misbehaviour.text()),
                Misbehaviour::Null => data.null(),
                Misbehaviour::NotANumber => data.float(f64::NAN),
                Misbehaviour::HugeNumber => data.float(1e308),
                _ => data.text(&misbehaviour.text()),
            }
            .finish(),
            // The runtimes let nothing but bytes through.
            (Protocol::Batches(_), Misbehaviour::Null) => Vec::new(),
            (Protocol::Batches(_), Misbehaviour::HugeText) => {
                vec![b'9'; request.answer_size + LONG_TEXT_BYTES]
            }
            (Protocol::Batches(_), _) => vec![Batches::NOT_A_BYTE; request.answer_size],
            _ => misbehaviour.text().into(),
        }))
    }
}
