//! Puts what went wrong into words, and finds where in the program it was.

mod written;

pub(crate) use written::Written;

use crate::compile::Code;
use crate::machine::{Machine, Report, Trace};
use crate::source::{Diagnostic, Location, Position, Severity, SourceText};
use crate::term::{Limit, Stored};
use crate::text::{WriteOptions, write_term};
use prolog_rs_parser::SyntaxError;

/// The diagnostics for something that the machine has reported.
pub(crate) fn report(machine: &mut Machine, code: &Code, report: Report) -> Vec<Diagnostic> {
    let warning = |message: String| Diagnostic::new(Severity::Warning, message);
    vec![match report {
        Report::Syntax { source, error } => {
            syntax(machine, &machine.database.sources.get(source).clone(), error)
        }
        Report::Exception { severity, ball, trace, position } => Diagnostic {
            severity,
            ..exception(machine, code, &ball, &trace, None).at(locate(machine, position), "")
        },
        Report::Failed { goal, position } => {
            warning(format!("this goal failed: {}", show(machine, &goal)))
                .at(locate(machine, position), "")
        }
        Report::Scattered { position, .. } => {
            warning("the clauses of this predicate are not together".into())
                .at(locate(machine, Some(position)), "")
        }
        Report::Redefined { position, .. } => {
            warning("this replaces a definition from another file".into())
                .at(locate(machine, Some(position)), "")
        }
        Report::LegacyEncoding(source) => warning(format!(
            "{} is not UTF-8, and was read as Windows-1252",
            machine.database.sources.get(source).name
        )),
        Report::Loaded(_) => return Vec::new(),
        Report::Text { severity, text, position } => {
            Diagnostic::new(severity, text).at(locate(machine, position), "")
        }
    }]
}

/// The diagnostic for a syntax error in a program or a query.
pub(crate) fn syntax(_: &Machine, source: &SourceText, error: SyntaxError) -> Diagnostic {
    Diagnostic::new(Severity::Error, format!("syntax error: {error}"))
        .at(source.location(error.span), "")
}

/// The diagnostic for an exception that nothing caught. `query` is the text of the query, if any.
pub(crate) fn exception(
    machine: &mut Machine,
    code: &Code,
    ball: &Stored,
    trace: &Trace,
    _query: Option<&SourceText>,
) -> Diagnostic {
    let origin =
        trace.origins(code, &machine.database).first().and_then(|origin| origin.clause.position());
    Diagnostic::new(Severity::Error, format!("uncaught exception: {}", show(machine, ball)))
        .at(locate(machine, origin), "")
}

/// The diagnostic for a query that a limit has ended.
pub(crate) fn limit(machine: &mut Machine, code: &Code, limit: Limit, trace: &Trace) -> Diagnostic {
    let message = match limit {
        Limit::Steps => "the step limit was reached",
        Limit::Time => "the time limit was reached",
        Limit::Interrupt => "the query was interrupted",
    };
    let origin =
        trace.origins(code, &machine.database).first().and_then(|origin| origin.clause.position());
    Diagnostic::new(Severity::Error, message).at(locate(machine, origin), "")
}

fn locate(machine: &Machine, position: Option<Position>) -> Option<Location> {
    position.map(|position| machine.database.sources.get(position.source).start_of(position))
}

fn show(machine: &mut Machine, term: &Stored) -> String {
    let options = WriteOptions { max_length: Some(400), ..WriteOptions::writeq() };
    machine.heap.tentatively(|heap| {
        let term = heap.load(&term.0);
        write_term(heap, &machine.database.operators, term, &options).unwrap_or_default()
    })
}

/// Completes what loading a program for inspection has `found`.
pub(crate) fn check(
    _: &mut Machine,
    _before: &crate::source::Sources,
    _directives: &[(Position, crate::database::ModuleId)],
    found: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    found
}

/// The doubtful places that a query reaches.
pub(crate) fn hints(_: &mut Machine, _query: &SourceText) -> Vec<Diagnostic> {
    Vec::new()
}
