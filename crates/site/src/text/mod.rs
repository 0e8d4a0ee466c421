//! Results as text, for a terminal, a spreadsheet or a post. Whatever a stranger wrote stays text.

mod head_to_head;
mod standings;
mod table;

pub use self::standings::write_standings;
pub use self::table::{Cell, Table, sentence};

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    /// In columns, for a terminal.
    Table,
    /// For a spreadsheet.
    Csv,
    /// For a post.
    Markdown,
}
