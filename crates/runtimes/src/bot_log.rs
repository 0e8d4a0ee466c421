//! The cap on what one bot may log in a match.

use hilltop_engine::text::shorten;

pub(crate) const LOG_BYTES: usize = 256 * 1024;
const MAX_LINE_LENGTH: usize = 2000;
/// Charged for each line, so that empty ones are not free.
const LINE_OVERHEAD: usize = 16;

#[derive(Clone)]
pub(crate) struct BotLog {
    room: usize,
    lines: Vec<String>,
    /// The end of a stream that has yet to reach a line break.
    partial: Vec<u8>,
}

impl BotLog {
    pub(crate) fn new(room: usize) -> Self {
        Self { room, lines: Vec::new(), partial: Vec::new() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.room > 0
    }

    pub(crate) fn write(&mut self, line: &str) {
        if !self.has_room() {
            return;
        }
        let line = shorten(line, MAX_LINE_LENGTH);
        self.room = self.room.saturating_sub(cost(&line));
        self.lines.push(line.into());
        if !self.has_room() {
            self.lines.push(format!(
                "(the log has reached {} KiB, and the rest is dropped)",
                LOG_BYTES / 1024
            ));
        }
    }

    /// Takes the next bytes of an output stream.
    pub(crate) fn stream(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.has_room() {
                return;
            }
            self.partial.extend(piece);
            if piece.ends_with(b"\n") || self.partial.len() > 4 * MAX_LINE_LENGTH {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.partial);
        self.write(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']));
    }

    pub(crate) fn take(&mut self) -> Vec<String> {
        if !self.partial.is_empty() {
            self.end_line();
        }
        std::mem::take(&mut self.lines)
    }
}

pub(crate) fn cost(line: &str) -> usize {
    line.len() + LINE_OVERHEAD
}
