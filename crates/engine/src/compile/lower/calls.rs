//! Calls of predicates, and the modules that their goal arguments must carry.

use super::{Lowered, Lowering, Scope};
use crate::compile::goal::{Callee, Kind, Pattern};
use crate::database::{Definition, ModuleId, PredicateId, catalogue};
use crate::term::{Atom, Cell};
use std::ops::Range;

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        id: PredicateId,
        is_system: bool,
        arguments: Range<usize>,
        scope: Scope,
    ) -> Lowered<Kind> {
        let has_closure =
            arguments.clone().any(|address| self.heap.parts(self.heap.cells[address]).is_some());
        let (definition, meta_arguments) =
            self.describe(scope.module, self.database[id].name, arguments.len(), has_closure);
        let is_own_closure = meta_arguments != 0 && self.database.module(scope.module).is_library;
        let copies_ground = std::mem::replace(&mut self.copies_ground, !is_own_closure);
        let mut patterns = self.patterns(arguments, 0)?;
        self.copies_ground = copies_ground;
        if is_own_closure {
            self.qualify(scope.module, &mut patterns, meta_arguments);
        }
        let needs_module = meta_arguments != 0 && self.dynamic_module(scope) != ModuleId::USER;
        let caller = &self.database[self.predicate];
        let marks = !self.is_library() && self.database[id].definition != Definition::Clauses;
        Ok(match definition {
            Definition::Builtin(builtin) if is_system && !needs_module => {
                Kind::Builtin(builtin, patterns)
            }
            Definition::Native(_) if is_system => Kind::Call(self.goal_callee(scope), patterns),
            _ if id == self.predicate
                && !caller.is_dynamic
                && caller.worker.is_none()
                && !needs_module =>
            {
                Kind::Call(Callee::Itself(id), patterns)
            }
            _ => Kind::Call(Callee::Predicate { id, marks }, patterns),
        })
    }

    pub(super) fn call_term(&mut self, address: usize, scope: Scope) -> Lowered<Kind> {
        Ok(Kind::Call(self.goal_callee(scope), vec![self.pattern(address, 0)?]))
    }

    /// The module in which a goal that is only known at run time is called.
    fn dynamic_module(&self, scope: Scope) -> ModuleId {
        if self.database.module(scope.module).is_library { ModuleId::USER } else { scope.module }
    }

    fn is_library(&self) -> bool {
        self.database.module(self.database[self.predicate].module).is_library
    }

    fn goal_callee(&self, scope: Scope) -> Callee {
        Callee::Goal { module: self.dynamic_module(scope), marks: !self.is_library() }
    }

    /// The built-in that `name` means in `module`, if any, and its module-sensitive arguments.
    fn describe(
        &self,
        module: ModuleId,
        name: Atom,
        arity: usize,
        asks_library: bool,
    ) -> (Definition, u32) {
        let defined = |module| {
            Some(&self.database[self.database.find(module, name, arity)?])
                .filter(|found| found.is_defined())
        };
        match defined(module).or_else(|| defined(ModuleId::SYSTEM)) {
            Some(found) => (found.definition, found.meta_arguments),
            None if asks_library && self.database.module(module).is_library => {
                let declared = catalogue(self.heap.atoms.text(name), arity);
                (Definition::Undefined, declared.map_or(0, |found| found.signature.meta_arguments))
            }
            None => (Definition::Undefined, 0),
        }
    }

    /// The library qualifies only the closures that it writes out; variables hold its callers'.
    fn qualify(&self, module: ModuleId, arguments: &mut [Pattern], meta_arguments: u32) {
        for (_, pattern) in
            (0..32).zip(arguments).filter(|(index, _)| meta_arguments >> index & 1 == 1)
        {
            match pattern {
                Pattern::Variable(_) | Pattern::Compound(Atom::COLON, _) => continue,
                Pattern::Compound(
                    Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::SOFT_ARROW,
                    parts,
                ) => {
                    self.qualify(module, parts, 0b11);
                    continue;
                }
                Pattern::Compound(Atom::CARET, parts) => {
                    self.qualify(module, parts, 0b10);
                    continue;
                }
                Pattern::Constant(value) if *value == Cell::atom(Atom::CUT) => continue,
                // A list here is data, such as the arguments of a format, and not a consult.
                Pattern::Compound(name, inner) if *name != Atom::DOT => {
                    let mut masks = (inner.len()..inner.len() + 4)
                        .map(|arity| self.describe(module, *name, arity, true).1);
                    let mask = masks.find(|&mask| mask != 0).unwrap_or(0);
                    self.qualify(module, inner, mask);
                }
                _ => {}
            }
            let name = Pattern::Constant(Cell::atom(self.database.module(module).name));
            *pattern = Pattern::Compound(Atom::COLON, vec![name, pattern.clone()]);
        }
    }
}
