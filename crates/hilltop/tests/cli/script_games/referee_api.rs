//! What a referee can do, and how data passes to a bot and back.

use super::{game, has_python};

const ECHO_JS: (&str, &str) = ("Echo.js", "function choose(value) { return value; }");
const ECHO_PY: (&str, &str) = ("Echo.py", "def choose(value): return value");

#[test]
fn javascript_keeps_its_types_and_others_get_json() {
    let referee = r#"export default function (match) {
        const sent = [NaN, -Infinity, undefined, -0, 2 ** 53, 1.5, 10n, new Map([[1, new Set(["é"])]]), JSON.parse('{"__proto__": 1}'), { a: undefined }];
        const text = (v) => v instanceof Map || v instanceof Set ? `${v.constructor.name}(${[...v].map(text)})`
          : Array.isArray(v) ? `[${v.map(text)}]` : v?.constructor === Object ? `{${Object.entries(v).map(text)}}` : Object.is(v, -0) ? "-0" : `${v}${typeof v === "bigint" ? "n" : ""}`;
        for (const bot of match.bots) console.log(">", text(bot.ask(sent)));
        return [0, 0];
    }"#;
    if has_python() {
        assert_eq!(
            game("", ("referee.js", referee), &[ECHO_JS, ECHO_PY]).referee_log("Echo.js Echo.py"),
            [
                "[NaN,-Infinity,undefined,-0,9007199254740992,1.5,10n,Map([1,Set(é)]),{[__proto__,1]},{[a,undefined]}]",
                "[null,null,null,-0,9007199254740992,1.5,10,{[1,[é]]},{[__proto__,1]},{}]",
            ]
        );
    }
}

#[test]
fn python_keeps_its_types_and_others_get_json() {
    let referee = "import collections\ndef play(match):\n  point = collections.namedtuple('Point', 'x y')(1, 2)\n  \
        for bot in match.bots:\n    print('>', bot.ask([(1, 2.0), {3}, {4: None, 'a': True}, 2**70, float('inf'), b'a']))\n    \
        print('>', bot.ask([point, collections.Counter('aa'), range(2)]))\n  return 0, 0\n";
    if has_python() {
        assert_eq!(
            game("", ("referee.py", referee), &[ECHO_JS, ECHO_PY]).referee_log("Echo.py Echo.js"),
            [
                "[(1, 2.0), {3}, {4: None, 'a': True}, 1180591620717411303424, inf, b'a']",
                "[(1, 2), {'a': 2}, [0, 1]]",
                "[[1, 2], [3], {'4': None, 'a': True}, 1.1805916207174113e+21, None, [97]]",
                "[[1, 2], {'a': 2}, [0, 1]]",
            ]
        );
    }
}

const CLASS_JS: &str = "class Mine { constructor(start = 0) { this.sum = start; } choose(n) { return this.sum += n; } bid(a, b) { return a * b; } }";
const CLASS_PY: &str = "class Mine:\n  def __init__(self, start=0): self.sum = start\n  def choose(self, n):\n    self.sum += n\n    return self.sum\n  def bid(self, a, b): return a * b\n";

#[test]
fn both_referees_have_the_same_methods() {
    let javascript = r#"async function play({ bots, options, askAll }) {
        const log = (...values) => console.log(">", JSON.stringify(values));
        bots[0].create(options.start);
        log(bots.map((bot) => bot.name), options, bots.map((bot) => [bot.has("bid"), bot.has("fold"), bot.has("toString")]));
        bots[0].tell(5);
        log(askAll([[1], null]), askAll([[1], [2]]), bots[1].call("bid", 3, 4), bots[1].fault);
        log(bots[1].call("fold"), bots[1].fault);
        bots[0].reject("too low");
        log(bots[0].fault, bots[0].ask(0), bots[0].fault);
        return [0, 0];
    }"#;
    let python = "import json\ndef play(match):\n  bots = match.bots\n  \
        def log(*values): print('>', json.dumps(values, separators=(',', ':')))\n  \
        bots[0].create(match.options['start'])\n  \
        log([bot.name for bot in bots], match.options, [[bot.has('bid'), bot.has('fold'), bot.has('__str__')] for bot in bots])\n  \
        bots[0].tell(5)\n  \
        log(match.ask_all([[1], None]), match.ask_all([(1,), (2,)]), bots[1].call('bid', 3, 4), bots[1].fault)\n  \
        log(bots[1].call('fold'), bots[1].fault)\n  \
        bots[0].reject('too low')\n  \
        log(bots[0].fault, bots[0].ask(0), bots[0].fault)\n  \
        return [0, 0]\n";
    let settings = "[options]\nstart = 1\nnoise = 0.5\nfair = true\nmap = 'big'";
    let referees = [("referee.js", javascript), ("referee.py", python)];
    for referee in referees.into_iter().filter(|_| has_python()) {
        let folder = game(
            settings,
            referee,
            &[("A.js", CLASS_JS), ("B.js", CLASS_JS), ("A.py", CLASS_PY), ("B.py", CLASS_PY)],
        );
        for seats in ["A.js B.py", "A.py B.js"] {
            assert_eq!(
                folder.referee_log(&format!(
                    "{seats} --set start=-10 --set fair=False --set 'map=a b=c'"
                )),
                [
                    r#"[["A","B"],{"fair":false,"map":"a b=c","noise":0.5,"start":-10},[[true,false,false],[true,false,false]]]"#,
                    "[[-4,null],[-3,2],12,null]",
                    r#"[null,"exception"]"#,
                    r#"["invalid_reply",-3,null]"#,
                ]
            );
        }
    }
}

#[test]
fn a_referee_reads_its_imports_and_data_and_nothing_else() {
    let javascript = "import { one } from './lib/one.js'; import fs from 'fs';\n\
        export const play = () => [one + Number(fs.readFileSync(`maps/${fs.readdirSync('maps')[0]}`, 'utf8')) + fs.existsSync('secret.txt')];";
    let python = "import os\nfrom lib.one import one\ndef play(match): return [one + int(open('maps/' + os.listdir('maps')[0]).read()) + os.path.exists('secret.txt')]";
    let files = [
        ECHO_JS,
        ("g/lib/one.js", "export const one = 1;"),
        ("g/lib/one.py", "one = 1"),
        ("g/maps/a.txt", "20"),
        ("g/secret.txt", ""),
    ];
    for referee in
        [("referee.js", javascript), ("referee.py", python)].into_iter().filter(|_| has_python())
    {
        let report = game("seats = 1\ndata = ['maps']", referee, &files).json("play g Echo.js");
        assert_eq!(report["standings"][0]["score"], 21.0);
    }
}

#[test]
fn everyone_has_a_seeded_stream_of_its_own() {
    let javascript = "function play(match) { return [Math.random(), ...match.bots.slice(1).map((bot) => bot.ask())]; }";
    let python = "import random\ndef play(match): return [random.random(), *[bot.ask() for bot in match.bots[1:]]]";
    let bots = [
        ("A.js", "const choose = () => Math.random();"),
        ("B.py", "from random import random as choose"),
    ];
    for referee in
        [("referee.js", javascript), ("referee.py", python)].into_iter().filter(|_| has_python())
    {
        let folder = game("seats = 'all'", referee, &bots);
        let scores = |seed| {
            folder.json(&format!("play g A.js A.js A.js B.py B.py --seed {seed}"))["matches"][0]["scores"].take()
        };
        let (first, other) = (scores(1), scores(2));
        assert_eq!(first, scores(1));
        let all = [first, other].into_iter().flat_map(|scores| scores.as_array().unwrap().clone());
        assert_eq!(std::collections::HashSet::<_>::from_iter(all).len(), 10);
    }
}
