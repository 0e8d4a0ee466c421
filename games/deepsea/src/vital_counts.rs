//! An entry's births, and its deaths by cause.

/// What a shoal counts. The order is that of the frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Birth,
    Netted,
    LostToJellyfish,
    LostToShrimp,
    LostToRival,
    LostToOwn,
}

/// The name of each event's figure.
pub(crate) const FIGURES: [&str; 6] = [
    "births",
    "lost_to_nets",
    "lost_to_jellyfish",
    "lost_to_shrimp",
    "lost_to_rivals",
    "lost_to_own",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct VitalCounts(pub(crate) [u64; FIGURES.len()]);

impl VitalCounts {
    pub(crate) fn add(&mut self, event: Event) {
        self.0[event as usize] += 1;
    }
}

impl std::fmt::Display for VitalCounts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [births, nets, jellyfish, shrimp, rivals, own] = self.0;
        write!(
            f,
            "{births} born; lost {nets} to nets, {jellyfish} to jellyfish, {shrimp} to shrimp, {rivals} to rivals and {own} to its own"
        )
    }
}
