//! The Prolog flags.

use crate::term::Stored;
use indexmap::IndexMap;
use prolog_rs_parser::Dialect;

/// What quoted text reads as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quotes {
    Codes,
    Chars,
    Atom,
    String,
}

/// What calling an undefined predicate does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknown {
    Error,
    Fail,
    Warning,
}

#[derive(Clone, Debug)]
pub(crate) struct Flags {
    pub(crate) double_quotes: Quotes,
    pub(crate) unknown: Unknown,
    /// The flags that the engine only keeps for the program to read.
    pub(crate) others: IndexMap<String, Stored>,
}

impl Flags {
    pub(crate) fn new(dialect: Dialect) -> Self {
        let double_quotes = if dialect == Dialect::Iso { Quotes::Codes } else { Quotes::String };
        Self { double_quotes, unknown: Unknown::Error, others: IndexMap::new() }
    }
}
