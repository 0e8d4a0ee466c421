//! The rules, as tables of before, decisions and after.

mod frequencies;
mod requests;
mod rules;

use std::cell::RefCell;
use std::rc::Rc;

use hilltop_engine::{Bot, HostError, Players, Reply, Request};
use serde_json::Value;

use crate::batch::BatchClient;
use crate::creature::{Creature, Kind};
use crate::edition::Edition;
use crate::geometry::Position;
use crate::json_lines;
use crate::random_source::RandomSource;
use crate::sea::{Sea, SpawnCounts};

/// `Always` makes whatever has a chance happen, and picks the first of any choices.
#[derive(Clone, Copy, Debug)]
enum Forced {
    Always,
    Never,
}

impl RandomSource for Forced {
    fn below(&mut self, bound: usize) -> usize {
        if matches!(self, Self::Always) { 0 } else { bound - 1 }
    }
}

type Cell = (u16, u16, u8);

fn position((x, y, z): Cell) -> Position {
    Position { x, y, z }
}

const ROCK: u8 = 13;
const PAPER: u8 = 40;
const BREED: u8 = 94;
const STAY: u8 = ROCK;

fn go(dx: i8, dy: i8, dz: i8, action: u8) -> u8 {
    action.wrapping_add_signed(dx + 3 * dy + 9 * dz)
}

#[derive(Default)]
struct Script {
    /// By animal id: its dash and its act. Others stay.
    decisions: Vec<[u8; 2]>,
    /// These come first, one for each question.
    replies: Vec<Reply>,
    received: Vec<Value>,
}

struct Scripted(Rc<RefCell<Script>>);

impl Bot for Scripted {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let question: Value =
            serde_json::from_slice(&json_lines::to_line(request.question.unwrap())).unwrap();
        let mut script = self.0.borrow_mut();
        let phase = usize::from(question["call"] == "act");
        let decide = |animal: &Value| {
            script
                .decisions
                .get(animal[0].as_u64().unwrap() as usize)
                .map_or(STAY, |both| both[phase])
        };
        let answer: Vec<_> = question["animals"].as_array().unwrap().iter().map(decide).collect();
        script.received.push(question);
        Ok(if script.replies.is_empty() {
            Reply::answered(answer)
        } else {
            script.replies.remove(0)
        })
    }
}

/// An empty sea of side 35, with an entry of each species. A kind's number is its shoal's.
struct Fixture {
    sea: Sea,
    bots: BatchClient,
    players: Players,
    scripts: [Rc<RefCell<Script>>; 3],
}

impl Fixture {
    fn new(edition: Edition) -> Self {
        let sea = Sea::new(
            edition,
            &[Kind::Whale, Kind::Shark, Kind::Squid],
            SpawnCounts::default(),
            &mut Forced::Never,
        );
        let scripts: [Rc<RefCell<Script>>; 3] = Default::default();
        let players = Players::new(
            3,
            scripts.iter().map(|script| Box::new(Scripted(script.clone())) as _).collect(),
        );
        Self { sea, bots: BatchClient::new(3), players, scripts }
    }

    fn add(&mut self, kind: Kind, cell: Cell, act: u8) -> &mut Creature {
        self.add_dashing(kind, cell, STAY, act)
    }

    fn add_dashing(&mut self, kind: Kind, cell: Cell, dash: u8, act: u8) -> &mut Creature {
        if let Some(script) = self.scripts.get(kind as usize) {
            script.borrow_mut().decisions.push([dash, act]);
        }
        self.sea.shoals[kind as usize].spawn(position(cell))
    }

    fn turn(&mut self, rng: &mut impl RandomSource) -> &mut Self {
        self.sea.update_cell_map();
        self.sea.play_turn(&mut self.bots, &mut self.players, rng).unwrap();
        self
    }

    fn all(&self, kind: Kind) -> &[Creature] {
        &self.sea.shoals[kind as usize].creatures
    }

    fn cells(&self, kind: Kind) -> Vec<Cell> {
        self.all(kind)
            .iter()
            .map(|creature| (creature.at.x, creature.at.y, creature.at.z))
            .collect()
    }

    fn received(&self, kind: Kind) -> Vec<Value> {
        self.scripts[kind as usize].borrow().received.clone()
    }

    /// The cells that the first animal of a kind saw when it was last asked.
    fn view(&self, kind: Kind) -> String {
        self.received(kind).last().unwrap()["animals"][0][5].as_str().unwrap().into()
    }
}
