//! The account of one match. The game's words are results; what bots wrote or did wrong is a log.

use std::io::{self, Write};

use hilltop_engine::text::printable;
use hilltop_engine::{Remark, RemarkKind};

use super::terminal;

pub(crate) struct Account {
    names: Vec<String>,
    /// False when standard output is kept for data.
    narrates: bool,
    pub(crate) has_narrated: bool,
}

impl Account {
    pub(crate) fn new(names: Vec<String>, narrates: bool) -> Self {
        Self { names, narrates, has_narrated: false }
    }

    pub(crate) fn print(&mut self, remarks: &[Remark], out: &mut dyn Write) -> io::Result<()> {
        for remark in remarks {
            let name = remark.seat.map(|seat| format!("{} ", self.names[seat])).unwrap_or_default();
            let lead = printable(&format!("turn {:<4} {name}", remark.turn));
            let text = remark
                .text
                .replace('\t', " ")
                .lines()
                .map(printable)
                .collect::<Vec<_>>()
                .join("\n          ");
            match remark.kind {
                RemarkKind::Event if self.narrates => {
                    self.has_narrated = true;
                    writeln!(out, "{lead}{text}")?;
                }
                RemarkKind::Event => {}
                kind => {
                    out.flush()?;
                    terminal::from_bot(&lead, kind == RemarkKind::Fault, &text);
                }
            }
        }
        out.flush()
    }
}
