//! A contest whose entries come and go. Its standings follow from the stored matches of its members.

mod group;
mod standings;
mod stored;
mod tries;

use std::collections::HashMap;

use hilltop_engine::{Entry, MatchSpec, Outcome, Rules, Seating, Seed, VoidMatch};
use hilltop_runner::{MatchError, Played};
use hilltop_tournament::{LeagueGroups, Schedule, ScheduleVersion};

pub use self::group::{Group, GroupId};
pub use self::standings::LeagueStatus;
pub(crate) use self::stored::StoredLeague;
pub use self::tries::TryResult;
use crate::limits::MAX_ENTRIES;
use crate::store::{Failure, LeagueKey, MatchStatus};
use crate::{Error, MatchReport, Store};

/// What a league is played under.
#[derive(Clone, Debug)]
pub struct LeagueTerms {
    /// The game, its edition and its options.
    pub rules: Rules,
    /// Each match's seed is a one-way hash of this, and of the sources that meet.
    pub seed: Seed,
    /// Each group is owed so many.
    pub rounds: u32,
    /// Where spare play ends.
    pub max_rounds: u32,
    /// What its results are headed with.
    pub title: Option<String>,
    /// Whether entries still come, so that the seed is a secret.
    pub is_open: bool,
    /// Whether its bots' sources, logs and the messages of their faults are kept from the public.
    pub is_private: bool,
}

/// One version of an entry, in a league.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// As [`Store::add_entry`] gave it.
    pub number: i64,
    /// No two members have one name.
    pub entry: Entry,
    /// Whose it is said to be.
    pub owner: String,
    /// Counted from 1.
    pub version: u32,
    /// Members of one team do not meet, where the seats allow that.
    pub team: i64,
    /// Where it was published.
    pub link: Option<String>,
}

impl Member {
    /// The most that a league can have. Those past a contest's limit are there to challenge the others.
    pub const MAX: usize = MAX_ENTRIES + 500;
}

/// One round of one group.
pub struct PlayedRound {
    pub(crate) group: GroupId,
    pub(crate) round: u32,
    pub(crate) matches: Vec<(MatchSpec, MatchStatus)>,
}

impl PlayedRound {
    /// `matches` are those of [`League::matches`], in that order. One that the game could not finish is void.
    pub fn new(
        group: GroupId,
        round: u32,
        matches: impl IntoIterator<Item = (MatchSpec, Result<Played, MatchError>)>,
    ) -> Self {
        let status = |(spec, result): (MatchSpec, _)| {
            let status = match result {
                Ok(played) => MatchStatus::Played(played),
                Err(MatchError::RefereeFailed(void, answers)) => MatchStatus::Void(void, answers),
                Err(cause) => {
                    let void = VoidMatch::new(cause.to_string(), vec![None; spec.seats.len()]);
                    MatchStatus::Void(void, Default::default())
                }
            };
            (spec, status)
        };
        Self { group, round, matches: matches.into_iter().map(status).collect() }
    }
}

/// A contest whose entries come and go.
#[derive(Debug)]
pub struct League {
    store: Store,
    key: LeagueKey,
    terms: LeagueTerms,
    seating: Seating,
    /// By name.
    members: Vec<Member>,
    /// From an entry's number to its place among the members.
    places: HashMap<i64, usize>,
    groups: Vec<Group>,
    index: HashMap<GroupId, usize>,
    /// By member, as in [`LeagueGroups`].
    possible: Vec<f64>,
    figure_names: Vec<String>,
}

impl League {
    /// The terms and the members that were last [published](Self::publish) in a store.
    pub fn published(store: &Store) -> Result<Option<(LeagueTerms, Vec<Member>)>, Error> {
        Ok(store.league()?.map(|(_, terms, members)| (terms, members)))
    }

    /// Counts all that the store holds of these `members` under these `terms`.
    pub fn open(store: &Store, terms: LeagueTerms, members: Vec<Member>) -> Result<Self, Error> {
        Self::read(store, store.put_league(&terms)?, terms, members, |_, _| {})
    }

    /// `on_count` is told the number and the ordinal of each match that counts.
    fn read(
        store: &Store,
        key: LeagueKey,
        terms: LeagueTerms,
        members: Vec<Member>,
        mut on_count: impl FnMut(i64, u32),
    ) -> Result<Self, Error> {
        let mut league = Self::empty(store, key, terms)?;
        league.regroup(members)?;
        store.scan_league(key, |row| {
            let Some(&group) = league.index.get(&GroupId::of(row.seats.iter().copied())) else {
                return Ok(());
            };
            if league.groups[group].played == row.ordinal {
                league.add_match(group, row.seats, (row.outcome)()?.as_ref())?;
                on_count(row.number, row.ordinal);
            }
            Ok(())
        })?;
        Ok(league)
    }

    fn empty(store: &Store, key: LeagueKey, terms: LeagueTerms) -> Result<Self, Error> {
        let game = store.registry().game_of(&terms.rules)?;
        let seating = (1..=MAX_ENTRIES).find_map(|count| game.seating(&terms.rules, count).ok());
        let seating = seating.map_or_else(|| game.seating(&terms.rules, MAX_ENTRIES), Ok)?;
        let (members, places, groups, index, possible, figure_names) = Default::default();
        let store = store.clone();
        Ok(Self {
            store,
            key,
            terms,
            seating,
            members,
            places,
            groups,
            index,
            possible,
            figure_names,
        })
    }

    /// The same league with other `members`. This one stays as it is.
    pub fn with_members(&self, members: Vec<Member>) -> Result<Self, Error> {
        let mut league = Self::empty(&self.store, self.key, self.terms.clone())?;
        league.set_members(members).map(|()| league)
    }

    /// A group that is new takes up any matches that the store has from an earlier time.
    pub fn set_members(&mut self, members: Vec<Member>) -> Result<(), Error> {
        for group in self.regroup(members)? {
            'rounds: for round in 0.. {
                for spec in self.matches(&self.groups[group], round) {
                    let Some(outcome) = self.store.outcome(spec.id(), spec.seats.len())? else {
                        break 'rounds;
                    };
                    self.add_match(group, &self.numbers(&spec), outcome.as_ref().ok())?;
                }
            }
        }
        Ok(())
    }

    /// Gives the groups that are new.
    fn regroup(&mut self, mut members: Vec<Member>) -> Result<Vec<usize>, Error> {
        members.sort_by(|a, b| a.entry.name().cmp(b.entry.name()));
        let game = self.store.registry().game_of(&self.terms.rules)?;
        let mut drawn = LeagueGroups::default();
        drawn.possible.resize(members.len(), 0.0);
        if let Ok(seating) = game.seating(&self.terms.rules, members.len()) {
            let teams = Vec::from_iter(members.iter().map(|one| (one.entry.name(), one.team)));
            (self.seating, drawn) =
                (seating, LeagueGroups::new(&teams, seating.group, &self.terms.seed));
        }
        let per_round = self.seating.group.unwrap_or(1) as u32;
        let mut earlier = Vec::from_iter(std::mem::take(&mut self.groups).into_iter().map(Some));
        let mut new = Vec::new();
        for group in drawn.groups {
            let id = GroupId::of(group.iter().map(|&member| members[member].number));
            self.groups.push(match self.index.get(&id).and_then(|&at| earlier[at].take()) {
                Some(kept) => Group { members: group.into(), ..kept },
                None => {
                    new.push(self.groups.len());
                    Group::new(id, group.into(), per_round)
                }
            });
        }
        self.index = self.groups.iter().map(Group::id).zip(0..).collect();
        self.places = members.iter().map(|member| member.number).zip(0..).collect();
        (self.members, self.possible) = (members, drawn.possible);
        Ok(new)
    }

    /// `seats` are entry numbers.
    fn add_match(
        &mut self,
        group: usize,
        seats: &[i64],
        outcome: Option<&Outcome>,
    ) -> Result<(), Error> {
        let group = &mut self.groups[group];
        let seat = |number| group.members.binary_search(self.places.get(number)?).ok();
        let seats = seats.iter().map(seat).collect::<Option<Vec<_>>>();
        let mut scores = outcome.iter().flat_map(|outcome| &outcome.scores);
        match seats.filter(|_| scores.all(|score| self.seating.allows(score.0))) {
            Some(seats) => group.add_match(&seats, outcome, &self.seating, &mut self.figure_names),
            None => return Err(self.store.damaged("a match of its hill has an impossible score")),
        }
        Ok(())
    }

    fn numbers(&self, spec: &MatchSpec) -> Vec<i64> {
        spec.seats.iter().map(|seat| self.number(seat.name())).collect()
    }

    fn number(&self, name: &str) -> i64 {
        self.member(name).map_or(0, |member| self.members[member].number)
    }

    /// Makes these members the ones that `report` and `verify` find in the file.
    pub fn publish(&self) -> Result<(), Error> {
        self.store.publish_league(self.key, &self.members)
    }

    /// What it is played under.
    pub fn terms(&self) -> &LeagueTerms {
        &self.terms
    }

    /// How its matches are seated.
    pub fn seating(&self) -> &Seating {
        &self.seating
    }

    /// In the order of their names.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Where the member with this name is among [`Self::members`].
    pub fn member(&self, name: &str) -> Option<usize> {
        self.members.binary_search_by(|member| member.entry.name().cmp(name)).ok()
    }

    /// All that meet in a round.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// `None` once the group no longer meets.
    pub fn group(&self, id: GroupId) -> Option<&Group> {
        self.index.get(&id).map(|&at| &self.groups[at])
    }

    /// The matches that are still owed.
    pub fn pending(&self) -> u64 {
        self.groups.iter().map(|group| group.lacks(self.terms.rounds)).sum()
    }

    /// What a group plays in a `round`, counted from 0. A new version gets new seeds, so none can be tuned to them.
    pub fn matches(&self, group: &Group, round: u32) -> Vec<MatchSpec> {
        let entries = group.members.iter().map(|&member| &self.members[member].entry);
        self.matches_of(&Vec::from_iter(entries), "league", round)
    }

    /// A `round` of any `entries`, on seeds that tell nothing of those for another `purpose`.
    fn matches_of(&self, entries: &[&Entry], purpose: &str, round: u32) -> Vec<MatchSpec> {
        let hash = |seed: &Seed, purpose: &str| Seed::new(hex::encode(&seed.derive(purpose)[..16]));
        let sources = entries.iter().map(|entry| {
            format!(
                " {:x}:{} {}",
                entry.name().len(),
                entry.name(),
                hex::encode(entry.content_hash())
            )
        });
        let seed = hash(&self.terms.seed, &format!("{purpose}{}", String::from_iter(sources)));
        let names = entries.iter().map(|entry| entry.name().into()).collect();
        let schedule = Schedule::new(names, self.seating.group, seed)
            .with_varied_order(self.seating.varies_order)
            .with_version(ScheduleVersion::V2);
        let matches = schedule.round(round).into_iter().map(|scheduled| {
            let seats = scheduled.seats.iter().map(|&seat| entries[seat].clone()).collect();
            MatchSpec::new(self.terms.rules.clone(), hash(&scheduled.seed, "match"), seats)
        });
        matches.collect()
    }

    /// Stores all of the `rounds` or none. Each is the next of its group, and is then to be [counted](Self::count).
    pub fn save(&self, rounds: &[PlayedRound]) -> Result<(), Error> {
        self.store.save_rounds(self.key, rounds, |name| self.number(name))
    }

    /// Adds a round to the standings, if it is the next of a group that still meets.
    pub fn count(&mut self, played: &PlayedRound) -> Result<(), Error> {
        let group = self.index.get(&played.group).copied();
        let Some(group) = group.filter(|&group| self.groups[group].rounds() == played.round) else {
            return Ok(());
        };
        // Pruning may have left the start of a round, which is counted already.
        let counted = self.groups[group].played % self.groups[group].per_round;
        played.matches.iter().skip(counted as usize).try_for_each(|(spec, status)| {
            let outcome = match status {
                MatchStatus::Played(played) => Some(&played.outcome),
                _ => None,
            };
            self.add_match(group, &self.numbers(spec), outcome)
        })
    }

    /// A group's matches as `store` has them, the latest first.
    fn history<'a>(
        &'a self,
        store: &'a Store,
        group: &'a Group,
    ) -> impl Iterator<Item = Result<(u32, MatchSpec, Result<Outcome, Failure>), Error>> {
        let rounds = (0..group.rounds()).rev();
        let specs = rounds.flat_map(|round| {
            self.matches(group, round).into_iter().map(move |spec| (round, spec))
        });
        specs.filter_map(|(round, spec)| {
            let outcome = store.outcome(spec.id(), spec.seats.len()).transpose()?;
            Some(outcome.map(|outcome| (round, spec, outcome)))
        })
    }

    /// A group's matches that have scores, the latest first. `store` is any connection to the league's file.
    pub fn results<'a>(
        &'a self,
        store: &'a Store,
        group: &'a Group,
    ) -> impl Iterator<Item = Result<MatchReport, Error>> {
        self.history(store, group).filter_map(|found| {
            let report = |(_, spec, outcome): (_, MatchSpec, Result<_, _>)| {
                Some(MatchReport::of(
                    spec.id(),
                    spec.seed.text().into(),
                    names(&spec),
                    outcome.ok()?,
                    self.seating,
                ))
            };
            found.map(report).transpose()
        })
    }

    /// Deletes some of the matches that count in none of the `leagues`, going down from the match with the number
    /// `below`. Gives where to go on, unless it is done.
    pub fn prune(store: &Store, leagues: &[&Self], below: i64) -> Result<Option<i64>, Error> {
        store.prune_leagues(below, |number, seats| {
            let id = GroupId::of(seats.iter().copied());
            leagues
                .iter()
                .any(|league| league.key.number == number && league.index.contains_key(&id))
        })
    }

    /// The seats and the seed of the match that is due among these members, at this `ordinal`.
    fn due(&self, members: &[usize], ordinal: u32) -> Option<(Vec<usize>, Seed)> {
        let group = self.group(GroupId::of(members.iter().map(|&at| self.members[at].number)))?;
        let spec = self
            .matches(group, ordinal / group.per_round)
            .swap_remove((ordinal % group.per_round) as usize);
        Some((spec.seats.iter().filter_map(|seat| self.member(seat.name())).collect(), spec.seed))
    }
}

fn names(spec: &MatchSpec) -> Vec<String> {
    spec.seats.iter().map(|seat| seat.name().into()).collect()
}
