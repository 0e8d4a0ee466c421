//! Matches in which Python plays some of the seats, one after another.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hilltop::engine::{Frames, GameInfo, MatchSpec};
use hilltop::{Error, InteractiveMatch, Step};
use pyo3::prelude::*;

use crate::errors::{InputError, exception};
use crate::output::{Output, to_json};

/// How long Ctrl-C may go unnoticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A seat, its notices and its question.
type SeatRequest = (usize, Vec<String>, Option<Vec<u8>>);

#[pyclass(module = "hilltop_arena._native")]
pub(crate) struct Environment {
    /// The lock is never contended, but a Python object has to be `Sync`. `None` once it is closed.
    open: Mutex<Option<Open>>,
    game: &'static GameInfo,
    /// A copy that `fork` has made has none of its threads, and must leave its bots alone.
    process: u32,
    /// Those that Python has yet to take.
    frames: Frames,
    #[pyo3(get)]
    names: Vec<String>,
    #[pyo3(get)]
    seats: usize,
    /// As JSON.
    #[pyo3(get)]
    rules: String,
}

struct Open {
    playing: Option<(MatchSpec, InteractiveMatch)>,
    ready: hilltop::Environment,
}

impl Environment {
    pub(crate) fn new(game: &'static GameInfo, ready: hilltop::Environment) -> Self {
        Self {
            game,
            process: std::process::id(),
            frames: Frames::default(),
            names: ready.names().map(Into::into).collect(),
            seats: ready.seats(),
            rules: to_json(ready.rules()),
            open: Mutex::new(Some(Open { playing: None, ready })),
        }
    }

    fn open(&mut self) -> PyResult<&mut Open> {
        if self.process != std::process::id() {
            return Err(InputError::new_err(
                "this environment was made in another process; make it in the one that uses it",
            ));
        }
        let open = self.open.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut();
        open.ok_or_else(|| InputError::new_err("the environment is closed"))
    }

    fn take_open(&mut self) -> Option<Open> {
        let open = self.open.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        if self.process == std::process::id() {
            return open;
        }
        std::mem::forget(open);
        None
    }
}

fn no_match() -> PyErr {
    InputError::new_err("no match is being played; call reset() first")
}

#[pymethods]
impl Environment {
    fn start(
        &mut self,
        py: Python,
        seed: &str,
        lineup: Vec<usize>,
        is_recorded: bool,
    ) -> PyResult<()> {
        self.frames = Frames::default();
        let open = self.open()?;
        py.detach(|| {
            open.playing = None;
            open.ready.start(seed, &lineup, is_recorded).map(|started| open.playing = Some(started))
        })
        .map_err(exception)
    }

    fn answer(&mut self, answers: Vec<Vec<u8>>) -> PyResult<()> {
        self.open()?.playing.as_mut().ok_or_else(no_match)?.1.answer(answers).map_err(exception)
    }

    /// With the requests come the results, once the match is over.
    fn wait(&mut self, py: Python) -> PyResult<(Vec<SeatRequest>, Option<Output>)> {
        let (game, open) = (self.game, self.open()?);
        let (spec, playing) = open.playing.as_mut().ok_or_else(no_match)?;
        let Step { requests, frames, end, .. } = loop {
            match py.detach(|| playing.wait(POLL_INTERVAL)) {
                Ok(Some(step)) => break step,
                Ok(None) => py.check_signals()?,
                Err(cause) => return Err(exception(Error::in_match(spec, cause))),
            }
        };
        let results = end.map(|(played, replay)| open.ready.results(spec, played, replay));
        let output = results.transpose().map_err(exception)?.map(|results| {
            open.playing = None;
            Output::of_match(game, results, &[])
        });
        if !frames.scene.is_null() {
            self.frames.scene = frames.scene;
        }
        self.frames.frames.extend(frames.frames);
        let requests = requests.into_iter().map(|one| (one.seat, one.notices, one.question));
        Ok((requests.collect(), output))
    }

    /// The scene as JSON, and the frames since the last call.
    fn take_frames(&mut self) -> (String, Vec<Vec<u8>>) {
        (
            to_json(&self.frames.scene),
            self.frames.frames.drain(..).map(|frame| frame.bytes).collect(),
        )
    }

    fn close(&mut self, py: Python) {
        let open = self.take_open();
        py.detach(|| drop(open));
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        self.take_open();
    }
}
