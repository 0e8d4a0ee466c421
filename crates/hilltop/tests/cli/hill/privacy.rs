//! Walks every route as each kind of visitor, and looks for what should be private.

use std::collections::BTreeSet;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{Answer, Hill, NUMBERS};
use crate::support::Folder;

const SEED: &str = "the-secret-seed-of-this-hill";

struct Case {
    flags: &'static str,
    extension: &'static str,
    source: String,
    rival: String,
    /// What only its source has, then what only its log and its faults have.
    secrets: &'static [&'static str],
}

fn cases() -> [Case; 3] {
    // They keep their faults for a rival, as the checker would refuse them otherwise.
    let secrets = "/* SOURCE-SECRET */ const leak = () => { console.log('LOG' + '-SECRET'); throw new Error('FAULT' + '-SECRET'); };";
    let sentry = hilltop_workerwars::GAME.info().example("Sentry").unwrap().source;
    let script_secrets = &["SOURCE-SECRET", "LOG-SECRET", "FAULT-SECRET"];
    [
        Case {
            flags: "workerwars --set turns=200",
            extension: "js",
            source: format!(
                "{secrets}{}",
                sentry.replace("  // `fow`", "if (message.arguments.turn > 20) leak();\n//")
            ),
            rival: hilltop_workerwars::GAME.info().example("Duellist").unwrap().source.into(),
            secrets: script_secrets,
        },
        Case {
            flags: "numbers",
            extension: "js",
            source: format!(
                "{secrets} export const pick = (rival) => rival === 'Rival' ? leak() : 1;"
            ),
            rival: "export const pick = () => 5;".into(),
            secrets: script_secrets,
        },
        Case {
            flags: "codebots --set turns=100 --set copies=5",
            extension: "bot",
            source: "Equals(Add(17, 19, 13), A): Copy(Sub(21, 11), B)\nStart: Move".into(),
            rival: hilltop_codebots::GAME.info().example("Spore").unwrap().source.into(),
            secrets: &["Add(17, 19, 13)", "Sub(21, 11)"],
        },
    ]
}

/// All that a page holds, with the frames of a replay unpacked.
fn unpacked(page: &str) -> String {
    let mut frames = Vec::new();
    if let Some((_, rest)) = page.split_once("id=\"film\">") {
        let packed = BASE64_STANDARD.decode(rest.split('<').next().unwrap()).unwrap();
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut frames).unwrap();
    }
    format!("{page}{}", String::from_utf8_lossy(&frames))
}

/// Sends every operation of the hill's own description, with each value that a parameter might have.
/// Gives all that was said, and the operations that were allowed.
fn walk(hill: &Hill, token: &str, extension: &str) -> (String, BTreeSet<String>) {
    let (description, stored) = (hill.get("/openapi.json").json(), hill.json("report hill.db"));
    let ids = Vec::from_iter(
        stored["matches"].as_array().unwrap().iter().map(|played| played["id"].as_str().unwrap()),
    );
    let values = [
        ("{name}", vec!["Secret", "secret", "Rival"]),
        ("{version}", vec!["1", "2", "9"]),
        ("{id}", ids),
        ("{token}", vec!["0"]),
        ("{asset}", vec!["hill.js", "Mine.js", "..%2Fhill.db"]),
    ];
    let upload = format!("?file=Secret.{extension}");
    let queries = [
        "",
        "?entry=Secret",
        "?format=table",
        "?format=csv",
        "?format=markdown",
        "?before=x",
        &upload,
    ];
    let (mut said, mut allowed) = (String::new(), BTreeSet::new());
    for (pattern, operations) in description["paths"].as_object().unwrap() {
        let paths = values.iter().fold(vec![pattern.clone()], |paths, (name, values)| {
            let filled = paths
                .iter()
                .flat_map(|path| values.iter().map(move |value| path.replace(name, value)));
            Vec::from_iter(BTreeSet::from_iter(filled))
        });
        for (method, operation) in operations.as_object().unwrap() {
            let (method, has_query) = (
                method.to_uppercase(),
                operation["parameters"].as_array().unwrap().len() > pattern.matches('{').count(),
            );
            // The walk has to keep its token, and the entries their places.
            let paths = paths.iter().filter(|path| {
                method != "DELETE"
                    || token.is_empty()
                    || !["/api/login", "/api/entries/"].iter().any(|end| path.starts_with(end))
            });
            for (path, query) in paths.flat_map(|path| {
                queries[..if has_query { queries.len() } else { 1 }]
                    .iter()
                    .map(move |query| (path, query))
            }) {
                let body = if method == "GET" {
                    String::new()
                } else {
                    json!({"name": "Secret", "action": "unpin"}).to_string()
                };
                let answer = hill.send(token, &format!("{method} {path}{query}"), body);
                assert!(answer.status < 500, "{method} {path}{query}: {}", hill.log());
                allowed.extend(
                    (![401, 403].contains(&answer.status)).then(|| format!("{method} {pattern}")),
                );
                said += &format!("{:?}{}", answer.headers, unpacked(&answer.text()));
            }
        }
    }
    (said, allowed)
}

fn start(case: &Case, flags: &str) -> (Hill, [String; 4]) {
    let referee = "export const play = (match) => match.bots.map((bot, seat) => Number(bot.ask(match.bots[1 - seat].name)) || 0);";
    let folder = Folder::with(&[NUMBERS[0], (NUMBERS[1].0, referee)]);
    let hill = Hill::start(
        folder,
        &format!("{} --rounds 2 --max-rounds 2 --seed {SEED} {flags}", case.flags),
    );
    let (other, owner) = (hill.join("Other"), hill.join("Owner"));
    hill.submit(&other, &format!("Rival.{}", case.extension), &case.rival).ok();
    for version in ["\n// 1", "\n// 2"] {
        hill.submit(&owner, &format!("Secret.{}", case.extension), case.source.clone() + version)
            .ok();
        hill.settled();
    }
    let admin = hill.admin();
    (hill, [String::new(), other, owner, admin])
}

fn found(case: &Case, said: &str) -> Vec<&'static str> {
    case.secrets.iter().copied().filter(|secret| said.contains(secret)).collect()
}

#[test]
fn only_the_owner_and_the_host_can_read_a_source_or_a_log() {
    for case in cases() {
        let (hill, tokens) = start(&case, "");
        let [stranger, other, owner, admin] =
            tokens.each_ref().map(|token| walk(&hill, token, case.extension));
        let seen = [&stranger, &other, &owner, &admin].map(|(said, _)| found(&case, said));
        assert_eq!(seen, [&[][..], &[], case.secrets, case.secrets], "{}", case.flags);
        assert!(
            [&stranger, &other, &owner, &admin]
                .iter()
                .all(|(said, _)| !said.contains(SEED) && said.contains("id=\"film\""))
        );

        // A replay is cached, and the owner's has just been made.
        let replay = format!(
            "GET /matches/{}",
            hill.json("report hill.db")["matches"][0]["id"].as_str().unwrap()
        );
        let watch =
            |token: &str| found(&case, &unpacked(&hill.send(token, &replay, "").ok().text()));
        assert_eq!([watch(&tokens[2]), watch(""), watch(&tokens[1])], [case.secrets, &[], &[]]);

        let only = |some: &BTreeSet<String>, not: &BTreeSet<String>| {
            Vec::from_iter(some.difference(not).cloned()).join(", ")
        };
        assert_eq!(
            only(&admin.1, &owner.1),
            "GET /admin, GET /api/admin/accounts, POST /api/admin/accounts, POST /api/admin/entries"
        );
        assert_eq!(
            only(&stranger.1, &BTreeSet::new())
                .split(", ")
                .filter(|line| !line.starts_with("GET"))
                .collect::<Vec<_>>(),
            ["POST /api/accounts", "POST /api/login"]
        );
        assert_eq!(hill.send(&tokens[1], "DELETE /api/entries/Secret", "").status, 403);

        hill.run("report hill.db --site site").ok();
        let pages = std::fs::read_dir(hill.folder.path("site"))
            .unwrap()
            .map(|page| unpacked(&std::fs::read_to_string(page.unwrap().path()).unwrap()));
        let site = String::from_iter(pages);
        assert!(
            found(&case, &site).is_empty() && !site.contains(SEED) && site.contains("id=\"film\""),
            "{}",
            case.flags
        );
    }
}

#[test]
fn a_public_hill_shows_all_but_its_seed() {
    let [_, case, _] = cases();
    let (said, _) = walk(&start(&case, "--sources public").0, "", case.extension);
    assert!(found(&case, &said) == case.secrets && !said.contains(SEED));
}

#[test]
fn a_failure_of_the_host_tells_a_visitor_nothing() {
    let hill = Hill::of_numbers("");
    hill.folder
        .database("hill.db")
        .execute_batch("DROP TABLE hill_places; ALTER TABLE accounts RENAME name TO gone")
        .unwrap();
    let answer: Answer = hill.send("", "GET /entries/A", "");
    assert_eq!(answer.refusal(), "500: the hill could not do that; its host has been told why");
    assert!(hill.log().contains("warning: a request failed: the database failed: "));
}
