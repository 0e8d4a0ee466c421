//! A contest beside the ones that its host ran before it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Contest, Error, Report, Standing};

/// The standings of the contest before.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Previous {
    /// Its number in the database.
    pub contest: i64,
    /// The day on which it began, if that is known.
    pub date: Option<String>,
    /// Each entry's place then.
    pub places: BTreeMap<String, usize>,
}

impl Previous {
    /// For a hill, which has no earlier contest: where each entry was before it last moved.
    #[doc(hidden)]
    pub fn of_places(places: BTreeMap<String, usize>) -> Self {
        Self { contest: 0, date: None, places }
    }

    /// Such as "up 2", "same" or "new".
    pub fn movement(&self, now: &Standing) -> String {
        match self.places.get(&now.name) {
            None => "new".into(),
            Some(&then) if then > now.place => format!("up {}", then - now.place),
            Some(&then) if then < now.place => format!("down {}", now.place - then),
            Some(_) => "same".into(),
        }
    }
}

impl Contest {
    /// The host's earlier contests of this game, the latest first. One that cannot be read is passed over.
    fn earlier(&self) -> Result<impl Iterator<Item = Self>, Error> {
        let numbers = self.store.contests_before(self.number())?.into_iter();
        Ok(numbers.filter_map(|number| Self::stored(&self.store, Some(number)).ok()))
    }

    /// Adds to this contest's `report` the latest earlier standings, from which its tables show movement.
    pub fn add_movement(&self, report: &mut Report) -> Result<(), Error> {
        report.previous = self.earlier()?.find_map(|earlier| {
            let standings = earlier.report().ok().filter(|report| report.rounds > 0)?.standings;
            let places = standings.into_iter().map(|row| (row.name, row.place)).collect();
            Some(Previous { contest: earlier.number(), date: earlier.spec.date, places })
        });
        Ok(())
    }

    /// The number of the last earlier contest with this seed, and the entries that are new or changed
    /// since. If its results were published, their authors may have tuned them to the seed.
    pub fn entries_since_seed_was_used(&self) -> Result<Option<(i64, Vec<String>)>, Error> {
        let Some(earlier) =
            self.earlier()?.find(|earlier| earlier.seed().text() == self.seed().text())
        else {
            return Ok(None);
        };
        let entries = self.key.entries.iter().zip(self.entrants());
        let changed = entries.filter(|(number, _)| !earlier.key.entries.contains(number));
        let names = Vec::from_iter(changed.map(|(_, entrant)| entrant.entry.name().into()));
        Ok((!names.is_empty()).then_some((earlier.number(), names)))
    }
}
