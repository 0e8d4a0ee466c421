//! Scripts and style sheets, all of which are inside the binary.

use axum::extract::Path;
use hilltop_engine::{Asset, assets};
use hilltop_web::{ASSETS, HttpResult, serve_asset};

use super::GameRequest;

const OWN: &[Asset] = assets!("pages":
    "battle.js", "debugging.js", "divergence.js", "draft.js", "editor.js", "fight.js", "jobs.js", "moments.js",
    "workbench.css",
);

pub(super) async fn shared(Path(name): Path<String>) -> HttpResult {
    serve_asset(OWN.iter().chain(ASSETS), &name)
}

pub(super) async fn of_game(request: GameRequest) -> HttpResult {
    serve_asset(
        request.game.debugger().into_iter().flat_map(|debugger| debugger.assets()),
        &request.subject,
    )
}
