use hilltop_engine::Seed;

use super::Forced::{Always, Never};
use super::{BREED, Fixture, PAPER, ROCK, STAY, go, position};
use crate::creature::Action;
use crate::creature::Kind::{Jellyfish, Shark, Shrimp, Squid, Whale};
use crate::edition::Edition::{Odds, Rps};
use crate::fight::{Side, survivor};
use crate::geometry::Shape;
use crate::net::Net;
use crate::sea::{Sea, SpawnCounts};

#[test]
fn the_sea_is_sized_and_populated_for_its_entries() {
    assert_eq!([1, 2, 3, 30].map(|entries| Shape::for_entries(entries).size), [20, 28, 35, 110]);
    let counts = SpawnCounts { animals: 100, nets: 1, jellyfish: 10, shrimp: 5 };
    let sea =
        Sea::new(Odds, &[Whale, Shark, Squid], counts, &mut Seed::new("stock").engine_stream());
    let layers = |shoal: usize| sea.shoals[shoal].creatures.iter().map(|creature| creature.at.z);
    let found = [0, 1, 2, 3, 4].map(|shoal| {
        (layers(shoal).count(), layers(shoal).min().unwrap(), layers(shoal).max().unwrap())
    });
    assert_eq!(found, [(110, 0, 20), (100, 0, 20), (100, 0, 20), (30, 9, 11), (15, 0, 0)]);
    assert_eq!(sea.nets.iter().map(|net| net.heading).collect::<Vec<_>>(), [1, -1, 1]);
}

#[test]
fn the_largest_spawn_counts_find_empty_cells() {
    for seats in [1, 2, 3] {
        let counts = SpawnCounts { animals: 5000, nets: 20, jellyfish: 1000, shrimp: 350 };
        let mut rng = Seed::new("full").engine_stream();
        let mut sea = Sea::new(Rps, &vec![Whale; seats], counts, &mut rng);
        sea.fight(&mut rng);
        assert_eq!(
            sea.shoals.iter().map(|shoal| shoal.creatures.len()).sum::<usize>(),
            seats * 6850
        );
    }
}

#[test]
fn a_move_wraps_sideways_and_is_ignored_whole_if_it_would_leave_the_sea() {
    for (from, step, to) in [
        ((5, 5, 5), go(1, -1, 1, ROCK), (6, 4, 6)),
        ((0, 34, 5), go(-1, 1, 0, PAPER), (34, 0, 5)),
        ((5, 5, 20), go(1, 1, 1, ROCK), (5, 5, 20)),
        ((5, 5, 0), go(1, 0, -1, ROCK), (5, 5, 0)),
    ] {
        let mut fixture = Fixture::new(Odds);
        fixture.add(Whale, from, step);
        assert_eq!(fixture.turn(&mut Never).cells(Whale), [to]);
    }
}

#[test]
fn an_animal_sees_round_the_edge_and_squid_see_further() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Whale, (0, 0, 20), STAY);
    fixture.add(Squid, (34, 1, 19), STAY);
    fixture.sea.nets.push(Net { tip: position((1, 34, 20)), heading: 1 });
    fixture.turn(&mut Never);
    assert_eq!(fixture.view(Whale), ["  N   Q  ", "  N W    ", "#########"].concat());
    let squid = fixture.view(Squid);
    assert_eq!(
        (&squid[62..63], &squid[75..100], &squid[100..]),
        ("Q", "    N   W                ", "#".repeat(25).as_str())
    );
}

#[test]
fn a_dash_needs_a_cell_that_was_empty_and_that_no_other_shark_picks() {
    let (east, west) = (go(1, 0, 0, ROCK), go(-1, 0, 0, ROCK));
    for (other, dash, expected) in [(9, STAY, [6, 9]), (6, east, [5, 7]), (7, west, [5, 7])] {
        let mut fixture = Fixture::new(Odds);
        fixture.add_dashing(Shark, (5, 5, 5), east, STAY);
        fixture.add_dashing(Shark, (other, 5, 5), dash, STAY);
        assert_eq!(fixture.turn(&mut Never).cells(Shark), expected.map(|x| (x, 5, 5)));
    }
}

#[test]
fn a_dash_is_seen_by_all_and_leaves_a_shark_its_step_or_its_breeding() {
    let mut fixture = Fixture::new(Odds);
    fixture.add_dashing(Shark, (5, 5, 8), go(1, 0, 0, ROCK), go(0, 1, 0, ROCK));
    fixture.add_dashing(Shark, (20, 5, 7), go(0, 0, 1, ROCK), BREED).counter = 0;
    fixture.add_dashing(Whale, (7, 5, 8), go(1, 0, 0, ROCK), STAY);
    assert_eq!(fixture.turn(&mut Always).cells(Shark), [(6, 6, 8), (20, 5, 8), (19, 4, 7)]);
    assert_eq!((&fixture.view(Whale)[12..15], fixture.received(Whale).len()), ("SW ", 1));
}

#[test]
fn a_birth_needs_a_breeder_that_stays_at_home_with_its_counter_at_zero() {
    for (kind, z, counter, decision, mut rng, births) in [
        (Whale, 16, 0, BREED, Always, 1),
        (Whale, 20, 0, BREED, Always, 1),
        (Whale, 15, 0, BREED, Always, 0),
        (Shark, 8, 0, BREED, Always, 1),
        (Shark, 12, 0, BREED, Always, 1),
        (Shark, 7, 0, BREED, Always, 0),
        (Shark, 13, 0, BREED, Always, 0),
        (Squid, 0, 0, BREED, Always, 1),
        (Squid, 4, 0, BREED, Always, 1),
        (Squid, 5, 0, BREED, Always, 0),
        (Squid, 2, 0, BREED, Never, 0),
        (Squid, 2, 1, BREED, Always, 0),
        (Squid, 2, 0, STAY, Always, 0),
        (Squid, 2, 0, go(1, 0, 0, BREED), Always, 0),
    ] {
        for edition in [Odds, Rps] {
            let mut fixture = Fixture::new(edition);
            fixture.add(kind, (5, 5, z), decision).counter = counter;
            assert_eq!(fixture.turn(&mut rng).all(kind).len(), 1 + births, "{kind:?} at {z}");
        }
    }
}

#[test]
fn counters_fall_to_zero_and_only_odds_resets_them() {
    for (edition, before, mut rng, after) in [
        (Odds, 100, Always, vec![(1, 99)]),
        (Odds, 0, Never, vec![(1, 0)]),
        (Odds, 0, Always, vec![(1, 10), (0, 100)]),
        (Rps, 0, Always, vec![(1, 0), (0, 100)]),
    ] {
        let mut fixture = Fixture::new(edition);
        fixture.add(Squid, (5, 5, 2), BREED).counter = before;
        assert_eq!(
            fixture
                .turn(&mut rng)
                .all(Squid)
                .iter()
                .map(|squid| (squid.age, squid.counter))
                .collect::<Vec<_>>(),
            after
        );
    }
}

#[test]
fn a_newborn_may_land_on_a_teammate_and_fight_it() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Squid, (5, 5, 2), BREED).counter = 0;
    fixture.add(Squid, (4, 4, 1), BREED);
    assert_eq!(
        fixture.turn(&mut Always).all(Squid).iter().map(|squid| squid.age).collect::<Vec<_>>(),
        [1, 0]
    );
}

#[test]
fn those_that_swap_cells_do_not_meet_and_a_crowd_leaves_at_most_one() {
    let [east, west] = [1, -1].map(|dx| go(dx, 0, 0, ROCK));
    for (animals, left) in [
        (vec![(5, east), (6, west)], 2),
        (vec![(5, east), (6, STAY), (7, west)], 1),
        (vec![(5, go(1, 0, 0, BREED)), (6, BREED)], 0),
    ] {
        for mut rng in [Always, Never] {
            let mut fixture = Fixture::new(Rps);
            animals.iter().for_each(|&(x, decision)| _ = fixture.add(Whale, (x, 5, 5), decision));
            assert_eq!(fixture.turn(&mut rng).all(Whale).len(), left);
        }
    }
}

#[test]
fn who_survives_a_fight() {
    use Action::{Breed, Paper, Rock, Scissors};
    let (first, second) = (Some(0), Some(1));
    // The survivor when chance is forced each way. In `odds`, `Always` favours the weaker side.
    for (edition, z, sides, expected) in [
        (Odds, 6, [(Whale, Breed), (Shark, Rock)], [second; 2]),
        (Rps, 0, [(Shrimp, Scissors), (Squid, Breed)], [first; 2]),
        (Odds, 6, [(Whale, Breed), (Whale, Breed)], [None; 2]),
        (Odds, 6, [(Whale, Paper), (Shark, Rock)], [first, second]),
        (Odds, 9, [(Whale, Rock), (Shark, Rock)], [second, first]),
        (Odds, 9, [(Shark, Rock), (Jellyfish, Paper)], [second, first]),
        (Odds, 0, [(Whale, Rock), (Shrimp, Scissors)], [second, first]),
        (Rps, 9, [(Shark, Rock), (Whale, Scissors)], [first; 2]),
        (Rps, 9, [(Shark, Rock), (Whale, Paper)], [second; 2]),
        (Rps, 9, [(Shark, Scissors), (Jellyfish, Paper)], [first; 2]),
        (Rps, 9, [(Whale, Paper), (Shark, Paper)], [first, second]),
    ] {
        let sides = sides.map(|(kind, action)| Side { kind, action });
        assert_eq!(
            [Always, Never].map(|mut rng| survivor(edition, z, sides, &mut rng)),
            expected,
            "{sides:?}"
        );
    }
}

#[test]
fn a_net_moves_along_y_and_kills_whatever_ends_in_its_nine_cells() {
    for heading in [1, -1] {
        let mut fixture = Fixture::new(Odds);
        fixture.sea.nets.push(Net { tip: position((5, 5, 20)), heading });
        let ahead = (5 + heading) as u16;
        let spared = [(5, ahead, 17), (4, ahead, 19), (5, 5, 19)];
        for cell in [(5, ahead, 18), (4, 5, 19), (6, 5, 20)].into_iter().chain(spared) {
            fixture.add(Whale, cell, STAY);
        }
        assert_eq!(fixture.turn(&mut Always).cells(Whale), spared);
    }
}

#[test]
fn nets_pass_through_each_other() {
    let mut fixture = Fixture::new(Odds);
    fixture
        .sea
        .nets
        .extend([(34, 1), (1, -1)].map(|(y, heading)| Net { tip: position((5, y, 20)), heading }));
    assert_eq!(
        fixture
            .turn(&mut Never)
            .turn(&mut Never)
            .sea
            .nets
            .iter()
            .map(|net| net.tip.y)
            .collect::<Vec<_>>(),
        [1, 34]
    );
}

#[test]
fn a_stung_animal_can_neither_dash_nor_move_but_can_breed() {
    let mut fixture = Fixture::new(Odds);
    let west = go(-1, 0, 0, ROCK);
    fixture.add(Jellyfish, (5, 5, 9), STAY).heading = 1;
    fixture.add_dashing(Shark, (4, 5, 8), west, west);
    fixture.add_dashing(Shark, (3, 4, 9), west, west);
    fixture.add(Shark, (6, 6, 8), BREED).counter = 0;
    assert_eq!(
        fixture.turn(&mut Always).cells(Shark),
        [(4, 5, 8), (1, 4, 9), (6, 6, 8), (5, 5, 7)]
    );
}

#[test]
fn how_a_jellyfish_moves() {
    // Its layer and heading, an animal's cell, and then where it ends with chance forced each way.
    for (edition, z, heading, animal, expected) in [
        (Odds, 9, 1, None, [(4, 4, 10), (6, 6, 10)]),
        (Odds, 10, -1, None, [(5, 5, 9); 2]),
        (Odds, 11, -1, Some((6, 5, 10)), [(6, 5, 10); 2]),
        (Odds, 10, -1, Some((6, 5, 11)), [(5, 5, 9); 2]),
        (Rps, 10, 1, None, [(4, 4, 11), (6, 6, 11)]),
        (Rps, 10, -1, Some((6, 5, 11)), [(6, 5, 11); 2]),
        (Rps, 9, 1, Some((6, 4, 8)), [(6, 4, 9); 2]),
    ] {
        for (mut rng, expected) in [Always, Never].into_iter().zip(expected) {
            let mut fixture = Fixture::new(edition);
            fixture.add(Jellyfish, (5, 5, z), STAY).heading = heading;
            animal.into_iter().for_each(|cell| _ = fixture.add(Whale, cell, BREED));
            assert_eq!(fixture.turn(&mut rng).cells(Jellyfish), [expected]);
        }
    }
}

#[test]
fn jellyfish_bob_between_layers_9_and_11_and_do_not_sting_each_other() {
    let mut fixture = Fixture::new(Odds);
    [5, 6].into_iter().for_each(|x| fixture.add(Jellyfish, (x, 5, 9), STAY).heading = 1);
    assert_eq!(
        [(); 6].map(|()| fixture.turn(&mut Never).cells(Jellyfish)[1].2),
        [10, 11, 10, 9, 10, 11]
    );
}

#[test]
fn shrimp_march_together_and_their_bubbles_blind_for_one_turn() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Shrimp, (6, 6, 0), STAY);
    fixture.add(Shrimp, (20, 0, 0), STAY);
    for cell in [(9, 1, 4), (10, 5, 4), (5, 5, 5)] {
        fixture.add(Squid, cell, STAY);
    }
    assert_eq!(fixture.turn(&mut Always).cells(Shrimp), [(5, 5, 0), (19, 34, 0)]);
    assert_eq!(
        fixture.all(Squid).iter().map(|squid| squid.is_blind).collect::<Vec<_>>(),
        [true, false, false]
    );
    assert_eq!(fixture.turn(&mut Never).view(Squid), "?".repeat(125));
    assert!(!fixture.turn(&mut Never).view(Squid).contains('?'));
}
