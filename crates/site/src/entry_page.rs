//! One entry's page of the results site.

use askama::Template;
use hilltop_contest::{Error, Record, Report, Standing};
use hilltop_engine::{GameInfo, digest};

use crate::Highlight;

const MAX_NAME_IN_ADDRESS: usize = 40;

/// The file name of an entry's page. It stays the same from one contest to the next.
pub fn entry_address(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric).take(MAX_NAME_IN_ADDRESS);
    // Names may differ only in case, or in letters that are left out.
    format!(
        "entry-{}-{:08x}.html",
        String::from_iter(letters).to_lowercase(),
        digest(name.as_bytes()) as u32
    )
}

/// For each row of the standings, its best match and, if that is another, its worst.
pub fn entry_highlights(report: &Report) -> Result<Vec<Vec<Highlight>>, Error> {
    let rows = std::collections::HashMap::<_, _>::from_iter(
        report.standings.iter().map(|row| row.name.as_str()).zip(0..),
    );
    let mut ends: Vec<[Option<(f64, Highlight)>; 2]> = vec![Default::default(); rows.len()];
    for played in report.matches.iter() {
        let played = played?;
        for (name, lead) in played.seats.iter().zip(played.leads()) {
            let Some(&row) = rows.get(name.as_str()) else { continue };
            for (end, (merit, word)) in ends[row].iter_mut().zip([(lead, "best"), (-lead, "worst")])
            {
                if end.as_ref().is_none_or(|(most, _)| merit > *most) {
                    *end = Some((
                        merit,
                        Highlight {
                            caption: format!("{name} at its {word}"),
                            played: played.clone(),
                        },
                    ));
                }
            }
        }
    }
    let distinct = |ends: [Option<(f64, Highlight)>; 2]| {
        let mut found = Vec::from_iter(ends.into_iter().flatten().map(|(_, highlight)| highlight));
        found.dedup_by_key(|highlight| highlight.played.id);
        found
    };
    Ok(ends.into_iter().map(distinct).collect())
}

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage<'a> {
    game: &'a GameInfo,
    report: &'a Report,
    entry: &'a Standing,
    rivals: Vec<(&'a Standing, Record)>,
    replays: &'a [(String, Highlight)],
}

/// Each of `replays` is the address of a page, and the match that it shows.
pub fn entry_page(
    game: &GameInfo,
    report: &Report,
    entry: &Standing,
    replays: &[(String, Highlight)],
) -> String {
    let met = report.head_to_head.iter().filter_map(|pair| match &entry.name {
        name if *name == pair.entry => Some((pair.opponent.as_str(), pair.record)),
        name => (*name == pair.opponent).then(|| (pair.entry.as_str(), pair.record.reversed())),
    });
    let rivals = met.filter_map(|(name, record)| {
        Some((report.standings.iter().find(|row| row.name == name)?, record))
    });
    EntryPage { game, report, entry, rivals: rivals.collect(), replays }.to_string()
}
