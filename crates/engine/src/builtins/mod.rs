//! The predicates written in Rust: one file for each family, each with its own table.

mod atoms;
mod character_io;
mod characters;
mod clock;
mod environment;
mod files;
mod flags;
mod format;
mod operators;
mod options;
mod stream_properties;
mod streams;
mod strings;
mod substrings;
mod term_input;
mod term_output;
mod term_positions;

use crate::machine::Builtin;

pub(crate) static FAMILIES: &[&[Builtin]] = &[
    atoms::ATOMS,
    character_io::CHARACTER_IO,
    characters::CHARACTERS,
    clock::CLOCK,
    environment::ENVIRONMENT,
    files::FILES,
    flags::FLAGS,
    format::FORMAT,
    operators::OPERATORS,
    stream_properties::STREAM_PROPERTIES,
    streams::STREAMS,
    strings::STRINGS,
    substrings::SUBSTRINGS,
    term_input::TERM_INPUT,
    term_output::TERM_OUTPUT,
];
