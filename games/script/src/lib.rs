//! The game whose rules are a host's script. `docs/script-games.md` describes its files.
//!
//! ```
//! use hilltop_engine::GameFiles;
//!
//! let mut files = GameFiles::default();
//! files.folder_name = "Coin toss".into();
//! files.other.insert("game.toml".into(), b"seats = 1".into());
//! files.played.insert("referee.js".into(), b"function play(match) { return [Math.random()]; }".into());
//! assert_eq!(hilltop_script::load(&files).unwrap().info().name, "Coin-toss");
//! ```
//!
//! [`gather`] picks a game's files from its folder, and [`load`] makes them a game. The referee runs
//! in the sandbox, and a match carries out its commands.

mod frame_recorder;
mod game;
mod gather;
mod imports;
mod script_match;
mod seat;
mod settings;
mod starters;
mod template;

pub use self::game::{load, load_with_examples};
pub use self::gather::{Folder, Gathered, gather};
pub use self::template::{TEMPLATE_LANGUAGES, template};

/// The file that makes a folder a game.
pub const SETTINGS_FILE: &str = "game.toml";
