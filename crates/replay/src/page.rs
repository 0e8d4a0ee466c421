//! A replay as one web page that needs no network.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use hilltop_engine::text::{decode, edition_label};
use hilltop_engine::{Asset, Entry, GameInfo, assets, digest};
use serde_json::{Map, Value, json};

use crate::Replay;

/// The colours and controls that all of Hilltop's pages share.
pub const THEME: &str = include_str!("../viewer/theme.css");

/// The module `viewer/dom.js`, which builds elements safely.
pub const DOM: &str = include_str!("../viewer/dom.js");

/// What every page that Hilltop writes begins with, so that it knows which it may write over.
pub const GENERATOR: &str = "<!doctype html><!-- Hilltop -->";

const VIEWER: &[Asset] = assets!("viewer":
    "chart.js", "dom.js", "faults.js", "film.js", "keys.js", "legend.js", "link.js", "main.js", "palette.js",
    "player.js", "reader.js", "remarks.js", "sources.js", "theme.js", "timeline.js", "transport.js",
    "viewer.css",
);

/// Whether a page shows the bots' sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sources {
    /// It shows none.
    Omitted,
    /// It has a button that shows them.
    Included,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct Page<'a> {
    title: &'a str,
    matchup: String,
    /// The address of the results, and the words beside the link to them.
    caption: Option<(&'a str, &'a str)>,
    nonce: u64,
    style: String,
    game_style: String,
    imports: String,
    facts: String,
    film: String,
}

impl Replay {
    /// `game` is the one that [`Self::game`] names.
    pub fn page(&self, game: &GameInfo, sources: Sources) -> String {
        self.render(game, sources, None)
    }

    /// As [`Self::page`], with a `caption` and a link to the `index.html` beside it.
    pub fn site_page(&self, game: &GameInfo, sources: Sources, caption: &str) -> String {
        self.render(game, sources, Some(("index.html", caption)))
    }

    /// As [`Self::page`], with a link to the results at `address`.
    pub fn linked_page(&self, game: &GameInfo, sources: Sources, address: &str) -> String {
        self.render(game, sources, Some((address, "")))
    }

    fn render(&self, game: &GameInfo, sources: Sources, caption: Option<(&str, &str)>) -> String {
        let header = &self.header;
        let seats = header.seats.iter().zip(&header.outcome.scores).zip(&header.outcome.faults);
        let seats = seats.map(|((entry, score), faults)| {
            let files = (sources == Sources::Included).then(|| files(entry));
            json!({"name": entry.name(), "score": score, "faults": faults.total(), "files": files})
        });
        let seats: Vec<_> = seats.collect();
        let facts = json!({"id": header.id, "rules": header.rules, "edition": edition_label(header.rules.edition()), "seed": header.seed, "seats": seats});
        let facts = script_text(&facts);
        let imports = modules("viewer", VIEWER).chain(modules("game", game.renderer));
        let page = Page {
            title: game.title,
            caption,
            matchup: matchup(&header.seats),
            // No name or log can hold a hash of itself, so none can pass for one of our scripts.
            nonce: digest(&[facts.as_bytes(), &self.frames].concat()),
            style: styles(VIEWER),
            game_style: styles(game.renderer),
            imports: script_text(&json!({"imports": Map::from_iter(imports)})),
            facts,
            film: BASE64_STANDARD.encode(&self.frames),
        };
        page.to_string()
    }
}

fn matchup(seats: &[Entry]) -> String {
    match seats.len() {
        ..=3 => seats.iter().map(Entry::name).collect::<Vec<_>>().join(" v "),
        count => format!("{count} entries"),
    }
}

/// Each file's name, and its text if it has any.
fn files(entry: &Entry) -> Vec<(&str, Option<String>)> {
    let files = entry.parts().map(|(path, bytes)| {
        let text = decode(bytes).ok().map(|decoded| decoded.text);
        (if path.is_empty() { entry.file_name() } else { path }, text)
    });
    files.collect()
}

fn modules(scope: &str, assets: &[Asset]) -> impl Iterator<Item = (String, Value)> {
    assets.iter().filter(|asset| asset.name.ends_with(".js")).map(move |Asset { name, text }| {
        let address = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        (format!("{scope}/{name}"), address.into())
    })
}

fn styles(assets: &[Asset]) -> String {
    assets.iter().filter(|asset| asset.name.ends_with(".css")).map(|asset| asset.text).collect()
}

/// JSON that cannot end the script element that holds it.
fn script_text(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
