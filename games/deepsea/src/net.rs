//! A net, and the cells that it covers.

use crate::geometry::{Position, Shape};

pub(crate) const NET_LAYERS: std::ops::RangeInclusive<u8> = 18..=20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Net {
    pub(crate) tip: Position,
    /// Along y: 1 or -1.
    pub(crate) heading: i32,
}

impl Net {
    pub(crate) fn cells(self, shape: Shape) -> impl Iterator<Item = Position> {
        let columns = [-1, 0, 1]
            .into_iter()
            .filter_map(move |dx: i32| shape.offset(self.tip, [dx, -self.heading * dx.abs(), 0]));
        columns.flat_map(|column| NET_LAYERS.map(move |z| Position { z, ..column }))
    }
}
