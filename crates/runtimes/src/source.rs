//! An entry's source text: reading it, and pointing into it.

use hilltop_engine::text::{decode, refuse_fence};
use hilltop_engine::{Diagnostic, Entry, Fault, Language};

use crate::advice;

/// The text that the bot starts from, if it has any. Doubts are added to `warnings`.
pub(crate) fn read_main(
    entry: &Entry,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    if matches!(entry.language(), Language::WebAssembly | Language::Program) {
        return Ok(String::new());
    }
    let ((name, bytes), mut found) = (entry.main_file(), Vec::new());
    let text = decode_text(bytes, &mut found).and_then(|text| match text.trim() {
        "" => Err(Diagnostic::error("the file is empty")),
        _ => Ok(text),
    });
    let in_main = |mut found: Diagnostic| {
        if entry.files().is_empty() {
            return found;
        } else if found.position().is_none() {
            found.message = format!("{name}: {}", found.message);
        }
        found.in_file(name)
    };
    warnings.extend(found.into_iter().map(in_main));
    text.map_err(in_main)
}

pub(crate) fn decode_text(
    bytes: &[u8],
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let decoded = decode(bytes)?;
    let text = decoded.text;
    warnings.extend(decoded.warning);
    refuse_fence(&text)?;
    // Everywhere else it is an error or harmless, but in a string it quietly changes the program.
    if let Some(at) = ["\"\u{a0}\"", "'\u{a0}'"].iter().find_map(|string| text.find(string)) {
        let message = "this string holds a no-break space, which is not equal to a plain one";
        warnings.push(Diagnostic::warning(message).at(&text, at..at + 4));
    }
    Ok(text)
}

/// A fault as an error, pointing at the first place in `entry` that its stack trace names, and
/// with its likely cause as help.
pub fn locate(fault: &Fault, entry: &Entry) -> Diagnostic {
    let mut lines = fault.message.lines().map(str::trim);
    let mut error = Diagnostic::error(lines.next().unwrap_or_default());
    let (told, stack): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with(advice::HELP));
    let place = stack
        .iter()
        .find_map(|frame| place_in(frame, entry))
        .or_else(|| place_of_import(&error.message, entry));
    let mut code = "";
    if let Some((name, text, line, column)) = &place {
        error = error.at_line(text, *line, *column);
        code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        if !entry.files().is_empty() {
            error = error.in_file(name);
        }
    }
    let told = told.first().map(|line| line[advice::HELP.len()..].to_owned());
    let stack = (stack.len() > 1).then(|| stack.join("\n"));
    let help =
        advice::for_entry(fault, entry, code).map(Into::into).or(told).into_iter().chain(stack);
    error.help = help.reduce(|advice, stack| format!("{advice}\n{stack}"));
    error
}

/// A static import that fails has no stack trace, so its place is where the missing name is written.
fn place_of_import<'a>(message: &str, entry: &'a Entry) -> Option<(&'a str, String, usize, usize)> {
    let missing = message.split_once("folder has no file `")?.1.strip_suffix('`')?;
    entry.parts().find_map(|(name, bytes)| {
        let text = decode(bytes).ok()?.text;
        let (line, before) = text
            .lines()
            .zip(1..)
            .find_map(|(code, line)| Some((line, code.split_once(missing)?.0.chars().count())))?;
        Some((if name.is_empty() { entry.file_name() } else { name }, text, line, before + 1))
    })
}

/// The file that a line of a stack trace names, its text, and the line and column.
fn place_in<'a>(frame: &str, entry: &'a Entry) -> Option<(&'a str, String, usize, usize)> {
    let mut files = entry
        .parts()
        .map(|(name, bytes)| (if name.is_empty() { entry.file_name() } else { name }, bytes));
    files.find_map(|(name, bytes)| {
        let (before, after) = frame.split_once(&format!("{name}:"))?;
        let mut numbers = after.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        let (line, column) =
            (numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1));
        let is_whole_name = before.is_empty() || before.ends_with(['(', ' ']);
        Some((name, decode(bytes).ok().filter(|_| is_whole_name)?.text, line, column))
    })
}
