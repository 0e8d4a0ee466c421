//! What a use case gives, in the forms that `results.py` offers.

use std::fmt::Display;

use hilltop::engine::{GameInfo, Remark};
use hilltop::{Arena, Entry, Report, Sources, printed};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{InputError, InternalError};

#[derive(Default)]
#[pyclass(module = "hilltop_arena._native")]
pub(crate) struct Output {
    #[pyo3(get)]
    json: String,
    #[pyo3(get)]
    text: String,
    /// A match's remarks, as JSON.
    #[pyo3(get)]
    log: String,
    report: Option<(&'static GameInfo, Report)>,
    pub(crate) replay: Option<Replay>,
    pub(crate) entry: Option<Entry>,
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the command line prints the same value")
}

impl Output {
    pub(crate) fn new(value: &impl Serialize, text: String) -> Self {
        Self { json: to_json(value), text, ..Self::default() }
    }

    pub(crate) fn of_report(game: &'static GameInfo, report: Report) -> Self {
        let output = Self::new(&report, printed::report_text(game, &report));
        Self { report: Some((game, report)), ..output }
    }

    pub(crate) fn of_match(
        game: &'static GameInfo,
        results: hilltop::MatchResults,
        remarks: &[Remark],
    ) -> Self {
        let replay = results.replay.map(|replay| Replay { game, replay });
        Self { log: to_json(&remarks), replay, ..Self::of_report(game, results.report) }
    }
}

#[pymethods]
impl Output {
    fn page(&self, py: Python) -> String {
        let page = self
            .report
            .as_ref()
            .map(|(game, report)| py.detach(|| printed::report_page(game, report)));
        page.unwrap_or_default()
    }

    fn take_replay(&mut self) -> Option<Replay> {
        self.replay.take()
    }

    /// The entry's name, its extension, and its files by path. A lone file's path is empty.
    fn entry(&self) -> Option<(&str, &str, Files<'_>)> {
        self.entry.as_ref().map(|entry| (entry.name(), entry.extension(), entry.parts().collect()))
    }
}

type Files<'a> = Vec<(&'a str, &'a [u8])>;

#[pyclass(frozen, module = "hilltop_arena._native")]
pub(crate) struct Replay {
    game: &'static GameInfo,
    replay: hilltop::Replay,
}

#[pymethods]
impl Replay {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        let refusal = |cause: &dyn Display| InputError::new_err(cause.to_string());
        let replay = hilltop::Replay::from_bytes(bytes).map_err(|cause| refusal(&cause))?;
        let arena = Arena::new();
        let game = match replay.game_files() {
            Some(files) => arena.registry().load(files).map_err(|cause| refusal(&cause)),
            None => arena.registry().find(replay.game()).map_err(|cause| refusal(&cause)),
        };
        Ok(Self { game: game?.info(), replay })
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.replay.to_bytes())
            .map_err(|error| InternalError::new_err(error.to_string()))
    }

    fn page(&self, py: Python, has_sources: bool) -> String {
        let sources = if has_sources { Sources::Included } else { Sources::Omitted };
        py.detach(|| self.replay.page(self.game, sources))
    }
}
