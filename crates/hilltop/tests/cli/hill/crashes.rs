//! A hill that is killed again and again ends as one that was left alone.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use hilltop::engine::Seed;

use super::{Hill, request, timeless};
use crate::support::{Folder, standing};

const KILLS: usize = 200;
const ACCOUNTS: usize = 4;
const ENTRIES: usize = 10;
const SUBMISSIONS: usize = 60;
const FLAGS: &str = "workerwars --set turns=30 --rounds 3 --max-rounds 3 --seed crashes";

/// The account, the entry's name and the source of each submission.
fn submission(number: usize) -> (usize, String, String) {
    let examples = hilltop_workerwars::GAME.info().examples;
    let source = format!("{}\n// {number}", examples[number % examples.len()].source);
    (number % ENTRIES % ACCOUNTS, format!("Bot{}", number % ENTRIES), source)
}

fn start() -> (Hill, Vec<String>) {
    let hill = Hill::start(Folder::empty(), FLAGS);
    let tokens = (0..ACCOUNTS).map(|account| hill.join(&format!("User{account}"))).collect();
    (hill, tokens)
}

#[test]
fn two_hundred_kills_lose_no_submission_and_count_no_match_twice() {
    let ((calm, calm_tokens), (mut hill, tokens)) = (start(), start());
    let (url, kills) = (Mutex::new(None::<String>), AtomicUsize::new(0));
    let submit = |number| {
        let ((account, name, source), url) = (submission(number), url.lock().unwrap().clone()?);
        let headers = [("authorization", &*format!("Bearer {}", tokens[account]))];
        request(&url, &format!("POST /api/entries?file={name}.js"), &headers, source.as_bytes())
    };
    let (acknowledged, cut_short) = std::thread::scope(|scope| {
        let entrant = scope.spawn(|| {
            let (mut versions, mut cut_short) = (Vec::new(), 0);
            while versions.len() < SUBMISSIONS {
                // Spread over all the kills. One whose answer is lost is sent again.
                let is_due = kills.load(SeqCst) >= versions.len() * (KILLS - 10) / SUBMISSIONS
                    && url.lock().unwrap().is_some();
                match is_due.then(|| submit(versions.len())) {
                    Some(Some(answer)) => versions.push(answer.ok().json()["version"].clone()),
                    tried => cut_short += usize::from(tried.is_some()),
                }
                std::thread::sleep(Duration::from_millis(5));
            }
            (versions, cut_short)
        });
        let mut rng = Seed::new("kills").engine_stream();
        while kills.fetch_add(1, SeqCst) < KILLS {
            // One in five is killed while it starts.
            let longest = if rng.below(5) == 0 {
                hill.process = Some(hill.spawn(FLAGS));
                60
            } else {
                hill.resume(FLAGS);
                *url.lock().unwrap() = Some(hill.url.clone());
                if rng.below(4) == 0 { 500 } else { 100 }
            };
            std::thread::sleep(Duration::from_millis(rng.below(longest)));
            (*url.lock().unwrap(), hill.process) = (None, None);
        }
        hill.resume(FLAGS);
        *url.lock().unwrap() = Some(hill.url.clone());
        entrant.join().unwrap()
    });

    for (number, version) in acknowledged.iter().enumerate() {
        let (account, name, source) = submission(number);
        let stored = hill.send(
            &tokens[account],
            &format!("GET /api/entries/{name}/versions/{version}/source"),
            "",
        );
        assert_eq!(stored.ok().text(), source);
        calm.submit(&calm_tokens[account], &format!("{name}.js"), source).ok();
    }
    let standings = timeless(hill.settled());
    assert_eq!(standings, timeless(calm.settled()));
    // Bot0 has two team mates, and so seven rivals.
    assert_eq!(standing(&standings, "Bot0")["matches"], 7 * 2 * 3);
    assert_eq!(hill.json("verify hill.db")["ok"], true);
    assert!(cut_short > 0, "no kill came during a submission");
    println!(
        "{KILLS} kills cut {cut_short} requests short, and {} matches are stored",
        hill.folder.stored_matches("hill.db").unwrap()
    );
}
