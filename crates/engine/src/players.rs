//! The bots of a match, with the record of their faults and the account of what happened.

use serde::Serialize;

use crate::{Bot, Exchange, Fault, FaultKind, FaultRecord, Film, HostError, Outcome, Request};

/// So many of a seat's faults are spelled out in an account.
const MOST_FAULTS_TOLD: u32 = 50;

/// One line of a match's account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Counted from 0.
    pub turn: u32,
    pub seat: Option<usize>,
    pub kind: RemarkKind,
    pub text: String,
    #[serde(skip)]
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RemarkKind {
    /// The game's own words.
    Event,
    /// A line that a bot wrote.
    Log,
    Fault,
}

/// What came of asking a bot. Its faults have been recorded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    pub bytes: Option<Vec<u8>>,
    pub failure: Option<FaultKind>,
}

pub struct Players {
    /// Empty for a game that runs its entries itself.
    bots: Vec<Box<dyn Bot>>,
    records: Vec<FaultRecord>,
    faults_told: Vec<u32>,
    reproducible: bool,
    /// `None` if nobody will read it.
    account: Option<Vec<Remark>>,
    film: Option<Film>,
    /// `None` unless somebody is listening in.
    exchanges: Option<Vec<Exchange>>,
    turn: u32,
}

impl Players {
    pub fn new(seats: usize, bots: Vec<Box<dyn Bot>>) -> Self {
        let (records, faults_told) = (vec![FaultRecord::default(); seats], vec![0; seats]);
        Self {
            bots,
            records,
            faults_told,
            reproducible: true,
            account: None,
            film: None,
            exchanges: None,
            turn: 0,
        }
    }

    #[must_use]
    pub fn keeping_an_account(self) -> Self {
        Self { account: Some(Vec::new()), ..self }
    }

    #[must_use]
    pub fn keeping_exchanges(self) -> Self {
        Self { exchanges: Some(Vec::new()), ..self }
    }

    /// Those since the last call.
    pub fn take_exchanges(&mut self) -> Vec<Exchange> {
        self.exchanges.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn start_filming(&mut self) -> &mut Film {
        self.film.insert(Film::default())
    }

    /// `None` unless the match is filmed.
    pub fn film(&mut self) -> Option<&mut Film> {
        self.film.as_mut()
    }

    pub fn take_film(&mut self) -> Option<Film> {
        self.film.take().map(Film::finished)
    }

    /// Faults and remarks belong to this turn from now on.
    pub fn begin_turn(&mut self, turn: u32) {
        self.turn = turn;
    }

    pub fn ask(&mut self, seat: usize, request: &Request) -> Result<Answer, HostError> {
        let bot = self
            .bots
            .get_mut(seat)
            .ok_or_else(|| HostError::new(format!("seat {seat} has no bot")))?;
        let reply = bot.ask(request)?;
        if let Some(exchanges) = &mut self.exchanges {
            let (notices, question) = (request.notices.into(), request.question.map(Into::into));
            exchanges.push(Exchange {
                turn: self.turn,
                seat,
                notices,
                question,
                reply: reply.clone(),
            });
        }
        for line in reply.log {
            self.remark(Some(seat), RemarkKind::Log, || line);
        }
        let failure = reply.failure.as_ref().map(|fault| fault.kind);
        for fault in reply.faults.into_iter().chain(reply.failure) {
            self.fault(seat, fault);
        }
        Ok(Answer { bytes: reply.answer, failure })
    }

    pub fn fault(&mut self, seat: usize, fault: Fault) {
        self.faults_told[seat] = self.faults_told[seat].saturating_add(1);
        match self.faults_told[seat] {
            ..=MOST_FAULTS_TOLD if self.is_heard() => {
                let times = if fault.times > 1 {
                    format!(" ({} times)", fault.times)
                } else {
                    String::new()
                };
                let text = format!("{}{times}: {}", fault.kind, fault.message);
                self.tell(Remark {
                    turn: self.turn,
                    seat: Some(seat),
                    kind: RemarkKind::Fault,
                    text,
                    fault: Some(fault.clone()),
                });
            }
            told if told == MOST_FAULTS_TOLD + 1 => {
                self.remark(Some(seat), RemarkKind::Fault, || {
                    "further faults are only counted".into()
                });
            }
            _ => {}
        }
        self.reproducible &= fault.reproducible;
        let record = &mut self.records[seat];
        *record.counts.entry(fault.kind).or_default() += u64::from(fault.times);
        record.first.get_or_insert((self.turn, fault));
    }

    /// Adds to the account. `text` is called only if one is kept.
    pub fn narrate(&mut self, seat: Option<usize>, text: impl FnOnce() -> String) {
        self.remark(seat, RemarkKind::Event, text);
    }

    /// What has been added to the account since the last call.
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        self.account.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The outcome of a match that ends with these scores.
    pub fn outcome(&self, scores: impl IntoIterator<Item = f64>) -> Outcome {
        Outcome::new(scores, self.records.clone(), self.reproducible)
    }

    fn remark(&mut self, seat: Option<usize>, kind: RemarkKind, text: impl FnOnce() -> String) {
        if self.is_heard() {
            self.tell(Remark { turn: self.turn, seat, kind, text: text(), fault: None });
        }
    }

    fn is_heard(&self) -> bool {
        self.account.is_some() || self.film.is_some()
    }

    fn tell(&mut self, remark: Remark) {
        if let Some(film) = &mut self.film {
            film.add_remark(remark.clone());
        }
        if let Some(account) = &mut self.account {
            account.push(remark);
        }
    }
}
