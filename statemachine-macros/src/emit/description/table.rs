//! The transition table, in Markdown.

use std::fmt::Write;

use super::Node;
use super::rows::Row;

/// Each line starts with a space, as that of a `///` does. rustdoc strips the indentation that all
/// lines share, so without it the user's lines would shift.
const HEADING: &str =
    "\n # Transitions\n\n | In | Trigger | Guard | Target |\n |---|---|---|---|\n";

pub fn markdown(nodes: &[Node]) -> String {
    let mut table = HEADING.to_owned();
    for node in nodes {
        let mount = node.mounted.as_ref().map(|ty| format!("runs {ty}"));
        let preface = match node.kind {
            "leaf" => mount.as_deref(),
            "compound" => None,
            keyword => Some(keyword),
        };
        let condition = node.condition.as_deref().unwrap_or_default();
        let endings: Vec<String> = node.rows.iter().map(Row::ending).collect();
        let rows = node
            .rows
            .iter()
            .zip(&endings)
            .filter(|(row, _)| row.effect != "check")
            .map(|(row, ending)| [row.trigger.as_str(), &row.guard, ending]);
        let mut rows: Vec<[&str; 3]> =
            preface.map(|preface| [preface, condition, ""]).into_iter().chain(rows).collect();
        if rows.is_empty() {
            rows.push([""; 3]);
        }
        for (index, row) in rows.into_iter().enumerate() {
            let name = if index == 0 { node.name.as_str() } else { "" };
            for text in [name].into_iter().chain(row) {
                table.push_str(" | ");
                write_code(&mut table, text);
            }
            table.push_str(" |\n");
        }
    }
    table
}

fn write_code(table: &mut String, text: &str) {
    if text.contains(['`', '|']) {
        // These would end a code span or the cell, and a span has no escapes.
        table.push_str("<code>");
        for letter in text.chars() {
            if letter.is_ascii_punctuation() {
                let _ = write!(table, "&#{};", u32::from(letter));
            } else {
                table.push(letter);
            }
        }
        table.push_str("</code>");
    } else if !text.is_empty() {
        table.extend(["`", text, "`"]);
    }
}
