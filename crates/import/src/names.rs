//! File names that stay inside their folder, on any system.

/// In bytes. It leaves room for a number and an extension within any file system's limit.
const MAX_STEM_LENGTH: usize = 64;
/// Files with these names are passed over when a folder is played.
const DOCUMENTS: [&str; 3] = ["readme", "license", "licence"];
const WINDOWS_DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// Keeps letters, digits and a little punctuation. `None` if there is no letter or digit.
pub(crate) fn safe_stem(name: &str) -> Option<String> {
    let name = name.replace('’', "'").replace("..", " ");
    let words: Vec<_> = name.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    let joined = words.join(" ");
    let stem = &joined[joined.find(char::is_alphanumeric)?..];
    let stem = stem[..stem.floor_char_boundary(MAX_STEM_LENGTH)].trim_end_matches(['.', ' ']);
    Some(if is_reserved(stem) { format!("_{stem}") } else { stem.into() })
}

fn is_kept(character: char) -> bool {
    character.is_alphanumeric() || "-_.+'!".contains(character)
}

fn is_reserved(stem: &str) -> bool {
    let stem = stem.to_lowercase();
    let first = stem.split('.').next().unwrap_or_default().trim_end();
    let port = first.strip_prefix("com").or(first.strip_prefix("lpt"));
    DOCUMENTS.contains(&stem.as_str())
        || WINDOWS_DEVICES.contains(&first)
        || port.is_some_and(|number| number.chars().map(char::is_numeric).eq([true]))
}

/// Whether an import could have chosen `file`.
pub(crate) fn is_safe_file(file: &str) -> bool {
    file.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && file.chars().all(|c| is_kept(c) || c == ' ')
}

/// The same for two files that would play under one name, or that differ only in case.
pub(crate) fn clash_key(file: &str) -> String {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_heading_becomes_one_plain_name() {
        for (heading, stem) in [
            ("Moth v1.2", "Moth v1.2"),
            ("../../up/and\\out", "up and out"),
            ("/rooted", "rooted"),
            ("C:\\drive", "C drive"),
            (".hidden.", "hidden"),
            ("--flag", "flag"),
            ("a\0b\x1b[0m\n\u{202e}c", "a b 0m c"),
            ("Moth#2", "Moth 2"),
            ("NUL.x", "_NUL.x"),
            ("com1", "_com1"),
            ("Compass", "Compass"),
            ("ReadMe", "_ReadMe"),
            (&"蛾".repeat(500), &"蛾".repeat(21)),
        ] {
            assert_eq!(safe_stem(heading).unwrap(), stem);
            assert!(is_safe_file(stem));
        }
        assert_eq!(safe_stem(".. / 🦋"), None);
    }
}
