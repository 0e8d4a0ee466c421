//! A contest's results, in each format.

use std::io::{self, Write};

use hilltop_contest::{Report, Standing};
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;

use super::sheet::{Cell, Sheet, escape_markdown};
use super::{counted, json};
use crate::arguments::Format;

pub(crate) fn print(
    report: &Report,
    game: &GameInfo,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let sentence = |text: String| match format {
        Format::Markdown => escape_markdown(&printable(&text)),
        _ => printable(&text),
    };
    match format {
        Format::Json => json::print_line(report, out),
        Format::Csv => data_sheet(report).print(format, out),
        Format::Table | Format::Markdown => {
            writeln!(out, "{}\n", sentence(heading(report, game)))?;
            reading_sheet(report).print(format, out)?;
            footnotes(report, game)
                .into_iter()
                .try_for_each(|note| writeln!(out, "\n{}", sentence(note)))
        }
    }
}

/// Says all that is needed to play the contest again.
fn heading(report: &Report, game: &GameInfo) -> String {
    let defaults: Vec<_> =
        game.options.iter().map(|option| (option.name, option.default_value())).collect();
    let changed = report.rules.options().filter(|option| !defaults.contains(option));
    let settings: String = changed.map(|(name, value)| format!(", {name}={value}")).collect();
    let (edition, games) =
        (report.rules.edition(), counted(report.games as usize, "game", "games"));
    format!("{}, {edition} edition{settings}: {games}, seed {}", game.title, report.seed)
}

fn footnotes(report: &Report, game: &GameInfo) -> Vec<String> {
    let figures = game.figures.iter().filter_map(|(name, label)| {
        let mean = report.figures.get(name)?;
        Some(if report.matches.len() == 1 {
            format!("{label}: {mean}")
        } else {
            format!("{label}: {mean:.1} on average")
        })
    });
    let skipped = (!report.skipped.is_empty())
        .then(|| format!("Skipped for errors: {}", report.skipped.join(", ")));
    figures.chain(skipped).collect()
}

fn reading_sheet(report: &Report) -> Sheet {
    let place = |standing: &Standing| [Cell::number(standing.rank), Cell::text(&standing.name)];
    if report.matches.len() == 1 {
        let mut sheet = Sheet::new(["Rank", "Entry", "Score"]);
        for standing in &report.standings {
            sheet.add(place(standing).into_iter().chain([Cell::number(standing.score)]));
        }
        return sheet;
    }
    let decimals =
        if report.standings.iter().all(|standing| standing.score <= 1.0) { 3 } else { 1 };
    let mut sheet = Sheet::new(["Rank", "Entry", "Mean", "95% interval"]);
    for standing in &report.standings {
        let interval = standing.low.zip(standing.high);
        let interval = interval
            .map_or("none".into(), |(low, high)| format!("{low:.decimals$} to {high:.decimals$}"));
        let figures = [format!("{:.decimals$}", standing.score), interval];
        sheet.add(place(standing).into_iter().chain(figures.map(Cell::number)));
    }
    sheet
}

fn data_sheet(report: &Report) -> Sheet {
    let mut sheet =
        Sheet::new(["rank", "name", "score", "low", "high", "faults", "matches", "seed"]);
    let bound = |end: Option<f64>| Cell::number(end.map(|end| end.to_string()).unwrap_or_default());
    for standing in &report.standings {
        sheet.add([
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
    sheet
}
