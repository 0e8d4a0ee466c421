//! Languages as people name them, and the extension that each gives a file.

use crate::{Accepted, Skip};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language {
    title: &'static str,
    extension: &'static str,
}

/// Title, extension, and other names. Languages that no game plays are here so that their code
/// is not taken for another's.
const LANGUAGES: &[(&str, &str, &[&str])] = &[
    ("JavaScript", "js", &["node", "node.js", "nodejs", "es", "ecmascript"]),
    ("JavaScript module", "mjs", &[]),
    ("Python", "py", &["pypy", "cpython"]),
    ("WebAssembly text", "wat", &["wast"]),
    ("WebAssembly", "wasm", &[]),
    ("Bash", "sh", &["shell", "bsh"]),
    ("C", "c", &[]),
    ("C#", "cs", &["csharp"]),
    ("C++", "cpp", &[]),
    ("Clojure", "clj", &[]),
    ("CoffeeScript", "coffee", &[]),
    ("Go", "go", &["golang"]),
    ("Haskell", "hs", &[]),
    ("Java", "java", &[]),
    ("Julia", "jl", &[]),
    ("Kotlin", "kt", &[]),
    ("Lisp", "lisp", &["common lisp"]),
    ("Lua", "lua", &[]),
    ("Perl", "pl", &[]),
    ("PHP", "php", &[]),
    ("R", "r", &[]),
    ("Ruby", "rb", &[]),
    ("Rust", "rs", &[]),
    ("Scala", "scala", &[]),
    ("TypeScript", "ts", &[]),
];

impl Language {
    /// Takes a title, an extension or another name, with or without a version.
    pub(crate) fn named(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let bare = text.trim_end_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
        let bare = bare.strip_suffix(" es").unwrap_or(bare);
        let &(title, extension, _) = LANGUAGES.iter().find(|(title, extension, others)| {
            title.eq_ignore_ascii_case(bare) || *extension == bare || others.contains(&bare)
        })?;
        Some(Self { title, extension })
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

    /// The extension for code in `language`. A guess is added to `notes`.
    pub(crate) fn extension(
        &self,
        language: Option<Language>,
        notes: &mut Vec<String>,
    ) -> Result<&'static str, Skip> {
        let usual = self.extensions.first().copied().unwrap_or("txt");
        match language {
            _ if self.has_own_language => Ok(usual),
            Some(language) if self.takes(language) => Ok(language.extension),
            Some(language) => Err(Skip::Language(language.title)),
            None => {
                notes.push(format!("no language is stated, so .{usual} is a guess"));
                Ok(usual)
            }
        }
    }
}
