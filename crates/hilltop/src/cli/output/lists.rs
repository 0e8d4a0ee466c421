//! The contests of a database, and the matches between two entries.

use std::io::Write;

use anyhow::{Result, ensure};
use hilltop_contest::{Contest, Report, Store, short_score};
use hilltop_engine::text::unknown;
use hilltop_site::text::{Cell, Table};
use serde_json::json;

use super::{json, terminal};
use crate::cli::arguments::Format;

pub(crate) fn print_contests(store: &Store, format: Format, out: &mut dyn Write) -> Result<()> {
    let mut numbers = store.contests(None)?;
    numbers.sort_unstable();
    let mut table = Table::new([
        "Contest", "Date", "Title", "Game", "Entries", "Rounds", "State", "Leader", "Seed",
    ]);
    let mut items = Vec::new();
    for number in numbers {
        let read = Contest::stored(store, Some(number))
            .and_then(|contest| Ok((contest.report()?, contest)));
        let Ok((report, contest)) = read.inspect_err(|cause| {
            terminal::warning(&format!("contest {number} is left out: {cause}"))
        }) else {
            continue;
        };
        let (game, entries, leader) = (
            report.rules.game(),
            contest.entrants().len(),
            report.standings.first().map(|row| row.name.as_str()),
        );
        table.add([
            Cell::number(number),
            Cell::text(contest.date().unwrap_or("unknown")),
            Cell::text(contest.title().unwrap_or_default()),
            Cell::text(game),
            Cell::number(entries),
            Cell::number(report.rounds),
            Cell::text(if report.complete { "finished" } else { "unfinished" }),
            Cell::text(leader.unwrap_or_default()),
            Cell::text(&report.seed),
        ]);
        items.push(json!({
            "contest": number, "date": contest.date(), "title": contest.title(), "game": game, "entries": entries,
            "rounds": report.rounds, "complete": report.complete, "leader": leader, "seed": report.seed,
        }));
    }
    match format {
        Format::Json => json::print_line(&json!({"contests": items}), out)?,
        _ => table.print(format, out)?,
    }
    Ok(())
}

pub(crate) fn print_matches(
    report: &Report,
    entries: [&str; 2],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let names = Vec::from_iter(report.standings.iter().map(|row| row.name.as_str()));
    for entry in entries {
        ensure!(names.contains(&entry), unknown("entry", entry, &names));
    }
    let mut table = Table::new(["Match", "Seed", "Seats", entries[0], entries[1]]);
    let mut shared = Vec::new();
    for played in report.matches.iter() {
        let played = played?;
        let [Some(one), Some(other)] = entries.map(|entry| played.score_of(entry)) else {
            continue;
        };
        let words = [
            played.id.to_string(),
            played.seed.clone(),
            super::listed(played.seats.iter().cloned(), 4),
        ];
        table.add(
            words
                .map(Cell::text)
                .into_iter()
                .chain([one, other].map(short_score).map(Cell::number)),
        );
        shared.push(played);
    }
    match format {
        Format::Json => json::print_line(&json!({"matches": shared}), out)?,
        _ => table.print(format, out)?,
    }
    Ok(())
}
