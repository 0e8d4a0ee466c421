//! Records the replay of a match. `docs/formats.md` describes the frames, and `viewer/position.js` reads them.

use hilltop_engine::Frames;
use serde_json::json;

use crate::LINES;
use crate::code_table::{CodeTable, Seat};
use crate::interpreter::play_bot;
use crate::language::pretty_print;
use crate::language::tree::Part;
use crate::provenance::{Place, Provenance};
use crate::world::World;

/// Interprets a world of its own, as the optimized engine does not say what bots did.
pub(crate) struct FrameRecorder {
    pub(crate) world: World,
    provenance: Provenance,
    majorities: Vec<Option<Seat>>,
}

impl FrameRecorder {
    pub(crate) fn new(code_table: &CodeTable, world: World, frames: &mut Frames) -> Self {
        let programs = code_table.programs.iter().map(|(code, _)| {
            let text = |part, line| pretty_print(code_table.text(part, code.get(part, line)));
            let lines = (0..LINES as u8).map(|line| Part::BOTH.map(|part| text(part, line)));
            lines.collect::<Vec<_>>()
        });
        let bots = world.bots.iter().map(|bot| (bot.entry, bot.cell, bot.facing()));
        frames.scene = json!({
            "width": world.width,
            "height": world.grid.cells() / world.width as usize,
            "programs": programs.collect::<Vec<_>>(),
            "bots": bots.collect::<Vec<_>>(),
        });
        let majorities = world.bots.iter().map(|bot| bot.majority(code_table)).collect();
        let recorder = Self { provenance: Provenance::new(code_table, &world), world, majorities };
        recorder.add_frame(code_table, Vec::new(), frames);
        recorder
    }

    pub(crate) fn play_turn(&mut self, code_table: &CodeTable, draws: &[u8], frames: &mut Frames) {
        let before: Vec<_> = self.world.bots.iter().map(|bot| (bot.around, bot.facing())).collect();
        let results = draws.iter().enumerate();
        let results =
            results.map(|(actor, &draw)| play_bot(code_table, &mut self.world, actor, draw));
        let mut changed: Vec<_> =
            results.filter_map(|result| self.provenance.record(result)).collect();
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
            let origin = self.provenance.origin(place);
            Frames::put_number(&mut bytes, bot - std::mem::replace(&mut previous, bot));
            bytes.push(part as u8 * LINES as u8 + line);
            Frames::put_number(
                &mut bytes,
                usize::from(origin.entry) * LINES + usize::from(origin.line),
            );
            if part == Part::Action {
                self.majorities[bot] = self.world.bots[bot].majority(code_table);
            }
        }
        self.add_frame(code_table, bytes, frames);
    }

    fn add_frame(&self, code_table: &CodeTable, bytes: Vec<u8>, frames: &mut Frames) {
        let mut scores = vec![0.0; code_table.programs.len()];
        self.majorities.iter().flatten().for_each(|&seat| scores[usize::from(seat)] += 1.0);
        frames.add_frame(self.world.turn, scores, bytes);
    }
}

/// Only the flags stay, as the viewer works out from them whom each bot scores for.
pub(crate) fn hide_program(scene: &mut serde_json::Value, seat: usize) {
    let program = scene.pointer_mut(&format!("/programs/{seat}"));
    for line in program.and_then(|lines| lines.as_array_mut()).into_iter().flatten() {
        *line = json!([if line[0] == "Flag" { "Flag" } else { "(private)" }, ""]);
    }
}
