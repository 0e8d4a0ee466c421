//! What a spectator sees of a match. A game writes the frames, and its renderer reads them.

use crate::{Remark, Score};

/// A whole match, frame by frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frames {
    /// What stays the same throughout.
    pub scene: serde_json::Value,
    /// The first shows the position before any turn.
    pub frames: Vec<Frame>,
    /// What has been said since the last frame.
    unframed: Vec<Remark>,
    size: usize,
}

/// One picture of a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The number that a spectator knows it by. Several frames may share one.
    pub turn: u32,
    /// How each seat is doing, for the chart.
    pub scores: Vec<Score>,
    /// In the game's own encoding; usually what has changed since the frame before.
    pub bytes: Vec<u8>,
    /// What was said since the frame before.
    pub remarks: Vec<Remark>,
}

impl Frames {
    /// The most bytes that a match's frames may have before they are compressed.
    pub const MAX_BYTES: usize = 200 << 20;
    /// The released name of [`Self::MAX_BYTES`].
    #[deprecated = "use `MAX_BYTES`"]
    pub const LARGEST: usize = Self::MAX_BYTES;
    /// An allowance for the words and punctuation round each item, once it is written out.
    const OVERHEAD: usize = 64;

    /// Adds a frame, with each seat's score so far. The game's renderer reads the `bytes`.
    pub fn add_frame(&mut self, turn: u32, scores: impl IntoIterator<Item = f64>, bytes: Vec<u8>) {
        let scores: Vec<_> = scores.into_iter().map(Score).collect();
        self.size += Self::OVERHEAD + 8 * scores.len() + bytes.len();
        let remarks = std::mem::take(&mut self.unframed);
        self.frames.push(Frame { turn, scores, bytes, remarks });
    }

    /// Whether they have passed [`Self::MAX_BYTES`].
    pub fn is_too_large(&self) -> bool {
        self.size > Self::MAX_BYTES
    }

    /// Adds `number` to `bytes`, seven bits at a time from the lowest, as the viewer reads it.
    pub fn put_number(bytes: &mut Vec<u8>, mut number: usize) {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }

    pub(crate) fn add_remark(&mut self, remark: Remark) {
        self.size += Self::OVERHEAD + remark.text.len();
        self.unframed.push(remark);
    }

    /// What was said after the last frame goes with it.
    pub(crate) fn finished(mut self) -> Self {
        if let Some(last) = self.frames.last_mut() {
            last.remarks.append(&mut self.unframed);
        }
        self
    }
}

/// A file that the viewer needs in order to show a game: an ES module or a style sheet.
#[derive(Debug)]
pub struct Asset {
    /// Its file name, such as `renderer.js`.
    pub name: &'static str,
    /// Its content.
    pub text: &'static str,
}

/// The [`Asset`]s with these names, from a folder of the calling crate.
#[macro_export]
macro_rules! assets {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$($crate::Asset {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)),
        }),+]
    };
}
