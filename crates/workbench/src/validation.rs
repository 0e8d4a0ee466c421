//! What the workbench will play.

use hilltop_contest::{Store, Submissions};
use hilltop_engine::{Entry, Game, OptionInfo, OptionValues, Rules, Value};
use hilltop_runner::{Referee, Runtimes, Settings};
use hilltop_web::{HttpError, HttpResult};

use crate::catalogue;
use crate::limits::MAX_TIMES_DEFAULT;

/// Only in a script game, whose referee and examples may be programs themselves.
pub(crate) fn runs_programs(game: &dyn Game) -> bool {
    game.files().is_some()
}

/// Each task has its own, as a referee keeps every entry that it has met.
pub(crate) fn referee(store: &Store, game: &dyn Game) -> Referee {
    let mut settings = Settings::default();
    settings.processes = runs_programs(game);
    Referee::with_registry(Runtimes::new(settings), store.registry().clone())
}

/// The most that the workbench allows, if the option is a number.
pub(crate) fn max_allowed(option: &OptionInfo) -> Option<u32> {
    let OptionValues::Number { default, max, .. } = option.values else { return None };
    Some(max.min(default.max(1).saturating_mul(MAX_TIMES_DEFAULT)))
}

/// Refuses what is too large for the workbench, is not a file that it takes, or has errors.
pub(crate) fn validate(
    referee: &Referee,
    game: &dyn Game,
    rules: &Rules,
    entries: &[Entry],
) -> HttpResult<()> {
    for (name, value) in rules.options() {
        let most =
            game.info().options.iter().find(|option| option.name == name).and_then(max_allowed);
        if let (Value::Number(number), Some(most)) = (value, most)
            && number > most
        {
            return Err(HttpError::bad(format!(
                "here `{name}` is at most {most}, not {number}; the command line allows more"
            )));
        }
    }
    let mut submissions = Submissions::default();
    for entry in entries {
        if entry.files().is_empty() || (entry.language().is_process() && !runs_programs(game)) {
            accept(game, entry.extension())?;
        }
        submissions.add_entry(entry.clone(), entry.file_name().into())?;
    }
    submissions.check(referee, game, rules)?;
    Ok(submissions.all_playable().map(drop)?)
}

pub(crate) fn accept(game: &dyn Game, extension: &str) -> HttpResult<()> {
    let extensions = catalogue::extensions(game);
    let refusal = || {
        HttpError::bad(format!(
            "the workbench takes .{} files{}; not .{extension}",
            extensions.join(", ."),
            if runs_programs(game) { "" } else { ", and never runs a program" }
        ))
    };
    extensions.contains(&extension).then_some(()).ok_or_else(refusal)
}
