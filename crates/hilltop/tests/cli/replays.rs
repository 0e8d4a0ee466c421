//! The replay file, filming stored matches, and the results site.

use std::fs;
use std::io::Write;

use hilltop_replay::Replay;
use insta::assert_snapshot;

use crate::support::Folder;

const PLAY: &str = "play workerwars example:Avenger example:Duellist --seed 1";

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

#[test]
fn a_file_that_is_not_a_whole_replay_is_refused() {
    let folder = Folder::empty();
    folder.run(&format!("{PLAY} --replay r")).ok();
    let whole = read(&folder, "r");
    for length in 0..whole.len() {
        assert!(Replay::from_bytes(&whole[..length]).is_err(), "{length}");
    }
    let start = Replay::MAGIC.len();
    let changed = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..129).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    let bomb = bomb.finish().unwrap();
    let cases = [
        Vec::new(),
        b"\x89PNG and so on, for a while".to_vec(),
        b"SQLite format 3\0".to_vec(),
        whole[..whole.len() - 1].to_vec(),
        changed(start),
        changed(whole.len() - 6),
        [&whole[..], b"\n"].concat(),
        [&whole[..start + 2], &(bomb.len() as u32).to_le_bytes(), &bomb, &[0; 8]].concat(),
    ];
    let view = || folder.run("view r --html r.html").refused();
    let mut messages = String::from_iter(cases.map(|bytes| {
        folder.write("r", bytes);
        view()
    }));
    fs::File::create(folder.path("r")).unwrap().set_len(1 << 30).unwrap();
    messages += &view();
    assert_snapshot!(messages, @"
    error: r: this is not a Hilltop replay
    error: r: this is not a Hilltop replay
    error: r: this is a database, so say which match with --match ID; `hilltop report --format json` lists the ids
    error: r: the replay is cut short; was it copied whole?
    error: r: a newer Hilltop wrote this replay: it is of version 254, and this one reads up to 1
    error: r: the replay's frame section is damaged: corrupt gzip stream does not have a matching checksum
    error: r: the replay's frame section is damaged: something follows it
    error: r: the replay's header is over the limit of 128 MiB
    error: r: the file has 1073741824 bytes; the limit is 256 MiB
    ");
    assert!(!folder.path("r.html").exists());
}

#[test]
fn only_hilltops_own_files_are_written_over() {
    let folder = Folder::with(&[("Mine.js", "onmessage = null"), ("site/index.html", "<p>Mine")]);
    assert_snapshot!(folder.run(&format!("{PLAY} --replay Mine.js")).refused(), @"error: Mine.js exists, and is not a file of this kind that Hilltop wrote; choose another name, or remove it");
    assert!(folder.run(&format!("{PLAY} --replay no/r")).refused().contains("cannot write no/r"));
    assert!(folder.run("run workerwars --site site").refused().contains("index.html exists"));
    for _ in 0..2 {
        folder.run(&format!("{PLAY} --replay r")).ok();
        folder.run("view r --html r.html").ok();
    }
    folder.run("view r --html r").refused();
    assert_eq!(read(&folder, "Mine.js"), b"onmessage = null");
}

#[test]
fn a_page_holds_sources_only_on_request() {
    let folder = Folder::with(&[("Mine.bot", "Start:Move // a secret plan")]);
    folder.run("play codebots Mine.bot --set turns=1 --replay r").ok();
    for (flag, is_shown) in [("", false), ("--sources", true)] {
        folder.run(&format!("view r --html r.html {flag}")).ok();
        assert_eq!(
            String::from_utf8(read(&folder, "r.html")).unwrap().contains("secret plan"),
            is_shown
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn view_hands_the_page_to_the_browser() {
    let folder = Folder::with(&[("browser.sh", "cp \"${1#file://}\" part && mv part seen.html")]);
    folder.run(&format!("{PLAY} --replay r")).ok();
    folder.run("view r --html r.html").ok();
    let mut view = folder.command("view r");
    assert!(
        view.env("BROWSER", "sh browser.sh")
            .env("TMPDIR", folder.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let seen = crate::support::wait_for(|| fs::read(folder.path("seen.html")).ok());
    assert!(seen == read(&folder, "r.html"));
}

#[test]
fn a_stored_match_is_filmed_as_it_was_played() {
    let folder = Folder::empty();
    let report =
        folder.json("run workerwars example:Avenger example:Duellist --rounds 20 --db c.db");
    let played = &report["matches"][7];
    let [id, seed, first, second] =
        [&played["id"], &played["seed"], &played["seats"][0], &played["seats"][1]]
            .map(|text| text.as_str().unwrap());
    folder.run(&format!("view c.db --match {} --replay stored", &id[..10])).ok();
    folder
        .run(&format!(
            "play workerwars example:{first} example:{second} --seed {seed} --replay fresh"
        ))
        .ok();
    assert!(read(&folder, "stored") == read(&folder, "fresh"));

    let refusal =
        |id: &str| folder.run(&format!("view c.db --match '{id}' --html r.html")).refused();
    assert_snapshot!(["", "xyz", "0000000000"].map(refusal).concat(), @"
    error: c.db: several matches begin with ``; give more of the id
    error: `xyz` is not a match's id, which is up to 32 hexadecimal digits
    error: c.db: it has no match 0000000000; `hilltop report --format json` lists the ids
    ");
    folder.database("c.db").execute("UPDATE matches SET scores = '[0.25, 0.75]'", []).unwrap();
    assert!(
        refusal(id)
            .contains("cannot be replayed as it was played: the stored scores are 0.25, 0.75")
    );
}

#[test]
fn a_process_that_never_repeats_itself_is_filmed_from_its_tape() {
    let bot = "import os, sys\nprint('ready', flush=True)\nfor line in sys.stdin:\n    if 'callback' in line:\n        \
        print('{\"action\": \"move\", \"direction\": %d, \"options\": {\"x\": 0, \"y\": 0}}' % (os.urandom(1)[0] % 4), flush=True)";
    let folder =
        Folder::with(&[("dice/bot.toml", "run = ['python3', 'bot.py']"), ("dice/bot.py", bot)]);
    let report =
        folder.json("run workerwars dice example:Drunkard --rounds 1 --set turns=20 --db c.db");
    assert_eq!(report["matches"][0]["faults"], serde_json::json!([0, 0]));
    let id = report["matches"][0]["id"].as_str().unwrap();
    for name in ["a", "b"] {
        folder.run(&format!("view c.db --match {id} --replay {name}")).ok();
    }
    assert!(read(&folder, "a") == read(&folder, "b"));
}

#[test]
fn a_site_is_the_same_from_a_run_and_from_its_database() {
    let folder = Folder::empty();
    let files = |site: &str| {
        let files = fs::read_dir(folder.path(site)).unwrap().map(|file| file.unwrap());
        std::collections::BTreeMap::from_iter(
            files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())),
        )
    };
    folder.run("run workerwars --rounds 4 --seed 1 --db c.db --site a").ok();
    folder.run("report c.db --site b").ok();
    assert!(files("a").len() > 2 && files("a") == files("b"));
    folder.run("run codebots --rounds 1 --set turns=1 --site a").ok();
    folder.run("run codebots --rounds 1 --set turns=1 --site fresh").ok();
    assert!(files("a").into_keys().eq(files("fresh").into_keys()), "an earlier page is left");
}

#[test]
fn a_reader_that_leaves_early_does_not_cost_the_replay() {
    let (folder, (reader, closed)) = (Folder::empty(), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(
        folder.command(&format!("{PLAY} --replay r")).stdout(closed).status().unwrap().code(),
        Some(141)
    );
    folder.run("view r --html r.html").ok();
}
