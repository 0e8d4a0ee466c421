//! One entry from a URL or a paste.

use url::{Url, form_urlencoded};

use crate::language::Language;
use crate::{Answer, Credit, Draft, Error, Settings, compression, http, names};

const WEBASSEMBLY_MAGIC: &[u8] = b"\0asm";

pub(crate) fn paste(id: &str, link: String, settings: &Settings) -> Result<Answer, Error> {
    file(&http::below(&settings.pastebin, &format!("raw/{id}")), link, settings)
}

pub(crate) fn file(url: &Url, link: String, settings: &Settings) -> Result<Answer, Error> {
    let draft = draft(url, settings)
        .map_err(|cause| Error::Fetch { place: hilltop_credits::public_url(url), cause })?;
    let credit = Credit { author: None, author_link: None, link, licence: None };
    Ok(Answer { id: None, credit, draft: Ok(draft) })
}

fn draft(url: &Url, settings: &Settings) -> Result<Draft, String> {
    let code = code(url, settings)?;
    let file_name = file_name(url);
    let (stem, ending) = file_name.rsplit_once('.').unwrap_or((&file_name, ""));
    let ending = if code.starts_with(WEBASSEMBLY_MAGIC) { "wasm" } else { ending };
    let mut notes = Vec::new();
    let extension = match settings.accepted.listed(ending) {
        Some(extension) => extension,
        None => (settings.accepted.extension(Language::named(ending), &mut notes))
            .map_err(|skip| skip.to_string())?,
    };
    let name = names::safe_stem(stem).unwrap_or_else(|| "entry".into());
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

/// The last part of the path, with its percent escapes undone.
fn file_name(url: &Url) -> String {
    let last = url.path().rsplit('/').find(|part| !part.is_empty()).unwrap_or_default();
    // A form gives these three a meaning that a path does not.
    let escaped = last.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    form_urlencoded::parse(escaped.as_bytes()).map(|(text, _)| text).collect()
}
