//! Head-to-head results and seat bias, for games in which a match seats only some entries.

use hilltop_contest::Report;

use super::{Cell, Table};

/// More columns than this do not fit a page.
const MAX_COLUMNS: usize = 12;

pub(super) fn caption(report: &Report) -> String {
    let cut = if report.standings.len() > MAX_COLUMNS {
        format!(" among the first {MAX_COLUMNS}")
    } else {
        String::new()
    };
    format!("Head to head{cut}: each row's wins-draws-losses against each column")
}

pub(super) fn table(report: &Report) -> Table {
    let names: Vec<_> =
        report.standings.iter().take(MAX_COLUMNS).map(|row| row.name.as_str()).collect();
    let mut table = Table::new(["Entry"].iter().chain(&names));
    for name in &names {
        let records = names.iter().map(|opponent| match report.record(name, opponent) {
            Some(record) => Cell::number(record),
            None => Cell::number(""),
        });
        table.add([Cell::text(name)].into_iter().chain(records));
    }
    table
}
