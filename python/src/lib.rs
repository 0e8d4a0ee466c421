//! The module `hilltop_arena._native`, which `_native.pyi` describes. It passes calls to [`hilltop::Arena`].
//!
//! No work is done on a thread of Python's, as Hilltop changes the affinity of a thread that waits for a bot.

mod batch_reader;
mod environment;
mod errors;
mod job;
mod output;
mod request;
mod use_cases;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch_reader::BatchReader;
    #[pymodule_export]
    use crate::environment::Environment;
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::output::{Output, Replay};
    #[pymodule_export]
    use crate::use_cases::{check, compare, environment, games, play, run, tune};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
