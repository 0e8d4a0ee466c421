//! Tells an author how to see a fault, or a void match, again.

use hilltop_contest::{Entrant, Report};
use hilltop_engine::GameInfo;

use super::{program_name, shell_word, terminal};

/// Gives the command that shows each entry's first fault. `argument` is what names the game.
pub(crate) fn print(report: &Report, entrants: &[Entrant], game: &GameInfo, argument: &str) {
    let origin = |name: &String| {
        let entrant = entrants.iter().find(|entrant| entrant.entry.name() == name);
        entrant.map(|entrant| shell_word(&entrant.origin))
    };
    let edition = Some(report.rules.edition()).filter(|&edition| edition != game.editions[0].name);
    let mut flags = edition.map(|edition| format!(" --edition {edition}")).unwrap_or_default();
    for setting in report.rules.changed_options(game) {
        let (name, value) = setting.split_once('=').unwrap_or_default();
        flags += &format!(" --set {name}={}", shell_word(value));
    }
    flags.extend(report.rules.match_seconds().map(|seconds| format!(" --match-seconds {seconds}")));
    flags.extend(report.rules.changed_js(game).map(|js| format!(" --js {js}")));
    let play = |seats: &[String], seed: &str| {
        let seats = Vec::from_iter(seats.iter().filter_map(origin)).join(" ");
        format!(
            "{} play {} {seats}{flags} --seed={}",
            program_name(),
            shell_word(argument),
            shell_word(seed)
        )
    };

    for standing in &report.standings {
        let Some(first) = &standing.first_fault else { continue };
        let lead = format!("to see the first fault of {}, in turn {}", standing.name, first.turn);
        terminal::note(&match report.rules.ensure_current(game) {
            Ok(()) => format!("{lead}: {}", play(&first.seats, &first.seed)),
            // `play` knows only today's rules.
            Err(_) => {
                format!(
                    "{lead}, open the match with seed {} in `{} serve --db`",
                    first.seed,
                    program_name()
                )
            }
        });
    }
    if let Some(void) = report.unscored.iter().find(|failed| failed.is_void()) {
        terminal::note(&format!("to see the first void match: {}", play(&void.seats, &void.seed)));
    }
}
