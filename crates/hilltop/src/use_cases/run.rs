use std::path::PathBuf;

use hilltop_contest::{Entrant, Plan, Submission, describe_rules};
use hilltop_engine::text::{counted, listed};
use hilltop_engine::{Diagnostic, Game, Rules};
use hilltop_runner::Referee;

use super::earlier_examples::keep_stored_field;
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
    pub(crate) keep_last_good: bool,
    pub(crate) title: Option<String>,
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

    /// Sets whether an entry that has errors plays the version that the database last had of it.
    pub fn keep_last_good(self, keep_last_good: bool) -> Self {
        Self { keep_last_good, ..self }
    }

    /// Gives the contest a title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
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
        let (mut entrants, mut invalid) = (submissions.entrants()?, submissions.invalid());
        if let Some(path) = options
            .database
            .as_ref()
            .filter(|path| options.keep_last_good && !invalid.is_empty() && path.exists())
        {
            let kept =
                last_good(&self.read_database(path)?, &referee, game, &rules, &invalid, &entrants)?;
            invalid.retain(|submission| kept.iter().all(|one| one.entry.name() != submission.name));
            for entrant in &kept {
                observer.warning(&format!(
                    "{} has errors, so its last good version plays",
                    entrant.entry.name()
                ));
            }
            entrants.extend(kept);
        }
        if !invalid.is_empty() && (!options.skip_invalid || entrants.is_empty()) {
            return Err(Error::InvalidEntries(invalid));
        } else if !invalid.is_empty() {
            let names = Vec::from_iter(invalid.iter().map(|entry| entry.name.as_str())).join(", ");
            observer.warning(&format!(
                "{} errors and will be skipped: {names}",
                counted(invalid.len(), "entry has", "entries have")
            ));
        }
        game.seating(&rules, entrants.len())?;

        let mut plan = Plan::new(rules, entrants);
        (plan.seed, plan.games) = (setup.given_seed()?, options.rounds);
        (plan.until_settled, plan.margin) = (options.until_settled, options.margin);
        plan.title = options.title;
        plan.skipped = invalid.into_iter().map(|submission| submission.name).collect();

        let mut executor = self.executor(&referee)?;
        let store = match &options.database {
            Some(path) => Store::open_with(self.registry().clone(), path),
            None => Store::temporary_with(self.registry().clone()),
        }?;
        let later = keep_stored_field(&store, game, setup, &mut plan)?;
        if !later.is_empty() {
            let names = listed(later.into_iter(), 5);
            observer.note(&format!("this contest goes on with the examples that it began with, and so without {names}; another seed begins one with all of them"));
        }
        let contest = enter(&store, plan, observer)?;
        observer.started(contest.seed());
        let (report, counts) =
            contest.run(&mut *executor, &mut |progress| observer.progress(progress))?;
        Ok(ContestResults { report, contest, counts })
    }
}

/// The stored versions of the `invalid` entries that can still play, and whose names are free.
fn last_good(
    store: &Store,
    referee: &Referee,
    game: &dyn Game,
    rules: &Rules,
    invalid: &[Submission],
    playing: &[Entrant],
) -> Result<Vec<Entrant>, Error> {
    let mut kept: Vec<Entrant> = Vec::new();
    for Submission { name, .. } in invalid {
        if playing.iter().chain(&kept).all(|one| one.entry.name() != name)
            && let Some(mut entrant) = store.last_entrant(game.info().name, name)?
            && !referee.check(game, rules, &entrant.entry)?.iter().any(Diagnostic::is_error)
        {
            entrant.is_last_good = true;
            kept.push(entrant);
        }
    }
    Ok(kept)
}

/// A host who forgets an option would otherwise wonder why nothing is reused.
fn enter(store: &Store, plan: Plan, observer: &mut dyn Observer) -> Result<Contest, Error> {
    let earlier = store.contests(Some(plan.rules.game()))?;
    let contest = Contest::enter(store, plan)?;
    let (rules, game) = (contest.rules(), contest.game()?.info());
    if rules.ensure_current(game).is_err() {
        observer.note(&format!(
            "contest {} goes on under revision {} of the rules, with which it began; another seed begins one under the latest",
            contest.number(),
            rules.revision()
        ));
    } else if let Some(&number) = earlier.first().filter(|_| !earlier.contains(&contest.number()))
        && let Ok(last) = Contest::stored(store, Some(number))
        && !last.rules().plays_like(rules)
    {
        let rules = describe_rules(last.rules(), game);
        observer
            .note(&format!("this is a new contest, as contest {number} has other rules: {rules}"));
    }
    if !earlier.contains(&contest.number())
        && let Some((number, names)) = contest.entries_since_seed_was_used()?
    {
        observer.warning(&format!(
            "contest {number} had this seed too; if you published it, {} may be tuned to it, so take a new seed for results that count",
            listed(names.into_iter(), 5)
        ));
    }
    Ok(contest)
}
