//! The editions of the rules.

/// The two rule sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    /// Move or breed, and fights are weighted coin flips.
    Odds,
    /// Move and act, and fights are rock-paper-scissors.
    Rps,
}
