//! A finished comparison as its page shows it, and as the database keeps it.

use hilltop_contest::Comparison;
use hilltop_engine::GameInfo;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ComparisonView {
    pub(crate) conclusion: String,
    pub(crate) notes: Vec<String>,
    /// A label, and a cell for the old version and one for the new.
    pub(crate) rows: Vec<[String; 3]>,
}

impl ComparisonView {
    pub(crate) fn new(found: &Comparison, game: &GameInfo) -> Self {
        let [old, new] = [&found.old, &found.new];
        let [old_mean, new_mean] =
            [old, new].map(|version| format!("{:.1$}", version.score, found.decimals));
        let totals = [
            ["Mean".into(), old_mean, new_mean],
            ["Faults".into(), old.faults.to_string(), new.faults.to_string()],
        ];
        let records = found
            .opponents
            .iter()
            .map(|row| [format!("Against {}", row.name), row.old.to_string(), row.new.to_string()]);
        let legend = "A record gives wins, draws and losses.".into();
        Self {
            conclusion: found.conclusion(),
            notes: [found.notes(), vec![legend, found.heading(game)]].concat(),
            rows: totals.into_iter().chain(records).collect(),
        }
    }
}
