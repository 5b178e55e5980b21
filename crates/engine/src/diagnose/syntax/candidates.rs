//! Proposes changes of one token to a clause that does not parse, costed by its layout.

use super::repair::{Reason, Repair};
use super::{indentation, line_around};
use crate::machine::Machine;
use prolog_rs_parser::TokenKind::{End, Name, Number, Punctuation, Variable};
use prolog_rs_parser::characters::is_symbol;
use prolog_rs_parser::{Lexer, Operators, Problem, Span, SyntaxError, Token};

/// How many tokens before the parser's complaint a bracket may have gone astray.
const REACH: usize = 400;

/// A clause that does not parse.
pub(super) struct Broken<'a> {
    pub(super) text: &'a str,
    pub(super) error: SyntaxError,
    pub(super) tokens: Vec<Token<'a>>,
    /// The index of the token at which the parser gave up; past the last if the text ran out.
    pub(super) at: usize,
    operators: &'a Operators,
    repairs: Vec<Repair>,
}

pub(super) fn point(offset: usize) -> Span {
    Span { start: offset, end: offset }
}

fn partner(bracket: char) -> &'static str {
    ["()", ")(", "[]", "][", "{}", "}{"]
        .iter()
        .find_map(|pair| pair.strip_prefix(bracket))
        .unwrap_or("")
}

impl<'a> Broken<'a> {
    pub(super) fn new(machine: &'a Machine, text: &'a str, error: SyntaxError) -> Self {
        let lexer = Lexer::new(&text[..error.clause.end], error.clause.start, machine.heap.dialect);
        let tokens: Vec<Token> = lexer.collect();
        let at = tokens.partition_point(|token| token.span.end <= error.span.start);
        Self {
            text,
            error,
            tokens,
            at,
            operators: &machine.database.operators,
            repairs: Vec::new(),
        }
    }

    pub(super) fn candidates(mut self) -> Vec<Repair> {
        self.habits();
        match self.error.problem {
            Problem::UnclosedQuote => self.quotes(),
            Problem::UndefinedEscape => {}
            _ => {
                self.brackets();
                for index in self.at.saturating_sub(2)..=self.at.min(self.tokens.len()) {
                    self.before(index);
                    self.instead_of(index);
                }
                self.clause_starts();
            }
        }
        self.repairs
    }

    pub(super) fn spelling(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.start..token.span.end])
    }

    pub(super) fn propose(&mut self, cost: usize, span: Span, new: &str) -> &mut Repair {
        self.propose_all(cost, vec![(span, new.to_owned())])
    }

    pub(super) fn propose_all(&mut self, cost: usize, edits: Vec<(Span, String)>) -> &mut Repair {
        let index = self.repairs.len();
        self.repairs.push(Repair { edits, cost, reason: Reason::Slip, related: None });
        &mut self.repairs[index]
    }

    /// The indentation of a token that starts its line.
    pub(super) fn margin(&self, index: usize) -> Option<usize> {
        indentation(self.text, self.tokens.get(index)?.span.start)
    }

    /// Whether the token stands where the next clause would.
    fn starts_clause(&self, index: usize) -> bool {
        let is_outdented = self.margin(index).is_some_and(|own| own <= self.margin(0).unwrap_or(0));
        index >= self.tokens.len() || (is_outdented && matches!(self.tokens[index].kind, Name(_)))
    }

    fn is_doubled(&self, index: usize) -> bool {
        [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|&other| self.spelling(other) == self.spelling(index))
    }

    /// What may be missing between a token and the one before it.
    fn before(&mut self, index: usize) {
        let Some(last) = self.tokens.get(index.wrapping_sub(1)).cloned() else { return };
        let (here, is_start) = (point(last.span.end), self.starts_clause(index));
        let is_new_line = self.margin(index).is_some();
        self.propose(if is_start { 4 } else { 11 }, here, ".");
        self.propose(if is_start { 12 } else { 6 }, here, ",");
        self.propose(if is_start { 14 } else { 7 }, here, " :-");
        let Some(next) = self.tokens.get(index).cloned().filter(|_| !is_new_line) else { return };
        let gap = Span { start: last.span.end, end: next.span.start };
        let is_word = |index| self.spelling(index).starts_with(char::is_alphabetic);
        let (cost, span, new, sentence) = match (&last.kind, &next.kind) {
            (Name(_), Punctuation('(')) if is_word(index - 1) => {
                (3, gap, "".into(), "no space is allowed between a name and its `(`")
            }
            (Variable(name), Punctuation('(')) if gap.start == gap.end && is_word(index - 1) => {
                let new = super::super::names::with_small_initial(name);
                (
                    3,
                    last.span,
                    new,
                    "the name of a predicate or a structure starts with a small letter",
                )
            }
            (Number(_), Variable(_) | Punctuation('(')) if gap.start == gap.end => {
                (5, gap, "*".into(), "multiplication is written with `*`")
            }
            (Number(_), Name(_)) if gap.start == gap.end && is_word(index) => {
                let new = format!("'{}{}'", self.spelling(index - 1), self.spelling(index));
                (
                    5,
                    Span { end: next.span.end, ..last.span },
                    new,
                    "a name that starts with a digit needs quotes",
                )
            }
            (Name(_), Name(_)) if is_word(index - 1) && is_word(index) => (
                if self.spelling(index + 1) == "(" { 7 } else { 6 },
                gap,
                "_".into(),
                "a name cannot hold a space",
            ),
            _ => return,
        };
        self.propose(cost, span, &new).reason = Reason::Known(sentence);
    }

    /// What a token may have been meant to be.
    fn instead_of(&mut self, index: usize) {
        let Some(Token { kind, span, .. }) = self.tokens.get(index).cloned() else { return };
        let (spelling, is_last) = (self.spelling(index), self.starts_clause(index + 1));
        if index == self.at
            && !self.operators.contains(spelling)
            && matches!(kind, Name(_))
            && super::library_of(spelling).is_some()
        {
            self.propose(0, span, " = ").reason = Reason::NotOperator;
        }
        match kind {
            End => {
                self.propose(7, span, ",");
                self.propose(8, span, "");
            }
            Punctuation(',' | '|') => {
                self.propose(if self.is_doubled(index) { 3 } else { 7 }, span, "");
                self.propose(9, span, if spelling == "," { "|" } else { "," });
            }
            Name(_) if spelling.chars().all(is_symbol) || matches!(spelling, ";" | "!") => {
                self.symbols(index, span);
            }
            Name(_)
                if index == self.at
                    && !self.operators.contains(spelling)
                    && self.spelling(index + 1) != "(" =>
            {
                self.propose(5, span, "=").reason = Reason::NotOperator;
            }
            _ => {}
        }
        if is_last && matches!(spelling, "," | ";" | ":" | "..") {
            self.propose(4, span, ".");
        }
    }

    /// Symbols that touch make one name, which may have been meant as two.
    fn symbols(&mut self, index: usize, span: Span) {
        let spelling = self.spelling(index);
        self.propose(if self.is_doubled(index) { 3 } else { 9 }, span, "");
        if self.operators.contains(spelling) {
            return;
        }
        if spelling == "." {
            self.propose(5, point(span.end), " ").reason =
                Reason::Known("a full stop must be followed by a space or a new line");
            self.propose(6, span, ",").reason = Reason::Known("a comma is needed here, not a dot");
        }
        for (at, _) in spelling.char_indices().skip(1).take(4) {
            let (first, second) = spelling.split_at(at);
            if first == second {
                self.propose(5, Span { start: span.start + at, ..span }, "");
            } else if self.operators.contains(first)
                && (self.operators.contains(second) || second == ".")
            {
                self.propose(4, point(span.start + at), " ").reason =
                    Reason::Known("symbols that touch are read as one name");
            }
        }
        self.propose(6, span, " = ").reason = Reason::NotOperator;
    }

    /// A clause that runs on into the next may go wrong only much later, at that one's `:-`.
    fn clause_starts(&mut self) {
        for index in self.at.saturating_sub(REACH).max(1)..self.at.saturating_sub(2) {
            if self.starts_clause(index) {
                let last = self.tokens[index - 1].span;
                match self.spelling(index - 1) {
                    "," | ";" => self.propose(4, last, "."),
                    _ => self.propose(5, point(last.end), "."),
                };
            }
        }
    }

    /// Mends the first bracket that has no partner.
    fn brackets(&mut self) {
        let (mut open, mut stray) = (Vec::new(), None);
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Punctuation(bracket @ ('(' | '[' | '{')) => open.push((index, bracket)),
                Punctuation(bracket @ (')' | ']' | '}')) => {
                    let closed = open.pop_if(|&mut (_, last)| partner(last).starts_with(bracket));
                    if closed.is_none() {
                        stray = Some((index, bracket));
                        break;
                    }
                }
                _ => {}
            }
        }
        let end = stray.map_or(self.tokens.len(), |(index, _)| index).min(self.at);
        let reach = end.saturating_sub(REACH)..=end;
        if let Some(&(first, bracket)) = open.last() {
            let opened = Some((self.tokens[first].span, "this is still open"));
            for index in reach.clone().filter(|&index| index > first) {
                if matches!(
                    self.spelling(index),
                    "," | "." | ":-" | "-->" | ";" | "->" | "|" | ")" | "]" | "}" | "=" | ""
                ) || self.margin(index).is_some()
                {
                    let cost =
                        if self.margin(index).or(self.margin(index + 1)).is_some() { 5 } else { 6 };
                    self.propose(cost, point(self.tokens[index - 1].span.end), partner(bracket))
                        .related = opened;
                }
            }
            if let Some((index, _)) = stray {
                self.propose(5, self.tokens[index].span, partner(bracket)).related = opened;
            }
        }
        if let Some((last, bracket)) = stray {
            self.openings(reach.clone(), last, partner(bracket));
        }
        let spare =
            [open.last().copied(), stray].map(|found| found.map(|(index, _)| self.spelling(index)));
        for index in reach.chain(stray.map(|(index, _)| index)) {
            if spare.contains(&Some(self.spelling(index))) {
                let cost = match self.margin(index) {
                    _ if self.is_doubled(index) => 5,
                    Some(_) => 12,
                    None => 8,
                };
                self.propose(cost, self.tokens[index].span, "");
            }
        }
    }

    /// The places where the bracket that the token `last` closes may have been meant to open.
    fn openings(&mut self, reach: std::ops::RangeInclusive<usize>, last: usize, bracket: &str) {
        let (closed, column) = (self.tokens[last].span, self.margin(last));
        let mut above = 0;
        for index in reach.filter(|&index| index > 0) {
            let margin = self.margin(index);
            let is_aligned = column.is_some_and(|column| above <= column && Some(column) < margin);
            above = margin.unwrap_or(above);
            let after_name = bracket == "("
                && margin.is_none()
                && self.spelling(index - 1).starts_with(char::is_lowercase);
            let (cost, offset) = match after_name {
                true => (6, self.tokens[index - 1].span.end),
                false => (if is_aligned { 5 } else { 8 }, self.tokens[index].span.start),
            };
            self.propose(cost, point(offset), bracket).related = Some((closed, "this closes it"));
        }
    }

    /// The places on its line where a quote may be missing.
    fn quotes(&mut self) {
        let (text, open) = (self.text, self.error.span);
        let (quote, line) = (&text[open.start..open.end], line_around(text, open.start));
        let start = line.start.max(self.error.clause.start);
        let is_letter = |c: char| c.is_alphabetic();
        let near = text[start..line.end]
            .char_indices()
            .filter(|(at, _)| (start + at).abs_diff(open.start) < REACH);
        for (at, c) in near.map(|(at, c)| (start + at, c)).chain([(line.end, '\n')]) {
            let (before, after) = (&text[..at], &text[at..]);
            let (cost, span, sentence) = match c {
                '\'' if before.ends_with(is_letter) && after[1..].starts_with(is_letter) => {
                    self.propose(4, Span { start: at, end: at + 1 }, "''").reason =
                        Reason::Known("an apostrophe inside quotes must be written twice");
                    continue;
                }
                '\'' | '"' if at > open.start => (
                    5,
                    Span { start: at, end: at + 1 },
                    "this quote is closed by one of another kind",
                ),
                ')' | ']' if at > open.start => {
                    (6, point(at), "this quote is not closed on its line")
                }
                ',' | '.' | '\n' if at > open.start => {
                    (7, point(at), "this quote is not closed on its line")
                }
                _ if at < open.start && before.ends_with(['(', '[']) => {
                    (7, point(at), "this quote was never opened")
                }
                _ if at < open.start && before.ends_with(", ") => {
                    (8, point(at), "this quote was never opened")
                }
                ')' if at < open.start => (8, point(at), "a quote on this line is not closed"),
                _ => continue,
            };
            let repair = self.propose(cost, span, quote);
            (repair.reason, repair.related) = (Reason::Known(sentence), Some((open, "")));
        }
        self.propose(9, open, "");
    }
}
