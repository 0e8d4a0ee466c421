//! Each probability of the rules, counted over seeded trials.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use hilltop_engine::{Rng, Seed};

use super::{BREED, Fixture, STAY, go};
use crate::creature::Action;
use crate::creature::Kind::{self, Jellyfish, Shark, Shrimp, Squid, Whale};
use crate::edition::Edition::{self, Odds, Rps};
use crate::fight::{Side, survivor};
use crate::sea::{Sea, SpawnCounts};

const TRIALS: usize = 6000;

fn trials<T>(mut trial: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Seed::new("frequencies").engine_stream();
    (0..TRIALS).map(|_| trial(&mut rng)).collect()
}

/// Within four standard errors.
#[track_caller]
fn assert_share(results: impl IntoIterator<Item = bool>, expected: f64) {
    let results: Vec<_> = results.into_iter().collect();
    let (count, hits) = (results.len() as f64, results.iter().filter(|&&hit| hit).count() as f64);
    assert!(
        (hits / count - expected).abs() < 4.0 * (expected * (1.0 - expected) / count).sqrt(),
        "{hits} of {count}"
    );
}

#[track_caller]
fn assert_uniform<T: Eq + Hash + Debug>(results: &[T], choices: usize) {
    let seen: HashMap<_, _> = results.iter().map(|result| (result, ())).collect();
    assert_eq!(seen.len(), choices, "{seen:?}");
    seen.keys().for_each(|&choice| {
        assert_share(results.iter().map(|result| result == choice), 1.0 / choices as f64)
    });
}

fn after_a_turn<T>(
    edition: Edition,
    set_up: impl Fn(&mut Fixture),
    read: impl Fn(&Fixture) -> T,
) -> Vec<T> {
    trials(|rng| {
        let mut fixture = Fixture::new(edition);
        set_up(&mut fixture);
        read(fixture.turn(rng))
    })
}

#[test]
fn one_breeder_in_ten_has_a_newborn_on_any_neighbouring_cell_with_any_attack() {
    for (z, neighbours) in [(2, 26), (0, 17)] {
        let set_up = |fixture: &mut Fixture| {
            (0..11).for_each(|place| fixture.add(Squid, (1 + 3 * place, 1, z), BREED).counter = 0)
        };
        let newborns =
            after_a_turn(Rps, set_up, |fixture| fixture.all(Squid)[11..].to_vec()).concat();
        assert_share((0..11 * TRIALS).map(|breeder| breeder < newborns.len()), 0.1);
        assert_uniform(
            &newborns
                .iter()
                .map(|young| (young.at.x % 3, young.at.y, young.at.z))
                .collect::<Vec<_>>(),
            neighbours,
        );
        assert_uniform(
            &newborns.iter().map(|young| young.decision.action as u8).collect::<Vec<_>>(),
            3,
        );
    }
}

#[test]
fn the_odds_of_each_fight() {
    for (edition, z, kinds, share) in [
        (Odds, 10, [Jellyfish, Shark], 1.0 / 3.0),
        (Odds, 0, [Whale, Shrimp], 2.0 / 3.0),
        (Odds, 2, [Squid, Shark], 1.0 / 3.0),
        (Odds, 2, [Squid, Squid], 0.5),
        (Odds, 6, [Whale, Shark], 0.5),
        (Odds, 10, [Jellyfish, Jellyfish], 0.5),
        (Rps, 2, [Squid, Shark], 0.5),
    ] {
        let sides = kinds.map(|kind: Kind| Side { kind, action: Action::Paper });
        assert_share(trials(|rng| survivor(edition, z, sides, rng) == Some(0)), share);
    }
}

#[test]
fn each_of_a_crowd_is_as_likely_to_be_left() {
    let set_up = |fixture: &mut Fixture| {
        [-1, 0, 1].into_iter().for_each(|dx| {
            _ = fixture.add(Whale, (5u16.wrapping_add_signed(dx.into()), 5, 6), go(-dx, 0, 0, STAY))
        })
    };
    assert_uniform(&after_a_turn(Odds, set_up, |fixture| fixture.all(Whale)[0].id), 3);
}

#[test]
fn a_jellyfish_picks_its_way_up_its_prey_and_its_attack_evenly() {
    for (edition, ways) in [(Odds, 9), (Rps, 8)] {
        let lone = |fixture: &mut Fixture| fixture.add(Jellyfish, (5, 5, 9), STAY).heading = 1;
        let moves = after_a_turn(edition, lone, |fixture| {
            (fixture.cells(Jellyfish), fixture.all(Jellyfish)[0].decision.action)
        });
        assert_uniform(&moves.iter().map(|(cells, _)| cells).collect::<Vec<_>>(), ways);
        assert_share(moves.iter().map(|&(_, action)| action == Action::Paper), 0.5);
        assert_share(moves.iter().map(|&(_, action)| action == Action::Scissors), 0.5);

        let hunting = |fixture: &mut Fixture| {
            lone(fixture);
            (4..7).for_each(|x| _ = fixture.add(Whale, (x, 4, 10), BREED));
        };
        assert_uniform(&after_a_turn(edition, hunting, |fixture| fixture.cells(Jellyfish)), 3);
    }
}

#[test]
fn a_jellyfish_that_starts_in_the_middle_heads_either_way() {
    let sea = Sea::new(
        Odds,
        &[Whale; 9],
        SpawnCounts { jellyfish: 1000, ..SpawnCounts::default() },
        &mut Seed::new("").engine_stream(),
    );
    let heads_up = |z| {
        sea.shoals[9]
            .creatures
            .iter()
            .filter(move |jellyfish| jellyfish.at.z == z)
            .map(|jellyfish| jellyfish.heading == 1)
    };
    assert_share(heads_up(10), 0.5);
    assert!(heads_up(9).all(|up| up) && !heads_up(11).any(|up| up));
}

#[test]
fn shrimp_step_any_of_eight_ways_play_scissors_and_bubble_one_turn_in_ten() {
    let set_up = |fixture: &mut Fixture| {
        [(Shrimp, 0), (Squid, 2)]
            .into_iter()
            .for_each(|(kind, z)| _ = fixture.add(kind, (5, 5, z), STAY))
    };
    let results = after_a_turn(Rps, set_up, |fixture| {
        (
            fixture.cells(Shrimp),
            fixture.all(Shrimp)[0].decision.action,
            fixture.all(Squid)[0].is_blind,
        )
    });
    assert_uniform(&results.iter().map(|(cells, ..)| cells).collect::<Vec<_>>(), 8);
    assert!(results.iter().all(|&(_, action, _)| action == Action::Scissors));
    assert_share(results.iter().map(|&(.., is_blind)| is_blind), 0.1);
}
