//! The findings that take the whole program, or that may be wrong.

use super::goals::Goal;
use super::ledger::Ledger;
use super::names::nearest;
use super::predicates::{Called, Meaning, definition};
use super::program::{Program, Rule};
use super::variables::Occurrences;
use super::written::stored_functor;
use super::{Written, warning};
use crate::arith::Function;
use crate::database::{Clause, PredicateId, Unknown};
use crate::machine::Machine;
use crate::source::{Diagnostic, Severity};
use crate::term::{Cell, Tag};
use prolog_rs_parser::{Node, NodeId};

/// A predicate with more clauses than this is not searched for one that matches.
const CLAUSES: usize = 500;
/// How many goals of one rule are looked into, beyond whether they are defined.
const GOALS: usize = 200;

impl Program<'_> {
    /// The findings in the order of the rules, until there are `enough`.
    pub(super) fn findings(&self, machine: &mut Machine, enough: usize) -> Vec<Diagnostic> {
        let (mut found, mut missing) = (Vec::new(), std::collections::HashSet::new());
        for rule in &self.rules {
            let (written, all) = (&rule.written, rule.written.occurrences());
            let goals: Vec<Goal> = rule.goals.iter().take(GOALS).map(|&(goal, _)| goal).collect();
            if !self.has_failed {
                found.extend(self.endless(machine, rule, &goals));
            }
            if rule.predicate.and_then(|id| column_has_number(machine, id, None)).is_some() {
                found.extend(written.uncalculated(&goals));
            }
            for (index, &(goal, meaning)) in rule.goals.iter().enumerate() {
                if found.len() >= enough {
                    return found;
                }
                let called = Called::new(machine, rule.module, written.callee(&goal));
                found.extend(match meaning {
                    Meaning::Unknown if missing.len() < 1000 && missing.insert(called) => {
                        self.undefined(machine, written, goal, called)
                    }
                    Meaning::Own(id) if index < GOALS => self.unmatched(machine, rule, goal, id),
                    Meaning::System if index < GOALS && goal.extra == 0 && !goal.is_caught => {
                        changes_static(machine, rule, goal)
                            .or_else(|| self.unevaluated(machine, rule, goal))
                            .or_else(|| self.too_early(machine, rule, &all, &goals, goal))
                            .or_else(|| written.not_a_function(goal))
                    }
                    _ => None,
                });
            }
        }
        found
    }

    fn undefined(
        &self,
        machine: &mut Machine,
        written: &Written,
        goal: Goal,
        called: Called,
    ) -> Option<Diagnostic> {
        let name = written.callee(&goal).0;
        let is_expected = self.has_failed
            || goal.is_caught
            || self.foreseen.contains(name)
            || machine.database.flags.unknown == Unknown::Fail;
        if is_expected
            || Ledger::broken(machine, name).is_some()
            || written.callee(&goal) == ("table", 1)
        {
            return None;
        }
        if written.head.is_none() && matches!(name, "if" | "elif" | "else" | "endif") {
            return None;
        }
        let (found, has_likeness) = called.undefined(machine, Some(written.at(goal.node)));
        let severity = if self.is_open { Severity::Warning } else { Severity::Error };
        (has_likeness || !self.is_open).then_some(Diagnostic { severity, ..found })
    }

    /// Left recursion, unless it is tabled, or counts upwards from an earlier clause, or is cut.
    fn endless(&self, machine: &Machine, rule: &Rule, goals: &[Goal]) -> Option<Diagnostic> {
        let (written, found) = (&rule.written, rule.written.left_recursion(goals)?);
        let start = written.tree.span(written.tree.root()).start;
        let earlier = || {
            clauses(machine, rule.predicate)
                .take_while(|clause| clause.position().is_none_or(|at| at.offset as usize != start))
        };
        let cuts = |clause: Clause| {
            clause.cells().iter().any(|cell| {
                cell.as_atom().is_some_and(|atom| {
                    cell.arity() == 0
                        && (atom.0 as usize) < machine.heap.atoms.len()
                        && machine.heap.atoms.text(atom) == "!"
                })
            })
        };
        let builds = written
            .tree
            .children(written.head?)
            .iter()
            .any(|&part| !written.tree.children(part).is_empty());
        let counts = goals.iter().any(|goal| matches!(written.callee(goal).0, "is" | "succ"));
        let generates = earlier().next().is_some()
            && !written.is_grammar
            && (builds || counts || written.tree.children(written.head?).is_empty());
        (!self.tabled.contains(written.callee(&goals[0]).0) && !generates && !earlier().any(cuts))
            .then_some(found)
    }

    /// A goal with a name for an argument that no clause of its predicate accepts.
    fn unmatched(
        &self,
        machine: &Machine,
        rule: &Rule,
        goal: Goal,
        id: PredicateId,
    ) -> Option<Diagnostic> {
        let (written, predicate, atoms) =
            (&rule.written, &machine.database[id], &machine.heap.atoms);
        let count = predicate.clauses.as_ref()?.len();
        if predicate.is_dynamic
            || predicate.is_multifile
            || self.is_open
            || !(1..=CLAUSES).contains(&count)
            || predicate.width() < predicate.arity
        {
            return None;
        }
        written.tree.children(goal.node).iter().enumerate().find_map(|(index, &node)| {
            let (name, is_atom) = match written.tree.node(node) {
                Node::Atom(name) => (name, true),
                Node::DoubleQuoted(text) if machine.database.flags.double_quotes == crate::database::Quotes::String => (text, false),
                _ => return None,
            };
            let column = || clauses(machine, Some(id)).map(|clause| (clause.cells(), clause.arguments().start + index));
            let accepts = |(cells, at): (&[Cell], usize)| {
                let text = if is_atom { cells[at].as_atom() } else { cells[at].as_string() };
                cells[at].is_variable() || text.is_some_and(|text| atoms.text(text) == name)
            };
            if column().any(accepts) {
                return None;
            }
            let names = || column().filter_map(|(cells, at)| stored_functor(atoms, cells, at)).filter(|(_, parts)| parts.is_empty()).map(|(name, _)| (name, ()));
            let near = names().find(|(other, ())| other == name).or_else(|| nearest(name, names()));
            let help = match near {
                Some((near, ())) if near.starts_with(char::is_lowercase) && !near.contains(' ') => format!("did you mean `{near}`?"),
                Some((near, ())) => format!("did you mean `'{near}'`?"),
                // A question that the facts do not bear out is no mistake.
                None if goal.is_optional || written.head.is_none() || predicate.clauses.as_ref()?.rules() == 0 && !self.has_failed => return None,
                None => "add a clause for it, or remove this goal".into(),
            };
            let (callee, arity) = written.callee(&goal);
            let message = format!("this goal can never succeed: no clause of `{callee}/{arity}` has `{}` as argument {}", written.text(node), index + 1);
            (near.is_none() || goal.negation.is_none() || self.has_failed).then(|| warning(message).at(written.at(node), "").at(definition(machine, id), "its clauses start here").with_help(help))
        })
    }

    /// `=` with a sum on one side, where a number is wanted.
    fn unevaluated(&self, machine: &Machine, rule: &Rule, goal: Goal) -> Option<Diagnostic> {
        let written = &rule.written;
        let (sign @ ("=" | "==" | "\\=" | "\\=="), &[left, right]) = written.functor(goal.node)?
        else {
            return None;
        };
        let (other, sum) =
            [(left, right), (right, left)].into_iter().find(|&(_, sum)| written.is_sum(sum))?;
        let (other_text, sum_text) = (written.text(other), written.text(sum));
        let help = match written.variable(other) {
            None if written.is_number(other) => {
                format!(
                    "write `{} {} {}`",
                    written.text(left),
                    if sign.starts_with('=') { "=:=" } else { "=\\=" },
                    written.text(right)
                )
            }
            Some(name) if sign == "=" && !written.mentions(sum, name) => {
                // The variable stands where another clause has a number.
                let head = written.head.zip(rule.predicate);
                let calls = rule.goals.iter().filter_map(|(goal, meaning)| {
                    if let Meaning::Own(id) = meaning { Some((goal.node, *id)) } else { None }
                });
                let is_counted = head.into_iter().chain(calls.take(GOALS)).any(|(node, id)| {
                    let index = written
                        .tree
                        .children(node)
                        .iter()
                        .position(|&part| written.variable(part) == Some(name));
                    index.is_some_and(|index| column_has_number(machine, id, Some(index)).is_some())
                });
                let has_number = written.within(sum).any(|node| written.is_number(node));
                let is_pair = matches!(written.functor(sum), Some(("-" | "/", _))) && !has_number;
                let is_likely = is_counted || self.has_failed && written.head.is_some() && !is_pair;
                is_likely
                    .then(|| format!("if a number is meant, write `{other_text} is {sum_text}`"))?
            }
            _ => return None,
        };
        let place = written.source.location(written.operator(machine, goal.node)?);
        Some(
            warning(format!(
                "`{sign}` does not calculate: it takes `{sum_text}` as a term, not as a number"
            ))
            .at(place, "")
            .with_help(help),
        )
    }

    /// A test or a calculation on a variable that only a later goal gives a value.
    fn too_early(
        &self,
        machine: &Machine,
        rule: &Rule,
        all: &Occurrences,
        goals: &[Goal],
        goal: Goal,
    ) -> Option<Diagnostic> {
        let written = &rule.written;
        let (test, parts) = written.functor(goal.node)?;
        let (needed, effect) = match (test, parts) {
            ("\\+" | "not", &[inner]) if !matches!(written.functor(inner), Some(("\\+", _))) => {
                (parts, "never gives it one")
            }
            ("\\=" | "\\==" | "==", [_, _]) => (parts, "does not wait for one"),
            _ => (written.evaluated(goal.node), "needs one"),
        };
        let start = *written.within(goal.node).start();
        needed.iter().flat_map(|&part| written.variables(part)).take(16).find_map(|(node, name)| {
            let first = all.get(name).filter(|_| goal.negation.is_none())?.0;
            let later = written.later_source(goals, goal.node, name)?;
            let later_goal = rule.goals.iter().find(|(other, _)| other.node == later)?;
            let is_early = if first >= start {
                effect != "needs one" && !goal.is_optional && !later_goal.0.is_optional
            } else {
                let (head, id) = written.head.zip(rule.predicate)?;
                let index = written.tree.children(head).iter().position(|&part| part == first)?;
                let is_alone = (first + 1..start).all(|other| written.variable(other) != Some(name));
                let is_open = self.is_left_open.get(&(id, index)).copied();
                let generates = matches!(later_goal.1, Meaning::Own(id) if id != rule.predicate? && enumerates(machine, id))
                    || matches!(written.callee(&later_goal.0), ("member", 2) | ("between", 3)) && is_open.is_some();
                is_alone && is_open != Some(false) && generates && !goal.is_optional
            };
            is_early.then(|| {
                warning(format!("`{name}` may have no value yet here, and `{test}` {effect}"))
                    .at(written.at(if effect == "needs one" { node } else { goal.node }), "")
                    .at(written.at(later), format!("this would give `{name}` a value"))
                    .with_help(format!("move `{}` before `{}`", written.text(later), written.text(goal.node)))
            })
        })
    }
}

fn clauses(machine: &Machine, id: Option<PredicateId>) -> impl Iterator<Item = Clause<'_>> {
    let all = id.and_then(|id| machine.database[id].clauses.as_ref());
    all.into_iter().flat_map(|clauses| clauses.iter()).take(CLAUSES).map(|(_, clause)| clause)
}

/// Whether the predicate lists its answers: it is a table of facts, or calls `member/2` or the like.
fn enumerates(machine: &Machine, id: PredicateId) -> bool {
    clauses(machine, Some(id)).take(16).all(|clause| {
        match stored_functor(&machine.heap.atoms, clause.cells(), 1) {
            Some(("member" | "between", _)) => true,
            _ => clause.is_fact() && clause.arguments().all(|at| clause.cells()[at].is_immediate()),
        }
    })
}

/// A clause with an integer for that argument, or for any, unless some clause has a sum there too.
fn column_has_number(
    machine: &Machine,
    id: PredicateId,
    index: Option<usize>,
) -> Option<Clause<'_>> {
    let cells = |clause: Clause| {
        clause.arguments().skip(index.unwrap_or(0)).take(if index.is_some() {
            1
        } else {
            usize::MAX
        })
    };
    let is_symbolic = |clause: Clause| {
        clause.arguments().any(|at| matches!(stored_functor(&machine.heap.atoms, clause.cells(), at), Some(("+" | "*", parts)) if parts.len() == 2))
    };
    let some = || clauses(machine, Some(id)).take(16);
    some()
        .find(|&clause| cells(clause).any(|at| clause.cells()[at].tag() == Tag::Integer))
        .filter(|_| !some().any(is_symbolic))
}

fn changes_static(machine: &mut Machine, rule: &Rule, goal: Goal) -> Option<Diagnostic> {
    let ("assert" | "asserta" | "assertz" | "retract" | "retractall", &[clause]) =
        rule.written.functor(goal.node)?
    else {
        return None;
    };
    let called = Called::new(machine, rule.module, rule.written.changed(clause)?);
    let Meaning::Own(id) = called.meaning(machine) else { return None };
    (!machine.database[id].is_dynamic)
        .then(|| called.unchangeable(machine, Some(rule.written.at(goal.node))))
}

impl Written<'_> {
    /// The predicate that asserting the clause in `node` would change.
    pub(super) fn changed(&self, node: NodeId) -> Option<(&str, usize)> {
        let (name, parts) = match self.functor(node)? {
            (":-", &[head, _]) => self.functor(head)?,
            other => other,
        };
        (name != ":").then_some((name, parts.len()))
    }

    fn is_number(&self, node: NodeId) -> bool {
        matches!(self.tree.node(node), Node::Number(_))
    }

    /// Whether it is made of arithmetic operators, numbers and variables alone.
    fn is_sum(&self, node: NodeId) -> bool {
        let is_part = |part| match self.functor(part) {
            Some((name, parts)) => {
                parts.len() == 2 && matches!(name, "+" | "-" | "*" | "/" | "//" | "mod" | "rem")
            }
            None => self.is_number(part) || self.variable(part).is_some(),
        };
        self.functor(node).is_some() && self.within(node).all(is_part)
    }

    /// A name in an expression that arithmetic does not know.
    fn not_a_function(&self, goal: Goal) -> Option<Diagnostic> {
        let is_unknown = |&node: &NodeId| {
            self.functor(node).is_some_and(|(name, parts)| {
                name != "[]" && Function::named(name, parts.len()).is_none()
            })
        };
        let node = self
            .evaluated(goal.node)
            .iter()
            .flat_map(|&part| self.within(part).rev())
            .find(is_unknown)?;
        let (name, parts) = self.functor(node)?;
        let (message, help) = super::errors::not_a_function(name, parts.len(), Some(self));
        Some(Diagnostic::new(Severity::Error, message).at(self.at(node), "").with_help(help))
    }
}
