//! Code Bots as a Hilltop game.

use hilltop_engine::{
    Debugger, Declared, Diagnostic, Entry, Frames, Game, GameInfo, HostError, Match, MatchSpec,
    OptionInfo, OptionValues, Players, Progress, Rng, Rules, Seating, SetupError, Starter, assets,
    examples,
};

use crate::code_table::{CodeTable, MAX_ENTRIES};
use crate::edition::{EDITIONS, Edition};
use crate::frame_recorder::FrameRecorder;
use crate::language::tree::Condition;
use crate::language::{Loaded, MAX_FILE_BYTES, load, usages};
use crate::optimized::{Engine, is_always_true};
use crate::trace::Tracer;
use crate::world::World;
use crate::{LINES, layout, scenario};

pub(crate) const MAX_BOTS: usize = 200_000;
pub(crate) const MAX_TURNS: u32 = 1_000_000;
pub(crate) const MAX_SOURCE: usize = 4 << 20;

const NO_MAJORITY: &str = "no_majority";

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
    examples: examples!("bot": "Pebble", "Wanderer", "Turret", "Medic", "Hunter", "Hypnotist", "Spore"),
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

    fn seating(&self, rules: &Rules, seats: usize) -> Result<Seating, SetupError> {
        let bots = seats.saturating_mul(rules.number("copies")? as usize);
        if !(1..=MAX_ENTRIES).contains(&seats) {
            return Err(SetupError::new(format!(
                "a match takes 1 to {MAX_ENTRIES} entries, not {seats}"
            )));
        }
        if bots > MAX_BOTS {
            return Err(SetupError::new(format!(
                "a match holds at most {MAX_BOTS} bots, not {bots}; lower `copies`"
            )));
        }
        Ok(Seating::everyone(bots as f64))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        let (code_table, world, rng) = set_up(spec)?;
        let draws = vec![0; world.bots.len()];
        Ok(Box::new(MatchState {
            engine: Engine::new(code_table, world),
            recorder: None,
            rng,
            draws,
            turns: spec.rules.number("turns")?,
        }))
    }

    fn vocabulary(&self) -> Vec<&'static str> {
        usages()
    }

    fn scenario_reader(&self) -> Option<hilltop_engine::scenario::Reader> {
        Some(scenario::parse)
    }

    fn debugger(&self) -> Option<&dyn Debugger> {
        Some(&Tracer)
    }
}

/// The code, the first position, and the source of all later draws.
pub(crate) fn set_up(spec: &MatchSpec) -> Result<(CodeTable, World, Rng), SetupError> {
    CodeBots.seating(&spec.rules, spec.seats.len())?;
    if spec.seats.iter().map(Entry::size).sum::<usize>() > MAX_SOURCE {
        return Err(SetupError::new("the entries of a match have at most 4 MiB in all"));
    }
    let edition = Edition::named(spec.rules.edition()).map_err(SetupError::new)?;
    let programs = spec.seats.iter().map(|entry| {
        let program = load(entry.bytes(), edition).program;
        program.ok_or_else(|| SetupError::new(format!("entry `{}` has errors", entry.name())))
    });
    let code_table = CodeTable::new(&programs.collect::<Result<Vec<_>, _>>()?, edition);
    let mut rng = spec.seed.engine_stream();
    let world = layout::populate(&code_table, spec.rules.number("copies")?, edition, &mut rng);
    Ok((code_table, world, rng))
}

pub(crate) fn check(source: &[u8], edition: Edition) -> Vec<Diagnostic> {
    let mut loaded = load(source, edition);
    note_unreachable_conditions(&mut loaded);
    loaded.diagnostics
}

fn note_unreachable_conditions(loaded: &mut Loaded) {
    let Some(program) = loaded.program.take() else { return };
    let scan = (0..LINES).map(|step| (usize::from(program.start) + step) % LINES);
    let mut scan = scan.map(|line| (line, &program.lines[line].condition.tree));
    let Some((blocker, _)) = scan.find(|&(line, condition)| is_always_true(condition, line as u8))
    else {
        return;
    };
    for (line, _) in scan.filter(|(_, condition)| **condition != Condition::Never) {
        let lint = Diagnostic::lint("this condition is never reached").with_help(format!(
            "the one on program line {blocker} (counting from 0) is tested earlier and is always true; \
             that is fine if this one is only there to be copied"
        ));
        loaded.note_condition(line, lint);
    }
}

struct MatchState {
    engine: Engine,
    /// If there is one, it plays in place of the engine.
    recorder: Option<FrameRecorder>,
    rng: Rng,
    /// Each bot's E for the coming turn.
    draws: Vec<u8>,
    turns: u32,
}

impl MatchState {
    fn world(&self) -> &World {
        self.recorder.as_ref().map_or(self.engine.world(), |recorder| &recorder.world)
    }
}

impl Match for MatchState {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        self.rng.fill_below::<{ LINES as u8 }>(&mut self.draws);
        match self.recorder.as_mut().zip(players.frames()) {
            Some((recorder, frames)) => {
                recorder.play_turn(self.engine.code_table(), &self.draws, frames)
            }
            None => self.engine.play_turn(&self.draws),
        }

        let (code_table, world) = (self.engine.code_table(), self.world());
        if world.turn < self.turns {
            return Ok(Progress::Playing { turn: world.turn, turns: self.turns });
        }
        let (mut scores, mut undecided) = (vec![0.0; code_table.programs.len()], 0);
        for bot in &world.bots {
            match bot.majority(code_table) {
                Some(seat) => scores[usize::from(seat)] += 1.0,
                None => undecided += 1,
            }
        }
        Ok(Progress::Over(players.outcome(scores).with_figure(NO_MAJORITY, undecided)))
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        self.recorder =
            Some(FrameRecorder::new(self.engine.code_table(), self.engine.world().clone(), frames));
    }

    fn digest(&self) -> u64 {
        self.world().digest()
    }
}
