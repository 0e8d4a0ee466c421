use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::cli::Status;
use crate::cli::arguments::{
    ENTRY_HELP, FormatFlag, RulesFlags, SandboxFlags, SeedFlag, SiteFlags, TimesFlag, parse_margin,
    rounds_parser,
};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::{Arena, ContestResults, Error, RunOptions};

use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{counted, fault_hints, program_name, shell_word, standings, terminal};

/// Play a contest and print the standings; with no entries, the built-in examples
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop run codebots
  hilltop run codebots Mine.bot example:all --edition classic --set turns=1000
  hilltop run codebots entries/ --rounds 100 --seed 7 --format markdown
  hilltop run workerwars entries/ --db contest.db --until-settled --site results")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP)]
    entries: Vec<PathBuf>,
    /// Rounds to play [default: as in the database, or as `hilltop games` says]
    #[arg(long, alias = "games", value_name = "N", value_parser = rounds_parser())]
    rounds: Option<u32>,
    /// Keep the contest in this file, and play only the matches that it lacks
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Stop once all neighbours are separated or equal; --rounds is then the most to play
    #[arg(long)]
    until_settled: bool,
    /// Mean scores that differ by less count as equal [default: the game's own]
    #[arg(long, value_name = "SCORE", requires = "until_settled", value_parser = parse_margin)]
    margin: Option<f64>,
    /// Play on without the entries that have errors
    #[arg(long)]
    skip_invalid: bool,
    /// Play the last stored version of an entry that now has errors
    #[arg(long, requires = "db")]
    keep_last_good: bool,
    /// Head the results with this and the date
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    times: TimesFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    executor: ExecutorFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.sandbox.apply(arena))?;
    let setup = arguments.rules.setup(&arguments.entries, Some(&arguments.seed));
    let (game, site) = (arena.game(&setup.game)?.info(), arguments.site.reserve()?);
    let mut observer = TerminalObserver::default();

    let options = RunOptions {
        rounds: arguments.rounds.or_else(|| arguments.demonstration(game)),
        database: arguments.db.clone(),
        until_settled: arguments.until_settled,
        margin: arguments.margin,
        skip_invalid: arguments.skip_invalid,
        keep_last_good: arguments.keep_last_good,
        title: arguments.title.clone(),
        observer: Some(&mut observer),
    };
    let ContestResults { mut report, contest, counts } =
        arena.run(&setup, options).map_err(|error| match error {
            Error::InvalidEntries(_) if arguments.skip_invalid => {
                anyhow!("no entry can play: {error}")
            }
            Error::InvalidEntries(_) => anyhow!("{error}; --skip-invalid plays the rest"),
            error => error.into(),
        })?;
    let interrupt = observer.finish();

    arguments.times.apply(&mut report);
    standings::print(game, &report, arguments.output.format, out)?;
    out.flush()?;
    fault_hints::print(&report, contest.entrants(), game, &setup.game);
    if let Some(path) = &arguments.db {
        let (played, number) = (counted(counts.played, "match", "matches"), contest.number());
        terminal::note(&format!(
            "contest {number} of {}: played {played}, reused {}",
            path.display(),
            counts.reused
        ));
    }
    if !report.complete {
        site.iter()
            .for_each(|_| terminal::note("no site was written, as the contest is unfinished"));
        terminal::note(&arguments.how_to_go_on(&report.seed));
        return Ok(Status::Interrupted);
    }
    if let Some(site) = site {
        contest.add_movement(&mut report)?;
        site.write(&contest, &report, &arena.referee(), &interrupt)?;
    }
    Ok(Status::passed_if(report.unscored.is_empty()))
}

impl Arguments {
    /// Fewer rounds than usual, if this is a newcomer's first look.
    fn demonstration(&self, game: &hilltop_engine::GameInfo) -> Option<u32> {
        let is_first_look = self.entries.is_empty() && self.db.is_none() && !self.until_settled;
        let (fewer, usual) =
            (game.demonstration_games.filter(|_| is_first_look)?, game.default_games);
        terminal::note(&format!(
            "this demonstration plays {fewer} rounds, where a contest plays {usual}"
        ));
        Some(fewer)
    }

    fn how_to_go_on(&self, seed: &str) -> String {
        let program = program_name();
        let words = std::env::args_os()
            .skip(1)
            .map(|word| self.executor.without_secrets(&word.to_string_lossy()));
        let words = words.map(|word| shell_word(&word));
        let mut words: Vec<_> = words.collect();
        if self.db.is_some() {
            return format!("interrupted; to resume: {program} {}", words.join(" "));
        }
        let seed = self.seed.seed.is_none().then(|| format!("--seed={}", shell_word(seed)));
        words.splice(1..1, ["--db=contest.db".into()].into_iter().chain(seed));
        format!(
            "interrupted, and nothing is stored; to play it again so that it can be resumed: {program} {}",
            words.join(" ")
        )
    }
}
