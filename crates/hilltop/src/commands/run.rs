use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::{Contest, Plan, Store};

use super::field::{self, ENTRY_HELP, Invalid};
use crate::Status;
use crate::arguments::{
    FormatFlag, RulesFlags, SandboxFlags, SeedFlag, SiteFlags, games_parser, parse_margin,
};
use crate::cluster_flags::ExecutorFlags;
use crate::interrupt::Interrupt;
use crate::output::progress::Progress;
use crate::output::{counted, shell_word, standings, terminal};

/// Play a contest and print the standings; with no entries, the built-in examples
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop run codebots
  hilltop run codebots Mine.bot example:all --edition classic --set turns=1000
  hilltop run codebots entries/ --games 100 --seed 7 --format markdown
  hilltop run workerwars entries/ --db contest.db --until-settled --site results")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP)]
    entries: Vec<PathBuf>,
    /// Rounds to play [default: as in the database, or as `hilltop games` says]
    #[arg(long, value_name = "N", value_parser = games_parser())]
    games: Option<u32>,
    /// Keep the contest in this file, and play only the matches that it lacks
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Stop once all neighbours are separated or equal; --games is then the most to play
    #[arg(long)]
    until_settled: bool,
    /// Mean scores that differ by less count as equal [default: the game's own]
    #[arg(long, value_name = "SCORE", requires = "until_settled", value_parser = parse_margin)]
    margin: Option<f64>,
    /// Play on without the entries that have errors
    #[arg(long)]
    skip_invalid: bool,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    executor: ExecutorFlags,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let fits = |entries| match arguments.skip_invalid {
        true => Ok(()),
        false => Ok(game.seating(&rules, entries).map(drop)?),
    };
    let field = field::checked_if_it_fits(&referee, game, &rules, &arguments.entries, fits)?;
    let invalid =
        if arguments.skip_invalid { Invalid::Skip } else { Invalid::RefuseAndOfferToSkip };
    game.seating(&rules, field::admit(&field, invalid)?.len())?;

    let mut plan = Plan::new(rules, field.entrants()?);
    plan.seed = arguments.seed.given()?;
    plan.games = arguments.games.or_else(|| arguments.demonstration(game.info()));
    (plan.until_settled, plan.margin) = (arguments.until_settled, arguments.margin);
    plan.skipped = field::rejected(&field);

    let site = arguments.site.claim()?;
    let interrupt = Interrupt::catch()?;
    let mut executor = arguments.executor.executor(&referee)?;
    let store = arguments.db.as_deref().map_or_else(Store::temporary, Store::open)?;
    let earlier = store.contests(Some(game.info().name))?;
    let contest = Contest::enter(&store, plan)?;
    if let Some(&last) = earlier.first().filter(|_| !earlier.contains(&contest.number())) {
        let last = Contest::stored(&store, Some(last))?;
        if last.rules() != contest.rules() {
            let rules = [
                vec![format!("{} edition", last.rules().edition())],
                last.rules().changed_options(game.info()),
            ]
            .concat();
            terminal::note(&format!(
                "this is a new contest, as contest {} has other rules: {}",
                last.number(),
                rules.join(", ")
            ));
        }
    }
    let (report, effort) = contest
        .run(&mut *executor, &mut Progress::new(contest.seed()).watcher(interrupt.clone()))?;
    drop(executor);

    standings::print(&report, arguments.output.format, out)?;
    out.flush()?;
    field::point_to_faults(&report, contest.entrants(), game.info());
    if let Some(path) = &arguments.db {
        let (played, number) = (counted(effort.played, "match", "matches"), contest.number());
        terminal::note(&format!(
            "contest {number} of {}: played {played}, reused {}",
            path.display(),
            effort.reused
        ));
    }
    if !report.complete {
        terminal::note(&arguments.how_to_go_on(&report.seed)?);
        return Ok(Status::Interrupted);
    }
    if let Some(site) = site {
        site.write(&contest, &report, &referee, &interrupt)?;
    }
    Ok(Status::passed_if(report.unscored.is_empty()))
}

impl Arguments {
    /// Fewer games than usual, if this is a newcomer's first look.
    fn demonstration(&self, game: &hilltop_engine::GameInfo) -> Option<u32> {
        let is_first_look = self.entries.is_empty() && self.db.is_none() && !self.until_settled;
        let (fewer, usual) =
            (game.demonstration_games.filter(|_| is_first_look)?, game.default_games);
        terminal::note(&format!(
            "this demonstration plays {fewer} games, where a contest plays {usual}"
        ));
        Some(fewer)
    }

    fn how_to_go_on(&self, seed: &str) -> Result<String> {
        let words = std::env::args_os()
            .skip(1)
            .map(|word| self.executor.without_secrets(&word.to_string_lossy()));
        let words = words.map(|word| shell_word(&word));
        let mut words: Vec<_> = words.collect();
        if self.db.is_some() {
            return Ok(format!("interrupted; to resume: hilltop {}", words.join(" ")));
        }
        let seed = self.seed.given()?.is_none().then(|| format!("--seed={}", shell_word(seed)));
        words.splice(1..1, ["--db=contest.db".into()].into_iter().chain(seed));
        Ok(format!(
            "interrupted, and nothing is stored; to play it again so that it can be resumed: hilltop {}",
            words.join(" ")
        ))
    }
}
