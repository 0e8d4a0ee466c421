//! JSON that is safe to print on a terminal.

use std::io::{self, BufWriter, Write};

use hilltop_engine::text::is_printable;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Escapes the control characters that JSON allows bare, too.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            return out.write_all(fragment.as_bytes());
        }
        let mut rest = fragment;
        while let Some((at, character)) = rest.char_indices().find(|&(_, c)| !is_printable(c)) {
            write!(out, "{}\\u{:04x}", &rest[..at], character as u32)?;
            rest = &rest[at + character.len_utf8()..];
        }
        out.write_all(rest.as_bytes())
    }
}

pub(crate) fn print_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // A buffer of a known type spares each of a large report's many tokens a dynamic call.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    value.serialize(&mut Serializer::with_formatter(&mut out, Escaping))?;
    writeln!(out)?;
    out.flush()
}
