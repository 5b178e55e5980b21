//! A query, and the iterator over its answers.

use super::answer::Naming;
use super::{Answer, Engine, Error, ErrorKind, Limits, Result, Source};
use crate::machine::Machine;
use crate::runtime::{Ending, Event, Run, Runtime};
use crate::source::SourceText;
use crate::term::{Cell, Limit, Names};
use crate::text::Reading;
use crate::{Diagnostic, Term, TermView, diagnose};
use prolog_rs_parser::Parser;
use std::fmt;
use std::io::Write;
use std::sync::Arc;
use std::task::Poll;

/// What can be queried: the text of a goal, whose full stop is optional, or a [`Term`].
pub trait IntoGoal: Sealed {}

pub trait Sealed {
    fn into_goal(self) -> Goal;
}

pub enum Goal {
    Text(String),
    Term(Term),
    Consult(Source),
}

impl<T: Sealed> IntoGoal for T {}

impl Sealed for String {
    fn into_goal(self) -> Goal {
        Goal::Text(self)
    }
}

impl<T: AsRef<str> + ?Sized> Sealed for &T {
    fn into_goal(self) -> Goal {
        Goal::Text(self.as_ref().to_owned())
    }
}

impl Sealed for Term {
    fn into_goal(self) -> Goal {
        Goal::Term(self)
    }
}

impl Sealed for &Term {
    fn into_goal(self) -> Goal {
        Goal::Term(self.clone())
    }
}

enum Holder<'m> {
    Borrowed(&'m mut Engine),
    Owned(Engine),
}

/// A goal that has not started. Iterate over it, or ask for its [`first`](Self::first) answer.
#[must_use = "a query does nothing until an answer is asked for"]
pub struct Query<'m> {
    engine: Holder<'m>,
    goal: Goal,
    allows_cycles: bool,
    run: Run<'m>,
}

/// The answers of a [`Query`], found one at a time. An error ends them, and dropping them cuts the
/// query. The upper bound of `size_hint` is 0 once no choice point is left.
pub struct Answers<'m> {
    query: Query<'m>,
    names: Vec<Arc<str>>,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Fresh,
    Running,
    Finished,
}

impl Holder<'_> {
    fn runtime(&mut self) -> &mut Runtime {
        match self {
            Self::Borrowed(engine) => &mut engine.runtime,
            Self::Owned(engine) => &mut engine.runtime,
        }
    }
}

impl<'m> Query<'m> {
    pub(super) fn borrowing(engine: &'m mut Engine, goal: Goal) -> Self {
        Self::new(engine.limits.clone(), Holder::Borrowed(engine), goal)
    }

    pub(super) fn owning(engine: Engine, goal: Goal) -> Self {
        Self::new(engine.limits.clone(), Holder::Owned(engine), goal)
    }

    fn new(limits: Limits, engine: Holder<'m>, goal: Goal) -> Self {
        let mut run = Run::default();
        (run.budget, run.diagnostics) = (limits.0, matches!(goal, Goal::Consult(_)).then(Vec::new));
        Self { engine, goal, allows_cycles: false, run }
    }

    /// Overrides those of the engine's limits that `limits` sets.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.run.budget = limits.over(self.run.budget);
        self
    }

    /// Sends what the query writes to its standard output to `sink`. This needs no grant.
    pub fn output(mut self, sink: impl Write + Send + 'm) -> Self {
        self.run.sink = Some(Box::new(sink));
        self
    }

    /// Gives a cyclic answer as equations such as `X = f(X)`, in place of an error.
    pub fn allow_cycles(self) -> Self {
        Self { allows_cycles: true, ..self }
    }

    /// The first answer, if there is one.
    ///
    /// # Errors
    /// Whatever ended the query before it.
    pub fn first(self) -> Result<Option<Answer>> {
        self.into_iter().next().transpose()
    }

    /// Whether there is an answer.
    ///
    /// # Errors
    /// Whatever ended the query before one.
    pub fn holds(self) -> Result<bool> {
        match self.into_iter().step(u64::MAX) {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => Ok(false),
        }
    }
}

impl<'m> IntoIterator for Query<'m> {
    type Item = Result<Answer>;
    type IntoIter = Answers<'m>;

    fn into_iter(self) -> Answers<'m> {
        Answers { query: self, names: Vec::new(), stage: Stage::Fresh }
    }
}

/// Reads the one term in `text` onto the heap.
pub(super) fn read_goal(machine: &mut Machine, text: &str, names: &mut Names) -> Result<Cell> {
    let (operators, mut reading) = (machine.database.operators.clone(), Reading::default());
    let mut parser = Parser::new(text, 0, machine.heap.dialect).with_optional_end();
    let source = || SourceText::new("query", text.to_owned());
    let term = match parser.next_clause(&operators) {
        Ok(Some(tree)) => {
            reading.build(&mut machine.heap, tree, machine.database.flags.double_quotes)
        }
        Ok(None) => return Err(Error::new(ErrorKind::Syntax, "the query is empty")),
        Err(error) => {
            return Err(Error::diagnosed(
                ErrorKind::Syntax,
                vec![diagnose::syntax(machine, &source(), error)],
            ));
        }
    };
    let end = parser.offset();
    if !matches!(parser.next_clause(&operators), Ok(None)) {
        let stop = source().location(prolog_rs_parser::Span { start: end - 1, end });
        let found =
            Diagnostic::new(crate::Severity::Error, "there is more after the end of the query")
                .at(stop, "this full stop ends it");
        return Err(Error::diagnosed(
            ErrorKind::Syntax,
            vec![found.with_help("join goals with `,`")],
        ));
    }
    names.extend(reading.variables.iter().map(|(&name, &(variable, _))| (name.into(), variable)));
    term.map_err(|_| Error::new(ErrorKind::MemoryLimit, "the query is too large"))
}

impl Answers<'_> {
    /// As `next`, but gives up for now after about that many steps, to go on when it is called again.
    pub fn run_for(&mut self, steps: u64) -> Poll<Option<Result<Answer>>> {
        self.step(steps).map(|outcome| {
            let answer =
                outcome.and_then(|found| found.then(|| self.answer()).transpose()).transpose();
            if !matches!(answer, Some(Ok(_))) || !self.query.engine.runtime().has_alternatives() {
                self.finish();
            }
            answer
        })
    }

    pub(super) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.query.run.diagnostics.take().unwrap_or_default()
    }

    fn start(&mut self) -> Result<()> {
        let (Query { engine, goal, run, .. }, mut names) = (&mut self.query, Names::default());
        engine.runtime().start(run, |runtime| {
            let machine = &mut runtime.machine;
            let goal = match goal {
                Goal::Text(text) => read_goal(machine, text, &mut names)?,
                Goal::Term(term) => machine.heap.import(term, &mut names),
                Goal::Consult(source) => {
                    let source = Cell::small(
                        machine.add_source(source.text.clone(), source.is_legacy).into(),
                    );
                    let user = machine.heap.atom("user");
                    runtime.hidden_goal("$load", &[source, user, Cell::TRUE])
                }
            };
            Ok((goal, runtime.machine.heap.list_ending(names.values().copied(), Cell::NIL)))
        })?;
        self.names = names.into_keys().collect();
        Ok(())
    }

    /// Whether there is another answer.
    fn step(&mut self, steps: u64) -> Poll<Result<bool>> {
        // The stage is `Finished` while Prolog runs, so that a panic in the host's code leaves
        // nothing for `drop` to run.
        match std::mem::replace(&mut self.stage, Stage::Finished) {
            Stage::Finished => return Poll::Ready(Ok(false)),
            Stage::Fresh => self.start()?,
            Stage::Running => {}
        }
        let runtime = self.query.engine.runtime();
        let outcome = match runtime.advance(&mut self.query.run, steps) {
            event @ (Event::Answer | Event::Paused) => {
                self.stage = Stage::Running;
                return if matches!(event, Event::Answer) {
                    Poll::Ready(Ok(true))
                } else {
                    Poll::Pending
                };
            }
            Event::Exhausted => Ok(false),
            Event::Ended(ending) => Err(failure(runtime, ending, &self.query.goal)),
        };
        runtime.machine.reset();
        Poll::Ready(outcome)
    }

    fn answer(&mut self) -> Result<Answer> {
        let runtime = self.query.engine.runtime();
        let (values, residuals) = runtime.answer();
        Answer::new(&mut runtime.machine, &self.names, values, residuals, self.query.allows_cycles)
    }

    fn finish(&mut self) {
        if std::mem::replace(&mut self.stage, Stage::Finished) == Stage::Running {
            let runtime = self.query.engine.runtime();
            runtime.cut(&mut self.query.run);
            runtime.machine.reset();
        }
    }
}

fn failure(runtime: &mut Runtime, ending: Ending, goal: &Goal) -> Error {
    let (machine, code) = (&mut runtime.machine, &runtime.code);
    let trace = std::mem::take(&mut machine.trace);
    let meter = &mut machine.heap.meter;
    (meter.step_limit, meter.deadline, meter.interrupt) = (None, None, None);
    match ending {
        Ending::Halt(status) => Error::halt(status),
        Ending::Output(error) => {
            Error::new(ErrorKind::Io, format!("cannot write the output: {}", error.kind()))
        }
        Ending::Limit(limit) => {
            let kind = match limit {
                Limit::Steps => ErrorKind::StepLimit,
                Limit::Time => ErrorKind::TimeLimit,
                Limit::Interrupt => ErrorKind::Interrupted,
            };
            Error::diagnosed(kind, vec![diagnose::limit(machine, code, limit, &trace)])
        }
        Ending::Uncaught(ball) => {
            let query = if let Goal::Text(text) = goal {
                Some(SourceText::new("query", text.clone()))
            } else {
                None
            };
            let diagnostic = diagnose::exception(machine, code, &ball, &trace, query.as_ref());
            let ball = machine.heap.load(&ball.0);
            let ball = Naming::default().export(&machine.heap, ball);
            let is_memory = matches!(ball.view(), TermView::Compound("error", [formal, _])
                if matches!(formal.view(), TermView::Compound("resource_error", [what]) if *what == Term::atom("memory")));
            Error::diagnosed(
                if is_memory { ErrorKind::MemoryLimit } else { ErrorKind::Exception },
                vec![diagnostic],
            )
            .with_term(ball)
        }
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        match self.run_for(u64::MAX) {
            Poll::Ready(answer) => answer,
            Poll::Pending => None,
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, (self.stage == Stage::Finished).then_some(0))
    }
}

impl std::iter::FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.finish();
        }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Query").finish_non_exhaustive()
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Answers").field("stage", &self.stage).finish_non_exhaustive()
    }
}
