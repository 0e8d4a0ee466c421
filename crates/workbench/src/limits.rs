//! What one visitor may ask of the workbench. `docs/workbench.md` lists these.

use std::time::Duration;

pub(crate) const MIN_TOKEN_LENGTH: usize = 16;
/// Of a query, or of a form's body. A source may be as large as its game allows.
pub(crate) const MAX_FORM_BYTES: usize = 32 << 10;
pub(crate) const MAX_NAME_LENGTH: usize = 64;
pub(crate) const MAX_ENTRIES: usize = 40;
/// A numeric option may be so many times its default.
pub(crate) const MAX_TIMES_DEFAULT: u32 = 4;
pub(crate) const MATCH_TIMEOUT: Duration = Duration::from_secs(300);
/// Of fights, and apart from those, of checks.
pub(crate) const MAX_WAITING: usize = 16;
/// Contests and comparisons that are waiting or running.
pub(crate) const MAX_JOBS: usize = 8;
pub(crate) const MAX_ROUNDS: u32 = 5000;
pub(crate) const MAX_MATCHES: u64 = 200_000;
pub(crate) const MAX_THREADS: usize = 64;
