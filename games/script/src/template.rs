//! What `hilltop init` writes.

/// What `--lang` takes. The first is the default.
pub const TEMPLATE_LANGUAGES: [&str; 2] = ["js", "python"];

macro_rules! files {
    ($folder:literal: $($path:literal),+) => {
        [$(($path, include_str!(concat!("../template/", $folder, "/", $path)))),+]
    };
}

/// The paths and the texts of a game that already plays. `None` for an unknown `language`.
pub fn template(language: &str) -> Option<[(&'static str, &'static str); 6]> {
    Some(match language {
        "js" => {
            files!("js": "game.toml", "referee.js", "README.md", "bots/Rocky.js", "bots/Counter.js", "hilltop.d.ts")
        }
        "python" => {
            files!("python": "game.toml", "referee.py", "README.md", "bots/Rocky.py", "bots/Counter.py", "hilltop.pyi")
        }
        _ => return None,
    })
}
