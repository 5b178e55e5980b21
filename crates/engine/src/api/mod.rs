//! What an embedder sees.

mod answer;
mod engine;
mod error;
mod limits;
mod query;
mod source;

pub use answer::Answer;
pub use engine::{Builder, Engine};
pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub use query::{Answers, IntoGoal, Query};
pub use source::{Loaded, Source};
