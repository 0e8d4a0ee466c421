//! How `js:bots/7/source.txt` gives the language of a file whose name does not.

use std::fs;
use std::path::Path;

use hilltop_engine::GameInfo;
use hilltop_engine::text::unknown;

use crate::submission::extension;
use crate::{Error, Submission};

/// A language goes by its extension, or by one of these names.
const NAMES: [(&str, &str); 4] =
    [("javascript", "js"), ("python", "py"), ("python3", "py"), ("webassembly", "wasm")];

/// The entry that `argument` names. `None` if it is not of the form `LANGUAGE:FILE`.
pub(crate) fn read(game: &GameInfo, argument: &Path) -> Option<Result<Submission, Error>> {
    let (language, path) = argument.to_str()?.split_once(':')?;
    let (lower, path) = (language.to_ascii_lowercase(), Path::new(path));
    let extension = NAMES.iter().find(|(name, _)| *name == lower).map_or(&*lower, |name| name.1);
    Some(match (game.extensions.contains(&extension), fs::metadata(path)) {
        (true, Ok(_)) => {
            let mut submission = Submission::file_as(path, extension, game);
            submission.origin = argument.display().to_string();
            Ok(submission)
        }
        (true, Err(cause)) => Err(Error::Read { path: path.into(), cause }),
        (false, Ok(_)) => Err(Error::Entries(format!(
            "{}: {}",
            argument.display(),
            unknown("language", language, game.extensions)
        ))),
        (false, Err(_)) => return None,
    })
}

/// What to add to the refusal of a file, if its name tells no language at all.
pub(crate) fn hint(game: &GameInfo, path: &Path) -> String {
    match (game.extensions.first(), &*extension(path)) {
        (Some(language), "" | "txt") => {
            format!("; or give its language, as in {language}:{}", path.display())
        }
        _ => String::new(),
    }
}
