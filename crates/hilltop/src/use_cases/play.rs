use hilltop_engine::{Game, MatchSpec, Outcome};
use hilltop_runner::{MatchOptions, Played, Referee};

use crate::observer::or_silent;
use crate::setup::gather;
use crate::{Arena, Error, Observer, Replay, Report, Setup};

/// How [`Arena::play`] plays its match.
#[derive(Default)]
#[must_use]
pub struct PlayOptions<'a> {
    replay: bool,
    observer: Option<&'a mut dyn Observer>,
}

impl<'a> PlayOptions<'a> {
    /// A match with no replay.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether a replay is recorded.
    pub fn replay(self, replay: bool) -> Self {
        Self { replay, ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

/// How a single match went.
#[derive(Debug)]
#[non_exhaustive]
pub struct MatchResults {
    /// As JSON, this is what `play --format json` prints.
    pub report: Report,
    /// The scores and the faults, by seat.
    pub outcome: Outcome,
    /// If one was asked for.
    pub replay: Option<Replay>,
}

impl MatchResults {
    pub(super) fn new(
        game: &dyn Game,
        spec: &MatchSpec,
        Played { outcome, times, .. }: Played,
        replay: Option<Replay>,
    ) -> Result<Self, Error> {
        let mut report = Report::of_single_match(game, spec, outcome.clone())?;
        for (entry, time) in spec.seats.iter().zip(times) {
            let standings =
                report.standings.iter_mut().filter(|standing| standing.name == entry.name());
            standings.for_each(|standing| {
                standing.time.get_or_insert_default().add(time.as_millis() as f64 / 1000.0)
            });
        }
        Ok(Self { report, outcome, replay })
    }
}

impl Arena {
    /// Plays one match, with the entries seated in the order given.
    pub fn play(&self, setup: &Setup, options: PlayOptions) -> Result<MatchResults, Error> {
        let referee = self.referee();
        let game = self.playable_game(&setup.game, &referee)?;
        let mut gathered = MatchOptions::default();
        gathered.account = options.observer.is_some();
        let observer = or_silent(options.observer);
        let spec = self.match_spec(game, setup, &referee, observer)?;
        observer.match_started(&spec);
        let on_turn = |turn: crate::Turn| observer.turn(turn);
        let played = match options.replay {
            true => referee
                .play_and_record(&spec, gathered, on_turn)
                .map(|(played, replay)| (played, Some(replay))),
            false => referee.play(&spec, gathered, on_turn).map(|played| (played, None)),
        };
        let (played, replay) = played.map_err(|cause| Error::in_match(&spec, cause))?;
        MatchResults::new(game, &spec, played, replay)
    }

    /// The match that `setup` describes, once its entries have passed their check.
    pub(crate) fn match_spec(
        &self,
        game: &dyn Game,
        setup: &Setup,
        referee: &Referee,
        observer: &mut dyn Observer,
    ) -> Result<MatchSpec, Error> {
        let usual = setup.rules(game.info(), None)?;
        let mut submissions = gather(self.registry(), game, &setup.entries)?;
        let seats = submissions.submissions.len();
        // The game explains too few entries better than an option's range would.
        let rules = setup.rules(game.info(), Some(seats)).or_else(|error| {
            game.seating(&usual, seats)?;
            Err(error)
        })?;
        game.seating(&rules, seats)?;
        submissions.number_namesakes();
        submissions.check(referee, game, &rules)?;
        observer.checked(&submissions);
        Ok(MatchSpec::new(rules, setup.given_or_drawn_seed()?, submissions.all_playable()?))
    }
}
