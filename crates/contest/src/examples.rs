//! How `example:NAME` names one of a game's own bots.

use hilltop_engine::{Example, GameInfo};

use crate::Error;

const PREFIX: &str = "example:";
/// The reference to all of a game's examples.
pub const ALL_EXAMPLES: &str = "example:all";

/// What names this example, on the command line and in a link.
pub fn example_reference(example: &Example) -> String {
    format!("{PREFIX}{}", example.name)
}

/// The examples that `reference` names. `None` if it does not begin with `example:`.
pub fn find_examples(
    game: &GameInfo,
    reference: &str,
) -> Option<Result<&'static [Example], Error>> {
    let name = reference.strip_prefix(PREFIX)?;
    Some(match reference {
        ALL_EXAMPLES if !game.examples.is_empty() => Ok(game.examples),
        _ if game.examples.is_empty() => {
            Err(Error::Entries(format!("{} has no examples", game.name)))
        }
        _ => game
            .example(name)
            .map(std::slice::from_ref)
            .map_err(|error| Error::Entries(format!("{error}, all"))),
    })
}
