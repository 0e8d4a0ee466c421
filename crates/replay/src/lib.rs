//! Records of matches.

mod tape;

pub use tape::{Recorder, Tape};
