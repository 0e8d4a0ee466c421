//! Finds the entries that the arguments name, gives each a name of its own, and checks them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use hilltop_engine::{Entry, Game, GameInfo, Rules};
use hilltop_runner::Referee;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::limits::MAX_ENTRIES;
use crate::submission::extension;
use crate::{
    ALL_EXAMPLES, Entrant, Error, Submission, example_origin, example_reference,
    find_example_entries, find_examples, language_prefix,
};

const MAX_TOTAL_BYTES: usize = 512 << 20;

/// The entries for a contest, in the order given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Submissions {
    /// Those with errors too.
    pub submissions: Vec<Submission>,
    /// Files in the folders given that are not entries. Hidden ones, and the starters' headers, are not listed.
    pub passed_over: Vec<PathBuf>,
    size: usize,
}

/// What `hilltop import` has recorded about a file.
#[derive(Deserialize)]
struct Credit {
    author: Option<String>,
    link: String,
}

impl Submissions {
    /// The entries that `arguments` name, each as [`Self::add_argument`] takes it. No arguments
    /// mean all the examples.
    pub fn gather(game: &dyn Game, arguments: &[PathBuf]) -> Result<Self, Error> {
        let (mut found, all) = (Self::default(), [ALL_EXAMPLES.into()]);
        let arguments = if arguments.is_empty() { &all } else { arguments };
        arguments.iter().try_for_each(|argument| found.add_for_game(game, argument))?;
        Ok(found)
    }

    /// As [`Self::add_argument`], and it also knows the examples of a script game.
    pub fn add_for_game(&mut self, game: &dyn Game, path: &Path) -> Result<(), Error> {
        match path
            .to_str()
            .filter(|_| !path.exists())
            .and_then(|text| find_example_entries(game, text))
        {
            Some(examples) => examples?
                .into_iter()
                .try_for_each(|entry| self.add_entry(entry.clone(), example_origin(entry.name()))),
            None => self.add_argument(game.info(), path),
        }
    }

    /// Adds a file, a folder with `bot.toml`, a folder of entries, `example:NAME` or `example:all`.
    /// `js:FILE` adds a file in that language, whatever its name.
    /// One that is given again plays as `name#2`, `name#3` and so on.
    pub fn add_argument(&mut self, game: &GameInfo, path: &Path) -> Result<(), Error> {
        match fs::metadata(path) {
            Ok(_) if is_bot_folder(path, game) => self.add(Submission::folder(path)),
            Ok(_) if path.ends_with(Entry::MANIFEST) && game.hosting.is_some() => {
                self.add(Submission::folder(&Path::new(".").join(path).with_file_name("")))
            }
            Ok(metadata) if metadata.is_dir() => self.add_folder(path, game),
            Ok(_) if has_entry_extension(path, game) => self.add(Submission::file(path, game)),
            Ok(_) => {
                let (kinds, hint) = (kinds(game), language_prefix::hint(game, path));
                Err(Error::Entries(format!("{} is not an entry: {kinds}{hint}", path.display())))
            }
            Err(cause) => {
                let examples = path.to_str().and_then(|text| find_examples(game, text));
                if examples.is_none()
                    && let Some(submission) = language_prefix::read(game, path)
                {
                    return self.add(submission?);
                }
                let mut examples =
                    examples.ok_or(Error::Read { path: path.into(), cause })??.iter();
                examples.try_for_each(|example| {
                    self.add_entry(example.entry(), example_reference(example))
                })
            }
        }
    }

    /// Adds an entry that is in memory, and came from `origin`. If another such entry has its
    /// name, it plays as `name#2`, `name#3` and so on.
    pub fn add_entry(&mut self, entry: Entry, origin: String) -> Result<(), Error> {
        self.add(Submission::in_memory(entry, origin))
    }

    /// Checks every entry, as far as that can be done without playing it.
    pub fn check(
        &mut self,
        referee: &Referee,
        game: &dyn Game,
        rules: &Rules,
    ) -> Result<(), Error> {
        for submission in &mut self.submissions {
            if let Some(entry) = &submission.entry {
                submission.diagnostics =
                    [submission.warnings.clone(), referee.check(game, rules, entry)?].concat();
                submission.suggest_other_game(referee, game);
            }
        }
        Ok(())
    }

    /// Walks each entry that passed [`Self::check`] through the protocol. Its faults are errors.
    pub fn rehearse(
        &mut self,
        referee: &Referee,
        game: &dyn Game,
        rules: &Rules,
    ) -> Result<(), Error> {
        for submission in &mut self.submissions {
            if let Some(entry) = submission.playable() {
                submission.diagnostics.extend(referee.rehearse(game, rules, &entry)?);
                submission.suggest_other_game(referee, game);
            }
        }
        Ok(())
    }

    /// The entries without errors. Two different ones with the same name are refused.
    pub fn playable(&self) -> Result<Vec<Entry>, Error> {
        let mut origins = HashMap::new();
        let playable = self.submissions.iter().filter(|submission| submission.playable().is_some());
        for Submission { name, origin, .. } in playable {
            if let Some(first) = origins.insert(name, origin) {
                let message =
                    format!("two entries are named `{name}`: {first} and {origin}; rename one");
                return Err(Error::Entries(message));
            }
        }
        Ok(self.submissions.iter().filter_map(Submission::playable).collect())
    }

    /// Numbers different entries that share a name as it does copies: `name`, `name#2` and so on.
    /// That suits a single match, where the seats tell them apart.
    pub fn number_namesakes(&mut self) {
        let mut taken: HashSet<_> = self.submissions.iter().map(|one| one.name.clone()).collect();
        let mut seen = HashSet::new();
        for Submission { name, .. } in &mut self.submissions {
            if !seen.insert(name.clone()) {
                let mut names = (2..).map(|number| format!("{name}#{number}"));
                *name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            }
        }
    }

    /// The entries that have errors, sorted by name.
    pub fn invalid(&self) -> Vec<Submission> {
        let invalid = self.submissions.iter().filter(|one| one.playable().is_none());
        let mut invalid: Vec<_> = invalid.cloned().collect();
        invalid.sort_by(|a, b| a.name.cmp(&b.name));
        invalid
    }

    /// As [`Self::playable`], but it fails if any entry has errors.
    pub fn all_playable(&self) -> Result<Vec<Entry>, Error> {
        let (entries, invalid) = (self.playable()?, self.invalid());
        if invalid.is_empty() { Ok(entries) } else { Err(Error::InvalidEntries(invalid)) }
    }

    /// As [`Self::playable`], with the credit of those that were imported.
    pub fn entrants(&self) -> Result<Vec<Entrant>, Error> {
        self.playable()?;
        let mut folders = HashMap::<&Path, BTreeMap<String, Credit>>::new();
        let mut credit = |path| {
            let (folder, file) = (Path::parent(path)?, path.file_name()?.to_str()?);
            // A contest can do without credits, and `import` reports a list that is damaged.
            let read = || hilltop_credits::read(folder).unwrap_or_default();
            let Credit { author, link } = folders.entry(folder).or_insert_with(read).get(file)?;
            Some((author.clone(), Some(hilltop_credits::web_link(link)?)))
        };
        let entrants = self.submissions.iter().filter_map(|submission| {
            let mut entrant = Entrant::new(submission.playable()?, submission.origin.clone());
            if let Some(credit) = submission.path.as_deref().and_then(&mut credit) {
                (entrant.author, entrant.link) = credit;
            }
            Some(entrant)
        });
        Ok(entrants.collect())
    }

    fn add(&mut self, mut submission: Submission) -> Result<(), Error> {
        if self.submissions.len() == MAX_ENTRIES {
            return Err(Error::Entries(format!(
                "there are more than {MAX_ENTRIES} entries, which is the limit"
            )));
        }
        self.size += submission.entry.as_ref().map_or(0, Entry::size);
        if self.size > MAX_TOTAL_BYTES {
            return Err(Error::Entries(format!(
                "with {} the entries pass 512 MiB, which is the limit",
                submission.origin
            )));
        }
        submission.name = self.name_for(&submission);
        self.submissions.push(submission);
        Ok(())
    }

    /// Only copies are numbered. Two different files with one name are a mistake, and keep it.
    fn name_for(&self, Submission { name, path, .. }: &Submission) -> String {
        let copies = self.submissions.iter().filter(|other| other.path == *path);
        let taken: HashSet<_> = copies.map(|other| &other.name).collect();
        let mut names =
            [name.clone()].into_iter().chain((2..).map(|copy| format!("{name}#{copy}")));
        names.find(|name| !taken.contains(name)).unwrap_or_default()
    }

    fn add_folder(&mut self, folder: &Path, game: &GameInfo) -> Result<(), Error> {
        let before = self.submissions.len();
        for item in WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name() {
            let item =
                item.map_err(|cause| Error::Read { path: folder.into(), cause: cause.into() });
            let path = item?.into_path();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_document = ["readme", "license", "licence"].contains(&stem.as_str());
            let mut headers = game.starters.iter().flat_map(|starter| starter.headers);
            if stem.starts_with('.') || headers.any(|(name, _)| path.ends_with(name)) {
                continue;
            } else if is_bot_folder(&path, game) {
                self.add(Submission::folder(&path))?;
            } else if has_entry_extension(&path, game) && !is_document && !path.is_dir() {
                self.add(Submission::file(&path, game))?;
            } else {
                self.passed_over.push(path);
            }
        }
        if self.submissions.len() == before {
            return Err(Error::Entries(format!(
                "{} holds no entries: {}",
                folder.display(),
                kinds(game)
            )));
        }
        Ok(())
    }
}

fn is_bot_folder(path: &Path, game: &GameInfo) -> bool {
    game.hosting.is_some() && path.join(Entry::MANIFEST).exists()
}

fn has_entry_extension(path: &Path, game: &GameInfo) -> bool {
    game.extensions.contains(&extension(path).as_str())
}

fn kinds(game: &GameInfo) -> String {
    let folder = if game.hosting.is_some() { ", or a folder with bot.toml" } else { "" };
    format!("a {} entry is a file ending in .{}{folder}", game.name, game.extensions.join(" or ."))
}
