//! Holds what the built-in predicates work on.
mod flags;
pub(crate) use flags::{FlagKind, Flags, Quotes, Unknown};
use prolog_rs_parser::Operators;
use std::sync::Arc;
pub(crate) struct Database {
    pub(crate) operators: Arc<Operators>,
    pub(crate) flags: Flags,
}
