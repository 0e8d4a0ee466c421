//! The form that sets up a match, a contest or a comparison.

use askama::Template;
use axum::response::IntoResponse;
use hilltop_engine::{GameInfo, OptionInfo, OptionValues};

use super::{Frame, Visit, html};
use crate::catalogue::{self, ALL_EXAMPLES, Choice, Shelf};
use crate::gate::blocking;
use crate::limits::{MOST_ENTRIES, MOST_GAMES};
use crate::refusal::{Answer, Refusal};
use crate::setup::{Query, ceiling};

#[derive(Template)]
#[template(path = "battle.html")]
struct Battle<'a> {
    frame: Frame,
    game: &'static GameInfo,
    query: &'a Query,
    shelves: Vec<Shelf>,
    seated: Vec<String>,
    problem: Option<&'a str>,
}

impl Battle<'_> {
    fn value(&self, option: &OptionInfo) -> String {
        let given = self.query.get(&format!("set.{}", option.name));
        given.map_or_else(|| option.default_value().to_string(), Into::into)
    }

    fn is_set_to(&self, option: &OptionInfo, choice: &str) -> bool {
        self.value(option) == choice
    }

    /// By default the first two on offer, which are the newest that were saved.
    fn version(&self, name: &str) -> &str {
        let mut choices = self.shelves.iter().flat_map(|(_, choices)| choices);
        let usual = choices.nth(usize::from(name == "old")).map(|choice| choice.reference.as_str());
        self.query.get(name).or(usual).unwrap_or_default()
    }

    fn field(&self, name: &str) -> &str {
        self.query.get(name).unwrap_or_default()
    }
}

pub(super) async fn page(visit: Visit) -> Answer {
    blocking(move || form(&visit, None)).await
}

/// The form as it was filled in, with what was wrong.
pub(super) async fn refused(visit: Visit, refusal: Refusal) -> Answer {
    blocking(move || Ok((refusal.status, form(&visit, Some(&refusal.message))?).into_response()))
        .await
}

fn form(visit: &Visit, problem: Option<&str>) -> Answer {
    let (game, query) = (visit.info(), &visit.query);
    let mut seated = query.references(game);
    seated.truncate(MOST_ENTRIES);
    if seated.is_empty() {
        seated =
            query.with("entry", ALL_EXAMPLES).references(game).into_iter().rev().take(2).collect();
    }
    let mut shelves = catalogue::shelves(&visit.app.store, game)?;
    let mut others: Vec<Choice> = Vec::new();
    for reference in
        seated.iter().map(String::as_str).chain(query.get("old")).chain(query.get("new"))
    {
        if shelves
            .iter()
            .flat_map(|(_, choices)| choices)
            .chain(&others)
            .all(|choice| choice.reference != reference)
        {
            let label = reference.rsplit_once('@').map_or(reference, |(name, _)| name);
            others.push(Choice {
                reference: reference.into(),
                label: format!("{label}, as in this link"),
            });
        }
    }
    shelves.extend((!others.is_empty()).then_some(("Others", others)));
    html(Battle { frame: visit.frame("battle"), game, query, shelves, seated, problem })
}
