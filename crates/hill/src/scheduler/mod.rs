//! The one thread that decides what is played, stores the results, and publishes the standings.
//!
//! It keeps no queue on the disk. What is owed follows from the entries and the stored matches, so a
//! crash costs only the matches that were not saved yet.

mod chronicle;
mod dispatch;
mod failures;
mod field;
mod plan;
mod publish;
mod queue;
mod roster;
mod tries;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use hilltop_contest::{GroupId, League, PlayedRound};

use self::chronicle::Chronicle;
use self::dispatch::{Dispatcher, Purpose, Results};
use self::failures::Failures;
use self::field::Field;
use self::queue::{Queue, Task};
pub(crate) use self::roster::Roster;
use self::tries::Tries;
pub(crate) use self::tries::TryRequest;
use crate::app::{App, lock};
use crate::error::Result;
use crate::records::State;
use crate::snapshot::read;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const IDLE_INTERVAL: Duration = Duration::from_millis(200);
/// This is the most finished work that a crash can cost.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// After a failure of the whole machine.
const PAUSE: Duration = Duration::from_secs(3);
/// Past this share of the storage, matches that no longer count are deleted.
const PRUNE_AT: f64 = 0.8;

pub(crate) enum Command {
    /// Look at the entries in the database again.
    Wake,
    Try(TryRequest),
}

pub(crate) struct Scheduler {
    app: Arc<App>,
    commands: Receiver<Command>,
    dispatcher: Dispatcher,
    queue: Queue,
    tries: Tries,
    field: Field,
    roster: Roster,
    chronicle: Chronicle,
    /// The app's, when the roster was read. `None` if it has to be read again.
    revision: Option<u64>,
    is_closed: bool,
    /// For each group that has rounds out, the next to begin.
    begun: HashMap<GroupId, u32>,
    /// Rounds wait here until they are saved, which each group's are in order.
    finished: BTreeMap<(GroupId, u32), PlayedRound>,
    failures: Failures,
    save_at: Instant,
    /// Set while the standings on show are out of date.
    publish_at: Option<Instant>,
    /// The earliest time for the next standings, so that working them out takes little of the machine.
    rested_at: Instant,
    /// Whether the latest standings have yet to be looked at for spare play.
    may_have_spare: bool,
    is_full: bool,
    /// The match at which to go on deleting, while there may be something to delete.
    prune_below: Option<i64>,
}

impl Scheduler {
    pub(crate) fn new(app: Arc<App>, commands: Receiver<Command>) -> Result<Self> {
        let (league, now) = (Arc::clone(&app.snapshot().league), Instant::now());
        let mut scheduler = Self {
            commands,
            dispatcher: Dispatcher::new(Arc::clone(&app))?,
            queue: Queue::default(),
            tries: Tries::default(),
            field: Field { shown: Arc::clone(&league), playing: league },
            roster: Roster::default(),
            chronicle: Chronicle::new(&app.database)?,
            revision: None,
            is_closed: app.database.is_closed()?,
            begun: HashMap::new(),
            finished: BTreeMap::new(),
            failures: Failures::default(),
            save_at: now,
            publish_at: None,
            rested_at: now,
            may_have_spare: false,
            is_full: false,
            prune_below: None,
            app,
        };
        scheduler.catch_up().map(|()| scheduler)
    }

    pub(crate) fn run(&mut self, should_stop: impl Fn() -> bool) {
        while !should_stop() {
            if let Err(error) = self.step(&should_stop) {
                self.app.warn(format!("no match is being played, until this is mended: {error}"));
                *lock(&self.app.trouble) = Some("matches cannot be played or stored");
                self.dispatcher.reset(&mut self.queue);
                self.tries.answer(&mut self.dispatcher, &self.app.snapshot(), true);
                (self.begun, self.finished, self.revision) = Default::default();
                let since = Instant::now();
                while since.elapsed() < PAUSE && !should_stop() {
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
        }
        if let Err(error) = self.save() {
            self.app.warn(format!(
                "the last matches are not stored, and will be played again: {error}"
            ));
        }
    }

    fn step(&mut self, should_stop: &impl Fn() -> bool) -> Result<()> {
        let is_idle = self.dispatcher.is_idle() && (self.queue.is_empty() || self.is_full);
        if Instant::now() >= self.save_at || is_idle {
            self.save()?;
            self.watch_storage()?;
        }
        self.catch_up()?;
        if self.publish_at.is_some_and(|at| at <= Instant::now()) {
            self.publish()?;
        }
        self.plan_spare();
        self.fill()?;

        let mut command = self.commands.try_recv().ok();
        if !self.dispatcher.is_idle() {
            let ended = self.dispatcher.wait(&mut self.queue, POLL_INTERVAL)?;
            // The signal that stops us may also have killed a bot, which is not its fault.
            ended
                .into_iter()
                .filter(|_| !should_stop())
                .try_for_each(|(purpose, results)| self.finish(purpose, results))?;
        } else if command.is_none() && self.revision.is_some() {
            let wait = if self.publish_at.is_some() || self.is_pruning() {
                POLL_INTERVAL
            } else {
                IDLE_INTERVAL
            };
            command = self.commands.recv_timeout(wait).ok();
        }
        let snapshot = self.app.snapshot();
        if let Some(Command::Try(request)) = command {
            self.dispatcher.expect_strangers();
            self.queue.push(request.account, Task::Try(self.tries.add(request, &snapshot)));
        }
        self.tries.answer(&mut self.dispatcher, &snapshot, self.is_full);
        Ok(())
    }

    /// Takes in every change to who is on the hill, and publishes the result.
    fn catch_up(&mut self) -> Result<()> {
        if !self.is_closed && self.app.is_past_its_end() {
            self.app.database.close()?;
            self.app.note("the hill has closed, and plays its final contest");
            (self.is_closed, self.revision) = (true, None);
        }
        let is_retry_due = self.failures.is_retry_due();
        // A change that comes meanwhile waits for the next step, so that matches go on under any flood of them.
        let mut is_due = is_retry_due || self.revision != Some(self.app.revision.load(SeqCst));
        while is_due {
            self.save()?;
            self.reload()?;
            self.publish()?;
            is_due = self.revision.is_none();
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let (app, before) = (Arc::clone(&self.app), Arc::clone(&self.field.playing));
        let revision = app.revision.load(SeqCst);
        let known = [self.roster.members(), read(&self.field.shown).members().into()].concat();
        let mut roster = Roster::load(&app.database, &app.store, &known)?;
        roster.follow(&self.roster);
        for (listed, member) in &self.roster.entries {
            if roster.current(&listed.name, Some(listed.version)).is_none() {
                self.dispatcher.note_gone(&member.entry);
            }
        }
        self.roster = roster;
        if self.is_closed && read(&self.field.playing).terms().is_open {
            self.field.begin_final(&app, &self.roster)?;
        } else if !self.field.is_full(&self.roster, app.capacity) || self.is_closed {
            let is_spoilt = self.is_spoilt()?;
            self.field.follow(&self.roster, app.capacity, is_spoilt)?;
        }

        let (is_same, playing) =
            (Arc::ptr_eq(&before, &self.field.playing), read(&self.field.playing));
        let meets = |id: GroupId| is_same && playing.group(id).is_some();
        self.dispatcher.keep(|purpose| !matches!(purpose, Purpose::Group(id, _) if !meets(id)));
        self.begun.retain(|&id, _| meets(id));
        self.finished.retain(|&(id, _), _| meets(id));
        self.queue.clear_groups();
        plan::owed(&playing, &self.roster)
            .into_iter()
            .for_each(|(payer, task)| self.queue.push(payer, task));
        (self.revision, self.chronicle.has_news, self.prune_below) =
            (Some(revision), true, Some(i64::MAX));
        self.failures.retry();
        self.dispatcher.expect_strangers();
        Ok(())
    }

    /// Whether the batch that is playing is not worth finishing. A withdrawal is no reason, as anyone could keep making one.
    fn is_spoilt(&self) -> Result<bool> {
        let playing = read(&self.field.playing);
        for member in
            playing.members().iter().filter(|member| self.roster.get(member.entry.name()).is_none())
        {
            if self.app.database.entry(member.entry.name())?.state == State::Disqualified {
                return Ok(true);
            }
        }
        Ok(!self.failures.is_empty())
    }

    fn plan_spare(&mut self) {
        let is_quiet =
            self.dispatcher.is_idle() && self.queue.is_empty() && self.finished.is_empty();
        if is_quiet
            && self.publish_at.is_none()
            && self.revision.is_some()
            && std::mem::take(&mut self.may_have_spare)
        {
            let snapshot = self.app.snapshot();
            let hill = snapshot
                .report
                .hill
                .as_ref()
                .filter(|hill| hill.pending == 0 && !self.field.is_showing_earlier());
            let tasks = hill.map(|hill| {
                plan::spare(&snapshot.league(), &hill.unsettled, self.dispatcher.window())
            });
            tasks.into_iter().flatten().for_each(|task| self.queue.push(0, task));
        }
    }

    fn fill(&mut self) -> Result<()> {
        let playing = read(&self.field.playing);
        while !self.is_full
            && self.dispatcher.has_room()
            && let Some((payer, task)) = self.queue.next()
        {
            let round = match task {
                Task::Try(number) => {
                    self.tries.next_round(number).map(|specs| (Purpose::Try(number), specs))
                }
                Task::Group(id, until) => {
                    playing.group(id).filter(|_| !self.failures.holds_up(id)).and_then(|group| {
                        let round = Some(self.begun.get(&id).copied().unwrap_or(group.rounds()))
                            .filter(|&round| round < until)?;
                        self.begun.insert(id, round + 1);
                        Some((Purpose::Group(id, round), playing.matches(group, round)))
                    })
                }
            };
            match round {
                Some((purpose, specs)) => {
                    self.dispatcher.begin(&mut self.queue, payer, purpose, specs)?
                }
                None => self.queue.remove_first(payer),
            }
        }
        Ok(())
    }

    fn finish(&mut self, purpose: Purpose, results: Results) -> Result<()> {
        match purpose {
            Purpose::Try(number) => self.tries.add_results(number, results),
            Purpose::Group(id, round)
                if self.failures.note(
                    &self.app,
                    &mut self.dispatcher,
                    &self.roster,
                    id,
                    &results,
                )? =>
            {
                // The group's later rounds go too, as they could not be stored before this one.
                self.dispatcher.keep(|purpose| !matches!(purpose, Purpose::Group(other, later) if other == id && later > round));
                self.finished.retain(|&(other, later), _| other != id || later < round);
                self.begun.entry(id).and_modify(|next| *next = round.min(*next));
            }
            Purpose::Group(id, round) => {
                _ = self.finished.insert((id, round), PlayedRound::new(id, round, results))
            }
        }
        Ok(())
    }

    /// A round counts only once it is on the disk.
    fn save(&mut self) -> Result<()> {
        self.save_at = Instant::now() + SAVE_EVERY;
        let (playing, mut next) = (read(&self.field.playing), None);
        let is_next = |&(id, round): &(GroupId, u32), _: &mut PlayedRound| {
            let is_next = next == Some((id, round))
                || playing.group(id).is_some_and(|group| group.rounds() == round);
            next = is_next.then_some((id, round + 1));
            is_next
        };
        let rounds = Vec::from_iter(self.finished.extract_if(.., is_next).map(|(_, round)| round));
        if rounds.is_empty() {
            return Ok(());
        }
        playing.save(&rounds)?;
        drop(playing);
        let mut playing = self.field.write();
        rounds.iter().try_for_each(|round| playing.count(round))?;
        self.begun
            .retain(|&id, &mut next| playing.group(id).is_some_and(|group| group.rounds() < next));
        // Whoever waits for the last of their rounds should not wait for a rest as well.
        let is_last = self.dispatcher.is_idle() && self.queue.is_empty() && self.chronicle.has_news;
        self.publish_at = Some(if is_last { Instant::now() } else { self.rested_at });
        Ok(())
    }

    fn is_pruning(&self) -> bool {
        self.is_full && self.prune_below.is_some()
    }

    fn watch_storage(&mut self) -> Result<()> {
        let (used, most) = (self.app.database.used_bytes()?, self.app.options.max_storage_bytes);
        if let Some(below) = self.prune_below.filter(|_| used as f64 > PRUNE_AT * most as f64) {
            let (shown, playing) = (read(&self.field.shown), read(&self.field.playing));
            self.prune_below = League::prune(&self.app.store, &[&shown, &playing], below)?;
        }
        self.is_full = used >= most;
        if self.is_full && !self.is_pruning() {
            self.app.warn(format!(
                "the database has reached {} MiB, so no match is being played; raise --storage-mib",
                most >> 20
            ));
        }
        *lock(&self.app.trouble) = self
            .is_full
            .then_some("the storage is full")
            .or((!self.failures.is_empty()).then_some("some matches cannot be played"));
        Ok(())
    }
}
