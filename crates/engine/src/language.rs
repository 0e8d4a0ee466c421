//! What an entry is written in.

/// The language of an [`Entry`](crate::Entry), which decides how it is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A `.js` or `.mjs` file.
    JavaScript,
    /// A `.py` file.
    Python,
    /// A `.wasm` file.
    WebAssembly,
    /// A `.wat` file.
    WebAssemblyText,
    /// A folder whose `bot.toml` says how to `run` a program in any language.
    Program,
    /// Any other file, such as a Code Bots program.
    Other,
}

impl Language {
    /// The language of files that end in `extension`, which is in lower case and has no dot.
    pub fn of_extension(extension: &str) -> Self {
        match extension {
            "js" | "mjs" => Self::JavaScript,
            "py" => Self::Python,
            "wasm" => Self::WebAssembly,
            "wat" => Self::WebAssemblyText,
            "toml" => Self::Program,
            _ => Self::Other,
        }
    }

    /// Whether its bots are processes, and so can reach clocks and chance that no seed decides.
    pub fn is_process(self) -> bool {
        matches!(self, Self::Python | Self::Program)
    }
}
