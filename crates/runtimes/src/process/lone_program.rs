//! The usual way to build and run a program that is one file.

use hilltop_engine::Entry;

/// Each extension, the tool that it needs, its build and its command. `{}` stands for the file.
#[rustfmt::skip]
const RECIPES: &[(&str, &str, &str, &str)] = &[
    ("py", "python3", "", "python3 -u -X utf8 .hilltop/seeded.py {}"),
    ("js", "node", "", "node --require ./.hilltop/seeded.js {}"),
    ("mjs", "node", "", "node --require ./.hilltop/seeded.js {}"),
    ("rb", "ruby", "", "ruby {}"),
    ("pl", "perl", "", "perl {}"),
    ("lua", "lua", "", "lua {}"),
    ("sh", "bash", "", "bash {}"),
    ("php", "php", "", "php -f {} --"),
    ("r", "Rscript", "", "Rscript {}"),
    ("c", "cc", "cc -O2 -o .bot {} -lm", "./.bot"),
    ("cpp", "c++", "c++ -O2 -std=gnu++20 -o .bot {}", "./.bot"),
    ("rs", "rustc", "rustc -O --edition 2021 --crate-name bot -o .bot {}", "./.bot"),
    ("go", "go", "go build -o .bot {}", "./.bot"),
    ("hs", "ghc", "ghc -O -v0 -o .bot {}", "./.bot"),
    ("f90", "gfortran", "gfortran -O2 -o .bot {}", "./.bot"),
    ("cs", "mcs", "mcs -out:bot.exe {}", "mono bot.exe"),
    ("java", "javac", "javac -encoding UTF-8 -d . {}", "java -XX:+UseSerialGC -cp ."),
];

pub(super) struct Recipe {
    pub(super) tool: &'static str,
    /// By their paths.
    pub(super) files: Vec<(String, String)>,
    /// Empty if there is nothing to build.
    pub(super) build: Vec<String>,
    pub(super) run: Vec<String>,
}

pub(super) fn recipe(entry: &Entry, text: &str) -> Option<Recipe> {
    let &(extension, tool, build, run) =
        RECIPES.iter().find(|recipe| recipe.0 == entry.extension())?;
    // No tool may take the name for a flag, a path or a hidden file.
    let mut file =
        entry.file_name().replace('/', "_").trim_start_matches(['-', '@', '_', '.']).to_owned();
    let mut class = None;
    if extension == "java" {
        let (package, name) = java_class(text);
        (file, class) = (format!("{name}.java"), Some(format!("{package}{name}")));
    } else if !file.contains('.') {
        file = format!("bot.{extension}");
    }
    let words = |command: &str| {
        Vec::from_iter(command.split_whitespace().map(|word| word.replace("{}", &file)))
    };
    let helpers = [
        (".hilltop/seeded.py", include_str!("../../py/seeded.py")),
        (".hilltop/seeded.js", include_str!("../../js/seeded.js")),
    ];
    let files = helpers.into_iter().filter(|(path, _)| run.contains(path)).chain([(&*file, text)]);
    let files = files.map(|(path, text)| (path.into(), text.into())).collect();
    Some(Recipe {
        tool,
        files,
        build: words(build),
        run: words(run).into_iter().chain(class).collect(),
    })
}

/// The package with its dot, and the class: the public one, or else the one that holds `main`.
fn java_class(text: &str) -> (String, &str) {
    let (mut package, mut last, mut public, mut main) = (String::new(), None, None, None);
    let (mut depth, mut is_public) = (0, false);
    for piece in code_of(text).flat_map(|code| code.split_inclusive(['{', '}', ';'])) {
        let words = Vec::from_iter(
            piece
                .split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))
                .filter(|word| !word.is_empty()),
        );
        is_public |= depth == 0 && words.contains(&"public");
        for pair in words.array_windows() {
            match pair {
                ["package", name] if depth == 0 => package = format!("{name}."),
                ["class" | "interface" | "enum" | "record", name] if depth == 0 => {
                    last = Some(*name);
                    public = public.or(last.filter(|_| is_public));
                }
                ["void", "main"] => main = main.or(last),
                _ => {}
            }
        }
        depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
    }
    (package, public.or(main).or(last).unwrap_or("Main"))
}

/// The parts of Java source between its comments and its quotes.
fn code_of(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (code, rest) = text
            .split_at(text.find(['/', '"', '\'']).or((!text.is_empty()).then_some(text.len()))?);
        let marks = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'")];
        text = match marks
            .into_iter()
            .find_map(|(start, end)| Some((rest.strip_prefix(start)?, end)))
        {
            Some((inside, end)) => {
                let is_escaped = |at: usize| {
                    end != "\n"
                        && inside[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2
                            == 1
                };
                inside
                    .match_indices(end)
                    .find(|&(at, _)| !is_escaped(at))
                    .map_or("", |(at, _)| &inside[at + end.len()..])
            }
            None => rest.get(1..).unwrap_or_default(),
        };
        Some(code)
    })
}

#[cfg(test)]
mod tests {
    use hilltop_engine::calls::PROGRAM_EXTENSIONS;

    use super::*;

    #[test]
    fn every_kind_of_program_has_a_recipe() {
        assert!(
            PROGRAM_EXTENSIONS
                .iter()
                .all(|extension| recipe(&Entry::new("a", extension, ""), "").is_some())
        );
    }

    #[test]
    fn the_main_class_is_found() {
        for (text, package, class) in [
            ("// class A\nclass B { char c = '{'; }\npublic final class C { class D {} }", "", "C"),
            (
                "package a.b;\nclass A { class B {} public static void main() { \"\\\"}\"; } }\nclass C {}",
                "a.b.",
                "A",
            ),
        ] {
            assert_eq!(java_class(text), (package.into(), class));
        }
    }
}
