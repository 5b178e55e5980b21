//! Looking for mistakes without running the program.

use super::{Engine, Source};
use crate::load::Loader;
use crate::source::SourceText;
use crate::{Diagnostic, diagnose};

impl Engine {
    /// The errors and likely mistakes in `sources`, taken as one program on top of what the engine
    /// has loaded. No goal of theirs runs, and the engine stays as it was.
    ///
    /// Declarations such as `op/3`, `dynamic/1` and `module/2` are honoured, and the files that the
    /// sources load are checked too, as far as the grants allow.
    ///
    /// ```
    /// let found = prolog_rs_engine::Engine::new().check(["main :- wirte(hello).".into()]);
    /// assert_eq!(found[0].help(), Some("did you mean `write/1`?"));
    /// ```
    pub fn check(&mut self, sources: impl IntoIterator<Item = Source>) -> Vec<Diagnostic> {
        let (mut scratch, mut found) = (self.clone(), Vec::new());
        scratch.runtime.listener = None;
        scratch.runtime.machine.extension::<Loader>().inspection = Some(Vec::new());
        for source in sources {
            match scratch.consult(source) {
                Ok(loaded) => found.extend_from_slice(loaded.warnings()),
                Err(error) => found.extend_from_slice(error.diagnostics()),
            }
        }
        let machine = &mut scratch.runtime.machine;
        let directives = machine.extension::<Loader>().inspection.take().unwrap_or_default();
        diagnose::check(machine, &self.runtime.machine.database.sources, &directives, found)
    }

    /// What may explain why `goal` has failed: the doubtful places in the predicates that it reaches.
    /// Each is a [`Severity::Note`](crate::Severity::Note), since the program may well be right.
    pub fn hints(&mut self, goal: &str) -> Vec<Diagnostic> {
        diagnose::hints(&mut self.runtime.machine, &SourceText::new("query", goal.to_owned()))
    }
}
