//! Scripts and style sheets, all of which are inside the binary.

use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use hilltop_engine::{Asset, assets};

use super::GameRequest;
use crate::http_error::{HttpError, HttpResult};

const OWN: &[Asset] = assets!("pages":
    "battle.js", "debugging.js", "divergence.js", "draft.js", "editor.js", "fight.js", "jobs.js", "moments.js", "page.js",
    "text-area.js", "workbench.css",
);

const BORROWED: &[Asset] = &[
    Asset { name: "codemirror.js", text: include_str!(concat!(env!("OUT_DIR"), "/bundle.js")) },
    Asset { name: "dom.js", text: hilltop_replay::DOM },
    Asset { name: "results.css", text: hilltop_site::STYLE },
    Asset { name: "theme.css", text: hilltop_replay::THEME },
];

pub(super) async fn shared(Path(name): Path<String>) -> HttpResult {
    serve(OWN.iter().chain(BORROWED), &name)
}

pub(super) async fn of_game(request: GameRequest) -> HttpResult {
    serve(
        request.game.debugger().into_iter().flat_map(|debugger| debugger.assets()),
        &request.subject,
    )
}

fn serve(mut assets: impl Iterator<Item = &'static Asset>, name: &str) -> HttpResult {
    let asset = assets
        .find(|asset| asset.name == name)
        .ok_or_else(|| HttpError::missing("there is no such file"))?;
    let kind = if name.ends_with(".css") {
        "text/css; charset=utf-8"
    } else {
        "text/javascript; charset=utf-8"
    };
    Ok(([(header::CONTENT_TYPE, kind)], asset.text).into_response())
}
