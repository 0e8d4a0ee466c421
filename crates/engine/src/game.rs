//! The life cycle that all games share.

use crate::calls::RefereeScript;
use crate::text::unknown;
use crate::{
    Asset, Breeder, Debugger, Declared, Diagnostic, Edition, Entry, Frames, GameFiles, HostError,
    Hosting, MatchSpec, OptionInfo, Outcome, Players, Rules, RuntimeVersion, scenario,
};

/// A game: its description, its checker and the way to begin a match.
pub trait Game: Sync {
    /// The fixed facts. [`GameDescription`](crate::GameDescription) makes them at run time.
    fn info(&self) -> &'static GameInfo;

    /// Everything that is wrong with, or doubtful about, an entry's source. For a hosted game
    /// the runtimes do the checking, and this has nothing to add.
    fn check(&self, _entry: &Entry, _rules: &Rules) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// How a contest of so many `entries` is seated, or why it cannot be.
    fn seating(&self, rules: &Rules, entries: usize) -> Result<Seating, SetupError>;

    /// `declared` has one item for each seat.
    fn start(&self, spec: &MatchSpec, declared: &[Declared]) -> Result<Box<dyn Match>, SetupError>;

    /// Sends the bot in seat 0 every kind of message, so that its faults show. A game that runs
    /// its entries itself has none to send.
    fn rehearse(
        &self,
        _rules: &Rules,
        _declared: &Declared,
        _players: &mut Players,
    ) -> Result<(), HostError> {
        Ok(())
    }

    /// The oldest revision of `edition` that the game can still play, if that is not its current
    /// one. Stored contests of those revisions can then be verified and extended.
    fn oldest_revision(&self, _edition: &str) -> Option<u32> {
        None
    }

    /// How the runtimes treat its bots under these `rules`.
    fn runtime_version(&self, _rules: &Rules) -> RuntimeVersion {
        RuntimeVersion::V2
    }

    /// Is given a long answer that is about to be stored, and may give a shorter one that the
    /// game treats in exactly the same way.
    fn shorten_answer(&self, _answer: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// The most bytes that the entries of one match may have in all, if that is limited.
    fn max_match_bytes(&self) -> Option<u64> {
        None
    }

    /// Takes the source of the entry in `seat` out of a replay's [scene](Frames::scene). A game whose
    /// replays show code must do this, or a hill cannot keep that code private.
    fn hide_source(&self, _scene: &mut serde_json::Value, _seat: usize) {}

    /// The bots that `example:NAME` names. A script game's may be folders or binary files.
    fn example_entries(&self) -> Vec<Entry> {
        self.info().examples.iter().map(Example::entry).collect()
    }

    /// The rules for people, in Markdown, which a stranger may have written.
    fn rules_page(&self) -> Option<&str> {
        None
    }

    /// What a script game is made of. It goes wherever its matches go.
    fn files(&self) -> Option<&GameFiles> {
        None
    }

    /// What runs beside the bots in a script game, and is reached through [`Players::ask_referee`].
    #[doc(hidden)]
    fn referee_script(&self) -> Option<&RefereeScript> {
        None
    }

    /// The words of the game's own language, if it has one, each with its operands.
    fn vocabulary(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// What reads the files of `hilltop scenario`, if the game has any.
    fn scenario_reader(&self) -> Option<scenario::Reader> {
        None
    }

    /// The mutations that `hilltop evolve` uses, if the game has any.
    fn breeder(&self) -> Option<&dyn Breeder> {
        None
    }

    /// How many examples it has had in earlier releases, fewest first. A new example goes at the end of the
    /// list, and a stored contest of all the examples then keeps the field that it had.
    fn earlier_example_counts(&self) -> &[usize] {
        &[]
    }

    /// What `hilltop trace` and the workbench's debugger use, if the game has one.
    fn debugger(&self) -> Option<&dyn Debugger> {
        None
    }
}

/// The shape of a contest's matches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seating {
    /// The most that a seat can score, and the least is 0. If this is infinite, any finite score will do.
    pub best_score: f64,
    /// The seats in a match, if it does not hold every entry.
    pub group: Option<usize>,
    /// Mean scores that differ by less than this are as good as equal, unless the host says otherwise.
    /// It is NaN where it has to be taken from the scores.
    pub margin: f64,
    /// Whether less is better.
    pub lowest_wins: bool,
    /// Whether a contest changes the order of the seats, where every entry is in every match.
    pub varies_order: bool,
}

impl Seating {
    /// Every entry plays in every match, and no seat is better than another.
    pub fn everyone(best_score: f64) -> Self {
        Self {
            best_score,
            group: None,
            margin: if best_score.is_finite() { best_score / 50.0 } else { f64::NAN },
            lowest_wins: false,
            varies_order: false,
        }
    }

    /// Groups of `seats` entries meet, each group in every rotation.
    pub fn groups(seats: usize, best_score: f64) -> Self {
        Self { group: Some(seats), ..Self::everyone(best_score) }
    }

    /// Whether a seat can have this score.
    pub fn allows(&self, score: f64) -> bool {
        score.is_finite()
            && (self.best_score.is_infinite() || (0.0..=self.best_score).contains(&score))
    }

    /// Turns a score into one of which more is better, and back.
    pub fn merit(&self, score: f64) -> f64 {
        if self.lowest_wins { 0.0 - score } else { score }
    }

    /// Replaces the usual margin, which is 2% of the best score.
    #[must_use]
    pub fn with_margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }
}

/// A match in play.
pub trait Match {
    /// Plays one turn.
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError>;

    /// Sets the scene and adds the first frame. It is called before the first turn, if a replay is
    /// being recorded. Each step then adds its frames to [`Players::frames`].
    fn begin_film(&mut self, frames: &mut Frames);

    /// A hash of the whole position, for telling whether two playthroughs are the same.
    fn digest(&self) -> u64;
}

/// Where a match stands after a turn.
#[derive(Debug)]
pub enum Progress {
    /// `turn` of at most `turns` have been played.
    Playing {
        /// The turns that have been played.
        turn: u32,
        /// The most that the match can have.
        turns: u32,
    },
    /// The match has ended.
    Over(Outcome),
}

/// The fixed facts about a game.
#[derive(Debug)]
pub struct GameInfo {
    /// What the command line calls the game.
    pub name: &'static str,
    /// What pages and reports call it.
    pub title: &'static str,
    /// One line about it.
    pub summary: &'static str,
    /// The rules in a few sentences.
    pub brief: &'static [&'static str],
    /// The first is the default.
    pub editions: &'static [Edition],
    /// What `--set` can change. A new option's default must leave the game as it was.
    pub options: &'static [OptionInfo],
    /// The option that holds the number of seats, if there is one.
    pub seats_option: Option<&'static str>,
    /// `None` for a game that runs its entries itself.
    pub hosting: Option<Hosting>,
    /// Rounds in a contest, unless the host says otherwise.
    pub default_games: u32,
    /// The endings of entry files, in lower case and with no dot.
    pub extensions: &'static [&'static str],
    /// The most bytes that an entry may have.
    pub largest_entry: u64,
    /// The name and label of each figure that an [`Outcome`] holds.
    pub figures: &'static [(&'static str, &'static str)],
    /// The bots that play when no entries are given.
    pub examples: &'static [Example],
    /// Rounds in a contest of the examples, if `default_games` would keep a newcomer waiting.
    pub demonstration_games: Option<u32>,
    /// A first bot in each language. The first is the default.
    pub starters: &'static [Starter],
    /// What draws the game's frames. The viewer calls `mount` in `renderer.js`.
    pub renderer: &'static [Asset],
}

impl GameInfo {
    /// Whether `entry` runs as a process in this game.
    pub fn is_process(&self, entry: &Entry) -> bool {
        self.hosting
            .as_ref()
            .map_or(entry.language(), |hosting| hosting.language_of(entry))
            .is_process()
    }

    /// The example with this name, in any letter case. The error lists the names.
    pub fn example(&self, name: &str) -> Result<&'static Example, SetupError> {
        let found = self.examples.iter().find(|example| example.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = self.examples.iter().map(|example| example.name).collect();
            SetupError::new(unknown("example", name, &names))
        })
    }
}

/// A bot that is built into the binary.
#[derive(Debug)]
pub struct Example {
    /// What follows `example:`.
    pub name: &'static str,
    /// With no dot.
    pub extension: &'static str,
    /// The whole file.
    pub source: &'static str,
}

impl Example {
    /// The example as an entry with its name.
    pub fn entry(&self) -> Entry {
        Entry::new(self.name, self.extension, self.source)
    }
}

/// The [`Example`]s with these names and this extension, from the calling crate's `bots` folder.
#[macro_export]
macro_rules! examples {
    ($extension:literal: $($name:literal),+) => {
        &[$($crate::Example {
            name: $name,
            extension: $extension,
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/bots/", $name, ".", $extension)),
        }),+]
    };
}

/// What `hilltop new` writes.
#[derive(Debug)]
pub struct Starter {
    /// What `--lang` calls it.
    pub language: &'static str,
    /// With no dot.
    pub extension: &'static str,
    /// The whole file.
    pub source: &'static str,
    /// Files that go beside it, by name.
    pub headers: &'static [(&'static str, &'static str)],
}

/// The part of a C bot that is the same in every game, for [`Starter::headers`].
pub const C_HEADER: (&str, &str) = ("hilltop.h", include_str!("../c/hilltop.h"));

/// Why a match cannot begin.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl SetupError {
    /// `message` says what is wrong, and if it can, what to do.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
