//! Hilltop's use cases: gather entries, check them, play them against each other, and keep and
//! verify the results.
//!
//! ```
//! use std::ops::ControlFlow;
//! use std::sync::Arc;
//!
//! use hilltop_contest::{Contest, Plan, Store, Submissions};
//! use hilltop_engine::Rules;
//! use hilltop_runner::{LocalExecutor, Referee, Registry, Runtimes};
//!
//! let (game, registry) = (hilltop_codebots::GAME, Registry::new([hilltop_codebots::GAME])?);
//! let referee = Arc::new(Referee::with_registry(Runtimes::new(Default::default()), registry.clone()));
//! let rules = Rules::new(game.info(), None, &[("turns", "10")])?;
//!
//! let mut submissions = Submissions::gather(game, &["example:all".into()])?;
//! submissions.check(&referee, game, &rules)?;
//! let store = Store::temporary_with(registry)?;
//! let contest = Contest::enter(&store, Plan::new(rules, submissions.entrants()?))?;
//! let executor = &mut LocalExecutor::new(referee, None)?;
//! let (report, _) = contest.run(executor, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!((report.rounds, report.standings.len()), (10, 8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `hilltop` crate does all that in one call. Nothing here prints.

mod audit;
mod compare;
mod comparison;
mod contest;
mod contest_spec;
mod dispatcher;
mod entrant;
mod error;
mod evaluation;
mod examples;
mod files;
mod history;
mod language_prefix;
mod league;
mod limits;
mod lineup;
mod match_inspector;
mod matches;
mod plan;
mod report;
mod run;
mod score;
mod scoreboard;
mod seed;
mod single_match;
mod standings_builder;
mod store;
mod stored_match;
mod submission;
mod submissions;
mod summary_text;
mod verify;

pub use audit::{Audit, AuditPlan, Check};
pub use compare::ComparisonPlan;
pub use comparison::{Comparison, OpponentRecords, Version};
pub use contest::Contest;
pub use dispatcher::{OnProgress, Progress};
pub use entrant::Entrant;
pub use error::Error;
pub use examples::{
    ALL_EXAMPLES, example_origin, example_reference, find_example_entries, find_examples,
};
pub use files::read_file;
pub use hilltop_tournament::{Record, Verdict};
pub use history::Previous;
pub use league::LeagueStatus;
// For the hill.
#[doc(hidden)]
pub use league::{Group, GroupId, League, LeagueTerms, Member, PlayedRound, TryResult};
#[doc(hidden)]
pub use limits::MAX_ENTRIES;
pub use limits::MAX_ROUNDS;
pub use match_inspector::{Divergence, LoggedDecision, MatchInspector};
pub use matches::{MatchReport, Matches};
pub use plan::{Plan, matches_per_round};
pub use report::{
    BotTime, FirstFault, HeadToHead, Neighbours, Report, SeatScore, Settling, Standing, Unscored,
};
pub use run::MatchCounts;
pub use score::EntryScore;
// For the searches, and for the `hilltop` crate.
pub use seed::{random_seed, read_seed};
pub use store::{SavedVersion, Store, StoredJob};
pub use stored_match::StoredMatch;
pub use submission::Submission;
pub use submissions::Submissions;
pub use summary_text::{describe_rules, short_score};
pub use verify::{Discrepancy, Verification};
#[doc(hidden)]
pub use {
    evaluation::{Evaluation, Task, evaluate},
    lineup::{Lineup, unused_name},
    score::ScorePlan,
};

/// The released name of [`MAX_ROUNDS`].
#[deprecated = "use `MAX_ROUNDS`"]
pub const MOST_GAMES: u32 = MAX_ROUNDS;

/// The released name of [`MatchCounts`].
#[deprecated = "use `MatchCounts`"]
pub type Effort = MatchCounts;

/// The released name of [`Submissions`].
#[deprecated = "use `Submissions`"]
pub type Field = Submissions;

/// The released name of [`MatchInspector`].
#[deprecated = "use `MatchInspector`"]
pub type Inquiry<'a> = MatchInspector<'a>;

/// The released name of [`LoggedDecision`].
#[deprecated = "use `LoggedDecision`"]
pub type Moment = LoggedDecision;

/// The released name of [`ComparisonPlan`].
#[deprecated = "use `ComparisonPlan`"]
pub type Trial = ComparisonPlan;

/// The released name of [`OnProgress`].
#[deprecated = "use `OnProgress`"]
pub type Watcher<'a> = OnProgress<'a>;
