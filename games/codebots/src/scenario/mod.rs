//! Reads and plays scenarios. `docs/scenarios.md` describes them.

mod format;
mod validate;

use hilltop_engine::scenario::{self, Problem, ReadProgram, Verdict};
use hilltop_engine::text::{decode, refuse_fence, shorten, unknown};
use hilltop_engine::{Diagnostic, SetupError, Subject, Trace};
use serde_json::json;

use self::format::{BotState, LineState, ProgramText, Setup, Snapshot};
use crate::LINES;
use crate::bot::Bot;
use crate::code::Code;
use crate::code_table::{CodeTable, Seat};
use crate::edition::Edition;
use crate::language::load;
use crate::language::tree::{Part, Program};
use crate::limits::MAX_SOURCE;
use crate::optimized::Engine;
use crate::trace::record::{Position, record};
use crate::world::World;

/// A scenario that is ready to play.
#[derive(Debug)]
struct Scenario {
    setup: Setup,
    /// The programs, in the order of their names, as each edition loads them.
    editions: Vec<(Edition, Vec<Program>)>,
}

/// Reads the scenarios in a file. `read_program` gives the bytes of a `{"file": PATH}` program.
pub(crate) fn parse(
    file: &[u8],
    read_program: ReadProgram,
) -> Result<Vec<Box<dyn scenario::Scenario>>, Vec<Problem>> {
    let text = decode(file).map_err(|error| vec![error.into()])?.text;
    refuse_fence(&text).map_err(|error| vec![error.into()])?;
    let (mut scenarios, mut problems, mut bytes_left) =
        (Vec::new(), Vec::new(), MAX_PROGRAM_BYTES_PER_FILE);
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<Setup>();
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        match stream.next() {
            None => break,
            Some(Err(error)) => problems.push(json_error(&error, &text).into()),
            Some(Ok(setup)) => {
                let name = shorten(&setup.name, 100).into_owned();
                let error = |message: String| {
                    Diagnostic::error(format!("scenario `{name}`: {message}"))
                        .at(&text, start..start + 1)
                };
                match Scenario::prepare(setup, read_program, &mut bytes_left) {
                    Ok(scenario) => scenarios.push(Box::new(scenario) as _),
                    Err((message, inside)) => {
                        problems.extend([error(message).into()].into_iter().chain(inside))
                    }
                }
            }
        }
        if problems.len() >= MAX_PROBLEMS
            || bytes_left == 0
            || text[start..].len() == text[stream.byte_offset()..].len()
        {
            break;
        }
    }
    if scenarios.is_empty() && problems.is_empty() {
        problems.push(Diagnostic::error("the file holds no scenario").into());
    }
    if problems.is_empty() { Ok(scenarios) } else { Err(problems) }
}

const MAX_PROBLEMS: usize = 50;
/// For all the programs of a file, which are held at once.
const MAX_PROGRAM_BYTES_PER_FILE: usize = 2 * MAX_SOURCE;
/// A shorter program counts as this long.
const MIN_PROGRAM_BYTES: usize = 512;

fn json_error(error: &serde_json::Error, text: &str) -> Diagnostic {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    Diagnostic::error(message).at_line(text, error.line(), error.column()).with_lookalike_hint()
}

impl scenario::Scenario for Scenario {
    fn play(&self) -> Vec<Verdict> {
        let verdicts = self.editions.iter().map(|(edition, programs)| {
            let checks = self.snapshots(*edition, programs);
            Verdict::new(
                self.setup.name.clone(),
                edition.name(),
                json!(checks),
                self.difference(&checks),
            )
        });
        verdicts.collect()
    }

    fn name(&self) -> &str {
        &self.setup.name
    }

    fn trace(
        &self,
        edition: Option<&str>,
        subject: &Subject,
    ) -> Result<Box<dyn Trace>, SetupError> {
        let found =
            self.editions.iter().find(|(own, _)| edition.is_none_or(|name| name == own.name()));
        let (edition, programs) = found.ok_or_else(|| {
            let own = Vec::from_iter(self.editions.iter().map(|(own, _)| own.name()));
            SetupError::new(unknown("edition of this scenario", edition.unwrap_or_default(), &own))
        })?;
        let ((code_table, world), mut state) = (self.set_up(*edition, programs), self.setup.e_seed);
        let turns = self.setup.checks.last().map_or(0, |check| check.turn).max(1);
        let position = Position {
            names: self.setup.programs.keys().cloned().collect(),
            code_table,
            world,
            turns,
        };
        let trace = record(position, subject, &mut |draws| draw(&mut state, draws), &mut || true)?;
        Ok(Box::new(trace.ok_or_else(|| SetupError::new("the trace was stopped"))?))
    }
}

impl Scenario {
    /// An error is a message about the scenario, and the problems inside its program, if any.
    fn prepare(
        setup: Setup,
        read_program: ReadProgram,
        bytes_left: &mut usize,
    ) -> Result<Self, (String, Vec<Problem>)> {
        let editions = validate::validate(&setup).map_err(|message| (message, Vec::new()))?;
        let mut editions: Vec<_> =
            editions.into_iter().map(|edition| (edition, Vec::new())).collect();
        for (name, text) in &setup.programs {
            let (label, bytes) = match text {
                ProgramText::Inline(text) => (format!("program {name}"), text.clone().into_bytes()),
                ProgramText::File { file } => {
                    (file.clone(), read_program(file).map_err(|message| (message, Vec::new()))?)
                }
            };
            *bytes_left = bytes_left.saturating_sub(bytes.len().max(MIN_PROGRAM_BYTES));
            if *bytes_left == 0 {
                return Err((
                    "the file's programs pass 8 MiB here; split the file".into(),
                    Vec::new(),
                ));
            }
            for (edition, programs) in &mut editions {
                let loaded = load(&bytes, *edition);
                programs.push(loaded.program.ok_or_else(|| {
                    let errors = loaded.diagnostics.into_iter().filter(Diagnostic::is_error);
                    let inside =
                        errors.map(|diagnostic| Problem::in_program(label.clone(), diagnostic));
                    (
                        format!("program `{name}` does not load in `{}`", edition.name()),
                        inside.collect(),
                    )
                })?);
            }
        }
        Ok(Self { setup, editions })
    }

    fn set_up(&self, edition: Edition, programs: &[Program]) -> (CodeTable, World) {
        let setup = &self.setup;
        let names: Vec<_> = setup.programs.keys().collect();
        let code_table = CodeTable::new(programs, edition);
        let bots = setup.bots.iter().map(|bot| {
            let entry = names.partition_point(|&name| *name < bot.program) as Seat;
            Bot::new(
                &code_table,
                entry,
                bot.x + bot.y * setup.width,
                bot.offset as u8,
                [bot.d as u8, 0],
            )
        });
        let world = World::new(setup.width, setup.height, bots.collect());
        (code_table, world)
    }

    fn snapshots(&self, edition: Edition, programs: &[Program]) -> Vec<Snapshot> {
        let (setup, (code_table, world)) = (&self.setup, self.set_up(edition, programs));
        let names: Vec<_> = setup.programs.keys().collect();
        let mut engine = Engine::new(code_table, world);

        let mut state = setup.e_seed;
        let mut draws = vec![0; setup.bots.len()];
        let mut snapshots = Vec::new();
        for check in &setup.checks {
            while engine.world().turn < check.turn {
                draw(&mut state, &mut draws);
                engine.play_turn(&draws);
            }
            let bots = engine
                .world()
                .bots
                .iter()
                .map(|bot| bot_state(bot, setup.width, engine.code_table(), &names));
            snapshots.push(Snapshot { turn: check.turn, bots: bots.collect() });
        }
        snapshots
    }

    fn difference(&self, snapshots: &[Snapshot]) -> Option<String> {
        self.setup.checks.iter().zip(snapshots).find_map(|(check, snapshot)| {
            let (turn, listed, present) = (check.turn, check.bots.len(), snapshot.bots.len());
            if listed != present {
                return Some(format!(
                    "after turn {turn}, the check lists {listed} of the {present} bots"
                ));
            }
            check.bots.iter().zip(&snapshot.bots).enumerate().find_map(
                |(index, (expected, state))| {
                    let (program, difference) =
                        (&self.setup.bots[index].program, expected.difference(state)?);
                    Some(format!("after turn {turn}, bot {index} ({program}): {difference}"))
                },
            )
        })
    }
}

/// Each bot's E for one turn, from the generator that scenarios are written against.
fn draw(state: &mut u64, draws: &mut [u8]) {
    draws.fill_with(|| {
        *state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        ((*state >> 16) % LINES as u64) as u8
    });
}

fn bot_state(bot: &Bot, width: u32, code_table: &CodeTable, names: &[&String]) -> BotState {
    let name = |seat: Seat| names[usize::from(seat)].clone();
    let line_state = |code: &Code, line| {
        let action = code.get(Part::Action, line);
        LineState {
            cond: code_table.text(Part::Condition, code.get(Part::Condition, line)).into(),
            action: code_table.text(Part::Action, action).into(),
            flag_owner: code_table.flag_owners[usize::from(action)].map(name),
        }
    };
    let (original, _) = &code_table.programs[usize::from(bot.entry)];
    let lines = (0..LINES as u8).map(|line| (line, line_state(&bot.code, line)));
    BotState {
        x: bot.cell % width,
        y: bot.cell / width,
        vars: std::array::from_fn(|variable| bot.variables[variable]),
        changed: lines.filter(|(line, state)| *state != line_state(original, *line)).collect(),
        majority: bot.majority(code_table).map(name),
    }
}
