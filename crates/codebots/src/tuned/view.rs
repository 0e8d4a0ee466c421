//! Runs specialised code for one bot, without changing anything.

use super::conditions::{FAILS, Target, Test, Walked};
use super::specialiser::Specialiser;
use super::table::{Address, OPPONENT_REGISTERS, Registers};
use super::wrap;
use crate::LINES;
use crate::codebook::{Codebook, Id};
use crate::language::tree::{Variable, Whose};
use crate::walker::{MOST_REFERENCES, Walk};
use crate::world::{WINDOW, World};

/// What a bot sees in its turn.
pub(super) struct View {
    pub(super) registers: Registers,
    /// By [`Whose`]. With no opponent, no specialised code reads the second.
    bots: [usize; 2],
    offsets: [u8; 2],
    pub(super) marks: u64,
    references_left: u8,
}

/// For each length of a run, the lines of a window that count.
const RUN_MASKS: [[Id; WINDOW]; WINDOW + 1] = {
    let mut masks = [[0; WINDOW]; WINDOW + 1];
    let mut length = 0;
    while length < WINDOW {
        masks[length + 1] = masks[length];
        masks[length + 1][length] = Id::MAX;
        length += 1;
    }
    masks
};

impl View {
    /// `draw` is the bot's new E.
    #[inline(always)]
    pub(super) fn new(world: &World, actor: usize, opponent: Option<usize>, draw: u8) -> Self {
        let me = &world.bots[actor];
        let mut registers = Registers::default();
        registers[..4].copy_from_slice(&me.variables[..4]);
        registers[Variable::E as usize] = draw;
        let mut offset = 0;
        if let Some(opponent) = opponent {
            let opponent = &world.bots[opponent];
            offset = opponent.offset;
            let seen = &mut registers[OPPONENT_REGISTERS..][..5];
            seen.copy_from_slice(&opponent.variables);
            seen[Variable::C as usize] = wrap(opponent.get(Variable::C) + LINES as u8 - offset);
        }
        Self {
            registers,
            bots: [actor, opponent.unwrap_or(actor)],
            offsets: [0, offset],
            marks: me.marks,
            references_left: MOST_REFERENCES,
        }
    }

    #[inline(always)]
    pub(super) fn bot(&self, whose: Whose) -> usize {
        self.bots[whose as usize]
    }

    /// The real line that the bot knows as `line`.
    #[inline(always)]
    pub(super) fn shifted(&self, whose: Whose, line: u8) -> u8 {
        wrap(line + self.offsets[whose as usize])
    }

    #[inline(always)]
    pub(super) fn line(&self, code: &Specialiser, address: &Address) -> u8 {
        self.shifted(address.whose, code.tables.get(address.line, &self.registers))
    }

    #[inline(always)]
    pub(super) fn read(&self, world: &World, code: &Specialiser, address: &Address) -> Id {
        world.bots[self.bot(address.whose)].code.get(address.part, self.line(code, address))
    }

    /// Follows a decision graph to its verdict.
    #[inline(always)]
    pub(super) fn decide(
        &mut self,
        book: &Codebook,
        world: &World,
        code: &Specialiser,
        root: Target,
    ) -> Target {
        let mut target = root;
        while let Some(node) = code.graphs.node(target) {
            let answer = match &node.test {
                &Test::Holds(table) => code.tables.get(table, &self.registers) != 0,
                Test::SameCode(left, right) => {
                    self.read(world, code, left) == self.read(world, code, right)
                }
                &Test::SameRun { part, places, length } => {
                    let [left, right] = places.map(|(whose, line)| {
                        world.bots[self.bot(whose)].code.window(part, self.shifted(whose, line))
                    });
                    let mask = &RUN_MASKS[usize::from(length)];
                    (0..WINDOW).fold(0, |differs, at| differs | (left[at] ^ right[at]) & mask[at])
                        == 0
                }
                Test::Marked(bit) => self.marks >> bit & 1 != 0,
                &Test::Walk { tree, this } => {
                    let condition = match tree {
                        Walked::Fragment(index) => &code.graphs.fragments[index as usize],
                        Walked::Whole(id) => &book.conditions[usize::from(id)].tree,
                    };
                    match self.walk(book, world, |walk| walk.test(condition, this)) {
                        Some(answer) => answer,
                        None => return FAILS,
                    }
                }
            };
            target = if answer { node.yes } else { node.no };
        }
        target
    }

    /// Hands the walker this bot's marks and what is left of its references.
    #[inline(always)]
    pub(super) fn walk<T>(
        &mut self,
        book: &Codebook,
        world: &World,
        run: impl FnOnce(&mut Walk) -> T,
    ) -> T {
        let (actor, marks, references_left) =
            (self.bot(Whose::Own), self.marks, self.references_left);
        let mut walk = Walk { book, world, actor, marks, references_left };
        let result = run(&mut walk);
        self.references_left = walk.references_left;
        result
    }
}
