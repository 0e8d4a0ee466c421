//! The command line: the list of commands, and the flags that they share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::TypedValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use hilltop_contest::{Contest, MAX_ROUNDS};
use hilltop_replay::Sources;
use hilltop_site::text::TextFormat;

use crate::cli::commands::{
    audit, check, compare, completions, evolve, export, games, hill, hill_admin, import, init,
    join, new, play, report, run, scenario, score, serve, submit, trace, tune, verify, view,
    withdraw, worker,
};
use crate::cli::output::site::Site;
use crate::cli::output::terminal;
use crate::{Arena, Report, Setup};

pub(crate) const ENTRY_HELP: &str =
    "Files, folders with bot.toml, folders of entries, LANGUAGE:FILE, example:NAME or example:all";

/// An arena for programming games: check bots, play them against each other, and rank them.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "Examples:
  hilltop games
  hilltop new codebots Mine
  hilltop run codebots Mine.bot example:all
  hilltop serve
  hilltop init mygame

Exit status: 0 done, 1 a check failed, 2 bad input or a failure of this machine,
130 interrupted, 141 output closed."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Games(games::Arguments),
    Init(init::Arguments),
    Audit(audit::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Play(play::Arguments),
    View(view::Arguments),
    Trace(trace::Arguments),
    Serve(serve::Arguments),
    Run(run::Arguments),
    Compare(compare::Arguments),
    Tune(tune::Arguments),
    Evolve(evolve::Arguments),
    Score(score::Arguments),
    Report(report::Arguments),
    Verify(verify::Arguments),
    Export(export::Arguments),
    Import(import::Arguments),
    Hill(hill::Arguments),
    HillAdmin(hill_admin::Arguments),
    Join(join::Arguments),
    Login(join::LoginArguments),
    Submit(submit::Arguments),
    Withdraw(withdraw::Arguments),
    Worker(worker::Arguments),
    Scenario(scenario::Arguments),
    Completions(completions::Arguments),
}

#[derive(Debug, Args)]
pub(crate) struct RulesFlags {
    /// The game: a name that `hilltop games` lists, or a folder with game.toml
    game: String,
    /// Which of the game's editions [default: the game's first]
    #[arg(long)]
    edition: Option<String>,
    /// Change one of the game's options; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
    /// Each bot's total time in a match, after which it is not asked again [default: no limit]
    #[arg(long, value_name = "SECONDS")]
    match_seconds: Option<f64>,
    /// What runs JavaScript bots: quickjs, which is exact, or jit, which is your Node and faster [default: quickjs]
    #[arg(long, value_name = "ENGINE")]
    js: Option<hilltop_engine::JsEngine>,
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in turns=100")?;
    Ok((key.trim().into(), value.trim().into()))
}

impl RulesFlags {
    pub(crate) fn setup(&self, entries: &[PathBuf], seed: Option<&SeedFlag>) -> Setup {
        let mut setup = Setup::new(&self.game).entries(entries);
        setup = self.edition.iter().fold(setup, |setup, edition| setup.edition(edition));
        setup = self.settings.iter().fold(setup, |setup, (name, value)| setup.set(name, value));
        setup = self.match_seconds.into_iter().fold(setup, Setup::match_seconds);
        setup = self.js.into_iter().fold(setup, Setup::js);
        seed.iter().flat_map(|flag| &flag.seed).fold(setup, Setup::seed)
    }
}

#[derive(Debug, Args)]
pub(crate) struct SandboxFlags {
    /// Run process bots with all your own rights; only for code that you trust
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    readable: ReadFlag,
}

impl SandboxFlags {
    pub(crate) fn apply(&self, arena: &Arena) -> Arena {
        let mut settings = arena.settings().clone();
        settings.sandbox &= !self.no_sandbox;
        self.readable.apply(&arena.clone().with_settings(settings))
    }
}

#[derive(Debug, Args)]
pub(crate) struct ReadFlag {
    /// Let process bots read this too, such as a compiler's folder; may be repeated
    #[arg(long, value_name = "PATH", value_parser = |path: &str| std::fs::canonicalize(path))]
    allow_read: Vec<PathBuf>,
}

impl ReadFlag {
    pub(crate) fn apply(&self, arena: &Arena) -> Arena {
        let mut settings = arena.settings().clone();
        settings.readable.extend(self.allow_read.iter().cloned());
        arena.clone().with_settings(settings)
    }
}

#[derive(Debug, Args)]
pub(crate) struct SeedFlag {
    /// Any text; the same seed gives the same results [default: drawn, and printed]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    pub(crate) seed: Option<String>,
}

pub(crate) fn rounds_parser() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_ROUNDS))
}

pub(crate) fn matches_parser() -> impl TypedValueParser<Value = u64> {
    clap::value_parser!(u64).range(1..=1_000_000_000)
}

#[derive(Debug, Args)]
pub(crate) struct AgainstFlag {
    /// The opponents to play [default: the built-in examples]
    #[arg(long, value_name = "ENTRY", num_args = 1..)]
    pub(crate) against: Vec<PathBuf>,
}

pub(crate) fn parse_margin(text: &str) -> Result<f64, &'static str> {
    let margin = text.parse().ok().filter(|margin: &f64| margin.is_finite() && *margin >= 0.0);
    margin.ok_or("a margin is a score of 0 or more, such as 0.05")
}

#[derive(Debug, Args)]
pub(crate) struct StoredFlags {
    /// A database that `run --db` or `hill` wrote
    #[arg(value_name = "DB")]
    pub(crate) database: PathBuf,
    /// Which of its contests [default: the one last run]
    #[arg(long, value_name = "N")]
    pub(crate) contest: Option<i64>,
}

impl StoredFlags {
    pub(crate) fn open(&self, arena: &Arena) -> Result<Contest> {
        let store = arena.read_database(&self.database)?;
        let contest = Contest::stored(&store, self.contest)?;
        let (number, count) = (contest.number(), store.contests(None)?.len());
        if self.contest.is_none() && count > 1 && number > 0 {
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

    pub(crate) fn apply(&self, arena: Arena) -> Arena {
        self.jobs.into_iter().fold(arena, Arena::with_jobs)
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
    /// Also write the results, with a page for each entry and replays, as web pages in this folder
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    #[command(flatten)]
    sources: SourcesFlag,
}

impl SiteFlags {
    pub(crate) fn is_wanted(&self) -> bool {
        self.site.is_some()
    }

    pub(crate) fn reserve(&self) -> Result<Option<Site>> {
        self.site.as_deref().map(|folder| Site::reserve(folder, self.sources.choice())).transpose()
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

/// A table has no JSON form: commands print their own.
impl From<Format> for TextFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Table | Format::Json => Self::Table,
            Format::Csv => Self::Csv,
            Format::Markdown => Self::Markdown,
        }
    }
}

#[derive(Debug, Args)]
pub(crate) struct FormatFlag {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}

/// For results that are more than one table.
#[derive(Debug, Args)]
pub(crate) struct SummaryFormatFlag {
    /// How to print the results
    #[arg(long, value_parser = ["table", "json"], default_value = "table")]
    format: String,
}

impl SummaryFormatFlag {
    pub(crate) fn is_json(&self) -> bool {
        self.format == "json"
    }
}

#[derive(Debug, Args)]
pub(crate) struct TimesFlag {
    /// Also print each entry's mean and worst time in a match, which do not repeat from the seed
    #[arg(long)]
    times: bool,
}

impl TimesFlag {
    pub(crate) fn apply(&self, report: &mut Report) {
        if self.times {
            report.show_times();
        }
    }
}
