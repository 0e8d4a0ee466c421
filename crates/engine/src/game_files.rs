//! A game that is made of files, and so can travel with its matches.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::spec::hash_parts;

type Files = BTreeMap<String, Vec<u8>>;

/// All that it takes to play and to show a script game. As JSON, each file is in Base64.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
#[non_exhaustive]
pub struct GameFiles {
    /// What the game is called unless its settings say otherwise.
    pub folder_name: String,
    /// The files that can change a result, by their paths with `/` between the parts.
    pub played: Files,
    /// The settings as they were written, the rules page and the renderer.
    pub other: Files,
}

#[derive(Serialize, Deserialize)]
struct Written {
    folder_name: String,
    played: BTreeMap<String, String>,
    other: BTreeMap<String, String>,
}

impl GameFiles {
    /// 32 hexadecimal digits that stand for these `settings` and the files that can change a result.
    pub fn version(&self, settings: &str) -> String {
        let files = self.played.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let hash = hash_parts("hilltop game", [settings.as_bytes()].into_iter().chain(files));
        hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl From<GameFiles> for Written {
    fn from(GameFiles { folder_name, played, other }: GameFiles) -> Self {
        let encode = |(path, bytes)| (path, BASE64_STANDARD.encode::<Vec<u8>>(bytes));
        let [played, other] = [played, other].map(|files| files.into_iter().map(encode).collect());
        Self { folder_name, played, other }
    }
}

impl TryFrom<Written> for GameFiles {
    type Error = String;

    fn try_from(Written { folder_name, played, other }: Written) -> Result<Self, String> {
        let decode = |(path, text): (String, String)| {
            let stays_inside = path
                .split('/')
                .all(|part| !matches!(part, "" | "." | "..") && !part.contains('\0'));
            let bytes = BASE64_STANDARD.decode(text).ok().filter(|_| stays_inside);
            bytes.ok_or("a file of its game is damaged").map(|bytes| (path, bytes))
        };
        let [played, other] =
            [played, other].map(|files| files.into_iter().map(decode).collect::<Result<_, _>>());
        Ok(Self { folder_name, played: played?, other: other? })
    }
}
