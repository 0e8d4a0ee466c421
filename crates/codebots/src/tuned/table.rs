//! Folds a number into a table of its values, if it depends on at most two variables.

use rustc_hash::FxHashMap;

use crate::language::tree::{Number, Operator, Part, Slot, Variable, Whose};
use crate::{LINES, reduce};

/// A turn's variables: the bot's own from 0, and the opponent's, as it sees them, from 8.
/// The others hold 0.
pub(super) type Registers = [u8; 16];

pub(super) const OPPONENT_REGISTERS: usize = 8;
const ZERO_REGISTER: u8 = 7;

/// A function of up to two registers.
#[derive(Clone, Debug)]
pub(super) struct Table {
    registers: Vec<u8>,
    /// Indexed by the first register plus 24 times the second.
    values: Vec<i32>,
}

impl Table {
    fn constant(value: i32) -> Self {
        Self { registers: Vec::new(), values: vec![value] }
    }

    pub(super) fn variable(whose: Whose, variable: Variable) -> Self {
        let register = whose as usize * OPPONENT_REGISTERS + variable as usize;
        Self { registers: vec![register as u8], values: (0..LINES as i32).collect() }
    }

    pub(super) fn as_constant(&self) -> Option<i32> {
        self.registers.is_empty().then(|| self.values[0])
    }

    pub(super) fn map(&self, f: impl Fn(i32) -> i32) -> Self {
        let values = self.values.iter().map(|&value| f(value)).collect();
        Self { registers: self.registers.clone(), values }.simplified()
    }

    /// `None` if the two tables read more than two registers between them.
    pub(super) fn combine(&self, other: &Self, f: impl Fn(i32, i32) -> i32) -> Option<Self> {
        let mut registers = self.registers.clone();
        registers
            .extend(other.registers.iter().filter(|register| !self.registers.contains(register)));
        if registers.len() > 2 {
            return None;
        }
        let at = |table: &Self, index: usize| {
            let digit = |register: &u8| {
                if *register == registers[0] { index % LINES } else { index / LINES }
            };
            table.values[table.registers.iter().rev().fold(0, |at, r| at * LINES + digit(r))]
        };
        let indices = 0..LINES.pow(registers.len() as u32);
        let values = indices.map(|index| f(at(self, index), at(other, index))).collect();
        Some(Self { registers, values }.simplified())
    }

    /// Drops the registers that make no difference, as in `Equals(A,A)`.
    fn simplified(mut self) -> Self {
        let rows = |values: &[i32]| values.as_chunks::<LINES>().0.to_vec();
        if self.registers.len() == 2 && rows(&self.values).windows(2).all(|pair| pair[0] == pair[1])
        {
            self.registers.pop();
            self.values.truncate(LINES);
        }
        let is_flat = |row: &[i32]| row.iter().all(|&value| value == row[0]);
        if !self.registers.is_empty() && self.values.chunks(LINES).all(is_flat) {
            self.registers.remove(0);
            self.values = self.values.into_iter().step_by(LINES).collect();
        }
        self
    }
}

/// Why a number has no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unfolded {
    /// It always needs the opponent, and there is none.
    Fails,
    /// It has to be walked: it reads three variables or more, or fails only for some values.
    Opaque,
}

/// What is known about the place where code will run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub(super) this: u8,
    pub(super) has_opponent: bool,
}

/// Evaluating both sides fails if either does, whatever the other is.
pub(super) fn both<L, R>(
    left: Result<L, Unfolded>,
    right: Result<R, Unfolded>,
) -> Result<(L, R), Unfolded> {
    match (left, right) {
        (Err(Unfolded::Fails), _) | (_, Err(Unfolded::Fails)) => Err(Unfolded::Fails),
        (left, right) => Ok((left?, right?)),
    }
}

impl Site {
    pub(super) fn reach(self, whose: Whose) -> Result<(), Unfolded> {
        if whose == Whose::Own || self.has_opponent { Ok(()) } else { Err(Unfolded::Fails) }
    }

    /// The slot's line number, reduced, before any offset.
    pub(super) fn fold_line(self, slot: &Slot) -> Result<Table, Unfolded> {
        self.reach(slot.whose)?;
        self.fold_reduced(&slot.line)
    }

    pub(super) fn fold_reduced(self, number: &Number) -> Result<Table, Unfolded> {
        Ok(self.fold(number)?.map(|value| reduce(value).into()))
    }

    pub(super) fn fold(self, number: &Number) -> Result<Table, Unfolded> {
        match number {
            &Number::Literal(literal) => Ok(Table::constant(literal)),
            Number::This => Ok(Table::constant(self.this.into())),
            &Number::Variable(whose, variable) => {
                self.reach(whose).map(|()| Table::variable(whose, variable))
            }
            &Number::Arithmetic(operator, ref operands) if operator.divides() => {
                let divisor = self.fold(&operands[1])?;
                match self.fold(&operands[0]) {
                    _ if divisor.as_constant() == Some(0) => Ok(divisor),
                    Err(_) if divisor.values.contains(&0) => Err(Unfolded::Opaque),
                    dividend => apply(operator, dividend, Ok(divisor)),
                }
            }
            &Number::Arithmetic(operator, ref operands) => {
                let first = self.fold(&operands[0]);
                operands[1..]
                    .iter()
                    .fold(first, |total, next| apply(operator, total, self.fold(next)))
            }
        }
    }
}

fn apply(
    operator: Operator,
    left: Result<Table, Unfolded>,
    right: Result<Table, Unfolded>,
) -> Result<Table, Unfolded> {
    let (left, right) = both(left, right)?;
    left.combine(&right, |left, right| operator.apply(left, right)).ok_or(Unfolded::Opaque)
}

/// A stored [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lookup {
    start: u32,
    registers: [u8; 2],
}

/// A [`Slot`] whose line number is a [`Lookup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub(super) whose: Whose,
    pub(super) part: Part,
    pub(super) line: Lookup,
}

/// All the tables of a game, end to end, each stored once.
#[derive(Default)]
pub(super) struct Tables {
    bytes: Vec<u8>,
    starts: FxHashMap<Vec<u8>, u32>,
}

impl Tables {
    /// The table's values lie in 0..=23.
    pub(super) fn store(&mut self, table: &Table) -> Lookup {
        let values = table.values.iter().map(|&value| value as u8).collect();
        let start = *self.starts.entry(values).or_insert_with_key(|values| {
            self.bytes.extend(values);
            (self.bytes.len() - values.len()) as u32
        });
        let register = |index| table.registers.get(index).copied().unwrap_or(ZERO_REGISTER);
        Lookup { start, registers: [register(0), register(1)] }
    }

    pub(super) fn address(&mut self, slot: &Slot, site: Site) -> Result<Address, Unfolded> {
        Ok(Address { whose: slot.whose, part: slot.part, line: self.store(&site.fold_line(slot)?) })
    }

    #[inline(always)]
    pub(super) fn get(&self, lookup: Lookup, registers: &Registers) -> u8 {
        let [x, y] =
            lookup.registers.map(|register| usize::from(registers[usize::from(register % 16)]));
        self.bytes[lookup.start as usize + x + LINES * y]
    }

    pub(super) fn size(&self) -> usize {
        2 * self.bytes.len()
    }
}
