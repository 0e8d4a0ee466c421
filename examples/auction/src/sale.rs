//! A match: one lot is sold in each turn.

use std::time::Duration;

use hilltop::engine::{
    Fault, FaultKind, Frames, HostError, Match, Players, Progress, Request, Rng, Seed, digest,
};
use serde_json::json;

pub(crate) const BEST_LOT: u32 = 9;
const INCOME: u32 = 2;
const MAX_ANSWER_LENGTH: usize = 20;
const BID_TIMEOUT: Duration = Duration::from_millis(100);

pub(crate) struct Sale {
    purses: Vec<u32>,
    scores: Vec<u32>,
    rng: Rng,
    turn: u32,
    turns: u32,
}

impl Sale {
    pub(crate) fn new(seats: usize, turns: u32, seed: &Seed) -> Self {
        Self {
            purses: vec![0; seats],
            scores: vec![0; seats],
            rng: seed.engine_stream(),
            turn: 0,
            turns,
        }
    }

    /// A bot that fails, or bids what it cannot, bids nothing.
    fn bid(&self, seat: usize, worth: u32, players: &mut Players) -> Result<u32, HostError> {
        let purse = self.purses[seat];
        let question = json!({"worth": worth, "purse": purse}).to_string();
        let answer = players
            .ask(seat, &Request::new(Some(question.as_bytes()), MAX_ANSWER_LENGTH, BID_TIMEOUT))?;
        let bid = answer
            .bytes
            .map(|bytes| serde_json::from_slice(&bytes).ok().filter(|&bid| bid <= purse));
        if bid == Some(None) {
            players
                .fault(seat, Fault::new(FaultKind::InvalidReply, format!("a bid is 0 to {purse}")));
        }
        Ok(bid.flatten().unwrap_or(0))
    }

    fn position(&self) -> Vec<u8> {
        json!({"purses": self.purses, "scores": self.scores}).to_string().into()
    }

    fn scores(&self) -> impl Iterator<Item = f64> {
        self.scores.iter().map(|&score| score.into())
    }
}

impl Match for Sale {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        players.begin_turn(self.turn);
        self.purses.iter_mut().for_each(|purse| *purse += INCOME);
        let worth = 1 + self.rng.below(BEST_LOT.into()) as u32;
        let bids = (0..self.purses.len()).map(|seat| self.bid(seat, worth, players));
        let bids = bids.collect::<Result<Vec<_>, _>>()?;

        let highest: Vec<_> =
            (0..bids.len()).filter(|&seat| bids.iter().all(|&bid| bid <= bids[seat])).collect();
        if let [seat] = highest[..] {
            self.purses[seat] -= bids[seat];
            self.scores[seat] += worth;
            players.narrate(Some(seat), || format!("pays {} for a lot worth {worth}", bids[seat]));
        }
        self.turn += 1;
        if let Some(frames) = players.frames() {
            frames.add_frame(self.turn, self.scores(), self.position());
        }
        Ok(match self.turn < self.turns {
            true => Progress::Playing { turn: self.turn, turns: self.turns },
            false => Progress::Over(players.outcome(self.scores())),
        })
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        frames.add_frame(0, self.scores(), self.position());
    }

    fn digest(&self) -> u64 {
        digest(&self.position())
    }
}
