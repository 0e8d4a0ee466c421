//! A contest's scores, and the places that follow from them, whichever way the game counts.

use hilltop_engine::Seating;
use hilltop_tournament::{
    Difference, Evidence, Looks, MatchTally, RankedEntry, Ranking, Tally, Verdict,
};

use crate::report::rounded;

/// Where a game has no scale, means are equal if they differ by less than this share of the scores' range.
const MARGIN_SHARE: f64 = 0.02;

pub(crate) struct Scoreboard {
    seating: Seating,
    /// Of merits, so that more is always better.
    tally: MatchTally,
    /// For a contest that settles by rounds: their tally, and each entry's total and count in the one under way.
    by_rounds: Option<(Tally, Vec<(f64, f64)>)>,
    merits: Vec<(usize, f64)>,
}

/// A mean score, and the ends of its interval.
pub(crate) type RoundedEstimate = (f64, Option<f64>, Option<f64>);

impl Scoreboard {
    pub(crate) fn new(entries: usize, seating: Seating) -> Self {
        Self::of_tally(MatchTally::new(entries, seating.best_score), seating)
    }

    pub(crate) fn of_tally(tally: MatchTally, seating: Seating) -> Self {
        Self { seating, tally, by_rounds: None, merits: Vec::new() }
    }

    /// Has whole rounds decide the ranks. Each of the `entries` plays so many `matches` in one.
    pub(crate) fn ranked_by_rounds(self, entries: usize, matches: usize) -> Self {
        let tally = Tally::new(entries, self.seating.best_score, matches);
        Self { by_rounds: Some((tally, vec![(0.0, 0.0); entries])), ..self }
    }

    /// Takes each entry with its score, and gives each with its merit.
    pub(crate) fn add_match(
        &mut self,
        group: Option<usize>,
        scores: impl Iterator<Item = (usize, f64)>,
    ) -> &[(usize, f64)] {
        self.merits.clear();
        self.merits.extend(scores.map(|(entry, score)| (entry, self.seating.merit(score))));
        self.tally.add_match(group, &self.merits);
        if let Some((_, totals)) = &mut self.by_rounds {
            self.merits.iter().for_each(|&(entry, merit)| {
                totals[entry] = (totals[entry].0 + merit, totals[entry].1 + 1.0)
            });
        }
        &self.merits
    }

    pub(crate) fn end_round(&mut self) {
        if let Some((tally, totals)) = &mut self.by_rounds {
            tally.add_round(&Vec::from_iter(
                totals.iter().map(|&(total, count)| total / count.max(1.0)),
            ));
            totals.fill((0.0, 0.0));
        }
    }

    pub(crate) fn view(&self) -> Scores<'_> {
        Scores { board: self, evidence: self.tally.evidence() }
    }
}

/// What a [`Scoreboard`] says now.
pub(crate) struct Scores<'a> {
    board: &'a Scoreboard,
    pub(crate) evidence: Evidence<'a>,
}

impl Scores<'_> {
    pub(crate) fn estimate(&self, entry: usize) -> RoundedEstimate {
        let (estimate, score) =
            (self.evidence.estimate(entry), |merit| rounded(self.board.seating.merit(merit)));
        let ends = estimate.interval.map(|(low, high)| (score(low), score(high)));
        (
            score(estimate.mean),
            ends.map(|(one, other)| one.min(other)),
            ends.map(|(one, other)| one.max(other)),
        )
    }

    /// How much better `entry` does than `other`.
    pub(crate) fn lead(&self, entry: usize, other: usize) -> Difference {
        match &self.board.by_rounds {
            Some((tally, _)) => tally.difference(entry, other),
            None => self.evidence.difference(entry, other),
        }
    }

    pub(crate) fn ranking(&self, looks: Looks) -> Ranking {
        match &self.board.by_rounds {
            Some((tally, _)) => tally.ranking(looks),
            None => self.evidence.ranking(looks),
        }
    }

    pub(crate) fn verdicts(&self, ranking: &Ranking, margin: f64) -> Vec<Verdict> {
        ranking.verdicts(margin, |above, below| self.lead(above, below))
    }

    /// Gives 0 if whoever could be first is already known to be within `margin` of the leader, which has `played` so many rounds.
    pub(crate) fn rounds_to_settle(
        &self,
        ranking: &Ranking,
        played: u32,
        margin: f64,
        looks: Looks,
    ) -> Option<u64> {
        let leader = ranking.rows.first().filter(|_| !ranking.contenders.is_empty())?;
        let rivals = Vec::from_iter(ranking.contenders.iter().map(|&row| ranking.rows[row]));
        let efforts = rivals
            .iter()
            .map(|rival| self.evidence.effort_to_settle(leader.entry, rival.entry, margin, looks));
        let rounds = f64::from(played)
            * (efforts.map(|effort| effort.min(f64::INFINITY)).fold(0.0, f64::max) - 1.0);
        let is_level = |rival: &RankedEntry| self.lead(leader.entry, rival.entry).is_within(margin);
        if rivals.iter().all(is_level) {
            return Some(0);
        }
        // To two digits, as it is a rough guess.
        let rounds: f64 = format!("{:.1e}", rounds.ceil().max(1.0)).parse().ok()?;
        rounds.is_finite().then_some(rounds as u64)
    }

    /// `margin`, or if that is NaN, one that suits the scores so far.
    pub(crate) fn margin(&self, margin: f64) -> f64 {
        let (least, most) = self.board.tally.range().unwrap_or_default();
        let scale = [most - least, most.abs(), 1.0]
            .into_iter()
            .find(|&scale| scale > 0.0)
            .unwrap_or_default();
        if margin.is_nan() {
            format!("{:.1e}", MARGIN_SHARE * scale).parse().unwrap_or_default()
        } else {
            margin
        }
    }

    /// How many decimals suit these `means`.
    pub(crate) fn decimals(&self, means: impl Iterator<Item = f64> + Clone) -> usize {
        let (least, most) =
            (means.clone().fold(f64::INFINITY, f64::min), means.fold(f64::NEG_INFINITY, f64::max));
        match self.board.seating.best_score {
            ..=1.0 => 3,
            best if best.is_finite() => 1,
            _ => {
                let scale = [most - least, most.abs()]
                    .into_iter()
                    .find(|scale| scale.is_normal())
                    .unwrap_or(1.0);
                (2.0 - scale.log10().floor()).clamp(1.0, 15.0) as usize
            }
        }
    }
}
