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
            reading_sheet(report, game).print(format, out)?;
            footnotes(report, game)
                .into_iter()
                .try_for_each(|note| writeln!(out, "\n{}", sentence(note)))
        }
    }
}

/// The options that are not at their defaults, as `KEY=VALUE`.
pub(crate) fn changed_options(report: &Report, game: &GameInfo) -> Vec<String> {
    let defaults: Vec<_> =
        game.options.iter().map(|option| (option.name, option.default_value())).collect();
    let changed = report.rules.options().filter(|option| !defaults.contains(option));
    changed.map(|(name, value)| format!("{name}={value}")).collect()
}

/// Says all that is needed to play the contest again.
fn heading(report: &Report, game: &GameInfo) -> String {
    let settings: String =
        changed_options(report, game).iter().map(|setting| format!(", {setting}")).collect();
    let (edition, mut games) =
        (report.rules.edition(), counted(report.games as usize, "game", "games"));
    if report.matches.len() > report.games as usize {
        games += &format!(" ({} matches)", report.matches.len());
    }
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
    let faults = report.standings.iter().filter_map(|standing| {
        let first = standing.first_fault.as_ref()?;
        let kinds: Vec<_> =
            standing.fault_kinds.iter().map(|(kind, count)| format!("{kind} ({count})")).collect();
        let words: Vec<_> = first.message.lines().take(2).map(str::trim).collect();
        Some(format!(
            "Faults of {}: {}. The first: {}",
            standing.name,
            kinds.join(", "),
            words.join(", ")
        ))
    });
    let clocked = report.matches.iter().filter(|played| !played.reproducible).count();
    let clocked = (clocked > 0).then(|| {
        format!(
            "Not reproducible, as a bot was killed or crashed: {}",
            counted(clocked, "match", "matches")
        )
    });
    let skipped = (!report.skipped.is_empty())
        .then(|| format!("Skipped for errors: {}", report.skipped.join(", ")));
    figures.chain(faults).chain(clocked).chain(skipped).collect()
}

fn reading_sheet(report: &Report, game: &GameInfo) -> Sheet {
    let (is_contest, has_faults) = (report.matches.len() > 1, game.hosting.is_some());
    let titles = [
        ("Rank", true),
        ("Entry", true),
        ("Score", !is_contest),
        ("Mean", is_contest),
        ("95% interval", is_contest),
        ("Faults", has_faults),
    ];
    let is_share = |standing: &Standing| standing.score <= 1.0;
    let decimals = if report.standings.iter().all(is_share) { 3 } else { 1 };
    let mut sheet = Sheet::new(titles.iter().filter(|(_, shown)| *shown).map(|(title, _)| title));
    for standing in &report.standings {
        let interval = standing
            .low
            .zip(standing.high)
            .map_or("none".into(), |(low, high)| format!("{low:.decimals$} to {high:.decimals$}"));
        let cells = [
            Cell::number(standing.rank),
            Cell::text(&standing.name),
            Cell::number((standing.score * 1000.0).round() / 1000.0),
            Cell::number(format!("{:.decimals$}", standing.score)),
            Cell::number(interval),
            Cell::number(standing.faults),
        ];
        sheet.add(
            cells.into_iter().zip(titles).filter(|(_, (_, shown))| *shown).map(|(cell, _)| cell),
        );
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
