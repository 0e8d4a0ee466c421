use std::path::PathBuf;

use hilltop_search::{Template, TunePlan};

use super::checker::Checker;
use crate::observer::or_silent;
use crate::{Arena, EntrySource, Error, Observer, Setup, Tuning};

/// How [`Arena::tune`] searches.
#[must_use]
pub struct TuneOptions<'a> {
    pub(crate) matches: u64,
    pub(crate) is_grid: bool,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> TuneOptions<'a> {
    /// A search of at most so many `matches`, with those of the comparison at its end.
    pub fn new(matches: u64) -> Self {
        Self { matches, is_grid: false, checkpoint: None, observer: None }
    }

    /// Sets whether to try every point of a grid, in place of searching.
    pub fn grid(self, is_grid: bool) -> Self {
        Self { is_grid, ..self }
    }

    /// Keeps the search in this file, and goes on from what the file holds.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl Arena {
    /// Finds the values of the numbers that `entry` marks, as in `// tune 1..8`, that do best against the setup's entries.
    pub fn tune(
        &self,
        setup: &Setup,
        entry: impl Into<EntrySource>,
        options: TuneOptions,
    ) -> Result<Tuning, Error> {
        self.tune_source(setup, &entry.into(), options)
    }

    fn tune_source(
        &self,
        setup: &Setup,
        entry: &EntrySource,
        options: TuneOptions,
    ) -> Result<Tuning, Error> {
        let (checker, observer) = (Checker::new(self, setup)?, or_silent(options.observer));
        let found = checker.check_one(entry, "a bot to tune", observer)?;
        let template = Template::new(&found.all_playable()?[0], &found.submissions[0].origin)?;
        let plan = TunePlan { template, matches: options.matches, is_grid: options.is_grid };
        self.search(
            setup,
            &checker,
            options.checkpoint.as_deref(),
            observer,
            |judge, checkpoint| hilltop_search::tune(judge, &plan, checkpoint),
        )
    }
}
