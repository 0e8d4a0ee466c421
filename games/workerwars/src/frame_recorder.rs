//! Records the replay of a match. `docs/formats.md` describes the frames, and `viewer/position.js` reads them.

use hilltop_engine::Frames;
use serde::Serialize;
use serde_json::json;

use crate::field::{Cell, Field, Fighter, LIFE, SHIELD, SIZE};

/// One action of one bot.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Act {
    pub(crate) seat: usize,
    /// Its action points before and after.
    pub(crate) ap: [u8; 2],
    pub(crate) shot: Option<Shot>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Shot {
    #[serde(flatten)]
    pub(crate) at: Cell,
    /// The seat of the bot that was hit.
    pub(crate) hit: Option<usize>,
}

pub(crate) fn set_scene(field: &Field, ap: u8, frames: &mut Frames) {
    let sight = (0..4).map(|direction| {
        let observer =
            Fighter { cell: Cell { x: 0, y: 0 }, direction, ..field.fighters[0].clone() };
        let cells = (-SIZE..SIZE).flat_map(|y| (-SIZE..SIZE).map(move |x| Cell { x, y }));
        cells.filter(|&cell| observer.sees(cell)).map(|cell| [cell.x, cell.y]).collect::<Vec<_>>()
    });
    let sight: Vec<_> = sight.collect();
    frames.scene = json!({"size": SIZE, "life": LIFE, "shield": SHIELD, "ap": ap, "sight": sight});
}

/// With no `act`, the position at the start or at the end.
pub(crate) fn add_frame(field: &Field, turn: u32, act: Option<Act>, frames: &mut Frames) {
    let fighters = field.fighters.iter().map(|fighter| {
        (fighter.cell.x, fighter.cell.y, fighter.direction, fighter.life, fighter.shield)
    });
    let frame = json!({"fighters": fighters.collect::<Vec<_>>(), "act": act});
    let health = field.fighters.iter().map(|fighter| f64::from(fighter.life + fighter.shield));
    frames.add_frame(turn, health, frame.to_string().into_bytes());
}
