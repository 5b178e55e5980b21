//! What can be wrong with a text.

use crate::Span;
use std::fmt;

/// A clause that could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    /// What went wrong.
    pub problem: Problem,
    /// The token at which the parser gave up.
    pub span: Span,
    /// The text that was skipped because of it.
    pub clause: Span,
}

/// The kinds of syntax error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A character that no token can hold.
    IllegalCharacter,
    /// A number that is malformed or out of range.
    IllegalNumber,
    /// A backslash in quotes that starts no escape sequence.
    UndefinedEscape,
    /// A quote without its partner.
    UnclosedQuote,
    /// A `/*` without its `*/`.
    UnclosedComment,
    /// Two terms with nothing to join them, or a bracket that was not closed.
    OperatorExpected,
    /// Punctuation where a term should start.
    TermExpected,
    /// Operators whose priorities need brackets.
    PriorityClash,
    /// A full stop before the term was complete.
    UnexpectedEnd,
    /// The text ended before the full stop.
    MissingEnd,
}

impl Problem {
    /// The atom that stands for the problem in a `syntax_error/1` term.
    pub fn name(self) -> &'static str {
        self.texts().0
    }

    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::IllegalCharacter => ("illegal_character", "this character is not part of Prolog"),
            Self::IllegalNumber => ("illegal_number", "this is not a valid number"),
            Self::UndefinedEscape => ("undefined_char_escape", "unknown escape sequence"),
            Self::UnclosedQuote => ("end_of_file_in_quoted", "this quote is never closed"),
            Self::UnclosedComment => {
                ("end_of_file_in_block_comment", "this comment is never closed")
            }
            Self::OperatorExpected => ("operator_expected", "an operator was expected here"),
            Self::TermExpected => ("cannot_start_term", "a term was expected here"),
            Self::PriorityClash => ("operator_clash", "these operators need brackets"),
            Self::UnexpectedEnd => ("end_of_clause", "the clause ends before it is complete"),
            Self::MissingEnd => ("end_of_file", "the text ends without a full stop"),
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.problem.texts().1)
    }
}

impl std::error::Error for SyntaxError {}
