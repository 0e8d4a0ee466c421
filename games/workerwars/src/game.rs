//! Web Worker Wars as a Hilltop game.

use hilltop_engine::{
    C_HEADER, Declared, Edition, Entry, Game, GameInfo, HostError, Hosting, Match, MatchSpec,
    OptionInfo, OptionValues, Players, Protocol, Rules, RuntimeVersion, Seating, SetupError,
    Starter, assets, examples,
};

use crate::field::{Cell, Field, MAX_PLAYERS};
use crate::match_state::{MatchState, TURNS_PLAYED};
use crate::messages::Order;

static INFO: GameInfo = GameInfo {
    name: "workerwars",
    title: "Web Worker Wars",
    summary: "JavaScript workers in a turn-based shoot-out",
    brief: &[
        "Two to eight bots take turns on a field of 8 by 8 cells. Each sees the cells round it, and a cone of five cells ahead.",
        "A turn has 4 action points: a move costs 1 and a shot 2. A hit does 2 damage, first to a shield of 2 that recharges, then to 10 life.",
        "A bot is a web worker that gets its view as a message, and posts an action. It scores the share of its opponents that it outlasts.",
    ],
    editions: &[Edition {
        name: "standard",
        revision: 2,
        summary: "the 2011 rules, with their gaps filled",
    }],
    options: &[
        OptionInfo {
            name: "players",
            summary: "bots in a match",
            values: OptionValues::Number { default: 2, min: 2, max: MAX_PLAYERS as u32 },
        },
        OptionInfo {
            name: "turns",
            summary: "turns in a match, of all bots together",
            values: OptionValues::Number { default: 500, min: 1, max: 100_000 },
        },
        OptionInfo {
            name: "first",
            summary: "who opens, the first seat or the smallest source",
            values: OptionValues::Choice { default: "seat", choices: &["seat", "smallest"] },
        },
    ],
    seats_option: Some("players"),
    hosting: Some(Hosting {
        protocol: Protocol::Messages,
        declarations: &[],
        python_helper: include_str!("../drivers/hilltop.py"),
    }),
    default_games: 100,
    extensions: &["js", "py", "wasm", "wat"],
    largest_entry: 4 << 20,
    figures: &[(TURNS_PLAYED, "Turns in a match")],
    examples: examples!("js": "Drunkard", "Sentry", "Avenger", "Duellist", "Tracker"),
    demonstration_games: None,
    starters: &[
        Starter {
            language: "js",
            extension: "js",
            source: include_str!("../bots/starter.js"),
            headers: &[("workerwars.d.ts", include_str!("../bots/workerwars.d.ts"))],
        },
        Starter {
            language: "python",
            extension: "py",
            source: include_str!("../bots/starter.py"),
            headers: &[],
        },
        Starter {
            language: "c",
            extension: "c",
            source: include_str!("../bots/starter.c"),
            headers: &[C_HEADER],
        },
    ],
    renderer: assets!("viewer":
        "renderer.js", "renderer.css", "action-log.js", "painter.js", "field.js", "fighters.js",
        "interpolation.js", "position.js", "roster.js", "shots.js",
    ),
};

/// Web Worker Wars, to add to a registry.
pub const GAME: &dyn Game = &WorkerWars;

struct WorkerWars;

impl Game for WorkerWars {
    fn info(&self) -> &'static GameInfo {
        &INFO
    }

    fn oldest_revision(&self, _: &str) -> Option<u32> {
        Some(1)
    }

    fn runtime_version(&self, rules: &Rules) -> RuntimeVersion {
        if rules.revision() == 1 { RuntimeVersion::V1 } else { RuntimeVersion::V2 }
    }

    /// Any answer that is not an order has the same effect, and the start of it shows the mistake.
    fn shorten_answer(&self, answer: &[u8]) -> Option<Vec<u8>> {
        Some(Order::parse(answer).map_or_else(
            |_| [&answer[..answer.len().min(200)], "…".as_bytes()].concat(),
            Order::to_json,
        ))
    }

    fn earlier_example_counts(&self) -> &[usize] {
        &[4]
    }

    fn seating(&self, rules: &Rules, entries: usize) -> Result<Seating, SetupError> {
        let players = rules.number("players")? as usize;
        if entries < players {
            return Err(SetupError::new(format!(
                "a match needs {players} entries, not {entries}; give a file twice, or add example:all"
            )));
        }
        Ok(Seating::groups(players, 1.0).with_margin(0.05))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        let (players, seats) = (spec.rules.number("players")? as usize, &spec.seats);
        if seats.len() != players {
            return Err(SetupError::new(format!(
                "`players` is {players}, but {} entries are seated",
                seats.len()
            )));
        }
        let smallest = (0..players).min_by_key(|&seat| seats[seat].size());
        let first = smallest.filter(|_| spec.rules.is_set_to("first", "smallest")).unwrap_or(0);
        let field = Field::new(seats.iter().map(Entry::name));
        Ok(Box::new(MatchState::new(field, first, spec.rules.number("turns")?)))
    }

    /// The bot plays a turn alone and a turn beside a dummy. Then it is made to move, to kill
    /// and to die, so that it gets every event whatever it chose to do.
    fn rehearse(&self, _: &Rules, _: &Declared, players: &mut Players) -> Result<(), HostError> {
        let [here, next, there] = [3, 4, 5].map(|x| Cell { x, y: 4 });
        let position = |cells: &[Cell]| {
            let mut field = Field::new(["you", "dummy"]);
            field.fighters.iter_mut().zip(cells).for_each(|(fighter, &cell)| fighter.cell = cell);
            let mut state = MatchState::new(field, 0, 1);
            state.disable(1);
            state
        };
        for cells in [&[][..], &[next, there]] {
            let mut state = position(cells);
            state.take_turn(0, players)?;
            state.deliver_events(0, players)?;
        }
        let mut state = position(&[here, there]);
        state.field.fighters.iter_mut().for_each(|fighter| (fighter.life, fighter.shield) = (2, 0));
        state.move_to(0, next, players);
        state.fire(0, there, players)?;
        state.fire(1, next, players)
    }
}
