//! Holds the crates to the layers in `docs/architecture.md`.

use std::process::Command;

use serde_json::Value;

/// The crates that `name` may use. A crate that is not listed is a game.
fn may_depend_on(name: &str, games: &[&str]) -> Vec<String> {
    let allowed = match name {
        "engine" => vec![],
        "runner" => [&["engine", "replay", "runtimes"], games].concat(),
        "contest" => vec!["engine", "import", "replay", "runner", "tournament"],
        "site" => vec!["contest", "engine", "replay", "runner"],
        "workbench" => vec!["contest", "engine", "replay", "runner", "site"],
        "cluster" => vec!["engine", "runner"],
        "hilltop" => LAYERS.into(),
        _ => vec!["engine"],
    };
    allowed.into_iter().map(|name| format!("hilltop-{name}")).collect()
}

const LAYERS: &[&str] = &[
    "engine",
    "runtimes",
    "replay",
    "import",
    "tournament",
    "runner",
    "contest",
    "site",
    "workbench",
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
    assert_eq!(games.len(), hilltop_runner::GAMES.len());

    for (package, name) in packages.iter().zip(&short) {
        for dependency in package["dependencies"].as_array().unwrap() {
            let used = dependency["name"].as_str().unwrap().to_owned();
            let is_ours = used.starts_with("hilltop");
            assert!(
                !is_ours || may_depend_on(name, &games).contains(&used),
                "{name} may not use {used}"
            );
            let is_async = ["cluster", "workbench", "hilltop"].contains(name);
            assert!(used != "tokio" || is_async, "{name} may not use tokio");
        }
    }
}
