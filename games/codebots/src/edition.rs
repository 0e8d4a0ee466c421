//! The two rule sets. Loading resolves their differences, so a turn never asks which is in force.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edition {
    /// The rules as they were written.
    Standard,
    /// The rules as the 2014 controller played them.
    Classic,
}

pub(crate) const EDITIONS: &[hilltop_engine::Edition] = &[
    hilltop_engine::Edition {
        name: Edition::Standard.name(),
        revision: 1,
        summary: "the rules as written",
    },
    hilltop_engine::Edition {
        name: Edition::Classic.name(),
        revision: 1,
        summary: "the 2014 controller's quirks, to replay that contest",
    },
];

impl Edition {
    pub(crate) const ALL: [Self; 2] = [Self::Standard, Self::Classic];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Classic => "classic",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let edition = Self::ALL.into_iter().find(|edition| edition.name() == name);
        edition.ok_or_else(|| {
            hilltop_engine::text::unknown("edition", name, &Self::ALL.map(Self::name))
        })
    }
}
