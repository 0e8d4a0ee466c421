//! One entry from a URL or a paste.

use url::{Url, form_urlencoded};

use crate::language::{Language, NOT_STATED};
use crate::pin::{Pinned, Pins, hint};
use crate::source::Source;
use crate::{
    Answer, Credit, Draft, Error, Settings, address, compression, content, http, names, words,
};

const WEBASSEMBLY_MAGIC: &[u8] = b"\0asm";

pub(crate) fn paste(
    id: &str,
    source: &Source,
    settings: &Settings,
    pins: &Pins,
) -> Result<Answer, Error> {
    file(&http::below(&settings.pastebin, &format!("raw/{id}")), source, settings, pins)
}

pub(crate) fn file(
    url: &Url,
    source: &Source,
    settings: &Settings,
    pins: &Pins,
) -> Result<Answer, Error> {
    let link = source.link();
    let draft = draft(url, settings, &pins.of(&source.identity(&link), None))
        .map_err(|cause| Error::Fetch { place: hilltop_credits::public_url(url), cause })?;
    let credit = Credit { author: None, author_link: None, link, licence: None };
    Ok(Answer { id: None, credit, draft: Ok(draft) })
}

fn draft(url: &Url, settings: &Settings, pinned: &Pinned) -> Result<Draft, String> {
    let (code, accepted) = (code(url, settings)?, settings.accepted);
    let file_name = file_name(url);
    let (stem, ending) = file_name.rsplit_once('.').unwrap_or((&file_name, ""));
    let ending = if words::is_in(address::SERVER_ENDINGS, ending) { "" } else { ending };
    let mut notes = Vec::from_iter(pinned.note());
    if ending.is_empty() && pinned.name().is_none() {
        notes.push(hint("the link has no file name", None, "name=NAME"));
    }
    let name = pinned.name().or_else(|| names::safe_stem(stem)).unwrap_or_else(|| "entry".into());

    let ending = match pinned.language() {
        _ if code.starts_with(WEBASSEMBLY_MAGIC) => "wasm",
        Some(language) => language.as_text().extension,
        None => ending,
    };
    let extension = match (accepted.listed(ending), Language::named(ending)) {
        (Some(extension), _) => extension,
        (None, stated) => {
            let detected = || content::language(str::from_utf8(&code).ok()?);
            let language = stated.or_else(|| detected().filter(|&it| accepted.takes(it)));
            let extension = (accepted.extension(language))
                .map_err(|skip| hint(&skip.to_string(), None, "language=LANGUAGE"))?;
            notes.extend(
                accepted.guess_note(NOT_STATED, extension, None).filter(|_| stated.is_none()),
            );
            extension
        }
    };
    Ok(Draft { name, extension, code, notes })
}

fn code(url: &Url, settings: &Settings) -> Result<Vec<u8>, String> {
    let largest = settings.accepted.largest;
    let reply = http::get(url, largest, settings.timeout)?;
    if !reply.status.is_success() {
        return Err(format!("the server replied {}", reply.status));
    }
    let code = if reply.is_encoded {
        compression::unpack(&reply.body, largest).map_err(|error| error.to_string())?
    } else {
        reply.body
    };
    match code.trim_ascii_start() {
        [] => Err("it is empty".into()),
        // Some servers call everything HTML, so the type alone does not tell.
        [b'<', ..] if reply.is_web_page => {
            Err("it is a web page; give the URL of the raw file".into())
        }
        _ => Ok(code),
    }
}

/// The last part of the path, with its percent escapes undone. A final `raw` names nothing.
fn file_name(url: &Url) -> String {
    let last = match address::path(url)[..] {
        [.., last, "raw"] | [.., last] => last,
        [] => "",
    };
    // A form gives these three a meaning that a path does not.
    let escaped = last.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    form_urlencoded::parse(escaped.as_bytes()).map(|(text, _)| text).collect()
}
