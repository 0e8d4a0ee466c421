//! A league's standings.

use std::collections::BTreeMap;

use hilltop_tournament::{Looks, MatchTally, PairRecords, RankedEntry, Verdict};
use serde::Serialize;

use super::group::Counter;
use super::{League, names};
use crate::report::rounded;
use crate::scoreboard::Scoreboard;
use crate::store::Failure;
use crate::{Error, HeadToHead, Matches, Report, SeatScore, Standing, Unscored};

/// Further void matches are only counted.
const MAX_VOIDS_LISTED: usize = 20;
/// Of one group's matches, so many of the latest are searched for void ones.
const MAX_SEARCHED: usize = 200;

/// What a hill's report has besides a contest's.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LeagueStatus {
    /// The matches that are still owed to the rounds.
    pub pending: u64,
    /// Whether these are the standings of the final contest.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// The entries that have no score yet.
    pub waiting: Vec<String>,
    /// The entries in the standings that have not had their rounds yet.
    pub provisional: Vec<String>,
    /// How many matches are void. [`Report::unscored`] lists only a few.
    pub void: u64,
    /// The neighbours in the standings that are neither separated nor equal, as indices into the members.
    #[serde(skip)]
    pub unsettled: Vec<[usize; 2]>,
}

impl League {
    pub(super) fn public_seed(&self) -> Option<&str> {
        (!self.terms.is_open).then(|| self.terms.seed.text())
    }

    /// The standings. They hold nothing that a private hill keeps from the public, and list no matches.
    #[expect(deprecated)]
    pub fn report(&self) -> Result<Report, Error> {
        let tallies = || self.groups.iter().map(|group| (&*group.members, &group.tally));
        let tally = MatchTally::of_groups(&self.possible, self.seating.best_score, tallies());
        let (board, mut records) =
            (Scoreboard::of_tally(tally, self.seating), PairRecords::new(self.members.len()));
        tallies().for_each(|(members, tally)| records.add_group(members, tally));
        // Spare play goes on until it finds a difference, which an ordinary test would then find too often.
        let looks =
            if self.terms.max_rounds > self.terms.rounds { Looks::EveryRound } else { Looks::Once };
        let scores = board.view();
        let (ranking, margin, totals) =
            (scores.ranking(looks), scores.margin(self.seating.margin), self.totals());

        let ratings = self.seating.group.filter(|&size| size > 1).map(|_| records.ratings());
        let standing = |ranked: &RankedEntry| {
            let (member, own) = (&self.members[ranked.entry], &totals.members[ranked.entry]);
            let mean =
                |(name, total): (&&str, &f64)| ((*name).into(), rounded(total / own.matches));
            Standing {
                matches: own.matches as usize,
                rating: ratings.as_ref().map(|ratings| ratings[ranked.entry].round() as i32),
                author: Some(member.owner.clone()),
                link: member.link.clone(),
                owner: Some(member.owner.clone()),
                version: Some(member.version),
                figures: own.figures.iter().map(mean).collect(),
                ..Standing::new(
                    member.entry.name(),
                    ranked,
                    scores.estimate(ranked.entry),
                    own.faults.clone(),
                )
            }
        };
        let standings = Standing::placed(ranking.rows.iter().map(standing).collect());

        let is_open = |[above, below]: &&[RankedEntry; 2]| {
            scores.lead(above.entry, below.entry).verdict(margin) == Verdict::Open
        };
        let waiting =
            self.members.iter().zip(&totals.members).filter(|(_, own)| own.matches == 0.0);
        let status = LeagueStatus {
            pending: self.pending(),
            is_final: !self.terms.is_open,
            waiting: waiting.map(|(member, _)| member.entry.name().into()).collect(),
            provisional: Vec::new(),
            void: self.groups.iter().map(|group| u64::from(group.voids())).sum(),
            unsettled: ranking
                .rows
                .array_windows()
                .filter(is_open)
                .map(|pair| pair.map(|row| row.entry))
                .collect(),
        };
        let leader = ranking.rows.first().map(|row| row.entry);
        let leaders_groups = self
            .groups
            .iter()
            .filter(|group| leader.is_some_and(|leader| group.members.contains(&leader)));
        let leaders_rounds =
            leaders_groups.map(|group| group.rounds()).filter(|&rounds| rounds > 0).min();
        let seat_score = |total: &f64| SeatScore {
            score: rounded(total / totals.matches),
            low: None,
            high: None,
        };
        Ok(Report {
            rules: self.terms.rules.clone(),
            seed: self.public_seed().unwrap_or_default().into(),
            public_seed: self.public_seed().map(Into::into),
            title: self.terms.title.clone(),
            date: None,
            previous: None,
            rounds: self.terms.rounds,
            games: self.terms.rounds,
            complete: status.pending == 0,
            lowest_wins: self.seating.lowest_wins,
            rounds_to_settle: leaders_rounds
                .and_then(|rounds| scores.rounds_to_settle(&ranking, rounds, margin, looks)),
            settling: None,
            head_to_head: HeadToHead::among_the_best(&ranking, &records, |entry| {
                self.members[entry].entry.name()
            }),
            seat_scores: totals.seat_scores.values().map(seat_score).collect(),
            skipped: Vec::new(),
            last_good: Vec::new(),
            unranked: Vec::new(),
            unscored: self.voids()?,
            figures: totals
                .figures
                .iter()
                .map(|(name, total)| ((*name).into(), total / totals.matches))
                .collect(),
            matches: Matches::unlisted(totals.matches as usize),
            planned_rounds: self.terms.rounds,
            decimals: scores.decimals(standings.iter().map(|row| row.score)),
            margin,
            contenders: ranking.contenders,
            best_score: self.seating.best_score,
            clocked: totals.clocked as usize,
            standings,
            hill: Some(status),
        })
    }

    fn totals(&self) -> Totals<'_> {
        let mut all = Totals {
            members: vec![MemberTotals::default(); self.members.len()],
            ..Totals::default()
        };
        let named = |name: u16| self.figure_names[usize::from(name)].as_str();
        for group in &self.groups {
            let place = |member: u16| group.members[usize::from(member)];
            all.matches += group.tally.matches();
            group
                .members
                .iter()
                .for_each(|&member| all.members[member].matches += group.tally.matches());
            for &(counter, total) in &group.totals {
                match counter {
                    Counter::Faults { member, kind } => {
                        let count = all.members[place(member)].faults.entry(kind).or_default();
                        *count = count.saturating_add(total as u64);
                    }
                    Counter::SeatFigure { member, name } => {
                        *all.members[place(member)].figures.entry(named(name)).or_default() += total
                    }
                    Counter::Figure { name } => {
                        *all.figures.entry(named(name)).or_default() += total
                    }
                    Counter::SeatScore { seat } => {
                        *all.seat_scores.entry(seat).or_default() += total
                    }
                    Counter::Clocked => all.clocked += total,
                }
            }
        }
        all
    }

    fn voids(&self) -> Result<Vec<Unscored>, Error> {
        let groups = self.groups.iter().filter(|group| group.voids() > 0).take(MAX_VOIDS_LISTED);
        let matches = groups.flat_map(|group| self.history(&self.store, group).take(MAX_SEARCHED));
        let voids = matches.filter_map(|found| {
            let unscored = |(round, spec, outcome): (u32, _, Result<_, _>)| {
                let (Failure { mut cause, mut last_answers }, seats) =
                    (outcome.err()?, names(&spec));
                // A referee's error may quote whatever a bot gave it.
                if self.terms.is_private {
                    cause.truncate(cause.find(": ").unwrap_or(cause.len()));
                    last_answers = Some(vec![None; seats.len()]);
                }
                Some(Unscored {
                    id: spec.id(),
                    round: round + 1,
                    seed: spec.seed.text().into(),
                    seats,
                    cause,
                    last_answers,
                })
            };
            found.map(unscored).transpose()
        });
        voids.take(MAX_VOIDS_LISTED).collect()
    }
}

#[derive(Default)]
struct Totals<'a> {
    matches: f64,
    clocked: f64,
    figures: BTreeMap<&'a str, f64>,
    seat_scores: BTreeMap<u16, f64>,
    members: Vec<MemberTotals<'a>>,
}

#[derive(Clone, Default)]
struct MemberTotals<'a> {
    matches: f64,
    faults: BTreeMap<hilltop_engine::FaultKind, u64>,
    figures: BTreeMap<&'a str, f64>,
}
