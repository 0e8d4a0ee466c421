//! `games`, `new`, and mistakes on the command line.

use std::fs;

use crate::support::games;
use insta::assert_snapshot;

use crate::support::Folder;

#[test]
fn games_lists_editions_and_options() {
    let listing = Folder::empty().run("games").ok();
    assert_eq!(listing.split("\n\n").count(), games().len());
    assert_snapshot!(listing.split("\n\n").find(|game| game.starts_with("codebots")).unwrap(), @"
    codebots: Code Bots 2
      24-line event-driven programs that overwrite each other's code on a grid
      edition   standard   the rules as written (default)
      edition   classic    the 2014 controller's quirks, to replay that contest
      option    turns      turns in a match: a whole number from 1 to 1000000 (default 5000)
      option    copies     bots for each entry: a whole number from 1 to 10000 (default 50)
      contest   10 rounds unless --rounds says otherwise
      entries   .bot, .txt
      examples  Pebble, Wanderer, Turret, Medic, Hunter, Hypnotist, Spore, Heir
    ");
    let index = games().iter().position(|game| game.info().name == "codebots").unwrap();
    assert_eq!(Folder::empty().json("games")["games"][index]["options"][0]["default"], 5000);
}

#[test]
fn nothing_falls_back_silently() {
    let lines = [
        "run codebots --edition clasic",
        "run codebots --set turn=5",
        "run codebots --set turns=0",
        "run codebots --set copies=many",
        "run codebots example:all example:all example:all --set copies=10000",
        "new codebots a --lang cobol",
    ];
    assert_snapshot!(lines.map(|line| Folder::empty().run(line).refused()).concat(), @"
    error: unknown edition `clasic` (did you mean `classic`?); the choices are standard, classic
    error: unknown option `turn` (did you mean `turns`?); the choices are turns, copies
    error: option `turns` must be a whole number from 1 to 1000000, not `0`
    error: option `copies` must be a whole number from 1 to 10000, not `many`
    error: a match holds at most 200000 bots, not 240000; lower `copies`
    error: unknown language `cobol`; the choices are codebots
    ");
    let refusal = Folder::empty().run("run codebot").refused();
    assert!(
        refusal.contains("unknown game `codebot` (did you mean `codebots`?); the choices are ")
    );
    for flag in ["--rounds 0", "--jobs 0", "--format xml", "--set turns"] {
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

#[test]
fn every_command_has_examples_and_completions() {
    let (folder, help) = (Folder::empty(), Folder::empty().run("--help").ok());
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands: Vec<_> = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 10);
    for command in commands {
        assert!(
            folder
                .run(&format!("{command} --help"))
                .ok()
                .contains(&format!("Examples:\n  hilltop {command}")),
            "{command}"
        );
    }
    folder.write("hilltop.bash", folder.run("completions bash").ok());
    let script = "source hilltop.bash; COMP_WORDS=(hilltop run dee); COMP_CWORD=2; _hilltop hilltop dee run; echo $COMPREPLY";
    let completed = std::process::Command::new("bash")
        .args(["-c", script])
        .current_dir(folder.path(""))
        .output();
    assert_eq!(completed.unwrap().stdout, b"deepsea\n");
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let is_coloured = |variables: &[(&str, &str)]| {
        Folder::empty()
            .command("run chess")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    let forced = ("CLICOLOR_FORCE", "1");
    assert_eq!(
        [&[][..], &[forced], &[forced, ("NO_COLOR", "1")]].map(is_coloured),
        [false, true, false]
    );
}
