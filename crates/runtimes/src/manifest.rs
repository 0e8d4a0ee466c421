//! `bot.toml`.

use std::collections::BTreeMap;

use hilltop_engine::calls::ProcessStyle;
use hilltop_engine::text::{decode, nearest, shorten, unknown};
use hilltop_engine::{Declared, Diagnostic, Entry, Hosting, Language, Protocol};
use toml::{Spanned, Value};

const MAX_NAME_LENGTH: usize = 100;
const MAX_BYTES: usize = 64 << 10;

pub(crate) struct Manifest {
    pub(crate) text: String,
    /// `None` if it has a `main` in its place.
    pub(crate) run: Option<Spanned<Vec<String>>>,
    pub(crate) build: Option<Spanned<Vec<String>>>,
    pub(crate) declared: Declared,
}

type Table = BTreeMap<Spanned<String>, Spanned<Value>>;

/// The `name` or the `author` in a `bot.toml`, as `key` says, if it has a usable one.
pub fn manifest_name(manifest: &[u8], key: &str) -> Option<String> {
    let manifest = Some(manifest).filter(|manifest| manifest.len() <= MAX_BYTES)?;
    let table: Table = toml::from_str(&decode(manifest).ok()?.text).ok()?;
    table.get(key)?.get_ref().as_str().filter(|name| is_a_name(name)).map(Into::into)
}

fn is_a_name(name: &str) -> bool {
    !name.trim().is_empty() && name.chars().count() <= MAX_NAME_LENGTH
}

impl Manifest {
    /// `keys` are the game's own.
    pub(crate) fn parse(
        source: String,
        entry: &Entry,
        hosting: &Hosting,
        keys: &[String],
    ) -> Result<Self, Diagnostic> {
        let text = source.as_str();
        if text.len() > MAX_BYTES {
            return Err(Diagnostic::error(format!(
                "the file has {} bytes; the limit is 64 KiB",
                text.len()
            )));
        }
        let table: Table = toml::from_str(text).map_err(|error| {
            Diagnostic::error(error.message()).at(text, error.span().unwrap_or_default())
        })?;
        let known: Vec<_> = ["main", "run", "build", "name", "author"]
            .into_iter()
            .chain(keys.iter().map(String::as_str))
            .collect();
        let (mut run, mut build, mut declared) = (None, None, Declared::new());
        let mut main = None;
        let takes_arguments = matches!(hosting.protocol, Protocol::Calls(calls) if calls.process == ProcessStyle::Arguments);
        for (key, value) in table {
            let (name, span) = (key.get_ref().as_str(), value.span());
            let wrong = |wanted: &str| {
                Diagnostic::error(format!("`{name}` must be {wanted}")).at(text, span.clone())
            };
            let as_command = || {
                command(value.get_ref(), name == "run" && takes_arguments)
                    .map(|words| Spanned::new(span.clone(), words))
                    .ok_or_else(|| wrong(r#"a command, such as ["python3", "bot.py"]"#))
            };
            match (name, value.get_ref().as_str()) {
                _ if !known.contains(&name) => {
                    return Err(
                        Diagnostic::error(unknown("key", name, &known)).at(text, key.span())
                    );
                }
                ("run", _) => run = Some(as_command()?),
                ("build", _) => build = Some(as_command()?),
                (_, None) => return Err(wrong("text in quotes")),
                ("main", Some(file)) => {
                    check_main(file, entry, hosting)
                        .map_err(|error| error.at(text, span.clone()))?;
                    main = Some(key.span());
                }
                ("name" | "author", Some(name)) if !is_a_name(name) => {
                    return Err(wrong(&format!("1 to {MAX_NAME_LENGTH} characters long")));
                }
                ("name" | "author", _) => {}
                (_, Some(value)) => drop(declared.insert(name.into(), value.into())),
            }
        }
        match main {
            Some(span) if run.is_some() || build.is_some() => Err(Diagnostic::error(
                "`main` does not go with `run` or `build`",
            )
            .at(text, span)
            .with_help(
                "`main` names a file that Hilltop runs itself, and `run` a program that reads and writes lines",
            )),
            None if run.is_none() => Err(Diagnostic::error("there is no `main` and no `run`").with_help(
                r#"write `main = "bot.js"` or `main = "bot.py"`, or for a program, `run = ["./bot"]`"#,
            )),
            _ => Ok(Self { text: source, run, build, declared }),
        }
    }
}

fn check_main(file: &str, entry: &Entry, hosting: &Hosting) -> Result<(), Diagnostic> {
    let file = file.trim_start_matches("./");
    if !entry.files().contains_key(file) {
        let near = nearest(file, entry.files().keys().map(String::as_str));
        let error = Diagnostic::error(format!("the folder has no file `{}`", shorten(file, 100)));
        return Err(near
            .into_iter()
            .fold(error, |error, near| error.with_help(format!("did you mean `{near}`?"))));
    }
    match entry.language() {
        Language::Program => {
            Err(Diagnostic::error("`main` must be a .js, .mjs, .py, .wasm or .wat file")
                .with_help("for another language, write `run`"))
        }
        Language::Python
            if hosting.python_helper.is_empty()
                && !matches!(hosting.protocol, Protocol::Calls(_)) =>
        {
            Err(Diagnostic::error("this game has no interface for Python")
                .with_help("write a program that reads and writes lines, and `run`"))
        }
        _ => Ok(()),
    }
}

/// A list of words, or one line for the shell.
fn command(value: &Value, takes_arguments: bool) -> Option<Vec<String>> {
    let words: Vec<String> = match value {
        Value::String(line) if takes_arguments => {
            let passes_them = ["$@", "$*", "$1", "${1"].iter().any(|word| line.contains(word));
            let line =
                if passes_them { line.clone() } else { format!("{} \"$@\"", line.trim_end()) };
            vec!["sh".into(), "-c".into(), line, "sh".into()]
        }
        Value::String(line) => vec!["sh".into(), "-c".into(), line.clone()],
        _ => value
            .as_array()?
            .iter()
            .map(|word| word.as_str().map(Into::into))
            .collect::<Option<_>>()?,
    };
    Some(words).filter(|words| !words.is_empty() && !words.iter().any(|word| word.contains('\0')))
}
