//! The engine that contests use. It plays exactly as [`walker`] does.
//!
//! Each (code, line) pair is specialised once: numbers become tables, and a condition becomes a
//! decision graph for each pattern of neighbours. Each bot keeps masks of the lines that can fire
//! under each pattern, so a scan looks at those alone. What is too rare to be worth specialising
//! is handed to the walker, piece by piece.

mod conditions;
mod filter;
mod specialiser;
mod table;
mod view;

use self::conditions::{FAILS, Graphs, PATTERNS, TRUE};
use self::filter::Filter;
use self::specialiser::{DEFAULT_BUDGET, MOVE, NOTHING, Specialiser, Step};
use self::table::{Site, Tables};
use self::view::View;
use crate::codebook::{Codebook, Id};
use crate::language::tree::{Condition, Part, Variable, Whose};
use crate::world::{Effect, World};
use crate::{LINES, walker};

/// Reduces a sum of two line numbers with no division.
#[inline(always)]
fn wrap(line: u8) -> u8 {
    line.min(line.wrapping_sub(LINES as u8))
}

/// Whether `condition`, on `line`, holds in every position after the first turn.
pub(crate) fn is_always_true(condition: &Condition, line: u8) -> bool {
    Graphs::default().build(condition, line, &mut Tables::default()) == [TRUE; PATTERNS]
}

pub(crate) struct Engine {
    book: Codebook,
    world: World,
    code: Specialiser,
    /// One for each bot.
    filters: Vec<Filter>,
    /// For each cell, a bit for each direction in which a bot stands.
    neighbours: Vec<u8>,
    /// The `If`s that the acting bot has entered. Kept here to save allocating.
    entered: Vec<Id>,
}

impl Engine {
    /// `world` is at the start of a game.
    pub(crate) fn new(book: Codebook, world: World) -> Self {
        Self::with_budget(book, world, DEFAULT_BUDGET)
    }

    fn with_budget(book: Codebook, world: World, budget: usize) -> Self {
        let code = Specialiser::new(&book, budget);
        Self { book, world, code, filters: Vec::new(), neighbours: Vec::new(), entered: Vec::new() }
    }

    pub(crate) fn book(&self) -> &Codebook {
        &self.book
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// Plays one turn of the game. `draws` holds each bot's new E.
    pub(crate) fn play_turn(&mut self, draws: &[u8]) {
        // The first turn is walked, which lets all specialised code take `Start` as false.
        if self.world.turn == 0 {
            walker::play_turn(&self.book, &mut self.world, draws);
            return self.index_world();
        }
        for (actor, &draw) in draws.iter().enumerate() {
            let bot = &self.world.bots[actor];
            let (cell, facing) = (bot.cell, bot.facing());
            let pattern = (usize::from(self.neighbours[cell as usize]) * 0x11) >> facing & 15;
            if pattern & 1 == 0 {
                self.play_bot(actor, None, pattern, draw);
            } else {
                self.play_bot(actor, self.world.neighbour(cell, facing), pattern, draw);
            }
        }
        self.world.turn += 1;
    }

    fn index_world(&mut self) {
        self.filters = vec![Filter::default(); self.world.bots.len()];
        self.neighbours = vec![0; self.world.around.len()];
        for bot in 0..self.world.bots.len() {
            self.toggle_neighbours(self.world.bots[bot].cell);
            for line in 0..LINES as u8 {
                self.install(bot, line, self.world.bots[bot].code.get(Part::Condition, line));
            }
        }
    }

    #[inline(always)]
    fn play_bot(&mut self, actor: usize, opponent: Option<usize>, pattern: usize, draw: u8) {
        const C: usize = Variable::C as usize;
        let mut view = View::new(&self.world, actor, opponent, draw);
        self.world.bots[actor].variables[Variable::E as usize] = draw;
        let line = self.scan(&mut view, actor, pattern);

        let bot = &mut self.world.bots[actor];
        bot.variables[C] = line;
        bot.marks = 0;
        view.registers[C] = line;

        let action = bot.code.get(Part::Action, line);
        match self.code.action(
            &self.book,
            action,
            Site { this: line, has_opponent: opponent.is_some() },
        ) {
            NOTHING => {}
            MOVE => self.apply(actor, Effect::Move),
            step => match *self.code.step(step) {
                Step::If { .. } | Step::Walk => self.act_slowly(&mut view, action, line, pattern),
                _ => self.copy(&view, step),
            },
        }

        let counter = &mut self.world.bots[actor].variables[C];
        *counter = wrap(*counter + 1);
    }

    /// The line to run: the first whose condition is true, or else line C.
    #[inline(always)]
    fn scan(&self, view: &mut View, actor: usize, pattern: usize) -> u8 {
        let bot = &self.world.bots[actor];
        let masks = self.filters[actor].masks(pattern);
        let mut candidates = masks.may_fire;
        while candidates != 0 {
            let place = candidates.trailing_zeros();
            let line = wrap(bot.start + place as u8);
            if masks.surely_fires >> place & 1 != 0 {
                return line;
            }
            let root = self.code.roots(bot.code.get(Part::Condition, line), line)[pattern];
            if view.decide(&self.book, &self.world, &self.code, root) == TRUE {
                return line;
            }
            candidates &= candidates - 1;
        }
        bot.get(Variable::C)
    }

    #[inline(always)]
    fn copy(&mut self, view: &View, step: specialiser::StepId) {
        let actor = view.bot(Whose::Own);
        match *self.code.step(step) {
            Step::CopyNumber { from, whose, variable } => {
                let value = self.code.tables.get(from, &view.registers);
                let value =
                    if variable == Variable::C { view.shifted(whose, value) } else { value };
                self.apply(actor, Effect::SetVariable { bot: view.bot(whose), variable, value });
            }
            Step::CopyCode { ref from, ref to } => {
                let (id, line) =
                    (view.read(&self.world, &self.code, from), view.line(&self.code, to));
                self.apply(
                    actor,
                    Effect::SetCode { bot: view.bot(to.whose), part: to.part, line, id },
                );
            }
            Step::If { .. } | Step::Walk => {}
        }
    }

    /// Follows a chain of `If`s, and runs what has to be walked.
    #[inline(never)]
    fn act_slowly(&mut self, view: &mut View, mut action: Id, mut this: u8, pattern: usize) {
        let actor = view.bot(Whose::Own);
        view.marks &= self.book.marks_visible_to_if;
        self.entered.clear();
        loop {
            let step = match self.code.action(
                &self.book,
                action,
                Site { this, has_opponent: pattern & 1 != 0 },
            ) {
                NOTHING => return,
                MOVE => return self.apply(actor, Effect::Move),
                step => step,
            };
            match *self.code.step(step) {
                Step::CopyNumber { .. } | Step::CopyCode { .. } => return self.copy(view, step),
                Step::Walk => {
                    let effect = view.walk(&self.book, &self.world, |walk| {
                        walk.act(action, this, &mut self.entered)
                    });
                    return self.apply(actor, effect.unwrap_or(Effect::Nothing));
                }
                Step::If { .. } if self.entered.contains(&action) => return,
                Step::If { test, branches } => {
                    self.entered.push(action);
                    let root = self.code.tests[test as usize][pattern];
                    let verdict = view.decide(&self.book, &self.world, &self.code, root);
                    let branch =
                        branches[usize::from(verdict == TRUE)].filter(|_| verdict != FAILS);
                    let Some(branch) = branch else { return };
                    action = view.read(&self.world, &self.code, &branch);
                    this = self.code.tables.get(branch.line, &view.registers);
                }
            }
        }
    }

    /// Changes the world, and keeps the filters and the neighbour masks in step with it.
    #[inline(always)]
    fn apply(&mut self, actor: usize, effect: Effect) {
        match effect {
            Effect::Move => {
                self.toggle_neighbours(self.world.bots[actor].cell);
                self.world.apply(actor, effect);
                self.toggle_neighbours(self.world.bots[actor].cell);
            }
            Effect::SetCode { bot, part: Part::Condition, line, id } => {
                self.install(bot, line, id);
                self.world.apply(actor, effect);
            }
            _ => self.world.apply(actor, effect),
        }
    }

    #[inline]
    fn install(&mut self, bot: usize, line: u8, condition: Id) {
        let roots = self.code.condition(&self.book, condition, line);
        self.filters[bot].install(self.world.bots[bot].start, line, roots);
    }

    /// Tells the four cells round `cell` that a bot has come or gone.
    #[inline(always)]
    fn toggle_neighbours(&mut self, cell: u32) {
        for (direction, next) in self.world.around[cell as usize].into_iter().enumerate() {
            self.neighbours[next as usize] ^= 1 << (direction ^ 2);
        }
    }
}

#[cfg(test)]
mod tests;
