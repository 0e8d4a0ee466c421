//! `bot.toml`.

use std::collections::BTreeMap;

use hilltop_engine::text::{decode, unknown};
use hilltop_engine::{Declared, Diagnostic};
use toml::{Spanned, Value};

const MAX_NAME_LENGTH: usize = 100;
const MAX_BYTES: usize = 64 << 10;

pub(super) struct Manifest {
    pub(super) run: Spanned<Vec<String>>,
    pub(super) build: Option<Spanned<Vec<String>>>,
    pub(super) declared: Declared,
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
    pub(super) fn parse(text: &str, keys: &[String]) -> Result<Self, Diagnostic> {
        if text.len() > MAX_BYTES {
            return Err(Diagnostic::error(format!(
                "the file has {} bytes; the limit is 64 KiB",
                text.len()
            )));
        }
        let table: Table = toml::from_str(text).map_err(|error| {
            Diagnostic::error(error.message()).at(text, error.span().unwrap_or_default())
        })?;
        let known: Vec<_> = ["run", "build", "name", "author"]
            .into_iter()
            .chain(keys.iter().map(String::as_str))
            .collect();
        let (mut run, mut build, mut declared) = (None, None, Declared::new());
        for (key, value) in table {
            let (name, span) = (key.get_ref().as_str(), value.span());
            let wrong = |wanted: &str| {
                Diagnostic::error(format!("`{name}` must be {wanted}")).at(text, span.clone())
            };
            let as_command = || {
                command(value.get_ref())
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
                ("name" | "author", Some(name)) if !is_a_name(name) => {
                    return Err(wrong(&format!("1 to {MAX_NAME_LENGTH} characters long")));
                }
                ("name" | "author", _) => {}
                (_, Some(value)) => drop(declared.insert(name.into(), value.into())),
            }
        }
        let missing = || {
            Diagnostic::error("there is no `run`")
                .with_help(r#"write `run = ["python3", "bot.py"]`"#)
        };
        Ok(Self { run: run.ok_or_else(missing)?, build, declared })
    }
}

/// A list of words, or one line for the shell.
fn command(value: &Value) -> Option<Vec<String>> {
    let words: Vec<String> = match value {
        Value::String(line) => vec!["sh".into(), "-c".into(), line.clone()],
        _ => value
            .as_array()?
            .iter()
            .map(|word| word.as_str().map(Into::into))
            .collect::<Option<_>>()?,
    };
    Some(words).filter(|words| !words.is_empty() && !words.iter().any(|word| word.contains('\0')))
}
