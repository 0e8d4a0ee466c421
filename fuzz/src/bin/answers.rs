//! A page of the Stack Exchange API, or one answer's HTML, never gives a name that could leave its folder.
#![no_main]

use hilltop_import::{Accepted, parse_page};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let wrapped =
        json!({"items": [{"answer_id": 1, "body": String::from_utf8_lossy(bytes)}]}).to_string();
    for (page, game) in
        [(bytes, hilltop_codebots::GAME), (wrapped.as_bytes(), hilltop_deepsea::GAME)]
    {
        let answers = parse_page(page, "example.org", Accepted::by(game.info()))
            .into_iter()
            .flat_map(|page| page.answers);
        for draft in answers.flat_map(|answer| answer.draft) {
            assert!(
                !draft.name.is_empty()
                    && !draft.name.starts_with('.')
                    && !draft.name.contains(['/', '\\', '\0'])
            );
            assert!(draft.name.len() < 240);
        }
    }
});
