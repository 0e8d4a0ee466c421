//! What `compare` found, in each format.

use std::io::Write;

use anyhow::Result;
use hilltop_engine::GameInfo;
use hilltop_site::text::{Cell, Table, sentence};

use super::json;
use crate::Comparison;
use crate::cli::arguments::Format;

pub(crate) fn print(
    found: &Comparison,
    game: &GameInfo,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Json => json::print_line(found, out)?,
        Format::Csv => {
            let titles =
                ["old", "new", "verdict", "seed", "difference", "low", "high", "margin", "games"];
            let verdict = format!("{:?}", found.verdict).to_lowercase();
            let words = [&found.old.name, &found.new.name, &verdict, &found.seed].map(Cell::text);
            let numbers =
                [found.difference, found.low, found.high, found.margin, found.rounds.into()];
            let mut table = Table::new(titles);
            table.add(words.into_iter().chain(numbers.map(Cell::number)));
            table.print(format, out)?;
        }
        Format::Table | Format::Markdown => {
            let mut table = Table::new(["Version", "Entry", "Mean", "Faults"]);
            for (label, version) in [("old", &found.old), ("new", &found.new)] {
                let mean = Cell::number(format!("{:.1$}", version.score, found.decimals));
                table.add([
                    Cell::text(label),
                    Cell::text(&version.name),
                    mean,
                    Cell::number(version.faults),
                ]);
            }
            writeln!(out, "{}\n", sentence(&found.heading(game), format))?;
            table.print(format, out)?;
            let mut table = Table::new(["Opponent", "Old", "New"]);
            for row in &found.opponents {
                table.add([Cell::text(&row.name), Cell::number(row.old), Cell::number(row.new)]);
            }
            writeln!(out, "\nEach version's wins-draws-losses against each opponent\n")?;
            table.print(format, out)?;
            for paragraph in [found.conclusion()].into_iter().chain(found.notes()) {
                writeln!(out, "\n{paragraph}")?;
            }
        }
    }
    Ok(())
}
