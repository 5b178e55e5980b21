//! Tries each candidate change on a clause that does not parse, and keeps the likeliest.
//!
//! Costs are on one scale: a slip that people often make is about 5, and an odd result adds as much.

use super::candidates::Broken;
use super::{indentation, line_around};
use crate::database::catalogue;
use crate::machine::Machine;
use crate::source::boundary;
use prolog_rs_parser::{Node, NodeId, Parser, Problem, Span, SyntaxError, Tree};
use std::collections::{HashMap, HashSet};

/// How many bytes may be parsed to mend one error.
const EFFORT: usize = 1 << 20;
/// How far from the clause to look for the arities that the program uses.
const NEIGHBOURHOOD: usize = 1 << 14;
/// The cost of a change after which the clause still has an error, further on.
const INCOMPLETE: usize = 30;

pub(super) struct Repair {
    /// Stretches of the text in order, and what replaces each. The first is the cause.
    pub(super) edits: Vec<(Span, String)>,
    pub(super) cost: usize,
    pub(super) reason: Reason,
    pub(super) related: Option<(Span, &'static str)>,
}

pub(super) enum Reason {
    /// Punctuation was left out, added or mistyped.
    Slip,
    /// A name stands where only an operator could.
    NotOperator,
    Known(&'static str),
}

/// The best repair, and the offset in `text` at which the mended clause ends.
pub(super) fn best(
    machine: &Machine,
    text: &str,
    error: SyntaxError,
    is_query: bool,
) -> Option<(Repair, usize)> {
    let size = error.clause.end - error.clause.start;
    if size > EFFORT / 8 || error.problem == Problem::UnclosedComment {
        return None;
    }
    // A stray full stop may have ended the clause early, so the text after it is in play too.
    let window = Span { start: error.clause.start, end: boundary(text, error.clause.end + 2048) };
    let mut repairs = Broken::new(machine, text, error).candidates();
    repairs.sort_by_key(|repair| repair.edits[0].0.start.abs_diff(error.span.start));
    repairs.truncate(EFFORT / (size + 256));
    repairs.sort_by_key(|repair| repair.cost);
    let judge = Judge { machine, error, window, is_query, arities: arities(machine, text, window) };
    let mut best: Option<(Repair, usize)> = None;
    for mut repair in repairs {
        let bound = best.as_ref().map_or(usize::MAX, |(best, _)| best.cost);
        if repair.cost < bound
            && let Some((oddness, end)) = judge.outcome(text, &repair)
            && repair.cost + oddness < bound
        {
            repair.cost += oddness;
            best = Some((repair, end));
        }
    }
    best
}

/// The `part` of `text` with the edits made.
pub(super) fn apply<'e>(
    text: &str,
    part: Span,
    edits: impl IntoIterator<Item = &'e (Span, String)>,
) -> String {
    let (mut mended, mut done) = (String::new(), part.start);
    for (span, new) in edits {
        mended.extend([text.get(done..span.start).unwrap_or(""), new]);
        done = span.end;
    }
    mended + text.get(done..part.end).unwrap_or("")
}

type Arities = HashMap<String, HashSet<usize>>;

/// The numbers of arguments that each name has in the clauses around `window`.
fn arities(machine: &Machine, text: &str, window: Span) -> Arities {
    let start = boundary(text, window.start.saturating_sub(NEIGHBOURHOOD));
    let text = &text[start..boundary(text, window.end + NEIGHBOURHOOD)];
    let (mut parser, mut arities) = (Parser::new(text, 0, machine.heap.dialect), Arities::new());
    while let Some(clause) = parser.next_clause(&machine.database.operators).transpose() {
        let Ok(tree) = clause else { continue };
        for node in 0..=tree.root() {
            if let Node::Compound(name) = tree.node(node) {
                arities.entry(name.to_string()).or_default().insert(tree.children(node).len());
            }
        }
    }
    arities
}

struct Judge<'a> {
    machine: &'a Machine,
    error: SyntaxError,
    window: Span,
    is_query: bool,
    arities: Arities,
}

impl Judge<'_> {
    /// How odd the mended text is and where it ends, if the repair gets the parser any further.
    fn outcome(&self, text: &str, repair: &Repair) -> Option<(usize, usize)> {
        let mended = apply(text, self.window, &repair.edits);
        // Past the edits, an offset is as far from the end of the window as it was before.
        let original = |offset: usize| (self.window.end + offset).saturating_sub(mended.len());
        let mut parser = Parser::new(&mended, 0, self.machine.heap.dialect);
        if self.is_query {
            parser = parser.with_optional_end();
        }
        let (mut oddness, mut count) = (0, 0);
        while count == 0 || original(parser.offset()) < self.error.clause.end {
            match parser.next_clause(&self.machine.database.operators) {
                Ok(Some(_)) if self.is_query && count > 0 => return None,
                Ok(Some(tree)) => oddness += self.oddness(&mended, tree),
                Ok(None) => break,
                Err(next) => {
                    let passed = self.error.span.end.max(repair.edits[0].0.end);
                    let is_further = original(next.span.start) > passed + 2;
                    let is_sure = repair.cost == 0;
                    let is_usual = repair.cost <= 6 && is_further;
                    return (is_sure || is_usual)
                        .then_some((INCOMPLETE, original(next.clause.end)));
                }
            }
            count += 1;
        }
        Some((oddness, original(parser.offset())))
    }

    /// How unlike a clause that someone would write the tree is.
    fn oddness(&self, text: &str, tree: &Tree) -> usize {
        let functor = |node: NodeId| match tree.node(node) {
            Node::Compound(name) | Node::Atom(name) => Some((&**name, tree.children(node))),
            _ => None,
        };
        let (head, body) = match functor(tree.root()) {
            _ if self.is_query => (None, Some(tree.root())),
            Some((":-" | "?-", &[body])) => (None, Some(body)),
            Some((":-" | "=>", &[head, body])) => (Some(head), Some(body)),
            Some(("-->", &[head, _])) => (Some(head), None),
            _ => (Some(tree.root()), None),
        };
        let is_name = |name: &str| name.starts_with(char::is_alphabetic);
        let is_odd_head = |head| functor(head).is_none_or(|(name, _)| !is_name(name));
        let mut oddness = 12 * usize::from(head.is_some_and(is_odd_head));
        let mut goals = Vec::from_iter(body);
        while let Some(goal) = goals.pop() {
            match functor(goal) {
                Some(("," | ";" | "->" | "*->" | "\\+", parts)) => goals.extend(parts),
                Some(("+" | "-" | "*" | "/" | "|", _)) | None => oddness += 6,
                _ => {}
            }
        }
        if let Some(body) = body.filter(|&body| matches!(functor(body), Some((";" | "->", _)))) {
            oddness += 4 * usize::from(
                tree.span(tree.children(body).first().copied().unwrap_or(body)).start
                    == tree.span(body).start,
            );
        }
        for node in 0..tree.root() {
            let (span, children) = (tree.span(node), tree.children(node));
            let name = match tree.node(node) {
                Node::Compound(name) if matches!(&**name, ":-" | "-->") => {
                    oddness += 12;
                    continue;
                }
                Node::Compound(name) if text[span.start..].starts_with(&**name) => Some(&**name),
                Node::List => None,
                _ => continue,
            };
            oddness += 5 * usize::from(
                name.is_some_and(|name| is_name(name) && self.is_unusual(name, children.len())),
            );
            // Arguments that go on to another line are indented further than the line of their bracket.
            if let Some(inner) =
                children.iter().filter_map(|&child| indentation(text, tree.span(child).start)).min()
            {
                let line = &text[line_around(text, span.start).start..];
                let start = text.len() - line.trim_start().len();
                oddness +=
                    8 * usize::from(indentation(text, start).is_some_and(|outer| inner <= outer));
            }
        }
        let root = functor(tree.root()).filter(|(name, _)| is_name(name));
        oddness
            + 5 * usize::from(root.is_some_and(|(name, parts)| self.is_unusual(name, parts.len())))
    }

    /// Whether the name is known, but only with other numbers of arguments.
    fn is_unusual(&self, name: &str, arity: usize) -> bool {
        let is_system =
            |arity| catalogue(name, arity).is_some() || crate::database::is_reserved(name, arity);
        match self.arities.get(name) {
            Some(known) => !known.contains(&arity) && !is_system(arity),
            None => !is_system(arity) && (1..6).any(is_system),
        }
    }
}
