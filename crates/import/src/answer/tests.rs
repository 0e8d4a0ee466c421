//! Answers as people write them.

use super::*;

const CODE: &str = "<pre><code>go()\n</code></pre>";
const HOSTED: Accepted =
    Accepted { extensions: &["js", "py", "wat"], has_own_language: false, largest: 100 };
const ROOMY: Accepted = Accepted { largest: 10_000, ..HOSTED };
const BOT: &str = "function act(view) {\n  const near = view.near();\n  return flee(near);\n}\n";

fn draft(body: &str, accepted: Accepted) -> Result<Draft, Skip> {
    super::draft(7, body, &Pinned::default(), accepted)
}

fn file(body: &str, accepted: Accepted) -> Result<String, Skip> {
    draft(body, accepted).map(|draft| format!("{}.{}", draft.name, draft.extension))
}

#[test]
fn headings_give_the_name_and_the_language() {
    for (heading, expected) in [
        ("<h1>Moth, Python 3</h1>", "Moth.py"),
        ("<h2>Python 3.11 - Moth</h2>", "Moth.py"),
        ("<h3><a href=\"https://example.org/?a=\">Moth</a> (JavaScript ES6)</h3>", "Moth.js"),
        ("<h1>C++17: Half-Moth, 20 lines</h1>", "Half-Moth.cpp"),
        ("<h1>Moth — WebAssembly</h1>", "Moth.wat"),
        ("<h1><s>Grub</s> Moth&#39;s Caf&eacute;</h1>", "Moth's Café.txt"),
        ("<h1>Python</h1>", "answer-7.py"),
        ("<h1>Ruby, Python</h1>", "Ruby.py"),
        ("<p><strong>Moth</strong>, Node.js<br>It flies.</p><h2>Code</h2>", "Moth.js"),
        ("<p><b>Moth</b> flies at lamps.</p>", "Moth.txt"),
        ("<p><b>Edit 2</b>: faster.</p><p><b>Never</b> lands.</p><h1>Moth</h1>", "Moth.txt"),
        ("<h1>Python 3, Moth</h1>", "Moth.py"),
        ("<h1>Moth - C++</h1>", "Moth.cpp"),
        ("<h1>Moth [JS]</h1>", "Moth.js"),
        ("<h1>Moth / Python 3.8+</h1>", "Moth.py"),
        ("<h1>Moth in Python</h1>", "Moth.py"),
        ("<h1>Moth (written in Rust)</h1>", "Moth.rs"),
        ("<h1>Python 3 Moth</h1>", "Moth.py"),
        ("<h1>Python 3 + numpy, 412 bytes: Moth</h1>", "Moth.py"),
        ("<h1>JavaScript (Node.js) – Moth</h1>", "Moth.js"),
        ("<h1>C (gcc), Moth</h1>", "Moth.c"),
        ("<h1>Python (Moth)</h1>", "Moth.py"),
        ("<h1>Monty Python</h1>", "Monty Python.txt"),
        ("<h1>Moth v2 (now 30% faster)</h1>", "Moth v2.txt"),
        ("<h1>Moth <sup>beta</sup></h1>", "Moth.txt"),
        ("<h1>Veni, Vidi, Vici, Python</h1>", "Veni Vidi Vici.py"),
        ("<h1>Run, Moth, Run</h1>", "Run Moth Run.txt"),
        ("<h1>Moth, now with wings</h1>", "Moth.txt"),
        ("<h1>🦋 Moth 🦋 (🐍 Python)</h1>", "Moth.py"),
        ("<h1>🦋, Python</h1>", "answer-7.py"),
        ("<h1>Warning Shot</h1>", "Warning Shot.txt"),
        ("<h1>Old Faithful</h1>", "Old Faithful.txt"),
        ("<h1>007</h1>", "007.txt"),
        ("<h1>Entry 2: Moth</h1>", "Moth.txt"),
        ("<h1>[Non-competing] Moth</h1>", "Moth.txt"),
        ("<h1>UPDATE 3: Faster Now</h1><h2>Moth</h2>", "Moth.txt"),
        ("<h1>Updated for the new rules</h1><h2>Moth</h2>", "Moth.txt"),
        ("<h1>Disqualified: reads files</h1><h2>Moth</h2>", "Moth.txt"),
        ("<p><b>This entry is no longer competing</b></p><p><b>Moth</b></p>", "Moth.txt"),
        ("<blockquote><h1>Read me first</h1></blockquote><h2>Moth</h2>", "Moth.txt"),
        ("<h1>Python 3</h1><h2>Moth</h2>", "Moth.py"),
        ("<h1>Moth</h1><h3>Code (Python)</h3>", "Moth.py"),
        ("<p>#Moth, Python</p>", "Moth.py"),
        ("<p>Moth, Python</p>", "Moth.py"),
        ("<p>Mine:</p>", "answer-7.txt"),
        ("<h2>How it works</h2>", "answer-7.txt"),
        ("<h1>../..</h1>", "answer-7.txt"),
        ("<h1> </h1><h2>Moth</h2>", "Moth.txt"),
        ("<h1>Moth.js</h1>", "Moth.js"),
        ("<h1>Moth JS</h1>", "Moth.js"),
        ("<h1>R2</h1>", "R2.txt"),
        ("<h1>My entry: Moth</h1>", "Moth.txt"),
        ("<h1>蛾（Python）</h1>", "蛾.py"),
        ("<p><em>Big Moth</em></p>", "Big Moth.txt"),
        ("<h1>Moth, C99</h1>", "Moth.c"),
        ("<h1>Python - Swift</h1>", "Swift.py"),
        ("<h1>Note taker, Python</h1>", "Note taker.py"),
        ("<h1>Bot, Python</h1>", "Bot.py"),
        ("<h1>Moth, score: 12</h1>", "Moth.txt"),
        ("<h1>Moth</h1><h3>Helpers (Python)</h3>", "Moth.txt"),
        ("<h1>Moth</h1><p><b>Language</b>: Python</p>", "Moth.py"),
        ("<h1>Moth</h1><p>Written in Python 3.</p>", "Moth.py"),
        ("<p><b>Name:</b> Moth<br><b>Language:</b> Python</p>", "Moth.py"),
        ("<p>Hello.</p><p>Name: Moth</p>", "Moth.txt"),
        ("<p><b>Moth</b></p><h3>Why lamps?</h3>", "Moth.txt"),
        ("<h1>It is twice as fast</h1><h1>Moth</h1>", "Moth.txt"),
        ("<h1>Work in progress</h1><h2>Moth</h2>", "Moth.txt"),
        ("<h1>Bug fix</h1><h1>Moth</h1>", "Moth.txt"),
        ("<h1>Ночная бабочка, Python</h1>", "Ночная бабочка.py"),
    ] {
        let found = file(&format!("{heading}{CODE}"), Accepted::default());
        assert_eq!(found.unwrap(), expected, "{heading}");
    }
}

#[test]
fn the_program_is_chosen_among_the_blocks() {
    let program = "a &lt; b &amp;&amp;\n\t&quot;&amp;lt;&quot;";
    let long = "a much longer block than the program itself is";
    for blocks in [
        format!("<pre>x</pre><pre><code>{program}</code></pre><pre>y</pre>"),
        format!("<pre>{long}</pre><pre><code class=\"language-js\">{program}</code></pre>"),
        format!("<pre class=\"lang-java\">{long}</pre><pre>{program}</pre>"),
        format!(
            "<div class=\"snippet\"><pre class=\"snippet-code-js lang-js\">{program}</pre>\
             <pre class=\"snippet-code-html lang-html\">{long}</pre></div>"
        ),
    ] {
        let draft = draft(&format!("<h1>Moth</h1>{blocks}"), HOSTED).unwrap();
        assert_eq!(str::from_utf8(&draft.code), Ok("a < b &&\n\t\"&lt;\"\n"), "{blocks}");
    }
}

#[test]
fn the_current_bot_beats_what_surrounds_it() {
    let other = format!("<pre>{}{}</pre>", BOT.replace("flee", "chase"), "wait(1);\n".repeat(3));
    let long = format!("<pre>{}</pre>", BOT.replace("flee", "chase").repeat(5));
    let table = "1. Moth (JS) 0.52\n2. Wasp (JS) 0.48\n".repeat(20);
    let hidden = |block: &str| format!("<div class=\"snippet\" data-hide=\"true\">{block}</div>");
    for layout in [
        format!("@{other}"),
        format!("@<h3>Previous versions</h3><h4>Grub</h4><p>Code:</p>{long}"),
        format!("<p>Here is the original code:</p>{long}<p>And the new one:</p>@"),
        format!("<p>It beats my old version:</p>@{other}"),
        format!("<p>The old version crashed, so here it is again:</p>@{other}"),
        format!("<h2>Version 1</h2>{long}<h2>Version 2</h2>@"),
        format!("{long}<h2>Version 2</h2>@"),
        format!("@<h2>Version 2</h2>{long}<h2>Version 1</h2>{long}"),
        format!("{other}<h2>Update</h2>@"),
        format!("{other}<p><b>Edit:</b> it no longer crashes:</p>@"),
        format!("<p>I'm keeping the old code around:</p>{long}<p>It now reads:</p>@"),
        format!("<h2>Old version that cheated</h2>{long}<h2>Code</h2>@"),
        format!("@<p>Old version (new one above):</p>{long}"),
        format!("<p>Before:</p>{long}<p>After:</p>@"),
        format!("<p>Unlike my first attempt this one hides:</p>@{other}"),
        format!("{}@", long.replace("<pre>", "<pre>// Old version\n")),
        format!("<pre>{}</pre>@", "{\"move\": [1, 2]}\n".repeat(30)),
        format!("<pre>{}</pre>@", "moved(1, 2)\n".repeat(30)),
        format!("<pre>Traceback (most recent call last):\n{}</pre>@", "  act(view)\n".repeat(30)),
        format!("<blockquote>{other}</blockquote>@"),
        format!("{other}<p>The code above is wrong, use this instead:</p>@"),
        "<p>Set</p><pre>var LOUD = true;</pre><p>to log.</p>@".into(),
        format!("<del>{long}</del>@"),
        format!("@<h1>Wasp</h1>{long}"),
        format!("@<p>To test it:</p>{long}"),
        format!("@<pre>{table}</pre>"),
        format!("<pre class=\"lang-js\">{}</pre>@", "| Moth | 12 |\n".repeat(20)),
        format!("<pre>$ node moth.js\n{}</pre>@", "move(1, 2)\n".repeat(30)),
        format!("{}@", hidden(&long)),
        format!("<pre>flee(x)</pre>{}", hidden("@")),
        "<pre class=\"lang-js\">const SPEED = 3;</pre>@".into(),
        "<p>Original code:</p>@<p>Change this if it is slow.</p><pre>near = 3;</pre>".into(),
    ] {
        let body = format!("<h1>Moth</h1>{}", layout.replace('@', &format!("<pre>{BOT}</pre>")));
        let draft = draft(&body, ROOMY).unwrap();
        assert_eq!((&*draft.name, str::from_utf8(&draft.code)), ("Moth", Ok(BOT)), "{layout}");
    }
}

#[test]
fn a_golfed_bot_beats_its_log() {
    let bot = "act=v=>v.near().length?flee(v.near()):wait(1)\n";
    let body = format!("<h1>Moth</h1><pre>{bot}</pre><pre>{}</pre>", "moved(1, 2)\n".repeat(30));
    assert_eq!(draft(&body, ROOMY).unwrap().code, bot.as_bytes());
}

#[test]
fn a_title_is_no_caption() {
    let body = format!("<h1>Test Bot</h1><pre>{BOT}</pre><h2>Old</h2><pre>{BOT}{BOT}</pre>");
    let draft = draft(&body, ROOMY).unwrap();
    assert_eq!((&*draft.name, str::from_utf8(&draft.code)), ("Test Bot", Ok(BOT)));
}

#[test]
fn the_code_tells_its_language_where_the_author_does_not() {
    let python = "def act(view):\n    return 1";
    for (heading, class, code, expected) in [
        ("Moth", "", python, Ok("Moth.py")),
        ("Moth", "", "(module\n)", Ok("Moth.wat")),
        ("Moth, Python", "lang-js", python, Ok("Moth.py")),
        ("Ruby", "", BOT, Ok("Ruby.js")),
        ("Moth", "lang-java", BOT, Ok("Moth.js")),
        ("Moth, Go", "", BOT, Ok("Moth.js")),
        ("Moth, Rust", "", "fn act() {\n  let a = 1;\n}", Err(Skip::Language("Rust"))),
        ("Moth", "", "import sys\nfor line in sys.stdin:\n    print(1)", Ok("Moth.py")),
        ("Moth, Rust", "lang-lisp", "(module\n)", Ok("Moth.wat")),
        ("Moth, TypeScript", "lang-js", BOT, Ok("Moth.js")),
        ("Moth, TypeScript", "", BOT, Err(Skip::Language("TypeScript"))),
        ("Moth", "", "public class Moth {\n}", Err(Skip::Language("Java"))),
    ] {
        let body = format!("<h1>{heading}</h1><pre class=\"{class}\">{code}</pre>");
        assert_eq!(file(&body, ROOMY), expected.map(String::from), "{body}");
    }
}

#[test]
fn each_doubt_says_how_to_pin_it() {
    let notes = |body: String| draft(&body, ROOMY).unwrap().notes;
    assert_eq!(
        notes(CODE.repeat(2)),
        [
            "took code block 1 of 2, which is a guess (--pin 7:block=N)",
            "no heading names it (--pin 7:name=NAME)",
            "no language is stated, so .js is a guess (--pin 7:language=LANGUAGE)"
        ]
    );
    assert_eq!(
        notes(format!("<h1>Moth, JS</h1><h1>Wasp</h1>{CODE}")),
        ["the name is a guess (--pin 7:name=NAME)"]
    );
    assert_eq!(
        notes(format!("<h1>Moth, JS</h1><pre>node moth.js</pre><pre>{BOT}</pre>")),
        ["took code block 2 of 2"]
    );
    assert_eq!(
        notes("<h1>Moth, JS</h1><pre>1 Moth 0.6\n2 Wasp 0.4</pre>".into()),
        ["the block does not look like a program"]
    );
    assert_eq!(
        notes(format!("<h1>Moth, Python</h1><pre>{BOT}</pre>")),
        ["it could be Python, so .js is a guess (--pin 7:language=LANGUAGE)"]
    );
    assert_eq!(notes(format!("<h1>Moth</h1><pre>{BOT}</pre>")), [""; 0]);
}

#[test]
fn a_game_with_its_own_language_takes_the_bot_and_not_its_generator() {
    let own = Accepted { extensions: &["bot"], has_own_language: true, largest: 1000 };
    let bot = "Start: Move\nFlag\nFlag\n";
    let body = format!("<h1>Moth</h1><pre>{BOT}</pre><pre>{bot}</pre>");
    assert_eq!(draft(&body, own).unwrap().code, bot.as_bytes());
}

#[test]
fn a_game_with_its_own_language_ignores_highlighting() {
    let own = Accepted { extensions: &["bot"], has_own_language: true, largest: 100 };
    assert_eq!(file("<h1>Moth</h1><pre class=\"lang-c\">x</pre>", own).unwrap(), "Moth.bot");
}

#[test]
fn each_skip_has_its_reason() {
    for (body, skip) in [
        ("<h1>Moth</h1><p><code>inline</code></p><pre> </pre>".into(), Skip::NoCode),
        (format!("<h1>Moth, Java 8</h1>{CODE}"), Skip::Language("Java")),
        (
            format!("<h1>Moth</h1><pre>{}</pre>", "x".repeat(100)),
            Skip::TooLarge { part: "code", largest: 100 },
        ),
        ("x".repeat(1 << 20), Skip::TooLarge { part: "text", largest: 512 << 10 }),
    ] {
        assert_eq!(file(&body, HOSTED), Err(skip));
    }
}

#[test]
fn costly_markup_is_not_parsed() {
    let attributes = |count| (0..count).map(|n| format!(" a{n}")).collect::<String>();
    for body in [
        "<div>".repeat(100_000),
        format!("<b{}>", attributes(50_000)),
        format!("<p><b a='>'{}<x>{}", attributes(10_000), "<p>x".repeat(1000)),
        format!("<p><b a=\"<x>\"{}>{}", attributes(10_000), "<p>x".repeat(1000)),
    ] {
        assert_eq!(file(&body, HOSTED), Err(Skip::TooMuchMarkup));
    }
}

#[test]
fn the_deepest_nesting_allowed_fits_a_small_stack() {
    for tag in ["<b>", "<div>", "<pre>", "<blockquote>"] {
        let nest = tag.repeat(950);
        let body = format!("<h1>{}Moth</h1>{nest}{CODE}", "<span>".repeat(950));
        let reader = std::thread::Builder::new().stack_size(128 << 10);
        let read = reader.spawn(move || file(&body, HOSTED)).unwrap().join().unwrap();
        assert_eq!(read.unwrap(), "Moth.js");
    }
}
