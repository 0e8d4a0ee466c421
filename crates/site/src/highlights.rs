//! Picks the few matches of a contest that are most worth watching.

use hilltop_contest::{Error, MatchReport, Report};

/// A match that is worth watching.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Highlight {
    /// Why it was picked.
    pub caption: String,
    /// The match.
    pub played: MatchReport,
}

/// At most three different matches.
pub fn highlights(report: &Report) -> Result<Vec<Highlight>, Error> {
    let Some(leader) = report.standings.first().map(|row| &row.name) else { return Ok(Vec::new()) };
    let second = report.standings.get(1).map_or(leader, |row| &row.name);
    // For each caption, the match with the most merit so far.
    let mut picks: [Option<(f64, MatchReport)>; 3] = Default::default();
    for played in report.matches.iter() {
        let played = played?;
        let lead = played.lead_of(leader);
        let gap = played
            .score_of(leader)
            .zip(played.score_of(second))
            .map(|(one, other)| (one - other).abs());
        let merits = [lead, lead.map(|lead| -lead), gap.map(|gap| -gap)];
        for (pick, merit) in picks.iter_mut().zip(merits) {
            if let Some(merit) =
                merit.filter(|merit| pick.as_ref().is_none_or(|(most, _)| merit > most))
            {
                *pick = Some((merit, played.clone()));
            }
        }
    }
    let captions = [
        format!("{leader} at its best"),
        format!("{leader} at its worst"),
        format!("{leader} and {second} at their closest"),
    ];
    let mut chosen: Vec<Highlight> = Vec::new();
    for (caption, pick) in captions.into_iter().zip(picks) {
        let pick =
            pick.filter(|(_, played)| chosen.iter().all(|other| other.played.id != played.id));
        chosen.extend(pick.map(|(_, played)| Highlight { caption, played }));
    }
    Ok(chosen)
}
