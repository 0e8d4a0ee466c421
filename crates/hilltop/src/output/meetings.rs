//! Head-to-head results and seat bias, for games in which a match seats only some entries.

use hilltop_contest::Report;

use super::sheet::{Cell, Sheet};

/// More columns than this do not fit a page.
const MOST_COLUMNS: usize = 12;

pub(super) fn caption(report: &Report) -> String {
    let cut = if report.standings.len() > MOST_COLUMNS {
        format!(" among the first {MOST_COLUMNS}")
    } else {
        String::new()
    };
    format!("Head to head{cut}: each row's wins-draws-losses against each column")
}

pub(super) fn sheet(report: &Report) -> Sheet {
    let names: Vec<_> =
        report.standings.iter().take(MOST_COLUMNS).map(|row| row.name.as_str()).collect();
    let mut sheet = Sheet::new(["Entry"].iter().chain(&names));
    for name in &names {
        let records = names.iter().map(|opponent| match report.record(name, opponent) {
            Some(record) => {
                Cell::number(format!("{}-{}-{}", record.wins, record.draws, record.losses))
            }
            None => Cell::number(""),
        });
        sheet.add([Cell::text(name)].into_iter().chain(records));
    }
    sheet
}
