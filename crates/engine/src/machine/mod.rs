//! Holds what the built-in predicates work on.
mod builtin;
pub(crate) use builtin::{Arguments, Builtin};
pub(crate) struct Machine {
    pub(crate) heap: crate::term::Heap,
    pub(crate) database: crate::database::Database,
    pub(crate) arithmetic: crate::arith::Arithmetic,
    pub(crate) streams: crate::text::Streams,
}
