//! Languages as people name them, and the extension that each gives a file.

use crate::pin::hint;
use crate::{Accepted, Skip};

pub(crate) const NOT_STATED: &str = "no language is stated";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub(crate) title: &'static str,
    pub(crate) extension: &'static str,
}

/// Title, extension, and other names. Languages that no game plays are here so that their code
/// is not taken for another's.
const LANGUAGES: &[(&str, &str, &[&str])] = &[
    (
        "JavaScript",
        "js",
        &["node", "node.js", "nodejs", "node js", "es", "ecmascript", "java script"],
    ),
    ("JavaScript module", "mjs", &[]),
    ("Python", "py", &["pypy", "cpython"]),
    ("WebAssembly text", "wat", &["wast"]),
    ("WebAssembly", "wasm", &[]),
    ("Bash", "sh", &["shell", "bsh", "console", "zsh"]),
    ("C", "c", &["gcc", "clang", "c89", "c99", "c11", "c17", "c23"]),
    ("C#", "cs", &["csharp"]),
    ("C++", "cpp", &["g++", "cxx"]),
    ("Clojure", "clj", &[]),
    ("CoffeeScript", "coffee", &[]),
    ("Dart", "dart", &[]),
    ("Elixir", "exs", &[]),
    ("Erlang", "erl", &[]),
    ("F#", "fs", &["fsharp"]),
    ("Go", "go", &["golang"]),
    ("Groovy", "groovy", &[]),
    ("Haskell", "hs", &[]),
    ("Java", "java", &[]),
    ("Julia", "jl", &[]),
    ("Kotlin", "kt", &[]),
    ("Lisp", "lisp", &["common lisp"]),
    ("Lua", "lua", &[]),
    ("Nim", "nim", &[]),
    ("OCaml", "ml", &[]),
    ("Perl", "pl", &[]),
    ("PHP", "php", &[]),
    ("PowerShell", "ps1", &[]),
    ("R", "r", &[]),
    ("Racket", "rkt", &[]),
    ("Ruby", "rb", &[]),
    ("Rust", "rs", &[]),
    ("Scala", "scala", &[]),
    ("Swift", "swift", &[]),
    ("TypeScript", "ts", &["assemblyscript"]),
    ("Zig", "zig", &[]),
];

impl Language {
    /// Takes a title, an extension or another name, with or without a version.
    pub(crate) fn named(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        // As in "Python 3.8+" and "Python 3.x".
        let open = ["+", ".x"].iter().find_map(|end| text.strip_suffix(end));
        let text = open.filter(|rest| rest.ends_with(char::is_numeric)).unwrap_or(&text);
        let bare = text.trim_end_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
        let bare = [" es", " v"].iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare);
        // "R2" is a name.
        let bare = if bare.len() == 1 && !text.contains(' ') { text } else { bare };
        let &(title, extension, _) = LANGUAGES.iter().find(|(title, extension, others)| {
            title.eq_ignore_ascii_case(bare)
                || [bare, text].contains(extension)
                || others.contains(&bare)
        })?;
        Some(Self { title, extension })
    }

    pub(crate) fn titles() -> Vec<&'static str> {
        LANGUAGES.iter().map(|&(title, ..)| title).collect()
    }

    /// The language of this one's source text, which is all that a code block can hold.
    pub(crate) fn as_text(self) -> Self {
        Self::named("wat").filter(|_| self.extension == "wasm").unwrap_or(self)
    }
}

impl Accepted {
    pub(crate) fn listed(&self, extension: &str) -> Option<&'static str> {
        self.extensions.iter().copied().find(|listed| listed.eq_ignore_ascii_case(extension))
    }

    pub(crate) fn takes(&self, language: Language) -> bool {
        self.extensions.is_empty() || self.listed(language.extension).is_some()
    }

    /// The extension for code in `language`.
    pub(crate) fn extension(&self, language: Option<Language>) -> Result<&'static str, Skip> {
        let usual = self.extensions.first().copied().unwrap_or("txt");
        match language {
            _ if self.has_own_language => Ok(usual),
            Some(language) if self.takes(language) => Ok(language.extension),
            Some(language) => Err(Skip::Language(language.title)),
            None => Ok(usual),
        }
    }

    /// The note for an `extension` that is in `doubt`, unless the game has only its own language.
    pub(crate) fn guess_note(
        &self,
        doubt: &str,
        extension: &str,
        id: Option<u64>,
    ) -> Option<String> {
        let guess = format!("{doubt}, so .{extension} is a guess");
        (!self.has_own_language).then(|| hint(&guess, id, "language=LANGUAGE"))
    }
}
