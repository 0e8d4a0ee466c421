//! How large a match or a scenario may be.

/// So that every id fits in 16 bits.
pub(crate) const MAX_ENTRIES: usize = 2000;
pub(crate) const MAX_BOTS: usize = 200_000;
pub(crate) const MAX_TURNS: u32 = 1_000_000;
/// In bytes, for all the entries of a match.
pub(crate) const MAX_SOURCE: usize = 4 << 20;
