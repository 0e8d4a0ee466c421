//! A battle as a link or a form gives it, held to the workbench's limits.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use hilltop_contest::{Store, random_seed, read_seed};
use hilltop_engine::{
    Entry, Game, GameInfo, MatchSpec, OptionInfo, OptionValues, Rules, Seed, Value,
};
use hilltop_runner::Referee;
use url::form_urlencoded;

use crate::catalogue::{self, ALL_EXAMPLES};
use crate::limits::{MOST_ENTRIES, MOST_TIMES_DEFAULT};
use crate::refusal::{Answer, Refusal};

/// Fields in order. A name may come more than once, and an empty field counts as absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query(Vec<(String, String)>);

impl Query {
    pub(crate) fn parse(text: &[u8]) -> Self {
        Self(
            form_urlencoded::parse(text)
                .into_owned()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
        )
    }

    /// The link that plays this match again.
    pub(crate) fn of(game: &GameInfo, spec: &MatchSpec) -> Self {
        let entries =
            spec.seats.iter().map(|entry| ("entry".into(), catalogue::reference(game, entry)));
        let options =
            spec.rules.options().map(|(name, value)| (format!("set.{name}"), value.to_string()));
        Self(entries.chain(options).collect())
            .with("edition", spec.rules.edition())
            .with("seed", spec.seed.text())
    }

    pub(crate) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub(crate) fn required(&self, name: &str) -> Answer<&str> {
        self.get(name).ok_or_else(|| Refusal::bad(format!("`{name}` is missing")))
    }

    pub(crate) fn number<T: FromStr>(&self, name: &str) -> Answer<Option<T>> {
        let parse = |text: &str| {
            text.parse()
                .map_err(|_| Refusal::bad(format!("`{name}` must be a whole number, not `{text}`")))
        };
        self.get(name).map(parse).transpose()
    }

    pub(crate) fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|(key, _)| key != name).cloned().collect())
    }

    pub(crate) fn with(&self, name: &str, value: impl ToString) -> Self {
        self.with_all(name, &[value.to_string()])
    }

    pub(crate) fn with_all(&self, name: &str, values: &[String]) -> Self {
        let fields = values.iter().map(|value| (name.into(), value.clone()));
        Self(self.without(name).0.into_iter().chain(fields).collect())
    }

    /// The references of the entries, with `example:all` spelled out.
    pub(crate) fn references(&self, game: &GameInfo) -> Vec<String> {
        let spelled = self.all("entry").flat_map(|reference| match reference {
            ALL_EXAMPLES => {
                game.examples.iter().map(|example| format!("example:{}", example.name)).collect()
            }
            reference => vec![reference.into()],
        });
        spelled.collect()
    }

    /// An entry whose name is taken plays as `name#2`, `name#3` and so on.
    pub(crate) fn entries(&self, store: &Store, game: &GameInfo) -> Answer<Vec<Entry>> {
        let references = self.references(game);
        if !(1..=MOST_ENTRIES).contains(&references.len()) {
            return Err(Refusal::bad(format!(
                "choose 1 to {MOST_ENTRIES} entries, not {}",
                references.len()
            )));
        }
        let mut names = HashSet::new();
        let seat = |reference: &String| {
            let entry = catalogue::find(store, game, reference)?;
            let copies = (2..).map(|copy| format!("{}#{copy}", entry.name()));
            let name = [entry.name().into()]
                .into_iter()
                .chain(copies)
                .find(|name| names.insert(name.clone()));
            Ok(entry.renamed(&name.unwrap_or_default()))
        };
        references.iter().map(seat).collect()
    }

    /// For one match, `seats` sets the option that counts them.
    pub(crate) fn rules(&self, game: &GameInfo, seats: Option<usize>) -> Answer<Rules> {
        let seats = seats.map(|seats| seats.to_string());
        let given = self
            .0
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix("set.")?, value.as_str())));
        let settings: Vec<_> = given.chain(game.seats_option.zip(seats.as_deref())).collect();
        Ok(Rules::new(game, self.get("edition"), &settings)?)
    }

    pub(crate) fn seed(&self) -> Answer<Seed> {
        Ok(self.get("seed").map_or_else(random_seed, read_seed)?)
    }

    pub(crate) fn spec(&self, store: &Store, game: &dyn Game) -> Answer<MatchSpec> {
        let entries = self.entries(store, game.info())?;
        let rules = self.rules(game.info(), Some(entries.len()))?;
        game.seating(&rules, entries.len())?;
        Ok(MatchSpec::new(rules, self.seed()?, entries))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}

/// The most that the workbench allows, if the option is a number.
pub(crate) fn ceiling(option: &OptionInfo) -> Option<u32> {
    let OptionValues::Number { default, max, .. } = option.values else { return None };
    Some(max.min(default.max(1).saturating_mul(MOST_TIMES_DEFAULT)))
}

/// Refuses what is too large for the workbench, is not a file that it takes, or has errors.
pub(crate) fn vet(
    referee: &Referee,
    game: &dyn Game,
    rules: &Rules,
    entries: &[Entry],
) -> Answer<()> {
    for (name, value) in rules.options() {
        let most = game.info().options.iter().find(|option| option.name == name).and_then(ceiling);
        if let (Value::Number(number), Some(most)) = (value, most)
            && number > most
        {
            return Err(Refusal::bad(format!(
                "here `{name}` is at most {most}, not {number}; the command line allows more"
            )));
        }
    }
    for entry in entries {
        accept(game.info(), entry.extension())?;
        if let Some(error) =
            referee.check(game, rules, entry)?.iter().find(|found| found.is_error())
        {
            return Err(Refusal::bad(format!(
                "{} cannot play:\n{}",
                entry.name(),
                error.render(entry.file_name(), false)
            )));
        }
    }
    Ok(())
}

pub(crate) fn accept(game: &GameInfo, extension: &str) -> Answer<()> {
    let extensions = catalogue::extensions(game);
    let refusal = || {
        Refusal::bad(format!(
            "the workbench takes .{} files, and never runs a program; not .{extension}",
            extensions.join(", .")
        ))
    };
    extensions.contains(&extension).then_some(()).ok_or_else(refusal)
}
