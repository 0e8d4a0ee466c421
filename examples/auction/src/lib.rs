//! A tiny game, to copy when writing another. `docs/tutorials/writing-a-game.md` walks through it.
//!
//! ```standalone_crate
//! use hilltop::{Arena, RunOptions, Setup};
//!
//! hilltop::serve_if_child();
//! let arena = Arena::new().with_game(hilltop_auction::GAME)?;
//! let results = arena.run(&Setup::new("auction").seed(1), RunOptions::new())?;
//! assert_eq!(results.report.standings[0].name, "Picker");
//! # Ok::<(), hilltop::Error>(())
//! ```

mod sale;

use hilltop::engine::{
    Declared, Edition, Game, GameInfo, HostError, Hosting, Match, MatchSpec, OptionInfo,
    OptionValues, Players, Protocol, Rules, Seating, Seed, SetupError, Starter, assets, examples,
};

use crate::sale::{BEST_LOT, Sale};

const MAX_BIDDERS: usize = 20;

static INFO: GameInfo = GameInfo {
    name: "auction",
    title: "Auction",
    summary: "sealed bids for lots of chance worth, from a purse that runs out",
    brief: &[
        "In each turn a lot worth 1 to 9 is offered, and every bot gains 2 coins and bids in secret.",
        "The one highest bidder pays, and scores the lot's worth. After a tie nobody gets it.",
    ],
    editions: &[Edition { name: "standard", revision: 1, summary: "the only rules" }],
    options: &[OptionInfo {
        name: "turns",
        summary: "lots in a match",
        values: OptionValues::Number { default: 50, min: 1, max: 10_000 },
    }],
    seats_option: None,
    hosting: Some(Hosting { protocol: Protocol::Messages, declarations: &[], python_helper: "" }),
    default_games: 20,
    extensions: &["js", "wasm", "wat"],
    largest_entry: 1 << 20,
    figures: &[],
    examples: examples!("js": "Spender", "Picker"),
    demonstration_games: None,
    starters: &[Starter {
        language: "js",
        extension: "js",
        source: include_str!("../bots/Spender.js"),
        headers: &[],
    }],
    renderer: assets!("viewer": "renderer.js"),
};

/// The game, to add to an [`Arena`](hilltop::Arena).
pub const GAME: &dyn Game = &Auction;

struct Auction;

impl Game for Auction {
    fn info(&self) -> &'static GameInfo {
        &INFO
    }

    fn seating(&self, rules: &Rules, entries: usize) -> Result<Seating, SetupError> {
        if !(1..=MAX_BIDDERS).contains(&entries) {
            return Err(SetupError::new(format!(
                "a match takes 1 to {MAX_BIDDERS} entries, not {entries}"
            )));
        }
        Ok(Seating::everyone(f64::from(BEST_LOT * rules.number("turns")?)))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        self.seating(&spec.rules, spec.seats.len())?;
        Ok(Box::new(Sale::new(spec.seats.len(), spec.rules.number("turns")?, &spec.seed)))
    }

    fn rehearse(&self, _: &Rules, _: &Declared, players: &mut Players) -> Result<(), HostError> {
        Sale::new(1, 1, &Seed::new("check")).step(players).map(drop)
    }
}
