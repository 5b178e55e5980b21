//! A clause as the compiler sees it: patterns, expressions and a few kinds of goal.

use super::Orders;
use crate::arith::{Function, Operation};
use crate::database::{ModuleId, PredicateId};
use crate::term::{Atom, Cell, Stored};

/// A variable of a clause, numbered from 0.
pub(super) type Name = usize;

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) head: Vec<Pattern>,
    pub(super) body: Vec<Goal>,
    /// For each name, the index of its cell in the stored clause; 0 if the compiler made it up.
    pub(super) homes: Vec<u32>,
    /// How many nodes it has.
    pub(super) size: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Variable(Name),
    Constant(Cell),
    Compound(Atom, Vec<Pattern>),
    /// A box, or a ground term that is quicker copied than built.
    Ground(Stored),
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    /// A small integer, or a term to evaluate when the time comes.
    Term(Pattern),
    Float(f64),
    Operate(Operation, Vec<Expression>),
    Apply(&'static Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Type(u8),
    Identical(bool),
    /// `\=`.
    Differ,
    Order(Orders),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Callee {
    Predicate {
        id: PredicateId,
        marks: bool,
    },
    /// The static predicate that is being compiled.
    Itself(PredicateId),
    /// `call/N` in a module.
    Goal {
        module: ModuleId,
        marks: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub(super) kind: Kind,
    /// The index of its cell in the stored clause.
    pub(super) home: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Unify(Pattern, Pattern),
    Is(Pattern, Expression),
    Compare(Orders, Expression, Expression),
    Test(Test, Vec<Pattern>),
    Builtin(u16, Vec<Pattern>),
    Call(Callee, Vec<Pattern>),
    Fail,
    Cut,
    /// A cut to a level that the interpreter of goals passes around.
    CutTo(Pattern),
    /// A cut in the first goals is local to them.
    If {
        condition: Vec<Goal>,
        then: Vec<Goal>,
        otherwise: Vec<Goal>,
        soft: bool,
    },
    Or(Vec<Goal>, Vec<Goal>),
    /// Goals whose cuts are local to them.
    Opaque(Vec<Goal>),
    /// Any exception in `goals` is put in `ball`, and `recovery` runs.
    Catch {
        goals: Vec<Goal>,
        ball: Name,
        recovery: Vec<Goal>,
    },
}

impl Pattern {
    /// The key that a switch can tell it by.
    pub(super) fn key(&self) -> Option<Cell> {
        match self {
            Self::Variable(_) => None,
            Self::Constant(value) => Some(*value),
            Self::Compound(name, arguments) => Some(Cell::functor(*name, arguments.len())),
            Self::Ground(term) => {
                crate::database::key_of(&term.0, term.0[0]).filter(|_| term.0[0].is_compound())
            }
        }
    }

    fn names(&self, found: &mut Vec<Name>) {
        match self {
            Self::Variable(name) => found.push(*name),
            Self::Compound(_, arguments) => {
                arguments.iter().for_each(|argument| argument.names(found))
            }
            _ => {}
        }
    }
}

impl Expression {
    fn names(&self, found: &mut Vec<Name>) {
        match self {
            Self::Term(pattern) => pattern.names(found),
            Self::Float(_) => {}
            Self::Operate(_, operands) | Self::Apply(_, operands) => {
                operands.iter().for_each(|operand| operand.names(found))
            }
        }
    }
}

impl Goal {
    /// The goals directly inside a control construct.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Goal> {
        let parts: [&[Goal]; 3] = match &self.kind {
            Kind::If { condition, then, otherwise, .. } => [condition, then, otherwise],
            Kind::Or(first, second) | Kind::Catch { goals: first, recovery: second, .. } => {
                [first, second, &[]]
            }
            Kind::Opaque(goals) => [goals, &[], &[]],
            _ => [&[]; 3],
        };
        parts.into_iter().flatten()
    }

    /// Adds the variables in it to the sorted set `found`.
    pub(super) fn names(&self, found: &mut Vec<Name>) {
        self.each_name(found);
        found.sort_unstable();
        found.dedup();
    }

    pub(super) fn occurrences(&self, name: Name) -> usize {
        let mut found = Vec::new();
        self.each_name(&mut found);
        found.iter().filter(|&&other| other == name).count()
    }

    fn each_name(&self, found: &mut Vec<Name>) {
        match &self.kind {
            Kind::Unify(left, right) => [left, right].iter().for_each(|side| side.names(found)),
            Kind::Compare(_, left, right) => {
                [left, right].iter().for_each(|side| side.names(found))
            }
            Kind::Is(result, expression) => {
                result.names(found);
                expression.names(found);
            }
            Kind::Test(_, arguments) | Kind::Builtin(_, arguments) | Kind::Call(_, arguments) => {
                arguments.iter().for_each(|argument| argument.names(found));
            }
            Kind::CutTo(level) => level.names(found),
            _ => self.parts().for_each(|part| part.each_name(found)),
        }
    }

    pub(super) fn calls(&self) -> bool {
        matches!(self.kind, Kind::Call(..)) || self.parts().any(Self::calls)
    }

    /// Whether it leaves the frames and choice points alone.
    pub(super) fn is_simple(&self) -> bool {
        matches!(
            self.kind,
            Kind::Unify(..)
                | Kind::Is(..)
                | Kind::Compare(..)
                | Kind::Test(..)
                | Kind::Builtin(..)
                | Kind::Fail
        )
    }

    pub(super) fn branches(&self) -> bool {
        matches!(self.kind, Kind::If { .. } | Kind::Or(..) | Kind::Catch { .. } | Kind::Opaque(_))
    }
}

/// How many simple goals stand before a cut, if only such do.
pub(super) fn neck(body: &[Goal]) -> Option<usize> {
    let length = body.iter().position(|goal| !goal.is_simple())?;
    matches!(body[length].kind, Kind::Cut).then_some(length)
}
