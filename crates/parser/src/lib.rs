//! Turns Prolog text into syntax trees with spans. It knows nothing of any engine.
//!
//! ```
//! use prolog_rs_parser::{Dialect, Node, Operators, Parser};
//!
//! let operators = Operators::new(Dialect::Swi);
//! let mut parser = Parser::new("likes(mary, X) :- tasty(X).", 0, Dialect::Swi);
//! let tree = parser.next_clause(&operators)?.expect("there is one clause");
//! assert!(matches!(tree.node(tree.root()), Node::Compound(name) if name == ":-"));
//! # Ok::<(), prolog_rs_parser::SyntaxError>(())
//! ```
#![forbid(unsafe_code)]

pub mod characters;
mod error;
mod number;
mod operators;
mod parser;
mod quoted;
mod token;
mod tree;

pub use error::{Problem, SyntaxError};
pub use number::Numeral;
pub use operators::{Fixity, Operator, Operators, Specifier};
pub use parser::Parser;
pub use token::{Lexer, Token, TokenKind};
pub use tree::{Node, NodeId, Span, Tree};

/// Which language is meant wherever SWI-Prolog and the standard disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The standard with SWI-Prolog's everyday additions.
    #[default]
    Swi,
    /// ISO/IEC 13211-1 and nothing more.
    Iso,
}
