//! Runs decision graphs for one bot, without changing anything.

use super::digit::wrap;
use super::graph::{Node, RareTest, Target, Test};
use super::table::{Address, Register, Registers};
use crate::LINES;
use crate::bot::Bot;
use crate::code::{Id, WINDOW};
use crate::language::tree::{Variable, Whose};

/// What a bot sees in its turn.
pub(super) struct View<'a> {
    pub(super) me: &'a Bot,
    /// With no opponent this is the bot itself, and no specialised code reads it.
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

    /// The opponent's real line that is known here as `line`.
    #[inline(always)]
    pub(super) fn shifted(&self, line: u8) -> u8 {
        wrap(line + self.opponent.offset)
    }

    /// The bot, and its real line that is known here as `line`.
    #[inline(always)]
    pub(super) fn locate(&self, whose: Whose, line: u8) -> (&'a Bot, u8) {
        if whose == Whose::Own { (self.me, line) } else { (self.opponent, self.shifted(line)) }
    }

    #[inline(always)]
    pub(super) fn read(&self, address: &Address) -> Id {
        let (bot, line) = self.locate(address.whose, address.line.get(&self.registers));
        bot.code.get(address.part, line)
    }

    /// Follows `nodes` from `target` to an end. `rare` is given a test and its line.
    #[inline(always)]
    pub(super) fn decide(
        &self,
        nodes: &[Node],
        mut target: Target,
        mut rare: impl FnMut(&RareTest, u8) -> Option<bool>,
    ) -> Target {
        let (own_code, their_code) = (&self.me.code, &self.opponent.code);
        while let Some(node) = nodes.get(target as usize) {
            let next = |answer: bool| if answer { node.next[1] } else { node.next[0] };
            target = match node.test {
                Test::Facing { part, ref own, ref theirs } => {
                    let theirs = self.shifted(theirs.get(&self.registers));
                    next(
                        own_code.get(part, own.get(&self.registers))
                            == their_code.get(part, theirs),
                    )
                }
                Test::Run { part, own, theirs, ref counted } => {
                    let (left, right) = (
                        own_code.window(part, own as u8),
                        their_code.window(part, self.shifted(theirs as u8)),
                    );
                    // Written so that the compiler turns it into a few vector instructions.
                    let mut differs = 0;
                    for at in 0..WINDOW {
                        differs |= (left[at] ^ right[at]) & counted[at];
                    }
                    next(differs == 0)
                }
                Test::Rare(RareTest::Own { part, lines: [left, right] }) => {
                    next(own_code.get(part, left as u8) == own_code.get(part, right as u8))
                }
                Test::Rare(ref test) => rare(test, node.this).map_or(node.failure, next),
            };
        }
        target
    }
}
