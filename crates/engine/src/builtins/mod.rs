//! The predicates written in Rust: one file for each family, each with its own table.

mod atoms;
mod characters;
mod format;
mod strings;
mod substrings;

use crate::machine::Builtin;

pub(crate) static FAMILIES: &[&[Builtin]] = &[
    atoms::ATOMS,
    characters::CHARACTERS,
    format::FORMAT,
    strings::STRINGS,
    substrings::SUBSTRINGS,
];
