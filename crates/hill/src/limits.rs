//! What one visitor may ask of a hill. `docs/hill-reference.md` lists these, and the rates in `rates.rs`.

use std::ops::RangeInclusive;
use std::time::Duration;

pub(crate) const MAX_ACCOUNTS: u64 = 10_000;
pub(crate) const MAX_ACCOUNT_NAME_LENGTH: usize = 32;
pub(crate) const PASSWORD_LENGTHS: RangeInclusive<usize> = 8..=256;
/// Of one account. Its oldest session ends when it would have more.
pub(crate) const MAX_TOKENS: u64 = 100;
pub(crate) const MAX_SESSIONS: u64 = 20;
pub(crate) const SESSION_SECONDS: i64 = 30 * 24 * 3600;

pub(crate) const MAX_ENTRY_NAME_LENGTH: usize = 64;
/// Names stay with their accounts for good.
pub(crate) const MAX_NAMES_EACH: u64 = 200;
/// Of an archive as it is sent, and once it is unpacked.
pub(crate) const MAX_ARCHIVE_BYTES: u64 = 32 << 20;
pub(crate) const MAX_ARCHIVE_FILES: usize = 5000;
/// Of all the versions that an account has submitted.
pub(crate) const MAX_ACCOUNT_BYTES: u64 = 256 << 20;
/// Of the versions that are playing, which are in memory.
pub(crate) const MAX_ACTIVE_BYTES: u64 = 512 << 20;
/// So many times a new version's size has to be left of that.
pub(crate) const MIN_ROOM_FACTOR: u64 = 8;

pub(crate) const MAX_JSON_BYTES: usize = 16 << 10;
/// An account's checks, submissions and tries that are under way at once.
pub(crate) const MAX_UPLOADS_EACH: usize = 4;
/// Of all the large uploads that are under way.
pub(crate) const MAX_UPLOADING_BYTES: u64 = 160 << 20;
/// For checks, for passwords and for replays, each apart.
pub(crate) const MAX_WAITING: usize = 64;
pub(crate) const MAX_CONNECTIONS: usize = 4096;
/// From one network, unless that is this machine or the hill is behind a proxy.
pub(crate) const MAX_CONNECTIONS_EACH: usize = 256;

pub(crate) const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
pub(crate) const BODY_TIMEOUT: Duration = Duration::from_secs(120);
pub(crate) const CONNECTION_TIMEOUT: Duration = Duration::from_secs(900);
pub(crate) const FILM_TIMEOUT: Duration = Duration::from_secs(180);
/// A try begins no further match after this.
pub(crate) const TRY_TIMEOUT: Duration = Duration::from_secs(45);
