//! What `tune` found, as text.

use std::io::Write;

use anyhow::Result;
use hilltop_contest::{describe_rules, short_score};
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;
use hilltop_site::text::{Cell, Table, TextFormat};

use super::{counted, curve};
use crate::{Constant, Tuning, Verdict};

const MAX_GRID_ROWS: usize = 20;

pub(crate) fn print(tuning: &Tuning, game: &GameInfo, out: &mut dyn Write) -> Result<()> {
    let (rules, matches) =
        (describe_rules(&tuning.rules, game), counted(tuning.matches, "match", "matches"));
    writeln!(
        out,
        "{}\n",
        printable(&format!("{rules}: a search of {matches}, seed {}", tuning.seed))
    )?;
    let place = |constant: &Constant| format!("{}:{}", constant.file, constant.line);
    if tuning.grid.is_empty() {
        curve::print("The mean score of the best values so far", &tuning.curve, out)?;
    } else {
        let names = tuning
            .constants
            .iter()
            .map(|constant| constant.name.clone().unwrap_or_else(|| place(constant)));
        let mut table = Table::new(names.chain(["Mean".into()]));
        for point in tuning.grid.iter().take(MAX_GRID_ROWS) {
            let score = Cell::number(point.score.map_or("none".into(), short_score));
            table.add(point.values.iter().map(Cell::number).chain([score]));
        }
        writeln!(
            out,
            "The best {} of {}\n",
            tuning.grid.len().min(MAX_GRID_ROWS),
            counted(tuning.grid.len(), "point", "points")
        )?;
        table.print(TextFormat::Table, out)?;
        writeln!(out)?;
    }

    let mut table = Table::new(["Line", "Constant", "Range", "Old", "New", "Explains", "Mattered"]);
    for constant in &tuning.constants {
        table.add([
            Cell::text(place(constant)),
            Cell::text(constant.name.as_deref().unwrap_or_default()),
            Cell::number(format!("{}..{}", constant.low, constant.high)),
            Cell::number(constant.old),
            Cell::number(constant.new),
            Cell::number(format!("{:.0}%", 100.0 * constant.share)),
            Cell::text(if constant.mattered { "yes" } else { "not shown" }),
        ]);
    }
    table.print(TextFormat::Table, out)?;

    match &tuning.comparison {
        Some(found) => {
            let (rounds, decimals) = (counted(found.rounds, "round", "rounds"), found.decimals);
            let (old, new) = (found.old.score, found.new.score);
            writeln!(
                out,
                "\nIn {rounds} on fresh seeds, the old values scored {old:.decimals$} and the new {new:.decimals$}."
            )?;
            writeln!(out, "{}", found.conclusion())?;
            if found.verdict != Verdict::Better {
                writeln!(out, "So no gain has been shown.")?;
            }
            found.notes().iter().try_for_each(|note| writeln!(out, "\n{note}"))?;
        }
        None if tuning.complete => {
            writeln!(out, "\nThe search found no better values than the old.")?
        }
        None => writeln!(
            out,
            "\nThe new values have not been compared with the old, so no gain has been shown."
        )?,
    }
    Ok(())
}
