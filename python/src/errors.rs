//! Hilltop's errors as the exceptions of `errors.py`.

use hilltop::engine::text::printable;
use hilltop::{Diagnostic, Error, ErrorKind, MatchError};
use pyo3::{PyErr, import_exception};
use serde_json::{Value, json};

import_exception!(hilltop_arena.errors, InputError);
import_exception!(hilltop_arena.errors, InvalidEntryError);
import_exception!(hilltop_arena.errors, InvalidGameError);
import_exception!(hilltop_arena.errors, VoidMatchError);
import_exception!(hilltop_arena.errors, HostError);
import_exception!(hilltop_arena.errors, InternalError);

pub(crate) fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = printable(&error.to_string());
    match &error {
        Error::InvalidEntries(entries) => {
            let found = entries.iter().flat_map(|entry| {
                let errors = entry.diagnostics.iter().filter(|found| found.is_error());
                errors.map(|diagnostic| (&*entry.file, diagnostic))
            });
            InvalidEntryError::new_err(with_diagnostics(&message, found))
        }
        Error::InvalidMarks { file, diagnostic } => {
            InvalidEntryError::new_err(with_diagnostics(&message, [(&**file, diagnostic)]))
        }
        Error::InvalidGame { file, diagnostic } => {
            InvalidGameError::new_err(with_diagnostics(&message, [(&**file, diagnostic)]))
        }
        Error::Match { cause: MatchError::RefereeFailed(..), .. } => {
            VoidMatchError::new_err(message)
        }
        _ => match error.kind() {
            ErrorKind::BadInput => InputError::new_err(message),
            ErrorKind::Host => HostError::new_err(message),
            _ => InternalError::new_err(message),
        },
    }
}

/// The message with each diagnostic drawn below it, and the diagnostics as JSON.
fn with_diagnostics<'a>(
    message: &str,
    diagnostics: impl IntoIterator<Item = (&'a str, &'a Diagnostic)>,
) -> (String, String) {
    let (mut text, mut items) = (message.to_owned(), Vec::new());
    for (file, diagnostic) in diagnostics {
        text += &format!("\n\n{}", diagnostic.render(file, false));
        let mut item = json!(diagnostic);
        // Within a folder, a diagnostic names only the file.
        item["file"] = match item["file"].as_str() {
            Some(name) => json!(std::path::Path::new(file).with_file_name(name).to_string_lossy()),
            None => json!(file),
        };
        items.push(item);
    }
    (text, Value::from(items).to_string())
}
