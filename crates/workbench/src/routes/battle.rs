//! The form that sets up a match, a contest or a comparison.

use askama::Template;
use axum::response::IntoResponse;

use hilltop_engine::text::edition_label;
use hilltop_engine::{GameInfo, OptionInfo, OptionValues, Rules, Value};
use hilltop_web::{HttpError, HttpResult, blocking};

use super::{GameRequest, Layout, html};
use crate::catalogue::{self, Choice, ChoiceGroup};
use crate::limits::{MAX_ENTRIES, MAX_ROUNDS};
use crate::query::Query;
use crate::validation::max_allowed;

#[derive(Template)]
#[template(path = "battle.html")]
struct Battle<'a> {
    layout: Layout,
    game: &'static GameInfo,
    query: &'a Query,
    groups: Vec<ChoiceGroup>,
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

    /// By default the newest that was saved, and the version of that bot before it.
    fn version(&self, name: &str) -> &str {
        let choices = Vec::from_iter(
            self.groups
                .iter()
                .flat_map(|(_, choices)| choices)
                .map(|choice| choice.reference.as_str()),
        );
        let bot = |reference: &str| reference.rsplit_once('@').map(|(bot, _)| bot.to_owned());
        let Some((&new, others)) = choices.split_first() else { return "" };
        let old = others
            .iter()
            .find(|other| bot(new).is_some() && bot(other) == bot(new))
            .or(others.first());
        self.query.get(name).unwrap_or(if name == "old" { old.unwrap_or(&new) } else { new })
    }

    fn rounds(&self) -> &str {
        self.query.get("rounds").unwrap_or(self.field("games"))
    }

    fn field(&self, name: &str) -> &str {
        self.query.get(name).unwrap_or_default()
    }
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    blocking(move || form(&request, None)).await
}

/// The form as it was filled in, with what was wrong.
pub(super) async fn refused(request: GameRequest, refusal: HttpError) -> HttpResult {
    blocking(move || Ok((refusal.status, form(&request, Some(&refusal.message))?).into_response()))
        .await
}

fn form(request: &GameRequest, problem: Option<&str>) -> HttpResult {
    let (game, query) = (request.info(), &request.query);
    let mut groups = catalogue::groups(&request.app.store, request.game, |_| true)?;
    if groups.is_empty() {
        groups.push(catalogue::starter_group(request.game));
    }
    let mut seated = query.references(request.game);
    seated.truncate(MAX_ENTRIES);
    if seated.is_empty() {
        let offered = groups.iter().rev().flat_map(|(_, choices)| choices.iter().rev());
        let seats = request
            .game
            .seating(&Rules::new(game, None, &[])?, MAX_ENTRIES)
            .ok()
            .and_then(|seating| seating.group);
        let just_saved = groups
            .iter()
            .find(|(title, _)| *title == catalogue::SAVED)
            .map(|(_, choices)| &choices[0]);
        seated = just_saved
            .into_iter()
            .chain(offered.cycle())
            .take(seats.unwrap_or(2))
            .map(|choice| choice.reference.clone())
            .collect();
    }

    let mut others: Vec<Choice> = Vec::new();
    for reference in
        seated.iter().map(String::as_str).chain(query.get("old")).chain(query.get("new"))
    {
        if groups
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
    groups.extend((!others.is_empty()).then_some(("Others", others)));
    // That advice is for the command line.
    let problem = problem.map(|problem| {
        problem
            .split_once("; ")
            .filter(|(_, advice)| advice.contains("--"))
            .map_or(problem, |(cause, _)| cause)
    });
    html(Battle { layout: request.layout("battle"), game, query, groups, seated, problem })
}
