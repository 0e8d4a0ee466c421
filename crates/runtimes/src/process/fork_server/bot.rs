//! A forked Python process in one seat of a match, and the time that it is charged for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hilltop_engine::calls::{MAX_COMMAND_BYTES, Writer};
use hilltop_engine::{Bot, Fault, FaultKind, HostError, Reply, Request};

use super::connection::{Arrival, Connection};
use super::{ForkServerRequest, Servers, Status};
use crate::bot_log::{BotLog, LOG_BYTES};
use crate::child::CpuAffinity;
use crate::process::line_protocol::failures::Ending;
use crate::process::{START_TIMEOUT, wall_clock_limit};
use crate::runtime::SeatSeeds;
use crate::time_limit::{MeteredBot, TimeUsed};
use crate::{BotOptions, advice};

/// A call that is shorter is never measured. It is also the step in which the system counts time.
const TICK: Duration = Duration::from_millis(10);
/// How often the time of the short calls is added up.
const MEASURE_INTERVAL: Duration = Duration::from_millis(100);
/// On a busy machine a bot may wait so many times as long for a core as it works.
const WAITING_FACTOR: u32 = 4;

/// Why an exchange gave no frame. The process is of no more use.
enum Lost {
    Bot(Fault),
    Host(HostError),
}

impl From<HostError> for Lost {
    fn from(error: HostError) -> Self {
        Self::Host(error)
    }
}

pub(super) struct ForkedBot {
    servers: Arc<Servers>,
    seeds: SeatSeeds,
    options: BotOptions,
    connection: Option<Connection>,
    log: BotLog,
    time_used: TimeUsed,
    /// When the server was last measured, and its processor time then.
    measured: (Instant, Duration),
    /// The processor time that it has had since it started, and the time that its calls account for.
    worked: Duration,
    in_calls: Duration,
    /// Loading it again would only fail in the same way.
    failure_to_load: Option<Fault>,
}

impl ForkedBot {
    pub(super) fn new(servers: Arc<Servers>, seeds: SeatSeeds, options: BotOptions) -> Self {
        let (connection, time_used, worked, in_calls, failure_to_load) = Default::default();
        let (log, measured) = (BotLog::new(LOG_BYTES), (Instant::now(), Duration::ZERO));
        Self {
            servers,
            seeds,
            options,
            connection,
            log,
            time_used,
            measured,
            worked,
            in_calls,
            failure_to_load,
        }
    }

    /// Runs the entry's top level in a fresh process.
    pub(super) fn load(&mut self) -> Result<Reply, HostError> {
        let mut connection = self.servers.take()?;
        let loaded = self.begin(&mut connection);
        let reply = self.reply(connection, loaded, usize::MAX)?;
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
    }

    fn begin(&mut self, connection: &mut Connection) -> Result<Vec<u8>, Lost> {
        // The server's own start is not the bot's time.
        let before = self.time_used;
        let greeting = self.wait(connection, START_TIMEOUT)?;
        let process = str::from_utf8(greeting.get(1..).unwrap_or_default())
            .ok()
            .and_then(|id| id.parse().ok())
            .unwrap_or_default();
        self.status(connection, ForkServerRequest::Begin(process))?;
        (self.time_used, self.worked, self.in_calls) = (before, Duration::ZERO, Duration::ZERO);

        connection
            .send(&Writer::default().text(&self.seeds.next_seed().escape_ascii().to_string()).0);
        let allowance =
            self.options.time_limit.map_or(START_TIMEOUT, |limit| limit.min(START_TIMEOUT));
        let loaded = self.wait(connection, allowance)?;
        connection.affinity = Some(CpuAffinity::new(process));
        Ok(loaded)
    }

    fn call(&mut self, connection: &mut Connection, request: &Request) -> Result<Vec<u8>, Lost> {
        if self.measured.0.elapsed() > MEASURE_INTERVAL {
            self.status(connection, ForkServerRequest::Measure)?;
            if self.worked > self.in_calls + request.allowance + 5 * TICK {
                return Err(self.timeout(connection, "it went on working between its calls".into()));
            }
        }
        if request.allowance.is_zero() {
            return Err(self.timeout(connection, "it has no time left".into()));
        }
        connection.send(request.question.unwrap_or_default());
        self.wait(connection, request.allowance)
    }

    /// Waits for a frame. The bot is charged for processor time and for sleep, but not for waiting for a core.
    fn wait(&mut self, connection: &mut Connection, allowance: Duration) -> Result<Vec<u8>, Lost> {
        let (started, mut asleep, mut worked_before) = (Instant::now(), Duration::ZERO, None);
        let mut ticked = started;
        loop {
            match connection.transfer(TICK, MAX_COMMAND_BYTES, &mut self.log) {
                Arrival::Frame(frame) => {
                    let (waited, worked) =
                        (started.elapsed(), self.worked - worked_before.unwrap_or(self.worked));
                    self.in_calls += waited.max(worked);
                    self.time_used += TimeUsed { counted: asleep, real: waited / WAITING_FACTOR };
                    return Ok(frame);
                }
                Arrival::TooLarge => {
                    let message = format!(
                        "it was ended for sending more than {} MiB",
                        MAX_COMMAND_BYTES >> 20
                    );
                    return Err(Lost::Bot(Fault::new(FaultKind::OutOfMemory, message)));
                }
                Arrival::Closed => return Err(self.closed(connection)),
                Arrival::Nothing if ticked.elapsed() < TICK => continue,
                Arrival::Nothing => {}
            }
            connection.affinity =
                connection.affinity.take().filter(|_| started.elapsed() < 2 * TICK);
            if !self.status(connection, ForkServerRequest::Measure)?.is_awake {
                asleep += ticked.elapsed().min(5 * TICK);
            }
            ticked = Instant::now();
            let worked =
                (self.worked - *worked_before.get_or_insert(self.worked)).saturating_sub(TICK);
            if worked + asleep > allowance || started.elapsed() > wall_clock_limit(allowance) {
                self.time_used.counted += asleep;
                return Err(self.timeout(
                    connection,
                    format!("it took more than {} s", allowance.as_secs_f64()),
                ));
            }
        }
    }

    /// Also charges the bot for the processor time since the last measurement.
    fn status(
        &mut self,
        connection: &mut Connection,
        request: ForkServerRequest,
    ) -> Result<Status, Lost> {
        let status =
            connection.supervise(request, &self.options.forgiven_kills)?.map_err(Lost::Bot)?;
        let more = status.cpu.saturating_sub(self.measured.1);
        self.measured = (Instant::now(), status.cpu);
        self.worked += more;
        self.time_used.counted += more;
        status.ending.map_or(Ok(status), |ending| Err(self.ended(connection, ending)))
    }

    /// Waits a little for the server to say how its process ended.
    fn closed(&mut self, connection: &mut Connection) -> Lost {
        for _ in 0..100 {
            if let Err(lost) = self.status(connection, ForkServerRequest::Measure) {
                return lost;
            }
            std::thread::sleep(TICK / 5);
        }
        Lost::Bot(Fault::new(FaultKind::Crash, "it has closed or written to a pipe of Hilltop's"))
    }

    fn ended(&mut self, connection: &mut Connection, ending: Ending) -> Lost {
        connection.transfer(Duration::ZERO, 0, &mut self.log);
        let log = String::from_utf8_lossy(&connection.tail);
        match ending.was_killed(&log) && self.options.forgiven_kills.forgive() {
            true => Lost::Host(HostError::transient("a bot's program was killed")),
            false => Lost::Bot(ending.fault(&log, self.options.version)),
        }
    }

    /// The fault, with the place at which the bot is, if it says so in time.
    fn timeout(&mut self, connection: &mut Connection, mut message: String) -> Lost {
        const LAST_FRAME: &str = "in <module>\n";
        connection.transfer(Duration::ZERO, 0, &mut self.log);
        connection.tail.clear();
        let _ = connection.supervise(ForkServerRequest::Interrupt, &self.options.forgiven_kills);
        let asked = Instant::now();
        while asked.elapsed() < 20 * TICK && !connection.tail.ends_with(LAST_FRAME.as_bytes()) {
            connection.transfer(TICK, 0, &mut BotLog::new(0));
        }
        let dump = String::from_utf8_lossy(&connection.tail);
        message.extend(dump.lines().filter_map(own_frame).take(10));
        Lost::Bot(Fault::new(FaultKind::Timeout, message).not_reproducible())
    }

    /// Keeps the connection if it is still of use.
    fn reply(
        &mut self,
        connection: Connection,
        frame: Result<Vec<u8>, Lost>,
        max_bytes: usize,
    ) -> Result<Reply, HostError> {
        let mut reply = match frame {
            Ok(frame) => parse(frame, max_bytes),
            Err(Lost::Host(error)) => return Err(error),
            Err(Lost::Bot(fault)) => Reply::failed(fault),
        };
        let survives =
            |fault: &Fault| matches!(fault.kind, FaultKind::Exception | FaultKind::InvalidReply);
        self.connection = reply.failure.as_ref().is_none_or(survives).then_some(connection);
        reply.log = self.log.take();
        Ok(reply)
    }
}

fn parse(mut frame: Vec<u8>, max_bytes: usize) -> Reply {
    let kind = if frame.is_empty() { 0 } else { frame.remove(0) };
    let text = || String::from_utf8_lossy(&frame);
    Reply::failed(match kind {
        b'A' if frame.len() <= max_bytes => return Reply::answered(frame),
        b'A' => Fault::new(
            FaultKind::InvalidReply,
            format!("it is larger than {} MiB", max_bytes >> 20),
        ),
        b'I' => Fault::new(FaultKind::InvalidReply, text()),
        _ if frame.starts_with(b"MemoryError") => Fault::new(FaultKind::OutOfMemory, text()),
        _ => {
            let advice =
                advice::for_sandbox(&text()).map(|advice| format!("\n{}{advice}", advice::HELP));
            Fault::new(FaultKind::Exception, text() + &*advice.unwrap_or_default())
        }
    })
}

/// A line that Python's `faulthandler` wrote, as a line of our stack traces, if it is in the entry's code.
fn own_frame(line: &str) -> Option<String> {
    let (path, rest) = line.trim_start().strip_prefix("File \"")?.split_once("\", line ")?;
    let (line, function) = rest.split_once(" in ")?;
    let file = path.split_once("/entry/").map_or(path, |(_, file)| file);
    (!file.starts_with(['/', '<']) && file != "fork_server.py")
        .then(|| format!("\n    at {function} ({file}:{line})"))
}

impl Bot for ForkedBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        if let Some(failure) = &self.failure_to_load {
            return Ok(Reply::failed(failure.clone()));
        }
        let loading = if self.connection.is_none() { self.load()? } else { Reply::default() };
        let Some(mut connection) = self.connection.take().filter(|_| loading.failure.is_none())
        else {
            return Ok(loading);
        };
        let frame = self.call(&mut connection, request);
        let mut reply = self.reply(connection, frame, request.answer_size)?;
        reply.log.splice(..0, loading.log);
        Ok(reply)
    }
}

impl MeteredBot for ForkedBot {
    fn time_used(&self) -> TimeUsed {
        self.time_used
    }
}

impl Drop for ForkedBot {
    fn drop(&mut self) {
        self.connection
            .take()
            .into_iter()
            .for_each(|connection| self.servers.give_back(connection));
    }
}
