//! The replay file. `docs/formats.md` describes it.

use hilltop_engine::{Entry, Frames, Game, GameFiles, MatchId, MatchSpec, Outcome};

use crate::header::Header;
use crate::section::{ANSWERS, FRAMES, HEADER, put_counted, take_counted};
use crate::{RecordedAnswers, frame_encoding};

const VERSION: u16 = 1;

/// A recorded match.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) header: Header,
    answers: RecordedAnswers,
    /// Still packed, which is how the viewer takes it.
    pub(crate) frames: Vec<u8>,
}

/// Why a replay cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file is something else.
    #[error("this is not a Hilltop replay")]
    Foreign,
    #[error(
        "a newer Hilltop wrote this replay: it is of version {0}, and this one reads up to {VERSION}"
    )]
    /// The file has this version, which a later release introduced.
    Newer(u16),
    /// The file ends too soon.
    #[error("the replay is cut short; was it copied whole?")]
    Truncated,
    /// A section cannot be read.
    #[error("the replay's {part} is damaged: {cause}")]
    Damaged {
        /// Which section.
        part: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The file, or a section, is over its limit.
    #[error("the replay's {part} is over the limit of {mebibytes} MiB")]
    TooLarge {
        /// What is too large.
        part: &'static str,
        /// The limit.
        mebibytes: usize,
    },
}

impl Replay {
    /// What every replay file begins with.
    pub const MAGIC: &str = "Hilltop replay\n";
    /// The most bytes that a file may have.
    pub const MAX_BYTES: u64 = 256 << 20;
    /// The released name of [`Self::MAX_BYTES`].
    #[deprecated = "use `MAX_BYTES`"]
    pub const LARGEST: u64 = Self::MAX_BYTES;

    /// It fails if the frames are too large.
    pub fn new(
        spec: &MatchSpec,
        outcome: Outcome,
        answers: RecordedAnswers,
        frames: &Frames,
    ) -> Result<Self, ReplayError> {
        Ok(Self {
            header: Header::new(spec, outcome),
            answers,
            frames: FRAMES.pack(&frame_encoding::encode(frames))?,
        })
    }

    /// Adds the files of a script game, so that the replay can be shown without its folder.
    #[must_use]
    pub fn with_game_files(mut self, files: Option<&GameFiles>) -> Self {
        self.header.game = files.cloned();
        self
    }

    /// The replay as someone may see it who owns only the seats that `is_shown`. The others lose their
    /// sources, their logs and the messages of their faults. The referee's log and all recorded answers go too.
    pub fn censored(
        &self,
        game: &dyn Game,
        is_shown: impl Fn(usize) -> bool,
    ) -> Result<Self, ReplayError> {
        let mut header = self.header.clone();
        let hidden = Vec::from_iter((0..header.seats.len()).filter(|&seat| !is_shown(seat)));
        for &seat in &hidden {
            header.seats[seat] =
                Entry::new(header.seats[seat].name(), "txt", "This source is private.");
            header.outcome.faults[seat].first = None;
        }
        let hide = |scene: &mut _| hidden.iter().for_each(|&seat| game.hide_source(scene, seat));
        let frames = frame_encoding::censor(&FRAMES.unpack(&self.frames)?, hide, is_shown)?;
        Ok(Self { header, answers: RecordedAnswers::default(), frames: FRAMES.pack(&frames)? })
    }

    /// The files of its game, if that is a script game.
    pub fn game_files(&self) -> Option<&GameFiles> {
        self.header.game.as_ref()
    }

    /// The match's id.
    pub fn id(&self) -> MatchId {
        self.header.id
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        self.header.rules.game()
    }

    /// How the match ended.
    pub fn outcome(&self) -> &Outcome {
        &self.header.outcome
    }

    /// The turn of the first frame that is not the same in `other`, if there is one.
    pub fn first_different_turn(&self, other: &Self) -> Result<Option<u32>, ReplayError> {
        let (own, theirs) = (FRAMES.unpack(&self.frames)?, FRAMES.unpack(&other.frames)?);
        let mut theirs = frame_encoding::split(&theirs)?.into_iter();
        let mut frames = frame_encoding::split(&own)?.into_iter();
        Ok(frames.find(|&frame| theirs.next() != Some(frame)).map(|(turn, _)| turn))
    }

    /// Roughly how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        self.frames.len()
            + self.answers.size()
            + self.header.seats.iter().map(Entry::size).sum::<usize>()
    }

    /// What its process bots answered.
    pub fn recorded_answers(&self) -> &RecordedAnswers {
        &self.answers
    }

    /// The released name of [`Self::recorded_answers`].
    #[deprecated = "use `recorded_answers`"]
    pub fn tape(&self) -> &RecordedAnswers {
        &self.answers
    }

    /// It fails rather than give what [`Self::from_bytes`] would refuse.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ReplayError> {
        let mut bytes = [Self::MAGIC.as_bytes(), &VERSION.to_le_bytes()].concat();
        put_counted(&mut bytes, &HEADER.pack(&self.header.to_json()?)?);
        put_counted(&mut bytes, &ANSWERS.pack(&self.answers.to_bytes())?);
        put_counted(&mut bytes, &self.frames);
        if bytes.len() as u64 > Self::MAX_BYTES {
            let mebibytes = Self::MAX_BYTES as usize >> 20;
            return Err(ReplayError::TooLarge { part: "file", mebibytes });
        }
        Ok(bytes)
    }

    /// Reads a replay file, which a stranger may have written.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let Some(rest) = bytes.strip_prefix(Self::MAGIC.as_bytes()) else {
            let is_begun = !bytes.is_empty() && Self::MAGIC.as_bytes().starts_with(bytes);
            return Err(if is_begun { ReplayError::Truncated } else { ReplayError::Foreign });
        };
        let (&version, mut rest) = rest.split_first_chunk().ok_or(ReplayError::Truncated)?;
        match u16::from_le_bytes(version) {
            0 => return Err(ReplayError::Foreign),
            VERSION => {}
            newer => return Err(ReplayError::Newer(newer)),
        }
        let mut section = || take_counted(&mut rest).ok_or(ReplayError::Truncated);
        let (header, answers, frames) = (section()?, section()?, section()?);
        if !rest.is_empty() {
            return Err(FRAMES.damaged("something follows it"));
        }
        let header = Header::from_json(&HEADER.unpack(header)?)?;
        let answers = RecordedAnswers::from_bytes(&ANSWERS.unpack(answers)?);
        let answers = answers.ok_or_else(|| ANSWERS.damaged("its tracks cannot be read"))?;
        frame_encoding::check(&FRAMES.unpack(frames)?)?;
        Ok(Self { header, answers, frames: frames.into() })
    }
}
