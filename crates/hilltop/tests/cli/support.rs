//! A scratch folder in which to run the binary.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use assert_cmd::Command;
use hilltop::engine::Game;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn empty() -> Self {
        Self::with(&[])
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// `line` is split as a shell would split it.
    pub(crate) fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hilltop"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        run(self.command(line))
    }

    /// Starts `line` with its output piped.
    pub(crate) fn start(&self, line: &str) -> Running {
        Running(self.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    pub(crate) fn database(&self, name: &str) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(name)).unwrap()
    }

    /// How many matches the database `name` holds, if it has been created.
    pub(crate) fn stored_matches(&self, name: &str) -> Option<u64> {
        let database = self.path(name).exists().then(|| self.database(name))?;
        database.query_row("SELECT count(*) FROM matches", [], |row| row.get(0)).ok()
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).ok()).unwrap()
    }
}

pub(crate) fn run(command: std::process::Command) -> Ran {
    let output = Command::from_std(command).timeout(Duration::from_secs(600)).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        status: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")),
        stdout,
        stderr,
    }
}

/// A process that is killed when this is dropped.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn interrupt(&self) {
        let process = rustix::process::Pid::from_child(&self.0);
        rustix::process::kill_process(process, rustix::process::Signal::INT).unwrap();
    }

    pub(crate) fn finish(mut self) -> Ran {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ran { status: self.0.wait().unwrap().code().unwrap_or(-1), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Ran {
    /// The standard output of a command that succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// The standard error of a command that refused its input, and so printed no results.
    #[track_caller]
    pub(crate) fn refused(self) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        self.stderr
    }
}

/// The row of the entry `name` in a report's standings.
#[track_caller]
pub(crate) fn standing<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut rows = report["standings"].as_array().unwrap().iter();
    rows.find(|row| row["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {}", report["standings"]))
}

#[track_caller]
pub(crate) fn score(report: &Value, name: &str) -> f64 {
    standing(report, name)["score"].as_f64().unwrap()
}

pub(crate) fn names(report: &Value) -> Vec<&str> {
    report["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect()
}

/// Polls until `look` finds something.
#[track_caller]
pub(crate) fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        match look() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("it did not happen in two minutes")
}

/// All the descendants of a process, each with the clock ticks that it has run for.
#[cfg(target_os = "linux")]
pub(crate) fn children_of(parent: u32) -> Vec<(u32, u64)> {
    let all =
        procfs::process::all_processes().unwrap().filter_map(|process| process.ok()?.stat().ok());
    let children: Vec<_> = all
        .filter(|stat| stat.ppid as u32 == parent)
        .map(|stat| (stat.pid as u32, stat.utime))
        .collect();
    children.iter().flat_map(|&child| [vec![child], children_of(child.0)].concat()).collect()
}

#[cfg(target_os = "linux")]
pub(crate) fn has_ended(process: u32) -> bool {
    procfs::process::Process::new(process as i32)
        .and_then(|process| process.stat())
        .map_or(true, |stat| stat.state == 'Z')
}

/// Whether `line` runs. If not, the test is skipped, which CI does not allow.
pub(crate) fn has_tool(line: &[&str]) -> bool {
    let found = std::process::Command::new(line[0])
        .args(&line[1..])
        .output()
        .is_ok_and(|output| output.status.success());
    assert!(found || std::env::var_os("CI").is_none(), "`{}` does not run", line.join(" "));
    if !found {
        // Written directly, as the test harness hides what a passing test prints.
        let notice = format!("skipped a test, as `{}` does not run\n", line.join(" "));
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

impl Folder {
    /// Runs `new` for a C bot, puts `source` in its place if given, and builds it as `new` says.
    /// False if the test has to be skipped.
    pub(crate) fn build_c(&self, game: &str, name: &str, source: Option<&str>) -> bool {
        if !has_tool(&[
            "clang",
            "--target=wasm32-wasi",
            "-fsyntax-only",
            "-include",
            "stdlib.h",
            "-xc",
            "/dev/null",
        ]) {
            return false;
        }
        let advice = self.run(&format!("new {game} {name} --lang c")).ok();
        source.into_iter().for_each(|source| self.write(&format!("{name}.c"), source));
        let line = format!("{} -Wall -Wextra -Werror", advice.lines().nth(1).unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &line])
                .current_dir(self.path(""))
                .status()
                .unwrap()
                .success()
        );
        true
    }
}

/// How often the entry `name` had each kind of fault, as in "crash 1, timeout 3".
pub(crate) fn fault_kinds(report: &Value, name: &str) -> String {
    let kinds = standing(report, name)["fault_kinds"].as_object().into_iter().flatten();
    kinds.map(|(kind, count)| format!("{kind} {count}")).collect::<Vec<_>>().join(", ")
}

pub(crate) fn games() -> Vec<&'static dyn Game> {
    hilltop::Arena::new().registry().iter().collect()
}

/// The program of `examples/auction`, which `cargo test` builds for the whole workspace.
pub(crate) fn auction() -> Option<String> {
    let program = PathBuf::from(env!("CARGO_BIN_EXE_hilltop")).with_file_name("auction");
    Some(program.display().to_string()).filter(|program| has_tool(&[program, "--version"]))
}

/// The examples of the first release, for tests that pin a contest.
pub(crate) const FIRST_CODEBOTS: &str = "example:Pebble example:Wanderer example:Turret example:Medic example:Hunter example:Hypnotist example:Spore";
pub(crate) const FIRST_WORKERS: &str =
    "example:Drunkard example:Sentry example:Avenger example:Duellist";
