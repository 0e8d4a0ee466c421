//! The standings at one moment. Each form of them is written once, by the first visitor who wants it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use axum::body::Bytes;
use hilltop_contest::{League, Report, Standing};
use hilltop_engine::GameInfo;
use hilltop_site::Results;
use hilltop_site::text::{TextFormat, write_standings};
use serde::{Deserialize, Serialize};

use crate::records::Event;
use crate::routes::entry_address;

/// The scheduler alone writes to it.
pub(crate) type SharedLeague = Arc<RwLock<League>>;

pub(crate) fn read(league: &SharedLeague) -> RwLockReadGuard<'_, League> {
    league.read().unwrap_or_else(PoisonError::into_inner)
}

/// How far a version that is on the hill has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    /// There are too few entries for a match.
    Unopposed,
    Playing,
    Placed,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    Json,
    Table,
    Csv,
    Markdown,
}

pub(crate) struct Snapshot {
    pub(crate) report: Report,
    /// It may have gone on since the report.
    pub(crate) league: SharedLeague,
    /// Of the entries that it was made from.
    pub(crate) revision: u64,
    /// Rises with each snapshot, even across a restart.
    pub(crate) serial: i64,
    pub(crate) is_closed: bool,
    /// By name, each active entry's version and its stage.
    pub(crate) stages: HashMap<String, (u32, Stage)>,
    /// The latest first.
    pub(crate) events: Vec<Event>,
    texts: [OnceLock<Bytes>; 4],
    tables: [OnceLock<String>; 2],
}

impl Snapshot {
    pub(crate) fn new(report: Report, league: SharedLeague) -> Self {
        let (revision, is_closed, stages, events, texts, tables) = Default::default();
        let serial = jiff::Timestamp::now().as_microsecond();
        Self { report, league, revision, serial, is_closed, stages, events, texts, tables }
    }

    pub(crate) fn league(&self) -> RwLockReadGuard<'_, League> {
        read(&self.league)
    }

    pub(crate) fn pending(&self) -> u64 {
        self.report.hill.as_ref().map_or(0, |hill| hill.pending)
    }

    pub(crate) fn is_final(&self) -> bool {
        self.report.hill.as_ref().is_some_and(|hill| hill.is_final)
    }

    pub(crate) fn standing(&self, name: &str) -> Option<&Standing> {
        self.report.standings.iter().find(|row| row.name == name)
    }

    pub(crate) fn text(&self, game: &GameInfo, format: Format) -> Bytes {
        let write = || {
            let mut text = Vec::new();
            let mut table = |format| write_standings(game, &self.report, format, &mut text);
            let written = match format {
                Format::Table => table(TextFormat::Table),
                Format::Csv => table(TextFormat::Csv),
                Format::Markdown => table(TextFormat::Markdown),
                Format::Json => serde_json::to_writer(&mut text, &self.report).map_err(Into::into),
            };
            written.expect("a hill's report is all in memory");
            text.into()
        };
        self.texts[format as usize].get_or_init(write).clone()
    }

    pub(crate) fn standings_html(&self, game: &GameInfo) -> &str {
        self.tables[0].get_or_init(|| self.results(game).only_standings().to_string())
    }

    pub(crate) fn head_to_head_html(&self, game: &GameInfo) -> &str {
        self.tables[1].get_or_init(|| self.results(game).only_head_to_head().to_string())
    }

    fn results<'a>(&'a self, game: &'a GameInfo) -> Results<'a> {
        Results::new(game, &self.report).with_entry_pages(entry_address)
    }
}
