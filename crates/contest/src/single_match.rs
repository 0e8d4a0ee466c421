//! One match, outside any contest.

use hilltop_engine::{Game, MatchSpec, Outcome, VoidMatch};
use hilltop_runner::built_in_games;

use crate::contest_spec::ContestSpec;
use crate::standings_builder::StandingsBuilder;
use crate::store::{Failure, MatchRow};
use crate::{Entrant, Error, MatchReport, Matches, Report};

impl Report {
    /// As [`Self::of_single_match`], for a built-in game.
    pub fn of_match(spec: &MatchSpec, outcome: Outcome) -> Result<Self, Error> {
        Self::of_single_match(built_in_games().game_of(&spec.rules)?, spec, outcome)
    }

    /// The result of one match. Its ranks follow the scores, and claim nothing about other matches.
    pub fn of_single_match(
        game: &dyn Game,
        spec: &MatchSpec,
        outcome: Outcome,
    ) -> Result<Self, Error> {
        Self::of_one(game, spec, Ok(outcome))
    }

    /// The report of one match whose referee failed. It has no standings.
    pub fn of_void_match(
        game: &dyn Game,
        spec: &MatchSpec,
        void: VoidMatch,
    ) -> Result<Self, Error> {
        Self::of_one(
            game,
            spec,
            Err(Failure { cause: void.cause, last_answers: Some(void.last_answers) }),
        )
    }

    fn of_one(
        game: &dyn Game,
        spec: &MatchSpec,
        outcome: Result<Outcome, Failure>,
    ) -> Result<Self, Error> {
        let entrants = spec.seats.iter().map(|entry| Entrant::new(entry.clone(), String::new()));
        let contest = ContestSpec {
            rules: spec.rules.clone(),
            seed: spec.seed.clone(),
            entrants: entrants.collect(),
            seating: game.seating(&spec.rules, spec.seats.len())?,
            schedule: Default::default(),
            rounds: 1,
            matches_per_round: 1,
            margin: None,
            settles_by_rounds: false,
            skipped: Vec::new(),
            title: None,
            date: None,
        };
        let (seed, seats) = (spec.seed.text().into(), (0..spec.seats.len()).collect());
        let row = MatchRow { position: 0, id: spec.id(), seed, seats, outcome, times: Vec::new() };
        let mut standings = StandingsBuilder::new(&contest);
        standings.add(row.clone());
        let mut report = standings.report(Matches::single(MatchReport::new(row, &contest)));

        for standing in &mut report.standings {
            (standing.rank, standing.possible_ranks) = (standing.place, [standing.place; 2]);
            standing.rating = None;
        }
        report.standings.sort_by(|a, b| (a.rank, &a.name).cmp(&(b.rank, &b.name)));
        report.rounds_to_settle = None;
        report.head_to_head.clear();
        report.seat_scores.clear();
        Ok(report)
    }
}
