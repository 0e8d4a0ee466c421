//! What a comparison of two versions has found.

use hilltop_engine::text::counted;
use hilltop_engine::{GameInfo, Rules};
use hilltop_tournament::{Record, Verdict};
use serde::Serialize;

use crate::{Unscored, describe_rules};

/// Opponents are too weak if both versions take this share of the points from them.
const SHARE_OF_A_WALKOVER: f64 = 0.95;

/// As JSON, this is what `compare --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the comparison repeats.
    pub seed: String,
    /// The rounds that each version played.
    pub rounds: u32,
    /// The released name of `rounds`.
    #[deprecated = "use `rounds`"]
    pub games: u32,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// The opponents' names.
    pub against: Vec<String>,
    /// How the old version did.
    pub old: Version,
    /// How the new version did.
    pub new: Version,
    /// The new version's mean less the old one's.
    pub difference: f64,
    /// The lower end of the 95% interval of `difference`.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// Versions that differ by less count as equal.
    pub margin: f64,
    /// What the interval says of the new version.
    pub verdict: Verdict,
    /// One for each of `against`.
    pub opponents: Vec<OpponentRecords>,
    /// Whether the verdict says little, as both versions beat every opponent nearly always.
    pub opponents_too_weak: bool,
    /// The new version's record in further matches against the old, if a match has room for both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_to_head: Option<Record>,
    /// Whether less is better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lowest_wins: bool,
    /// The matches whose referee failed. The other version's match on the same seed is left out with each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<Unscored>,
    /// Whether the matches are enough for `low` and `high` to say anything.
    #[serde(skip)]
    pub(crate) is_bounded: bool,
    /// How many decimals suit this game's scores.
    #[serde(skip)]
    pub decimals: usize,
}

/// How one version did in a [`Comparison`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// The entry's name.
    pub name: String,
    /// Its mean score.
    pub score: f64,
    /// Its faults in all its matches.
    pub faults: u64,
}

/// How each version did against one opponent, in the matches that they shared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OpponentRecords {
    /// The opponent's name.
    pub name: String,
    /// From the old version's side.
    pub old: Record,
    /// From the new version's side.
    pub new: Record,
}

pub(crate) fn are_too_weak(opponents: &[OpponentRecords]) -> bool {
    let is_walkover = |record: Record| {
        record.matches() > 0 && record.points() >= SHARE_OF_A_WALKOVER * f64::from(record.matches())
    };
    !opponents.is_empty()
        && opponents.iter().all(|row| is_walkover(row.old) && is_walkover(row.new))
}

impl Comparison {
    /// Says all that is needed to play the comparison again.
    pub fn heading(&self, game: &GameInfo) -> String {
        let (rules, rounds) =
            (describe_rules(&self.rules, game), counted(self.rounds, "round", "rounds"));
        format!("{rules}: {rounds} each against {}, seed {}", self.against.join(", "), self.seed)
    }

    /// The verdict in words, with the difference and its interval.
    pub fn conclusion(&self) -> String {
        let Self { difference, low, high, margin, decimals, .. } = self;
        let verdict = match self.verdict {
            Verdict::Better => "The new version is better".into(),
            Verdict::Worse => "The new version is worse".into(),
            Verdict::Equal => format!("The versions are equal to within {margin}"),
            _ => "Not decided, so more rounds are needed".into(),
        };
        let interval = match self.is_bounded {
            true => format!("95% interval {low:+.decimals$} to {high:+.decimals$}"),
            false => "too few matches for an interval".into(),
        };
        let lowest = if self.lowest_wins { ". The lowest score wins." } else { "" };
        format!("{verdict}: the difference is {difference:+.decimals$} ({interval}){lowest}")
    }

    /// What a reader should know besides, a paragraph at a time.
    pub fn notes(&self) -> Vec<String> {
        let weak = self
            .opponents_too_weak
            .then(|| "These opponents are too weak to tell the versions apart, as both beat them nearly every time. Choose stronger ones.".into());
        let met = self.head_to_head.map(|Record { wins, draws, losses, .. }| {
            format!(
                "When the two met, the new version won {wins}, drew {draws} and lost {losses}. That is no part of the verdict."
            )
        });
        weak.into_iter().chain(met).collect()
    }
}
