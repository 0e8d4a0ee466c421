//! Runs decision graphs for one bot, without changing anything.

use super::graph::{FAILS, Graph, RareTest, Target, Test};
use super::table::{Address, Register, Registers};
use super::wrap;
use crate::LINES;
use crate::codebook::Id;
use crate::language::tree::{Part, Variable, Whose};
use crate::walker::Walk;
use crate::world::{Bot, WINDOW};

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
        view.registers[Register::OpponentC as usize] = wrap(opponent.get(Variable::C) + LINES as u8 - opponent.offset);
        view
    }

    /// The bot, and the real line that is known here as its line `line`.
    #[inline(always)]
    pub(super) fn locate(&self, whose: Whose, line: u8) -> (&'a Bot, u8) {
        let (bot, offset) = if whose == Whose::Own { (self.me, 0) } else { (self.opponent, self.opponent.offset) };
        (bot, wrap(line + offset))
    }

    #[inline(always)]
    pub(super) fn read(&self, address: &Address) -> Id {
        let (bot, line) = self.locate(address.whose, address.line.get(&self.registers));
        bot.code.get(address.part, line)
    }

    /// Follows the graph of a condition on line `this` to its verdict.
    #[inline(always)]
    pub(super) fn decide(&self, graph: &Graph, pattern: usize, this: u8, walk: &mut Walk) -> Target {
        let mut target = graph.roots[pattern];
        while let Some(node) = graph.nodes.get(usize::from(target)) {
            let answer = match node.test {
                Test::Facing { part, ref own, ref theirs } => {
                    let (opponent, line) = self.locate(Whose::Opponent, theirs.get(&self.registers));
                    self.me.code.get(part, own.get(&self.registers)) == opponent.code.get(part, line)
                }
                Test::Run { part, places: [left, right], length } => {
                    same_run(self.window(part, left), self.window(part, right), length)
                }
                Test::Rare(ref test) => match self.test_rare(test, this, walk) {
                    Some(answer) => answer,
                    None => return FAILS,
                },
            };
            target = node.next[usize::from(answer)];
        }
        target
    }

    #[inline(always)]
    fn window(&self, part: Part, (whose, line): (Whose, u8)) -> &'a [Id] {
        let (bot, line) = self.locate(whose, line);
        bot.code.window(part, line)
    }

    #[inline(never)]
    fn test_rare(&self, test: &RareTest, this: u8, walk: &mut Walk) -> Option<bool> {
        match test {
            RareTest::Same([left, right]) => Some(self.read(left) == self.read(right)),
            RareTest::Holds(table) => Some(table.get(&self.registers) != 0),
            RareTest::Marked(mark) => Some(walk.marks & mark != 0),
            RareTest::Walk(Some(fragment)) => walk.test(fragment, this),
            RareTest::Walk(None) => {
                let id = self.me.code.get(Part::Condition, this);
                walk.test(&walk.book.conditions[usize::from(id)].tree, this)
            }
        }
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
