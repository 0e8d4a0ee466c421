//! `game.toml`.

use std::ops::{Range, RangeInclusive};

use hilltop_engine::calls::ProcessStyle;
use hilltop_engine::text::{decode, refuse_fence, shorten, unknown};
use hilltop_engine::{Diagnostic, JsEngine, Value};
use serde_json::json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) const MAX_BYTES: usize = 64 << 10;
pub(crate) const MAX_SEATS: usize = 500;
const MAX_NAME_LENGTH: usize = 60;

/// An option may have the name of one of the later ones.
const KEYS: &[&str] = &[
    "referee",
    "referee_seconds",
    "renderer",
    "examples",
    "seats",
    "winner",
    "name",
    "rules",
    "data",
    "rounds",
    "margin",
    "options",
    "bots",
];
const BOT_KEYS: &[&str] = &["function", "seconds", "prelude", "process", "js"];

/// A path within the game's folder, with `/` between its parts, and where the settings give it.
pub(crate) type FilePath = Spanned<String>;

#[derive(Debug)]
pub(crate) struct Settings {
    /// The file, for errors to point into.
    pub(crate) text: String,
    pub(crate) name: Option<String>,
    pub(crate) referee: Option<FilePath>,
    /// `None` for all the entries.
    pub(crate) seats: Option<usize>,
    pub(crate) lowest_wins: bool,
    pub(crate) examples: Option<FilePath>,
    pub(crate) rules: Option<FilePath>,
    pub(crate) renderer: Option<FilePath>,
    pub(crate) data: Vec<FilePath>,
    pub(crate) referee_seconds: f64,
    pub(crate) rounds: u32,
    pub(crate) margin: Option<f64>,
    /// Each with the comment on its line.
    pub(crate) options: Vec<(String, Value, String)>,
    pub(crate) function: String,
    pub(crate) seconds: f64,
    pub(crate) preludes: Vec<FilePath>,
    pub(crate) process: ProcessStyle,
    /// It is part of a match's rules, and so not of the game's identity.
    pub(crate) js: JsEngine,
}

impl Settings {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > MAX_BYTES {
            return Err(Diagnostic::error(format!(
                "the file has {} bytes; the limit is 64 KiB",
                bytes.len()
            )));
        }
        let text = &decode(bytes)?.text;
        refuse_fence(text)?;
        let table = DeTable::parse(text).map_err(|error| {
            Diagnostic::error(error.message())
                .at(text, error.span().unwrap_or_default())
                .with_lookalike_hint()
        })?;
        let mut settings = Self::with_defaults(text.clone());
        for field in fields(text, table.get_ref()) {
            settings.set(&field, table.get_ref())?;
        }
        Ok(settings)
    }

    fn with_defaults(text: String) -> Self {
        let (name, referee, examples, rules, renderer, data, margin, options, preludes, process) =
            Default::default();
        Self {
            text,
            name,
            referee,
            seats: Some(2),
            lowest_wins: false,
            examples,
            rules,
            renderer,
            data,
            referee_seconds: 60.0,
            rounds: 10,
            margin,
            options,
            function: "choose".into(),
            seconds: 1.0,
            preludes,
            process,
            js: JsEngine::default(),
        }
    }

    fn set(&mut self, field: &Field, top: &DeTable) -> Result<(), Diagnostic> {
        match field.key {
            "name" => {
                let fits = |name: &&str| {
                    !name.trim().is_empty() && name.chars().count() <= MAX_NAME_LENGTH
                };
                let wanted = || field.wrong(&format!("1 to {MAX_NAME_LENGTH} characters long"));
                self.name = Some(Some(field.text()?).filter(fits).ok_or_else(wanted)?.into());
            }
            "referee" => self.referee = Some(field.script(&["js", "mjs", "py"])?),
            "seats" if field.value.as_str() == Some("all") => self.seats = None,
            "seats" => {
                let seats = field.whole(1..=MAX_SEATS as i64);
                self.seats = Some(seats.map_err(|_| {
                    field.wrong(&format!("a number from 1 to {MAX_SEATS}, or \"all\""))
                })? as usize);
            }
            "winner" => self.lowest_wins = field.choice(&[("highest", false), ("lowest", true)])?,
            "examples" => self.examples = Some(field.path()?),
            "rules" => self.rules = Some(field.path()?),
            "renderer" => self.renderer = Some(field.script(&["js", "mjs"])?),
            "data" => {
                self.data = field.items().iter().map(Field::path).collect::<Result<_, _>>()?
            }
            "referee_seconds" => self.referee_seconds = field.number(0.01..=3600.0)?,
            "rounds" => self.rounds = field.whole(1..=10_000)? as u32,
            "margin" => self.margin = Some(field.number(0.0..=1e15)?),
            "options" => {
                field.table()?.iter().try_for_each(|option| self.add_option(option, top))?
            }
            "bots" => field.table()?.iter().try_for_each(|field| self.set_for_bots(field))?,
            key if BOT_KEYS.contains(&key) => return Err(field.misplaced("under `[bots]`")),
            _ => return Err(field.unknown(KEYS)),
        }
        Ok(())
    }

    fn set_for_bots(&mut self, field: &Field) -> Result<(), Diagnostic> {
        match field.key {
            "function" => {
                let name = Some(field.text()?).filter(|name| is_a_word(name, "_$"));
                self.function = name
                    .ok_or_else(|| field.wrong("a function's name, such as \"choose\""))?
                    .into();
            }
            "seconds" => self.seconds = field.number(0.001..=600.0)?,
            "prelude" => {
                self.preludes = field
                    .items()
                    .iter()
                    .map(|item| item.script(&["js", "mjs", "py"]))
                    .collect::<Result<_, _>>()?;
            }
            "js" => self.js = field.choice(&JsEngine::NAMES)?,
            "process" => {
                use ProcessStyle::*;
                self.process =
                    field.choice(&[("json", Json), ("lines", Lines), ("arguments", Arguments)])?;
            }
            key if KEYS.contains(&key) => return Err(field.misplaced(ABOVE_TABLES)),
            _ => return Err(field.unknown(BOT_KEYS)),
        }
        Ok(())
    }

    fn add_option(&mut self, field: &Field, top: &DeTable) -> Result<(), Diagnostic> {
        if KEYS[..6].contains(&field.key) && !top.contains_key(field.key) {
            return Err(field.misplaced(ABOVE_TABLES));
        } else if !is_a_word(field.key, "_-") {
            return Err(Diagnostic::error(
                "an option's name is a word of letters, digits, _ and -",
            )
            .at(field.source, field.key_span.clone()));
        }
        let value = match field.value {
            DeValue::Integer(_) => field.whole(i64::MIN..=i64::MAX).ok().map(Value::Integer),
            DeValue::Float(number) => number.as_str().parse().ok().and_then(Value::real),
            &DeValue::Boolean(flag) => Some(Value::Flag(flag)),
            DeValue::String(text) => Value::text(text),
            _ => None,
        };
        let value = value.ok_or_else(|| {
            field.wrong("a finite number, true, false, or text of up to 1,000 bytes")
        })?;
        let rest = field.source[field.span.end..].lines().next().unwrap_or_default();
        self.options.push((
            field.key.into(),
            value,
            rest.trim().strip_prefix('#').unwrap_or_default().trim().into(),
        ));
        Ok(())
    }

    /// An error about a file that the settings name.
    pub(crate) fn about(&self, path: &FilePath, cause: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(cause.to_string()).at(&self.text, path.span())
    }

    /// Those that can change a result. Ids depend on this text, so a new key is left out at its default.
    pub(crate) fn identity(&self, referee: &str) -> String {
        let mut options = Vec::from_iter(self.options.iter().map(|(name, value, _)| (name, value)));
        options.sort_by_key(|&(name, _)| name);
        let preludes = Vec::from_iter(self.preludes.iter().map(Spanned::get_ref));
        let Self { seats, lowest_wins, referee_seconds, function, seconds, process, .. } = self;
        json!([
            referee,
            seats,
            lowest_wins,
            referee_seconds,
            options,
            function,
            seconds,
            preludes,
            *process as u8
        ])
        .to_string()
    }
}

const ABOVE_TABLES: &str = "above the first line in [brackets]";

fn is_a_word(text: &str, marks: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
        && text.len() <= MAX_NAME_LENGTH
        && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
}

/// A key with its value.
#[derive(Clone)]
struct Field<'a> {
    source: &'a str,
    key: &'a str,
    key_span: Range<usize>,
    value: &'a DeValue<'a>,
    span: Range<usize>,
}

/// In the order of the file.
fn fields<'a>(source: &'a str, table: &'a DeTable<'a>) -> Vec<Field<'a>> {
    let mut fields = Vec::from_iter(table.iter().map(|(key, value)| Field {
        source,
        key: key.get_ref(),
        key_span: key.span(),
        value: value.get_ref(),
        span: value.span(),
    }));
    fields.sort_by_key(|field| field.key_span.start);
    fields
}

impl<'a> Field<'a> {
    fn wrong(&self, wanted: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` must be {wanted}", shorten(self.key, 60)))
            .at(self.source, self.span.clone())
    }

    fn unknown(&self, keys: &[&str]) -> Diagnostic {
        Diagnostic::error(unknown("key", self.key, keys)).at(self.source, self.key_span.clone())
    }

    fn misplaced(&self, place: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` belongs {place}", self.key))
            .at(self.source, self.key_span.clone())
    }

    fn text(&self) -> Result<&'a str, Diagnostic> {
        self.value.as_str().ok_or_else(|| self.wrong("text in quotes"))
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let chosen = choices.iter().find(|(name, _)| self.value.as_str() == Some(name));
        let names =
            || Vec::from_iter(choices.iter().map(|(name, _)| format!("\"{name}\""))).join(" or ");
        chosen.map(|&(_, value)| value).ok_or_else(|| self.wrong(&names()))
    }

    fn whole(&self, range: RangeInclusive<i64>) -> Result<i64, Diagnostic> {
        let number = self
            .value
            .as_integer()
            .and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok());
        let wanted =
            || self.wrong(&format!("a whole number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(wanted)
    }

    fn number(&self, range: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
        let real = self.value.as_float().and_then(|number| number.as_str().parse().ok());
        let number = real.or(self.whole(i64::MIN..=i64::MAX).ok().map(|whole| whole as f64));
        let wanted = || self.wrong(&format!("a number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(wanted)
    }

    fn path(&self) -> Result<FilePath, Diagnostic> {
        let text = self.text()?;
        let parts =
            Vec::from_iter(text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")));
        if text.starts_with(['/', '\\'])
            || text.contains([':', '\0'])
            || parts.is_empty()
            || parts.contains(&"..")
        {
            return Err(self.wrong("a path inside the game's folder"));
        }
        Ok(Spanned::new(self.span.clone(), parts.join("/")))
    }

    fn script(&self, extensions: &[&str]) -> Result<FilePath, Diagnostic> {
        let path = self.path()?;
        let extension =
            path.get_ref().rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let fits = extension.is_some_and(|extension| extensions.contains(&&*extension));
        if fits {
            Ok(path)
        } else {
            Err(self.wrong(&format!("a file that ends in .{}", extensions.join(" or ."))))
        }
    }

    /// One value does for a list of one.
    fn items(&self) -> Vec<Self> {
        let item = |item: &'a Spanned<DeValue<'a>>| Self {
            value: item.get_ref(),
            span: item.span(),
            ..self.clone()
        };
        self.value
            .as_array()
            .map_or_else(|| vec![self.clone()], |items| items.iter().map(item).collect())
    }

    fn table(&self) -> Result<Vec<Self>, Diagnostic> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.wrong(&format!("a table, which begins with `[{}]`", self.key)))?;
        Ok(fields(self.source, table))
    }
}
