//! The shape of the sea, its cells, and the steps between them.

pub(crate) const LAYERS: u8 = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) x: u16,
    pub(crate) y: u16,
    pub(crate) z: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// The cells along x and along y, which both wrap.
    pub(crate) size: u16,
}

impl Shape {
    pub(crate) fn for_entries(entries: usize) -> Self {
        Self { size: (20.0 * (entries as f64).sqrt()).round() as u16 }
    }

    pub(crate) fn cells(self) -> usize {
        usize::from(self.size).pow(2) * usize::from(LAYERS)
    }

    /// `None` above or below the sea. No offset is longer than the side.
    #[inline]
    pub(crate) fn offset(self, from: Position, [dx, dy, dz]: [i32; 3]) -> Option<Position> {
        let size = i32::from(self.size);
        let wrap = |value: i32| {
            (if value < 0 {
                value + size
            } else if value >= size {
                value - size
            } else {
                value
            }) as u16
        };
        let z = u8::try_from(i32::from(from.z) + dz).ok().filter(|&z| z < LAYERS)?;
        Some(Position { x: wrap(i32::from(from.x) + dx), y: wrap(i32::from(from.y) + dy), z })
    }

    #[inline]
    pub(crate) fn step(self, from: Position, step: Step) -> Option<Position> {
        self.offset(from, step.offsets())
    }

    /// Every cell of the sea within chessboard distance `radius` of `centre`.
    pub(crate) fn block(self, centre: Position, radius: i32) -> impl Iterator<Item = Position> {
        let span = move || -radius..=radius;
        let offsets = span()
            .flat_map(move |dz| span().flat_map(move |dy| span().map(move |dx| [dx, dy, dz])));
        offsets.filter_map(move |offset| self.offset(centre, offset))
    }
}

/// One of the 27 steps, staying included: `dx + 1 + 3 (dy + 1) + 9 (dz + 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step(pub(crate) u8);

impl Step {
    pub(crate) const STAY: Self = Self::new(0, 0, 0);
    pub(crate) const COUNT: u8 = 27;

    pub(crate) const fn new(dx: i32, dy: i32, dz: i32) -> Self {
        Self((dx + 1 + 3 * (dy + 1) + 9 * (dz + 1)) as u8)
    }

    /// The 26 steps that lead somewhere.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT).map(Self).filter(|&step| step != Self::STAY)
    }

    #[inline]
    pub(crate) fn offsets(self) -> [i32; 3] {
        [self.0 % 3, self.0 / 3 % 3, self.0 / 9].map(|digit| i32::from(digit) - 1)
    }

    pub(crate) fn dz(self) -> i32 {
        self.offsets()[2]
    }
}
