//! The points of a plain sweep.

use super::template::Template;

const MAX_POINTS: u64 = 2000;
/// A real number takes both its ends, and each tenth between them.
const MAX_REAL_VALUES: u64 = 11;

/// Every combination of evenly spread values, as many as `most` allows. The error is the fewest that would do.
pub(super) fn grid(template: &Template, most: u64) -> Result<Vec<Vec<f64>>, u64> {
    let counts = |each: u64| {
        template
            .each_mark()
            .map(move |mark| each.min(mark.count().map_or(MAX_REAL_VALUES, |count| count as u64)))
    };
    let size = |each| counts(each).fold(1, u64::saturating_mul);
    let each = (2..=MAX_POINTS).take_while(|&each| size(each) <= most.min(MAX_POINTS)).last();
    let mut points = vec![Vec::new()];
    for (mark, count) in template.each_mark().zip(counts(each.ok_or(size(2))?)) {
        let value = |step: u64| {
            let value = mark.low + (mark.high - mark.low) * step as f64 / (count - 1) as f64;
            mark.value_at(mark.position_of(value))
        };
        points = points
            .iter()
            .flat_map(|point| (0..count).map(move |step| [&point[..], &[value(step)]].concat()))
            .collect();
    }
    Ok(points)
}

pub(super) fn is_too_large(points: u64) -> bool {
    points > MAX_POINTS
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Entry;

    use super::*;

    #[test]
    fn a_grid_has_both_ends_and_as_much_between_as_fits() {
        let entry = Entry::new("a", "py", "a = 1 # tune 1..2\nb = 0.0 # tune 0..1");
        let template = Template::new(&entry, "a").unwrap();
        let expected = [[1.0, 0.0], [1.0, 0.5], [1.0, 1.0], [2.0, 0.0], [2.0, 0.5], [2.0, 1.0]];
        assert_eq!(grid(&template, 7), Ok(expected.map(Vec::from).into()));
        assert_eq!(grid(&template, 999).unwrap().len(), 22);
        assert_eq!(grid(&template, 3), Err(4));
    }
}
