//! `games`, `new`, and mistakes on the command line.

use std::fs;

use insta::assert_snapshot;

use crate::support::Folder;

#[test]
fn games_lists_editions_and_options() {
    assert_snapshot!(Folder::empty().run("games").ok(), @"
    codebots: Code Bots 2
      24-line event-driven programs that overwrite each other's code on a grid
      edition   standard   the rules as written (default)
      edition   classic    the 2014 controller's quirks, to replay that contest
      option    turns      turns in a game: a whole number from 1 to 1000000 (default 5000)
      option    copies     bots for each entry: a whole number from 1 to 10000 (default 50)
      contest   10 games unless --games says otherwise
      entries   .bot, .txt
      examples  Pebble, Wanderer, Turret, Medic, Hunter, Hypnotist, Spore

    deepsea: Deep Sea
      whales, sharks and squid that breed and fight in a 3-D sea full of hazards
      edition   odds       move or breed; fights are weighted coin flips (default)
      edition   rps        move and act; fights are rock-paper-scissors
      option    turns      turns in a game: a whole number from 1 to 100000 (default 1000)
      option    animals    animals for each entry: a whole number from 1 to 5000 (default 100)
      option    nets       nets for each entry: a whole number from 0 to 20 (default 1)
      option    jellyfish  jellyfish for each entry: a whole number from 0 to 1000 (default 10)
      option    shrimp     shrimp for each entry: a whole number from 0 to 350 (default 5)
      contest   10 games unless --games says otherwise
      entries   .js, .mjs, .py, .wasm, .wat, or a folder with bot.toml
      examples  Grazer, Netdodger, Lurker, Raider, Hermit, Lookout

    workerwars: Web Worker Wars
      JavaScript workers in a turn-based shoot-out
      edition   standard   the 2011 rules, with their gaps filled (default)
      option    players    bots in a match: a whole number from 2 to 8 (default 2)
      option    turns      turns in a match, of all bots together: a whole number from 1 to 100000 (default 500)
      option    first      who opens, the first seat or the smallest source: seat or smallest (default seat)
      contest   100 games unless --games says otherwise
      entries   .js, .py, .wasm, .wat, or a folder with bot.toml
      examples  Drunkard, Sentry, Avenger, Duellist
    ");
    assert_eq!(Folder::empty().json("games")["games"][0]["options"][0]["default"], 5000);
}

#[test]
fn nothing_falls_back_silently() {
    let lines = [
        "run codebot",
        "run codebots --edition clasic",
        "run codebots --set turn=5",
        "run codebots --set turns=0",
        "run codebots --set copies=many",
        "run codebots example:all example:all example:all --set copies=10000",
        "new codebots a --lang cobol",
    ];
    assert_snapshot!(lines.map(|line| Folder::empty().run(line).refused()).concat(), @"
    error: unknown game `codebot` (did you mean `codebots`?); the choices are codebots, deepsea, workerwars
    error: unknown edition `clasic` (did you mean `classic`?); the choices are standard, classic
    error: unknown option `turn` (did you mean `turns`?); the choices are turns, copies
    error: option `turns` must be a whole number from 1 to 1000000, not `0`
    error: option `copies` must be a whole number from 1 to 10000, not `many`
    error: a game holds at most 200000 bots, not 210000; lower `copies`
    error: unknown language `cobol`; the choices are codebots
    ");
    for flag in ["--games 0", "--jobs 0", "--format xml", "--set turns"] {
        assert!(
            Folder::empty()
                .run(&format!("run codebots {flag}"))
                .refused()
                .contains("invalid value")
        );
    }
}

#[test]
fn new_writes_a_clean_bot_and_never_overwrites() {
    let folder = Folder::empty();
    assert_snapshot!(folder.run("new codebots 'my bots/v1.2'").ok(), @"
    Wrote my bots/v1.2.bot. Edit it, then:
      hilltop check codebots 'my bots/v1.2.bot'
      hilltop run codebots 'my bots/v1.2.bot' example:all
    ");
    assert_eq!(folder.run("check codebots 'my bots'").ok(), "Entry  Result\nv1.2   ok\n");

    folder.write("my bots/v1.2.bot", "edited");
    assert!(
        folder
            .run("new codebots 'my bots/v1.2.bot' --from spore")
            .refused()
            .contains("already exists")
    );
    assert_eq!(fs::read_to_string(folder.path("my bots/v1.2.bot")).unwrap(), "edited");
}

#[test]
fn a_reader_that_goes_away_causes_no_complaint() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::empty().command("games").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}
