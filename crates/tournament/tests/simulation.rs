//! Holds the statistics to their claims, on seeded contests whose truth is known.
//! With `--nocapture` it prints the figures of `docs/statistics.md`.

use hilltop_engine::{Rng, Seed};
use hilltop_tournament::{Looks, Tally, Verdict};

struct Model {
    name: &'static str,
    entries: usize,
    best: f64,
    /// Gives each entry's score in one round.
    round: fn(&mut Rng, usize) -> Vec<f64>,
}

fn each(rng: &mut Rng, entries: usize, draw: fn(&mut Rng) -> f64) -> Vec<f64> {
    (0..entries).map(|_| draw(rng)).collect()
}

fn bell(rng: &mut Rng) -> f64 {
    44.0 + (0..12).map(|_| rng.fraction()).sum::<f64>()
}

/// A few survivors now and then, and seldom a colony.
fn straggler(rng: &mut Rng, often: f64) -> f64 {
    let colony = rng.fraction() < often / 8.0;
    f64::from(rng.fraction() < often) + if colony { 1.0 + rng.below(15) as f64 } else { 0.0 }
}

const BELL: Model =
    Model { name: "bell", entries: 5, best: 100.0, round: |rng, n| each(rng, n, bell) };
const DUELS: Model = Model {
    name: "duels",
    entries: 2,
    best: 1.0,
    round: |rng, _| {
        let share = (rng.below(2) + rng.below(2)) as f64 / 2.0;
        vec![share, 1.0 - share]
    },
};
const WINNER_TAKES_ALL: Model = Model {
    name: "winner takes all",
    entries: 2,
    best: 100.0,
    round: |rng, entries| {
        let winner = rng.below(entries as u64) as usize;
        (0..entries).map(|entry| if entry == winner { 100.0 } else { 0.0 }).collect()
    },
};
const STRAGGLERS: Model = Model {
    name: "stragglers",
    entries: 18,
    best: 900.0,
    round: |rng, entries| each(rng, entries, |rng| straggler(rng, 0.3)),
};
/// One entry takes whatever the stragglers do not.
const RULED: Model = Model {
    name: "one ruler",
    entries: 18,
    best: 900.0,
    round: |rng, entries| {
        let mut scores: Vec<_> = (1..entries).map(|n| straggler(rng, 1.0 / n as f64)).collect();
        scores.push(900.0 - scores.iter().sum::<f64>());
        scores
    },
};
/// The means are equal, but one entry's comes from a rare windfall.
const STEADY_AND_LUCKY: Model = Model {
    name: "steady and lucky",
    entries: 2,
    best: 100.0,
    round: |rng, _| vec![2.0, if rng.below(5) == 0 { 10.0 } else { 0.0 }],
};
const EQUALS: [Model; 6] = [
    BELL,
    Model { name: "two bells", entries: 2, ..BELL },
    DUELS,
    WINNER_TAKES_ALL,
    Model { name: "six winners", entries: 6, ..WINNER_TAKES_ALL },
    STRAGGLERS,
];

impl Model {
    /// The mean of `trial` over so many `runs`. It gets an empty tally, and a way to play a round.
    fn mean_of(&self, runs: u32, trial: impl Fn(Tally, &mut dyn FnMut(&mut Tally)) -> f64) -> f64 {
        let mut rng = Seed::new(self.name).engine_stream();
        let mut play = |tally: &mut Tally| tally.add_round(&(self.round)(&mut rng, self.entries));
        let trials = (0..runs).map(|_| trial(Tally::new(self.entries, self.best, 1), &mut play));
        trials.sum::<f64>() / f64::from(runs)
    }

    fn true_means(&self) -> Vec<f64> {
        let (mut rng, mut sums) = (Seed::new("truth").engine_stream(), vec![0.0; self.entries]);
        for _ in 0..200_000 {
            let scores = (self.round)(&mut rng, self.entries);
            sums.iter_mut().zip(scores).for_each(|(sum, score)| *sum += score / 200_000.0);
        }
        sums
    }
}

fn coverage(tally: &Tally, truth: &[f64]) -> f64 {
    let covers = |&(entry, mean): &(usize, &f64)| {
        tally.estimate(entry).interval.is_some_and(|(low, high)| (low..=high).contains(mean))
    };
    truth.iter().enumerate().filter(covers).count() as f64 / truth.len() as f64
}

#[test]
fn intervals_cover_the_true_mean() {
    for model in [BELL, DUELS, WINNER_TAKES_ALL, STRAGGLERS, RULED] {
        let truth = model.true_means();
        for rounds in [10, 30, 100] {
            let covered = model.mean_of(1000, |mut tally, play| {
                (0..rounds).for_each(|_| play(&mut tally));
                coverage(&tally, &truth)
            });
            println!("coverage, {}, {rounds} rounds: {covered:.3}", model.name);
            // Scores that hug a bound get room for a kind of round that these models never have.
            let most = if rounds == 10 || model.best == 900.0 { 1.0 } else { 0.98 };
            assert!((0.935..=most).contains(&covered), "{} {rounds}: {covered}", model.name);
        }
    }
}

/// The ruler of a real field was overthrown in about one game in 150, which moves its mean more
/// than all its other games' noise.
#[test]
fn a_rulers_interval_allows_for_a_fall_that_has_not_happened() {
    let round = |rng: &mut Rng, entries| {
        let mut scores = (RULED.round)(rng, entries);
        if rng.below(150) == 0 {
            scores.swap(0, entries - 1);
        }
        scores
    };
    let model = Model { name: "overthrown", round, ..RULED };
    let truth = model.true_means()[17];
    for rounds in [10, 30, 100] {
        let covered = model.mean_of(1000, |mut tally, play| {
            (0..rounds).for_each(|_| play(&mut tally));
            let (low, high) = tally.estimate(17).interval.unwrap();
            f64::from((low..=high).contains(&truth))
        });
        println!("coverage of an overthrown ruler, {rounds} rounds: {covered:.3}");
        assert!(covered > 0.935, "{rounds}: {covered}");
    }
}

#[test]
fn equal_entries_share_a_place() {
    for model in EQUALS {
        for rounds in [2, 4, 6, 10, 30, 100] {
            let split = model.mean_of(2000, |mut tally, play| {
                (0..rounds).for_each(|_| play(&mut tally));
                f64::from(tally.places().iter().any(|place| place.rank > 1))
            });
            println!("false split, {}, {rounds} rounds: {split:.3}", model.name);
            assert!(split <= 0.05, "{} {rounds}: {split}", model.name);
        }
    }
}

/// The margin is too small to be reached, so the rule has every chance to go wrong.
#[test]
fn looking_after_every_round_seldom_splits_equal_entries() {
    for model in EQUALS.into_iter().chain([STEADY_AND_LUCKY]) {
        let split = model.mean_of(if model.entries > 2 { 200 } else { 1000 }, |mut tally, play| {
            f64::from((0..1000).any(|_| {
                play(&mut tally);
                tally.settle(0.0).1.contains(&Verdict::Better)
            }))
        });
        println!("false split in 1000 looks, {}: {split:.3}", model.name);
        assert!(split <= 0.05, "{}: {split}", model.name);
    }
}

#[test]
fn a_comparison_finds_a_real_difference_and_covers_it() {
    let round = |rng: &mut Rng, _| vec![f64::from(rng.fraction() < 0.6), rng.below(2) as f64];
    let model = Model { name: "60 against 50", round, ..DUELS };
    let compare = |tally: &mut Tally, play: &mut dyn FnMut(&mut Tally)| loop {
        play(tally);
        if tally.difference(0, 1).verdict(0.02) != Verdict::Open {
            return tally.difference(0, 1);
        }
    };
    let found = model.mean_of(1000, |mut tally, play| {
        f64::from(compare(&mut tally, play).verdict(0.02) == Verdict::Better)
    });
    let covered = model.mean_of(1000, |mut tally, play| {
        let difference = compare(&mut tally, play);
        f64::from((difference.low..=difference.high).contains(&0.1))
    });
    println!("a lead of 0.1: found {found:.3}, covered {covered:.3}");
    assert!(found > 0.99 && covered >= 0.95, "{found} {covered}");
}

#[test]
fn a_ruler_settles_alone_above_a_shared_place() {
    let truth = RULED.true_means();
    let covered = RULED.mean_of(300, |mut tally, play| {
        play(&mut tally);
        while tally.settle(18.0).1.contains(&Verdict::Open) {
            play(&mut tally);
        }
        let ranks: Vec<_> = tally.settle(18.0).0.iter().map(|place| place.rank).collect();
        assert_eq!((&ranks[..2], tally.rounds() < 60), (&[1, 2][..], true));
        coverage(&tally, &truth)
    });
    println!("coverage once settled: {covered:.3}");
    assert!(covered > 0.935, "{covered}");
}

#[test]
fn a_place_is_shared_by_all_who_are_linked_through_unseparated_pairs() {
    let mut tally = Tally::new(4, 1000.0, 1);
    for round in 0..20 {
        // The first always beats the third, but the second is on either side of both.
        tally.add_round(&[502.0, [490.0, 512.0][round % 2], 500.0, 100.0]);
    }
    let places: Vec<_> = tally.places().iter().map(|place| (place.entry, place.rank)).collect();
    assert_eq!(places, [(0, 1), (1, 1), (2, 1), (3, 4)]);
    let possible = [0, 1, 2, 3].map(|entry| tally.possible_ranks(entry, Looks::Once));
    assert_eq!(possible, [[1, 2], [1, 3], [2, 3], [4, 4]]);
}
