//! Holds the crates to the layers in `docs/architecture.md`.

use std::process::Command;

use serde_json::Value;

/// The crates that `name` may use. A crate that is not listed is a game.
fn may_depend_on(name: &str, games: &[&str]) -> Vec<String> {
    let allowed = match name {
        "auction" | "python" => return vec!["hilltop".into()],
        "engine" | "credits" => vec![],
        "import" => vec!["credits", "engine"],
        "runner" => [&["engine", "replay", "runtimes"], games].concat(),
        "contest" => vec!["credits", "engine", "replay", "runner", "tournament"],
        "search" => vec!["contest", "engine", "runner"],
        "site" => vec!["contest", "engine", "replay", "runner"],
        "web" => vec!["contest", "engine", "replay", "site"],
        "workbench" | "hill" => vec!["contest", "engine", "replay", "runner", "site", "web"],
        "cluster" => vec!["engine", "runner"],
        "hilltop" => [LAYERS, games].concat(),
        _ => vec!["engine"],
    };
    allowed.into_iter().map(|name| format!("hilltop-{name}")).collect()
}

const LAYERS: &[&str] = &[
    "auction",
    "python",
    "credits",
    "engine",
    "runtimes",
    "replay",
    "import",
    "tournament",
    "runner",
    "contest",
    "search",
    "site",
    "web",
    "workbench",
    "hill",
    "cluster",
    "hilltop",
];

#[test]
fn crates_depend_only_on_the_layers_below() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let short: Vec<_> = packages
        .iter()
        .map(|package| package["name"].as_str().unwrap().trim_start_matches("hilltop-"))
        .collect();
    let games: Vec<_> = short.iter().copied().filter(|name| !LAYERS.contains(name)).collect();
    // One more is the crate of script games.
    assert_eq!(games.len(), crate::support::games().len() + 1);

    for (package, name) in packages.iter().zip(&short) {
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        for dependency in dependencies.filter(|dependency| dependency["kind"] != "dev") {
            let used = dependency["name"].as_str().unwrap().to_owned();
            let is_ours = used.starts_with("hilltop");
            assert!(
                !is_ours || may_depend_on(name, &games).contains(&used),
                "{name} may not use {used}"
            );
            let is_async = ["cluster", "web", "workbench", "hill", "hilltop"].contains(name);
            assert!(used != "tokio" || is_async, "{name} may not use tokio");
        }
    }
}

/// Below the top, only the file that keeps the released `GAMES` may name a game's crate.
#[test]
fn no_other_file_knows_a_game() {
    let files = walkdir::WalkDir::new("..").into_iter().flatten().map(|item| item.into_path());
    let sources = files.filter(|path| path.iter().nth(2) == Some("src".as_ref()) && path.is_file());
    let names_a_game = |path: &std::path::PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        text.lines().any(|line| line.contains("::GAME") && !line.trim_start().starts_with("//"))
    };
    let mut found =
        Vec::from_iter(sources.filter(names_a_game).map(|path| path.display().to_string()));
    found.sort();
    assert_eq!(found, ["../hilltop/src/arena.rs", "../runner/src/built_in.rs"]);
}
