//! Loading a program only to look at it: declarations take effect, and none of its goals run.

use super::{Load, Loader};
use crate::database::{ModuleId, Resolution};
use crate::machine::Machine;
use crate::source::Position;
use crate::term::{Atom, Cell};

/// The directives that have been read, each with its module.
pub(crate) type Inspection = Vec<(Position, ModuleId)>;

const DECLARATIONS: &str = "op dynamic discontiguous multifile thread_local meta_predicate module \
    export use_module autoload reexport ensure_loaded consult reconsult . include set_prolog_flag \
    style_check";

/// What the condition of `if/1` may be made of. Any other condition is taken to hold.
const QUESTIONS: &str =
    "true fail false = == < > =< >= current_prolog_flag current_op current_predicate exists_source";

impl Machine {
    /// The part of a directive that only declares.
    pub(super) fn declarations_in(&mut self, load: &Load, directive: Cell) -> Cell {
        if let Some(directives) = &mut self.extension::<Loader>().inspection {
            directives.extend((!load.is_skipping).then_some((load.position, load.module)));
        }
        match self.heap.spelled(directive) {
            Some((name @ ("if" | "elif"), condition)) if condition.len() == 1 => {
                let name = name.to_owned();
                let goals = self.goals_in(
                    condition[0],
                    &[Atom::COMMA, Atom::SEMICOLON, const { Atom::known("\\+") }],
                );
                let is_question =
                    goals.into_iter().all(|goal| self.is_among(load, goal, QUESTIONS));
                if is_question { directive } else { self.heap.build(&name, &[Cell::TRUE]) }
            }
            Some(("else" | "endif", arguments)) if arguments.is_empty() => directive,
            _ => {
                let mut goals = self.goals_in(directive, &[Atom::COMMA]);
                goals.retain(|&goal| {
                    self.is_among(load, goal, DECLARATIONS) && !self.reads_input(goal)
                });
                let goals = goals.into_iter().rev();
                goals
                    .reduce(|rest, goal| self.heap.compound(Atom::COMMA, &[goal, rest]))
                    .unwrap_or(Cell::TRUE)
            }
        }
    }

    /// `Head, Guard => Body` as an ordinary rule.
    pub(super) fn plain_rule(&mut self, rule: Cell) -> Cell {
        let Some([head, body]) = self.heap.arguments(rule, Atom::MATCHES) else { return rule };
        let [head, _] = self.heap.arguments(head, Atom::COMMA).unwrap_or([head; 2]);
        self.heap.compound(Atom::NECK, &[head, body])
    }

    fn goals_in(&self, body: Cell, connectives: &[Atom]) -> Vec<Cell> {
        let (mut work, mut goals) = (vec![body], Vec::new());
        while let Some(goal) = work.pop() {
            match self.heap.parts(goal).filter(|(name, _)| connectives.contains(name)) {
                Some((_, parts)) => work.extend(parts.rev().map(|part| self.heap.at(part))),
                None => goals.push(goal),
            }
        }
        goals
    }

    /// Whether `goal` calls the system's own predicate of one of those names.
    fn is_among(&mut self, load: &Load, goal: Cell, names: &str) -> bool {
        self.heap.parts(goal).is_some_and(|(name, arguments)| {
            names.split(' ').any(|own| own == self.heap.atoms.text(name))
                && match self.database.search(
                    &mut self.heap.atoms,
                    load.module,
                    name,
                    arguments.len(),
                ) {
                    Resolution::Found(id) => {
                        self.database.module(self.database[id].module).is_library
                    }
                    _ => true,
                }
        })
    }

    /// Whether it is `[user]` or the like, which would wait for someone to type.
    fn reads_input(&mut self, goal: Cell) -> bool {
        let loaders = [Atom::DOT, self.heap.atoms.intern("consult")];
        self.goals_in(goal, &loaders).iter().any(|&file| self.heap.atom_text(file) == Some("user"))
    }
}
