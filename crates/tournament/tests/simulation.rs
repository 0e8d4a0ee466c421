//! Holds the statistics to their claims, on seeded contests whose truth is known.
//! With `--nocapture` it prints the figures of `docs/statistics.md`.

use hilltop_engine::{Rng, Seed};
use hilltop_tournament::{GroupTally, Looks, MatchTally, Schedule, Tally, Verdict};

/// A group's number if it meets in every round, and each entry with its score.
type Played = (Option<usize>, Vec<(usize, f64)>);

#[derive(Clone, Copy)]
struct Model {
    name: &'static str,
    best: f64,
    /// What each entry's scores are drawn from.
    strengths: &'static [f64],
    round: fn(&mut Rng, &[f64]) -> Vec<Played>,
}

fn of_everyone(scores: impl IntoIterator<Item = f64>) -> Vec<Played> {
    vec![(None, scores.into_iter().enumerate().collect())]
}

fn bells(rng: &mut Rng, strengths: &[f64]) -> Vec<Played> {
    of_everyone(strengths.iter().map(|mean| mean + (0..12).map(|_| rng.fraction()).sum::<f64>()))
}

/// The first seat has an advantage.
fn duels(rng: &mut Rng, strengths: &[f64]) -> Vec<Played> {
    let pairs = (0..strengths.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let seatings = pairs.enumerate().flat_map(|(group, (a, b))| [(group, a, b), (group, b, a)]);
    let play = |(group, first, second): (usize, usize, usize)| {
        let odds = 1.3 * strengths[first] / strengths[second];
        let won = f64::from(rng.fraction() < odds / (1.0 + odds));
        (Some(group), vec![(first, won), (second, 1.0 - won)])
    };
    seatings.map(play).collect()
}

fn winner_takes_all(rng: &mut Rng, strengths: &[f64]) -> Vec<Played> {
    let mut left = rng.fraction() * strengths.iter().sum::<f64>();
    of_everyone(strengths.iter().map(|strength| {
        left -= strength;
        if (-strength..0.0).contains(&left) { 100.0 } else { 0.0 }
    }))
}

/// A few survivors now and then, and seldom a colony.
fn straggler(rng: &mut Rng, often: f64) -> f64 {
    let colony = rng.fraction() < often / 8.0;
    f64::from(rng.fraction() < often) + if colony { 1.0 + rng.below(15) as f64 } else { 0.0 }
}

/// The last entry takes whatever the stragglers do not.
fn ruled(rng: &mut Rng, strengths: &[f64]) -> Vec<Played> {
    let mut scores = Vec::from_iter((1..strengths.len()).map(|n| straggler(rng, 1.0 / n as f64)));
    scores.push(900.0 - scores.iter().sum::<f64>());
    of_everyone(scores)
}

const MELEE: Model = Model { name: "melee", best: 100.0, strengths: &[44.0; 5], round: bells };
const DUELS: Model = Model { name: "duels", best: 1.0, strengths: &[1.0; 5], round: duels };
const WINNERS: Model =
    Model { name: "winner takes all", strengths: &[1.0; 6], round: winner_takes_all, ..MELEE };
const STRAGGLERS: Model = Model {
    name: "stragglers",
    best: 900.0,
    strengths: &[0.3; 18],
    round: |rng, strengths| of_everyone(strengths.iter().map(|&often| straggler(rng, often))),
};
const RULED: Model = Model { name: "one ruler", round: ruled, ..STRAGGLERS };
/// The means are equal, but one entry's comes from a rare windfall.
const STEADY_AND_LUCKY: Model = Model {
    name: "steady and lucky",
    strengths: &[1.0; 2],
    round: |rng, _| of_everyone([2.0, if rng.below(5) == 0 { 10.0 } else { 0.0 }]),
    ..MELEE
};
const EQUALS: [Model; 7] = [
    MELEE,
    Model { name: "melee of two", strengths: &[44.0; 2], ..MELEE },
    DUELS,
    Model { name: "duels of two", strengths: &[1.0; 2], ..DUELS },
    WINNERS,
    Model { name: "one of two takes all", strengths: &[1.0; 2], ..WINNERS },
    STRAGGLERS,
];
const UNEQUAL: [Model; 4] = [
    Model { strengths: &[44.0, 44.05, 44.1, 44.5, 46.0], ..MELEE },
    Model { strengths: &[1.0, 1.05, 1.1, 2.0, 20.0], ..DUELS },
    Model { strengths: &[1.0, 2.0, 10.0, 11.0, 12.0, 64.0], ..WINNERS },
    RULED,
];

type Play<'a> = &'a mut dyn FnMut(&mut MatchTally);

impl Model {
    /// The mean of `trial` over so many `runs`. It gets an empty tally, and a way to play a round.
    fn mean_of(&self, runs: u32, trial: impl Fn(MatchTally, Play) -> f64) -> f64 {
        let mut rng = Seed::new(self.name).engine_stream();
        let mut play = |tally: &mut MatchTally| {
            for (group, seats) in (self.round)(&mut rng, self.strengths) {
                tally.add_match(group, &seats);
            }
        };
        let empty = MatchTally::new(self.strengths.len(), self.best);
        (0..runs).map(|_| trial(empty.clone(), &mut play)).sum::<f64>() / f64::from(runs)
    }

    /// The mean of `judge` over contests of so many `rounds`.
    fn after(&self, rounds: u32, judge: impl Fn(&MatchTally) -> f64) -> f64 {
        self.mean_of(1000, |mut tally, play| {
            (0..rounds).for_each(|_| play(&mut tally));
            judge(&tally)
        })
    }

    fn true_means(&self) -> Vec<f64> {
        let mut rng = Seed::new("truth").engine_stream();
        let mut sums = vec![(0.0, 0.0); self.strengths.len()];
        let matches = (0..200_000).flat_map(|_| (self.round)(&mut rng, self.strengths));
        for (entry, score) in matches.flat_map(|(_, seats)| seats) {
            sums[entry] = (sums[entry].0 + score, sums[entry].1 + 1.0);
        }
        sums.iter().map(|(total, count)| total / count).collect()
    }
}

fn covers(tally: &MatchTally, entry: usize, mean: f64) -> f64 {
    let (low, high) = tally.evidence().estimate(entry).interval.unwrap();
    f64::from((low..=high).contains(&mean))
}

fn coverage(tally: &MatchTally, truth: &[f64]) -> f64 {
    let each = truth.iter().enumerate().map(|(entry, &mean)| covers(tally, entry, mean));
    each.sum::<f64>() / truth.len() as f64
}

fn is_any_separated(tally: &MatchTally, looks: Looks) -> bool {
    tally.evidence().ranking(looks).rows.iter().any(|row| row.possible_ranks[0] > 1)
}

#[test]
fn intervals_cover_the_true_mean() {
    for model in UNEQUAL.into_iter().chain([STRAGGLERS]) {
        let truth = model.true_means();
        let covered =
            [10, 30, 100].map(|rounds| model.after(rounds, |tally| coverage(tally, &truth)));
        println!("coverage, {}: {covered:.3?}", model.name);
        assert!(covered.iter().all(|&share| share >= 0.94), "{}: {covered:?}", model.name);
        // Scores that hug a bound get room for a kind of match that these models never have.
        assert!(
            covered[2] < 0.99 || model.best == 900.0,
            "{} has intervals that are too wide",
            model.name
        );
    }
}

/// The ruler of a real field was overthrown in about one match in 150, which moves its mean more
/// than the noise of all its other matches.
#[test]
fn a_rulers_interval_allows_for_a_fall_that_has_not_happened() {
    let round = |rng: &mut Rng, strengths: &[f64]| {
        let mut matches = ruled(rng, strengths);
        if rng.below(150) == 0 {
            (matches[0].1[0].0, matches[0].1[17].0) = (17, 0);
        }
        matches
    };
    let model = Model { name: "overthrown", round, ..RULED };
    let truth = model.true_means()[17];
    let covered = [10, 30, 100].map(|rounds| model.after(rounds, |tally| covers(tally, 17, truth)));
    println!("coverage of an overthrown ruler: {covered:.3?}");
    assert!(covered.iter().all(|&share| share >= 0.94), "{covered:?}");
}

#[test]
fn equal_entries_are_seldom_told_apart() {
    for model in EQUALS {
        let split = [2, 4, 6, 10, 30, 100]
            .map(|rounds| model.after(rounds, |tally| is_any_separated(tally, Looks::Once).into()));
        println!("told apart, {}: {split:.3?}", model.name);
        assert!(split.iter().all(|&share| share <= 0.05), "{}: {split:?}", model.name);
    }
}

#[test]
fn nor_are_they_when_looked_at_after_every_round() {
    for model in EQUALS.into_iter().chain([STEADY_AND_LUCKY]) {
        let runs = if model.strengths.len() > 2 { 200 } else { 1000 };
        let split = model.mean_of(runs, |mut tally, play| {
            f64::from((0..300).any(|_| {
                play(&mut tally);
                is_any_separated(&tally, Looks::EveryRound)
            }))
        });
        println!("told apart in 300 looks, {}: {split:.3}", model.name);
        assert!(split <= 0.05, "{}: {split}", model.name);
    }
}

#[test]
fn all_true_places_lie_in_their_ranges() {
    for model in UNEQUAL {
        let truth = model.true_means();
        let place = |entry: usize| 1 + truth.iter().filter(|&&mean| mean > truth[entry]).count();
        let holds = |tally: &MatchTally| {
            f64::from(tally.evidence().ranking(Looks::Once).rows.iter().all(|row| {
                (row.possible_ranks[0]..=row.possible_ranks[1]).contains(&place(row.entry))
            }))
        };
        let held = [3, 10, 30, 100].map(|rounds| model.after(rounds, holds));
        println!("all places in their ranges, {}: {held:.3?}", model.name);
        assert!(held.iter().all(|&share| share >= 0.95), "{}: {held:?}", model.name);
    }
}

#[test]
fn two_rounds_of_many_duels_tell_the_best_from_the_worst() {
    let names = Vec::from_iter((0..25).map(|entry| entry.to_string()));
    let (schedule, mut tally) =
        (Schedule::new(names, Some(2), Seed::new("1")), MatchTally::new(25, 1.0));
    let mut rng = Seed::new("1").engine_stream();
    for (position, scheduled) in
        (0..2).flat_map(|round| schedule.round(round).into_iter().enumerate())
    {
        let [one, other] = scheduled.seats[..] else { unreachable!() };
        let won = f64::from(rng.fraction() < 0.5 + (other as f64 - one as f64) / 48.0);
        tally.add_match(Some(position / 2), &[(one, won), (other, 1.0 - won)]);
    }
    let rows = tally.evidence().ranking(Looks::Once).rows;
    assert!(rows[0].possible_ranks[1] < 18 && rows[24].possible_ranks[0] > 8, "{rows:?}");
}

#[test]
fn a_comparison_finds_a_real_difference_and_covers_it() {
    let round = |rng: &mut Rng, chances: &[f64]| {
        of_everyone(chances.iter().map(|&chance| f64::from(rng.fraction() < chance)))
    };
    let model = Model { name: "60 against 50", strengths: &[0.6, 0.5], round, ..DUELS };
    let right = model.mean_of(1000, |mut tally, play| {
        loop {
            play(&mut tally);
            let found = tally.evidence().difference(0, 1);
            if found.verdict(0.02) != Verdict::Open {
                return f64::from(found.low > 0.0 && (found.low..=found.high).contains(&0.1));
            }
        }
    });
    println!("a lead of 0.1 is found and covered: {right:.3}");
    assert!(right >= 0.95, "{right}");
}

#[test]
fn a_ruler_settles_alone_above_a_shared_rank() {
    let truth = RULED.true_means();
    let covered = RULED.mean_of(300, |mut tally, play| {
        let settled = (0..100).find_map(|_| {
            play(&mut tally);
            let (evidence, ranking) =
                (tally.evidence(), tally.evidence().ranking(Looks::EveryRound));
            let verdicts = ranking.verdicts(18.0, |above, below| evidence.difference(above, below));
            (!verdicts.contains(&Verdict::Open)).then_some(ranking.rows)
        });
        assert_eq!(settled.map(|rows| (rows[0].entry, rows[1].rank)), Some((17, 2)));
        coverage(&tally, &truth)
    });
    println!("coverage once settled: {covered:.3}");
    assert!(covered >= 0.94, "{covered}");
}

#[test]
fn a_rank_is_shared_by_all_who_are_linked_through_unseparated_pairs() {
    let (mut by_rounds, mut by_matches) = (Tally::new(4, 1000.0, 1), MatchTally::new(4, 1000.0));
    for round in 0..200 {
        // The first always beats the third, but the second is on either side of both.
        let scores = [502.0, [490.0, 512.0][round % 2], 500.0, 100.0];
        by_rounds.add_round(&scores);
        by_matches.add_match(None, &of_everyone(scores)[0].1);
    }
    for ranking in [by_rounds.ranking(Looks::Once), by_matches.evidence().ranking(Looks::Once)] {
        let rows = Vec::from_iter(ranking.rows.iter().map(|row| (row.rank, row.possible_ranks)));
        assert_eq!(rows, [(1, [1, 2]), (1, [1, 3]), (1, [2, 3]), (4, [4, 4])]);
        assert_eq!(ranking.contenders, [1]);
    }
}

/// A league of duels, in which `rounds` says how often each pair has met. Gives its tally, and each entry's true mean.
fn league(
    rng: &mut Rng,
    strengths: &[f64],
    mut rounds: impl FnMut(&mut Rng) -> u64,
) -> (MatchTally, Vec<f64>) {
    let (mut groups, mut truths, rivals) =
        (Vec::new(), vec![0.0; strengths.len()], strengths.len() as f64 - 1.0);
    for pair in
        (0..strengths.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
    {
        let (chance, mut tally) =
            (strengths[pair[0]] / (strengths[pair[0]] + strengths[pair[1]]), GroupTally::new(2));
        (truths[pair[0]], truths[pair[1]]) =
            (truths[pair[0]] + chance / rivals, truths[pair[1]] + (1.0 - chance) / rivals);
        for _ in 0..2 * rounds(rng) {
            let won = f64::from(rng.fraction() < chance);
            tally.add_match(&[won, 1.0 - won]);
        }
        groups.push((pair, tally));
    }
    let groups = groups.iter().map(|(pair, tally)| (&pair[..], tally));
    (MatchTally::of_groups(&vec![rivals; strengths.len()], 1.0, groups), truths)
}

#[test]
fn a_leagues_intervals_and_ranks_hold_however_unevenly_its_pairs_have_met() {
    const RUNS: u32 = 1000;
    type Rounds = fn(&mut Rng) -> u64;
    let designs: [(&str, Rounds); 4] = [
        ("one round", |_| 1),
        ("ten rounds", |_| 10),
        ("3 or 30 rounds", |rng| 3 + 27 * rng.below(2)),
        ("half the pairs", |rng| 10 * rng.below(2)),
    ];
    for (name, rounds) in designs {
        let (mut rng, mut held, mut split) = (Seed::new(name).engine_stream(), 0, 0);
        let strengths = Vec::from_iter((0..20).map(|entry| 1.25f64.powi(entry)));
        for _ in 0..RUNS {
            let (tally, truths) = league(&mut rng, &strengths, rounds);
            let evidence = tally.evidence();
            let holds = |&(entry, truth): &(usize, &f64)| {
                evidence
                    .estimate(entry)
                    .interval
                    .is_none_or(|(low, high)| (low..=high).contains(truth))
            };
            held += truths.iter().enumerate().filter(holds).count();
            let equals = league(&mut rng, &[1.0; 8], rounds).0.evidence().ranking(Looks::Once).rows;
            split += u32::from(equals.iter().any(|row| row.possible_ranks[0] > 1));
        }
        let (coverage, split) =
            (held as f64 / f64::from(20 * RUNS), f64::from(split) / f64::from(RUNS));
        println!("league, {name}: coverage {coverage:.3}, equals split {split:.3}");
        assert!((0.935..0.99).contains(&coverage) && split <= 0.05, "{name}");
    }
}

#[test]
fn one_group_is_tallied_alike_as_a_league_and_as_a_contest() {
    let (mut rng, mut group, mut contest) =
        (Seed::new("7").engine_stream(), GroupTally::new(3), MatchTally::new(3, 100.0));
    for _ in 0..50 {
        let (_, seats) = bells(&mut rng, &[44.0, 44.5, 46.0]).remove(0);
        group.add_match(&Vec::from_iter(seats.iter().map(|seat| seat.1)));
        contest.add_match(None, &seats);
    }
    let league = MatchTally::of_groups(&[1.0; 3], 100.0, [(&[0, 1, 2][..], &group)].into_iter());
    let figures = |tally: &MatchTally| {
        format!("{:.9?} {:.9?}", tally.evidence().estimate(1), tally.evidence().difference(2, 0))
    };
    assert_eq!(figures(&league), figures(&contest));
}
