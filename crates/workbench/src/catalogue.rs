//! The entries that a link can name: `example:NAME`, `starter:LANGUAGE`, or `NAME@HASH` for one that is stored.

use hex::FromHex;
use hilltop_contest::{Contest, SavedVersion, Store, example_origin, find_example_entries};
use hilltop_engine::{Entry, Game, Language, Starter};
use hilltop_web::{HttpError, HttpResult};

use crate::validation::runs_programs;

/// A reference has so many bytes of the entry's content hash.
const HASH_BYTES: usize = 8;

pub(crate) struct Choice {
    pub(crate) reference: String,
    pub(crate) label: String,
}

impl Choice {
    pub(crate) fn is(&self, reference: &str) -> bool {
        self.reference == reference
    }
}

pub(crate) const SAVED: &str = "Saved";

/// A titled group of choices, for a menu.
pub(crate) type ChoiceGroup = (&'static str, Vec<Choice>);

/// The kinds of file that the workbench takes.
pub(crate) fn extensions(game: &dyn Game) -> Vec<&'static str> {
    game.info()
        .extensions
        .iter()
        .copied()
        .filter(|extension| runs_programs(game) || !Language::of_extension(extension).is_process())
        .collect()
}

fn starters(game: &dyn Game) -> impl Iterator<Item = &'static Starter> {
    let extensions = extensions(game);
    game.info().starters.iter().filter(move |starter| extensions.contains(&starter.extension))
}

fn stored_reference(name: &str, hash: &[u8; 32]) -> String {
    format!("{name}@{}", hex::encode(&hash[..HASH_BYTES]))
}

/// For an entry that is an example, or is in the store.
pub(crate) fn reference(game: &dyn Game, entry: &Entry) -> String {
    match game.example_entries().iter().find(|example| {
        (example.name(), example.content_hash()) == (entry.name(), entry.content_hash())
    }) {
        Some(example) => example_origin(example.name()),
        None => stored_reference(entry.name(), entry.content_hash()),
    }
}

impl From<&SavedVersion> for Choice {
    fn from(version: &SavedVersion) -> Self {
        let label = format!("{}, version {}", version.name, version.number);
        Self { reference: stored_reference(&version.name, &version.content_hash), label }
    }
}

/// Its name, with its version if it is among the `saved`.
pub(crate) fn label(saved: &[SavedVersion], entry: &Entry) -> String {
    let found = saved.iter().find(|version| {
        (&*version.name, &version.content_hash) == (entry.name(), entry.content_hash())
    });
    found.map_or(entry.name().into(), |version| Choice::from(version).label)
}

pub(crate) fn find(store: &Store, game: &dyn Game, reference: &str) -> HttpResult<Entry> {
    let stored = reference.rsplit_once('@').and_then(|(name, digits)| {
        let start = <[u8; HASH_BYTES]>::from_hex(digits).ok()?;
        let [first, last] =
            [0, u8::MAX].map(|rest| std::array::from_fn(|at| *start.get(at).unwrap_or(&rest)));
        Some(store.find_entry(name, first..=last))
    });
    let found = match (stored, reference.split_once(':')) {
        (Some(stored), _) => stored?,
        _ if let Some(Ok(mut examples)) = find_example_entries(game, reference) => {
            examples.pop().filter(|_| examples.is_empty())
        }
        (_, Some(("starter", language))) => starters(game)
            .find(|starter| starter.language == language)
            .map(|starter| Entry::new("Mine", starter.extension, starter.source)),
        _ => None,
    };
    found.ok_or_else(|| {
        HttpError::missing(format!(
            "this workbench has no {} entry `{reference}`",
            game.info().title
        ))
    })
}

pub(crate) fn starter_group(game: &dyn Game) -> ChoiceGroup {
    let choice = |starter: &Starter| Choice {
        reference: format!("starter:{}", starter.language),
        label: match runs_programs(game) {
            true => format!("A new .{} bot", starter.extension),
            false => "A new bot".into(),
        },
    };
    ("Starters", starters(game).map(choice).collect())
}

/// The saved versions, the examples, and the entries of the game's latest contest that are `wanted`.
pub(crate) fn groups(
    store: &Store,
    game: &dyn Game,
    wanted: fn(&Entry) -> bool,
) -> HttpResult<Vec<ChoiceGroup>> {
    let choice =
        |entry: &Entry| Choice { reference: reference(game, entry), label: entry.name().into() };
    let versions = store.saved_versions(game.info().name)?;
    let saved: Vec<_> = versions.iter().map(Choice::from).collect();
    let examples: Vec<_> =
        game.example_entries().iter().filter(|entry| wanted(entry)).map(choice).collect();
    let latest = store
        .contests(Some(game.info().name))?
        .first()
        .map(|&number| Contest::stored(store, Some(number)))
        .transpose()?;
    let entries = latest.iter().flat_map(Contest::entrants).map(|entrant| &entrant.entry);
    // A saved bot or an example may have played under another name, such as `Sentry#2`.
    let example_hashes = Vec::from_iter(
        game.example_entries().iter().map(|entry| (entry.name().to_owned(), *entry.content_hash())),
    );
    let offered = || {
        versions
            .iter()
            .map(|version| (&version.name, &version.content_hash))
            .chain(example_hashes.iter().map(|(name, hash)| (name, hash)))
    };
    let entered: Vec<_> = entries
        .filter(|entry| (runs_programs(game) || !entry.language().is_process()) && wanted(entry))
        .filter(|entry| {
            !offered()
                .any(|(name, hash)| hash == entry.content_hash() && entry.name().starts_with(name))
        })
        .map(choice)
        .collect();
    let groups = [(SAVED, saved), ("In the contest", entered), ("Examples", examples)];
    Ok(groups.into_iter().filter(|(_, choices)| !choices.is_empty()).collect())
}
