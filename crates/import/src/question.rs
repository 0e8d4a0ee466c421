//! Pages through a question's answers, at the pace that the API asks for.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use url::Url;

use crate::page::{MAX_PAGE_BYTES, PAGE_SIZE, parse_pinned};
use crate::pin::Pins;
use crate::source::Question;
use crate::{Answer, ApiKey, Error, Page, PageError, Settings, http};

const MAX_PAGES: usize = 20;
const MAX_CODE: usize = 64 << 20;
const MAX_RETRIES: u32 = 2;
const MAX_WAIT: Duration = Duration::from_secs(120);
/// `internal_error` and `temporarily_unavailable`.
const PASSING_ERRORS: [u32; 2] = [500, 503];

pub(crate) fn answers(
    question: &Question,
    settings: &Settings,
    pins: &Pins,
    on_wait: &mut dyn FnMut(Duration),
) -> Result<Vec<Answer>, Error> {
    let (mut answers, mut seen) = (Vec::new(), HashSet::new());
    for number in 1..=MAX_PAGES {
        let failed = |cause: String| {
            let cause = without_secrets(cause, settings);
            let (link, api) = (question.link(), hilltop_credits::public_url(&settings.api));
            Error::Fetch { place: format!("page {number} of {link} from {api}"), cause }
        };
        let page = fetch(question, number, settings, pins, on_wait).map_err(failed)?;
        // An answer that is undeleted meanwhile pushes another onto the next page too.
        answers.extend(page.answers.into_iter().filter(|answer| seen.insert(answer.id)));
        if code_size(&answers) > MAX_CODE {
            return Err(failed(format!("the answers hold more than {MAX_CODE} bytes of code")));
        }
        if !page.has_more && answers.is_empty() {
            return Err(failed("the question has no answers, or does not exist".into()));
        } else if !page.has_more {
            return Ok(answers);
        } else if page.quota_remaining == Some(0) {
            let cause = "more answers follow, but the API's daily quota is used up; \
                         try tomorrow, or with an API key";
            return Err(failed(cause.into()));
        } else if let Some(backoff) = page.backoff {
            wait(backoff, on_wait).map_err(failed)?;
        }
    }
    let cause = format!("it has more than {MAX_PAGES} pages of answers, which is the limit");
    Err(Error::Fetch { place: question.link(), cause })
}

/// A server may quote the request in its complaint.
fn without_secrets(cause: String, settings: &Settings) -> String {
    let in_url = settings.api.query_pairs().filter_map(|(_, value)| ApiKey::new(&value));
    // Hiding every "1" would only garble the message.
    let in_url = in_url.filter(|value| value.expose().len() > 3);
    in_url.chain(settings.api_key.clone()).fold(cause, |cause, secret| secret.hide_in(&cause))
}

fn code_size(answers: &[Answer]) -> usize {
    answers.iter().flat_map(|answer| &answer.draft).map(|draft| draft.code.len()).sum()
}

fn page_url(question: &Question, number: usize, settings: &Settings) -> Url {
    let mut url = http::below(&settings.api, &format!("questions/{}/answers", question.id));
    url.query_pairs_mut()
        .append_pair("site", &question.site)
        .append_pair("filter", "withbody")
        // Votes and edits do not change this order, and the first to use a name keeps it.
        .append_pair("sort", "creation")
        .append_pair("order", "asc")
        .append_pair("pagesize", &PAGE_SIZE.to_string())
        .append_pair("page", &number.to_string())
        .extend_pairs(settings.api_key.iter().map(|key| ("key", key.expose())));
    url
}

fn fetch(
    question: &Question,
    number: usize,
    settings: &Settings,
    pins: &Pins,
    on_wait: &mut dyn FnMut(Duration),
) -> Result<Page, String> {
    let url = page_url(question, number, settings);
    let mut retries = 0;
    loop {
        let reply = http::get(&url, MAX_PAGE_BYTES, settings.timeout)?;
        let pause = Duration::from_secs(1 << retries);
        let (cause, pause) =
            match parse_pinned(&reply.body, &question.site, settings.accepted, pins) {
                Err(error @ PageError::Refused { id, backoff, .. }) => {
                    (error.to_string(), backoff.or(PASSING_ERRORS.contains(&id).then_some(pause)))
                }
                _ if !reply.status.is_success() => (
                    format!("the server replied {}", reply.status),
                    reply.status.is_server_error().then_some(pause),
                ),
                page => return page.map_err(|error| error.to_string()),
            };
        match pause.filter(|_| retries < MAX_RETRIES) {
            Some(pause) => wait(pause, on_wait).map_err(|refusal| format!("{cause}; {refusal}"))?,
            None => return Err(cause),
        }
        retries += 1;
    }
}

fn wait(pause: Duration, on_wait: &mut dyn FnMut(Duration)) -> Result<(), String> {
    if pause > MAX_WAIT {
        return Err(format!("the API asks for a pause of {pause:?}; try again after it"));
    }
    on_wait(pause);
    thread::sleep(pause);
    Ok(())
}
