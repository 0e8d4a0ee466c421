//! What happens in one match. Events go to standard output, and bots' logs and faults to standard error.

use std::io::{self, Write};

use hilltop_engine::text::printable;
use hilltop_engine::{Remark, RemarkKind};

use super::terminal;

pub(crate) struct MatchLogPrinter {
    /// By seat.
    pub(crate) names: Vec<String>,
    /// False when standard output is kept for data.
    narrates: bool,
    pub(crate) has_narrated: bool,
}

impl MatchLogPrinter {
    pub(crate) fn new(narrates: bool) -> Self {
        Self { names: Vec::new(), narrates, has_narrated: false }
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
