//! The standings with their interval plots, and the head-to-head table.

use askama::Template;
use hilltop_contest::{Record, Report, Standing};
use hilltop_engine::GameInfo;

/// More rows and columns than this are of no use to a reader.
const MAX_COMPARED: usize = 30;

/// It displays as HTML, in which whatever a stranger wrote is escaped.
#[derive(Template)]
#[template(path = "results.html")]
pub struct Results<'a> {
    game: &'a GameInfo,
    report: &'a Report,
    /// The scores at the two ends of the plot.
    floor: f64,
    ceiling: f64,
    /// From an entry's name to its page.
    entry_address: Option<fn(&str) -> String>,
    has_standings: bool,
    has_head_to_head: bool,
}

impl<'a> Results<'a> {
    /// The tables for a `report` of a contest of `game`.
    pub fn new(game: &'a GameInfo, report: &'a Report) -> Self {
        let highest = report.standings.iter().map(|row| row.high.unwrap_or(row.score));
        let lowest = report.standings.iter().map(|row| row.low.unwrap_or(row.score));
        // A script game's scores have no zero to start from.
        let floor =
            lowest.reduce(f64::min).filter(|_| report.best_score.is_infinite()).unwrap_or_default();
        let ceiling =
            highest.reduce(f64::max).filter(|&highest| highest > floor).unwrap_or(floor + 1.0);
        Self {
            game,
            report,
            floor,
            ceiling,
            entry_address: None,
            has_standings: true,
            has_head_to_head: true,
        }
    }

    /// Makes each entry's name a link to the `address` for that name.
    #[must_use]
    pub fn with_entry_pages(self, address: fn(&str) -> String) -> Self {
        Self { entry_address: Some(address), ..self }
    }

    /// Leaves out the head-to-head table.
    #[must_use]
    pub fn only_standings(self) -> Self {
        Self { has_head_to_head: false, ..self }
    }

    /// Leaves out all but the head-to-head table.
    #[must_use]
    pub fn only_head_to_head(self) -> Self {
        Self { has_standings: false, ..self }
    }

    fn address(&self, name: &str) -> Option<String> {
        self.entry_address.map(|address| address(name))
    }

    fn is_provisional(&self, row: &Standing) -> bool {
        self.report.hill.as_ref().is_some_and(|hill| hill.provisional.contains(&row.name))
    }

    /// Where a score is on the plot, in per cent.
    fn place(&self, score: &f64) -> String {
        format!(
            "{:.2}%",
            2.0 + 96.0 * ((score - self.floor) / (self.ceiling - self.floor)).clamp(0.0, 1.0)
        )
    }

    fn has_ratings(&self) -> bool {
        self.report.standings.iter().any(|row| row.rating.is_some())
    }

    fn compared(&self) -> &[Standing] {
        &self.report.standings[..self.report.standings.len().min(MAX_COMPARED)]
    }

    /// The share of the points, in per cent. A half goes to the even side, so that a pair adds up to 100.
    fn share(record: &Record) -> f64 {
        (100.0 * record.points() / f64::from(record.matches().max(1))).round_ties_even()
    }

    /// The class that colours a cell: from 0 for all lost to 6 for all won.
    fn shade(record: &Record) -> f64 {
        (Self::share(record) * 6.0 / 100.0).round()
    }
}
