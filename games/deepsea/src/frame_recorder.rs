//! Records the replay of a match. `docs/formats.md` describes the frames, and `viewer/position.js` reads them.

use hilltop_engine::Frames;
use serde_json::json;

use crate::creature::{Creature, Kind};
use crate::geometry::{LAYERS, Position, Shape};
use crate::hazards::BUBBLE_RADIUS;
use crate::net::NET_LAYERS;
use crate::sea::Sea;
use crate::vital_counts::FIGURES;

/// With its dash, a shark goes this far along an axis in one turn.
const REACH: i32 = 2;
const SPAN: i32 = 2 * REACH + 1;
const DIED: u8 = SPAN.pow(3) as u8;

pub(crate) struct FrameRecorder {
    /// For each shoal, the id and the place of each creature in the last frame.
    shown: Vec<Vec<(u32, Position)>>,
}

impl FrameRecorder {
    pub(crate) fn new(sea: &Sea, frames: &mut Frames) -> Self {
        let homes = Kind::ALL.map(|kind| (kind.name().into(), json!(kind.home().into_inner())));
        frames.scene = json!({
            "size": sea.shape.size,
            "layers": LAYERS,
            "shoals": sea.shoals.iter().map(|shoal| shoal.kind.name()).collect::<Vec<_>>(),
            "homes": serde_json::Map::from_iter(homes),
            "netLayers": NET_LAYERS.into_inner(),
            "bubbleRadius": BUBBLE_RADIUS,
        "figures": FIGURES,
        });
        let mut recorder = Self { shown: vec![Vec::new(); sea.shoals.len()] };
        recorder.add_frame(sea, 0, frames);
        recorder
    }

    pub(crate) fn add_frame(&mut self, sea: &Sea, turn: u32, frames: &mut Frames) {
        let mut bytes = Vec::new();
        for (shown, shoal) in self.shown.iter_mut().zip(&sea.shoals) {
            // Survivors keep their order, and the newborn follow them.
            let mut living = shoal.creatures.iter().peekable();
            for &(id, from) in &*shown {
                let survivor = living.next_if(|creature| creature.id == id);
                bytes.push(survivor.map_or(DIED, |now| displacement(sea.shape, from, now.at)));
            }
            Frames::put_number(&mut bytes, living.len());
            for &Creature { id, at, .. } in living {
                put(&mut bytes, [id as usize, at.x.into(), at.y.into(), at.z.into()]);
            }
            *shown = shoal.creatures.iter().map(|creature| (creature.id, creature.at)).collect();
        }
        Frames::put_number(&mut bytes, sea.nets.len());
        for net in &sea.nets {
            put(&mut bytes, [net.tip.x.into(), net.tip.y.into(), usize::from(net.heading > 0)]);
        }
        Frames::put_number(&mut bytes, sea.bubbles.len());
        sea.bubbles.iter().for_each(|at| put(&mut bytes, [at.x.into(), at.y.into(), at.z.into()]));
        for shoal in &sea.shoals[..sea.seats()] {
            put(&mut bytes, shoal.counts.0.map(|count| count as usize));
        }
        frames.add_frame(turn, sea.populations().map(|count| count as f64), bytes);
    }
}

fn put<const N: usize>(bytes: &mut Vec<u8>, numbers: [usize; N]) {
    numbers.into_iter().for_each(|number| Frames::put_number(bytes, number));
}

fn displacement(shape: Shape, from: Position, to: Position) -> u8 {
    let digit = |from: u16, to: u16| {
        (i32::from(to) - i32::from(from) + REACH).rem_euclid(shape.size.into())
    };
    let rise = i32::from(to.z) - i32::from(from.z) + REACH;
    (digit(from.x, to.x) + SPAN * (digit(from.y, to.y) + SPAN * rise)) as u8
}
