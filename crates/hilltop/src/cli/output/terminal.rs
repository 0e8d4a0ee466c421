//! Messages on standard error, in colour where that is wanted.

use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use hilltop_engine::Diagnostic;
use hilltop_engine::text::printable;

pub(crate) fn error(message: &str) {
    labelled("error", AnsiColor::BrightRed, message);
}

pub(crate) fn warning(message: &str) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub(crate) fn note(message: &str) {
    labelled("note", AnsiColor::BrightCyan, message);
}

pub(crate) fn diagnostic(diagnostic: &Diagnostic, file: &str) {
    say(&format!("{}\n", diagnostic.render(file, true)));
}

/// `lead` and `text` are already printable.
pub(crate) fn from_bot(lead: &str, is_fault: bool, text: &str) {
    let (label, colour) =
        if is_fault { ("FAULT", AnsiColor::BrightRed) } else { ("logs", AnsiColor::Cyan) };
    let style = Style::new().fg_color(Some(colour.into()));
    say(&format!("{lead}{style}{label}{style:#}: {text}"));
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = Style::new().fg_color(Some(colour.into())).bold();
    say(&format!("{style}{label}{style:#}: {}", printable(message)));
}

/// `text` is already printable.
pub(crate) fn say(text: &str) {
    // With standard error closed there is nowhere left to complain.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}
