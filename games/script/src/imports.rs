//! The files that a script may import. Naming one too many does no harm.

/// Paths within the game's folder, of which most do not exist. `referee` is the file that is run first.
pub(crate) fn candidates(path: &str, text: &str, referee: &str) -> Vec<String> {
    match path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
        Some("js" | "mjs" | "cjs") => javascript(path, text),
        Some("py") => python(path, text, referee),
        _ => Vec::new(),
    }
}

/// `name` as seen from the file `base`, unless that is outside the folder.
fn join(base: &str, name: &str) -> Option<String> {
    let mut parts = Vec::from_iter(base.split('/').filter(|_| !name.starts_with('/')));
    parts.pop();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part)
        }
    }
    Some(parts.join("/"))
}

fn javascript(path: &str, text: &str) -> Vec<String> {
    let names = text.match_indices(['"', '\'', '`']).filter_map(|(at, quote)| {
        let before = text[..at].trim_end().trim_end_matches('(').trim_end();
        let is_import = ["from", "import", "require", "importScripts"]
            .iter()
            .any(|word| before.ends_with(word));
        is_import
            .then(|| text[at + 1..].split_once(quote))?
            .map(|(name, _)| name)
            .filter(|name| name.len() < 500)
    });
    let endings = ["", ".js", ".mjs", ".cjs", ".json", "/index.js"];
    names
        .flat_map(|name| endings.map(|ending| join(path, &format!("{name}{ending}"))))
        .flatten()
        .collect()
}

fn python(path: &str, text: &str, referee: &str) -> Vec<String> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut modules = Vec::new();
    let mut lines =
        text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split([';', ':']));
    while let Some(line) = lines.next() {
        let mut statement = line.trim().to_owned();
        if !["import ", "from "].iter().any(|word| statement.starts_with(word)) {
            continue;
        }
        while (statement.ends_with('\\') || (statement.contains('(') && !statement.contains(')')))
            && statement.len() < 10_000
            && let Some(more) = lines.next()
        {
            statement = format!("{statement} {}", more.trim());
        }
        match Vec::from_iter(statement.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()))[..]
        {
            ["import", ref names @ ..] => modules.extend(names.iter().map(|name| name.to_string())),
            ["from", package, "import", ref names @ ..] => {
                let dot = if package.ends_with('.') { "" } else { "." };
                modules.extend(
                    names
                        .iter()
                        .map(|name| format!("{package}{dot}{name}"))
                        .chain([package.into()]),
                );
            }
            _ => {}
        }
    }
    let mut paths = Vec::new();
    for module in modules.iter().filter(|module| module.len() < 500) {
        let name = module.trim_start_matches('.');
        let (bases, mut folder) = match module.len() - name.len() {
            0 => (["", referee], String::new()),
            dots => ([path, path], "../".repeat(dots - 1)),
        };
        for part in name.split('.') {
            let files = [format!("{folder}{part}.py"), format!("{folder}{part}/__init__.py")];
            paths.extend(
                bases.iter().flat_map(|base| files.iter().filter_map(|file| join(base, file))),
            );
            folder = format!("{folder}{part}/");
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::candidates;

    fn names_all(path: &str, text: &str, wanted: &[&str]) -> bool {
        let found = candidates(path, text, "src/referee.py");
        wanted.iter().all(|path| found.contains(&path.to_string()))
            && found.iter().all(|path| !path.contains("other"))
    }

    #[test]
    fn every_way_to_import_is_seen() {
        let text = "import {a} from './a.js'; import '../b'; require( \"c/d.json\" ); await import(`./e`); f('./other.js')";
        assert!(names_all(
            "lib/x.js",
            text,
            &["lib/a.js", "b.js", "lib/c/d.json", "lib/e/index.js"]
        ));
        let text = "import a.b as c, d # other\nif 1: from . import e\nfrom ..f import (\n  g,\n  h)\nother = 1";
        let wanted = ["a/__init__.py", "a/b.py", "src/d.py", "lib/e.py", "f.py", "f/h.py"];
        assert!(names_all("lib/x.py", text, &wanted));
    }
}
