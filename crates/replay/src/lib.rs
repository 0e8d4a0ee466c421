//! Records of matches: the replay file, and the page that shows it.

mod file;
mod header;
mod page;
mod reel;
mod section;
mod tape;

pub use file::{Replay, ReplayError};
pub use page::Sources;
// For Hilltop's other pages.
#[doc(hidden)]
pub use page::{DOM, GENERATOR, THEME};
pub use tape::{Recorder, Tape};
