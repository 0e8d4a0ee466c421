//! Whether a seed repeats.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use hilltop_engine::MatchSpec;
use hilltop_runner::{MatchError, MatchOptions, Played, Referee, Turn};

use super::{Auditor, Finding};
use crate::Error;
use crate::verify::difference;

const SEEDS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// With its questions noted.
    Watched,
    Plain,
    Recorded,
}

struct Playthrough {
    played: Result<Played, MatchError>,
    positions: u64,
    questions: u64,
}

fn play(referee: &Referee, spec: &MatchSpec, mut options: MatchOptions, way: Way) -> Playthrough {
    let (mut positions, mut questions) = (DefaultHasher::new(), DefaultHasher::new());
    options.exchanges = way == Way::Watched;
    let on_turn = |turn: Turn| {
        turn.position.digest().hash(&mut positions);
        turn.exchanges
            .iter()
            .for_each(|exchange| (&exchange.notices, &exchange.question).hash(&mut questions));
        ControlFlow::Continue(())
    };
    let played = match way {
        Way::Recorded => referee.play_and_record(spec, options, on_turn).map(|(played, _)| played),
        _ => referee.play(spec, options, on_turn),
    };
    Playthrough { played, positions: positions.finish(), questions: questions.finish() }
}

impl Auditor<'_> {
    pub(super) fn determinism(
        &self,
        other: &Referee,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Finding, Error> {
        let (mut repeated, mut void) = (0, String::new());
        for number in 0..SEEDS {
            let purpose = format!("repeat{number}");
            let spec = self.spec(&purpose, self.seated(&self.draw(&purpose)[..self.seats()]));
            let first = play(self.referee, &spec, MatchOptions::default(), Way::Watched);
            let played = match first.played {
                Ok(played) => played,
                Err(MatchError::RefereeFailed(cause, _)) => {
                    void = cause.cause;
                    continue;
                }
                Err(cause) => return Err(Error::in_match(&spec, cause)),
            };
            // A program may read a real clock, which is not the game's doing, so it gives its first answers again.
            let mut options = MatchOptions::default();
            options.playback = Some(&played.tape);
            for way in [Way::Watched, Way::Plain, Way::Recorded] {
                go_on()?;
                let again = play(other, &spec, options, way);
                let cause = match &again.played {
                    Err(MatchError::Host(_)) => Some("the bots were asked more often".into()),
                    Err(cause) => Some(cause.to_string()),
                    Ok(same) if let Some(cause) = difference(&played.outcome, &same.outcome) => {
                        Some(cause.replace("stored", "first"))
                    }
                    _ if way == Way::Watched && again.questions != first.questions => {
                        Some("the bots were asked other questions".into())
                    }
                    _ => (again.positions != first.positions)
                        .then(|| "it ended alike, but took another course".into()),
                };
                if let Some(cause) = cause {
                    let (how, hint) = match way {
                        Way::Recorded => ("recorded", "Showing a frame must change nothing."),
                        _ => (
                            "played again",
                            "All chance must come from the seed, and not from a clock or the system.",
                        ),
                    };
                    return Ok((
                        false,
                        format!(
                            "The match with seed {} went otherwise when it was {how}: {cause}. {hint}",
                            spec.seed.text()
                        ),
                    ));
                }
            }
            repeated += 1;
        }
        Ok(match repeated {
            0 => (false, format!("This could not be tried, as the matches are void: {void}.")),
            _ => (
                true,
                format!(
                    "{repeated} matches went the same way when they were played again, recorded or not."
                ),
            ),
        })
    }
}
