//! A trace as text, for the command line.

use std::str::FromStr;

use hilltop_engine::SetupError;

use super::{BotTrace, Lines, Step, Write};
use crate::LINES;
use crate::language::tree::Part;

#[derive(Clone, Copy)]
pub(super) enum Break {
    /// The line's action runs.
    Fires(u8),
    Overwritten(u8),
}

impl FromStr for Break {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let (event, line) = text.split_once(':').unwrap_or_default();
        match (event, line.parse().ok().filter(|&line| usize::from(line) < LINES)) {
            ("fires", Some(line)) => Ok(Self::Fires(line)),
            ("overwritten", Some(line)) => Ok(Self::Overwritten(line)),
            _ => Err(SetupError::new(format!(
                "a break is fires:LINE or overwritten:LINE, with a line from 0 to 23, not `{text}`"
            ))),
        }
    }
}

impl BotTrace {
    pub(super) fn describe(&self, from: u32, most: usize, breaks: &[Break]) -> String {
        let (mut code, mut last_writes) = (self.code, [[None; LINES]; 2]);
        let (mut pending, mut blocks) = (&self.writes[..], Vec::new());
        for (index, step) in self.steps.iter().enumerate() {
            let fresh;
            (fresh, pending) =
                pending.split_at(pending.partition_point(|write| write.seen <= index));
            for write in fresh {
                let (part, line) = (write.part as usize, usize::from(write.line));
                (code[part][line], last_writes[part][line]) = (write.id, Some(write));
            }
            let is_hit = |point: &Break| match *point {
                Break::Fires(line) => step.line == line,
                Break::Overwritten(line) => fresh.iter().any(|write| write.line == line),
            };
            let is_wanted =
                index + 1 >= from as usize && (breaks.is_empty() || breaks.iter().any(is_hit));
            if is_wanted && blocks.len() < most {
                blocks.push(self.block(index + 1, step, &code, &last_writes).join("\n") + "\n");
            }
        }
        if blocks.is_empty() {
            return format!(
                "From turn {from} to {}, {} has no such step.\n",
                self.steps.len(),
                self.name(self.bot)
            );
        }
        blocks.join("\n")
    }

    fn block(
        &self,
        turn: usize,
        step: &Step,
        code: &Lines,
        writes: &[[Option<&Write>; LINES]; 2],
    ) -> Vec<String> {
        let (name, [x, y]) = (self.name(self.bot), step.at);
        let mut rows =
            vec![format!("Turn {turn}: {name} at ({x}, {y}), {}", variables(step.variables))];
        rows.extend(step.suffered.iter().map(|event| format!("  Before this, {event}.")));
        for (line, letter) in step.values.chars().enumerate() {
            let value = match letter {
                _ if self.half(code, Part::Condition, line).is_empty() => "",
                't' => "true",
                'f' => "false",
                _ => "fails",
            };
            let pointer = if line == usize::from(step.line) { '>' } else { ' ' };
            rows.push(format!("  {pointer} {line:2} {value:5}  {}", self.line(code, line)));
            rows.extend(
                writes.iter().filter_map(|part| part[line]).map(|write| self.describe_write(write)),
            );
        }
        let why = match step.values.as_bytes()[usize::from(step.line)] {
            b't' => format!("Line {} fires", step.line),
            _ => format!("No condition is true, so C picks line {}", step.line),
        };
        rows.push(format!("  {why}: {}.", step.did));
        if let Some(other) = &step.opponent {
            let (name, seen) = (self.name(other.bot), variables(other.variables));
            rows.push(format!(
                "  It faces {name}, and through the offset {} sees {seen} and:",
                other.offset
            ));
            rows.extend(
                (0..LINES)
                    .map(|line| format!("    {line:2}        {}", self.line(&other.code, line))),
            );
        }
        rows
    }

    fn describe_write(&self, write: &Write) -> String {
        let half = if write.part == Part::Action { "action" } else { "condition" };
        let (writer, origin) = (self.name(write.writer), &self.names[usize::from(write.origin)]);
        format!(
            "              ^ {half} written in turn {} by {writer} at its line {}; from the source of {origin}",
            write.turn, write.writer_line
        )
    }

    fn line(&self, code: &Lines, line: usize) -> String {
        match Part::BOTH.map(|part| self.half(code, part, line)) {
            [action, ""] => action.into(),
            [action, condition] => format!("{condition}: {action}"),
        }
    }

    fn half(&self, code: &Lines, part: Part, line: usize) -> &str {
        &self.texts[part as usize][usize::from(code[part as usize][line])]
    }
}

fn variables([a, b, c, d, e]: [u8; 5]) -> String {
    format!("A={a} B={b} C={c} D={d} E={e}")
}
