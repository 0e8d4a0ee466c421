//! What a game supplies so that its bots can be evolved.

use crate::{Entry, Rng, Rules};

/// Varies a game's bots. Each method must depend on nothing but its arguments, so that a search repeats from its seed.
pub trait Breeder: Sync {
    /// The source of a bot that is like `parent`, and may have parts of `mate`. `None` if this try came to nothing.
    /// A source with errors does no harm, as it is checked before it plays.
    fn mutate(&self, parent: &Entry, mate: &Entry, rules: &Rules, rng: &mut Rng) -> Option<String>;

    /// A number for the kind of bot that this is. The search keeps the best of each kind, however poor
    /// they are, so there should be some tens of kinds.
    fn niche(&self, _entry: &Entry, _rules: &Rules) -> u32 {
        0
    }

    /// Rules for shorter matches, in which new bots are tried. The first are the shortest, and only weed out the hopeless.
    fn screening_rules(&self, rules: &Rules) -> [Rules; 2] {
        [rules.clone(), rules.clone()]
    }

    /// Sources that are each one step simpler than `entry`. They need not play as it does.
    fn simplifications(&self, _entry: &Entry, _rules: &Rules) -> Vec<String> {
        Vec::new()
    }

    /// The search's result, written more plainly. It must play as `entry` does. `None` leaves it as it is.
    fn reformat(&self, _entry: &Entry, _rules: &Rules) -> Option<String> {
        None
    }
}
