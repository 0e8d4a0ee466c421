//! The checks. None assumes a number of seats, or that the game has any chance in it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hilltop_engine::{
    Bot, Declared, Entry, Example, Fault, FaultKind, HostError, MatchSpec, Outcome, Players,
    Progress, Reply, Request, Seed,
};
use hilltop_runner::{MatchOptions, check_outcome};

use super::subject::{MAX_TURNS, Subject, note_digests};
use crate::{Replay, RunOptions, VerifyOptions};

type Check = fn(&Subject) -> Result<()>;

pub(super) const CHECKS: [(&str, Check); 9] = [
    ("examples", examples_pass_their_check),
    ("broken_source", broken_source_is_an_error),
    ("empty_match", a_match_with_no_seats_is_refused),
    ("determinism", a_match_depends_on_its_spec_alone),
    ("replay", recording_changes_nothing),
    ("playthrough", the_committed_playthrough_still_plays),
    ("seats", scores_follow_their_entries),
    ("faults", faults_are_scored_and_host_errors_are_not),
    ("contest", a_contest_is_stored_and_verifies),
];

fn examples_pass_their_check(Subject { game, referee, rules, .. }: &Subject) -> Result<()> {
    let info = game.info();
    let starters = info.starters.iter().filter(|bot| info.extensions.contains(&bot.extension));
    let starters = starters.map(|bot| Entry::new(bot.language, bot.extension, bot.source));
    for entry in info.examples.iter().map(Example::entry).chain(starters) {
        let mut found = referee.check(*game, rules, &entry)?;
        if found.is_empty() {
            found = referee.rehearse(*game, rules, &entry)?;
        }
        if let Some(diagnostic) = found.first() {
            bail!(diagnostic.render(entry.file_name(), false));
        }
    }
    Ok(())
}

fn broken_source_is_an_error(Subject { game, referee, rules, .. }: &Subject) -> Result<()> {
    for extension in game.info().extensions {
        for bytes in [&b")( \n"[..], b"\0\xff\x00"] {
            let found = referee.check(*game, rules, &Entry::new("broken", extension, bytes))?;
            let text = bytes.escape_ascii();
            ensure!(
                found.iter().any(|one| one.is_error()),
                "`check` accepts a .{extension} file of `{text}`"
            );
        }
    }
    Ok(())
}

fn a_match_with_no_seats_is_refused(Subject { game, rules, .. }: &Subject) -> Result<()> {
    ensure!(game.seating(rules, 0).is_err(), "`seating` accepts 0 entries");
    let spec = MatchSpec::new(rules.clone(), Seed::new(""), Vec::new());
    ensure!(game.start(&spec, &[]).is_err(), "`start` accepts a match with no seats");
    Ok(())
}

fn a_match_depends_on_its_spec_alone(subject: &Subject) -> Result<()> {
    let play = |seed, options| subject.play(&subject.match_of_examples(seed)?, options);
    let (plain, mut narrated) = (MatchOptions::default(), MatchOptions::default());
    narrated.account = true;
    // Another match comes between the two, in case something is carried over.
    let (first, other) = (play("a", plain)?, play("b", plain)?);
    ensure!(first == play("a", narrated)?, "one seed gave two different matches");
    ensure!(!subject.suite.uses_chance || first.0 != other.0, "two seeds gave the same match");
    Ok(())
}

fn recording_changes_nothing(subject: &Subject) -> Result<()> {
    let (spec, options, mut digests) =
        (subject.match_of_examples("a")?, MatchOptions::default(), Vec::new());
    let replay = subject.referee.record_replay(&spec, options, note_digests(&mut digests))?;
    let replay = Replay::from_bytes(&replay.to_bytes()?)?;
    ensure!(
        (digests, replay.outcome().clone()) == subject.play(&spec, options)?,
        "a match goes otherwise when it is recorded"
    );
    let has_renderer = subject.game.info().renderer.iter().any(|file| file.name == "renderer.js");
    ensure!(has_renderer, "the game has no renderer.js");
    Ok(())
}

fn the_committed_playthrough_still_plays(subject: &Subject) -> Result<()> {
    let Some(folder) = &subject.suite.playthroughs else { return Ok(()) };
    let (spec, latest) =
        (subject.match_of_first_examples("playthrough")?, subject.rules.revision());
    let oldest = subject.game.oldest_revision(subject.rules.edition()).unwrap_or(latest);
    (oldest..=latest).try_for_each(|revision| {
        let rules = spec.rules.clone().at_revision(revision);
        compare_playthrough(
            subject,
            &MatchSpec::new(rules, spec.seed.clone(), spec.seats.clone()),
            folder,
        )
    })
}

fn compare_playthrough(subject: &Subject, spec: &MatchSpec, folder: &Path) -> Result<()> {
    let rules = &spec.rules;
    let (digests, outcome) = subject.play(spec, MatchOptions::default())?;
    let turns = digests
        .iter()
        .enumerate()
        .step_by(5)
        .map(|(turn, digest)| format!("turn {turn}: {digest:016x}\n"));
    let scores = spec
        .seats
        .iter()
        .zip(&outcome.scores)
        .map(|(seat, score)| format!("{}: {}\n", seat.name(), score.0));
    let played: String = turns.chain(scores).collect();

    let path =
        folder.join(format!("{}-{}-{}.txt", rules.game(), rules.edition(), rules.revision()));
    if !path.exists() && std::env::var_os("CI").is_none() {
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, &played))?;
    }
    let committed =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        committed.lines().eq(played.lines()),
        "the match no longer goes as in {}; if that is meant, raise the edition's revision",
        path.display()
    );
    Ok(())
}

/// In every seat, the stronger example among copies of the weaker does better than the reverse.
fn scores_follow_their_entries(subject: &Subject) -> Result<()> {
    let (examples, seats) = (subject.game.info().examples, subject.seats(2)?);
    let (first, last) = (&examples[0], &examples[examples.len() - 1]);
    let total = |seat: usize, alone, others| -> Result<f64> {
        let scores = (0..8).map(|seed| {
            let seated = (0..seats).map(|other| if other == seat { alone } else { others });
            let spec = subject.match_of(seated, &seed.to_string())?;
            Ok(subject.play(&spec, MatchOptions::default())?.1.scores[seat].0)
        });
        scores.sum()
    };
    let leads = (0..seats).map(|seat| Ok(total(seat, last, first)? - total(seat, first, last)?));
    let leads = leads.collect::<Result<Vec<_>>>()?;
    ensure!(
        leads.iter().all(|lead| lead * leads[0] > 0.0),
        "{} should lead {} from every seat, or from none, but by seat it leads by {leads:?}",
        last.name,
        first.name
    );
    Ok(())
}

type Behaviour = fn(&Request) -> Result<Reply, HostError>;

struct Scripted(Behaviour);

impl Bot for Scripted {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        self.0(request)
    }
}

fn faults_are_scored_and_host_errors_are_not(subject: &Subject) -> Result<()> {
    let Some(hosting) = &subject.game.info().hosting else { return Ok(()) };
    let declared: Declared = hosting
        .declarations
        .iter()
        .map(|(key, choices)| (key.to_string(), choices[0].to_string()))
        .collect();
    let spec = subject.match_of_examples("faulty")?;
    let play = |behaviour: Behaviour| -> Result<Result<Outcome, HostError>> {
        let bots = spec.seats.iter().map(|_| Box::new(Scripted(behaviour)) as _).collect();
        let mut players = Players::new(spec.seats.len(), bots);
        let mut position = subject.game.start(&spec, &vec![declared.clone(); spec.seats.len()])?;
        for _ in 0..MAX_TURNS {
            match position.step(&mut players) {
                Ok(Progress::Playing { .. }) => {}
                Ok(Progress::Over(outcome)) => return Ok(Ok(outcome)),
                Err(error) => return Ok(Err(error)),
            }
        }
        bail!("a match of faulty bots has not ended after {MAX_TURNS} turns")
    };
    let behaviours: [(&str, Behaviour); 5] = [
        ("time out", |_| Ok(Reply::failed(Fault::new(FaultKind::Timeout, "")))),
        ("crash", |_| Ok(Reply::failed(Fault::new(FaultKind::Crash, "")))),
        ("answer nothing", |_| Ok(Reply::answered([]))),
        ("answer no text", |request| Ok(Reply::answered(vec![0xf0; request.answer_size]))),
        ("answer too much", |request| Ok(Reply::answered(vec![b'{'; request.answer_size + 1]))),
    ];
    for (what, behaviour) in behaviours {
        let outcome = play(behaviour)?
            .ok()
            .with_context(|| format!("bots that {what} end the match with an error"))?;
        check_outcome(subject.game, &spec, &outcome)?;
        ensure!(
            outcome.faults.iter().any(|seat| seat.total() > 0),
            "bots that {what} have no fault"
        );
    }
    ensure!(
        play(|_| Err(HostError::new("no disk")))?.is_err(),
        "a `HostError` was scored, and not passed up"
    );
    Ok(())
}

fn a_contest_is_stored_and_verifies(subject: &Subject) -> Result<()> {
    let entries = subject.match_of_examples("")?.seats;
    let run = |entries: Vec<Entry>| {
        subject
            .arena
            .run(&subject.setup.clone().entries(entries).seed(1), RunOptions::new().rounds(2))
    };
    let (forwards, backwards) = (run(entries.clone())?, run(entries.into_iter().rev().collect())?);
    let [first, second] =
        [&forwards, &backwards].map(|results| serde_json::to_string(&results.report));
    ensure!(first? == second?, "the order of the entries changes the results");
    let verification = subject.arena.verify(&forwards.contest, VerifyOptions::new())?;
    ensure!(verification.ok, "it does not verify: {:?}", verification.differing);
    Ok(())
}
