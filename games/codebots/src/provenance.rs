//! Follows code from bot to bot. A [`World`] knows only what each line says, and not who wrote it.

use crate::LINES;
use crate::code_table::{CodeTable, Seat};
use crate::interpreter::ActionResult;
use crate::language::tree::Part;
use crate::world::{Effect, World};

/// A line of an entry's program as it was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) entry: Seat,
    /// The first of its lines that says the same.
    pub(crate) line: u8,
}

/// Half of a line of one bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) bot: usize,
    pub(crate) part: Part,
    pub(crate) line: u8,
}

/// For each bot, by part and line.
#[derive(Clone)]
pub(crate) struct Provenance(Vec<[[Origin; LINES]; 2]>);

impl Provenance {
    pub(crate) fn new(code_table: &CodeTable, world: &World) -> Self {
        let origins = |entry: Seat, part| {
            let (code, _) = &code_table.programs[usize::from(entry)];
            std::array::from_fn(|line| {
                let (line, id) = (line as u8, code.get(part, line as u8));
                let first = (0..line).find(|&earlier| code.get(part, earlier) == id);
                Origin { entry, line: first.unwrap_or(line) }
            })
        };
        let bots = world.bots.iter();
        Self(bots.map(|bot| Part::BOTH.map(|part| origins(bot.entry, part))).collect())
    }

    pub(crate) fn origin(&self, Place { bot, part, line }: Place) -> Origin {
        self.0[bot][part as usize][usize::from(line)]
    }

    /// Gives the place that `result` changed. Copying code over the same code changes nothing.
    pub(crate) fn record(&mut self, result: ActionResult) -> Option<Place> {
        let (Effect::SetCode { bot, part, line, .. }, from) = (result.effect, result.copied_from?)
        else {
            return None;
        };
        let origin = self.origin(Place { bot: from.bot, part, line: from.line });
        self.0[bot][part as usize][usize::from(line)] = origin;
        Some(Place { bot, part, line })
    }
}
