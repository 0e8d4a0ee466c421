//! A search's best score as it went, drawn in text.

use std::io::{self, Write};

use hilltop_contest::short_score;

use crate::CurvePoint;

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const STEPS_IN_A_ROW: usize = BARS.len() - 1;

/// The rows from the top, and the least and the most that they show. Each column has the latest score at its time.
fn draw(curve: &[CurvePoint], width: usize, height: usize) -> (Vec<String>, [f64; 2]) {
    let total = curve.last().map_or(0, |point| point.matches);
    let scores = Vec::from_iter((1..=width as u64).filter_map(|column| {
        let reached = curve.partition_point(|point| point.matches <= total * column / width as u64);
        curve.get(reached.saturating_sub(1)).map(|point| point.score)
    }));
    let ends =
        [f64::min, f64::max].map(|pick| scores.iter().copied().reduce(pick).unwrap_or_default());
    let steps = |score: f64| {
        1 + ((score - ends[0]) / (ends[1] - ends[0]) * (height * STEPS_IN_A_ROW - 1) as f64).round()
            as usize
    };
    let bar = |score: f64, row: usize| {
        BARS[steps(score).saturating_sub(row * STEPS_IN_A_ROW).min(STEPS_IN_A_ROW)]
    };
    (
        (0..height)
            .rev()
            .map(|row| scores.iter().map(|&score| bar(score, row)).collect())
            .collect(),
        ends,
    )
}

/// For the progress bar.
pub(crate) fn sparkline(curve: &[CurvePoint]) -> String {
    let latest = curve.last().map(|point| {
        format!("best {} {}", short_score(point.score), draw(curve, 16, 1).0.concat())
    });
    latest.unwrap_or_default()
}

pub(crate) fn print(title: &str, curve: &[CurvePoint], out: &mut dyn Write) -> io::Result<()> {
    const WIDTH: usize = 60;
    let [_, .., last] = curve else { return Ok(()) };
    let (rows, ends) = draw(curve, WIDTH, 6);
    let [least, most] = ends.map(short_score);
    let margin = least.len().max(most.len());
    writeln!(out, "{title}\n")?;
    for (number, row) in rows.iter().enumerate() {
        let label = if number + 1 == rows.len() {
            &*least
        } else if number == 0 && most != least {
            &*most
        } else {
            ""
        };
        writeln!(out, "{}", format!("{label:>margin$} │{row}").trim_end())?;
    }
    writeln!(out, "{:margin$}  0{:>2$}\n", "", format!("{} matches", last.matches), WIDTH - 1)
}
