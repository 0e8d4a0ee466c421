//! The order of play: turns, action points, events and what faults cost.

use std::time::Duration;

use hilltop_engine::text::counted;
use hilltop_engine::{
    Answer, Fault, FaultKind, Frames, HostError, Match, Players, Progress, Request, digest,
};

use crate::field::{Cell, Field};
use crate::frame_recorder::{self, Act, Shot};
use crate::messages::{Action, Message, Order};

const ACTION_POINTS: u8 = 4;
const MOVE_COST: u8 = 1;
const SHOT_COST: u8 = 2;
const MALFORMED_COST: u8 = 1;
const REPLY_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_ANSWER_LENGTH: usize = 64 * 1024;
/// After so many lost turns in a row a bot is not asked again.
const MAX_LOST_TURNS: u8 = 3;

pub(crate) const TURNS_PLAYED: &str = "turns";

#[derive(Clone, Debug, Default)]
struct BotState {
    /// Events wait here, and go to the bot just before its next question.
    events: Vec<String>,
    lost_turns: u8,
}

impl BotState {
    fn is_disabled(&self) -> bool {
        self.lost_turns >= MAX_LOST_TURNS
    }
}

pub(crate) struct MatchState {
    pub(crate) field: Field,
    /// By seat.
    bots: Vec<BotState>,
    /// The seat that opens each round.
    first: usize,
    /// How many places after `first` the seat to play is.
    place: usize,
    turn: u32,
    turns: u32,
    /// The shot of the action in hand, for the replay.
    shot: Option<Shot>,
}

impl Match for MatchState {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        players.begin_turn(self.turn);
        self.take_turn(self.seat(), players)?;
        self.turn += 1;
        if self.field.survivors() > 1 {
            self.advance_to_next_seat();
            if self.turn < self.turns {
                return Ok(Progress::Playing { turn: self.turn, turns: self.turns });
            }
            players.narrate(None, || {
                format!("the limit of {} is reached", counted(self.turns, "turn", "turns"))
            });
        }
        for seat in 0..self.bots.len() {
            self.deliver_events(seat, players)?;
        }
        if let Some(frames) = players.frames() {
            frame_recorder::add_frame(&self.field, self.turn, None, frames);
        }
        Ok(Progress::Over(
            players.outcome(self.field.scores()).with_figure(TURNS_PLAYED, self.turn.into()),
        ))
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        frame_recorder::set_scene(&self.field, ACTION_POINTS, frames);
        frame_recorder::add_frame(&self.field, 0, None, frames);
    }

    fn digest(&self) -> u64 {
        let fighters = self.field.fighters.iter().zip(&self.bots);
        let bytes = fighters.flat_map(|(fighter, bot)| {
            [
                fighter.cell.x as u8,
                fighter.cell.y as u8,
                fighter.direction,
                fighter.life,
                fighter.shield,
                bot.lost_turns,
            ]
        });
        digest(&bytes.chain([self.seat() as u8]).collect::<Vec<_>>())
    }
}

impl MatchState {
    pub(crate) fn new(field: Field, first: usize, turns: u32) -> Self {
        Self {
            bots: vec![BotState::default(); field.fighters.len()],
            field,
            first,
            place: 0,
            turn: 0,
            turns,
            shot: None,
        }
    }

    /// From now on the bot in `seat` is sent nothing.
    pub(crate) fn disable(&mut self, seat: usize) {
        self.bots[seat].lost_turns = MAX_LOST_TURNS;
    }

    fn seat(&self) -> usize {
        (self.first + self.place) % self.bots.len()
    }

    /// Goes on to the next living bot, through the end of the round if need be.
    fn advance_to_next_seat(&mut self) {
        loop {
            self.place = (self.place + 1) % self.bots.len();
            if self.place == 0 {
                self.field.recharge_shields();
            }
            if self.field.fighters[self.seat()].is_alive() {
                return;
            }
        }
    }

    pub(crate) fn take_turn(
        &mut self,
        seat: usize,
        players: &mut Players,
    ) -> Result<(), HostError> {
        if self.bots[seat].is_disabled() {
            return Ok(());
        }
        let mut ap = ACTION_POINTS;
        while ap > 0 && self.field.fighters[seat].is_alive() && self.field.survivors() > 1 {
            let question = Message::callback(&self.field, seat, ap, self.turn).to_json();
            let answer = self.ask(seat, Some(&question), players)?;
            players.advise(|| Order::ignored_fields(answer.bytes.as_deref().unwrap_or_default()));
            let before = ap;
            ap -= match answer.bytes.map(|bytes| Order::parse(&bytes)) {
                Some(Ok(order)) => self.execute(seat, order, ap, players)?,
                Some(Err(cause)) => {
                    players.fault(seat, Fault::new(FaultKind::InvalidReply, cause));
                    MALFORMED_COST
                }
                None => MALFORMED_COST,
            };
            let is_lost = answer.failure.is_some_and(|kind| kind != FaultKind::InvalidReply);
            if is_lost {
                self.lose_turn(seat, players);
                ap = 0;
            }
            if let Some(frames) = players.frames() {
                let act = Act { seat, ap: [before, ap], shot: self.shot.take() };
                frame_recorder::add_frame(&self.field, self.turn, Some(act), frames);
            }
            if is_lost {
                return Ok(());
            }
        }
        self.bots[seat].lost_turns = 0;
        Ok(())
    }

    fn lose_turn(&mut self, seat: usize, players: &mut Players) {
        self.bots[seat].lost_turns += 1;
        let after = if self.bots[seat].is_disabled() {
            ", for the third time in a row, and is not asked again"
        } else {
            ""
        };
        players.narrate(Some(seat), || format!("loses the rest of its turn{after}"));
    }

    /// Carries out an order, and gives its cost.
    fn execute(
        &mut self,
        seat: usize,
        order: Order,
        ap: u8,
        players: &mut Players,
    ) -> Result<u8, HostError> {
        if order.action == Action::Shoot && ap < SHOT_COST {
            players.narrate(Some(seat), || "has too few action points to shoot".into());
            return Ok(ap);
        }
        let fighter = &mut self.field.fighters[seat];
        fighter.direction = order.direction.unwrap_or(fighter.direction);
        match order.action {
            Action::Move => self.move_to(seat, order.target, players),
            Action::Shoot => self.fire(seat, order.target, players)?,
        }
        Ok(if order.action == Action::Move { MOVE_COST } else { SHOT_COST })
    }

    pub(crate) fn move_to(&mut self, seat: usize, to: Cell, players: &mut Players) {
        let moved = self.field.step(seat, to);
        let (cell, direction) =
            (self.field.fighters[seat].cell, self.field.fighters[seat].direction);
        let facing = ["up", "right", "down", "left"][usize::from(direction)];
        players.narrate(Some(seat), || match moved {
            true => format!("moves to {cell}, facing {facing}"),
            false if to == cell => format!("stays on {cell}, facing {facing}"),
            false => format!("cannot move to {to}; stays on {cell}, facing {facing}"),
        });
        if moved {
            self.bots[seat]
                .events
                .push(Message::OnAfterMove { x: cell.x, y: cell.y, direction }.to_json());
        }
    }

    pub(crate) fn fire(
        &mut self,
        seat: usize,
        at: Cell,
        players: &mut Players,
    ) -> Result<(), HostError> {
        let hit = self.field.shoot(seat, at);
        self.shot = Some(Shot { at, hit });
        let Some(hit) = hit else {
            players.narrate(Some(seat), || format!("shoots at {at} and hits nothing"));
            return Ok(());
        };
        let (shooter, victim) = (&self.field.fighters[seat], &self.field.fighters[hit]);
        let (target, life, shield) = (victim.name.as_str(), victim.life, victim.shield);
        players.narrate(Some(seat), || match life {
            0 => format!("shoots at {at} and kills {target}"),
            _ => format!("shoots at {at} and hits {target}: life {life}, shield {shield}"),
        });
        let mut queue_event =
            |seat: usize, event: Message| self.bots[seat].events.push(event.to_json());
        queue_event(seat, Message::OnHit { target, x: at.x, y: at.y });
        queue_event(
            hit,
            Message::OnDamage { attacker: &shooter.name, from: shooter.cell, life, shield },
        );
        if life == 0 {
            queue_event(seat, Message::OnKill { target });
            queue_event(hit, Message::OnDead);
            self.deliver_events(hit, players)?;
        }
        Ok(())
    }

    /// For a bot that has no more questions coming.
    pub(crate) fn deliver_events(
        &mut self,
        seat: usize,
        players: &mut Players,
    ) -> Result<(), HostError> {
        if !self.bots[seat].events.is_empty() && !self.bots[seat].is_disabled() {
            self.ask(seat, None, players)?;
        }
        Ok(())
    }

    fn ask(
        &mut self,
        seat: usize,
        question: Option<&str>,
        players: &mut Players,
    ) -> Result<Answer, HostError> {
        let events = std::mem::take(&mut self.bots[seat].events);
        let request = Request::new(question.map(str::as_bytes), MAX_ANSWER_LENGTH, REPLY_TIMEOUT);
        players.ask(seat, &request.after(&events))
    }
}
