//! Pages, downloads, and the scripts and style sheets that are inside the binary.

use askama::Template;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use hilltop_engine::Asset;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{HttpError, HttpResult};

/// What both applications serve under `/assets/`.
pub const ASSETS: &[Asset] = &[
    Asset { name: "codemirror.js", text: include_str!(concat!(env!("OUT_DIR"), "/bundle.js")) },
    Asset { name: "code-editor.js", text: include_str!("../pages/code-editor.js") },
    Asset { name: "page.js", text: include_str!("../pages/page.js") },
    Asset { name: "text-area.js", text: include_str!("../pages/text-area.js") },
    Asset { name: "web.css", text: include_str!("../pages/web.css") },
    Asset { name: "dom.js", text: hilltop_replay::DOM },
    Asset { name: "results.css", text: hilltop_site::STYLE },
    Asset { name: "theme.css", text: hilltop_replay::THEME },
];

/// The one of `assets` with this `name`.
pub fn serve_asset(assets: impl IntoIterator<Item = &'static Asset>, name: &str) -> HttpResult {
    let asset = assets.into_iter().find(|asset| asset.name == name);
    let asset = asset.ok_or_else(|| HttpError::missing("there is no such file"))?;
    let kind = match name.ends_with(".css") {
        true => "text/css; charset=utf-8",
        false => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], asset.text).into_response())
}

/// A template as a response.
pub fn html(page: impl Template) -> HttpResult {
    Ok(Html(page.render().map_err(HttpError::internal)?).into_response())
}

/// A file that a browser saves, and never shows.
pub fn download(name: &str, bytes: Vec<u8>) -> Response {
    let name = utf8_percent_encode(name, &const { NON_ALPHANUMERIC.remove(b'.') }).to_string();
    let headers = [(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))];
    (headers, bytes).into_response()
}
