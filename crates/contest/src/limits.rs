//! How large a contest may be. `docs/command-line.md` lists these.

/// The most rounds that a contest may have.
pub const MAX_ROUNDS: u32 = 1_000_000;
pub(crate) const MAX_MATCHES: u64 = 10_000_000;
/// The most entries that a contest may have.
pub const MAX_ENTRIES: usize = 2000;
/// Unless told otherwise, what stops by itself may play so many times the game's usual rounds.
pub(crate) const MAX_ROUNDS_FACTOR: u32 = 50;
pub(crate) const MAX_TITLE_LENGTH: usize = 200;
