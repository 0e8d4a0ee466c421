//! A match in progress, and its scoring.

use hilltop_engine::{Frames, HostError, Match, MatchSpec, Players, Progress, Rng, SetupError};

use crate::LINES;
use crate::frame_recorder::FrameRecorder;
use crate::optimized::Engine;
use crate::setup::set_up;
use crate::world::World;

pub(crate) const NO_MAJORITY: &str = "no_majority";

pub(crate) struct MatchState {
    engine: Engine,
    /// If there is one, it plays in place of the engine.
    recorder: Option<FrameRecorder>,
    rng: Rng,
    /// Each bot's E for the coming turn.
    draws: Vec<u8>,
    turns: u32,
}

impl MatchState {
    pub(crate) fn new(spec: &MatchSpec) -> Result<Self, SetupError> {
        let (code_table, world, rng) = set_up(spec)?;
        let draws = vec![0; world.bots.len()];
        Ok(Self {
            engine: Engine::new(code_table, world),
            recorder: None,
            rng,
            draws,
            turns: spec.rules.number("turns")?,
        })
    }

    fn world(&self) -> &World {
        self.recorder.as_ref().map_or(self.engine.world(), |recorder| &recorder.world)
    }
}

impl Match for MatchState {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        self.rng.fill_below::<{ LINES as u8 }>(&mut self.draws);
        match self.recorder.as_mut().zip(players.frames()) {
            Some((recorder, frames)) => {
                recorder.play_turn(self.engine.code_table(), &self.draws, frames)
            }
            None => self.engine.play_turn(&self.draws),
        }

        let (code_table, world) = (self.engine.code_table(), self.world());
        if world.turn < self.turns {
            return Ok(Progress::Playing { turn: world.turn, turns: self.turns });
        }
        let (mut scores, mut undecided) = (vec![0.0; code_table.programs.len()], 0);
        for bot in &world.bots {
            match bot.majority(code_table) {
                Some(seat) => scores[usize::from(seat)] += 1.0,
                None => undecided += 1,
            }
        }
        Ok(Progress::Over(players.outcome(scores).with_figure(NO_MAJORITY, undecided)))
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        self.recorder =
            Some(FrameRecorder::new(self.engine.code_table(), self.engine.world().clone(), frames));
    }

    fn digest(&self) -> u64 {
        self.world().digest()
    }
}
