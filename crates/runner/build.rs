//! Makes the list of games from this crate's dependencies, so that one line adds a game.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const NOT_GAMES: [&str; 3] = ["engine", "replay", "runtimes"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let manifest: toml::Table = fs::read_to_string("Cargo.toml")?.parse()?;
    let mut games = String::new();
    for (name, dependency) in
        manifest["dependencies"].as_table().ok_or("there are no dependencies")?
    {
        if name.strip_prefix("hilltop-").is_some_and(|name| !NOT_GAMES.contains(&name)) {
            if dependency.get("optional").and_then(toml::Value::as_bool) == Some(true) {
                games += &format!("#[cfg(feature = {name:?})] ");
            }
            games += &format!("{}::GAME, ", name.replace('-', "_"));
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("games.rs"), format!("&[{games}]"))?)
}
