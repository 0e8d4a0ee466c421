//! Results in words, the same on the command line and on the web. The caller escapes them.

use std::collections::BTreeSet;

use hilltop_engine::text::{counted, edition_label, listed};
use hilltop_engine::{GameInfo, Rules};

use crate::{MatchReport, Report, Settling, Standing, Unscored, Verdict};

/// Void matches with further causes are only counted.
const MAX_VOID_CAUSES: usize = 5;

/// Such as "Code Bots 2, standard edition, turns=300".
pub fn describe_rules(rules: &Rules, game: &GameInfo) -> String {
    let edition = format!("{}, {}", game.title, edition_label(rules.edition()));
    let revision =
        rules.ensure_current(game).is_err().then(|| format!("revision {}", rules.revision()));
    let limit = rules.match_seconds().map(|seconds| format!("{seconds} s for each bot"));
    let js = rules.changed_js(game).map(|js| format!("js={js}"));
    [
        vec![edition],
        Vec::from_iter(revision),
        rules.changed_options(game),
        limit.into_iter().chain(js).collect(),
    ]
    .concat()
    .join(", ")
}

/// One match's score, with no more decimals than it needs.
pub fn short_score(score: f64) -> String {
    match score.abs() {
        0.0 | 0.01..1e15 => ((score * 1000.0).round() / 1000.0).to_string(),
        _ => format!("{score:.3e}"),
    }
}

fn with_decimals(score: f64, decimals: usize) -> String {
    let text =
        if score.abs() < 1e15 { format!("{score:.decimals$}") } else { format!("{score:.3e}") };
    text.strip_prefix('-').filter(|size| size.parse() == Ok(0.0)).unwrap_or(&text).into()
}

impl Unscored {
    /// Each seat's name, with its last answer if it gave one.
    pub fn seats_with_answers(&self) -> String {
        const MAX_NAMED: usize = 8;
        let seats = self.seats.iter().enumerate().map(|(seat, name)| {
            let answer = self.last_answers.as_ref().and_then(|answers| answers.get(seat)?.as_ref());
            answer.map_or(name.clone(), |answer| format!("{name} (last answer {answer})"))
        });
        listed(seats, MAX_NAMED)
    }
}

impl MatchReport {
    /// The best few seats with their scores.
    pub fn summary(&self) -> String {
        self.summary_for("")
    }

    /// The same, with `entry` among them however it did.
    pub fn summary_for(&self, entry: &str) -> String {
        const MAX_NAMED: usize = 4;
        let mut seats: Vec<_> = self.seats.iter().zip(&self.scores).collect();
        seats.sort_by(|a, b| self.seating.merit(b.1.0).total_cmp(&self.seating.merit(a.1.0)));
        if let Some(place) =
            seats.iter().position(|(name, _)| *name == entry).filter(|&place| place >= MAX_NAMED)
        {
            seats.swap(place, MAX_NAMED - 1);
        }
        let named = seats.iter().map(|(name, score)| format!("{name} {}", short_score(score.0)));
        listed(named, MAX_NAMED)
    }
}

impl Standing {
    /// One of its figures, to a tenth at most.
    pub fn figure(&self, name: &str) -> String {
        self.figures
            .get(name)
            .map_or(String::new(), |mean| ((10.0 * mean).round() / 10.0).to_string())
    }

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
        if self.hill.is_some() {
            let matches = counted(self.matches.count(), "match", "matches");
            let rules = describe_rules(&self.rules, game);
            return match &self.public_seed {
                Some(seed) => {
                    format!("{rules}: the final contest, {length} ({matches}), seed {seed}")
                }
                None => format!("{rules}: at least {length} for each entry ({matches} so far)"),
            };
        }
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

    /// The contest's title with its date, if it has a title.
    pub fn dated_title(&self) -> Option<String> {
        let title = self.title.as_ref()?;
        Some(self.date.as_ref().map_or(title.clone(), |date| format!("{title}, {date}")))
    }

    /// The game's figures about single entries: each one's name, and that name in words.
    pub fn entry_figures(&self) -> Vec<(&str, String)> {
        let names = BTreeSet::from_iter(self.standings.iter().flat_map(|row| row.figures.keys()));
        let words = |name: &str| {
            let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
            letters
                .next()
                .map(|first| first.to_ascii_uppercase())
                .into_iter()
                .chain(letters)
                .collect()
        };
        names.into_iter().map(|name| (name.as_str(), words(name))).collect()
    }

    /// A mean score, with the decimals that suit the game.
    pub fn figure(&self, score: f64) -> String {
        with_decimals(score, self.decimals)
    }

    /// Such as "0.2 to 0.4", with the decimals that suit the game.
    pub fn interval(&self, low: Option<f64>, high: Option<f64>) -> String {
        let ends = low.zip(high).filter(|(low, high)| high - low < self.best_score);
        ends.map_or("unknown".into(), |(low, high)| {
            [low, high].map(|end| self.figure(end)).join(" to ")
        })
    }

    /// Who leads, and how surely. A single match, or a single entry, has no such sentence.
    pub fn lead_sentence(&self) -> Option<String> {
        const MAX_NAMED: usize = 3;
        let leader = self
            .standings
            .first()
            .filter(|_| self.standings.len() > 1 && !self.matches.is_single())?;
        let names = |rows: &[&Standing]| match rows {
            [first @ .., last] if (2..=MAX_NAMED).contains(&rows.len()) => {
                format!(
                    "{} and {}",
                    listed(first.iter().map(|row| row.name.clone()), MAX_NAMED),
                    last.name
                )
            }
            _ => listed(rows.iter().map(|row| row.name.clone()), MAX_NAMED),
        };
        let level = Vec::from_iter(self.standings.iter().filter(|row| row.place == 1));
        let rivals = Vec::from_iter(self.contenders.iter().map(|&row| &self.standings[row]));
        let lead = match level.len() {
            1 if rivals.is_empty() => {
                return Some(format!(
                    "{} leads, and is the best with 95% confidence.",
                    leader.name
                ));
            }
            1 => format!("{} leads, but {} could be as good", leader.name, names(&rivals)),
            _ => format!("{} share the lead", names(&level)),
        };
        let outlook = match self.rounds_to_settle {
            Some(0) => format!("they are equal to within {}", self.margin),
            Some(rounds) => {
                format!("about {} would settle it", counted(rounds, "more round", "more rounds"))
            }
            None => "it is too early to say how many more rounds would settle it".into(),
        };
        Some(format!("{lead}; {outlook}."))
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
        let last_good = (!self.last_good.is_empty()).then(|| {
            format!(
                "Playing an earlier version, as the latest has errors: {}",
                self.last_good.join(", ")
            )
        });
        let moved = self.previous.as_ref().map(|previous| {
            if self.hill.is_some() {
                return "Movement is an entry's latest change of place, if that was in the last day.".into();
            }
            let date = previous.date.as_ref().map_or(String::new(), |date| format!(", of {date}"));
            format!("Movement is since contest {}{date}.", previous.contest)
        });
        let unscored = self.unscored.iter().filter(|failed| !failed.is_void()).map(|failed| {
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
            None => Vec::new(),
        };
        let lowest = self.lowest_wins.then(|| "The lowest score wins.".into());
        let notes = lowest
            .into_iter()
            .chain(self.hill_notes())
            .chain(moved)
            .chain(places)
            .chain(self.seat_note())
            .chain(self.figure_notes(game));
        notes
            .chain(self.fault_notes())
            .chain(clocked)
            .chain(skipped)
            .chain(last_good)
            .chain(unscored)
            .chain(self.void_notes())
            .collect()
    }

    fn hill_notes(&self) -> Vec<String> {
        const MAX_NAMED: usize = 10;
        let Some(hill) = &self.hill else { return Vec::new() };
        let named = |words: &str, names: &[String]| {
            (!names.is_empty())
                .then(|| format!("{words}: {}", listed(names.iter().cloned(), MAX_NAMED)))
        };
        let notes = [
            (hill.pending > 0).then(|| {
                format!("{} still to be played.", counted(hill.pending, "match is", "matches are"))
            }),
            named("Provisional, until they have had their rounds", &hill.provisional),
            named("Waiting for a score", &hill.waiting),
            (hill.void > self.unscored.len() as u64)
                .then(|| format!("In all, {} matches are void.", hill.void)),
        ];
        notes.into_iter().flatten().collect()
    }

    /// One for each place at which the referee has failed.
    fn void_notes(&self) -> Vec<String> {
        let place = |void: &Unscored| void.cause.split(": ").next().unwrap_or_default().to_owned();
        let mut causes: Vec<(&Unscored, usize)> = Vec::new();
        for void in self.unscored.iter().filter(|failed| failed.is_void()) {
            match causes.iter_mut().find(|(first, _)| place(first) == place(void)) {
                Some((_, count)) => *count += 1,
                None => causes.push((void, 1)),
            }
        }
        let notes = causes.iter().take(MAX_VOID_CAUSES).map(|(first, count)| {
            let (count, which) = (
                counted(count, "match is", "matches are"),
                if *count == 1 { "It" } else { "The first" },
            );
            format!(
                "{count} void, as the referee failed: {}. {which} has seed {}, and seats {}",
                first.cause,
                first.seed,
                first.seats_with_answers()
            )
        });
        let others: usize = causes.iter().skip(MAX_VOID_CAUSES).map(|(_, count)| count).sum();
        let others = (others > 0).then(|| {
            format!(
                "{} void for other causes.",
                counted(others, "more match is", "more matches are")
            )
        });
        let unranked = (!self.unranked.is_empty() && !self.standings.is_empty()).then(|| {
            format!("Not ranked, as all their matches are void: {}", self.unranked.join(", "))
        });
        notes.chain(others).chain(unranked).collect()
    }

    fn settling_notes(&self, settling: &Settling) -> Vec<String> {
        let Settling { margin, settled, neighbours } = settling;
        if *settled && neighbours.iter().all(|pair| pair.verdict == Verdict::Better) {
            return vec!["Settled: every entry is separated from its neighbours.".into()];
        } else if *settled {
            return vec![format!(
                "Settled: neighbours that are not separated are equal to within {margin}."
            )];
        }
        let rows = neighbours.iter().zip(1..);
        let open = rows.filter(|(pair, _)| pair.verdict == Verdict::Open).map(|(pair, place)| {
            let [lead, low, high] =
                [pair.difference, pair.low, pair.high].map(|end| self.figure(end));
            let interval = match pair.high - pair.low < 2.0 * self.best_score {
                true => format!("which could be from {low} to {high}"),
                false => "but there are too few matches to bound that".into(),
            };
            format!(
                "Places {place} and {} are open: {} leads {} by {lead}, {interval}.",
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
