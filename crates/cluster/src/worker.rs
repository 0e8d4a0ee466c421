//! A worker: listens for contests, and shares its slots among them.

use std::collections::{HashSet, VecDeque};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::Context;
use futures_util::StreamExt;
use hilltop_runner::{Registry, Settings, built_in_games};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, sleep_until, timeout};

use crate::connection_settings::REQUEST_TIMEOUT;
use crate::messages::{ANNOUNCEMENTS, Announcement, BatchResult, MatchStatus, to_json};
use crate::server_errors::ServerErrors;
use crate::streams::Streams;
use crate::worker_session::WorkerSession;
use crate::{ConnectionSettings, Error, runtime};

const TICK: Duration = Duration::from_millis(100);
const CONNECT_PAUSE: Duration = Duration::from_secs(1);
/// A contest that has not been announced for so long gets no more slots.
const PAUSE_AFTER: Duration = Duration::from_secs(5);
/// After this long it is given up.
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// The pause after an empty queue or a failure doubles from the one to the other.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_secs(1)];

/// Plays matches for every contest that is announced on its server.
#[non_exhaustive]
pub struct Worker {
    /// What coordinators call it. By default the machine's name and the process's id.
    pub name: Option<String>,
    /// By default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// How it runs bots.
    pub settings: Settings,
    registry: Registry,
}

/// What a worker has to say.
#[non_exhaustive]
pub enum WorkerMessage {
    /// Something that went as it should.
    Note(String),
    /// Something that did not.
    Warning(String),
}

impl Worker {
    /// A worker for the built-in games.
    pub fn new(settings: Settings) -> Self {
        Self::with_registry(built_in_games(), settings)
    }

    /// A worker for the games in `registry`. It declines contests of any other.
    pub fn with_registry(registry: Registry, settings: Settings) -> Self {
        Self { name: None, jobs: None, settings, registry }
    }

    /// Works until `should_stop` says so, and then hands back what it has not finished.
    ///
    /// It waits for a server that is not there yet. It fails if the address, the login or TLS is wrong.
    pub fn run(
        self,
        access: &ConnectionSettings,
        should_stop: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(WorkerMessage),
    ) -> Result<(), Error> {
        let jobs =
            self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let name = self.name.unwrap_or_else(|| {
            format!(
                "{}-{}",
                rustix::system::uname().nodename().to_string_lossy(),
                std::process::id()
            )
        });
        let runtime = runtime()?;
        let worked = runtime.block_on(async {
            let (server_errors, settings) = (ServerErrors::default(), self.settings);
            let stopped = async {
                while !should_stop() {
                    sleep(TICK).await;
                }
            };
            let context = tokio::select! {
                context = wait_for_server(access, &server_errors, tell) => context?,
                () = stopped => return Ok(()),
            };
            let (contests, playing, pause) = (VecDeque::new(), JoinSet::new(), Duration::ZERO);
            let mut worker = WorkerLoop {
                context,
                server_errors,
                name,
                jobs,
                settings,
                registry: self.registry,
                contests,
                playing,
                pause,
                resume: Instant::now(),
                tell,
            };
            worker.work(should_stop).await
        });
        // A bot's build may still be running, and is not worth waiting for.
        runtime.shutdown_timeout(REQUEST_TIMEOUT);
        worked
    }
}

/// Says why it waits, once for each reason.
async fn wait_for_server(
    access: &ConnectionSettings,
    errors: &ServerErrors,
    tell: &mut dyn FnMut(WorkerMessage),
) -> Result<Context, Error> {
    let mut told = HashSet::new();
    loop {
        match access.connect(errors).await {
            Ok(context) => return Ok(context),
            Err(failure) if !failure.may_pass => return Err(failure.error),
            Err(failure) => {
                let warning = format!("the worker waits for its server: {}", failure.error);
                if told.insert(warning.clone()) {
                    tell(WorkerMessage::Warning(warning));
                }
            }
        }
        sleep(CONNECT_PAUSE).await;
    }
}

struct WorkerLoop<'a> {
    context: Context,
    server_errors: ServerErrors,
    name: String,
    jobs: usize,
    settings: Settings,
    registry: Registry,
    /// The one whose turn it is comes first.
    contests: VecDeque<Contest>,
    playing: JoinSet<Option<BatchResult>>,
    pause: Duration,
    /// When to look for work again.
    resume: Instant,
    tell: &'a mut dyn FnMut(WorkerMessage),
}

struct Contest {
    session: Arc<WorkerSession>,
    heard: Instant,
    has_logged_decline: bool,
}

impl WorkerLoop<'_> {
    async fn work(&mut self, should_stop: &dyn Fn() -> bool) -> Result<(), Error> {
        let client = self.context.client();
        let announcements = client.subscribe(ANNOUNCEMENTS).await;
        let mut announcements = announcements
            .map_err(|cause| Error::host(format!("cannot listen for contests: {cause}")))?;
        (self.tell)(WorkerMessage::Note(format!(
            "worker {} is ready to play {} at a time",
            self.name, self.jobs
        )));
        let (mut tick, mut was_connected) = (interval(TICK), true);
        tick.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !should_stop() {
            let is_connected = client.connection_state() == State::Connected;
            if is_connected != std::mem::replace(&mut was_connected, is_connected) {
                // Silence tells nothing while the server is away.
                self.contests.iter_mut().for_each(|contest| contest.heard = Instant::now());
                (self.tell)(match is_connected {
                    true => WorkerMessage::Note("the server is back".into()),
                    false => WorkerMessage::Warning(
                        "the server is away; the worker goes on trying".into(),
                    ),
                });
            }
            for error in self.server_errors.take() {
                (self.tell)(WorkerMessage::Warning(error));
            }
            let has_room = is_connected && self.playing.len() < self.jobs;
            tokio::select! {
                Some(message) = announcements.next() => match serde_json::from_slice(&message.payload) {
                    Ok(announcement) => self.hear(announcement).await,
                    Err(cause) => (self.tell)(WorkerMessage::Warning(format!("an announcement cannot be read: {cause}"))),
                },
                Some(result) = self.playing.join_next() => self.review(result.ok().flatten()),
                () = sleep_until(self.resume), if has_room => self.take_work().await,
                _ = tick.tick() => if is_connected { self.forget_silent_contests() },
            }
        }
        self.contests.iter().for_each(|contest| contest.session.stop());
        let hand_back = async {
            while self.playing.join_next().await.is_some() {}
            client.flush().await
        };
        // Failing that, the leases run out.
        let _ = timeout(REQUEST_TIMEOUT, hand_back).await;
        Ok(())
    }

    async fn hear(&mut self, announcement: Announcement) {
        let name = &announcement.contest;
        let known =
            self.contests.iter().position(|contest| contest.session.streams.contest == *name);
        let index = match (known, announcement.is_over) {
            (None, true) => return,
            (Some(index), true) => return self.leave(index, "is over"),
            (Some(index), false) => index,
            (None, false) => {
                let games = announcement
                    .rules
                    .iter()
                    .map(|rules| rules["game"].as_str().unwrap_or("?"))
                    .collect::<Vec<_>>()
                    .join(", ");
                (self.tell)(WorkerMessage::Note(format!("contest {name} of {games} has begun")));
                let streams = Streams::new(self.context.clone(), name.clone());
                let session = Arc::new(WorkerSession::new(
                    streams,
                    self.name.clone(),
                    self.settings.clone(),
                    self.registry.clone(),
                ));
                self.contests.push_front(Contest {
                    session,
                    heard: Instant::now(),
                    has_logged_decline: false,
                });
                (self.pause, self.resume) = (Duration::ZERO, Instant::now());
                0
            }
        };
        let Contest { session, heard, has_logged_decline } = &mut self.contests[index];
        *heard = Instant::now();
        session.consider(&announcement);
        if let Some(reason) =
            session.declines().filter(|_| !std::mem::replace(has_logged_decline, true))
        {
            (self.tell)(WorkerMessage::Warning(format!("declining contest {name}: {reason}")));
        }
        let (client, status) = (self.context.client(), to_json(&session.status(self.jobs)));
        // Another is due in a second.
        let _ =
            timeout(TICK, client.publish(session.streams.subject("status"), status.into())).await;
    }

    fn leave(&mut self, index: usize, why: &str) {
        if let Some(Contest { session, .. }) = self.contests.remove(index) {
            session.stop();
            (self.tell)(WorkerMessage::Note(format!("contest {} {why}", session.streams.contest)));
        }
    }

    fn forget_silent_contests(&mut self) {
        if let Some(index) =
            self.contests.iter().position(|contest| contest.heard.elapsed() > GIVE_UP_AFTER)
        {
            let streams = self.contests[index].session.streams.clone();
            tokio::spawn(async move { streams.remove_if_abandoned().await });
            self.leave(index, "has lost its coordinator");
        }
    }

    /// From the first contest that has any, which then goes to the back.
    async fn take_work(&mut self) {
        for _ in 0..self.contests.len() {
            self.contests.rotate_left(1);
            let is_open = |contest: &&Contest| {
                contest.heard.elapsed() < PAUSE_AFTER && contest.session.declines().is_none()
            };
            let Some(Contest { session, .. }) = self.contests.back().filter(is_open) else {
                continue;
            };
            let messages =
                session.fetch((self.jobs - self.playing.len()).div_ceil(self.contests.len())).await;
            if !messages.is_empty() {
                return messages.into_iter().for_each(|message| {
                    drop(self.playing.spawn(Arc::clone(session).serve(message)))
                });
            }
        }
        self.rest();
    }

    /// A worker that fails rests, so that the match's next try is likely to be another's.
    fn review(&mut self, result: Option<BatchResult>) {
        let failure =
            result.into_iter().flat_map(|result| result.fates).find_map(|(id, fate)| match fate {
                MatchStatus::Failed(cause) => {
                    Some(format!("match {id} goes back to its coordinator: {cause}"))
                }
                _ => None,
            });
        match failure {
            Some(warning) => {
                (self.tell)(WorkerMessage::Warning(warning));
                self.pause = PAUSES[1];
                self.rest();
            }
            None => (self.pause, self.resume) = (Duration::ZERO, Instant::now() - TICK),
        }
    }

    fn rest(&mut self) {
        self.pause = (2 * self.pause).clamp(PAUSES[0], PAUSES[1]);
        self.resume = Instant::now() + self.pause;
    }
}
