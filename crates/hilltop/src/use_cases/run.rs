use std::path::PathBuf;

use hilltop_contest::{Plan, describe_rules};

use crate::observer::or_silent;
use crate::setup::gather;
use crate::{Arena, Contest, Error, MatchCounts, Observer, Report, Setup, Store};

/// How [`Arena::run`] plays its contest.
#[derive(Default)]
#[must_use]
pub struct RunOptions<'a> {
    pub(crate) rounds: Option<u32>,
    pub(crate) database: Option<PathBuf>,
    pub(crate) until_settled: bool,
    pub(crate) margin: Option<f64>,
    pub(crate) skip_invalid: bool,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> RunOptions<'a> {
    /// The game's usual number of rounds, and no database.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of rounds. With a database, the default is that of its latest contest.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Keeps the contest in this file, and plays only the matches that the file lacks.
    pub fn database(self, path: impl Into<PathBuf>) -> Self {
        Self { database: Some(path.into()), ..self }
    }

    /// Stops once all neighbours are separated, or are equal to within `margin`, which is by
    /// default the game's own. The rounds are then the most to play.
    pub fn until_settled(self, margin: Option<f64>) -> Self {
        Self { until_settled: true, margin, ..self }
    }

    /// Sets whether to play on without the entries that have errors.
    pub fn skip_invalid(self, skip_invalid: bool) -> Self {
        Self { skip_invalid, ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

/// How a contest went.
#[derive(Debug)]
#[non_exhaustive]
pub struct ContestResults {
    /// As JSON, this is what `run --format json` prints.
    pub report: Report,
    /// The contest in its database, which is a temporary one unless a file was given.
    pub contest: Contest,
    /// How many matches had to be played.
    pub counts: MatchCounts,
}

impl Arena {
    /// Plays a contest. Every entry is checked before any match begins.
    pub fn run(&self, setup: &Setup, options: RunOptions) -> Result<ContestResults, Error> {
        let referee = self.referee();
        let game = self.playable_game(&setup.game, &referee)?;
        let (rules, observer) = (setup.rules(game.info(), None)?, or_silent(options.observer));
        let mut submissions = gather(self.registry(), game, &setup.entries)?;
        if !options.skip_invalid {
            // First, as checking the entries may take minutes.
            game.seating(&rules, submissions.submissions.len())?;
        }
        submissions.check(&referee, game, &rules)?;
        observer.checked(&submissions);
        let (entrants, invalid) = (submissions.entrants()?, submissions.invalid());
        if !invalid.is_empty() && (!options.skip_invalid || entrants.is_empty()) {
            return Err(Error::InvalidEntries(invalid));
        }
        game.seating(&rules, entrants.len())?;

        let mut plan = Plan::new(rules, entrants);
        (plan.seed, plan.games) = (setup.given_seed()?, options.rounds);
        (plan.until_settled, plan.margin) = (options.until_settled, options.margin);
        plan.skipped = invalid.into_iter().map(|submission| submission.name).collect();

        let mut executor = self.executor(&referee)?;
        let store = match &options.database {
            Some(path) => Store::open_with(self.registry().clone(), path),
            None => Store::temporary_with(self.registry().clone()),
        }?;
        let contest = enter(&store, plan, observer)?;
        observer.started(contest.seed());
        let (report, counts) =
            contest.run(&mut *executor, &mut |progress| observer.progress(progress))?;
        Ok(ContestResults { report, contest, counts })
    }
}

/// A host who forgets an option would otherwise wonder why nothing is reused.
fn enter(store: &Store, plan: Plan, observer: &mut dyn Observer) -> Result<Contest, Error> {
    let earlier = store.contests(Some(plan.rules.game()))?;
    let contest = Contest::enter(store, plan)?;
    let (rules, game) = (contest.rules(), contest.game()?.info());
    if rules.ensure_current(game).is_err() {
        observer.note(&format!(
        "contest {} goes on under revision {} of the rules, with which it began; another seed begins one under the latest",
        contest.number(), rules.revision()
    ));
    } else if let Some(&number) = earlier.first().filter(|_| !earlier.contains(&contest.number()))
        && let Ok(last) = Contest::stored(store, Some(number))
        && !last.rules().plays_like(rules)
    {
        let rules = describe_rules(last.rules(), game);
        observer
            .note(&format!("this is a new contest, as contest {number} has other rules: {rules}"));
    }
    Ok(contest)
}
