//! The position, and the effects of moving and shooting.

use serde::Serialize;

/// The side of the field, walls included.
pub(crate) const SIZE: i32 = 10;
pub(crate) const LIFE: u8 = 10;
pub(crate) const SHIELD: u8 = 2;
const DAMAGE: u8 = 2;
/// How far a bot sees ahead, and how far it shoots.
const RANGE: i32 = 5;

const SEATS: [(i32, i32); 8] = [(1, 1), (8, 8), (8, 1), (1, 8), (4, 1), (5, 8), (8, 4), (1, 5)];
pub(crate) const MAX_PLAYERS: usize = SEATS.len();

/// Up, right, down and left.
const DIRECTIONS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Cell {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Cell {
    pub(crate) fn is_wall(self) -> bool {
        [self.x, self.y].iter().any(|coordinate| !(1..SIZE - 1).contains(coordinate))
    }

    /// The distances to `other` along each axis.
    fn gaps(self, other: Self) -> [u32; 2] {
        [self.x.abs_diff(other.x), self.y.abs_diff(other.y)]
    }

    fn is_within(self, distance: i32, other: Self) -> bool {
        self.gaps(other).iter().all(|&gap| gap <= distance as u32)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fighter {
    pub(crate) name: String,
    pub(crate) cell: Cell,
    pub(crate) direction: u8,
    pub(crate) life: u8,
    pub(crate) shield: u8,
}

impl Fighter {
    pub(crate) fn is_alive(&self) -> bool {
        self.life > 0
    }

    /// The 3×3 block round the bot, and a cone ahead of it. `cell` is on the field.
    pub(crate) fn sees(&self, cell: Cell) -> bool {
        let (dx, dy) = (cell.x - self.cell.x, cell.y - self.cell.y);
        let (forward_x, forward_y) = DIRECTIONS[usize::from(self.direction)];
        let (ahead, aside) = (dx * forward_x + dy * forward_y, dx * forward_y + dy * forward_x);
        self.cell.is_within(1, cell) || (ahead <= RANGE && aside.abs() <= ahead)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// By seat. The dead stay in this list, but are off the field.
    pub(crate) fighters: Vec<Fighter>,
    /// The seats of the dead, first to die first.
    death_order: Vec<usize>,
}

impl Field {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let fighters = names.into_iter().zip(SEATS).map(|(name, (x, y))| {
            let direction = if y < SIZE / 2 { 2 } else { 0 };
            Fighter {
                name: name.into(),
                cell: Cell { x, y },
                direction,
                life: LIFE,
                shield: SHIELD,
            }
        });
        Self { fighters: fighters.collect(), death_order: Vec::new() }
    }

    pub(crate) fn survivors(&self) -> usize {
        self.fighters.len() - self.death_order.len()
    }

    /// The seat of the bot on `cell`.
    pub(crate) fn occupant(&self, cell: Cell) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.is_alive() && fighter.cell == cell)
    }

    /// Whether the bot moved.
    pub(crate) fn step(&mut self, seat: usize, to: Cell) -> bool {
        let is_next = matches!(self.fighters[seat].cell.gaps(to), [0, 1] | [1, 0]);
        let moves = is_next && !to.is_wall() && self.occupant(to).is_none();
        if moves {
            self.fighters[seat].cell = to;
        }
        moves
    }

    /// The seat of the bot that was hit.
    pub(crate) fn shoot(&mut self, seat: usize, at: Cell) -> Option<usize> {
        let hit = self.occupant(at).filter(|_| self.fighters[seat].cell.is_within(RANGE, at))?;
        let victim = &mut self.fighters[hit];
        let absorbed = victim.shield.min(DAMAGE);
        victim.shield -= absorbed;
        victim.life = victim.life.saturating_sub(DAMAGE - absorbed);
        if !victim.is_alive() {
            self.death_order.push(hit);
        }
        Some(hit)
    }

    pub(crate) fn recharge_shields(&mut self) {
        for fighter in self.fighters.iter_mut().filter(|fighter| fighter.is_alive()) {
            fighter.shield = SHIELD.min(fighter.shield + 1);
        }
    }

    /// For each seat, the share of its opponents that it outranks, a tie counting half.
    pub(crate) fn scores(&self) -> Vec<f64> {
        let standing = |(seat, fighter): (usize, &Fighter)| {
            (fighter.life + fighter.shield, self.death_order.iter().position(|&dead| dead == seat))
        };
        let standings: Vec<_> = self.fighters.iter().enumerate().map(standing).collect();
        let share = |own| {
            let [below, level] = [|a, b| a < b, |a, b| a == b].map(|holds: fn(_, _) -> bool| {
                standings.iter().filter(|&other| holds(other, own)).count() as f64
            });
            (below + (level - 1.0) / 2.0) / (standings.len() - 1) as f64
        };
        standings.iter().map(share).collect()
    }
}
