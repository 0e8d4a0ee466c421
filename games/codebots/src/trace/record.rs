//! Plays a match on the interpreter, and notes all that touches one bot.

use hilltop_engine::text::unknown;
use hilltop_engine::{MatchSpec, SetupError, Subject};

use super::{BotTrace, Lines, MAX_TURNS, Opponent, Step, Write};
use crate::bot::Bot;
use crate::code::Id;
use crate::code_table::CodeTable;
use crate::interpreter::{play_bot, test_all};
use crate::language::pretty_print;
use crate::language::tree::{Part, Variable};
use crate::provenance::Provenance;
use crate::setup::set_up;
use crate::world::{Effect, World};
use crate::{LINES, reduce};

pub(super) fn trace_bot(
    spec: &MatchSpec,
    subject: &Subject,
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Option<BotTrace>, SetupError> {
    let ((code_table, world, mut rng), turns) = (set_up(spec)?, spec.rules.number("turns")?);
    let names = spec.seats.iter().map(|entry| entry.name().into()).collect();
    let draw = &mut |draws: &mut [u8]| rng.fill_below::<{ LINES as u8 }>(draws);
    record(Position { names, code_table, world, turns }, subject, draw, is_wanted)
}

/// Where a trace begins, and how long it is.
pub(crate) struct Position {
    pub(crate) names: Vec<String>,
    pub(crate) code_table: CodeTable,
    pub(crate) world: World,
    pub(crate) turns: u32,
}

/// `draw` gives each bot's E for a turn.
pub(crate) fn record(
    Position { names, code_table, mut world, turns }: Position,
    subject: &Subject,
    draw: &mut dyn FnMut(&mut [u8]),
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Option<BotTrace>, SetupError> {
    if turns > MAX_TURNS {
        return Err(SetupError::new(format!(
            "a trace has at most {MAX_TURNS} turns; lower `turns`"
        )));
    }
    let mut trace = BotTrace::begin(names, &code_table, &world, subject)?;
    let (mut provenance, mut draws) =
        (Provenance::new(&code_table, &world), vec![0; world.bots.len()]);
    let mut suffered = Vec::new();
    for turn in 1..=turns {
        if !is_wanted() {
            return Ok(None);
        }
        draw(&mut draws);
        for (actor, &draw) in draws.iter().enumerate() {
            let step = (actor == trace.bot).then(|| observe(&code_table, &mut world, actor, draw));
            let result = play_bot(&code_table, &mut world, actor, draw);
            if let Some(step) = step {
                let (did, suffered) =
                    (trace.describe_effect(result.effect, &world), std::mem::take(&mut suffered));
                trace.steps.push(Step { line: result.line, did, suffered, ..step });
            } else if let Effect::SetVariable { bot, variable, value } = result.effect
                && bot == trace.bot
            {
                suffered.push(format!("{} set its {variable:?} to {value}", trace.name(actor)));
            }
            if let Some(place) = provenance.record(result).filter(|place| place.bot == trace.bot) {
                trace.writes.push(Write {
                    turn,
                    seen: trace.steps.len(),
                    writer: actor,
                    writer_line: result.line,
                    part: place.part,
                    line: place.line,
                    id: world.bots[place.bot].code.get(place.part, place.line),
                    origin: provenance.origin(place).entry,
                });
            }
        }
        world.turn += 1;
    }
    Ok(Some(trace))
}

/// What the bot finds as its turn begins.
fn observe(code_table: &CodeTable, world: &mut World, actor: usize, draw: u8) -> Step {
    world.bots[actor].variables[Variable::E as usize] = draw;
    let me = &world.bots[actor];
    let opponent = world.grid.neighbour(me, me.facing()).map(|bot| {
        let other = &world.bots[bot];
        let offset = other.offset;
        Opponent { bot, offset, variables: variables(other, offset), code: lines(other, offset) }
    });
    let letter = |value: Option<bool>| value.map_or('x', |holds| if holds { 't' } else { 'f' });
    Step {
        at: [me.cell % world.width, me.cell / world.width],
        variables: variables(me, 0),
        values: test_all(code_table, world, actor).into_iter().map(letter).collect(),
        line: 0,
        did: String::new(),
        suffered: Vec::new(),
        opponent,
    }
}

fn variables(bot: &Bot, offset: u8) -> [u8; 5] {
    let [a, b, c, d, e, ..] = bot.variables;
    [a, b, reduce(i32::from(c) - i32::from(offset)), d, e]
}

fn lines(bot: &Bot, offset: u8) -> Lines {
    Part::BOTH
        .map(|part| std::array::from_fn(|line| bot.code.get(part, reduce(line as u8 + offset))))
}

impl BotTrace {
    fn begin(
        names: Vec<String>,
        code_table: &CodeTable,
        world: &World,
        subject: &Subject,
    ) -> Result<Self, SetupError> {
        let entries: Vec<_> = world.bots.iter().map(|bot| bot.entry).collect();
        let first_of =
            |name: &str| entries.iter().position(|&entry| names[usize::from(entry)] == name);
        let bot = match subject {
            Subject::First => first_of(&names[0]).unwrap_or_default(),
            Subject::Unit(unit) => *unit as usize,
            Subject::Entry(name) => first_of(name).ok_or_else(|| {
                let playing =
                    names.iter().map(String::as_str).filter(|name| first_of(name).is_some());
                SetupError::new(unknown("entry", name, &Vec::from_iter(playing)))
            })?,
        };
        let me = world.bots.get(bot).ok_or_else(|| {
            SetupError::new(format!("there is no bot {bot}; they are 0 to {}", entries.len() - 1))
        })?;
        let actions = code_table.flag_owners.iter().enumerate().map(|(id, owner)| match owner {
            Some(owner) => format!("Flag of {}", names[usize::from(*owner)]),
            None => pretty_print(code_table.text(Part::Action, id as Id)),
        });
        let conditions =
            code_table.conditions.iter().map(|condition| pretty_print(&condition.text));
        let (texts, steps, writes) =
            ([actions.collect(), conditions.collect()], Vec::new(), Vec::new());
        Ok(Self { bot, entries, names, texts, code: lines(me, 0), start: me.start, steps, writes })
    }

    /// What the followed bot did, in words.
    fn describe_effect(&self, effect: Effect, world: &World) -> String {
        match effect {
            Effect::Nothing => "nothing happens".into(),
            Effect::Move => {
                let way =
                    ["north", "east", "south", "west"][usize::from(world.bots[self.bot].facing())];
                format!("it moves {way}")
            }
            Effect::SetVariable { bot, variable, value } if bot == self.bot => {
                format!("it sets its {variable:?} to {value}")
            }
            Effect::SetVariable { bot, variable, value } => {
                format!("it sets {variable:?} of {} to {value}", self.name(bot))
            }
            Effect::SetCode { bot, part, line, id } => {
                let half = if part == Part::Action { "line" } else { "condition" };
                let seen = reduce(i32::from(line) - i32::from(world.bots[bot].offset));
                let place = match bot == self.bot {
                    true => format!("its own {half} {line}"),
                    false => {
                        format!("{half} {line} of {}, which it sees as {seen}", self.name(bot))
                    }
                };
                format!("it writes `{}` to {place}", self.texts[part as usize][usize::from(id)])
            }
        }
    }

    pub(super) fn name(&self, bot: usize) -> String {
        format!("bot {bot} ({})", self.names[usize::from(self.entries[bot])])
    }
}
