//! Handing entries in, by each way and in each form, and the limits on that.

use std::io::{Cursor, Write};

use insta::assert_snapshot;
use serde_json::json;

use super::{DUELS, Hill, NUMBERS, number_bot, timeless};
use crate::support::{Folder, has_tool, names, score, standing, wait_for};

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_entrant_joins_submits_mends_and_withdraws() {
    let hill = Hill::of_numbers("--rounds 3 --max-rounds 3 --entries-each 1");
    assert!(
        hill.run("submit URL Mine.js")
            .refused()
            .starts_with("error: there is no token for http://127.0.0.1:")
    );
    hill.run("join URL Ada").ok();
    hill.folder.write("Mine.js", number_bot(1));
    let alone = hill.json("submit URL Mine.js --wait");
    assert_eq!((&alone["status"], &alone["rank"]), (&json!("unopposed"), &json!(null)));
    let others = hill.enter_numbers(&[("Two", 2.0), ("Three", 3.0)]);

    hill.folder.write("Mine.js", "export const pick = () => 1 +;");
    assert_snapshot!(hill.run("submit URL Mine.js").refused(), @"
    error: SyntaxError: unexpected token in expression: ';'
     --> Mine.js:1:30
      |
    1 | export const pick = () => 1 +;
      |                              ^

    error: Mine has errors
    ");
    assert_eq!(standing(&hill.settled(), "Mine")["version"], 1);

    hill.folder.write("mine.js", number_bot(4));
    assert_snapshot!(hill.run("submit URL mine.js --wait").ok(), @"
    Name  Version  Status  Place  Entries  Score   Low  High  Faults
    Mine        2  placed      1        3      4  3.36     4       0
    ");
    assert_eq!(
        hill.json("submit URL mine.js")["version"],
        2,
        "the same source again is no new version"
    );
    let standings = hill.json("report URL");
    assert_eq!(
        (&standings["seed"], &standings["pending"], standings.get("matches")),
        (&json!(null), &json!(0), None)
    );
    assert_eq!(
        (&standings["standings"][0]["owner"], &standings["standings"][0]["matches"]),
        (&json!("Ada"), &json!(12))
    );
    assert!(hill.run("report URL --format markdown").ok().contains("| up 2 | Mine | Ada |"));
    assert_eq!(hill.run("report URL --format markdown").ok(), hill.get("/standings.md").text());
    assert!(
        hill.run("report URL --format csv")
            .ok()
            .starts_with("rank,name,score,low,high,faults,matches,seed\n1,Mine,4,")
    );

    let refusals = [
        hill.run(&format!("submit URL mine.js --token {}", others[0])).refused(),
        hill.run("submit URL mine.js --name Second").refused(),
        hill.run("withdraw URL Two").refused(),
    ];
    assert_snapshot!(refusals.concat(), @"
    error: the name `Mine` belongs to Ada; give your entry another
    error: an account has at most 1 active entry; withdraw one, or submit a new version of one
    error: Two belongs to Two
    ");
    hill.run("withdraw URL Mine").ok();
    hill.run("submit URL mine.js --name Second --wait").ok();
    assert_eq!(names(&hill.settled()), ["Second", "Three", "Two"]);
}

#[test]
fn a_try_gives_a_place_and_changes_nothing() {
    for seats in ["2", "3", "'all'"] {
        let folder = Folder::with(&NUMBERS);
        folder.write(NUMBERS[0].0, NUMBERS[0].1.replace("seats = 2", &format!("seats = {seats}")));
        let hill = Hill::start(folder, "numbers --rounds 2 --max-rounds 2");
        let tokens = hill.enter_numbers(&[("One", 1.0), ("Two", 2.0), ("Three", 3.0)]);
        hill.settled();
        let state = || {
            let sources: u64 = hill
                .folder
                .database("hill.db")
                .query_row("SELECT count(*) FROM files", [], |row| row.get(0))
                .unwrap();
            (
                timeless(hill.settled()),
                hill.get("/api/events").json(),
                hill.folder.stored_matches("hill.db"),
                sources,
            )
        };
        let before = state();
        hill.folder.write("One.js", number_bot(2.5));
        let tried = hill.json(&format!("submit URL One.js --try --token {}", tokens[0]));
        assert_eq!(
            [&tried["rank"], &tried["entries"], &tried["score"]],
            [&json!(2), &json!(3), &json!(2.5)],
            "{seats}"
        );
        assert_eq!(state(), before);
    }
}

#[test]
fn a_folder_plays_the_same_however_it_is_sent() {
    let hill = Hill::of_numbers("--rounds 1 --max-rounds 1 --entries-each 9");
    hill.enter_numbers(&[("Rival", 1.0)]);
    hill.run("join URL Ada").ok();
    let files = [
        ("bot.toml", "main = 'bot.js'"),
        ("bot.js", "export { pick } from './lib/pick.js';"),
        ("lib/pick.js", &number_bot(7)),
    ];
    files.iter().for_each(|(name, text)| hill.folder.write(&format!("Plain/{name}"), text));
    let zipped = |prefix: &str, slash: &str, more: &[(&str, &[u8])]| {
        let names = files.map(|(name, _)| format!("{prefix}{name}").replace('/', slash));
        zip(&[&[0, 1, 2].map(|at| (&*names[at], files[at].1.as_bytes())), more].concat())
    };
    hill.folder.write("Flat.zip", zipped("", "/", &[]));
    hill.folder.write(
        "mac.ZIP",
        zipped("Mac/", "/", &[("__MACOSX/Mac/._bot.js", b"\0"), ("Mac/.DS_Store", b"\0")]),
    );
    hill.folder.write("windows.zip", zipped("Windows/", "\\", &[]));
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all("./", hill.folder.path("Plain")).unwrap();
    hill.folder.write("Tarred.tar", tar.into_inner().unwrap());
    hill.folder.write("one.zip", zip(&[("Single.js", number_bot(7).as_bytes())]));
    hill.folder.write("Pasted.txt", number_bot(7));
    for entry in
        ["Plain", "Flat.zip", "mac.ZIP", "windows.zip", "Tarred.tar", "one.zip", "js:Pasted.txt"]
    {
        assert_eq!(hill.json(&format!("submit URL {entry} --wait"))["score"], 7.0, "{entry}");
    }
    assert_eq!(
        names(&hill.settled()),
        ["Flat", "Mac", "Pasted", "Plain", "Single", "Tarred", "Windows", "Rival"]
    );
}

#[test]
fn a_bad_upload_is_refused_with_its_cause() {
    let hill = Hill::of_numbers("");
    let token = hill.join("Ada");
    let mut linked = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    linked.append_link(&mut header, "bot.js", "elsewhere.js").unwrap();
    let many = Vec::from_iter((0..5001).map(|number| number.to_string()));
    let uploads = [
        ("A.zip", zip(&[("../bot.js", b"")])),
        ("A.zip", zip(&[("/bot.js", b"")])),
        ("A.zip", zip(&[("a", b""), ("a/b", b"")])),
        ("A.zip", zip(&[("a.js", b""), ("b.js", b"")])),
        ("A.zip", zip(&[("bot.toml", &vec![0; 33 << 20])])),
        ("A.zip", zip(&Vec::from_iter(many.iter().map(|name| (&**name, &b""[..]))))),
        ("A.tar", linked.into_inner().unwrap()),
        ("A.tgz", b"not an archive at all".into()),
        ("A.js", vec![b' '; 5 << 20]),
        ("..js", b"".into()),
        ("A.py", b"def pick(): return 1".into()),
        ("A.zip", zip(&[("bot.toml", b"run = ['true']")])),
    ];
    let refusals = uploads.map(|(file, bytes)| hill.submit(&token, file, bytes).refusal());
    assert_snapshot!(refusals.join("\n"), @"
    400: A.zip: `../bot.js` leads out of the bot's folder
    400: A.zip: `/bot.js` leads out of the bot's folder
    400: A.zip: `a` is both a file and a folder
    400: A.zip holds neither one entry's file nor a folder with bot.toml
    413: A.zip: an archive holds at most 5000 files and 32 MiB
    413: A.zip: an archive holds at most 5000 files and 32 MiB
    400: A.tar: `bot.js` is a link or a device; put a copy of the file in the archive
    400: A.tgz cannot be unpacked: invalid gzip header
    413: A.js is over the limit of 4096 KiB
    400: an entry's name has 1 to 64 characters, and no slash
    403: A is Python, or is built or runs as a program; this hill takes those only if its host starts it with --allow-processes
    403: A is Python, or is built or runs as a program; this hill takes those only if its host starts it with --allow-processes
    ");
    assert!(
        hill.log().contains("note: this hill refuses Python")
            && hill.events("submitted").is_empty()
    );
}

#[test]
fn programs_play_where_the_host_allows_them() {
    if !has_tool(&["python3", "--version"]) {
        return;
    }
    let flags = "numbers --rounds 1 --max-rounds 1";
    let mut hill = Hill::start(Folder::with(&NUMBERS), &format!("{flags} --allow-processes"));
    hill.enter_numbers(&[("Rival", 1.0)]);
    let peek = format!(
        "def pick():\n try: open({:?})\n except OSError: return 5\n return 0",
        hill.folder.path("hill.db")
    );
    hill.submit(&hill.join("Ada"), "Snake.py", peek).ok();
    assert_eq!(score(&hill.settled(), "Snake"), 5.0);
    hill.stop();
    assert!(hill.run(&format!("hill {flags} --port 0")).refused().ends_with(
        "Snake is on this hill, and runs as a program; start the hill with --allow-processes\n"
    ));
}

#[test]
#[cfg(target_os = "linux")]
fn webassembly_runs_outside_the_server_and_verifies_inside_another() {
    let folder = Folder::empty();
    if !folder.build_c("workerwars", "Compiled", None) {
        return;
    }
    let hill = Hill::start(folder, DUELS);
    hill.submit_example(&hill.join("Bo"), "Drunkard");
    hill.run("join URL Ada").ok();
    assert_eq!(hill.json("submit URL Compiled.wasm --wait")["faults"], 0);
    let server = hill.process.as_ref().unwrap().0.id();
    let has_compiled_code = |process: u32| {
        let maps = std::fs::read_to_string(format!("/proc/{process}/maps")).unwrap_or_default();
        maps.lines().any(|line| line.contains("r-xp") && line.trim_end().ends_with(" 0"))
    };
    let is_module = |&(child, _): &(u32, u64)| {
        std::fs::read_to_string(format!("/proc/{child}/cmdline"))
            .is_ok_and(|line| line.contains("\0module\0"))
    };
    assert!(
        !has_compiled_code(server) && crate::support::children_of(server).iter().any(is_module)
    );
    assert_eq!(hill.json("verify hill.db")["replayed"], 4);
}

#[test]
fn a_followed_folder_gives_its_entries_and_their_edits() {
    let folder = Folder::with(&NUMBERS);
    [("A", 1), ("B", 2), ("C", 3)]
        .iter()
        .for_each(|(name, number)| folder.write(&format!("in/{name}.js"), number_bot(number)));
    let flags = "numbers --rounds 1 --max-rounds 1 --follow in";
    let mut hill = Hill::start(folder, flags);
    assert_eq!(names(&hill.settled()), ["C", "B", "A"]);
    hill.folder.write("in/A.js", number_bot(40));
    hill.folder.write("in/B.js", "export const");
    std::fs::remove_file(hill.folder.path("in/C.js")).unwrap();
    let standings = hill.wait_until(|standings| names(standings) == ["A", "B"]);
    assert_eq!(
        [&standing(&standings, "A")["version"], &standing(&standings, "B")["version"]],
        [2, 1]
    );
    wait_for(|| {
        hill.log()
            .contains(
                "warning: in/B.js is refused, and its last good version plays on: in/B.js:1: ",
            )
            .then_some(())
    });
    assert_eq!(hill.submit(&hill.join("Ada"), "A.js", number_bot(9)).status, 409);
    hill.resume(flags);
    assert_eq!(timeless(hill.settled()), timeless(standings));
}

#[test]
fn a_followed_question_gives_its_answers_with_their_authors() {
    let (server, number) = (
        tiny_http::Server::http("127.0.0.1:0").unwrap(),
        std::sync::Arc::new(std::sync::Mutex::new(1)),
    );
    let (api, served) = (server.server_addr().to_string(), number.clone());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let answers = [(1, "Zo&#235;", "Moth", *served.lock().unwrap()), (2, "Bo", "Wasp", 2)]
                .map(|(id, author, name, number)| {
                    let body = format!(
                        "<h1>{name}</h1><pre class='lang-js'><code>{}</code></pre>",
                        number_bot(number)
                    );
                    json!({"answer_id": id, "owner": {"display_name": author}, "body": body})
                });
            let _ = request
                .respond(tiny_http::Response::from_string(json!({"items": answers}).to_string()));
        }
    });
    let hill = Hill::of_numbers(&format!(
        "--rounds 1 --follow https://codegolf.stackexchange.com/q/7 --follow-seconds 1 --api-url http://{api}"
    ));
    let moth = standing(&hill.settled(), "Moth").clone();
    assert_eq!([&moth["owner"], &moth["link"]], ["Zoë", "https://codegolf.stackexchange.com/a/1"]);
    *number.lock().unwrap() = 3;
    hill.wait_until(|standings| names(standings) == ["Moth", "Wasp"]);
}

#[test]
fn floods_are_refused() {
    let hill = Hill::of_numbers("--rounds 1");
    let token = hill.join("Ada");
    for (route, at_once, what) in [("entries", 60, "submissions"), ("tries", 20, "tries")] {
        let statuses = (0..).map(|_| hill.send(&token, &format!("POST /api/{route}"), ""));
        let (count, refused) =
            (0..200).zip(statuses).find(|(_, answer)| answer.status != 400).unwrap();
        assert!(
            count == at_once
                && refused.refusal().starts_with(&format!("429: too many {what}; try again in ")),
            "{count}"
        );
    }
    assert_eq!(
        hill.send("", "POST /api/accounts", vec![b' '; 20_000]).refusal(),
        "413: this takes at most 16 KiB of JSON"
    );
    hill.enter_numbers(&[("Other", 1.0)]);
}

#[test]
fn a_name_stays_text_everywhere() {
    let hill = Hill::of_numbers("--rounds 1 --max-rounds 1 --title '<i>Cup'");
    hill.enter_numbers(&[("Rival", 9.0)]);
    let name = "=<img src=x>|[a](b)\"'&?#%41";
    hill.folder.write("A.js", number_bot(1));
    hill.run("join URL Ada").ok();
    assert_eq!(
        hill.json(&format!("submit URL A.js --wait --name {}", shlex::try_quote(name).unwrap()))["name"],
        name
    );
    let home = hill.get("/").text();
    let own = home
        .split("href=\"")
        .filter_map(|rest| rest.split('"').next())
        .find(|link| link.starts_with("/entries/%3D"))
        .unwrap();
    for path in
        ["/", "/head-to-head", "/history", "/entries/Rival", own, "/feed.atom", "/standings.md"]
    {
        let text = hill.get(path).text();
        assert!(
            text.contains("img src=x") && !text.contains("<img") && !text.contains("<i>Cup"),
            "{path}"
        );
    }
    assert!(hill.run("report URL --format csv").ok().contains(",\"'=<img"));
}

#[test]
fn large_entries_leave_room_for_small_ones_in_a_match() {
    let hill = Hill::start(
        Folder::empty(),
        "codebots --set turns=1 --set copies=1 --rounds 1 --max-rounds 1",
    );
    let (admin, padded) =
        (hill.admin(), format!("Start: Flag\n{}", format!("//{:1000}\n", "x").repeat(64)));
    let refused = (0..70)
        .map(|number| hill.submit(&admin, &format!("B{number}.bot"), &padded))
        .find(|answer| answer.status != 201);
    assert!(refused.unwrap().refusal().starts_with("413: the hill is short of room"));
    hill.submit(&admin, "Small.bot", "Start: Flag").ok();
    // 4 MiB holds 65 of them, and the last seven would each take over an eighth of what is left.
    assert_eq!(names(&hill.settled()).len(), 58 + 1);
}
