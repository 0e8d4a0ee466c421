//! Records of matches: the replay file, and the page that shows it.
//!
//! ```
//! use hilltop_engine::{Entry, Frames, GameDescription, MatchSpec, Players, Rules, Seed};
//! use hilltop_replay::{RecordedAnswers, Replay, Sources};
//!
//! let game = GameDescription::new("pennies").intern();
//! let seats = vec![Entry::new("Heads", "js", "// a bot")];
//! let spec = MatchSpec::new(Rules::new(game, None, &[])?, Seed::new("7"), seats);
//! let (outcome, mut frames) = (Players::new(1, Vec::new()).outcome([3.0]), Frames::default());
//! frames.add_frame(0, [3.0], b"the game's own bytes".to_vec());
//!
//! let file = Replay::new(&spec, outcome, RecordedAnswers::default(), &frames)?.to_bytes()?;
//! assert!(Replay::from_bytes(&file)?.page(game, Sources::Omitted).contains("Heads"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
mod frame_encoding;
mod header;
mod page;
mod recorded_answers;
mod section;

pub use file::{Replay, ReplayError};
pub use page::Sources;
// For Hilltop's other pages.
#[doc(hidden)]
pub use page::{DOM, GENERATOR, THEME};
pub use recorded_answers::{RecordedAnswers, Recorder};

/// The released name of [`RecordedAnswers`].
#[deprecated = "use `RecordedAnswers`"]
pub type Tape = RecordedAnswers;
