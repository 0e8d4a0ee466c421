//! How `example:NAME` names one of a game's own bots.

use hilltop_engine::text::unknown;
use hilltop_engine::{Entry, Example, Game, GameInfo};

use crate::Error;

const PREFIX: &str = "example:";
/// The reference to all of a game's examples.
pub const ALL_EXAMPLES: &str = "example:all";

/// What names this example, on the command line and in a link.
pub fn example_reference(example: &Example) -> String {
    example_origin(example.name)
}

/// What names the example with this `name`.
pub fn example_origin(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// As [`find_examples`], for any game. A script game's examples are not in its description.
pub fn find_example_entries(game: &dyn Game, reference: &str) -> Option<Result<Vec<Entry>, Error>> {
    let (name, examples) = (reference.strip_prefix(PREFIX)?, game.example_entries());
    let names = Vec::from_iter(examples.iter().map(Entry::name));
    let exact = names.iter().position(|known| *known == name);
    Some(match exact.or(names.iter().position(|known| known.eq_ignore_ascii_case(name))) {
        _ if examples.is_empty() => Err(no_examples(game.info())),
        _ if reference == ALL_EXAMPLES => Ok(examples),
        Some(found) => Ok(vec![examples[found].clone()]),
        None => Err(Error::Entries(format!("{}, all", unknown("example", name, &names)))),
    })
}

fn no_examples(game: &GameInfo) -> Error {
    Error::Entries(format!("{} has no examples", game.name))
}

/// The examples that `reference` names. `None` if it does not begin with `example:`.
pub fn find_examples(
    game: &GameInfo,
    reference: &str,
) -> Option<Result<&'static [Example], Error>> {
    let name = reference.strip_prefix(PREFIX)?;
    Some(match reference {
        ALL_EXAMPLES if !game.examples.is_empty() => Ok(game.examples),
        _ if game.examples.is_empty() => Err(no_examples(game)),
        _ => game
            .example(name)
            .map(std::slice::from_ref)
            .map_err(|error| Error::Entries(format!("{error}, all"))),
    })
}
