//! The limits that this process was started under, as by `ulimit`. Children inherit them.

use std::sync::OnceLock;

use hilltop_engine::HostError;
use rustix::process::{Resource, getrlimit};

/// A thread's stack and heap, and a match's WebAssembly, with room to spare.
const ADDRESS_SPACE_PER_JOB: u64 = 512 << 20;
const DATA_PER_JOB: u64 = 64 << 20;
/// What the libraries and stacks of a child take beside its bot's memory.
const ADDRESS_SPACE_BESIDES: u64 = 512 << 20;

/// The most matches that the limits on memory leave room for at once.
pub fn max_jobs() -> usize {
    let room =
        |resource, each: u64| getrlimit(resource).current.map_or(u64::MAX, |limit| limit / each);
    let jobs = room(Resource::As, ADDRESS_SPACE_PER_JOB).min(room(Resource::Data, DATA_PER_JOB));
    jobs.max(1).try_into().unwrap_or(usize::MAX)
}

/// A child has to call this once before it is sandboxed.
pub(crate) fn is_address_space_limited() -> bool {
    static IS_LIMITED: OnceLock<bool> = OnceLock::new();
    *IS_LIMITED.get_or_init(|| getrlimit(Resource::As).current.is_some())
}

/// A bot that got less than the rules promise would be blamed for what follows.
pub(crate) fn ensure_room(memory_bytes: u64, file_bytes: u64) -> Result<(), HostError> {
    // A child raises the soft limits on data and files for itself.
    for (limit, needed, what) in [
        (getrlimit(Resource::Data).maximum, memory_bytes, "memory (ulimit -d)"),
        (
            getrlimit(Resource::As).current,
            memory_bytes + ADDRESS_SPACE_BESIDES,
            "address space (ulimit -v)",
        ),
        (getrlimit(Resource::Fsize).maximum, file_bytes, "file size (ulimit -f)"),
    ] {
        if let Some(limit) = limit.filter(|&limit| limit < needed) {
            return Err(HostError::new(format!(
                "this machine limits {what} to {} MiB, and a bot may need {} MiB; raise the limit",
                limit >> 20,
                needed >> 20
            )));
        }
    }
    Ok(())
}
