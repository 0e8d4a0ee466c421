//! A contest's results, in each format.

use std::io::Write;

use anyhow::Result;
use hilltop_contest::{Report, Standing, short_score};
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;

use super::table::{Cell, Table, sentence};
use super::{head_to_head, json, listed, terminal};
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
        Format::Csv => data_table(report).print(format, out)?,
        Format::Table | Format::Markdown => {
            if let Some(title) = report.dated_title() {
                writeln!(out, "{}\n", sentence(&title, format))?;
            }
            writeln!(out, "{}\n", sentence(&report.heading(game), format))?;
            if !report.standings.is_empty() {
                reading_table(report, game, format).print(format, out)?;
            }
            if let Some(lead) = report.lead_sentence() {
                writeln!(out, "\n{}", sentence(&lead, format))?;
            }
            if !report.seat_scores.is_empty() {
                writeln!(out, "\n{}\n", head_to_head::caption(report))?;
                head_to_head::table(report).print(format, out)?;
            }
            if !report.entry_figures().is_empty() {
                writeln!(out)?;
                figure_table(report).print(format, out)?;
            }
            for note in report.notes(game) {
                writeln!(out, "\n{}", sentence(&note, format))?;
            }
        }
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

fn time_cells(standing: &Standing) -> [Cell; 2] {
    let times =
        standing.seconds.map(|time| [time.mean, time.worst].map(|seconds| format!("{seconds:.3}")));
    times.unwrap_or_default().map(Cell::number)
}

fn has_times(report: &Report) -> bool {
    report.standings.iter().any(|row| row.seconds.is_some())
}

fn reading_table(report: &Report, game: &GameInfo, format: Format) -> Table {
    let (rows, is_contest) = (&report.standings, report.matches.count() > 1);
    let titles = [
        ("Place", true),
        ("Could be", is_contest),
        ("Moved", report.previous.is_some()),
        ("Entry", true),
        ("Author", rows.iter().any(|row| row.author.is_some())),
        ("Score", !is_contest),
        ("Mean", is_contest),
        ("95% interval", is_contest),
        ("Rating", rows.iter().any(|row| row.rating.is_some())),
        ("Faults", game.hosting.is_some()),
        ("Mean seconds", has_times(report)),
        ("Worst seconds", has_times(report)),
    ];
    let mut table = Table::new(titles.iter().filter(|(_, shown)| *shown).map(|(title, _)| title));
    for standing in rows {
        let link = standing.link.clone().filter(|_| format == Format::Markdown);
        let cells = [
            Cell::number(standing.place),
            Cell::number(standing.could_be()),
            Cell::text(
                report
                    .previous
                    .as_ref()
                    .map(|previous| previous.movement(standing))
                    .unwrap_or_default(),
            ),
            link.map_or_else(
                || Cell::text(&standing.name),
                |link| Cell::Link(printable(&standing.name), link),
            ),
            Cell::text(standing.author.as_deref().unwrap_or_default()),
            Cell::number(short_score(standing.score)),
            Cell::number(report.figure(standing.score)),
            Cell::number(report.interval(standing.low, standing.high)),
            Cell::number(format!("{:+}", standing.rating.unwrap_or_default())),
            Cell::number(standing.faults),
        ];
        table.add(
            cells
                .into_iter()
                .chain(time_cells(standing))
                .zip(titles)
                .filter(|(_, (_, shown))| *shown)
                .map(|(cell, _)| cell),
        );
    }
    table
}

fn figure_table(report: &Report) -> Table {
    let figures = report.entry_figures();
    let corner = if report.matches.count() > 1 { "In a mean match" } else { "Entry" };
    let mut table =
        Table::new([corner].into_iter().chain(figures.iter().map(|(_, words)| words.as_str())));
    for row in &report.standings {
        table.add(
            [Cell::text(&row.name)]
                .into_iter()
                .chain(figures.iter().map(|(name, _)| Cell::number(row.figure(name)))),
        );
    }
    table
}

fn data_table(report: &Report) -> Table {
    let titles = ["rank", "name", "score", "low", "high", "faults", "matches", "seed"];
    let times = if has_times(report) { 2 } else { 0 };
    let mut table = Table::new(titles.iter().chain(&["mean_seconds", "worst_seconds"][..times]));
    let bound = |end: Option<f64>| Cell::number(end.map(|end| end.to_string()).unwrap_or_default());
    for standing in &report.standings {
        table.add(
            [
                Cell::number(standing.rank),
                Cell::text(&standing.name),
                Cell::number(standing.score),
                bound(standing.low),
                bound(standing.high),
                Cell::number(standing.faults),
                Cell::number(standing.matches),
                Cell::text(&report.seed),
            ]
            .into_iter()
            .chain(time_cells(standing).into_iter().take(times)),
        );
    }
    table
}
