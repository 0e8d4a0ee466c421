use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::Contest;

use super::field::{self, ENTRY_HELP, Invalid};
use crate::Status;
use crate::arguments::{FormatFlag, JobsFlag, RulesFlags, SandboxFlags, SeedFlag};
use crate::output::progress::Progress;
use crate::output::{standings, terminal};

/// Play a contest and print the standings; with no entries, the built-in examples
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop run codebots
  hilltop run codebots entries/ --games 100 --seed 7 --format markdown
  hilltop run codebots Mine.bot example:all --edition classic --set turns=1000")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP)]
    entries: Vec<PathBuf>,
    /// Rounds to play [default: as `hilltop games` says]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// Play on without the entries that have errors
    #[arg(long)]
    skip_invalid: bool,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let field = field::checked(&referee, game, &rules, &arguments.entries)?;
    let invalid =
        if arguments.skip_invalid { Invalid::Skip } else { Invalid::RefuseAndOfferToSkip };
    let seed = arguments.seed.resolve()?;
    let progress = Progress::new(&seed);
    let contest = Contest::new(rules, seed, field::admit(&field, invalid)?)?;

    let usual = game.info().default_games;
    let fewer = game
        .info()
        .demonstration_games
        .filter(|_| arguments.entries.is_empty() && arguments.games.is_none());
    if let Some(fewer) = fewer {
        terminal::note(&format!(
            "this demonstration plays {fewer} games, where a contest plays {usual}"
        ));
    }
    let games = arguments.games.or(fewer).unwrap_or(usual);
    let mut report =
        contest.run(games, &referee, &arguments.jobs.executor(), |share| progress.show(share))?;
    drop(progress);
    report.skipped = field::rejected(&field);
    standings::print(&report, game.info(), arguments.output.format, out)?;
    out.flush()?;
    field::point_to_faults(&report, &field, game.info());
    Ok(Status::Done)
}
