//! Keeps the record as the standings change: who is placed, who has moved, who is king, and who must retire.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use hilltop_contest::{League, Previous, Report, Standing};
use serde_json::{Value, json};

use super::Roster;
use crate::error::Result;
use crate::records::{Database, EventKind, HillEntry, Place, now};

/// While entries neither come nor go, places are noted no more often than this.
const NOTE_EVERY: i64 = 600;
const MOVEMENT_LASTS: i64 = 24 * 3600;

#[derive(Default)]
pub(super) struct Chronicle {
    /// By entry: its last two places, the latest first.
    places: HashMap<i64, Vec<Place>>,
    king: Option<String>,
    noted_at: i64,
    /// Whether entries have come or gone since then.
    pub(super) has_news: bool,
}

/// It is `null` for a version whose every match is void.
fn standing_json(report: &Report, standing: Option<&Standing>) -> Value {
    let mut json = json!(standing);
    json.as_object_mut()
        .map(|fields| fields.insert("entries".into(), report.standings.len().into()));
    json
}

impl Chronicle {
    pub(super) fn new(database: &Database) -> Result<Self> {
        let king =
            database.events(Some(EventKind::King), None, 1)?.pop().and_then(|event| event.entry);
        Ok(Self { king, has_news: true, ..Self::default() })
    }

    /// `report` is the `league`'s.
    pub(super) fn update(
        &mut self,
        database: &Database,
        roster: &mut Roster,
        league: &League,
        report: &Report,
    ) -> Result<()> {
        for (listed, _) in &roster.entries {
            if let Entry::Vacant(unread) = self.places.entry(listed.number) {
                unread.insert(database.places(listed, 2)?);
            }
        }
        let rows =
            HashMap::<_, _>::from_iter(report.standings.iter().map(|row| (row.name.as_str(), row)));
        let done = league
            .members()
            .iter()
            .zip(roster.progress(league))
            .filter(|(_, progress)| *progress == Some(true));
        let done = done
            .filter_map(|(member, _)| roster.current(member.entry.name(), Some(member.version)));
        let newly_placed = Vec::from_iter(done.filter(|listed| !listed.is_placed));

        let (mut standings, mut events) = (Vec::new(), Vec::new());
        for &listed in &newly_placed {
            let row = rows.get(listed.name.as_str()).copied();
            let place = row.map_or("has no place, as all its matches are void".into(), |row| {
                format!("takes place {} of {}", row.place, report.standings.len())
            });
            standings.push((listed, standing_json(report, row)));
            events.push((
                EventKind::Placed,
                Some(&*listed.name),
                format!("Version {} of {} {place}.", listed.version, listed.name),
            ));
        }
        self.has_news |= !newly_placed.is_empty();
        let is_due = (self.has_news && report.complete) || now() - self.noted_at >= NOTE_EVERY;
        let (mut places, mut leaders) = (Vec::new(), Vec::new());
        for row in &report.standings {
            let Some(listed) = roster.current(&row.name, row.version) else { continue };
            let is_new = newly_placed.iter().any(|new| new.number == listed.number);
            let last = self.places[&listed.number].first().map(|last| (last.version, last.place));
            if (is_new || (is_due && listed.is_placed)) && last != Some((listed.version, row.place))
            {
                places
                    .push((listed, Place { version: listed.version, place: row.place, at: now() }));
            }
            leaders.extend(
                (is_due && row.place == 1 && (is_new || listed.is_placed)).then_some(listed),
            );
        }
        // A tie leaves the king where it is.
        let king = leaders
            .first()
            .filter(|_| leaders.iter().all(|leader| Some(&leader.name) != self.king.as_ref()));
        events.extend(king.map(|king| {
            (
                EventKind::King,
                Some(&*king.name),
                format!(
                    "{} by {} is king of the hill, with version {}.",
                    king.name, king.owner, king.version
                ),
            )
        }));
        database.add_history(&standings, &places, &events)?;

        self.king = king.map(|king| king.name.clone()).or(self.king.take());
        for (listed, place) in places {
            let last = self.places[&listed.number].first().copied();
            self.places.insert(listed.number, [place].into_iter().chain(last).collect());
        }
        if is_due {
            (self.noted_at, self.has_news) = (now(), !report.complete);
        }
        Vec::from_iter(newly_placed.into_iter().map(|listed| listed.name.clone()))
            .iter()
            .for_each(|name| roster.mark_placed(name));
        Ok(())
    }

    /// Where each entry was before it last moved. One that has only just had its first place is left out, and so is new.
    pub(super) fn previous(&self, roster: &Roster, report: &Report) -> Previous {
        let before = |row: &Standing| {
            let places = roster.get(&row.name).and_then(|listed| self.places.get(&listed.number));
            let place = match places.map(Vec::as_slice) {
                Some([last, ..]) if last.place != row.place => last.place,
                Some([last, earlier @ ..]) if now() - last.at < MOVEMENT_LASTS => {
                    earlier.first()?.place
                }
                Some([]) => return None,
                _ => row.place,
            };
            Some((row.name.clone(), place))
        };
        Previous::of_places(BTreeMap::from_iter(report.standings.iter().filter_map(before)))
    }
}

/// The entries that may retire, the worst first, each with its standing.
pub(super) fn worst_first<'a>(roster: &'a Roster, report: &Report) -> Vec<(&'a HillEntry, Value)> {
    let unranked = report
        .hill
        .iter()
        .flat_map(|hill| &hill.waiting)
        .filter_map(|name| Some((roster.get(name)?, None)));
    // Of those that tie, the challenger goes.
    let mut ranked = Vec::from_iter(
        report
            .standings
            .iter()
            .filter_map(|row| Some((roster.current(&row.name, row.version)?, Some(row)))),
    );
    ranked.sort_by_key(|(listed, row)| {
        std::cmp::Reverse((row.map(|row| row.place), listed.sequence))
    });
    let free = unranked.chain(ranked).filter(|(listed, _)| listed.is_placed && !listed.is_pinned);
    free.map(|(listed, row)| (listed, standing_json(report, row))).collect()
}
