//! What `hilltop new` writes for a script game: its plainest example, or else an outline.

use hilltop_engine::calls::ProcessStyle;
use hilltop_engine::text::decode;
use hilltop_engine::{Entry, GameDescription};

use crate::settings::Settings;

/// The referee's language comes first, and so is the default.
pub(crate) fn add(
    mut described: GameDescription,
    settings: &Settings,
    referee: &str,
    examples: &[Entry],
) -> GameDescription {
    let mut languages = [("js", "js"), ("python", "py")];
    languages.sort_by_key(|&(_, extension)| {
        (example(examples, extension).is_none(), extension != referee)
    });
    for (language, extension) in languages {
        let source = example(examples, extension).unwrap_or_else(|| {
            outline(settings.process, extension).replace("FUNCTION", &settings.function)
        });
        described = described.starter(language, extension, &source);
    }
    described
}

/// The one called "starter", or else the shortest.
fn example(examples: &[Entry], extension: &str) -> Option<String> {
    let fitting = examples.iter().filter(|entry| entry.extension() == extension);
    let plainest = fitting
        .min_by_key(|entry| (!entry.name().eq_ignore_ascii_case("starter"), entry.size()))?;
    Some(decode(plainest.bytes()).ok()?.text)
}

fn outline(process: ProcessStyle, extension: &str) -> &'static str {
    match (process, extension) {
        (ProcessStyle::Json, "py") => {
            "def FUNCTION(*question):\n    \"\"\"The game's rules say what is passed in, and what to return.\"\"\"\n    print(question)\n    return None\n"
        }
        (ProcessStyle::Json, _) => {
            "// The game's rules say what is passed in, and what to return.\nfunction FUNCTION(...question) {\n  console.log(question);\n  return null;\n}\n"
        }
        (ProcessStyle::Lines, "py") => {
            "import sys\n\n# The game's rules say how many lines a question has. Each answer is one line.\nfor line in sys.stdin:\n    print(\"your answer\", flush=True)\n"
        }
        (ProcessStyle::Lines, _) => {
            "// The game's rules say how many lines a question has. Each answer is one line.\nrequire(\"readline\").createInterface({ input: process.stdin }).on(\"line\", (line) => {\n  console.log(\"your answer\");\n});\n"
        }
        (ProcessStyle::Arguments, "py") => {
            "import sys\n\n# The game's rules say what the arguments are, and what to print.\nquestion = sys.argv[1:]\nprint(\"your answer\")\n"
        }
        (ProcessStyle::Arguments, _) => {
            "// The game's rules say what the arguments are, and what to print.\nconst question = process.argv.slice(2);\nconsole.log(\"your answer\");\n"
        }
    }
}
