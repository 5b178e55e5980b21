//! The predicates written in Rust: one file for each family, each with its own table.

use crate::machine::Builtin;

pub(crate) static FAMILIES: &[&[Builtin]] = &[];
