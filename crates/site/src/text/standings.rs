//! A contest's standings, with the notes that go with them.

use std::io::{self, Write};

use hilltop_contest::{Report, Standing, short_score};
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;

use super::{Cell, Table, TextFormat, head_to_head, sentence};

/// What `hilltop report` prints.
pub fn write_standings(
    game: &GameInfo,
    report: &Report,
    format: TextFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        TextFormat::Csv => data_table(report).print(format, out)?,
        TextFormat::Table | TextFormat::Markdown => {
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
    Ok(())
}

fn time_cells(standing: &Standing) -> [Cell; 2] {
    let times =
        standing.seconds.map(|time| [time.mean, time.worst].map(|seconds| format!("{seconds:.3}")));
    times.unwrap_or_default().map(Cell::number)
}

fn has_times(report: &Report) -> bool {
    report.standings.iter().any(|row| row.seconds.is_some())
}

fn reading_table(report: &Report, game: &GameInfo, format: TextFormat) -> Table {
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
        let link = standing.link.clone().filter(|_| format == TextFormat::Markdown);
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
