//! Asks an entry about all its animals at once. `docs/deepsea.md` gives the layout.

use std::time::Duration;

use hilltop_engine::{Batches, Fault, FaultKind, HostError, Players, Request};

use crate::cell_map::CellMap;
use crate::creature::{Creature, Decision, Kind, Shoal};
use crate::sea::Sea;

pub(crate) const HEADER_BYTES: usize = 16;
/// Where a record's cells begin.
pub(crate) const CELLS_AT: usize = 12;
const UNSEEN: u8 = b'?';

const TIMEOUT_PER_PHASE: Duration = Duration::from_millis(500);
const TIMEOUT_PER_ANIMAL: Duration = Duration::from_micros(500);
/// After so many turns in a row with an overrun, an entry is not asked again.
const MAX_OVERRUNS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Dash,
    Act,
}

/// What a match remembers about one entry's bot.
#[derive(Clone, Debug, Default)]
struct BotState {
    overruns: u8,
    has_overrun_this_turn: bool,
    never_dashes: bool,
}

impl BotState {
    fn takes_part(&self, phase: Phase, shoal: &Shoal) -> bool {
        phase == Phase::Act || (shoal.kind == Kind::Shark && !self.never_dashes)
    }

    fn can_answer(&self, shoal: &Shoal) -> bool {
        !shoal.creatures.is_empty() && self.overruns < MAX_OVERRUNS && !self.has_overrun_this_turn
    }
}

pub(crate) struct BatchClient {
    states: Vec<BotState>,
    message: Vec<u8>,
}

impl BatchClient {
    pub(crate) fn new(seats: usize) -> Self {
        Self { states: vec![BotState::default(); seats], message: Vec::new() }
    }

    /// No decision in a phase changes what another seat sees in it, so all its batches are known at its start.
    pub(crate) fn preview(&mut self, phase: Phase, sea: &Sea, players: &mut Players) {
        for (seat, (state, shoal)) in self.states.iter().zip(&sea.shoals).enumerate() {
            if players.wants_preview(seat)
                && state.takes_part(phase, shoal)
                && state.can_answer(shoal)
            {
                players.preview(seat, &request(&mut self.message, phase, seat, sea));
            }
        }
    }

    /// Sets the decision of each of the seat's animals. False if the entry was not asked.
    pub(crate) fn ask(
        &mut self,
        phase: Phase,
        seat: usize,
        sea: &mut Sea,
        players: &mut Players,
    ) -> Result<bool, HostError> {
        let (state, shoal) = (&mut self.states[seat], &mut sea.shoals[seat]);
        if !state.takes_part(phase, shoal) {
            return Ok(false);
        }
        let (is_asked, mut answer) = (state.can_answer(shoal), Vec::new());
        let mut has_failed = !is_asked;
        if is_asked {
            let reply = players.ask(seat, &request(&mut self.message, phase, seat, sea))?;
            (answer, has_failed) = (reply.bytes.unwrap_or_default(), reply.failure.is_some());
            state.has_overrun_this_turn =
                reply.failure.is_some_and(|kind| kind != FaultKind::InvalidReply);
            state.never_dashes |= phase == Phase::Dash && answer.is_empty() && !has_failed;
        }
        let shoal = &mut sea.shoals[seat];
        shoal.unreported_dead.clear();
        let may_be_incomplete = has_failed || (phase == Phase::Dash && state.never_dashes);
        if let Some(fault) = read(&answer, may_be_incomplete, &mut shoal.creatures) {
            players.fault(seat, fault);
        }
        if phase == Phase::Act && state.overruns < MAX_OVERRUNS {
            state.overruns = if std::mem::take(&mut state.has_overrun_this_turn) {
                state.overruns + 1
            } else {
                0
            };
            if state.overruns == MAX_OVERRUNS {
                players.narrate(Some(seat), || {
                    "has overrun three turns in a row, and is not asked again".into()
                });
            }
        }
        Ok(is_asked)
    }
}

fn request<'a>(message: &'a mut Vec<u8>, phase: Phase, seat: usize, sea: &Sea) -> Request<'a> {
    write(message, phase, seat, sea);
    let count = sea.shoals[seat].creatures.len();
    Request::new(Some(message), count, TIMEOUT_PER_PHASE + TIMEOUT_PER_ANIMAL * count as u32)
}

fn write(message: &mut Vec<u8>, phase: Phase, seat: usize, sea: &Sea) {
    let shoal = &sea.shoals[seat];
    let sight = shoal.kind.sight();
    let width = (CELLS_AT + (2 * sight + 1).pow(3)).next_multiple_of(4);
    let records_at = HEADER_BYTES + 4 * shoal.unreported_dead.len();
    // Every byte is written below, so what an earlier message left here is of no account.
    message.resize(records_at + width * shoal.creatures.len(), 0);

    let first = u32::from_le_bytes([phase as u8, sight as u8, width as u8, 0]);
    let counts = [
        first,
        sea.shape.size.into(),
        shoal.creatures.len() as u32,
        shoal.unreported_dead.len() as u32,
    ];
    let (head, records) = message.split_at_mut(records_at);
    for (bytes, word) in
        head.as_chunks_mut().0.iter_mut().zip(counts.iter().chain(&shoal.unreported_dead))
    {
        *bytes = word.to_le_bytes();
    }
    match sight {
        1 => write_records::<3, 4>(records, width, &shoal.creatures, &sea.cell_map),
        _ => write_records::<5, 8>(records, width, &shoal.creatures, &sea.cell_map),
    }
}

fn write_records<const SIDE: usize, const WORD: usize>(
    records: &mut [u8],
    width: usize,
    animals: &[Creature],
    cell_map: &CellMap,
) {
    for (record, animal) in records.chunks_exact_mut(width).zip(animals) {
        let (facts, cells) = record.split_at_mut(CELLS_AT);
        let words = [
            animal.id.to_le_bytes(),
            animal.age.to_le_bytes(),
            [animal.at.z, animal.counter, animal.is_blind.into(), 0],
        ];
        facts.copy_from_slice(words.as_flattened());
        cell_map.copy_view::<SIDE, WORD>(animal.at, cells);
        if animal.is_blind {
            cells[..SIDE.pow(3)].fill(UNSEEN);
        }
    }
}

/// An animal with no valid decision stays. That is a fault, unless it was never reached and the
/// answer `may_be_incomplete`.
fn read(answer: &[u8], may_be_incomplete: bool, animals: &mut [Creature]) -> Option<Fault> {
    let bytes = answer.iter().copied().chain(std::iter::repeat(Batches::UNANSWERED));
    let (mut invalid, mut first) = (0, None);
    for (animal, byte) in animals.iter_mut().zip(bytes) {
        animal.decision = Decision::from_byte(byte).unwrap_or_else(|| {
            if byte != Batches::UNANSWERED || !may_be_incomplete {
                invalid += 1;
                first.get_or_insert((animal.id, byte));
            }
            Decision::STAY
        });
    }
    let message = match first {
        _ if answer.len() != animals.len() && !may_be_incomplete => {
            format!("it gave {} decisions for {} animals", answer.len(), animals.len())
        }
        Some((id, Batches::NOT_A_BYTE)) => format!("not a decision: the answer for animal {id}"),
        Some((id, byte)) => {
            format!("not a decision: {byte} for animal {id}; they go from 0 to 107")
        }
        None => return None,
    };
    Some(Fault::new(FaultKind::InvalidReply, message).times(invalid.max(1)))
}
