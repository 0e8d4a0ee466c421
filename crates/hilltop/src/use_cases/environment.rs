use std::collections::BTreeMap;
use std::sync::Arc;

use hilltop_contest::read_seed;
use hilltop_engine::text::{counted, unknown};
use hilltop_engine::{Declared, Game, MatchSpec, Rules};
use hilltop_runner::{InteractiveMatch, Played, Referee};

use super::checker::Checker;
use crate::observer::or_silent;
use crate::setup::add_sources;
use crate::{Arena, Entry, Error, MatchResults, Observer, Replay, Setup, Submissions};

/// What stands for an agent in a replay. As it is a process's source, the agent's answers are recorded.
const AGENT_SOURCE: &str = "# This seat was played through an environment.\n";

/// An entrant that the caller plays itself, by answering what a bot would be asked.
#[derive(Clone, Debug)]
#[must_use]
pub struct Agent {
    name: String,
    declared: Declared,
}

impl Agent {
    /// It plays under this name.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), declared: Declared::new() }
    }

    /// Declares what a bot would, such as its `species` in Deep Sea.
    pub fn declare(mut self, key: &str, value: &str) -> Self {
        self.declared.insert(key.into(), value.into());
        self
    }
}

/// Agents and their checked opponents, ready to play any number of matches.
///
/// ```
/// use std::time::Duration;
///
/// use hilltop::{Agent, Arena, Setup};
///
/// let setup = Setup::new("workerwars").set("turns", 2);
/// let environment = Arena::new().environment(&setup, &[Agent::new("A"), Agent::new("B")], None)?;
/// let (spec, mut playing) = environment.start("7", &[0, 1], false)?;
/// let played = loop {
///     match playing.wait(Duration::from_secs(1))?.map(|step| step.end) {
///         Some(Some((played, _))) => break played,
///         // Both shoot at the cell that A stands on.
///         Some(None) => playing.answer(vec![r#"{"action": "shoot", "options": {"x": 1, "y": 1}}"#.into()])?,
///         None => {}
///     }
/// };
/// assert_eq!(environment.results(&spec, played, None)?.report.standings[0].name, "B");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Environment {
    referee: Arc<Referee>,
    game: &'static dyn Game,
    rules: Rules,
    /// The agents, then the opponents.
    entrants: Vec<Entry>,
    declared: Vec<Declared>,
    seats: usize,
}

impl Arena {
    /// Prepares matches between `agents` and the setup's entries. Here a setup with no entries has none.
    pub fn environment(
        &self,
        setup: &Setup,
        agents: &[Agent],
        observer: Option<&mut dyn Observer>,
    ) -> Result<Environment, Error> {
        let Checker { referee, game, rules, .. } = Checker::new(self, setup)?;
        agents.iter().try_for_each(|agent| check_declarations(game, agent))?;
        let mut found = Submissions::default();
        for Agent { name, .. } in agents {
            found.add_entry(Entry::new(name, "py", AGENT_SOURCE), name.clone())?;
        }
        add_sources(&mut found, self.registry(), game, &setup.entries)?;
        found.number_namesakes();
        let count = found.submissions.len();
        let seats = game.seating(&rules, count)?.group.unwrap_or(count);

        let mut opponents = Submissions::default();
        opponents.submissions = found.submissions.split_off(agents.len());
        opponents.passed_over = std::mem::take(&mut found.passed_over);
        opponents.check(&referee, game, &rules)?;
        or_silent(observer).checked(&opponents);
        let entrants = [found.all_playable()?, opponents.all_playable()?].concat();
        let declared = agents.iter().map(|agent| agent.declared.clone()).collect();
        Ok(Environment { referee, game, rules, entrants, declared, seats })
    }
}

fn check_declarations(game: &dyn Game, Agent { name, declared }: &Agent) -> Result<(), Error> {
    let Some(hosting) = &game.info().hosting else {
        return Err(Error::Refused(format!(
            "{} runs its entries itself, so it has no seat for an agent",
            game.info().title
        )));
    };
    hosting.declarations.iter().try_for_each(|&(key, choices)| match declared.get(key) {
        Some(value) if choices.contains(&value.as_str()) => Ok(()),
        Some(value) => Err(Error::Refused(unknown(key, value, choices))),
        None => Err(Error::Refused(format!("{name} does not declare its `{key}`"))),
    })
}

impl Environment {
    /// The names of the agents, and then of the opponents.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(Entry::name)
    }

    /// How many of them play in one match.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The game, its edition and its options.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Begins a match. For each seat, `lineup` has an index into [`Self::names`].
    pub fn start(
        &self,
        seed: &str,
        lineup: &[usize],
        is_recorded: bool,
    ) -> Result<(MatchSpec, InteractiveMatch), Error> {
        let seats: Option<Vec<_>> =
            lineup.iter().map(|&index| self.entrants.get(index).cloned()).collect();
        let seats = seats.filter(|seats| seats.len() == self.seats).ok_or_else(|| {
            let (seats, count) = (counted(self.seats, "seat", "seats"), self.entrants.len());
            Error::Refused(format!("a match has {seats}, each for an index below {count}"))
        })?;
        let external: BTreeMap<_, _> = (0..)
            .zip(lineup)
            .filter_map(|(seat, &index)| Some((seat, self.declared.get(index)?.clone())))
            .collect();
        let spec = MatchSpec::new(self.rules.clone(), read_seed(seed)?, seats);
        let referee = Arc::clone(&self.referee);
        Ok((spec.clone(), InteractiveMatch::start(referee, spec, external, is_recorded)?))
    }

    /// What [`Arena::play`] would give for a match that has ended.
    pub fn results(
        &self,
        spec: &MatchSpec,
        played: Played,
        replay: Option<Replay>,
    ) -> Result<MatchResults, Error> {
        MatchResults::new(self.game, spec, played, replay)
    }
}
