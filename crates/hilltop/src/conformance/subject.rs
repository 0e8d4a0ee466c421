//! One edition of the game under test, and the matches that the checks play in it.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use hilltop_engine::{Example, Game, MatchSpec, Outcome, Rules, Seed};
use hilltop_runner::{MatchOptions, Referee, Turn};

use super::Suite;
use crate::{Arena, Entry, Registry, Settings, Setup, Submissions};

const MAX_SEATS: usize = 200;
/// A match that lasts longer is taken to be endless.
pub(super) const MAX_TURNS: usize = 1_000_000;

pub(super) struct Subject<'a> {
    pub(super) suite: &'a Suite,
    pub(super) game: &'static dyn Game,
    pub(super) arena: Arena,
    pub(super) referee: Arc<Referee>,
    pub(super) setup: Setup,
    pub(super) rules: Rules,
}

/// The digest of the position after each turn, and the outcome.
pub(super) type Playthrough = (Vec<u64>, Outcome);

impl<'a> Subject<'a> {
    pub(super) fn new(suite: &'a Suite, edition: &str) -> Result<Self> {
        let (game, mut settings) = (suite.game, Settings::default());
        ensure!(game.info().examples.len() > 1, "the game needs two examples or more");
        settings.program.clone_from(&suite.program);
        let arena = Arena::with_registry(Registry::new([game])?).with_settings(settings);
        let setup = Setup::new(game.info().name).edition(edition);
        let setup = suite.options.iter().fold(setup, |setup, (name, value)| setup.set(name, value));
        let rules = setup.rules(game.info(), None)?;
        Ok(Self { suite, game, referee: arena.referee(), arena, setup, rules })
    }

    /// The seats of a match, in the contest whose number of entries is nearest to `wanted`.
    pub(super) fn seats(&self, wanted: usize) -> Result<usize> {
        let mut counts = (wanted..=MAX_SEATS).chain((1..wanted).rev());
        let seats = counts.find_map(|entries| {
            Some(self.game.seating(&self.rules, entries).ok()?.group.unwrap_or(entries))
        });
        seats.with_context(|| format!("`seating` accepts no number of entries up to {MAX_SEATS}"))
    }

    /// A match of the examples, of which some are left out or repeated if the seats require it.
    pub(super) fn match_of_examples(&self, seed: &str) -> Result<MatchSpec> {
        let examples = self.game.info().examples;
        self.match_of(examples.iter().cycle().take(self.seats(examples.len())?), seed)
    }

    /// As [`Self::match_of_examples`], with those of the game's first release, so that a new one changes no recorded match.
    pub(super) fn match_of_first_examples(&self, seed: &str) -> Result<MatchSpec> {
        let (examples, earlier) = (self.game.info().examples, self.game.earlier_example_counts());
        let count = earlier.first().copied().unwrap_or(examples.len());
        self.match_of(examples.iter().take(count).cycle().take(self.seats(count)?), seed)
    }

    pub(super) fn match_of<'e>(
        &self,
        seats: impl IntoIterator<Item = &'e Example>,
        seed: &str,
    ) -> Result<MatchSpec> {
        let mut submissions = Submissions::default();
        seats
            .into_iter()
            .try_for_each(|example| submissions.add_entry(example.entry(), String::new()))?;
        let seats: Vec<Entry> = submissions.playable()?;
        Ok(MatchSpec::new(self.rules.clone(), Seed::new(seed), seats))
    }

    pub(super) fn play(&self, spec: &MatchSpec, options: MatchOptions) -> Result<Playthrough> {
        let mut digests = Vec::new();
        let played = self.referee.play(spec, options, note_digests(&mut digests));
        ensure!(digests.len() < MAX_TURNS, "a match has not ended after {MAX_TURNS} turns");
        Ok((digests, played?.outcome))
    }
}

pub(super) fn note_digests(digests: &mut Vec<u64>) -> impl FnMut(Turn) -> ControlFlow<()> {
    |turn| {
        digests.push(turn.position.digest());
        if digests.len() < MAX_TURNS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
