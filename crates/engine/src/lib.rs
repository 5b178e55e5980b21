//! Holds what the built-in predicates work on.
#![allow(dead_code, unused_imports)]
mod arith;
mod builtins;
mod database;
mod machine;
mod source;
mod term;
mod text;

impl std::fmt::Debug for term::Term {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Term")
    }
}
