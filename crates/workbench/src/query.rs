//! A battle as a link or a form gives it, held to the workbench's limits.

use std::fmt;
use std::str::FromStr;

use axum::extract;
use axum::http::Uri;
use hilltop_contest::{
    Store, StoredMatch, Submissions, example_origin, find_example_entries, random_seed, read_seed,
};
use hilltop_engine::{Entry, Game, GameInfo, MatchSpec, Rules, Seed};
use hilltop_web::{HttpError, HttpResult};
use url::form_urlencoded;

use crate::catalogue;
use crate::limits::MAX_ENTRIES;

/// Fields in order. A name may come more than once, and an empty field counts as absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query(Vec<(String, String)>);

impl Query {
    pub(crate) fn new(mut fields: Vec<(String, String)>) -> Self {
        fields.retain(|(_, value)| !value.is_empty());
        Self(fields)
    }

    pub(crate) fn of_address(address: &Uri) -> HttpResult<Self> {
        Ok(Self::new(extract::Query::try_from_uri(address).map_err(HttpError::bad)?.0))
    }

    /// The link that plays this match again.
    pub(crate) fn of(game: &dyn Game, spec: &MatchSpec) -> Self {
        let entries =
            spec.seats.iter().map(|entry| ("entry".into(), catalogue::reference(game, entry)));
        let options =
            spec.rules.options().map(|(name, value)| (format!("set.{name}"), value.to_string()));
        let limit =
            spec.rules.match_seconds().map(|seconds| ("match_seconds".into(), seconds.to_string()));
        let revision = spec
            .rules
            .ensure_current(game.info())
            .err()
            .map(|_| ("revision".into(), spec.rules.revision().to_string()));
        let js = spec.rules.changed_js(game.info()).map(|js| ("js".into(), js.to_string()));
        Self(entries.chain(options).chain(limit).chain(js).chain(revision).collect())
            .with("edition", spec.rules.edition())
            .with("seed", spec.seed.text())
    }

    pub(crate) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub(crate) fn required(&self, name: &str) -> HttpResult<&str> {
        self.get(name).ok_or_else(|| HttpError::bad(format!("`{name}` is missing")))
    }

    pub(crate) fn number<T: FromStr>(&self, name: &str) -> HttpResult<Option<T>> {
        let parse = |text: &str| {
            text.parse().map_err(|_| {
                HttpError::bad(format!("`{name}` must be a whole number, not `{text}`"))
            })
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
    pub(crate) fn references(&self, game: &dyn Game) -> Vec<String> {
        let spelled =
            self.all("entry").flat_map(|reference| match find_example_entries(game, reference) {
                Some(Ok(examples)) => {
                    examples.iter().map(|entry| example_origin(entry.name())).collect()
                }
                _ => vec![reference.into()],
            });
        spelled.collect()
    }

    fn found_entries(&self, store: &Store, game: &dyn Game) -> HttpResult<Vec<Entry>> {
        self.references(game)
            .iter()
            .map(|reference| catalogue::find(store, game, reference))
            .collect()
    }

    /// Two saved versions of one bot play under their labels, such as "Rocket, version 2".
    pub(crate) fn contest_entries(&self, store: &Store, game: &dyn Game) -> HttpResult<Vec<Entry>> {
        ensure_few(self.references(game).len())?;
        let (entries, saved) =
            (self.found_entries(store, game)?, store.saved_versions(game.info().name)?);
        let has_namesake = |entry: &Entry| {
            entries.iter().any(|other| {
                other.name() == entry.name() && other.content_hash() != entry.content_hash()
            })
        };
        numbered(entries.iter().map(|entry| {
            if has_namesake(entry) {
                entry.renamed(&catalogue::label(&saved, entry))
            } else {
                entry.clone()
            }
        }))
    }

    /// For one match, `seats` sets the option that counts them.
    pub(crate) fn rules(&self, game: &GameInfo, seats: Option<usize>) -> HttpResult<Rules> {
        let given = self
            .0
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix("set.")?, value.as_str())));
        let given = given.filter(|&(name, _)| seats.is_none() || game.seats_option != Some(name));
        let (edition, settings) = (self.get("edition"), Vec::from_iter(given));
        let mut rules = match seats {
            Some(seats) => Rules::for_match(game, edition, &settings, seats),
            None => Rules::new(game, edition, &settings),
        }?;
        if let Some(seconds) = self.number("match_seconds")? {
            rules = rules.with_match_seconds(game, seconds)?;
        }
        if let Some(js) = self.get("js") {
            rules = rules.with_js(game, js.parse().map_err(HttpError::bad)?)?;
        }
        Ok(self.number("revision")?.into_iter().fold(rules, Rules::at_revision))
    }

    /// `games` is the field's released name.
    pub(crate) fn rounds(&self) -> HttpResult<Option<u32>> {
        Ok(self.number("rounds")?.or(self.number("games")?))
    }

    pub(crate) fn seed(&self) -> HttpResult<Seed> {
        Ok(self.get("seed").map_or_else(random_seed, read_seed)?)
    }

    pub(crate) fn spec(&self, store: &Store, game: &dyn Game) -> HttpResult<MatchSpec> {
        let count = self.references(game).len();
        ensure_few(count.min(1))?;
        let entries = numbered(self.found_entries(store, game)?)?;
        let rules = self.rules(game.info(), Some(entries.len()))?;
        game.seating(&rules, entries.len())?;
        let spec = MatchSpec::new(rules, self.seed()?, entries);
        // A stored match keeps its id, whatever options the game has gained since.
        match StoredMatch::of(store, &spec)? {
            Some(stored) => Ok(stored.spec),
            None => ensure_few(count).map(|()| spec),
        }
    }
}

fn ensure_few(count: usize) -> HttpResult<()> {
    let refusal = || HttpError::bad(format!("choose 1 to {MAX_ENTRIES} entries, not {count}"));
    (1..=MAX_ENTRIES).contains(&count).then_some(()).ok_or_else(refusal)
}

/// An entry whose name is taken plays as `name#2`, `name#3` and so on.
fn numbered(entries: impl IntoIterator<Item = Entry>) -> HttpResult<Vec<Entry>> {
    let mut submissions = Submissions::default();
    entries.into_iter().try_for_each(|entry| submissions.add_entry(entry, String::new()))?;
    Ok(submissions.playable()?)
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}
