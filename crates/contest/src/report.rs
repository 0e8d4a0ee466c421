//! The results of a contest. As JSON, this is what `run --format json` prints.

use std::collections::BTreeMap;

use hilltop_engine::{FaultKind, MatchId, Rules};
use hilltop_tournament::{PairRecords, RankedEntry, Ranking, Record, Verdict};
use serde::Serialize;

use crate::scoreboard::RoundedEstimate;
use crate::{LeagueStatus, Matches, Previous};

/// Head-to-head results are reported among so many of the best entries.
const MAX_IN_HEAD_TO_HEAD: usize = 100;

/// The results of a contest, or of one match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the contest repeats. It is empty for a hill that keeps it secret.
    #[serde(skip)]
    pub seed: String,
    #[serde(rename = "seed")]
    pub(crate) public_seed: Option<String>,
    /// Set for a hill.
    #[serde(flatten)]
    pub hill: Option<LeagueStatus>,
    /// What the host has called the contest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The day on which it began. Only a contest with a title has it here, as a seed does not repeat it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Set by [`Contest::add_movement`](crate::Contest::add_movement).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<Previous>,
    /// The whole rounds that count.
    pub rounds: u32,
    /// The released name of `rounds`.
    #[deprecated = "use `rounds`"]
    pub games: u32,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// Whether less is better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lowest_wins: bool,
    /// Best first.
    pub standings: Vec<Standing>,
    /// About how many more rounds would settle first place, if it is open and that can be told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds_to_settle: Option<u64>,
    /// Set for a contest that stops once it is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settling: Option<Settling>,
    /// Each pair that met, the higher in the standings first.
    pub head_to_head: Vec<HeadToHead>,
    /// By seat. Empty if every match holds everyone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seat_scores: Vec<SeatScore>,
    /// The entries that were left out because they have errors.
    pub skipped: Vec<String>,
    /// The entries that play an earlier version, as their latest has errors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last_good: Vec<String>,
    /// The entries that are not in the standings, as every match of theirs is void.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unranked: Vec<String>,
    /// The matches that could not be played, or are void.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<Unscored>,
    /// The mean of each of the game's own figures.
    pub figures: BTreeMap<String, f64>,
    /// The matches that count.
    #[serde(skip_serializing_if = "Matches::is_unlisted")]
    pub matches: Matches,
    #[serde(skip)]
    pub(crate) planned_rounds: u32,
    #[serde(skip)]
    pub(crate) decimals: usize,
    /// Means that differ by less count as equal.
    #[serde(skip)]
    pub(crate) margin: f64,
    /// The rows of the standings that the first is not separated from.
    #[serde(skip)]
    pub(crate) contenders: Vec<usize>,
    /// The most that a seat can score, which is infinite in a script game.
    #[serde(skip)]
    pub best_score: f64,
    /// How many matches a real clock had a say in.
    #[serde(skip)]
    pub(crate) clocked: usize,
}

/// One entry's row of the standings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// By score, from 1. Only equal scores share one.
    pub place: usize,
    /// Entries that the rounds do not separate have the same.
    pub rank: usize,
    /// The best and the worst that are left by the entries that this one is separated from.
    pub possible_ranks: [usize; 2],
    /// The entry's name.
    pub name: String,
    /// The mean over the entry's matches.
    pub score: f64,
    /// The ends of the 95% interval of `score`.
    pub low: Option<f64>,
    /// The upper end of that interval.
    pub high: Option<f64>,
    /// Its faults in all its matches.
    pub faults: u64,
    /// How many matches it played.
    pub matches: usize,
    /// Bradley-Terry, on the Elo scale, where a match seats only some entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// Who wrote it, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// On a hill, whose it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// On a hill, which version of it this is, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// Where it was published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The mean of each of the game's figures about single entries.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub figures: BTreeMap<String, f64>,
    /// How many faults it had of each kind.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fault_kinds: BTreeMap<FaultKind, u64>,
    /// Set if it had any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<FirstFault>,
    /// How long its matches waited for it, if that is known.
    #[serde(skip)]
    pub time: Option<BotTime>,
    /// The same, once [`Report::show_times`] has been called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<BotTime>,
}

impl Standing {
    /// It has no place yet, and nothing that is optional.
    pub(crate) fn new(
        name: &str,
        &RankedEntry { rank, possible_ranks, .. }: &RankedEntry,
        (score, low, high): RoundedEstimate,
        fault_kinds: BTreeMap<FaultKind, u64>,
    ) -> Self {
        let faults = fault_kinds.values().fold(0, |total, &count| count.saturating_add(total));
        let (
            place,
            matches,
            rating,
            author,
            owner,
            version,
            link,
            figures,
            first_fault,
            time,
            seconds,
        ) = Default::default();
        Self {
            place,
            rank,
            possible_ranks,
            name: name.into(),
            score,
            low,
            high,
            faults,
            matches,
            rating,
            author,
            owner,
            version,
            link,
            figures,
            fault_kinds,
            first_fault,
            time,
            seconds,
        }
    }

    /// Gives places to `standings`, which have the best first.
    pub(crate) fn placed(mut standings: Vec<Self>) -> Vec<Self> {
        let mut above = None;
        for (row, place) in standings.iter_mut().zip(1..) {
            row.place =
                above.filter(|&(score, _)| score == row.score).map_or(place, |(_, shared)| shared);
            above = Some((row.score, row.place));
        }
        standings
    }
}

/// The real time that an entry took in a match, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BotTime {
    /// The mean over the matches that were timed.
    pub mean: f64,
    /// The most in any of them.
    pub worst: f64,
    #[serde(skip)]
    matches: u32,
}

impl BotTime {
    /// Counts one more match.
    pub fn add(&mut self, seconds: f64) {
        self.matches += 1;
        self.mean = rounded(self.mean + (seconds - self.mean) / f64::from(self.matches));
        self.worst = self.worst.max(seconds);
    }
}

/// Where to look for an entry's faults.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FirstFault {
    /// An index into [`Report::matches`].
    #[serde(rename = "match")]
    pub match_index: usize,
    /// Counted from 0.
    pub turn: u32,
    /// What sort of fault it was.
    pub kind: FaultKind,
    /// One line, and perhaps a stack trace under it.
    pub message: String,
    /// The seed of that match.
    #[serde(skip)]
    pub seed: String,
    /// The names of its entries, by seat.
    #[serde(skip)]
    pub seats: Vec<String>,
}

/// How a contest that stops once it is settled stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Settling {
    /// Mean scores that differ by less count as equal.
    pub margin: f64,
    /// Whether each pair of neighbours is separated or equal.
    pub settled: bool,
    /// Each row of the standings with the next.
    pub neighbours: Vec<Neighbours>,
}

/// Two entries that are next to each other in the standings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Neighbours {
    /// The name of the one with the better mean.
    pub above: String,
    /// The other's name.
    pub below: String,
    /// What the rounds say of the one above.
    pub verdict: Verdict,
    /// How much better its mean is.
    pub difference: f64,
    /// The lower end of the interval of `difference`.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// How two entries did in the matches that they shared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HeadToHead {
    /// The name of the one that is higher in the standings.
    pub entry: String,
    /// The other's name.
    pub opponent: String,
    /// From the side of `entry`.
    #[serde(flatten)]
    pub record: Record,
}

impl HeadToHead {
    pub(crate) fn among_the_best<'a>(
        ranking: &Ranking,
        records: &PairRecords,
        name: impl Fn(usize) -> &'a str,
    ) -> Vec<Self> {
        let best = &ranking.rows[..ranking.rows.len().min(MAX_IN_HEAD_TO_HEAD)];
        let pairs = best.iter().enumerate().flat_map(|(row, above)| {
            best[row + 1..].iter().map(move |below| (above.entry, below.entry))
        });
        let met = pairs.filter_map(|(above, below)| {
            let record = records.record(above, below);
            (record.matches() > 0).then(|| Self {
                entry: name(above).into(),
                opponent: name(below).into(),
                record,
            })
        });
        met.collect()
    }
}

/// The mean score of whoever sat in one seat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SeatScore {
    /// The mean over all matches.
    pub score: f64,
    /// The lower end of its 95% interval, or `None` after one round.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

/// A match with no scores. If it could not be played, its whole round is left out. If it is void, only it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unscored {
    /// The hash of all that decides the match.
    pub id: MatchId,
    /// Counted from 1.
    pub round: u32,
    /// The match's own seed.
    pub seed: String,
    /// The names of its entries, by seat.
    pub seats: Vec<String>,
    /// Why it has no result.
    pub cause: String,
    /// Set for a void match: by seat, the last answer that its referee was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_answers: Option<Vec<Option<String>>>,
}

impl Unscored {
    /// Whether it was played until its referee failed.
    pub fn is_void(&self) -> bool {
        self.last_answers.is_some()
    }
}

impl Report {
    /// Puts the entries' times in its JSON and its tables. They are left out otherwise, as they
    /// are the one part that does not repeat from the seed.
    pub fn show_times(&mut self) {
        self.standings.iter_mut().for_each(|standing| standing.seconds = standing.time);
    }

    /// From the side of `entry`. `None` if they did not meet, or are too far down to be listed.
    pub fn record(&self, entry: &str, opponent: &str) -> Option<Record> {
        self.head_to_head.iter().find_map(|pair| match (&*pair.entry, &*pair.opponent) {
            names if names == (entry, opponent) => Some(pair.record),
            names => (names == (opponent, entry)).then(|| pair.record.reversed()),
        })
    }
}

/// Drops the digits in which one machine's mathematics library may differ from another's.
pub(crate) fn rounded(value: f64) -> f64 {
    match value.abs() {
        1e-6..1e6 => (value * 1e9).round() / 1e9,
        // Adding 0 turns -0 into 0.
        _ => format!("{value:.11e}").parse().unwrap_or(value) + 0.0,
    }
}
