//! One entry's page: how it does, against whom, and why.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, State};
use hilltop_contest::{Group, League, MatchReport, Record, Report, Standing};
use hilltop_engine::Fault;
use hilltop_web::html;

use super::Shared;
use super::entries::{PLACES_LISTED, VERSIONS_LISTED};
use super::pages::{Layout, time};
use crate::app::App;
use crate::auth::Visitor;
use crate::error::Result;
use crate::records::{HillEntry, Place, State as EntryState, Version};
use crate::snapshot::{Snapshot, Stage};

const MAX_LOSSES: usize = 9;
const MAX_LOSSES_EACH: usize = 3;
const MAX_FAULTS: usize = 3;
const MAX_UPSETS: usize = 8;
/// Of one group's matches, so many of the latest are searched.
const MAX_SEARCHED: usize = 60;
/// A rival is pointed out if it takes this much more of the points than it should, and that is so many standard errors.
const MIN_SHORTFALL: f64 = 0.1;
const MIN_ERRORS: f64 = 1.5;

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage<'a> {
    layout: Layout<'a>,
    snapshot: &'a Snapshot,
    report: &'a Report,
    entry: &'a HillEntry,
    /// It may be an earlier version's, while the latest waits for its batch.
    standing: Option<&'a Standing>,
    stage: Option<Stage>,
    may_read: bool,
    may_change: bool,
    versions: Vec<Version>,
    chart: Option<Chart>,
    results: Results<'a>,
}

#[derive(Default)]
struct Results<'a> {
    /// In the order of the standings.
    rivals: Vec<Rival<'a>>,
    upsets: Vec<Rival<'a>>,
    losses: Vec<MatchReport>,
    /// Each match with the entry's first fault in it, and that fault's turn.
    faults: Vec<(MatchReport, u32, Fault)>,
}

#[derive(Clone)]
struct Rival<'a> {
    standing: &'a Standing,
    record: Record,
    /// The share of the points that the two entries' places suggest.
    expected: f64,
}

impl Rival<'_> {
    fn share(&self) -> f64 {
        self.record.points() / f64::from(self.record.matches())
    }

    /// In standard errors, if it is large enough to matter.
    fn shortfall(&self) -> f64 {
        let error =
            (self.expected * (1.0 - self.expected) / f64::from(self.record.matches())).sqrt();
        Some(self.expected - self.share())
            .filter(|&gap| gap >= MIN_SHORTFALL)
            .map_or(0.0, |gap| gap / error)
    }
}

/// With no ratings, all that the places say is that the higher should take at least half.
fn expected_share(own: &Standing, rival: &Standing) -> f64 {
    match own.rating.zip(rival.rating) {
        Some((own, theirs)) => 1.0 / (1.0 + 10f64.powf(f64::from(theirs - own) / 400.0)),
        None if own.place < rival.place => 0.5,
        None => 0.0,
    }
}

impl<'a> Results<'a> {
    fn of(app: &App, league: &League, report: &'a Report, own: &Standing) -> Result<Self> {
        let Some(member) = league.member(&own.name) else { return Ok(Self::default()) };
        let groups = league.groups().iter().filter(|group| group.members().contains(&member));
        let mut groups = Vec::from_iter(groups);
        let mut records = HashMap::<&str, Record>::new();
        for (other, record) in groups.iter().flat_map(|group| group.records(member)) {
            *records.entry(league.members()[other].entry.name()).or_default() += record;
        }
        let rivals = Vec::from_iter(report.standings.iter().filter_map(|standing| {
            let record = *records.get(&*standing.name).filter(|record| record.matches() > 0)?;
            Some(Rival { standing, record, expected: expected_share(own, standing) })
        }));
        let mut upsets =
            Vec::from_iter(rivals.iter().filter(|rival| rival.shortfall() >= MIN_ERRORS).cloned());
        upsets.sort_by(|a, b| b.shortfall().total_cmp(&a.shortfall()));
        upsets.truncate(MAX_UPSETS);

        let search = |group| league.results(&app.reader, group).take(MAX_SEARCHED);
        let (mut faults, mut losses) = (Vec::new(), Vec::new());
        for group in groups.iter().filter(|group| group.has_faults(member)).take(MAX_FAULTS) {
            let first_fault = |played: MatchReport| {
                let seat = played.seats.iter().position(|name| *name == own.name)?;
                played.faults[seat].first.clone().map(|(turn, fault)| (played, turn, fault))
            };
            faults.extend(
                search(group).find_map(|played| played.map(first_fault).transpose()).transpose()?,
            );
        }
        // The losses that say most are those to rivals that it should beat.
        let lost =
            |group: &Group| group.records(member).map(|(_, record)| record.losses).sum::<u32>();
        let is_upset = |group: &Group| {
            group.members().iter().any(|&other| {
                upsets
                    .iter()
                    .any(|rival| rival.standing.name == league.members()[other].entry.name())
            })
        };
        groups.retain(|group| lost(group) > 0);
        groups.sort_by_cached_key(|group| std::cmp::Reverse((is_upset(group), lost(group))));
        let each = (MAX_LOSSES / groups.len().max(1)).clamp(1, MAX_LOSSES_EACH);
        for group in groups.iter().take(MAX_LOSSES) {
            let is_loss =
                |played: &MatchReport| played.lead_of(&own.name).is_some_and(|lead| lead < 0.0);
            for played in
                search(group).filter(|played| played.as_ref().map_or(true, is_loss)).take(each)
            {
                losses.push(played?);
            }
        }
        Ok(Self { rivals, upsets, losses, faults })
    }
}

/// The place after each change, from left to right, in per cent of the plot.
struct Chart {
    line: String,
    /// Where each version had its first place.
    versions: Vec<(f64, f64, Place)>,
    worst: usize,
    since: i64,
}

impl Chart {
    fn new(mut places: Vec<Place>) -> Option<Self> {
        places.reverse();
        let (since, worst) =
            (places.first()?.at, places.iter().map(|place| place.place).max()?.max(2));
        let (mut line, mut versions) = (String::new(), Vec::<(_, _, Place)>::new());
        for (step, &place) in places.iter().enumerate() {
            let x = |step| (1e4 * step as f64 / places.len() as f64).round() / 100.0;
            let y = (1e4 * (place.place - 1) as f64 / (worst - 1) as f64).round() / 100.0;
            line += &format!("{},{y} {},{y} ", x(step), x(step + 1));
            if versions.last().is_none_or(|(_, _, last)| last.version != place.version) {
                versions.push((x(step), y, place));
            }
        }
        Some(Self { line, versions, worst, since })
    }
}

pub(super) async fn page(State(app): Shared, visitor: Visitor, Path(name): Path<String>) -> Result {
    app.reading(move |app| {
        let (snapshot, entry) = (app.snapshot(), app.database.entry(&name)?);
        let (report, is_active) = (&snapshot.report, entry.state == EntryState::Active);
        let standing = snapshot.standing(&entry.name).filter(|_| is_active);
        let results =
            standing.map(|own| Results::of(app, &snapshot.league(), report, own)).transpose()?;
        Ok(html(EntryPage {
            layout: Layout { app, visitor: &visitor, tab: "" },
            snapshot: &snapshot,
            report,
            standing,
            stage: snapshot.stages.get(&entry.name).map(|&(_, stage)| stage).filter(|_| is_active),
            may_read: visitor.may_read(app, &entry),
            may_change: visitor.owns(&entry) && !snapshot.is_closed,
            versions: app.database.versions(&entry, entry.version, VERSIONS_LISTED)?,
            chart: Chart::new(app.database.places(&entry, PLACES_LISTED)?),
            results: results.unwrap_or_default(),
            entry: &entry,
        })?)
    })
    .await
}
