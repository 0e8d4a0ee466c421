//! The map of the sea that animals see.

use crate::geometry::{LAYERS, Position, Shape};

pub(crate) const WATER: u8 = b' ';
pub(crate) const NET: u8 = b'N';
const OUT_OF_BOUNDS: u8 = b'#';
/// The map goes on this far past every edge, so that a view is a few straight copies.
const MARGIN: usize = 2;
/// A view's rows are copied in whole words, which may run this far past the last cell.
const PADDING: usize = 8;

impl Shape {
    #[inline]
    fn row(self) -> usize {
        usize::from(self.size) + 2 * MARGIN
    }

    #[inline]
    fn index(self, at: Position) -> usize {
        ((usize::from(at.z) + MARGIN) * self.row() + usize::from(at.y) + MARGIN) * self.row()
            + usize::from(at.x)
            + MARGIN
    }
}

/// One byte for each cell.
#[derive(Clone, Debug)]
pub(crate) struct CellMap {
    shape: Shape,
    bytes: Vec<u8>,
}

impl CellMap {
    pub(crate) fn new(shape: Shape, byte: u8) -> Self {
        let bytes =
            vec![OUT_OF_BOUNDS; shape.row().pow(2) * (usize::from(LAYERS) + 2 * MARGIN) + PADDING];
        let mut cell_map = Self { shape, bytes };
        cell_map.fill(byte);
        cell_map
    }

    fn layers(&mut self) -> &mut [u8] {
        let layer = self.shape.row().pow(2);
        &mut self.bytes[MARGIN * layer..][..usize::from(LAYERS) * layer]
    }

    pub(crate) fn fill(&mut self, byte: u8) {
        self.layers().fill(byte);
    }

    /// Repeats each edge in the margin beyond the opposite one. Views need this after any change.
    pub(crate) fn wrap_margins(&mut self) {
        let (size, row) = (usize::from(self.shape.size), self.shape.row());
        for layer in self.layers().chunks_exact_mut(row * row) {
            for cells in layer.chunks_exact_mut(row) {
                cells.copy_within(size..size + MARGIN, 0);
                cells.copy_within(MARGIN..2 * MARGIN, size + MARGIN);
            }
            layer.copy_within(size * row..(size + MARGIN) * row, 0);
            layer.copy_within(MARGIN * row..2 * MARGIN * row, (size + MARGIN) * row);
        }
    }

    /// Writes the cube of `SIDE` cells round `centre`, with x running fastest and z slowest. Each
    /// row is copied as `WORD` bytes, so `out` has room for the excess of the last, which is zeroed.
    #[inline]
    pub(crate) fn copy_view<const SIDE: usize, const WORD: usize>(
        &self,
        centre: Position,
        out: &mut [u8],
    ) {
        let (row, radius) = (self.shape.row(), SIDE / 2);
        let corner = self.shape.index(centre) - radius * (row * row + row + 1);
        let out = &mut out[..SIDE.pow(3) + WORD - SIDE];
        for z in 0..SIDE {
            let layer = &self.bytes[corner + z * row * row..];
            for y in 0..SIDE {
                out[(z * SIDE + y) * SIDE..][..WORD].copy_from_slice(&layer[y * row..][..WORD]);
            }
        }
        out[SIDE.pow(3)..].fill(0);
    }
}

impl std::ops::Index<Position> for CellMap {
    type Output = u8;

    #[inline]
    fn index(&self, at: Position) -> &u8 {
        &self.bytes[self.shape.index(at)]
    }
}

impl std::ops::IndexMut<Position> for CellMap {
    #[inline]
    fn index_mut(&mut self, at: Position) -> &mut u8 {
        &mut self.bytes[self.shape.index(at)]
    }
}
