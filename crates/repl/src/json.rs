//! The lines that `--json` writes: one for each answer, and a last one for all else.

use crate::message::Message;
use crate::status::Status;
use prolog_rs_engine::{Answer, Location, Severity, Term, TermView};
use serde_json::{Value, json};

/// How much is kept of the output, of the error output and of the diagnostics.
const MAX_KEPT: usize = 16 << 20;
/// A term that shares its parts can unfold to any size.
const MAX_ANSWER: usize = 64 << 20;

/// What the last line will hold.
#[derive(Default)]
pub struct Report {
    pub output: Kept,
    pub error_output: Kept,
    diagnostics: Kept,
    answers: u64,
}

#[derive(Default)]
pub struct Kept {
    bytes: Vec<u8>,
    is_truncated: bool,
}

impl Kept {
    pub fn add(&mut self, bytes: &[u8]) {
        let length = bytes.len().min(MAX_KEPT - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..length]);
        self.is_truncated |= length < bytes.len();
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

impl Report {
    pub fn add_message(&mut self, message: &Message) {
        let severity = match message.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "note",
        };
        let label = |(at, label): &(Location, String)| {
            let (file, line, column) = (at.source(), at.line(), at.column());
            json!({"file": file, "line": line, "column": column, "label": label})
        };
        let object = json!({
            "severity": severity,
            "message": message.text,
            "locations": message.labels.iter().map(label).collect::<Value>(),
            "notes": message.notes,
            "help": message.help,
        });
        let kept = &mut self.diagnostics;
        let text = format!("{}{object}", if kept.bytes.is_empty() { "" } else { "," });
        if kept.bytes.len() + text.len() > MAX_KEPT {
            kept.is_truncated = true;
        } else {
            kept.add(text.as_bytes());
        }
    }

    /// The line for an answer, unless it would be too long.
    pub fn answer_line(&mut self, answer: &Answer) -> Option<String> {
        let mut line = String::from("{\"bindings\":{");
        for (index, (name, value)) in answer.bindings().enumerate() {
            line += &format!("{}{}:", if index == 0 { "" } else { "," }, string(name));
            write(&mut line, vec![Piece::Term(value)])?;
        }
        line.push('}');
        if !answer.residual_goals().is_empty() {
            line += ",\"constraints\":";
            write(&mut line, array(answer.residual_goals().iter()).collect())?;
        }
        self.answers += 1;
        Some(end_line(line + "}"))
    }

    pub fn last_line(&self, status: Status) -> String {
        let Self { output, error_output, diagnostics, answers } = self;
        end_line(format!(
            "{{\"status\":\"{}\",\"exit\":{},\"answers\":{answers},\"output\":{},\
             \"error_output\":{},\"diagnostics\":[{}],\"truncated\":{}}}",
            status.name(),
            status.code(),
            string(&output.text()),
            string(&error_output.text()),
            diagnostics.text(),
            output.is_truncated || error_output.is_truncated || diagnostics.is_truncated,
        ))
    }
}

fn string(text: &str) -> String {
    Value::from(text).to_string()
}

/// Adds the line break, and escapes what some readers would take for another.
fn end_line(line: String) -> String {
    let escape = |line: String, c: char| line.replace(c, &format!("\\u{:04x}", u32::from(c)));
    ['\u{85}', '\u{2028}', '\u{2029}'].into_iter().fold(line, escape) + "\n"
}

enum Piece<'a> {
    Term(&'a Term),
    Text(&'static str),
}

/// The pieces of an array, last first.
fn array<'a>(items: impl DoubleEndedIterator<Item = &'a Term>) -> impl Iterator<Item = Piece<'a>> {
    let items = items.rev().flat_map(|item| [Piece::Text(","), Piece::Term(item)]).skip(1);
    [Piece::Text("]")].into_iter().chain(items).chain([Piece::Text("[")])
}

/// Writes the pieces from the last to the first. Terms may be too deep for recursion.
fn write(line: &mut String, mut work: Vec<Piece>) -> Option<()> {
    while let Some(piece) = work.pop() {
        let term = match piece {
            _ if line.len() + work.len() > MAX_ANSWER => return None,
            Piece::Term(term) => term,
            Piece::Text(text) => {
                *line += text;
                continue;
            }
        };
        *line += &match term.view() {
            TermView::Atom("[]") => "[]".into(),
            TermView::Atom(name) => string(name),
            TermView::Integer(value) => value.to_string(),
            TermView::BigInteger(digits) => digits,
            TermView::Float(value) if value.is_finite() => Value::from(value).to_string(),
            TermView::String(text) => format!("{{\"string\":{}}}", string(text)),
            TermView::Variable(name) => format!("{{\"variable\":{}}}", string(name)),
            TermView::Compound(".", [_, _]) => list(term, &mut work).into(),
            TermView::Compound(name, arguments) => {
                work.push(Piece::Text("}"));
                work.extend(array(arguments.iter()));
                format!("{{\"functor\":{},\"args\":", string(name))
            }
            _ => format!("{{\"number\":{}}}", string(&term.to_string())),
        };
    }
    Some(())
}

/// Adds the pieces of a list to `work`, and gives what comes before them.
fn list<'a>(mut rest: &'a Term, work: &mut Vec<Piece<'a>>) -> &'static str {
    let mut items = Vec::new();
    while let TermView::Compound(".", [head, tail]) = rest.view() {
        items.push(head);
        rest = tail;
    }
    let is_proper = rest.view() == TermView::Atom("[]");
    if !is_proper {
        work.extend([Piece::Text("}"), Piece::Term(rest), Piece::Text(",\"tail\":")]);
    }
    work.extend(array(items.into_iter()));
    if is_proper { "" } else { "{\"items\":" }
}
