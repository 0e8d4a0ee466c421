//! Rows and columns, printed as a table, CSV or Markdown.

use std::io::{self, Write};

use comfy_table::{CellAlignment, presets};
use hilltop_engine::text::printable;

use super::TextFormat;

#[derive(Clone, Debug)]
pub enum Cell {
    /// Anyone's words. They are escaped, and aligned to the left.
    Text(String),
    /// Our own figures. They are printed as they are, and aligned to the right.
    Number(String),
    /// Text that Markdown links to an address, which is safe between brackets.
    Link(String, String),
}

impl Cell {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(printable(text.as_ref()))
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    fn markdown(&self) -> String {
        match self {
            Self::Link(text, address) => format!("[{}]({address})", escape_markdown(text)),
            _ => self.escaped(escape_markdown),
        }
    }

    fn escaped(&self, escape: fn(&str) -> String) -> String {
        match self {
            Self::Text(text) | Self::Link(text, _) => escape(text),
            Self::Number(number) => number.clone(),
        }
    }
}

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            header: header.into_iter().map(|title| printable(title.as_ref())).collect(),
            rows: Vec::new(),
        }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn print(&self, format: impl Into<TextFormat>, out: &mut dyn Write) -> io::Result<()> {
        match format.into() {
            TextFormat::Table => self.print_table(out),
            TextFormat::Csv => self.print_csv(out),
            TextFormat::Markdown => self.print_markdown(out),
        }
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| matches!(row[column], Cell::Number(_)))
    }

    fn print_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut text = comfy_table::Table::new();
        text.load_style(presets::NOTHING).set_header(self.header.clone());
        text.add_rows(
            self.rows.iter().map(|row| row.iter().map(|cell| cell.escaped(str::to_owned))),
        );
        for (index, column) in text.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(out, "{}", text.trim_fmt())
    }

    fn print_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.header.iter().map(|title| defuse_formula(&title.to_lowercase())))?;
        for row in &self.rows {
            csv.write_record(row.iter().map(|cell| cell.escaped(defuse_formula)))?;
        }
        csv.flush()?;
        out.write_all(csv.get_ref())
    }

    fn print_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
        line(self.header.iter().map(|title| escape_markdown(title)).collect())?;
        let rule = |column| if self.is_numeric(column) { "---:".into() } else { ":---".into() };
        line((0..self.header.len()).map(rule).collect())?;
        self.rows.iter().try_for_each(|row| line(row.iter().map(Cell::markdown).collect()))
    }
}

/// A leading apostrophe makes a spreadsheet take the cell as text.
fn defuse_formula(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Anyone's words, as a paragraph beside a table.
pub fn sentence(text: &str, format: impl Into<TextFormat>) -> String {
    match format.into() {
        TextFormat::Markdown => escape_markdown(&printable(text)),
        _ => printable(text),
    }
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
