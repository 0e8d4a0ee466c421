//! Each function begins one use case, and gives its [`Job`].

use std::collections::BTreeMap;
use std::path::PathBuf;

use hilltop::{Agent, CompareOptions, PlayOptions, RunOptions, TuneOptions, printed};
use pyo3::prelude::*;

use crate::environment::Environment;
use crate::job::Job;
use crate::output::Output;
use crate::request::{GivenEntry, Request};

#[pyfunction]
pub(crate) fn games(request: Request, names: Vec<String>) -> PyResult<Job> {
    Job::start(move |_| {
        Ok(Output::new(&printed::games_json(&request.arena()?.games(&names)?), String::new()))
    })
}

#[pyfunction]
pub(crate) fn check(request: Request) -> PyResult<Job> {
    Job::start(move |_| {
        let arena = request.arena()?;
        let checked = arena.check(&request.setup(&arena)?)?;
        // Two entries with one name are no diagnostic of either.
        checked.playable()?;
        let findings = checked.submissions.iter().flat_map(|entry| {
            entry.diagnostics.iter().map(|found| found.render(&entry.file, false) + "\n\n")
        });
        Ok(Output::new(&printed::check_json(&checked), findings.collect()))
    })
}

#[pyfunction]
pub(crate) fn play(request: Request, is_recorded: bool) -> PyResult<Job> {
    Job::start(move |observer| {
        let arena = request.arena()?;
        let options = PlayOptions::new().replay(is_recorded).observer(observer);
        let results = arena.play(&request.setup(&arena)?, options)?;
        let game = arena.registry().game_of(&results.report.rules)?.info();
        Ok(Output::of_match(game, results, &observer.remarks))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct RunArguments {
    rounds: Option<u32>,
    db: Option<PathBuf>,
    until_settled: bool,
    margin: Option<f64>,
    skip_invalid: bool,
    keep_last_good: bool,
    title: Option<String>,
    times: bool,
}

#[pyfunction]
pub(crate) fn run(request: Request, given: RunArguments) -> PyResult<Job> {
    Job::start(move |observer| {
        let arena = request.arena()?;
        let mut options = RunOptions::new()
            .skip_invalid(given.skip_invalid)
            .keep_last_good(given.keep_last_good)
            .observer(observer);
        options = given.rounds.into_iter().fold(options, RunOptions::rounds);
        options = given.db.into_iter().fold(options, RunOptions::database);
        options = given.title.into_iter().fold(options, RunOptions::title);
        if given.until_settled {
            options = options.until_settled(given.margin);
        }
        let mut report = arena.run(&request.setup(&arena)?, options)?.report;
        if given.times {
            report.show_times();
        }
        Ok(Output::of_report(arena.registry().game_of(&report.rules)?.info(), report))
    })
}

#[pyfunction]
pub(crate) fn compare(
    request: Request,
    old: GivenEntry,
    new: GivenEntry,
    rounds: Option<u32>,
    margin: Option<f64>,
) -> PyResult<Job> {
    Job::start(move |observer| {
        let arena = request.arena()?;
        let mut options = CompareOptions::new().observer(observer);
        options = rounds.into_iter().fold(options, CompareOptions::rounds);
        options = margin.into_iter().fold(options, CompareOptions::margin);
        let (old, new) = (request.source(&arena, &old)?, request.source(&arena, &new)?);
        let found = arena.compare(&request.setup(&arena)?, old, new, options)?;
        let game = arena.registry().game_of(&found.rules)?.info();
        Ok(Output::new(&found, printed::comparison_text(game, &found)))
    })
}

#[pyfunction]
pub(crate) fn tune(
    request: Request,
    entry: GivenEntry,
    matches: u64,
    is_grid: bool,
    checkpoint: Option<PathBuf>,
) -> PyResult<Job> {
    Job::start(move |observer| {
        let arena = request.arena()?;
        let options = TuneOptions::new(matches).grid(is_grid).observer(observer);
        let options = checkpoint.into_iter().fold(options, TuneOptions::checkpoint);
        let found =
            arena.tune(&request.setup(&arena)?, request.source(&arena, &entry)?, options)?;
        let game = arena.registry().game_of(&found.rules)?.info();
        let mut output = Output::new(&found, printed::tuning_text(game, &found));
        output.entry = Some(found.entry);
        Ok(output)
    })
}

#[pyfunction]
pub(crate) fn environment(
    request: Request,
    agents: Vec<(String, BTreeMap<String, String>)>,
) -> PyResult<Job> {
    let agents = Vec::from_iter(agents.iter().map(|(name, declared)| {
        declared.iter().fold(Agent::new(name), |agent, (key, value)| agent.declare(key, value))
    }));
    Job::start(move |observer| {
        let arena = request.arena()?;
        let ready = arena.environment(&request.setup(&arena)?, &agents, Some(observer))?;
        Ok(Environment::new(arena.registry().game_of(ready.rules())?.info(), ready))
    })
}
