//! The wrapping grid, and who stands where.

use crate::bot::Bot;

/// The sets of occupied neighbours. Bit 0 is the cell ahead, and the others follow clockwise.
pub(crate) const PATTERNS: usize = 16;

/// Both sides are at least 2, so that no bot faces itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// For each cell, a bit for each direction in which a step wraps round the edge.
    edges: Vec<u8>,
    /// By those bits, what a step in each direction adds to the cell, modulo 2³².
    strides: [[u32; 4]; 16],
    /// For each cell, the index of the bot on it.
    occupants: Vec<u32>,
}

const EMPTY: u32 = u32::MAX;

impl Grid {
    /// Also tells each bot which cells are round it. The bots' cells differ.
    pub(crate) fn new(width: u32, height: u32, bots: &mut [Bot]) -> Self {
        let edges = |x, y| {
            [y == 0, x == width - 1, y == height - 1, x == 0]
                .iter()
                .rfold(0, |bits, &edge| 2 * bits + u8::from(edge))
        };
        let edges: Vec<_> =
            (0..height).flat_map(|y| (0..width).map(move |x| edges(x, y))).collect();
        let plain = [width.wrapping_neg(), 1, width, 1u32.wrapping_neg()];
        let strides = std::array::from_fn(|edges| {
            std::array::from_fn(|way| match edges >> way & 1 {
                0 => plain[way],
                _ => plain[way ^ 2].wrapping_mul([height, width][way % 2] - 1),
            })
        });
        let mut grid = Self { occupants: vec![EMPTY; edges.len()], edges, strides };
        for (index, bot) in bots.iter_mut().enumerate() {
            grid.place(index, bot, bot.cell);
        }
        grid
    }

    /// The bot next to `bot` in `direction`, which is taken modulo 4.
    #[inline(always)]
    pub(crate) fn neighbour(&self, bot: &Bot, direction: u8) -> Option<usize> {
        let occupant = self.occupants[bot.around[usize::from(direction % 4)] as usize];
        (occupant != EMPTY).then_some(occupant as usize)
    }

    pub(crate) fn cells(&self) -> usize {
        self.occupants.len()
    }

    pub(crate) fn index_of(&self, bot: &Bot) -> usize {
        self.occupants[bot.cell as usize] as usize
    }

    /// Which of the [`PATTERNS`] surrounds `bot`.
    #[inline(always)]
    pub(crate) fn pattern(&self, bot: &Bot) -> usize {
        let bit =
            |direction: u8| usize::from(self.neighbour(bot, direction).is_some()) << direction;
        let from_north = bit(0) | bit(1) | bit(2) | bit(3);
        ((from_north * 0x11) >> bot.facing()) % PATTERNS
    }

    /// Puts `bot`, whose index is `index`, on the empty cell ahead.
    #[inline(always)]
    pub(crate) fn step(&mut self, index: usize, bot: &mut Bot) {
        self.occupants[bot.cell as usize] = EMPTY;
        self.place(index, bot, bot.around[usize::from(bot.facing())]);
    }

    #[inline(always)]
    fn place(&mut self, index: usize, bot: &mut Bot, cell: u32) {
        let strides = self.strides[usize::from(self.edges[cell as usize] % 16)];
        (bot.cell, bot.around) = (cell, strides.map(|stride| cell.wrapping_add(stride)));
        self.occupants[cell as usize] = index as u32;
    }
}
