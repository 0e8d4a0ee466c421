//! Finds the entries that the arguments name, and gives each a name of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use hilltop_engine::text::unknown;
use hilltop_engine::{Diagnostic, Entry, Example, Game, GameInfo, Rules};
use hilltop_runner::{Referee, manifest_name};

use crate::files::read_folder;
use crate::{Error, read_file};

const EXAMPLE_PREFIX: &str = "example:";
const ALL_EXAMPLES: &str = "all";
pub(crate) const MOST_ENTRIES: usize = 2000;
const LARGEST_FIELD: usize = 512 << 20;

/// An entry as it was handed in, which may yet turn out unable to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    pub name: String,
    /// The argument that names this entry alone: its path, or `example:NAME`.
    pub origin: String,
    /// The file that the diagnostics are about.
    pub file: String,
    /// What [`Field::check`] found.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if it could not be read.
    entry: Option<Entry>,
    /// The same for a file that is given twice, by whatever path.
    identity: PathBuf,
}

impl Submission {
    /// The entry, unless it has errors.
    pub fn playable(&self) -> Option<Entry> {
        let entry =
            self.entry.as_ref().filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error));
        entry.map(|entry| entry.renamed(&self.name))
    }

    fn example(example: &Example) -> Self {
        let origin = format!("{EXAMPLE_PREFIX}{}", example.name);
        let (name, identity) = (example.name.into(), origin.clone().into());
        Self {
            name,
            file: origin.clone(),
            origin,
            diagnostics: Vec::new(),
            entry: Some(example.entry()),
            identity,
        }
    }

    fn file(path: &Path, game: &GameInfo) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let entry = read_file(path, game.largest_entry)
            .map(|bytes| Entry::new(&name, &extension(path), bytes));
        Self::read(name, path, path, entry)
    }

    /// A folder with a manifest, which may give it another name.
    pub(crate) fn folder(path: &Path) -> Self {
        let home = path.canonicalize().ok();
        let own_name =
            path.file_name().or(home.as_deref().and_then(Path::file_name)).unwrap_or_default();
        let files = read_folder(path);
        let named = files
            .as_ref()
            .ok()
            .and_then(|files| manifest_name(files.get(Entry::MANIFEST)?, "name"));
        let name = named.unwrap_or_else(|| own_name.to_string_lossy().into_owned());
        let entry = files.map(|files| Entry::folder(&name, files, home));
        Self::read(name, path, &path.join(Entry::MANIFEST), entry)
    }

    fn read(name: String, origin: &Path, path: &Path, entry: io::Result<Entry>) -> Self {
        let (entry, diagnostics) = match entry {
            Ok(entry) => (Some(entry), Vec::new()),
            Err(cause) => {
                (None, vec![Diagnostic::error(format!("cannot read this entry: {cause}"))])
            }
        };
        // Links keep their own names, so only the folder is resolved.
        let folder =
            path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let identity = folder.unwrap_or_default().join(path.file_name().unwrap_or_default());
        Self {
            name,
            origin: origin.display().to_string(),
            file: path.display().to_string(),
            diagnostics,
            entry,
            identity,
        }
    }
}

/// An entry that can play, and where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entrant {
    pub entry: Entry,
    /// The argument that names this entry alone.
    pub origin: String,
    pub author: Option<String>,
    /// Where the entry was published.
    pub link: Option<String>,
}

impl Entrant {
    pub fn new(entry: Entry, origin: String) -> Self {
        let manifest = entry.files().get(Entry::MANIFEST);
        let author = manifest.and_then(|manifest| manifest_name(manifest, "author"));
        Self { entry, origin, author, link: None }
    }
}

/// The entries for a contest, in the order given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Field {
    pub submissions: Vec<Submission>,
    /// Files in the folders given that are not entries. Hidden ones are not listed.
    pub passed_over: Vec<PathBuf>,
    size: usize,
}

impl Field {
    /// Each argument is a file, a folder with a manifest, a folder of entries, `example:NAME` or `example:all`.
    /// No arguments mean all the examples.
    pub fn gather(game: &dyn Game, arguments: &[PathBuf]) -> Result<Self, Error> {
        let game = game.info();
        let mut field = Self::default();
        if arguments.is_empty() {
            field.add_examples(ALL_EXAMPLES, game)?;
        }
        for path in arguments {
            let example = path.to_str().and_then(|text| text.strip_prefix(EXAMPLE_PREFIX));
            match (fs::metadata(path), example) {
                (Ok(_), _) if is_bot_folder(path, game) => field.add(Submission::folder(path))?,
                (Ok(_), _) if path.ends_with(Entry::MANIFEST) && game.hosting.is_some() => {
                    field.add(Submission::folder(&Path::new(".").join(path).with_file_name("")))?;
                }
                (Ok(metadata), _) if metadata.is_dir() => field.add_folder(path, game)?,
                (Ok(_), _) if has_entry_extension(path, game) => {
                    field.add(Submission::file(path, game))?
                }
                (Ok(_), _) => {
                    let (path, kinds) = (path.display(), kinds(game));
                    return Err(Error::Entries(format!("{path} is not an entry: {kinds}")));
                }
                (Err(_), Some(name)) => field.add_examples(name, game)?,
                (Err(cause), None) => return Err(Error::Read { path: path.clone(), cause }),
            }
        }
        field.number_copies();
        Ok(field)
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
                submission.diagnostics = referee.check(game, rules, entry)?;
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

    /// As [`Self::playable`], with the credit of those that were imported.
    pub fn entrants(&self) -> Result<Vec<Entrant>, Error> {
        self.playable()?;
        let mut folders = HashMap::new();
        let entrant = |submission: &Submission| {
            let mut entrant = Entrant::new(submission.playable()?, submission.origin.clone());
            let (folder, file) = (submission.identity.parent()?, submission.identity.file_name());
            // A contest can do without credits, and `import` reports a list that is damaged.
            let credits = folders
                .entry(folder.to_owned())
                .or_insert_with(|| hilltop_import::credits(folder).unwrap_or_default());
            if let Some(credit) = file.and_then(|file| credits.get(file.to_str()?)) {
                (entrant.author, entrant.link) = (credit.author.clone(), Some(credit.link.clone()));
            }
            Some(entrant)
        };
        Ok(self.submissions.iter().filter_map(entrant).collect())
    }

    fn add(&mut self, submission: Submission) -> Result<(), Error> {
        if self.submissions.len() == MOST_ENTRIES {
            return Err(Error::Entries(format!(
                "there are more than {MOST_ENTRIES} entries, which is the limit"
            )));
        }
        self.size += submission.entry.as_ref().map_or(0, Entry::size);
        if self.size > LARGEST_FIELD {
            return Err(Error::Entries(format!(
                "with {} the entries pass 512 MiB, which is the limit",
                submission.origin
            )));
        }
        self.submissions.push(submission);
        Ok(())
    }

    fn add_examples(&mut self, name: &str, game: &GameInfo) -> Result<(), Error> {
        let wanted =
            |example: &&Example| name == ALL_EXAMPLES || example.name.eq_ignore_ascii_case(name);
        if !game.examples.iter().any(|example| wanted(&example)) {
            let names: Vec<_> =
                game.examples.iter().map(|example| example.name).chain([ALL_EXAMPLES]).collect();
            return Err(Error::Entries(unknown("example", name, &names)));
        }
        game.examples
            .iter()
            .filter(wanted)
            .try_for_each(|example| self.add(Submission::example(example)))
    }

    fn add_folder(&mut self, folder: &Path, game: &GameInfo) -> Result<(), Error> {
        let listing =
            fs::read_dir(folder).and_then(|items| items.map(|item| Ok(item?.path())).collect());
        let mut paths: Vec<PathBuf> =
            listing.map_err(|cause| Error::Read { path: folder.into(), cause })?;
        paths.sort();
        let before = self.submissions.len();
        for path in paths {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_document = ["readme", "license", "licence"].contains(&stem.as_str());
            if stem.starts_with('.') {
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

    /// A file given again plays as `name#2`, `name#3` and so on.
    fn number_copies(&mut self) {
        let mut seen = HashMap::new();
        for submission in &mut self.submissions {
            let copy = seen
                .entry(submission.identity.clone())
                .and_modify(|copies| *copies += 1)
                .or_insert(1);
            if *copy > 1 {
                submission.name = format!("{}#{copy}", submission.name);
            }
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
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
