//! What the targets share.

use hilltop_engine::{Bot, Declared, Game, MatchSpec, Outcome, Players, Progress};

/// The position after each turn, and the outcome.
pub fn play(
    game: &dyn Game,
    spec: &MatchSpec,
    declared: &[Declared],
    bots: Vec<Box<dyn Bot>>,
    is_recorded: bool,
) -> (Vec<u64>, Outcome) {
    let mut players = Players::new(spec.seats.len(), bots);
    players.log().keep_exchanges();
    let (mut position, mut digests) =
        (game.start(spec, declared).expect("the entries are fit"), Vec::new());
    if is_recorded {
        position.begin_film(players.log().keep_frames());
    }
    loop {
        let progress = position.step(&mut players).expect("no answer is the host's failure");
        digests.push(position.digest());
        if let Some(hosting) = &game.info().hosting {
            players
                .log()
                .take_exchanges()
                .iter()
                .for_each(|exchange| drop(exchange.decisions(&hosting.protocol)));
        }
        if let Progress::Over(outcome) = progress {
            return (digests, outcome);
        }
    }
}
