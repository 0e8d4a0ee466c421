//! One JSON object, or some of its fields as a table of one row.

use std::io::{self, Write};

use hilltop_contest::short_score;
use hilltop_site::text::{Cell, Table};
use serde_json::Value;

use super::json;
use crate::cli::arguments::Format;

pub(crate) fn print(
    object: &Value,
    shown: &[&str],
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    if format == Format::Json {
        return json::print_line(object, out);
    }
    let mut table = Table::new(shown.iter().map(|name| name[..1].to_uppercase() + &name[1..]));
    table.add(shown.iter().map(|&name| match &object[name] {
        Value::String(text) => Cell::text(text),
        Value::Number(number) if format == Format::Csv => Cell::number(number),
        other => Cell::number(other.as_f64().map(short_score).unwrap_or_default()),
    }));
    table.print(format, out)
}
