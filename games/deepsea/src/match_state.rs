//! A match in progress, and its scoring.

use hilltop_engine::{
    Declared, Frames, HostError, Match, Players, Progress, Rng, Rules, Seed, SetupError,
};

use crate::batch::BatchClient;
use crate::creature::Kind;
use crate::edition::Edition;
use crate::frame_recorder::FrameRecorder;
use crate::sea::{Sea, SpawnCounts};
use crate::vital_counts::FIGURES;

pub(crate) const DECISIONS: &str = "decisions";
const TURNS_BETWEEN_COUNTS: u32 = 100;

pub(crate) struct MatchState {
    sea: Sea,
    bots: BatchClient,
    recorder: Option<FrameRecorder>,
    rng: Rng,
    turn: u32,
    turns: u32,
    /// One for each animal in each turn.
    decisions: u64,
}

impl MatchState {
    pub(crate) fn new(
        rules: &Rules,
        seed: &Seed,
        declared: &[Declared],
        counts: SpawnCounts,
        turns: u32,
    ) -> Result<Self, SetupError> {
        let species: Option<Vec<_>> =
            declared.iter().map(|entry| Kind::of_species(entry.get("species")?)).collect();
        let species = species.ok_or_else(|| SetupError::new("an entry has no species"))?;
        let (edition, mut rng) = (
            if rules.edition() == "rps" { Edition::Rps } else { Edition::Odds },
            seed.engine_stream(),
        );
        Ok(Self {
            sea: Sea::new(edition, &species, counts, &mut rng),
            bots: BatchClient::new(species.len()),
            recorder: None,
            rng,
            turn: 0,
            turns,
            decisions: 0,
        })
    }
}

impl Match for MatchState {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        players.begin_turn(self.turn);
        self.decisions += self.sea.populations().sum::<usize>() as u64;
        self.sea.play_turn(&mut self.bots, players, &mut self.rng)?;
        self.turn += 1;
        let shoals = &self.sea.shoals[..self.sea.seats()];
        if self.turn.is_multiple_of(TURNS_BETWEEN_COUNTS) || self.turn >= self.turns {
            // A position has the number of the turn that begins from it.
            players.begin_turn(self.turn);
            for (seat, shoal) in shoals.iter().enumerate() {
                players.narrate(Some(seat), || {
                    format!("has {} alive: {}", shoal.creatures.len(), shoal.counts)
                });
            }
        }
        if let Some((recorder, frames)) = self.recorder.as_mut().zip(players.frames()) {
            recorder.add_frame(&self.sea, self.turn, frames);
        }
        if self.turn >= self.turns {
            let mut outcome = players.outcome(self.sea.populations().map(|count| count as f64));
            for (figure, name) in FIGURES.into_iter().enumerate() {
                outcome = outcome
                    .with_seat_figure(name, shoals.iter().map(|shoal| shoal.counts.0[figure]));
            }
            return Ok(Progress::Over(outcome.with_figure(DECISIONS, self.decisions)));
        }
        Ok(Progress::Playing { turn: self.turn, turns: self.turns })
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        self.recorder = Some(FrameRecorder::new(&self.sea, frames));
    }

    fn digest(&self) -> u64 {
        self.sea.digest()
    }
}
