//! Gathers and checks entries before a command plays them.

use std::path::PathBuf;

use anyhow::{Result, bail};
use hilltop_contest::{Entrant, Field, Report};
use hilltop_engine::{Entry, Game, GameInfo, Rules, Severity};
use hilltop_runner::Referee;

use crate::output::{counted, listed, shell_word, terminal};

pub(super) const ENTRY_HELP: &str =
    "Files, folders with bot.toml, folders of entries, example:NAME or example:all";

pub(super) fn checked(
    referee: &Referee,
    game: &dyn Game,
    rules: &Rules,
    paths: &[PathBuf],
) -> Result<Field> {
    checked_if_it_fits(referee, game, rules, paths, |_| Ok(()))
}

/// `fits` is given the number of entries first, as checking them may take minutes.
pub(super) fn checked_if_it_fits(
    referee: &Referee,
    game: &dyn Game,
    rules: &Rules,
    paths: &[PathBuf],
    fits: impl FnOnce(usize) -> Result<()>,
) -> Result<Field> {
    let mut field = Field::gather(game, paths)?;
    fits(field.submissions.len())?;
    if !field.passed_over.is_empty() {
        let paths = listed(field.passed_over.iter().map(|path| path.display().to_string()), 5);
        terminal::note(&format!("not entries, so left out: {paths}"));
    }
    field.check(referee, game, rules)?;
    Ok(field)
}

/// What to do about entries that have errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Invalid {
    Refuse,
    RefuseAndOfferToSkip,
    Skip,
}

/// Shows what is wrong with the field, and gives the entries that may play.
pub(super) fn admit(field: &Field, invalid: Invalid) -> Result<Vec<Entry>> {
    for submission in &field.submissions {
        let shown = submission.diagnostics.iter().filter(|found| found.severity != Severity::Lint);
        shown.for_each(|diagnostic| terminal::diagnostic(diagnostic, &submission.file));
    }
    let entries = field.playable()?;
    let rejected = rejected(field);
    let (count, names) =
        (counted(rejected.len(), "entry has", "entries have"), rejected.join(", "));
    match invalid {
        _ if rejected.is_empty() => {}
        Invalid::Skip if entries.is_empty() => bail!("no entry can play: {count} errors: {names}"),
        Invalid::Skip => terminal::warning(&format!("{count} errors and will be skipped: {names}")),
        Invalid::Refuse => bail!("{count} errors: {names}"),
        Invalid::RefuseAndOfferToSkip => {
            bail!("{count} errors: {names}; --skip-invalid plays the rest")
        }
    }
    Ok(entries)
}

/// The names of the entries that have errors, sorted.
pub(super) fn rejected(field: &Field) -> Vec<String> {
    let rejected = field.submissions.iter().filter(|submission| submission.playable().is_none());
    let mut names: Vec<_> = rejected.map(|submission| submission.name.clone()).collect();
    names.sort();
    names
}

/// Gives the command that shows each entry's first fault.
pub(super) fn point_to_faults(report: &Report, entrants: &[Entrant], game: &GameInfo) {
    let origin = |name: &String| {
        let entrant = entrants.iter().find(|entrant| entrant.entry.name() == name);
        entrant.map(|entrant| shell_word(&entrant.origin))
    };
    let edition = Some(report.rules.edition()).filter(|&edition| edition != game.editions[0].name);
    let edition = edition.map(|edition| format!(" --edition {edition}")).unwrap_or_default();
    let settings: String = report
        .rules
        .changed_options(game)
        .iter()
        .map(|setting| format!(" --set {setting}"))
        .collect();
    for standing in &report.standings {
        let Some(first) = &standing.first_fault else { continue };
        let seats: Vec<_> = first.seats.iter().filter_map(origin).collect();
        let (seats, seed) = (seats.join(" "), shell_word(&first.seed));
        terminal::note(&format!(
            "to see the first fault of {}, in turn {}: hilltop play {} {seats}{edition}{settings} --seed={seed}",
            standing.name, first.turn, game.name
        ));
    }
}
