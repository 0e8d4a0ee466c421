//! What bots answered, so that a match can be played again without them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use hilltop_engine::{Bot, Declared, Fault, FaultKind, Game, HostError, Reply, Request};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const MAX_REPLY_BYTES: u64 = 32 << 20;
/// Once it is compressed.
const MAX_TRACK_BYTES: usize = 32 << 20;

/// A seat's declarations are kept under its number plus this.
const DECLARATIONS: usize = 1 << 31;
/// A shorter answer is stored as it was given, for its author to read.
const MAX_VERBATIM_LENGTH: usize = 256;
/// No later fault of a seat is ever shown, so its message is not stored.
const MAX_FAULT_MESSAGES: usize = 50;

/// For some of a match's seats, every reply in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedAnswers(BTreeMap<usize, ByteBuf>);

/// A recorded reply, less its answer. As JSON it can gain fields, and old recordings still play.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Remainder {
    failure: Option<Fault>,
    faults: Vec<Fault>,
    log: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    saw_real_clock: bool,
}

impl RecordedAnswers {
    /// Whether no seat's answers are here.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn size(&self) -> usize {
        self.0.values().map(|track| track.len()).sum()
    }

    /// The answers as the database and the replay file keep them.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a recording holds only numbers and bytes")
    }

    /// Undoes [`Self::to_bytes`]. `None` if the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// What the entry in `seat` declared, if that was recorded.
    pub fn declared(&self, seat: usize) -> Option<Declared> {
        serde_json::from_slice(self.0.get(&(DECLARATIONS + seat))?).ok()
    }

    /// A stand-in for the bot in `seat`, if its answers are here.
    pub fn playback(&self, seat: usize) -> Option<Box<dyn Bot>> {
        let track = Cursor::new(self.0.get(&seat)?.to_vec());
        Some(Box::new(Playback(BufReader::new(DeflateDecoder::new(track)))))
    }
}

type Track = Rc<RefCell<BufWriter<DeflateEncoder<Vec<u8>>>>>;

/// Records what bots answer.
#[derive(Default)]
pub struct Recorder {
    tracks: Vec<(usize, Track)>,
    declared: Vec<(usize, Declared)>,
    game: Option<&'static dyn Game>,
}

impl Recorder {
    /// A recorder that stores long answers as `game` shortens them.
    pub fn for_game(game: &'static dyn Game) -> Self {
        Self { game: Some(game), ..Self::default() }
    }

    /// Notes what the entry in `seat` has declared, so that its playback needs nothing of it.
    pub fn declare(&mut self, seat: usize, declared: &Declared) {
        self.declared.extend((!declared.is_empty()).then(|| (seat, declared.clone())));
    }

    /// The same bot, with its replies recorded. Filling its track is its own fault.
    pub fn record_process(&mut self, seat: usize, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        let full = Fault::new(
            FaultKind::OutOfMemory,
            "its answers in this match have passed 32 MiB, compressed",
        );
        self.record(seat, bot, Ok(Reply::failed(full)))
    }

    /// For a bot that is not usually recorded, so that its match may fail but cannot change.
    pub fn observe(&mut self, seat: usize, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        self.record(seat, bot, Err(HostError::new("a bot's answers are too long to record")))
    }

    /// The released name of [`Self::record_process`].
    #[deprecated = "use `record_process`"]
    pub fn tap(&mut self, seat: usize, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        self.record_process(seat, bot)
    }

    /// The released name of [`Self::observe`].
    #[deprecated = "use `observe`"]
    pub fn overhear(&mut self, seat: usize, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        self.observe(seat, bot)
    }

    fn record(
        &mut self,
        seat: usize,
        bot: Box<dyn Bot>,
        once_full: Result<Reply, HostError>,
    ) -> Box<dyn Bot> {
        let track = Rc::new(RefCell::new(BufWriter::new(encoder())));
        self.tracks.push((seat, Rc::clone(&track)));
        Box::new(RecordedBot { bot, track, once_full, game: self.game, faults: 0 })
    }

    /// All that has been recorded, once the match is over.
    pub fn finish(self) -> Result<RecordedAnswers, HostError> {
        let finish = |(seat, track): (usize, Track)| {
            let bytes = track.replace(BufWriter::new(encoder())).into_inner()?.finish()?;
            Ok((seat, bytes.into()))
        };
        let declared = self.declared.iter().map(|(seat, declared)| {
            Ok((DECLARATIONS + seat, serde_json::to_vec(declared)?.into()))
        });
        self.tracks
            .into_iter()
            .map(finish)
            .chain(declared)
            .collect::<io::Result<_>>()
            .map(RecordedAnswers)
            .map_err(unrecorded)
    }
}

fn encoder() -> DeflateEncoder<Vec<u8>> {
    DeflateEncoder::new(Vec::new(), Compression::fast())
}

fn unrecorded(cause: io::Error) -> HostError {
    HostError::new(format!("cannot record a reply: {cause}"))
}

struct RecordedBot {
    bot: Box<dyn Bot>,
    track: Track,
    once_full: Result<Reply, HostError>,
    game: Option<&'static dyn Game>,
    faults: usize,
}

impl RecordedBot {
    /// All of `reply` that it takes to play the match again, and to show it.
    fn essentials(&mut self, mut reply: Reply) -> Reply {
        let long = reply.answer.as_ref().filter(|answer| answer.len() > MAX_VERBATIM_LENGTH);
        if let Some(short) = long.and_then(|answer| self.game?.shorten_answer(answer)) {
            reply.answer = Some(short);
        }
        for fault in reply.faults.iter_mut().chain(&mut reply.failure) {
            self.faults += 1;
            if self.faults > MAX_FAULT_MESSAGES {
                fault.message.clear();
            }
        }
        reply
    }
}

impl Bot for RecordedBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let is_full = self.track.borrow().get_ref().get_ref().len() > MAX_TRACK_BYTES;
        let reply = if is_full { self.once_full.clone() } else { self.bot.ask(request) }?;
        write_reply(self.essentials(reply.clone()), &mut *self.track.borrow_mut())
            .map_err(unrecorded)?;
        Ok(reply)
    }
}

/// The answer, then the remainder. Each has its length plus one before it, or 0 if it is absent.
fn write_reply(reply: Reply, out: &mut impl Write) -> io::Result<()> {
    let Reply { answer, failure, faults, log, saw_real_clock, .. } = reply;
    let rest = Some(Remainder { failure, faults, log, saw_real_clock })
        .filter(|rest| *rest != Remainder::default());
    let rest = rest.as_ref().map(serde_json::to_vec).transpose()?;
    [&answer, &rest].into_iter().try_for_each(|part| {
        out.write_all(&part.as_ref().map_or(0, |bytes| bytes.len() as u32 + 1).to_le_bytes())?;
        out.write_all(part.as_deref().unwrap_or_default())
    })
}

struct Playback<R>(R);

impl<R: Read> Playback<R> {
    fn part(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length)?;
        let Some(length) = u32::from_le_bytes(length).checked_sub(1) else { return Ok(None) };
        let mut bytes = Vec::new();
        (&mut self.0).take(MAX_REPLY_BYTES.min(length.into())).read_to_end(&mut bytes)?;
        if bytes.len() < length as usize {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Some(bytes))
    }

    fn reply(&mut self) -> io::Result<Reply> {
        let mut reply = Reply::default();
        reply.answer = self.part()?;
        let rest = self.part()?.map(|json| serde_json::from_slice(&json)).transpose()?;
        Remainder {
            failure: reply.failure,
            faults: reply.faults,
            log: reply.log,
            saw_real_clock: reply.saw_real_clock,
        } = rest.unwrap_or_default();
        Ok(reply)
    }
}

impl<R: Read> Bot for Playback<R> {
    fn ask(&mut self, _: &Request) -> Result<Reply, HostError> {
        self.reply().map_err(|_| HostError::new("the recorded replies do not fit the match"))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    struct Scripted(std::vec::IntoIter<Reply>);

    impl Bot for Scripted {
        fn ask(&mut self, _: &Request) -> Result<Reply, HostError> {
            Ok(self.0.next().unwrap())
        }
    }

    #[test]
    fn a_recording_gives_back_every_reply_and_then_fails() {
        let mut noisy = Reply::failed(Fault::new(FaultKind::Crash, "gone").not_reproducible());
        noisy.log.push("é".into());
        noisy.add_fault(FaultKind::Exception, || "oops".into());
        let replies =
            vec![Reply::answered([]), Reply::default(), noisy, Reply::answered([7; 9999])];
        let request = Request::new(None, 0, Duration::ZERO);

        let mut recorder = Recorder::default();
        let mut bot = recorder.record_process(3, Box::new(Scripted(replies.clone().into_iter())));
        replies.iter().for_each(|reply| assert_eq!(bot.ask(&request).unwrap(), *reply));
        let answers = RecordedAnswers::from_bytes(&recorder.finish().unwrap().to_bytes()).unwrap();

        assert!(answers.playback(0).is_none());
        let mut bot = answers.playback(3).unwrap();
        replies.iter().for_each(|reply| assert_eq!(bot.ask(&request).unwrap(), *reply));
        assert!(bot.ask(&request).is_err());
    }
}
