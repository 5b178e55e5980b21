//! Turns a term into a body, as the standard does before calling or asserting it.

use crate::term::{Atom, Cell, Exception, Heap, Outcome};
use std::ops::Range;

impl Heap {
    /// The addresses of the goals inside `term`, if it is a conjunction, a disjunction or an arrow.
    #[inline]
    pub(crate) fn connected_goals(&self, term: Cell) -> Option<(Atom, Range<usize>)> {
        let is_connective = |name| {
            matches!(
                name,
                Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW
            )
        };
        self.parts(term).filter(|(name, goals)| is_connective(*name) && goals.len() == 2)
    }

    /// `term` with `call/1` around each variable that stands for a goal, so that none can later
    /// turn into a cut.
    pub(crate) fn body_of(&mut self, term: Cell) -> Outcome<Cell> {
        let (mut work, mut next) = (Vec::new(), Some(term));
        let (mut has_variable, mut size) = (false, 0);
        while let Some(goal) = next {
            size += 1;
            if size % 4096 == 0 {
                self.meter.charge(256)?;
                if size == 4096 && !self.cycles(term).is_empty() {
                    return Err(Exception::representation("acyclic_term"));
                }
            }
            next = match self.connected_goals(goal) {
                Some((_, goals)) if self.connected_goals(self.cells[goals.start]).is_some() => {
                    work.push(self.cells[goals.start + 1]);
                    Some(self.cells[goals.start])
                }
                Some((_, goals)) => {
                    has_variable |= self.is_variable_goal(self.at(goals.start), term)?;
                    Some(self.cells[goals.start + 1])
                }
                None => {
                    has_variable |= self.is_variable_goal(self.resolve(goal), term)?;
                    work.pop()
                }
            };
        }
        if has_variable { self.wrap_variables(term, size) } else { Ok(self.resolve(term)) }
    }

    fn is_variable_goal(&self, goal: Cell, body: Cell) -> Outcome<bool> {
        if goal.is_variable() || self.parts(goal).is_some() {
            Ok(goal.is_variable())
        } else {
            Err(Exception::type_error("callable", body))
        }
    }

    fn wrap_variables(&mut self, term: Cell, size: usize) -> Outcome<Cell> {
        self.reserve(size * 5)?;
        let root = self.top();
        self.cells.push(term);
        let mut work = vec![root];
        while let Some(address) = work.pop() {
            let goal = self.at(address);
            if let Some((name, goals)) = self.connected_goals(goal) {
                self.cells[address] =
                    self.compound(name, &[self.cells[goals.start], self.cells[goals.start + 1]]);
                work.extend(self.top() - 2..self.top());
            } else if goal.is_variable() {
                self.cells[address] = self.compound(Atom::CALL, &[goal]);
            }
        }
        Ok(self.cells[root])
    }
}
