//! The command line: the list of commands, and the flags that they share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::builder::TypedValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use hilltop_contest::{Contest, MOST_GAMES, Store};
use hilltop_engine::{Game, Rules, Seed};
use hilltop_replay::Sources;
use hilltop_runner::{Executor, LocalExecutor, Referee, Runtimes, Settings};

use crate::commands::{
    check, compare, completions, games, import, new, play, report, run, scenario, serve, trace,
    verify, view, worker,
};
use crate::output::site::Site;
use crate::output::terminal;

/// An arena for programming games: check bots, play them against each other, and rank them.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "Examples:
  hilltop games
  hilltop new codebots Mine
  hilltop run codebots Mine.bot example:all
  hilltop serve

Exit status: 0 done, 1 a check failed, 2 bad usage or input, 130 interrupted, 141 output closed."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Games(games::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Play(play::Arguments),
    View(view::Arguments),
    Trace(trace::Arguments),
    Serve(serve::Arguments),
    Run(run::Arguments),
    Compare(compare::Arguments),
    Report(report::Arguments),
    Verify(verify::Arguments),
    Import(import::Arguments),
    Worker(worker::Arguments),
    Scenario(scenario::Arguments),
    Completions(completions::Arguments),
}

#[derive(Debug, Args)]
pub(crate) struct RulesFlags {
    /// The game, as `hilltop games` lists it
    game: String,
    /// The rule set [default: the game's first]
    #[arg(long)]
    edition: Option<String>,
    /// Change one of the game's options; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in turns=100")?;
    Ok((key.trim().into(), value.trim().into()))
}

impl RulesFlags {
    pub(crate) fn resolve(&self) -> Result<(&'static dyn Game, Rules)> {
        self.resolve_with(None)
    }

    /// For one match: the option that counts the seats, if any, defaults to `seats`.
    pub(crate) fn resolve_with(&self, seats: Option<usize>) -> Result<(&'static dyn Game, Rules)> {
        let game = hilltop_runner::find_game(&self.game)?;
        let seats = seats.map(|seats| seats.to_string());
        let given = self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let settings: Vec<_> =
            game.info().seats_option.zip(seats.as_deref()).into_iter().chain(given).collect();
        Ok((game, Rules::new(game.info(), self.edition.as_deref(), &settings)?))
    }
}

#[derive(Debug, Default, Args)]
pub(crate) struct SandboxFlags {
    /// Run process bots with all your own rights; only for code that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// Let process bots read this too, such as a compiler's folder; may be repeated
    #[arg(long, value_name = "PATH", value_parser = |path: &str| std::fs::canonicalize(path))]
    allow_read: Vec<PathBuf>,
}

impl SandboxFlags {
    pub(crate) fn referee(&self) -> Arc<Referee> {
        Arc::new(Referee::new(Runtimes::new(self.settings())))
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.sandbox, settings.readable) = (!self.no_sandbox, self.allow_read.clone());
        settings
    }
}

#[derive(Debug, Args)]
pub(crate) struct SeedFlag {
    /// Any text; the same seed gives the same results [default: drawn, and printed]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    seed: Option<String>,
}

impl SeedFlag {
    pub(crate) fn given(&self) -> Result<Option<Seed>> {
        Ok(self.seed.as_deref().map(hilltop_contest::read_seed).transpose()?)
    }

    pub(crate) fn resolve(&self) -> Result<Seed> {
        Ok(self.given()?.map_or_else(hilltop_contest::random_seed, Ok)?)
    }
}

pub(crate) fn games_parser() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(MOST_GAMES))
}

pub(crate) fn parse_margin(text: &str) -> Result<f64, &'static str> {
    let margin = text.parse().ok().filter(|margin: &f64| margin.is_finite() && *margin >= 0.0);
    margin.ok_or("a margin is a score of 0 or more, such as 0.05")
}

#[derive(Debug, Args)]
pub(crate) struct StoredFlags {
    /// A database that `run --db` wrote
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// Which of its contests [default: the one last run]
    #[arg(long, value_name = "N")]
    contest: Option<i64>,
}

impl StoredFlags {
    pub(crate) fn open(&self) -> Result<Contest> {
        let store = Store::open_to_read(&self.database)?;
        let contest = Contest::stored(&store, self.contest)?;
        let (number, count) = (contest.number(), store.contests(None)?.len());
        if self.contest.is_none() && count > 1 {
            terminal::note(&format!(
                "this is contest {number} of {count}; --contest N picks another"
            ));
        }
        Ok(contest)
    }
}

#[derive(Debug, Args)]
pub(crate) struct JobsFlag {
    /// Matches to play at once [default: one for each core; in `serve`, one fewer]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024).map(usize::from))]
    jobs: Option<usize>,
}

impl JobsFlag {
    pub(crate) fn count(&self) -> Option<NonZeroUsize> {
        self.jobs.and_then(NonZeroUsize::new)
    }

    pub(crate) fn executor(&self, referee: &Arc<Referee>) -> Result<Box<dyn Executor>> {
        Ok(Box::new(LocalExecutor::new(Arc::clone(referee), self.count())?))
    }
}

#[derive(Debug, Args)]
pub(crate) struct SourcesFlag {
    /// Put the bots' sources in replay pages
    #[arg(long)]
    sources: bool,
}

impl SourcesFlag {
    pub(crate) fn choice(&self) -> Sources {
        if self.sources { Sources::Included } else { Sources::Omitted }
    }
}

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("shown").arg("sources").requires("site"))]
pub(crate) struct SiteFlags {
    /// Also write the results, with a few replays, as web pages in this folder
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    #[command(flatten)]
    sources: SourcesFlag,
}

impl SiteFlags {
    pub(crate) fn claim(&self) -> Result<Option<Site>> {
        self.site.as_deref().map(|folder| Site::claim(folder, self.sources.choice())).transpose()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(Debug, Args)]
pub(crate) struct FormatFlag {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}
