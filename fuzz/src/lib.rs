//! What the targets share.

use hilltop_engine::{Bot, Declared, Game, MatchSpec, Outcome, Players, Progress};

/// The position after each turn, and the outcome.
pub fn play(
    game: &dyn Game,
    spec: &MatchSpec,
    declared: &[Declared],
    bots: Vec<Box<dyn Bot>>,
    is_filmed: bool,
) -> (Vec<u64>, Outcome) {
    let mut players = Players::new(spec.seats.len(), bots).keeping_exchanges();
    let (mut position, mut digests) =
        (game.start(spec, declared).expect("the entries are fit"), Vec::new());
    if is_filmed {
        position.begin_film(players.start_filming());
    }
    loop {
        let progress = position.step(&mut players).expect("no answer is the host's failure");
        digests.push(position.digest());
        if let Some(hosting) = &game.info().hosting {
            players
                .take_exchanges()
                .iter()
                .for_each(|exchange| drop(exchange.decisions(&hosting.protocol)));
        }
        if let Progress::Over(outcome) = progress {
            return (digests, outcome);
        }
    }
}
