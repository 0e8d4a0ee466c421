//! A game's files as a [`Game`].

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use hilltop_engine::calls::{Calls, Dialect, PROGRAM_EXTENSIONS, ProcessStyle, RefereeScript};
use hilltop_engine::text::{counted, decode};
use hilltop_engine::{
    Asset, Declared, Diagnostic, Entry, Game, GameDescription, GameFiles, GameInfo, Language,
    Match, MatchSpec, Rules, Seating, SetupError, assets,
};
use toml::Spanned;

use crate::script_match::ScriptMatch;
use crate::settings::{FilePath, MAX_SEATS, Settings};
use crate::{SETTINGS_FILE, starters};

const VIEWER: &[Asset] = assets!("viewer": "calls.js", "drawing.js", "drawing-worker.js", "renderer.css", "renderer.js", "tables.js");
const FUNCTION_EXTENSIONS: &[&str] = &["js", "mjs", "py", "wasm", "wat"];

/// What a game's matches need to know.
pub(crate) struct Definition {
    pub(crate) settings: Settings,
    pub(crate) info: &'static GameInfo,
    pub(crate) dialect: Dialect,
    /// The file and the line of the referee's `play`.
    pub(crate) play_place: String,
    pub(crate) renderer: Option<String>,
}

struct ScriptGame {
    definition: Arc<Definition>,
    files: GameFiles,
    referee: RefereeScript,
    rules_page: Option<String>,
    examples: Vec<Entry>,
}

/// The game that these files make, with no example bots. An error points into `game.toml`.
pub fn load(files: &GameFiles) -> Result<&'static dyn Game, Diagnostic> {
    load_with_examples(files, Vec::new())
}

/// As [`load`]. A game's memory is never freed, but loading the same again takes no more.
pub fn load_with_examples(
    files: &GameFiles,
    examples: Vec<Entry>,
) -> Result<&'static dyn Game, Diagnostic> {
    type Loaded = HashMap<&'static GameFiles, Vec<&'static ScriptGame>>;
    static LOADED: LazyLock<Mutex<Loaded>> = LazyLock::new(Mutex::default);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&game) =
        loaded.get(files).into_iter().flatten().find(|game| game.examples == examples)
    {
        return Ok(game);
    }
    let game: &'static ScriptGame = Box::leak(Box::new(ScriptGame::new(files.clone(), examples)?));
    loaded.entry(&game.files).or_default().push(game);
    Ok(game)
}

pub(crate) fn referee_path(
    settings: &Settings,
    exists: impl Fn(&str) -> bool,
) -> Result<FilePath, Diagnostic> {
    match (
        &settings.referee,
        &Vec::from_iter(["referee.js", "referee.py"].into_iter().filter(|path| exists(path)))[..],
    ) {
        (Some(path), _) => Ok(path.clone()),
        (None, &[path]) => Ok(Spanned::new(0..0, path.into())),
        (None, _) => Err(Diagnostic::error("there is no `referee`")
            .at(&settings.text, 0..0)
            .with_help(r#"write `referee = "referee.js"`, or name a .py file"#)),
    }
}

fn language_of(path: &str) -> &'static str {
    if path.to_ascii_lowercase().ends_with(".py") { "py" } else { "js" }
}

/// The description, less what takes the game's other files.
pub(crate) fn outline(settings: &Settings, folder_name: &str, referee: &str) -> GameDescription {
    let title = settings.name.as_deref().unwrap_or(folder_name).trim();
    // A name is a word on the command line and in an address.
    let words = title
        .split(|c: char| !c.is_ascii_alphanumeric() && !"_'".contains(c))
        .map(|word| word.replace('\'', ""));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");

    let programs = if settings.process == ProcessStyle::Json { &[] } else { PROGRAM_EXTENSIONS };
    let mut extensions = vec![language_of(referee)];
    for extension in FUNCTION_EXTENSIONS.iter().chain(programs) {
        extensions.extend((!extensions.contains(extension)).then_some(extension));
    }
    let seats = settings
        .seats
        .map_or("all the entries at once".into(), |seats| counted(seats, "bot", "bots"));
    let summary = format!(
        "a game for {seats}, in which the {} score wins",
        if settings.lowest_wins { "lowest" } else { "highest" }
    );
    let described = GameDescription::new(if name.is_empty() { "game" } else { &name });
    described
        .title(title, &summary)
        .extensions(extensions)
        .default_rounds(settings.rounds)
        .hosted("")
}

impl ScriptGame {
    fn new(files: GameFiles, examples: Vec<Entry>) -> Result<Self, Diagnostic> {
        let settings = Settings::parse(files.other.get(SETTINGS_FILE).map_or(&[], Vec::as_slice))?;
        let text = |path: &FilePath| {
            let name = path.get_ref();
            let bytes = files.played.get(name).or(files.other.get(name));
            let bytes =
                bytes.ok_or_else(|| settings.about(path, format!("the game has no `{name}`")))?;
            decode(bytes)
                .map(|decoded| decoded.text)
                .map_err(|error| settings.about(path, format!("{name}: {}", error.message)))
        };
        let referee = referee_path(&settings, |path| files.played.contains_key(path))?;
        // Whatever is played has to be part of the version.
        if let Some(path) = settings
            .preludes
            .iter()
            .chain([&referee])
            .find(|path| !files.played.contains_key(path.get_ref()))
        {
            return Err(settings.about(path, format!("the game has no `{}`", path.get_ref())));
        }
        let (source, referee) = (text(&referee)?, referee.into_inner());
        let preludes =
            settings.preludes.iter().map(|path| Ok((path.get_ref().clone(), text(path)?)));
        let calls = Calls {
            function: settings.function.clone(),
            preludes: preludes.collect::<Result<_, Diagnostic>>()?,
            process: settings.process,
            js: settings.js,
            driver: None,
        };

        let version = files.version(&settings.identity(&referee));
        let mut described = outline(&settings, &files.folder_name, &referee).calls(calls).edition(
            &version,
            1,
            "the game as its files now are",
        );
        for (name, default, comment) in &settings.options {
            described = described.option(name, comment, *default);
        }
        for Asset { name, text } in VIEWER {
            described = described.renderer_file(name, text);
        }
        let info = starters::add(described, &settings, language_of(&referee), &examples).intern();

        let rules_page = settings.rules.as_ref().map(text).transpose()?;
        let renderer = settings.renderer.as_ref().map(text).transpose()?;
        let dialect =
            if language_of(&referee) == "py" { Dialect::Python } else { Dialect::JavaScript };
        let script = referee_script(&files, &referee, dialect, settings.referee_seconds);
        let play_place = format!("{referee}:{}", line_of_play(&source));
        let definition = Arc::new(Definition { settings, info, dialect, play_place, renderer });
        Ok(Self { definition, files, referee: script, rules_page, examples })
    }
}

/// The referee as an entry that is a folder, whose function is `play`.
fn referee_script(files: &GameFiles, main: &str, dialect: Dialect, seconds: f64) -> RefereeScript {
    let driver = match dialect {
        Dialect::JavaScript => include_str!("../drivers/referee.js"),
        Dialect::Python => include_str!("../drivers/hilltop.py"),
    };
    let calls = Calls { function: "play".into(), driver: Some(driver.into()), ..Calls::default() };
    let hosting = GameDescription::new("referee").calls(calls).intern().hosting.as_ref();
    let mut folder = files.played.clone();
    folder
        .insert(Entry::MANIFEST.into(), format!("main = {}", serde_json::Value::from(main)).into());
    RefereeScript {
        entry: Entry::folder(main, folder, None),
        hosting: hosting.expect("a game that makes calls is hosted"),
        budget: Duration::from_secs_f64(seconds),
    }
}

fn line_of_play(source: &str) -> usize {
    let marks =
        ["def play(", "function play(", "function play ", "export default", "play =", "play("];
    let line = marks.iter().find_map(|mark| source.lines().position(|line| line.contains(mark)));
    1 + line.unwrap_or_default()
}

impl Definition {
    /// Whether data keeps its types on the way to this entry and back.
    pub(crate) fn shares_language_with(&self, entry: &Entry) -> bool {
        let language = self.info.hosting.as_ref().map(|hosting| hosting.language_of(entry));
        language
            == Some(if self.dialect == Dialect::Python {
                Language::Python
            } else {
                Language::JavaScript
            })
    }
}

impl Game for ScriptGame {
    fn info(&self) -> &'static GameInfo {
        self.definition.info
    }

    fn seating(&self, _: &Rules, entries: usize) -> Result<Seating, SetupError> {
        let settings = &self.definition.settings;
        let refuse = |seats: String| {
            Err(SetupError::new(format!(
                "a match of {} takes {seats}, not {entries}",
                self.info().name
            )))
        };
        let mut seating = match settings.seats {
            Some(seats) if entries < seats => return refuse(counted(seats, "entry", "entries")),
            Some(seats) => Seating::groups(seats, f64::INFINITY),
            None if (1..=MAX_SEATS).contains(&entries) => Seating::everyone(f64::INFINITY),
            None => return refuse(format!("1 to {MAX_SEATS} entries")),
        };
        (seating.lowest_wins, seating.varies_order) = (settings.lowest_wins, true);
        Ok(settings.margin.into_iter().fold(seating, Seating::with_margin))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        let entries = spec.seats.len();
        if let Some(seats) =
            self.seating(&spec.rules, entries)?.group.filter(|&seats| seats != entries)
        {
            let (name, seats) = (self.info().name, counted(seats, "entry", "entries"));
            return Err(SetupError::new(format!("a match of {name} takes {seats}, not {entries}")));
        }
        Ok(Box::new(ScriptMatch::new(Arc::clone(&self.definition), spec)))
    }

    fn example_entries(&self) -> Vec<Entry> {
        self.examples.clone()
    }

    fn rules_page(&self) -> Option<&str> {
        self.rules_page.as_deref()
    }

    fn files(&self) -> Option<&GameFiles> {
        Some(&self.files)
    }

    fn referee_script(&self) -> Option<&RefereeScript> {
        Some(&self.referee)
    }
}
