//! The compressed parts of a replay file.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::ReplayError;

#[derive(Clone, Copy)]
pub(crate) struct Section {
    name: &'static str,
    /// The most bytes that it may unpack to.
    largest: usize,
}

pub(crate) const HEADER: Section = Section { name: "header", largest: 128 << 20 };
pub(crate) const ANSWERS: Section = Section { name: "answer section", largest: 128 << 20 };
pub(crate) const FRAMES: Section = Section { name: "frame section", largest: 256 << 20 };

/// Frames are mostly noise, in which a longer search for repeats finds little.
const EFFORT: u32 = 3;

impl Section {
    pub(crate) fn pack(self, bytes: &[u8]) -> Result<Vec<u8>, ReplayError> {
        self.fits(bytes)?;
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(EFFORT));
        let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
        Ok(packed.expect("writing to memory does not fail"))
    }

    pub(crate) fn unpack(self, packed: &[u8]) -> Result<Vec<u8>, ReplayError> {
        let mut bytes = Vec::new();
        let mut decoder = GzDecoder::new(packed).take(self.largest as u64 + 1);
        decoder.read_to_end(&mut bytes).map_err(|cause| self.damaged(cause))?;
        self.fits(&bytes).map(|()| bytes)
    }

    pub(crate) fn damaged(self, cause: impl ToString) -> ReplayError {
        ReplayError::Damaged { part: self.name, cause: cause.to_string() }
    }

    fn fits(self, bytes: &[u8]) -> Result<(), ReplayError> {
        let too_large = ReplayError::TooLarge { part: self.name, mebibytes: self.largest >> 20 };
        (bytes.len() <= self.largest).then_some(()).ok_or(too_large)
    }
}

/// Adds `bytes` to `out`, after their length.
pub(crate) fn put_counted(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend(bytes);
}

/// Undoes [`put_counted`].
pub(crate) fn take_counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*rest.split_off(..4)?.as_array()?);
    rest.split_off(..length as usize)
}
