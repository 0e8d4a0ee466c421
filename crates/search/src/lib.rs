//! Improves a bot by search: [`tune`] varies the numbers that its author has marked, and [`evolve`] breeds whole programs.
//!
//! ```
//! use hilltop_engine::Entry;
//!
//! let entry = Entry::new("Mine", "js", "const RANGE = 3; // tune 1..8");
//! let template = hilltop_search::Template::new(&entry, "Mine.js")?;
//! assert_eq!(template.fill(&[5.0]).bytes(), b"const RANGE = 5; // tune 1..8");
//! # Ok::<(), hilltop_contest::Error>(())
//! ```
//!
//! A search goes in generations, and all its choices follow from the seed and the scores. So it
//! repeats on any number of cores, and can go on from a checkpoint. `docs/search.md` gives the methods.
//!
//! Programs use this crate through `hilltop`, and it may change in any release.

mod checkpoint;
mod evolve;
mod judge;
mod tune;

pub use checkpoint::{Checkpoint, Fingerprint};
pub use evolve::{Bred, Budget, evolve};
pub use judge::{CurvePoint, Judge, Monitor};
pub use tune::{Constant, GridPoint, Template, TunePlan, Tuning, tune};

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// `None` for fewer than two.
fn variance(values: &[f64]) -> Option<f64> {
    let centre = mean(values).filter(|_| values.len() > 1)?;
    Some(
        values.iter().map(|value| (value - centre).powi(2)).sum::<f64>()
            / (values.len() - 1) as f64,
    )
}
