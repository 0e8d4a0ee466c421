//! Runs decision graphs for one bot, without changing anything.

use super::digit::wrap;
use super::graph::{FAILS, Graph, RareTest, Target, Test};
use super::table::{Address, Register, Registers};
use crate::LINES;
use crate::codebook::{Codebook, Id};
use crate::language::tree::{Part, Variable, Whose};
use crate::walker::Walk;
use crate::world::{Bot, Grid, WINDOW};

/// What a bot sees in its turn.
pub(super) struct View<'a> {
    me: &'a Bot,
    /// With no opponent this is some other bot, which no specialised code reads.
    opponent: &'a Bot,
    pub(super) registers: Registers,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn new(me: &'a Bot, opponent: &'a Bot) -> Self {
        let mut registers = Registers::default();
        let (own, seen) = registers.split_at_mut(Register::OpponentA as usize);
        own.copy_from_slice(&me.variables);
        seen.copy_from_slice(&opponent.variables);
        let mut view = Self { me, opponent, registers };
        view.registers[Register::OpponentC as usize] =
            wrap(opponent.get(Variable::C) + LINES as u8 - opponent.offset);
        view
    }

    /// The bot, and the real line that is known here as its line `line`.
    #[inline(always)]
    pub(super) fn locate(&self, whose: Whose, line: u8) -> (&'a Bot, u8) {
        let (bot, offset) =
            if whose == Whose::Own { (self.me, 0) } else { (self.opponent, self.opponent.offset) };
        (bot, wrap(line + offset))
    }

    #[inline(always)]
    pub(super) fn read(&self, address: &Address) -> Id {
        let (bot, line) = self.locate(address.whose, address.line.get(&self.registers));
        bot.code.get(address.part, line)
    }

    /// Follows the graph of a condition to its verdict.
    #[inline(always)]
    pub(super) fn decide(
        &self,
        graph: &Graph,
        pattern: usize,
        mut rare: impl FnMut(&RareTest) -> Option<bool>,
    ) -> Target {
        let mut target = graph.roots[pattern];
        while let Some(node) = graph.nodes.get(usize::from(target)) {
            let answer = match node.test {
                Test::Facing { part, ref own, ref theirs } => {
                    let (opponent, line) =
                        self.locate(Whose::Opponent, theirs.get(&self.registers));
                    self.me.code.get(part, own.get(&self.registers))
                        == opponent.code.get(part, line)
                }
                Test::Run { part, places: [left, right], length } => {
                    same_run(self.window(part, left), self.window(part, right), length)
                }
                Test::Rare(ref test) => match rare(test) {
                    Some(answer) => answer,
                    None => return FAILS,
                },
            };
            target = std::hint::select_unpredictable(answer, node.next[1], node.next[0]);
        }
        target
    }

    #[inline(always)]
    fn window(&self, part: Part, (whose, line): (Whose, u8)) -> &'a [Id] {
        let (bot, line) = self.locate(whose, line);
        bot.code.window(part, line)
    }
}

/// What only rare code needs to know about a bot's turn.
#[derive(Default)]
pub(super) struct Turn {
    pub(super) actor: usize,
    /// The bot's own marks, as `Modified` sees them.
    pub(super) marks: u64,
    pub(super) references_left: u8,
    /// The `If`s that it has entered.
    pub(super) entered: Vec<Id>,
}

impl Turn {
    #[inline(never)]
    pub(super) fn test(
        &mut self,
        test: &RareTest,
        view: &View,
        this: u8,
        book: &Codebook,
        grid: &Grid,
        bots: &[Bot],
    ) -> Option<bool> {
        let condition = match test {
            RareTest::Same([left, right]) => return Some(view.read(left) == view.read(right)),
            RareTest::Holds(table) => return Some(table.get(&view.registers) != 0),
            RareTest::Marked(mark) => return Some(self.marks & mark != 0),
            RareTest::Walk(Some(fragment)) => fragment,
            RareTest::Walk(None) => {
                &book.conditions[usize::from(view.me.code.get(Part::Condition, this))].tree
            }
        };
        self.walk(book, grid, bots, |walk, _| walk.test(condition, this))
    }

    pub(super) fn walk<T>(
        &mut self,
        book: &Codebook,
        grid: &Grid,
        bots: &[Bot],
        run: impl FnOnce(&mut Walk, &mut Vec<Id>) -> T,
    ) -> T {
        let Self { actor, marks, references_left, .. } = *self;
        let mut walk = Walk { book, grid, bots, first_turn: false, actor, marks, references_left };
        let result = run(&mut walk, &mut self.entered);
        self.references_left = walk.references_left;
        result
    }
}

/// Written so that the compiler turns it into a few vector instructions.
#[inline(always)]
fn same_run(left: &[Id], right: &[Id], length: u8) -> bool {
    static COUNTED: [[Id; WINDOW]; 2] = [[Id::MAX; WINDOW], [0; WINDOW]];
    let counted = &COUNTED.as_flattened()[WINDOW - usize::from(length)..][..WINDOW];
    let mut differs = 0;
    for at in 0..WINDOW {
        differs |= (left[at] ^ right[at]) & counted[at];
    }
    differs == 0
}
