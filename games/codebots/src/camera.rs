//! Films a game. `docs/formats.md` describes the frames, and `viewer/position.js` reads them.

use hilltop_engine::Frames;
use serde_json::json;

use crate::LINES;
use crate::codebook::{Codebook, Seat};
use crate::language::spelled;
use crate::language::tree::Part;
use crate::pedigree::{Pedigree, Place};
use crate::walker::play_bot;
use crate::world::World;

/// Plays on a world of its own with the walker, as the tuned engine does not say what bots did.
pub(crate) struct Camera {
    pub(crate) world: World,
    pedigree: Pedigree,
    majorities: Vec<Option<Seat>>,
}

impl Camera {
    pub(crate) fn new(book: &Codebook, world: World, film: &mut Frames) -> Self {
        let programs = book.programs.iter().map(|(code, _)| {
            let text = |part, line| spelled(book.text(part, code.get(part, line)));
            let lines = (0..LINES as u8).map(|line| Part::BOTH.map(|part| text(part, line)));
            lines.collect::<Vec<_>>()
        });
        let bots = world.bots.iter().map(|bot| (bot.entry, bot.cell, bot.facing()));
        film.scene = json!({
            "width": world.width,
            "height": world.grid.cells() / world.width as usize,
            "programs": programs.collect::<Vec<_>>(),
            "bots": bots.collect::<Vec<_>>(),
        });
        let majorities = world.bots.iter().map(|bot| bot.majority(book)).collect();
        let camera = Self { pedigree: Pedigree::new(book, &world), world, majorities };
        camera.add_frame(book, Vec::new(), film);
        camera
    }

    pub(crate) fn play_turn(&mut self, book: &Codebook, draws: &[u8], film: &mut Frames) {
        let before: Vec<_> = self.world.bots.iter().map(|bot| (bot.around, bot.facing())).collect();
        let deeds = draws.iter().enumerate();
        let deeds = deeds.map(|(actor, &draw)| play_bot(book, &mut self.world, actor, draw));
        let mut changed: Vec<_> = deeds.filter_map(|deed| self.pedigree.follow(deed)).collect();
        self.world.turn += 1;

        let motions = self.world.bots.iter().zip(before).map(|(bot, (around, facing))| {
            let step = around.iter().position(|&cell| cell == bot.cell);
            let step = step.map_or(0, |way| 1 + (way as u8 + 4 - facing) % 4);
            step + 5 * ((bot.facing() + 4 - facing) % 4)
        });
        let mut bytes: Vec<_> = motions.collect();
        changed.sort_unstable();
        changed.dedup();
        let mut previous = 0;
        for place @ Place { bot, part, line } in changed {
            let origin = self.pedigree.origin(place);
            Frames::put_number(&mut bytes, bot - std::mem::replace(&mut previous, bot));
            bytes.push(part as u8 * LINES as u8 + line);
            Frames::put_number(
                &mut bytes,
                usize::from(origin.entry) * LINES + usize::from(origin.line),
            );
            if part == Part::Action {
                self.majorities[bot] = self.world.bots[bot].majority(book);
            }
        }
        self.add_frame(book, bytes, film);
    }

    fn add_frame(&self, book: &Codebook, bytes: Vec<u8>, film: &mut Frames) {
        let mut scores = vec![0.0; book.programs.len()];
        self.majorities.iter().flatten().for_each(|&seat| scores[usize::from(seat)] += 1.0);
        film.add_frame(self.world.turn, scores, bytes);
    }
}
