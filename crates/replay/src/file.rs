//! The replay file. `docs/formats.md` describes it.

use hilltop_engine::{Entry, Film, MatchId, MatchSpec, Outcome};

use crate::header::Header;
use crate::section::{FILM, HEADER, TAPE, put_counted, take_counted};
use crate::{Tape, reel};

const VERSION: u16 = 1;

/// A filmed match.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) header: Header,
    tape: Tape,
    /// Still packed, which is how the viewer takes it.
    pub(crate) film: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    #[error("this is not a Hilltop replay")]
    Foreign,
    #[error(
        "a newer Hilltop wrote this replay: it is of version {0}, and this one reads up to {VERSION}"
    )]
    Newer(u16),
    #[error("the replay is cut short; was it copied whole?")]
    Truncated,
    #[error("the replay's {part} is damaged: {cause}")]
    Damaged { part: &'static str, cause: String },
    #[error("the replay's {part} is over the limit of {mebibytes} MiB")]
    TooLarge { part: &'static str, mebibytes: usize },
}

impl Replay {
    /// What every replay file begins with.
    pub const MAGIC: &str = "Hilltop replay\n";
    /// The most bytes that a file may have.
    pub const LARGEST: u64 = 256 << 20;

    pub fn new(
        spec: &MatchSpec,
        outcome: Outcome,
        tape: Tape,
        film: &Film,
    ) -> Result<Self, ReplayError> {
        Ok(Self { header: Header::new(spec, outcome), tape, film: FILM.pack(&reel::wind(film))? })
    }

    pub fn id(&self) -> MatchId {
        self.header.id
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        self.header.rules.game()
    }

    pub fn outcome(&self) -> &Outcome {
        &self.header.outcome
    }

    /// Roughly how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        self.film.len()
            + self.tape.size()
            + self.header.seats.iter().map(Entry::size).sum::<usize>()
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// It fails rather than give what [`Self::from_bytes`] would refuse.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ReplayError> {
        let mut bytes = [Self::MAGIC.as_bytes(), &VERSION.to_le_bytes()].concat();
        put_counted(&mut bytes, &HEADER.pack(&self.header.to_json()?)?);
        put_counted(&mut bytes, &TAPE.pack(&self.tape.to_bytes())?);
        put_counted(&mut bytes, &self.film);
        if bytes.len() as u64 > Self::LARGEST {
            let mebibytes = Self::LARGEST as usize >> 20;
            return Err(ReplayError::TooLarge { part: "file", mebibytes });
        }
        Ok(bytes)
    }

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
        let (header, tape, film) = (section()?, section()?, section()?);
        if !rest.is_empty() {
            return Err(FILM.damaged("something follows it"));
        }
        let header = Header::from_json(&HEADER.unpack(header)?)?;
        let tape = Tape::from_bytes(&TAPE.unpack(tape)?);
        let tape = tape.ok_or_else(|| TAPE.damaged("its tracks cannot be read"))?;
        reel::check(&FILM.unpack(film)?)?;
        Ok(Self { header, tape, film: film.into() })
    }
}
