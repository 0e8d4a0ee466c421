//! Programs that read lines of text, or their command line.

use serde_json::json;

use super::game;
use crate::support::{fault_kinds, has_tool};

fn logging(calls: &str) -> String {
    format!(
        "function play({{ bots }}) {{ for (const bot of bots) console.log('>', JSON.stringify([{calls}].map((values) => bot.ask(...values) ?? bot.fault))); return bots.map(() => 0); }}"
    )
}

#[test]
fn lines_pass_as_they_are() {
    let referee = logging("[], ['a b', 7], ['', [1]], ['!pass', 'x'], ['sleep', 0], []")
        .replace("console.log", "bot.tell('hello'), console.log");
    let shell = "echo first; read greeting; while read -r a; do read -r b; [ \"$a\" = sleep ] && sleep 9; [ -z \"$a\" ] && echo || printf '%s\\r\\n' \"$a+$b\"; done";
    let folder = game(
        "seats = 1\n[bots]\nprocess = 'lines'\nseconds = 0.3",
        ("referee.js", &referee),
        &[("Bot.sh", shell)],
    );
    assert_eq!(
        folder.referee_log("Bot.sh"),
        [r#"["first","a b+7","","!pass+x","timeout","first"]"#]
    );
}

#[test]
fn a_program_is_started_for_each_call_in_a_folder_that_lasts() {
    let shell = "echo -n x >> count\r\ncase $1 in sleep) sleep 9;; fail) exit 1;; flood) yes;; esac\r\necho \"  $(cat count) $#:$1  \"; exit 5\r\n";
    let referee = logging("[], ['$(id) *', 2], ['sleep'], ['fail'], ['flood'], ['']");
    let files = [("Bot.sh", shell), ("Line/bot.toml", "run = 'printf [%s]'")];
    let folder = game(
        "seats = 'all'\n[bots]\nprocess = 'arguments'\nseconds = 0.5",
        ("referee.js", &referee),
        &files,
    );
    assert_eq!(
        folder.referee_log("Bot.sh Line"),
        [
            r#"["x 0:","xx 2:$(id) *","timeout","crash","crash","xxxxxx 1:"]"#,
            r#"["[]","[$(id) *][2]","[sleep]","[fail]","[flood]","[]"]"#,
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_lone_file_is_a_program() {
    let bots = [
        (
            "random.py",
            "import sys, random\nif __name__ == '__main__': print(int(sys.argv[1]) + random.random())",
        ),
        ("-Node.js", "console.log(Number(process.argv[2]) + Math.random())"),
        ("Perl.pl", "print $ARGV[0]"),
        ("Plain.c", "#include <stdio.h>\nvoid main(int n, char **words) { puts(words[1]); }"),
        (
            "My bot.java",
            "// class No\nclass Helper {}\npublic class Other { public static void main(String[] words) { System.out.println(words[0]); } }",
        ),
    ];
    if ![
        &["python3", "-V"],
        &["node", "-v"],
        &["perl", "-v"],
        &["cc", "-v"],
        &["javac", "-version"],
    ]
    .iter()
    .all(|&tool| has_tool(tool))
    {
        return;
    }
    let referee = "const play = ({ bots }) => bots.map((bot) => bot.ask(3) - bot.ask(1));";
    let folder = game(
        "seats = 'all'\n[bots]\nprocess = 'arguments'\nseconds = 9",
        ("referee.js", referee),
        &[],
    );
    bots.iter().for_each(|(name, source)| folder.write(&format!("bots/{name}"), source));
    let report = folder.json("run g bots --rounds 1 --seed 1 --db c.db");
    for row in report["standings"].as_array().unwrap() {
        let (score, draws) = (
            row["score"].as_f64().unwrap(),
            ["random", "-Node"].contains(&row["name"].as_str().unwrap()),
        );
        assert!(
            (1.0..3.0).contains(&score) && (score != 2.0) == draws && row["faults"] == 0,
            "{row}"
        );
    }
    assert_eq!(folder.json("verify c.db")["from_tape"], json!([]));
}

#[test]
fn a_missing_tool_is_named() {
    let folder = game(
        "seats = 1\n[bots]\nprocess = 'lines'",
        ("referee.js", &logging("[]")),
        &[("Bot.rb", "puts 1")],
    );
    let output = folder.command("check g Bot.rb").env("PATH", folder.path("")).output().unwrap();
    assert!(
        String::from_utf8(output.stderr).unwrap().contains("a .rb entry needs `ruby` on the PATH")
    );
}

#[test]
fn text_that_is_not_json_is_an_invalid_reply() {
    let files = [("Bare/bot.toml", "run = 'echo ready; while read line; do echo rock; done'")];
    let report = game("seats = 1", ("referee.js", &logging("[1]")), &files).json("play g Bare");
    assert_eq!(fault_kinds(&report, "Bare"), "invalid_reply 1");
}
