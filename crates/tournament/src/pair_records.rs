//! Who outscored whom in the matches that they shared.

use serde::Serialize;

/// One entry's matches with one opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Matches in which it scored more than the opponent.
    pub wins: u32,
    /// Matches in which they scored the same.
    pub draws: u32,
    /// Matches in which it scored less.
    pub losses: u32,
}

impl std::fmt::Display for Record {
    /// Wins, draws and losses, such as `5-0-1`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{}-{}", self.wins, self.draws, self.losses)
    }
}

impl Record {
    pub(crate) fn add(&mut self, score: f64, theirs: f64) {
        self.wins += u32::from(score > theirs);
        self.draws += u32::from(score == theirs);
        self.losses += u32::from(score < theirs);
    }

    /// All the matches that they shared.
    pub fn matches(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// The opponent's record.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// Wins, and half the draws.
    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }
}

impl std::ops::AddAssign for Record {
    fn add_assign(&mut self, more: Self) {
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
    }
}

/// The [`Record`] of every pair of entries.
#[derive(Clone, Debug)]
pub struct PairRecords {
    /// For each entry, its record against each entry before it.
    records: Vec<Vec<Record>>,
}

impl PairRecords {
    /// No match has been played yet.
    pub fn new(entries: usize) -> Self {
        Self { records: (0..entries).map(|entry| vec![Record::default(); entry]).collect() }
    }

    /// Each item is an entry and its score.
    pub fn add_match(&mut self, seats: &[(usize, f64)]) {
        for &(entry, score) in seats {
            let records = &mut self.records[entry];
            for &(other, theirs) in seats {
                if let Some(record) = records.get_mut(other) {
                    record.add(score, theirs);
                }
            }
        }
    }

    /// Adds all the matches of a group, whose members are these `entries` in rising order.
    pub fn add_group(&mut self, entries: &[usize], group: &crate::GroupTally) {
        for (later, &entry) in entries.iter().enumerate() {
            for (earlier, &other) in entries[..later].iter().enumerate() {
                self.records[entry][other] += group.record(later, earlier);
            }
        }
    }

    /// From the side of `entry`.
    pub fn record(&self, entry: usize, opponent: usize) -> Record {
        self.records[entry].get(opponent).copied().unwrap_or_else(|| {
            self.records[opponent].get(entry).copied().unwrap_or_default().reversed()
        })
    }

    /// Bradley-Terry strengths on the Elo scale, with a mean of 0.
    pub fn ratings(&self) -> Vec<f64> {
        let entries = 0..self.records.len();
        let met = |entry| {
            let records = entries.clone().map(|other| (other, self.record(entry, other)));
            records.filter(|(_, record)| record.matches() > 0).collect()
        };
        crate::ratings::fit(&entries.clone().map(met).collect::<Vec<_>>())
    }
}
