//! A contest's results, in each format.

use std::io::Write;

use anyhow::Result;
use hilltop_contest::Report;
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;

use super::table::{Cell, Table, sentence};
use super::{head_to_head, json};
use crate::cli::arguments::Format;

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
            writeln!(out, "{}\n", sentence(&report.heading(game), format))?;
            reading_table(report, game, format).print(format, out)?;
            if !report.seat_scores.is_empty() {
                writeln!(out, "\n{}\n", head_to_head::caption(report))?;
                head_to_head::table(report).print(format, out)?;
            }
            for note in report.notes(game) {
                writeln!(out, "\n{}", sentence(&note, format))?;
            }
        }
    }
    Ok(())
}

fn reading_table(report: &Report, game: &GameInfo, format: Format) -> Table {
    let (rows, is_contest) = (&report.standings, report.matches.count() > 1);
    let titles = [
        ("Rank", true),
        ("Entry", true),
        ("Author", rows.iter().any(|row| row.author.is_some())),
        ("Score", !is_contest),
        ("Mean", is_contest),
        ("95% interval", is_contest),
        ("Could rank", report.has_telling_ranges()),
        ("Rating", rows.iter().any(|row| row.rating.is_some())),
        ("Faults", game.hosting.is_some()),
    ];
    let mut table = Table::new(titles.iter().filter(|(_, shown)| *shown).map(|(title, _)| title));
    for standing in rows {
        let link = standing.link.clone().filter(|_| format == Format::Markdown);
        let cells = [
            Cell::number(standing.rank),
            link.map_or_else(
                || Cell::text(&standing.name),
                |link| Cell::Link(printable(&standing.name), link),
            ),
            Cell::text(standing.author.as_deref().unwrap_or_default()),
            Cell::number((standing.score * 1000.0).round() / 1000.0),
            Cell::number(report.figure(standing.score)),
            Cell::number(report.interval(standing.low, standing.high)),
            Cell::number(standing.could_be()),
            Cell::number(format!("{:+}", standing.rating.unwrap_or_default())),
            Cell::number(standing.faults),
        ];
        table.add(
            cells.into_iter().zip(titles).filter(|(_, (_, shown))| *shown).map(|(cell, _)| cell),
        );
    }
    table
}

fn data_table(report: &Report) -> Table {
    let mut table =
        Table::new(["rank", "name", "score", "low", "high", "faults", "matches", "seed"]);
    let bound = |end: Option<f64>| Cell::number(end.map(|end| end.to_string()).unwrap_or_default());
    for standing in &report.standings {
        table.add([
            Cell::number(standing.rank),
            Cell::text(&standing.name),
            Cell::number(standing.score),
            bound(standing.low),
            bound(standing.high),
            Cell::number(standing.faults),
            Cell::number(standing.matches),
            Cell::text(&report.seed),
        ]);
    }
    table
}
