//! Results in words, the same on the command line and on the web. The caller escapes them.

use hilltop_engine::text::{counted, listed};
use hilltop_engine::{GameInfo, Rules};

use crate::report::decimals;
use crate::{Comparison, MatchReport, Report, Settling, Standing, Verdict};

/// Such as "Code Bots 2, standard edition, turns=300".
pub fn describe_rules(rules: &Rules, game: &GameInfo) -> String {
    let edition = format!("{}, {} edition", game.title, rules.edition());
    let revision =
        rules.ensure_current(game).is_err().then(|| format!("revision {}", rules.revision()));
    let limit = rules.match_seconds().map(|seconds| format!("{seconds} s for each bot"));
    [vec![edition], Vec::from_iter(revision), rules.changed_options(game), Vec::from_iter(limit)]
        .concat()
        .join(", ")
}

impl MatchReport {
    /// The best few seats with their scores.
    pub fn summary(&self) -> String {
        const MAX_NAMED: usize = 4;
        let mut seats: Vec<_> = self.seats.iter().zip(&self.scores).collect();
        seats.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let named = seats
            .iter()
            .map(|(name, score)| format!("{name} {}", (score.0 * 1000.0).round() / 1000.0));
        listed(named, MAX_NAMED)
    }
}

impl Standing {
    /// Such as "2 to 4".
    pub fn could_be(&self) -> String {
        match self.possible_ranks {
            [best, worst] if best == worst => best.to_string(),
            [best, worst] => format!("{best} to {worst}"),
        }
    }
}

impl Report {
    /// Says all that is needed to play the contest again.
    pub fn heading(&self, game: &GameInfo) -> String {
        let mut length = counted(self.rounds, "round", "rounds");
        if !self.complete {
            length = format!("unfinished, {} of {} rounds", self.rounds, self.planned_rounds);
        }
        if self.matches.is_single() {
            length = "1 match".into();
        } else if self.matches.count() > self.rounds as usize {
            length += &format!(" ({} matches)", self.matches.count());
        }
        format!("{}: {length}, seed {}", describe_rules(&self.rules, game), self.seed)
    }

    /// A mean score, with the decimals that suit the game.
    pub fn figure(&self, score: f64) -> String {
        format!("{score:.0$}", decimals(self.best_score))
    }

    /// Such as "0.2 to 0.4", with the decimals that suit the game.
    pub fn interval(&self, low: Option<f64>, high: Option<f64>) -> String {
        let ends = low.zip(high).map(|(low, high)| [low, high].map(|end| self.figure(end)));
        ends.map_or("none".into(), |ends| ends.join(" to "))
    }

    /// Whether entries that share a rank differ in the ranks that they could have.
    pub fn has_telling_ranges(&self) -> bool {
        let mut pairs = self.standings.array_windows();
        pairs.any(|[above, below]| {
            above.rank == below.rank && above.possible_ranks != below.possible_ranks
        })
    }

    /// What a reader of the standings should know, a paragraph at a time.
    pub fn notes(&self, game: &GameInfo) -> Vec<String> {
        let clocked = (self.clocked > 0).then(|| {
            let matches = counted(self.clocked, "match", "matches");
            format!("Not reproducible, as a bot was killed, crashed or was shown a real clock: {matches}")
        });
        let skipped = (!self.skipped.is_empty())
            .then(|| format!("Skipped for errors: {}", self.skipped.join(", ")));
        let unscored = self.unscored.iter().map(|failed| {
            let (round, seats, cause) = (failed.round, failed.seats.join(", "), &failed.cause);
            format!(
                "Round {round} is left out, as its match {} ({seats}) has no result: {cause}",
                failed.id
            )
        });
        let places = match &self.settling {
            _ if self.rounds == 0 && self.unscored.is_empty() => {
                vec!["Only whole rounds count, and none is whole yet.".into()]
            }
            Some(settling) => self.settling_notes(settling),
            None => self.sharing_note().into_iter().collect(),
        };
        let notes = places.into_iter().chain(self.seat_note()).chain(self.figure_notes(game));
        notes.chain(self.fault_notes()).chain(clocked).chain(skipped).chain(unscored).collect()
    }

    fn sharing_note(&self) -> Option<String> {
        let mut pairs = self.standings.array_windows();
        pairs.any(|[above, below]| above.rank == below.rank && above.score > below.score).then(
            || {
                "Entries that these rounds do not separate share a rank; more rounds may split them."
                    .into()
            },
        )
    }

    fn settling_notes(&self, settling: &Settling) -> Vec<String> {
        let Settling { margin, settled, neighbours } = settling;
        if *settled && neighbours.iter().all(|pair| pair.verdict == Verdict::Better) {
            return vec!["Settled: every entry is separated from its neighbours.".into()];
        } else if *settled {
            return vec![format!(
                "Settled: neighbours that share a rank are equal to within {margin}."
            )];
        }
        let rows = neighbours.iter().zip(1..);
        let open = rows.filter(|(pair, _)| pair.verdict == Verdict::Open).map(|(pair, place)| {
            let interval = self.interval(Some(pair.low), Some(pair.high));
            format!(
                "Places {place} and {} are open: {} leads {} by {interval}",
                place + 1,
                pair.above,
                pair.below
            )
        });
        [format!("Not settled to within {margin}.")].into_iter().chain(open).collect()
    }

    fn seat_note(&self) -> Option<String> {
        let seats = self.seat_scores.iter().map(|seat| match seat.low {
            Some(_) => {
                format!("{} ({})", self.figure(seat.score), self.interval(seat.low, seat.high))
            }
            None => self.figure(seat.score),
        });
        let seats: Vec<_> = seats.collect();
        (!seats.is_empty())
            .then(|| format!("Mean score by seat, from the first: {}", seats.join(", ")))
    }

    fn figure_notes(&self, game: &GameInfo) -> impl Iterator<Item = String> {
        game.figures.iter().filter_map(|(name, label)| {
            let mean = self.figures.get(*name)?;
            Some(match self.matches.count() {
                1 => format!("{label}: {mean}"),
                _ => format!("{label}: {mean:.1} on average"),
            })
        })
    }

    fn fault_notes(&self) -> impl Iterator<Item = String> {
        self.standings.iter().filter_map(|standing| {
            let first = standing.first_fault.as_ref()?;
            let kinds: Vec<_> = standing
                .fault_kinds
                .iter()
                .map(|(kind, count)| format!("{kind} ({count})"))
                .collect();
            let words: Vec<_> = first.message.lines().take(2).map(str::trim).collect();
            Some(format!(
                "Faults of {}: {}. The first: {}",
                standing.name,
                kinds.join(", "),
                words.join(", ")
            ))
        })
    }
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
        format!(
            "{verdict}: the difference is {difference:+.decimals$} (95% interval {low:+.decimals$} to {high:+.decimals$})"
        )
    }
}
