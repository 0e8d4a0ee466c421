//! The position in which a match begins.

use hilltop_engine::Rng;

use crate::LINES;
use crate::bot::Bot;
use crate::code_table::{CodeTable, Seat};
use crate::edition::Edition;
use crate::world::World;

/// The width, the height and the starting cells of a world for `count` bots.
fn lattice(count: u32, edition: Edition) -> (u32, u32, Vec<u32>) {
    let width = match edition {
        Edition::Standard => 4 * ((count - 1).isqrt() + 1).div_ceil(2),
        Edition::Classic => 2 * count.isqrt() + 1,
    };
    let row = |y: u32| (y % 2 * 2..width).step_by(4).map(move |x| x + y * width);
    let cells: Vec<_> = (0..).flat_map(row).take(count as usize).collect();
    let rows = cells.last().map_or(0, |last| last / width + 1);
    let height = match edition {
        Edition::Standard => rows.next_multiple_of(2),
        Edition::Classic => rows.max(2),
    };
    (width, height, cells)
}

/// Places `copies` bots of each entry. Their positions and their order are drawn separately.
pub(crate) fn populate(
    code_table: &CodeTable,
    copies: u32,
    edition: Edition,
    rng: &mut Rng,
) -> World {
    let seats = 0..code_table.programs.len() as Seat;
    let mut entries: Vec<_> = seats.flat_map(|seat| (0..copies).map(move |_| seat)).collect();
    let (width, height, mut cells) = lattice(entries.len() as u32, edition);
    rng.shuffle(&mut entries);
    rng.shuffle(&mut cells);
    let offsets = if edition == Edition::Classic { 16 } else { LINES };
    let bots = entries.into_iter().zip(cells).map(|(entry, cell)| {
        let [offset, d, e] = [offsets, LINES, LINES].map(|bound| rng.below(bound as u64) as u8);
        Bot::new(code_table, entry, cell, offset, [d, e])
    });
    World::new(width, height, bots.collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use hilltop_engine::Seed;

    use super::*;
    use crate::language::load;

    fn world(entries: usize, copies: u32, edition: Edition) -> World {
        let program = load(b"Start:Flag", edition).program.unwrap();
        let code_table = CodeTable::new(&vec![program; entries], edition);
        populate(&code_table, copies, edition, &mut Seed::new("layout").engine_stream())
    }

    fn with_a_neighbour(world: &World) -> usize {
        let touches = |bot: &&Bot| (0..4).any(|way| world.grid.neighbour(bot, way).is_some());
        world.bots.iter().filter(touches).count()
    }

    #[test]
    fn classic_has_the_sizes_of_the_2014_controller() {
        for (entries, expected) in [
            (1, (15, 13, 4)),
            (2, (21, 19, 19)),
            (5, (31, 32, 0)),
            (18, (61, 59, 59)),
            (20, (63, 63, 16)),
        ] {
            let world = world(entries, 50, Edition::Classic);
            let (_, height, _) = lattice(50 * entries as u32, Edition::Classic);
            assert_eq!((world.width, height, with_a_neighbour(&world)), expected);
        }
    }

    #[test]
    fn nobody_starts_with_a_neighbour_in_standard() {
        for count in 1..=1000 {
            let world = world(1, count, Edition::Standard);
            assert_eq!(world.width, 4 * (f64::from(count).sqrt() / 2.0).ceil() as u32);
            assert_eq!(with_a_neighbour(&world), 0, "{count} bots");
        }
    }

    #[test]
    fn a_lone_classic_bot_does_not_face_itself() {
        assert_eq!(with_a_neighbour(&world(1, 1, Edition::Classic)), 0);
    }

    #[test]
    fn offsets_and_variables_cover_their_ranges() {
        for (edition, offsets) in [(Edition::Standard, 24), (Edition::Classic, 16)] {
            let world = world(18, 50, edition);
            let seen = |of: fn(&Bot) -> u8| world.bots.iter().map(of).collect::<BTreeSet<_>>();
            assert_eq!(seen(|bot| bot.offset), (0..offsets).collect());
            assert_eq!(seen(|bot| bot.variables[3]), (0..24).collect());
            assert_eq!(seen(|bot| bot.variables[4]), (0..24).collect());
        }
    }

    #[test]
    fn the_order_follows_neither_position_nor_entry() {
        let world = world(18, 50, Edition::Standard);
        let rising = |key: fn(&Bot) -> u32| {
            world.bots.windows(2).filter(|pair| key(&pair[0]) < key(&pair[1])).count()
        };
        assert!((410..490).contains(&rising(|bot| bot.cell)));
        assert!((385..465).contains(&rising(|bot| bot.entry.into())));
    }
}
