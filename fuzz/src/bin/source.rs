//! A Code Bots program is checked, and if it may play, the optimized engine and the interpreter agree on it.
#![no_main]

use hilltop_codebots::GAME;
use hilltop_engine::{Entry, MatchSpec, Rules, Seed};
use hilltop_fuzz::play;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let entry = Entry::new("fuzzed", "bot", bytes);
    for edition in GAME.info().editions {
        let rules =
            Rules::new(GAME.info(), Some(edition.name), &[("turns", "12"), ("copies", "3")])
                .unwrap();
        let found = GAME.check(&entry, &rules);
        found.iter().take(3).for_each(|diagnostic| drop(diagnostic.render("fuzzed.bot", false)));
        if !found.iter().any(|diagnostic| diagnostic.is_error()) {
            let spec = MatchSpec::new(rules, Seed::new(""), vec![entry.clone(); 2]);
            let [optimized, interpreted] =
                [false, true].map(|is_recorded| play(GAME, &spec, &[], Vec::new(), is_recorded));
            assert_eq!(optimized, interpreted);
        }
    }
});
