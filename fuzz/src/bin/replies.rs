//! Whatever bots answer, a hosted game plays on to its end.
#![no_main]

use hilltop_engine::{
    Bot, Declared, Entry, Game, HostError, MatchSpec, Protocol, Reply, Request, Rules, Seed,
};
use hilltop_fuzz::play;

/// Gives its answers round and round.
struct Parrot(std::iter::Cycle<std::vec::IntoIter<Vec<u8>>>);

impl Bot for Parrot {
    fn ask(&mut self, _: &Request) -> Result<Reply, HostError> {
        Ok(Reply::answered(self.0.next().unwrap_or_default()))
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let games: [(&dyn Game, &[_]); 2] = [
        (hilltop_workerwars::GAME, &[("turns", "4")]),
        (hilltop_deepsea::GAME, &[("turns", "2"), ("animals", "4"), ("shrimp", "0")]),
    ];
    for (game, settings) in games {
        let answers = bytes.split(|&byte| byte == b'\n').map(|line| {
            match &game.info().hosting.as_ref().unwrap().protocol {
                Protocol::Batches(batches) => (batches.from_line)(line).unwrap_or(line.into()),
                _ => line.into(),
            }
        });
        let answers: Vec<_> = answers.collect();
        let bots = [(); 2].map(|()| Box::new(Parrot(answers.clone().into_iter().cycle())) as _);
        let rules = Rules::new(game.info(), None, settings).unwrap();
        let spec = MatchSpec::new(
            rules,
            Seed::new(""),
            ["a", "b"].map(|name| Entry::new(name, "js", [])).into(),
        );
        let declared =
            ["shark", "squid"].map(|species| Declared::from([("species".into(), species.into())]));
        play(game, &spec, &declared, bots.into(), true);
    }
});
