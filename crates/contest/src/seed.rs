//! Seeds, drawn or given.

use hilltop_engine::Seed;

use crate::Error;

const MAX_SEED_LENGTH: usize = 256;
/// What a contest adds to its seed for one match, which can then be played alone.
const MAX_SUFFIX_LENGTH: usize = 32;

/// A seed from the operating system, short enough to type.
pub fn random_seed() -> Result<Seed, Error> {
    let number = getrandom::u64().map_err(|cause| Error::Host {
        what: "draw a seed",
        cause: std::io::Error::other(cause.to_string()),
    })?;
    Ok(Seed::new(format!("{:012x}", number >> 16)))
}

/// A seed that a user gave.
pub fn read_seed(text: &str) -> Result<Seed, Error> {
    limit_seed(text, MAX_SEED_LENGTH + MAX_SUFFIX_LENGTH).map(|()| Seed::new(text))
}

pub(crate) fn check_contest_seed(seed: &Seed) -> Result<(), Error> {
    limit_seed(seed.text(), MAX_SEED_LENGTH)
}

fn limit_seed(text: &str, longest: usize) -> Result<(), Error> {
    let refusal = || Error::Refused(format!("a seed has at most {MAX_SEED_LENGTH} bytes"));
    (text.len() <= longest).then_some(()).ok_or_else(refusal)
}
