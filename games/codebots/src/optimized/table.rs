//! Folds a number into a table of its values, if it depends on at most two variables.

use std::rc::Rc;

use super::digit::Digit;
use crate::language::tree::{Number, Operator, Part, Slot, Variable, Whose};
use crate::{LINES, reduce};

/// The numbers that a bot's code can read: [`Bot::variables`](crate::bot::Bot), then the
/// opponent's. As an index it needs no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Register {
    A,
    B,
    C,
    D,
    E,
    Zero,
    OpponentA = 8,
    OpponentB,
    /// With the offset taken off.
    OpponentC,
    OpponentD,
    OpponentE,
}

pub(super) type Registers = [u8; 16];

impl Register {
    pub(super) fn of(whose: Whose, variable: Variable) -> Self {
        use Register::{A, B, C, D, E, OpponentA, OpponentB, OpponentC, OpponentD, OpponentE};
        [[A, B, C, D, E], [OpponentA, OpponentB, OpponentC, OpponentD, OpponentE]][whose as usize]
            [variable as usize]
    }
}

/// A function of up to two registers.
#[derive(Clone, Debug)]
pub(super) struct Table {
    registers: Vec<Register>,
    /// Indexed by the first register plus 24 times the second.
    values: Vec<i32>,
}

impl Table {
    pub(super) fn constant(value: i32) -> Self {
        Self { registers: Vec::new(), values: vec![value] }
    }

    pub(super) fn register(register: Register) -> Self {
        Self { registers: vec![register], values: (0..LINES as i32).collect() }
    }

    pub(super) fn as_constant(&self) -> Option<i32> {
        self.registers.is_empty().then(|| self.values[0])
    }

    /// The register and the values, if the table reads exactly one.
    pub(super) fn as_single(&self) -> Option<(Register, &[i32])> {
        (self.registers.len() == 1).then(|| (self.registers[0], self.values.as_slice()))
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
        let [left, right] = [self, other].map(|table| {
            let stride = |register| {
                table
                    .registers
                    .iter()
                    .position(|own| Some(own) == register)
                    .map_or(0, |at| LINES.pow(at as u32))
            };
            let strides = [stride(registers.first()), stride(registers.get(1))];
            move |x: usize, y: usize| table.values[x * strides[0] + y * strides[1]]
        });
        let [columns, rows] = [0, 1].map(|at| if at < registers.len() { LINES } else { 1 });
        let mut values = Vec::with_capacity(columns * rows);
        for y in 0..rows {
            values.extend((0..columns).map(|x| f(left(x, y), right(x, y))));
        }
        Some(Self { registers, values }.simplified())
    }

    /// Drops the registers that make no difference, as in `Equals(A,A)`.
    fn simplified(mut self) -> Self {
        let rows = self.values.as_chunks::<LINES>().0;
        if self.registers.len() == 2 && rows.windows(2).all(|pair| pair[0] == pair[1]) {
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
    /// It has to be interpreted: it reads three variables or more, or fails only for some values.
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
                self.reach(whose).map(|()| Table::register(Register::of(whose, variable)))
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

/// A table of values in 0..=23 that reads at most one register, stored in place for speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Single {
    register: Register,
    values: [Digit; 32],
}

impl Single {
    pub(super) fn new(table: &Table) -> Option<Self> {
        let register = table.registers.first().copied().unwrap_or(Register::Zero);
        let value = |at| Digit::new(table.values.get(at).map_or(0, |&value| value as u8));
        (table.registers.len() < 2).then(|| Self { register, values: std::array::from_fn(value) })
    }

    pub(super) fn register(register: Register) -> Self {
        Self { register, values: std::array::from_fn(|value| Digit::new(value as u8)) }
    }

    pub(super) fn as_constant(&self) -> Option<Digit> {
        (self.register == Register::Zero).then_some(self.values[0])
    }

    /// `registers` may stop after the bot's own, if this reads no others.
    #[inline(always)]
    pub(super) fn get<const N: usize>(&self, registers: &[u8; N]) -> u8 {
        self.values[usize::from(registers[self.register as usize % N] % 32)] as u8
    }

    pub(super) fn reads_opponent(&self) -> bool {
        self.register as u8 >= Register::OpponentA as u8
    }

    pub(super) fn reads_counter(&self) -> bool {
        self.register == Register::C
    }
}

/// Any table of values in 0..=23.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lookup {
    registers: [Register; 2],
    values: Rc<[u8]>,
}

impl Lookup {
    pub(super) fn new(table: &Table) -> Self {
        let register = |index| table.registers.get(index).copied().unwrap_or(Register::Zero);
        Self {
            registers: [register(0), register(1)],
            values: table.values.iter().map(|&value| value as u8).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, registers: &Registers) -> u8 {
        let [x, y] = self.registers;
        self.values[usize::from(registers[x as usize]) + LINES * usize::from(registers[y as usize])]
    }
}

/// A [`Slot`] whose line number is a [`Lookup`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub(super) whose: Whose,
    pub(super) part: Part,
    pub(super) line: Lookup,
}

impl Address {
    pub(super) fn new(slot: &Slot, line: &Table) -> Self {
        Self { whose: slot.whose, part: slot.part, line: Lookup::new(line) }
    }
}
