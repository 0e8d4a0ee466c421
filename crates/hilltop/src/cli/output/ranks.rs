//! A match's result, as cgarena and psyleague read it.

use std::io::{self, Write};

use hilltop_engine::Outcome;
use serde_json::{Map, Value, json};

use crate::Report;
use crate::cli::output::json;

/// By seat. A rank is the number of seats that did better, and an error is 1 after any fault.
pub(crate) fn print(report: &Report, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let Outcome { scores, faults, figures, .. } = outcome;
    let ranks = scores.iter().map(|own| {
        scores
            .iter()
            .filter(|&other| if report.lowest_wins { other < own } else { other > own })
            .count()
    });
    // Values are text: cgarena refuses a number, and psyleague cuts off its fraction.
    let (mut attributes, mut player_data, mut test_data) = (Vec::new(), Vec::new(), Map::new());
    for (seat, (score, faults)) in scores.iter().zip(faults).enumerate() {
        let (exact, faults) = (json!(score).to_string(), faults.total().to_string());
        attributes.push(attribute("score", Some(seat), &exact));
        attributes.push(attribute("faults", Some(seat), &faults));
        // psyleague's table comes from its own file, where only whole numbers survive.
        let scaled = ((score.0 * 1000.0).round() as i64).to_string();
        // `score` was released as a number, and stays one.
        player_data.push(
            json!({"score": score, "exact_score": exact, "score_x1000": scaled, "faults": faults}),
        );
    }
    for (name, figure) in figures {
        attributes.push(attribute(name, None, &figure.to_string()));
        test_data.insert(name.clone(), figure.to_string().into());
    }
    test_data.insert("seed".into(), report.seed.clone().into());
    let result = json!({
        "ranks": ranks.collect::<Vec<_>>(),
        "errors": faults.iter().map(|seat| u8::from(seat.total() > 0)).collect::<Vec<_>>(),
        "test_data": test_data,
        "player_data": player_data,
        "attributes": attributes,
    });
    json::print_line(&result, out)
}

/// One with no seat is about the whole match.
fn attribute(name: &str, seat: Option<usize>, value: &str) -> Value {
    json!({"name": name, "player": seat, "value": value})
}
