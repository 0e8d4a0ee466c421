//! An entry's source text: reading it, and pointing into it.

use hilltop_engine::text::{decode, refuse_fence};
use hilltop_engine::{Diagnostic, Entry, Fault, Language};

/// The text of an entry, which is empty for a binary one. Doubts are added to `warnings`.
pub(crate) fn read(entry: &Entry, warnings: &mut Vec<Diagnostic>) -> Result<String, Diagnostic> {
    if entry.language() == Language::WebAssembly {
        return Ok(String::new());
    }
    let decoded = decode(entry.bytes())?;
    let text = decoded.text;
    warnings.extend(decoded.warning);
    refuse_fence(&text)?;
    if text.trim().is_empty() && entry.files().is_empty() {
        return Err(Diagnostic::error("the file is empty"));
    }
    // Everywhere else it is an error or harmless, but in a string it quietly changes the program.
    if let Some(at) = ["\"\u{a0}\"", "'\u{a0}'"].iter().find_map(|string| text.find(string)) {
        let message = "this string holds a no-break space, which is not equal to a plain one";
        warnings.push(Diagnostic::warning(message).at(&text, at..at + 4));
    }
    Ok(text)
}

/// A fault as an error, pointing at the first place in `entry` that its stack trace names.
pub fn locate(fault: &Fault, entry: &Entry) -> Diagnostic {
    let (headline, stack) = fault.message.split_once('\n').unwrap_or((&fault.message, ""));
    let mut error = Diagnostic::error(headline);
    if stack.lines().count() > 1 {
        error = error.with_help(stack.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    }
    let place = stack.split_once(&format!("{}:", entry.file_name())).and_then(|(_, after)| {
        let mut numbers = after.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1)))
    });
    match (place, decode(entry.bytes())) {
        (Some((line, column)), Ok(decoded)) => error.at_line(&decoded.text, line, column),
        _ => error,
    }
}
