//! Texts to consult, and what came of consulting one.

use super::{Error, ErrorKind, Result};
use crate::Diagnostic;
use crate::load::read_source;
use crate::source::SourceText;
use crate::text::NotText;
use std::path::Path;

/// A program's text, and the name that messages give it. A plain string converts into one.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) text: SourceText,
    pub(super) is_legacy: bool,
}

/// What [`Engine::consult`](crate::Engine::consult) has to say of a text without errors.
#[derive(Clone, Debug)]
pub struct Loaded(pub(super) Vec<Diagnostic>);

impl Source {
    /// A text with a name. Consulting the same name again replaces what it defined, whereas texts
    /// without a name only ever add clauses.
    pub fn named(name: &str, text: impl Into<String>) -> Self {
        Self {
            text: SourceText { path: Some(name.into()), ..SourceText::new(name, text.into()) },
            is_legacy: false,
        }
    }

    /// Reads a file, in UTF-8, UTF-16 or Windows-1252. The host reads it, so it needs no grant.
    ///
    /// # Errors
    /// The file cannot be read, or is not text.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let failure =
            |cause: String| Error::new(ErrorKind::Io, format!("cannot read {name}: {cause}"));
        let decoded = match read_source(path, usize::MAX) {
            Ok(decoded) => decoded
                .map_err(|NotText(kind)| failure(format!("it is {kind}, not Prolog text")))?,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Err(failure("there is no such file".into()));
            }
            Err(error) => return Err(failure(error.kind().to_string())),
        };
        let path = Some(path.canonicalize().unwrap_or_else(|_| path.into()));
        Ok(Self {
            text: SourceText { path, ..SourceText::new(&name, decoded.text) },
            is_legacy: decoded.legacy,
        })
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self { text: SourceText::new("text", text), is_legacy: false }
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl Loaded {
    /// The warnings, in the order in which they arose.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0
    }
}
