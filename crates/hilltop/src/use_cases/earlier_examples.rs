//! Keeps the examples of a later release out of a contest that was stored before them.

use hilltop_contest::{ALL_EXAMPLES, Entrant, Plan, example_origin};
use hilltop_engine::Game;

use crate::{Contest, EntrySource, Error, Setup, Store};

/// If the contest that `plan` resumes has all the examples of an earlier release and no later one, this takes the
/// later ones out of the plan, and gives their names. One that the setup names for itself stays.
pub(super) fn keep_stored_field(
    store: &Store,
    game: &dyn Game,
    setup: &Setup,
    plan: &mut Plan,
) -> Result<Vec<String>, Error> {
    let is_given = |reference: &str| {
        let is_it = |path: &std::path::Path| path.as_os_str().eq_ignore_ascii_case(reference);
        setup.entries.iter().any(|source| matches!(source, EntrySource::Path(path) if is_it(path)))
    };
    let counts = game.earlier_example_counts();
    if counts.is_empty() || !(setup.entries.is_empty() || is_given(ALL_EXAMPLES)) {
        return Ok(Vec::new());
    }
    let contests = store.contests(Some(plan.rules.game()))?;
    let resumed = contests
        .into_iter()
        .filter_map(|number| Contest::stored(store, Some(number)).ok())
        .find(|stored| {
            stored.rules().plays_like(&plan.rules.clone().at_revision(stored.rules().revision()))
                && plan.seed.as_ref().is_none_or(|seed| seed.text() == stored.seed().text())
        });
    let (examples, played) =
        (game.example_entries(), resumed.as_ref().map_or(&[][..], Contest::entrants));
    let origins = Vec::from_iter(examples.iter().map(|example| example_origin(example.name())));
    let has_played = Vec::from_iter(examples.iter().map(|example| {
        played.iter().any(|entrant| entrant.entry.content_hash() == example.content_hash())
    }));
    let was_all = |&&count: &&usize| {
        has_played.iter().enumerate().all(|(place, &has)| has == (place < count))
    };
    let Some(&count) = counts.iter().find(was_all) else { return Ok(Vec::new()) };

    let is_later = |entrant: &mut Entrant| {
        origins.iter().skip(count).any(|origin| *origin == entrant.origin && !is_given(origin))
    };
    Ok(plan.entrants.extract_if(.., is_later).map(|entrant| entrant.entry.name().into()).collect())
}
