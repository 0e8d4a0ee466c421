//! A hill of Worker Wars under load. Its backlog is filled with coin tosses, and all that is timed is really played.

#[expect(dead_code)]
mod common;

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use hilltop::engine::{HostError, MatchSpec, Outcome, Rules};
use hilltop_hill::{Follow, Hill, Options};
use hilltop_runner::{Activity, Executor, Finished, Played};
use serde_json::{Value, json};

use crate::common::{hilltop, judge, median};

const READERS: usize = 50;
const READING: Duration = Duration::from_secs(20);
const PAGES: [&str; 6] =
    ["/", "/entries/Bot17", "/head-to-head", "/", "/history", "/api/standings"];
const VERSIONS: usize = 90;

fn source(number: usize) -> String {
    let examples = hilltop_workerwars::GAME.info().examples;
    format!("{}\n// {number}", examples[number % examples.len()].source)
}

#[derive(Default)]
struct CoinTosses(VecDeque<Finished>);

impl Executor for CoinTosses {
    fn capacity(&self) -> usize {
        1000
    }

    fn submit(&mut self, spec: MatchSpec) -> Result<(), HostError> {
        let first = f64::from(spec.id().to_bytes()[0] % 2);
        let outcome = Outcome::new([first, 1.0 - first], vec![Default::default(); 2], true);
        let mut played = Played::new(outcome.with_figure("turns", 100), Default::default());
        played.times = vec![Duration::from_millis(2); 2];
        self.0.push_back((spec.id(), Ok(played)));
        Ok(())
    }

    fn next(&mut self, _: Duration) -> Result<Option<Finished>, HostError> {
        Ok(self.0.pop_front())
    }

    fn activity(&mut self) -> Activity {
        Activity::default()
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().new_agent()
}

fn get(url: &str) -> Result<Value> {
    Ok(serde_json::from_reader(agent().get(url).call()?.body_mut().as_reader())?)
}

/// Makes the file of a hill that owes no match.
fn fill(database: &Path, entries: usize, rounds: u32) -> Result<()> {
    let (folder, game) = (tempfile::tempdir()?, hilltop_workerwars::GAME);
    (0..entries).try_for_each(|number| {
        fs::write(folder.path().join(format!("Bot{number}.js")), source(number))
    })?;
    let (registry, rules) =
        (hilltop::Arena::new().registry().clone(), Rules::new(game.info(), None, &[])?);
    let mut options = Options::new(registry, rules, database.into(), "127.0.0.1:0".parse()?);
    (options.rounds, options.max_rounds) = (Some(rounds), Some(rounds));
    options.follow = Some(Follow::new(folder.path().into()));
    options.executor = Some(Box::new(|_| Ok(Box::new(CoinTosses::default()))));
    let (hill, asked) = (Hill::open(options)?, Cell::new(Instant::now()));
    let health = format!("http://{}/health", hill.address());
    let is_due =
        || asked.get().elapsed().as_secs() > 0 && asked.replace(Instant::now()) < Instant::now();
    Ok(hill.serve(|| is_due() && get(&health).is_ok_and(|health| health["pending"] == 0))?)
}

struct Running {
    process: Child,
    url: String,
    tokens: Vec<String>,
    submitted: usize,
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Running {
    /// With the seconds until it gave its standings.
    fn start(database: &Path, rounds: u32) -> Result<(Self, f64)> {
        let (started, mut greeting) = (Instant::now(), String::new());
        let mut command = hilltop(&format!(
            "hill workerwars --port 0 --rounds {rounds} --max-rounds {rounds} --db"
        ));
        let mut process =
            command.arg(database).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        BufReader::new(process.stdout.take().context("no output")?).read_line(&mut greeting)?;
        let url = greeting
            .split(' ')
            .next_back()
            .unwrap_or_default()
            .trim_end_matches(['/', '\n'])
            .into();
        let hill = Self { process, url, tokens: Vec::new(), submitted: 0 };
        ensure!(
            get(&format!("{}/api/standings", hill.url))?["pending"] == 0,
            "the hill has lost matches"
        );
        Ok((hill, started.elapsed().as_secs_f64()))
    }

    /// Submits a version of one of three entries, and gives the seconds until it has a place, and until it has had its rounds.
    fn submit(&mut self) -> Result<[f64; 2]> {
        let (agent, entry) = (agent(), self.submitted % 3);
        let name = format!("New{}x{entry}", self.process.id());
        if self.tokens.len() == entry {
            let account = json!({"name": name, "password": "correct horse"}).to_string();
            let mut joined = agent
                .post(format!("{}/api/accounts", self.url))
                .content_type("application/json")
                .send(account)?;
            let joined: Value = serde_json::from_reader(joined.body_mut().as_reader())?;
            self.tokens.push(joined["token"].as_str().context("no token")?.into());
        }
        let (started, mut placed) = (Instant::now(), None);
        let request = agent.post(format!("{}/api/entries?file={name}.js", self.url));
        request
            .header("authorization", format!("Bearer {}", self.tokens[entry]))
            .send(source(10_000 + self.submitted))?;
        let version =
            format!("{}/api/entries/{name}/versions/{}", self.url, self.submitted / 3 + 1);
        self.submitted += 1;
        loop {
            let (version, seconds) = (get(&version)?, started.elapsed().as_secs_f64());
            placed = placed.or(version["place"].is_number().then_some(seconds));
            if version["status"] != "playing" {
                return Ok([placed.context("it has no place")?, seconds]);
            }
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Of the server and all its children, with shared pages counted once.
    fn megabytes(&self) -> f64 {
        let all = procfs::process::all_processes().into_iter().flatten().flatten();
        let own = all.filter(|process| {
            process
                .stat()
                .is_ok_and(|stat| [stat.pid, stat.ppid].contains(&(self.process.id() as i32)))
        });
        let sizes = own.filter_map(|process| {
            process
                .smaps_rollup()
                .ok()?
                .memory_map_rollup
                .0
                .first()?
                .extension
                .map
                .get("Pss")
                .copied()
        });
        sizes.sum::<u64>() as f64 / 1e6
    }

    /// Has readers ask for `pages` with no pause, while versions are submitted. Gives the 99th percentile in
    /// milliseconds, the pages in a second, and the most memory.
    fn read_while_playing(&mut self, pages: &[&str]) -> Result<[f64; 3]> {
        let (url, is_over, started) = (self.url.clone(), AtomicBool::new(false), Instant::now());
        let read = |first: usize| {
            let (agent, mut times) = (agent(), Vec::new());
            for page in pages.iter().cycle().skip(first).take_while(|_| started.elapsed() < READING)
            {
                let asked = Instant::now();
                std::io::copy(
                    &mut agent.get(format!("{url}{page}")).call()?.body_mut().as_reader(),
                    &mut std::io::sink(),
                )?;
                times.push(asked.elapsed().as_secs_f64() * 1e3);
            }
            is_over.store(true, Relaxed);
            anyhow::Ok(times)
        };
        let (mut times, mut megabytes) = (Vec::new(), 0.0f64);
        thread::scope(|scope| {
            let readers =
                Vec::from_iter((0..READERS).map(|first| scope.spawn(move || read(first))));
            while !is_over.load(Relaxed) && started.elapsed() < READING {
                self.submit()?;
                megabytes = megabytes.max(self.megabytes());
            }
            readers.into_iter().try_for_each(|reader| {
                reader.join().expect("a reader does not panic").map(|own| times.extend(own))
            })
        })?;
        times.sort_by(f64::total_cmp);
        Ok([times[times.len() * 99 / 100], times.len() as f64 / READING.as_secs_f64(), megabytes])
    }
}

fn large_hill(database: &Path) -> Result<bool> {
    fill(database, 300, 12)?;
    let began = Instant::now();
    let count = "SELECT count(*) FROM matches WHERE json_valid(scores) AND json_valid(seats)";
    let stored: u64 =
        rusqlite::Connection::open(database)?.query_row(count, [], |row| row.get(0))?;
    let (scan, restarts) = (
        began.elapsed().as_secs_f64(),
        [(); 3].map(|()| Running::start(database, 12).map(|(_, seconds)| seconds)),
    );
    let restart = median(restarts.into_iter().collect::<Result<Vec<_>>>()?);
    println!(
        "300 entries, {stored} matches; a restart takes {:.1} times as long as SQLite alone takes to read them",
        restart / scan
    );
    let mut is_met = judge("seconds to restart", restart, ..5.0);

    let (mut hill, _) = Running::start(database, 12)?;
    let [provisional, whole] = hill.submit()?;
    is_met &= judge("seconds to a provisional place", provisional, ..15.0);
    println!("seconds until it has had its 12 rounds: {whole:.1}");
    drop(hill);

    // With fewer rounds, each further submission is quicker to wait for.
    let (mut hill, _) = Running::start(database, 1)?;
    let [baseline, ..] = hill.read_while_playing(&["/assets/hill.css"])?;
    let [slowest, rate, mut most] = hill.read_while_playing(&PAGES)?;
    println!(
        "{READERS} readers get {rate:.0} pages a second; their 99th percentile is {:.1} times a fixed file's",
        slowest / baseline
    );
    is_met &= judge("milliseconds for a page, at the 99th percentile", slowest, ..100.0);
    let sizes = (0..VERSIONS)
        .map(|_| hill.submit().map(|_| hill.megabytes()))
        .collect::<Result<Vec<_>>>()?;
    let thirds =
        Vec::from_iter(sizes.chunks(VERSIONS / 3).map(|third| median(third.iter().copied())));
    most = sizes.into_iter().fold(most, f64::max);
    println!("MB in each third of {VERSIONS} further submissions: {thirds:.0?}");
    Ok(is_met
        & judge("most MB", most, ..300.0)
        & judge("the last third over the second", thirds[2] / thirds[1], ..1.05))
}

fn submission_seconds(database: &Path, entries: usize) -> Result<f64> {
    // Three places are left for the newcomers, so that nobody retires.
    fill(database, entries - 3, 1)?;
    let (mut hill, _) = Running::start(database, 1)?;
    let seconds = median((0..8).map(|_| Ok(hill.submit()?[1])).collect::<Result<Vec<_>>>()?);
    println!(
        "{entries} entries: {seconds:.2} s from a submission to the end of its round, in {:.0} MB",
        hill.megabytes()
    );
    Ok(seconds)
}

fn main() -> Result<ExitCode> {
    hilltop::serve_if_child();
    let folder = tempfile::tempdir()?;
    let is_met = large_hill(&folder.path().join("large.db"))?;
    let [few, many] = [200, 2000]
        .map(|entries| submission_seconds(&folder.path().join(format!("{entries}.db")), entries));
    let is_met =
        is_met & judge("the cost at 2,000 entries over that at 200", many? / few?, ..=10.0);
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
