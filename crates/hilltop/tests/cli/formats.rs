//! Names and seeds stay text in every format. Windows has no such file names.
#![cfg(unix)]

use insta::assert_snapshot;

use crate::support::{Folder, names};

const NAMES: [&str; 4] = ["-1,\"x\"", "=cmd()", "a|b*<i>`[x](y)\\", "red\x1b[31m\n\u{9b}é"];

fn printed(format: &str) -> String {
    let folder = Folder::empty();
    NAMES.iter().for_each(|name| folder.write(&format!("in/{name}.bot"), "Start:Flag"));
    folder
        .run(&format!(
            "run codebots in --set turns=1 --rounds 2 --seed '+a|\x07' --format {format}"
        ))
        .ok()
}

#[test]
fn table() {
    assert_snapshot!(printed("table"), @r#"
    Code Bots 2, standard edition, turns=1: 2 rounds, seed +a|␇

    Place  Could be  Entry            Mean  95% interval
        1    1 to 4  -1,"x"           50.0       unknown
        1    1 to 4  =cmd()           50.0       unknown
        1    1 to 4  a|b*<i>`[x](y)\  50.0       unknown
        1    1 to 4  red␛[31m␊�é      50.0       unknown

    -1,"x", =cmd(), a|b*<i>`[x](y)\ and 1 more share the lead; about 300 more rounds would settle it.

    Bots with no majority: 0.0 on average
    "#);
}

#[test]
fn csv() {
    assert_snapshot!(printed("csv"), @r#"
    rank,name,score,low,high,faults,matches,seed
    1,"'-1,""x""",50,0,200,0,2,'+a|␇
    1,'=cmd(),50,0,200,0,2,'+a|␇
    1,a|b*<i>`[x](y)\,50,0,200,0,2,'+a|␇
    1,red␛[31m␊�é,50,0,200,0,2,'+a|␇
    "#);
}

#[test]
fn markdown() {
    assert_snapshot!(printed("markdown"), @r#"
    Code Bots 2, standard edition, turns=1: 2 rounds, seed +a\|␇

    | Place | Could be | Entry | Mean | 95% interval |
    | ---: | ---: | :--- | ---: | ---: |
    | 1 | 1 to 4 | -1,"x" | 50.0 | unknown |
    | 1 | 1 to 4 | =cmd() | 50.0 | unknown |
    | 1 | 1 to 4 | a\|b\*&lt;i&gt;\`\[x\](y)\\ | 50.0 | unknown |
    | 1 | 1 to 4 | red␛\[31m␊�é | 50.0 | unknown |

    -1,"x", =cmd(), a\|b\*&lt;i&gt;\`\[x\](y)\\ and 1 more share the lead; about 300 more rounds would settle it.

    Bots with no majority: 0.0 on average
    "#);
}

#[test]
fn json_keeps_names_whole_but_escaped() {
    let text = printed("json");
    assert!(!text.trim_end().contains(char::is_control));
    assert_eq!(names(&serde_json::from_str(&text).unwrap()), NAMES);
}

#[test]
fn diagnostics_hold_no_escape_sequence() {
    let folder = Folder::with(&[("in/\x1b]0;x\x07.bot", "Start:\x1b[2JMove")]);
    let message = folder.run("run codebots in").refused();
    assert!(message.contains("␛]0;x␇") && !message.contains(['\x1b', '\x07']), "{message}");
}
