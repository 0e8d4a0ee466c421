//! A contest's results, in each format.

use std::io::Write;

use anyhow::Result;
use hilltop_contest::Report;
use hilltop_engine::GameInfo;
use hilltop_site::text::write_standings;

use super::{json, listed, terminal};
use crate::cli::arguments::Format;

/// An entry is pointed out if it takes so long in one match, and so many times as long as the quickest.
const SLOW_SECONDS: f64 = 2.0;
const SLOW_FACTOR: f64 = 10.0;
/// Or if it takes so long, whatever the others take.
const VERY_SLOW_SECONDS: f64 = 20.0;

pub(crate) fn print(
    game: &GameInfo,
    report: &Report,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Json => json::print_line(report, out)?,
        _ => write_standings(game, report, format.into(), out)?,
    }
    out.flush()?;
    note_slow_entries(report);
    Ok(())
}

/// On standard error, so that the results stay the same from run to run.
fn note_slow_entries(report: &Report) {
    let quickest = report
        .standings
        .iter()
        .filter_map(|row| Some(row.time?.mean))
        .fold(f64::INFINITY, f64::min);
    let slow_seconds = (SLOW_FACTOR * quickest).clamp(SLOW_SECONDS, VERY_SLOW_SECONDS);
    let unshown = report.standings.iter().filter(|row| row.seconds.is_none());
    let mut slow =
        Vec::from_iter(unshown.filter_map(|row| {
            Some((&row.name, row.time.filter(|time| time.worst >= slow_seconds)?))
        }));
    slow.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
    let words = slow
        .iter()
        .map(|(name, time)| format!("{name} (mean {:.1} s, worst {:.1} s)", time.mean, time.worst));
    if !slow.is_empty() {
        let limit = if report.rules.match_seconds().is_none() {
            ", and --match-seconds limits it"
        } else {
            ""
        };
        terminal::note(&format!(
            "most time in a match is taken by {}; --times shows every entry's{limit}",
            listed(words, 5)
        ));
    }
}
