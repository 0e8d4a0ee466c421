//! Games whose rules are a host's script.

mod audit;
mod bad_input;
mod bot_forms;
mod contests;
mod faults;
mod programs;
mod python;
mod referee_api;

use serde_json::Value;

use crate::support::{Folder, has_tool};

/// A folder with the game `g`. `settings` is its `game.toml`, and `referee` a file's name and text.
fn game(settings: &str, referee: (&str, &str), others: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(others);
    folder.write("g/game.toml", settings);
    folder.write(&format!("g/{}", referee.0), referee.1);
    folder
}

fn has_python() -> bool {
    has_tool(&["python3", "-V"])
}

impl Folder {
    /// Plays one match of `g`, and gives the lines that its referee has logged after a `>`.
    #[track_caller]
    fn referee_log(&self, arguments: &str) -> Vec<String> {
        let ran = self.run(&format!("play g {arguments} --seed 1"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stderr.lines().filter_map(|line| Some(line.split_once("logs: > ")?.1.into())).collect()
    }

    /// The JSON of a command that ends with status 1.
    #[track_caller]
    fn failed_json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --format json"));
        assert_eq!(ran.status, 1, "{}{}", ran.stdout, ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }
}

fn example(name: &str) -> String {
    shlex::try_quote(crate::manual::root().join("examples").join(name).to_str().unwrap())
        .unwrap()
        .into()
}
