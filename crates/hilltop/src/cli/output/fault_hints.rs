//! Tells an author how to see a fault again.

use hilltop_contest::{Entrant, Report};
use hilltop_engine::GameInfo;

use super::{program_name, shell_word, terminal};

/// Gives the command that shows each entry's first fault.
pub(crate) fn print(report: &Report, entrants: &[Entrant], game: &GameInfo) {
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
    let limit = report
        .rules
        .match_seconds()
        .map(|seconds| format!(" --match-seconds {seconds}"))
        .unwrap_or_default();
    for standing in &report.standings {
        let Some(first) = &standing.first_fault else { continue };
        if report.rules.ensure_current(game).is_err() {
            // `play` knows only today's rules.
            terminal::note(&format!(
                "to see the first fault of {}, in turn {}, open the match with seed {} in `{} serve --db`",
                standing.name,
                first.turn,
                first.seed,
                program_name()
            ));
            continue;
        }
        let seats: Vec<_> = first.seats.iter().filter_map(origin).collect();
        let (seats, seed) = (seats.join(" "), shell_word(&first.seed));
        terminal::note(&format!(
            "to see the first fault of {}, in turn {}: {} play {} {seats}{edition}{settings}{limit} --seed={seed}",
            standing.name,
            first.turn,
            program_name(),
            game.name
        ));
    }
}
