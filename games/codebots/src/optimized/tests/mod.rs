//! The optimized engine against the interpreter, on the whole state after every turn.

mod programs;

use hilltop_engine::{Rng, Seed};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{DEFAULT_BUDGET, Engine};
use crate::bot::Bot;
use crate::code_table::{CodeTable, Seat};
use crate::edition::Edition;
use crate::language::load;
use crate::world::World;
use crate::{GAME, interpreter};

/// A small world, from crowded to sparse, so that bots meet all the time.
fn random_world(code_table: &CodeTable, rng: &mut Rng) -> World {
    let [width, height] = [(); 2].map(|()| 2 + rng.below(4) as u32);
    let mut cells: Vec<_> = (0..width * height).collect();
    rng.shuffle(&mut cells);
    cells.truncate(2 + rng.below(cells.len() as u64 - 1) as usize);
    let bots = cells.into_iter().map(|cell| {
        let [offset, d, e] = [(); 3].map(|()| rng.below(24) as u8);
        Bot::new(
            code_table,
            rng.below(code_table.programs.len() as u64) as Seat,
            cell,
            offset,
            [d, e],
        )
    });
    World::new(width, height, bots.collect())
}

fn assert_same_play(sources: &[impl AsRef<[u8]>], seed: u32, budget: usize, turns: u32) {
    for edition in Edition::ALL {
        let programs: Vec<_> =
            sources.iter().map(|source| load(source.as_ref(), edition).program.unwrap()).collect();
        let mut rng = Seed::new(seed.to_string()).engine_stream();
        let code_table = CodeTable::new(&programs, edition);
        let mut interpreted = random_world(&code_table, &mut rng);
        let mut optimized =
            Engine::with_budget(CodeTable::new(&programs, edition), interpreted.clone(), budget);
        let mut draws = vec![0; interpreted.bots.len()];
        for turn in 1..=turns {
            rng.fill_below::<24>(&mut draws);
            interpreter::play_turn(&code_table, &mut interpreted, &draws);
            optimized.play_turn(&draws);
            assert!(
                *optimized.world() == interpreted,
                "the engines differ after turn {turn} in {edition:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2014), failure_persistence: None, ..Config::default() })]

    #[test]
    fn generated_programs_play_alike(sources in prop::collection::vec(programs::program(), 1..4), seed: u32) {
        for world in 0..3 {
            assert_same_play(&sources, seed ^ world, DEFAULT_BUDGET, 150);
        }
    }

    #[test]
    fn code_past_the_budget_plays_alike(source in programs::program(), seed: u32, budget in 0..600usize) {
        assert_same_play(&[source], seed, budget, 100);
    }
}

#[test]
fn the_examples_play_alike() {
    let sources: Vec<_> = GAME.info().examples.iter().map(|example| example.source).collect();
    for seed in 0..20 {
        assert_same_play(&sources, seed, DEFAULT_BUDGET, 1000);
    }
}

#[test]
fn the_deepest_legal_recursion_fits_on_a_small_stack() {
    let cycle = format!("Start:Move\n{}Cond(1){}:Move", "Any(".repeat(63), ")".repeat(63));
    assert_same_play(&[cycle], 0, DEFAULT_BUDGET, 3);
}
