//! How arguments become entries with names of their own.

use std::fs;
use std::path::PathBuf;

use hilltop_codebots::GAME;
use hilltop_contest::{Error, Submissions};
use hilltop_engine::Entry;

fn gather(files: &[&str], arguments: &[&str]) -> Result<Submissions, Error> {
    let folder = tempfile::tempdir().unwrap();
    for path in files.iter().map(|file| folder.path().join(file)) {
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, "Start:Flag"))
            .unwrap();
    }
    let path = |word: &&str| {
        if word.contains(':') { PathBuf::from(word) } else { folder.path().join(word) }
    };
    Submissions::gather(GAME, &Vec::from_iter(arguments.iter().map(path)))
}

fn names(submissions: &Submissions) -> Vec<String> {
    submissions.playable().unwrap().iter().map(|entry| entry.name().into()).collect()
}

#[test]
fn a_file_or_an_example_given_twice_plays_twice() {
    let arguments = ["in", "in/../in/P.v1.txt", "example:spore", "example:Spore", "in"];
    assert_eq!(
        names(&gather(&["in/P.v1.txt"], &arguments).unwrap()),
        ["P.v1", "P.v1#2", "Spore", "Spore#2", "P.v1#3"]
    );
}

#[test]
fn two_files_with_one_name_are_refused() {
    let error = gather(&["one/a.txt", "two/a.bot"], &["one", "two"])
        .unwrap()
        .playable()
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("two entries are named `a`: ")
            && error.ends_with("two/a.bot; rename one"),
        "{error}"
    );
}

#[test]
fn entries_in_memory_take_the_next_free_name() {
    let mut submissions = Submissions::default();
    for (name, source) in [("a", "1"), ("a#2", "2"), ("a", "3"), ("a#2", "4")] {
        submissions.add_entry(Entry::new(name, "bot", source), String::new()).unwrap();
    }
    assert_eq!(names(&submissions), ["a", "a#2", "a#3", "a#2#2"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_rather_than_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("slow.bot");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let invalid = Submissions::gather(GAME, &[pipe]).unwrap().invalid();
    assert!(invalid[0].diagnostics[0].message.contains("it is not a regular file"));
}
