//! What the host and its children say to each other, in frames that begin with their length.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::time::Duration;

use hilltop_engine::calls::Calls;
use hilltop_engine::{Declared, Fault, HostError, Reply, Request, RuntimeVersion};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::ForgivenKills;
use crate::process::{BuildRequest, ForkServerRequest, Launch};
use crate::time_limit::TimeUsed;
use crate::wasm::{CompiledModule, ModuleSession};

const LENGTH_BYTES: usize = 4;
/// A child may have been taken over by its bot, so its frames are not trusted to be small.
const MAX_FRAME_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) enum ChildRequest<'a> {
    /// Finds syntax errors, and the values of these declarations.
    Inspect(Cow<'a, Script>, Vec<String>),
    /// Gets a VM in which nothing but the script's top level has run.
    Load(Cow<'a, Script>, Session),
    /// Answers with a WebAssembly module as machine code.
    Compile(#[serde(with = "serde_bytes")] &'a [u8]),
    /// Makes an instance of a module, and finds the values of these declarations.
    InspectModule(Cow<'a, CompiledModule>, Vec<String>),
    /// Seats a module. Its instance is made when it is first asked.
    LoadModule(Cow<'a, CompiledModule>, ModuleSession),
    /// Makes a folder that lasts as long as the child, builds in it, and answers with its path.
    Build(BuildRequest),
    /// Starts a process bot.
    Launch(Launch, Session),
    #[serde(borrow)]
    Ask(Exchange<'a>),
    /// Answers with the status of a fork server.
    ForkServer(ForkServerRequest),
    /// Ends the match. This alone gets no response.
    Unload,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub(crate) file_name: String,
    pub(crate) source: String,
    /// For a module, the game's code that calls it. A worker has none.
    pub(crate) driver: Option<String>,
    /// For an entry whose functions are called.
    pub(crate) calls: Option<Calls>,
    /// Its folder, if it has one.
    pub(crate) files: BTreeMap<String, ByteBuf>,
}

/// What a bot is given when it starts.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Session {
    pub(crate) seed: [u8; 32],
    /// How many more bytes of log the match will take from it.
    pub(crate) log_room: usize,
    pub(crate) version: RuntimeVersion,
    /// The allowance for starting.
    pub(crate) start_timeout: Duration,
}

impl Session {
    /// For a bot that is started outside any match.
    pub(crate) fn for_check(start_timeout: Duration) -> Self {
        Self {
            seed: [0; 32],
            log_room: crate::bot_log::LOG_BYTES,
            version: RuntimeVersion::default(),
            start_timeout,
        }
    }
}

/// A [`Request`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Exchange<'a> {
    #[serde(borrow)]
    pub(crate) notices: Vec<&'a str>,
    #[serde(borrow, with = "serde_bytes")]
    pub(crate) question: Option<&'a [u8]>,
    pub(crate) answer_size: usize,
    pub(crate) allowance: Duration,
    /// How many times the bot's code is called, which is how often it can throw.
    pub(crate) calls: usize,
    pub(crate) follows_invalid_answer: bool,
    pub(crate) focus: Option<usize>,
}

impl<'a> From<&Request<'a>> for Exchange<'a> {
    fn from(request: &Request<'a>) -> Self {
        let &Request { notices, question, answer_size, allowance, follows_invalid_answer, .. } =
            request;
        Self {
            notices: notices.iter().map(String::as_str).collect(),
            question,
            answer_size,
            allowance,
            calls: notices.len() + 1,
            follows_invalid_answer,
            focus: request.focus,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Response {
    pub(crate) reply: Reply,
    pub(crate) declared: Declared,
    /// The bot cannot go on, and neither can this child.
    pub(crate) is_spent: bool,
    /// It is a referee in the middle of its match, so the child can take no other work.
    pub(crate) is_suspended: bool,
    pub(crate) time_used: TimeUsed,
    pub(crate) blame: Blame,
}

/// Whose doing a supervisor takes a failure to be.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum Blame {
    #[default]
    Bot,
    /// The program was killed by a signal, which it may have sent itself.
    Unknown,
    Host {
        cause: String,
        is_transient: bool,
    },
}

impl Response {
    pub(crate) fn unless_the_host_failed(self, kills: &ForgivenKills) -> Result<Self, HostError> {
        match &self.blame {
            Blame::Unknown if kills.forgive() => {
                Err(HostError::transient("a bot's program was killed"))
            }
            Blame::Host { cause, is_transient: true } => Err(HostError::transient(cause)),
            Blame::Host { cause, .. } => {
                Err(HostError::new(format!("cannot run a process bot: {cause}")))
            }
            _ => Ok(self),
        }
    }

    pub(crate) fn spent(failure: Fault) -> Self {
        Self { reply: Reply::failed(failure), is_spent: true, ..Self::default() }
    }
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Self {
        Self { reply, ..Self::default() }
    }
}

pub(crate) fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = Vec::with_capacity(256);
    frame.extend([0; LENGTH_BYTES]);
    let mut frame = postcard::to_extend(value, frame).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - LENGTH_BYTES).map_err(io::Error::other)?;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

fn body_length(header: [u8; LENGTH_BYTES]) -> io::Result<usize> {
    let length = u32::from_le_bytes(header) as usize;
    if length > MAX_FRAME_BYTES {
        Err(io::Error::other("a frame is too large"))
    } else {
        Ok(length)
    }
}

/// The value in `bytes`, once they hold a whole frame.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> io::Result<Option<T>> {
    let Some((&header, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let body = rest.get(..body_length(header)?);
    body.map(|body| postcard::from_bytes(body).map_err(io::Error::other)).transpose()
}

/// Waits for the next request. It borrows from `buffer`.
pub(crate) fn receive<'a, T: Deserialize<'a>>(
    from: &mut impl Read,
    buffer: &'a mut Vec<u8>,
) -> io::Result<T> {
    let mut header = [0; LENGTH_BYTES];
    from.read_exact(&mut header)?;
    buffer.resize(body_length(header)?, 0);
    from.read_exact(buffer)?;
    postcard::from_bytes(buffer).map_err(io::Error::other)
}

pub(crate) fn respond(value: &impl Serialize) -> io::Result<()> {
    write_out(&encode(value)?)
}

/// Writes to standard output, past its line buffering.
pub(crate) fn write_out(frame: &[u8]) -> io::Result<()> {
    struct Unbuffered;
    impl Write for Unbuffered {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(rustix::io::write(rustix::stdio::stdout(), bytes)?)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    Unbuffered.write_all(frame)
}
