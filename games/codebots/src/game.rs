//! Code Bots as a Hilltop game.

use hilltop_engine::{
    Breeder, Debugger, Declared, Diagnostic, Entry, Game, GameInfo, Match, MatchSpec, OptionInfo,
    OptionValues, Rules, Seating, SetupError, Starter, assets, examples,
};

use crate::breeding::Mutator;
use crate::check::check;
use crate::edition::{EDITIONS, Edition};
use crate::language::{MAX_FILE_BYTES, usages};
use crate::limits::MAX_TURNS;
use crate::match_state::{MatchState, NO_MAJORITY};
use crate::scenario;
use crate::setup::count_bots;
use crate::trace::Tracer;

static INFO: GameInfo = GameInfo {
    name: "codebots",
    title: "Code Bots 2",
    summary: "24-line event-driven programs that overwrite each other's code on a grid",
    brief: &[
        "Fifty copies of each program roam a grid. A program has 24 lines, each a condition and an action; lines that you leave out are your flags.",
        "In its turn a bot runs the first line whose condition is true, or else the next line. It can move, or copy a value or a line to itself or to the bot that it faces.",
        "After 5,000 turns, each bot gives a point to the entry whose flags it holds most of.",
    ],
    editions: EDITIONS,
    options: &[
        OptionInfo {
            name: "turns",
            summary: "turns in a match",
            values: OptionValues::Number { default: 5000, min: 1, max: MAX_TURNS },
        },
        OptionInfo {
            name: "copies",
            summary: "bots for each entry",
            values: OptionValues::Number { default: 50, min: 1, max: 10_000 },
        },
    ],
    seats_option: None,
    hosting: None,
    default_games: 10,
    extensions: &["bot", "txt"],
    largest_entry: MAX_FILE_BYTES as u64,
    figures: &[(NO_MAJORITY, "Bots with no majority")],
    examples: examples!("bot": "Pebble", "Wanderer", "Turret", "Medic", "Hunter", "Hypnotist", "Spore", "Heir"),
    demonstration_games: None,
    starters: &[Starter {
        language: "codebots",
        extension: "bot",
        source: include_str!("../bots/starter.bot"),
        headers: &[],
    }],
    renderer: assets!("viewer":
        "renderer.js", "renderer.css", "owner-counter.js", "gestures.js", "inspector.js", "painter.js",
        "picking.js", "position.js", "toolbar.js", "viewport.js"
    ),
};

/// Code Bots 2, to add to a registry.
pub const GAME: &dyn Game = &CodeBots;

struct CodeBots;

impl Game for CodeBots {
    fn info(&self) -> &'static GameInfo {
        &INFO
    }

    fn check(&self, entry: &Entry, rules: &Rules) -> Vec<Diagnostic> {
        match Edition::named(rules.edition()) {
            Ok(edition) => check(entry.bytes(), edition),
            Err(message) => vec![Diagnostic::error(message)],
        }
    }

    fn earlier_example_counts(&self) -> &[usize] {
        &[7]
    }

    fn seating(&self, rules: &Rules, seats: usize) -> Result<Seating, SetupError> {
        Ok(Seating::everyone(count_bots(rules, seats)? as f64))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        Ok(Box::new(MatchState::new(spec)?))
    }

    fn max_match_bytes(&self) -> Option<u64> {
        Some(crate::limits::MAX_SOURCE as u64)
    }

    fn hide_source(&self, scene: &mut serde_json::Value, seat: usize) {
        crate::frame_recorder::hide_program(scene, seat);
    }

    fn vocabulary(&self) -> Vec<&'static str> {
        usages()
    }

    fn scenario_reader(&self) -> Option<hilltop_engine::scenario::Reader> {
        Some(scenario::parse)
    }

    fn breeder(&self) -> Option<&dyn Breeder> {
        Some(&Mutator)
    }

    fn debugger(&self) -> Option<&dyn Debugger> {
        Some(&Tracer)
    }
}
