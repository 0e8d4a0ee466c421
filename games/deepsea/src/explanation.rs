//! A batch and its answer, animal by animal, as an author would read them.

use hilltop_engine::Batches;

use crate::creature::{Action, Decision};
use crate::geometry::Step;
use crate::json_lines::{Question, read_question};

pub(crate) fn explain(message: &[u8], answer: &[u8]) -> Vec<hilltop_engine::Decision> {
    let Question { call, size, sight, animals, .. } = read_question(message);
    let explained =
        animals.into_iter().enumerate().map(|(index, (id, z, age, counter, blind, cells))| {
            let facts =
                format!("{call}: size {size}, z {z}, age {age}, counter {counter}, blind {blind}");
            let byte = answer.get(index).filter(|&&byte| byte != Batches::UNANSWERED);
            let input = format!("{facts}\n{}", layers(cells, sight.into()));
            hilltop_engine::Decision::new(Some(id), input, byte.map(|&byte| format_decision(byte)))
        });
    explained.collect()
}

/// Side by side from the lowest, each with north at the top, and water as a dot.
fn layers(cells: &str, sight: usize) -> String {
    let side = 2 * sight + 1;
    let line = |column: &dyn Fn(usize) -> String| {
        let columns = (0..side).map(|layer| format!("{:1$}", column(layer), 2 * side + 2));
        columns.collect::<String>().trim_end().to_owned()
    };
    let row = |y: usize, layer: usize| {
        let letters = cells[(layer * side + y) * side..][..side].chars();
        letters.flat_map(|letter| [if letter == ' ' { '.' } else { letter }, ' ']).collect()
    };
    let heading = line(&|layer| format!("dz {}", layer as isize - sight as isize));
    let rows = (0..side).rev().map(|y| line(&|layer| row(y, layer)));
    [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn format_decision(byte: u8) -> String {
    let Some(Decision { step, action }) = Decision::from_byte(byte) else {
        return "not a decision".into();
    };
    let [dx, dy, dz] = step.offsets();
    match (step, action) {
        (Step::STAY, Action::Rock) => "STAY".into(),
        (Step::STAY, Action::Breed) => "BREED".into(),
        _ => format!("move({dx}, {dy}, {dz}, {})", format!("{action:?}").to_uppercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn north_is_at_the_top_and_the_lowest_layer_on_the_left() {
        let cells = format!("N{}S{}Q", " ".repeat(12), " ".repeat(12));
        let expected = [
            "dz -1   dz 0    dz 1",
            ". . .   . . .   . . Q",
            ". . .   . S .   . . .",
            "N . .   . . .   . . .",
        ];
        assert_eq!(layers(&cells, 1), expected.join("\n"));
        assert_eq!(
            [13, 94, 41, 200].map(format_decision),
            ["STAY", "BREED", "move(1, 0, 0, PAPER)", "not a decision"]
        );
    }
}
