//! A game of dice, and a database of its contests.

use std::ops::ControlFlow::Continue;
use std::path::PathBuf;
use std::sync::Arc;

use hilltop_contest::{Contest, Entrant, Error, MatchCounts, Plan, Report, Store, Verification};
use hilltop_engine::{
    Declared, Entry, Frames, Game, GameDescription, GameInfo, HostError, Match, MatchSpec, Players,
    Progress, Rules, Seating, Seed, SetupError,
};
use hilltop_runner::{LocalExecutor, Referee, Registry, Runtimes};
use tempfile::TempDir;

/// Each seat scores one throw, plus the option `bonus` once the game has gained it.
struct Dice(&'static GameInfo);

impl Game for Dice {
    fn info(&self) -> &'static GameInfo {
        self.0
    }

    fn seating(&self, _: &Rules, _: usize) -> Result<Seating, SetupError> {
        Ok(Seating::groups(2, 200.0))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        let bonus = if self.0.options.len() > 1 { spec.rules.number("bonus")? } else { 0 };
        let (sides, mut rng) = (spec.rules.number("sides")?, spec.seed.engine_stream());
        Ok(Box::new(Throws([(); 2].map(|()| (rng.below(sides.into()) + u64::from(bonus)) as f64))))
    }
}

struct Throws([f64; 2]);

impl Match for Throws {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        Ok(Progress::Over(players.outcome(self.0).with_figure("throws", 2)))
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        frames.add_frame(0, self.0, Vec::new());
    }

    fn digest(&self) -> u64 {
        0
    }
}

pub(crate) struct Host {
    pub(crate) game: &'static dyn Game,
    pub(crate) referee: Arc<Referee>,
    folder: TempDir,
}

fn description() -> GameDescription {
    GameDescription::new("dice").extensions(["txt"]).number_option("sides", "", 100, 1..=100)
}

impl Host {
    pub(crate) fn new() -> Self {
        Self::of(description(), TempDir::new().unwrap())
    }

    /// The same database, under a later release of the game.
    pub(crate) fn with_another_option(self) -> Self {
        Self::of(description().number_option("bonus", "", 0, 0..=100), self.folder)
    }

    fn of(description: GameDescription, folder: TempDir) -> Self {
        let game: &dyn Game = Box::leak(Box::new(Dice(description.intern())));
        let registry = Registry::new([game]).unwrap();
        let referee = Referee::with_registry(Runtimes::new(Default::default()), registry);
        Self { game, referee: Arc::new(referee), folder }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.path().join("c.db")
    }

    pub(crate) fn store(&self) -> Result<Store, Error> {
        Store::open_with(self.referee.registry().clone(), &self.path())
    }

    pub(crate) fn edit(&self, sql: &str) {
        rusqlite::Connection::open(self.path()).unwrap().execute_batch(sql).unwrap();
    }

    pub(crate) fn plan(&self, rounds: u32, options: &[(&str, &str)]) -> Plan {
        let entrants =
            ["a", "b"].map(|name| Entrant::new(Entry::new(name, "txt", name), name.into()));
        let mut plan =
            Plan::new(Rules::new(self.game.info(), None, options).unwrap(), entrants.into());
        (plan.seed, plan.games) = (Some(Seed::new("1")), Some(rounds));
        plan
    }

    pub(crate) fn run(&self, plan: Plan) -> Result<(Report, MatchCounts), Error> {
        Contest::enter(&self.store()?, plan)?.run(&mut self.executor(), &mut |_| Continue(()))
    }

    pub(crate) fn latest(&self) -> Result<Contest, Error> {
        Contest::stored(&self.store()?, None)
    }

    pub(crate) fn verify(&self) -> Verification {
        let contest = self.latest().unwrap();
        contest.verify(None, &self.referee, &mut self.executor(), &mut |_| Continue(())).unwrap()
    }

    fn executor(&self) -> LocalExecutor {
        LocalExecutor::new(Arc::clone(&self.referee), None).unwrap()
    }
}
