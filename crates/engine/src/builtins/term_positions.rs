//! Where the parts of a term and its comments stood in the text, for the options of `read_term/2`.

use super::stream_properties::position_term;
use crate::term::{Atom, Cell, Heap};
use crate::text::Position;
use prolog_rs_parser::{Lexer, Node, Span, TokenKind, Tree};

/// The position `offset` bytes into a text that begins at `start`.
pub(super) fn position_at(mut start: Position, text: &str, offset: usize) -> Position {
    text[..offset].chars().for_each(|c| start.advance(c, c.len_utf8()));
    start
}

/// `Position-Text` for each comment up to the end of the first clause.
pub(super) fn comments(heap: &mut Heap, start: Position, text: &str) -> Cell {
    let (mut found, mut position, mut counted) = (Vec::new(), start, 0);
    let mut lexer = Lexer::new(text, 0, heap.dialect);
    loop {
        let (mut at, token) = (lexer.offset(), lexer.next());
        let end = token.as_ref().map_or(text.len(), |token| token.span.start);
        while let Some(skipped) = text[at..end].find(['%', '/']) {
            let rest = &text[at + skipped..end];
            let length = match rest.starts_with('%') {
                true => rest.find('\n'),
                false => rest.find("*/").map(|length| length + 2),
            };
            let comment = &rest[..length.unwrap_or(rest.len())];
            position = position_at(position, &text[counted..], at + skipped - counted);
            (counted, at) = (at + skipped, at + skipped + comment.len());
            let pair = [position_term(heap, position), heap.string(comment)];
            found.push(heap.compound(Atom::MINUS, &pair));
        }
        if token.is_none_or(|token| token.kind == TokenKind::End) {
            return heap.list(&found);
        }
    }
}

/// The layout of the term, in the forms that SWI-Prolog documents.
pub(super) fn subterm_positions(
    heap: &mut Heap,
    start: Position,
    text: &str,
    tree: Option<&Tree>,
) -> Cell {
    let starts: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let place = |offset| Cell::count(start.characters + starts.partition_point(|&at| at < offset));
    let Some(tree) = tree else { return heap.compound(Atom::MINUS, &[place(text.len()); 2]) };
    let dialect = heap.dialect;
    let mut layouts: Vec<Cell> = Vec::new();
    for id in 0..=tree.root() {
        let (Span { start, end }, children) = (tree.span(id), tree.children(id));
        let (from, to) = (place(start), place(end));
        let mut inner: Vec<Cell> = children.iter().map(|&child| layouts[child]).collect();
        layouts.push(match (tree.node(id), children) {
            (Node::DoubleQuoted(_) | Node::BackQuoted(_), _) => {
                heap.build("string_position", &[from, to])
            }
            (Node::List, [.., tail]) => {
                let is_written = !text[tree.span(*tail).start..].starts_with(']');
                let tail = inner.pop().filter(|_| is_written).unwrap_or_else(|| heap.atom("none"));
                let elements = heap.list(&inner);
                heap.build("list_position", &[from, to, elements, tail])
            }
            (Node::Compound(name), [_]) if name == "{}" && text[..end].ends_with('}') => {
                heap.build("brace_term_position", &[from, to, inner[0]])
            }
            (Node::Compound(_), _) => {
                // The name is the first token, unless an operand comes before it.
                let first = children.first().map(|&child| tree.span(child));
                let name = Lexer::new(text, start, dialect)
                    .take_while(|token| first.is_none_or(|first| token.span.start < first.start))
                    .find(|token| token.kind != TokenKind::Punctuation('('))
                    .or_else(|| Lexer::new(text, first?.end, dialect).next())
                    .map_or(Span { start, end }, |token| token.span);
                let arguments = heap.list(&inner);
                let arguments = [from, to, place(name.start), place(name.end), arguments];
                heap.build("term_position", &arguments)
            }
            _ => heap.compound(Atom::MINUS, &[from, to]),
        });
    }
    layouts[tree.root()]
}
