//! Whether seats, entries and names make a difference. Each check pairs matches that differ in that alone.

use hilltop_engine::text::counted;
use hilltop_tournament::{Looks, sign_flip_test};

use super::samples::{Sample, Samples, Seated};
use super::{Auditor, Finding, figure};
use crate::matches_per_round;
use crate::scoreboard::Scoreboard;

/// The chance that a fair game fails one check of its fairness.
const FALSE_ALARM: f64 = 0.002;
/// The chance that a game of pure luck passes for one of skill.
const FALSE_SKILL: f64 = 0.01;

type Differences = Vec<Vec<(usize, f64)>>;

fn merit_of(entry: usize, seated: &Seated) -> f64 {
    seated.iter().find(|&&(other, _)| other == entry).map_or(0.0, |&(_, merit)| merit)
}

/// Scores that were added up in another order count as the same.
fn less(merit: f64, other: f64) -> f64 {
    if (merit - other).abs() > 1e-9 * merit.abs() { merit - other } else { 0.0 }
}

/// The mean of each column that has any value, the highest first.
fn means(rows: &Differences) -> Vec<(usize, f64)> {
    let mut columns = std::collections::BTreeMap::<usize, Vec<f64>>::new();
    rows.iter()
        .flatten()
        .for_each(|&(column, value)| columns.entry(column).or_default().push(value));
    let mean = |values: &[f64]| values.iter().map(|value| value / values.len() as f64).sum::<f64>();
    let mut means = Vec::from_iter(columns.iter().map(|(&column, values)| (column, mean(values))));
    means.sort_by(|a, b| b.1.total_cmp(&a.1));
    means
}

impl Auditor<'_> {
    fn test(
        &self,
        samples: &Samples,
        check: &str,
        row: impl Fn(&Sample) -> Vec<(usize, f64)>,
    ) -> (Differences, f64) {
        let rows = Vec::from_iter(samples.whole.iter().map(row));
        let chance = sign_flip_test(&rows, &mut self.rng(check));
        (rows, chance)
    }

    pub(super) fn seat_bias(&self, samples: &Samples) -> Finding {
        let seats = self.seats();
        if seats == 1 {
            return (true, "A match has only one seat.".into());
        }
        // For each seat: how much more its two holders made there than in their other seats.
        let (rows, chance) = self.test(samples, "seat_bias", |Sample { base, rotated, .. }| {
            let gain = |(entry, merit): (usize, f64), other| less(merit, merit_of(entry, other));
            (0..seats)
                .map(|seat| (seat, (gain(base[seat], rotated) + gain(rotated[seat], base)) / 2.0))
                .collect()
        });
        let (worth, matches) = (means(&rows), 2 * rows.len());
        let ((best, most), (worst, least)) = (worth[0], worth[seats - 1]);
        let gap = (most - least) * (seats - 1) as f64 / seats as f64;
        let finding = format!(
            "seat {best} is worth {} more than seat {worst}, counting seats from 0",
            figure(gap)
        );
        let remedy = match self.seating.group.is_some() || self.seating.varies_order {
            true => "Contests rotate the seats, so this adds luck but favours no entry.",
            false => "Contests seat the entries in the order of their names, so this favours some.",
        };
        match chance > FALSE_ALARM {
            true if gap == 0.0 => {
                (true, format!("No seat was worth anything in {matches} matches."))
            }
            true => (
                true,
                format!(
                    "No seat is clearly better. In {matches} matches {finding}, which may be luck."
                ),
            ),
            false => (false, format!("In {matches} matches {finding}. {remedy}")),
        }
    }

    pub(super) fn names(&self, samples: &Samples) -> Finding {
        let (rows, chance) = self.test(samples, "names", |Sample { base, renamed, .. }| {
            base.iter()
                .zip(renamed)
                .map(|(&(entry, merit), &(_, then))| (entry, less(merit, then)))
                .collect()
        });
        let changed = rows.iter().filter(|row| row.iter().any(|&(_, gain)| gain != 0.0)).count();
        let farthest = means(&rows).into_iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let (matches, (entry, gain)) = (rows.len(), farthest.unwrap_or_default());
        let (name, how) =
            (self.plan.entries[entry].name(), if gain > 0.0 { "better" } else { "worse" });
        match chance > FALSE_ALARM {
            true if changed == 0 => {
                (true, format!("Renaming the entries changed none of {matches} matches."))
            }
            true => (
                true,
                format!(
                    "Renaming the entries changed {changed} of {matches} matches, but favoured nobody."
                ),
            ),
            false => (
                false,
                format!(
                    "{name} does {} {how} under its own name than under another. The referee or a bot goes by names.",
                    figure(gain.abs())
                ),
            ),
        }
    }

    pub(super) fn skill(&self, samples: &Samples) -> Finding {
        // For each entry: how much more it made in its seats than the other holders of those seats.
        let (rows, chance) = self.test(samples, "skill", |Sample { base, rotated, .. }| {
            let mut gains = std::collections::BTreeMap::new();
            for (&(entry, merit), &(other, theirs)) in base.iter().zip(rotated) {
                *gains.entry(entry).or_default() += less(merit, theirs);
                *gains.entry(other).or_default() -= less(merit, theirs);
            }
            gains.into_iter().collect()
        });
        if chance > FALSE_SKILL {
            let matches = 2 * rows.len();
            return (
                false,
                format!(
                    "In {matches} matches no entry did better than luck would explain, so no number of rounds is known to settle the order. Either the game is decided by luck, or these entries are equally good."
                ),
            );
        }
        (true, format!("Results depend on the entries. {}", self.rounds_to_settle(samples)))
    }

    fn rounds_to_settle(&self, samples: &Samples) -> String {
        let mut board = Scoreboard::new(self.plan.entries.len(), self.seating);
        for seated in samples.matches() {
            board.add_match(
                None,
                seated.iter().map(|&(entry, merit)| (entry, self.seating.merit(merit))),
            );
        }
        let scores = board.view();
        let (margin, rows) = (scores.margin(self.seating.margin), scores.ranking(Looks::Once).rows);
        let pairs =
            Vec::from_iter(rows.array_windows().map(|[above, below]| [above.entry, below.entry]));

        let efforts = pairs.iter().map(|&[above, below]| {
            scores.evidence.effort_to_settle(above, below, margin, Looks::Once)
        });
        let per_round =
            matches_per_round(self.game, &self.plan.rules, self.plan.entries.len()).unwrap_or(1);
        let rounds = |effort: f64| {
            let rounds =
                (effort * samples.matches().count() as f64 / per_round as f64).ceil().max(1.0);
            counted(format!("{rounds:.1e}").parse().unwrap_or(rounds), "round", "rounds")
        };
        let efforts = Vec::from_iter(efforts);
        let Some(&first) = efforts.first().filter(|effort| effort.is_finite()) else {
            return "More samples would tell how many rounds they need.".into();
        };
        let (leader, all) =
            (self.plan.entries[rows[0].entry].name(), efforts.into_iter().fold(0.0, f64::max));
        format!(
            "{leader} leads. About {} would settle first place, and {} the whole order, if means within {margin} count as equal.",
            rounds(first),
            rounds(all)
        )
    }
}
