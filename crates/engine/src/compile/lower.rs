//! Reads a stored clause into a [`Rule`], deciding which goals are compiled in line.

use super::constraint::with_integer_path;
use super::goal::{Callee, Expression, Goal, Kind, Name, Pattern, Rule, Test};
use super::{Orders, TooLarge};
use crate::arith::{Function, Operation};
use crate::database::{Clause, Database, Definition, ModuleId, Predicate, PredicateId, catalogue};
use crate::term::class::{ATOM, COMPOUND, FLOAT, FRACTION, INTEGER, STRING, VARIABLE};
use crate::term::{Atom, Attributes, Cell, Heap, View};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// These bound the native stack that all the passes use, and the heap that a clause can fill
/// between two polls. A control construct counts as three levels.
const MAX_DEPTH: usize = 100;
const MAX_SIZE: usize = 1500;
/// A ground term with more cells than this is copied whole.
const MAX_BUILT: usize = 9;

type Lowered<T> = Result<T, TooLarge>;

struct Lowering<'a> {
    heap: &'a mut Heap,
    database: &'a mut Database,
    predicate: PredicateId,
    /// Where the clause starts on the heap.
    base: usize,
    variables: IndexSet<Cell, FxBuildHasher>,
    size: usize,
    /// Off while reading closures that [`Lowering::qualify`] must look inside.
    copies_ground: bool,
}

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Scope {
    module: ModuleId,
    depth: usize,
}

pub(super) fn lower(
    heap: &mut Heap,
    database: &mut Database,
    predicate: PredicateId,
    clause: Clause,
) -> Lowered<Rule> {
    let (base, module) = (heap.top(), database[predicate].module);
    clause.load(heap);
    let mut lowering = Lowering {
        heap,
        database,
        predicate,
        base,
        variables: IndexSet::default(),
        size: 0,
        copies_ground: true,
    };
    let arguments = clause.arguments();
    let mut head = lowering.patterns(base + arguments.start..base + arguments.end, 0)?;
    let mut body = Vec::new();
    if lowering.database.flags.checks_occurrence {
        lowering.linearise(&mut head, &mut Vec::new(), &mut body)?;
    }
    body.extend(lowering.body(base + 1, Scope { module, depth: 0 })?);
    let home = |variable: &Cell| {
        Some(variable.address() - base).filter(|&home| home < clause.cells().len()).unwrap_or(0)
            as u32
    };
    Ok(Rule {
        head,
        body,
        homes: lowering.variables.iter().map(home).collect(),
        size: lowering.size,
    })
}

/// The test that a predicate of the system makes, if it is one.
fn test(name: &str, arity: usize) -> Option<Test> {
    Some(match (name, arity) {
        ("var", 1) => Test::Type(VARIABLE),
        ("nonvar", 1) => Test::Type(!VARIABLE),
        ("atom", 1) => Test::Type(ATOM),
        ("string", 1) => Test::Type(STRING),
        ("integer", 1) => Test::Type(INTEGER),
        ("float", 1) => Test::Type(FLOAT),
        ("rational", 1) => Test::Type(INTEGER | FRACTION),
        ("number", 1) => Test::Type(INTEGER | FRACTION | FLOAT),
        ("atomic", 1) => Test::Type(!(VARIABLE | COMPOUND)),
        ("compound", 1) => Test::Type(COMPOUND),
        ("callable", 1) => Test::Type(ATOM | COMPOUND),
        ("\\=", 2) => Test::Differ,
        ("==", 2) => Test::Identical(true),
        ("\\==", 2) => Test::Identical(false),
        (_, 2) => {
            Test::Order(Orders::named(name.strip_prefix('@').filter(|rest| rest.len() < 3)?)?)
        }
        _ => return None,
    })
}

/// The test that holds when `goals` fail, if they are one test.
fn opposite(goals: &[Goal]) -> Option<Kind> {
    let [goal] = goals else { return None };
    Some(match goal.kind.clone() {
        Kind::Unify(left, right) => Kind::Test(Test::Differ, vec![left, right]),
        Kind::Compare(accept, left, right) => Kind::Compare(Orders(accept.0 ^ 0b1111), left, right),
        Kind::Test(Test::Type(classes), terms) => Kind::Test(Test::Type(!classes), terms),
        Kind::Test(Test::Identical(expected), terms) => {
            Kind::Test(Test::Identical(!expected), terms)
        }
        _ => return None,
    })
}

impl Lowering<'_> {
    fn count(&mut self, depth: usize) -> Lowered<()> {
        self.size += 1;
        if depth > MAX_DEPTH || self.size > MAX_SIZE { Err(TooLarge) } else { Ok(()) }
    }

    fn name(&mut self, variable: Cell) -> Name {
        self.variables.insert_full(variable).0
    }

    fn patterns(&mut self, addresses: Range<usize>, depth: usize) -> Lowered<Vec<Pattern>> {
        let mut patterns = Vec::with_capacity(addresses.len().min(MAX_SIZE));
        for address in addresses {
            patterns.push(self.pattern(address, depth)?);
        }
        Ok(patterns)
    }

    fn pattern(&mut self, address: usize, depth: usize) -> Lowered<Pattern> {
        self.count(depth)?;
        let term = self.heap.at(address);
        if term.is_immediate() {
            return Ok(Pattern::Constant(term));
        }
        let is_copied = !term.is_compound() || self.copies_ground;
        let ground = (is_copied && self.heap.is_ground(term))
            .then(|| self.heap.store(term, Attributes::Drop));
        Ok(match (self.heap.view(term), ground) {
            (View::Compound(name, arguments), ground)
                if ground.as_ref().is_none_or(|copy| copy.0.len() <= MAX_BUILT) =>
            {
                // An instruction numbers the arguments of a structure with a byte.
                u8::try_from(arguments.len()).map_err(|_| TooLarge)?;
                Pattern::Compound(name, self.patterns(arguments, depth + 1)?)
            }
            (_, Some(copy)) => Pattern::Ground(copy),
            _ => Pattern::Variable(self.name(term)),
        })
    }

    /// Replaces each repeated variable by a new one and a checked unification. A head in which no
    /// variable is repeated cannot make a cycle.
    fn linearise(
        &mut self,
        head: &mut [Pattern],
        seen: &mut Vec<Name>,
        checks: &mut Vec<Goal>,
    ) -> Lowered<()> {
        for pattern in head {
            match pattern {
                Pattern::Compound(_, inner) => self.linearise(inner, seen, checks)?,
                Pattern::Variable(name) if seen.contains(name) => {
                    let new = self.heap.variable();
                    let old = std::mem::replace(name, self.name(new));
                    let sides = vec![Pattern::Variable(old), pattern.clone()];
                    checks.push(self.hidden(self.base, "unify_with_occurs_check", sides)?);
                }
                Pattern::Variable(name) => seen.push(*name),
                _ => {}
            }
        }
        Ok(())
    }

    fn expression(&mut self, address: usize, depth: usize) -> Lowered<Expression> {
        let term = self.heap.at(address);
        if let Some(value) = self.heap.as_float(term) {
            return Ok(Expression::Float(value));
        }
        let Some((function, arguments)) = self.heap.parts(term).and_then(|(name, arguments)| {
            Some((Function::named(self.heap.atoms.text(name), arguments.len())?, arguments))
        }) else {
            return Ok(Expression::Term(self.pattern(address, depth)?));
        };
        self.count(depth)?;
        let mut operands = Vec::new();
        for address in arguments {
            operands.push(self.expression(address, depth + 2)?);
        }
        Ok(match Operation::named(function.name, function.arity) {
            Some(operation) => Expression::Operate(operation, operands),
            None => Expression::Apply(function, operands),
        })
    }

    /// The conjunction in the cell at `address`.
    fn body(&mut self, address: usize, scope: Scope) -> Lowered<Vec<Goal>> {
        let (mut goals, mut work) = (Vec::new(), vec![(address, scope.module)]);
        while let Some((address, module)) = work.pop() {
            self.count(scope.depth)?;
            let scope = Scope { module, depth: scope.depth + 3 };
            let kind = match self.heap.parts(self.heap.cells[address]) {
                Some((Atom::TRUE, arguments)) if arguments.is_empty() => continue,
                Some((Atom::COMMA, arguments)) if arguments.len() == 2 => {
                    work.extend(arguments.rev().map(|address| (address, module)));
                    continue;
                }
                Some((Atom::COLON, arguments)) if arguments.len() == 2 => {
                    match self.heap.at(arguments.start).as_atom() {
                        Some(name)
                            if self.heap.parts(self.heap.cells[arguments.end - 1]).is_some() =>
                        {
                            work.push((
                                arguments.end - 1,
                                self.database.module_named(name).map_err(|_| TooLarge)?,
                            ));
                            continue;
                        }
                        _ => self.call_term(address, scope)?,
                    }
                }
                Some((name, arguments)) => self.goal(address, name, arguments, scope)?,
                None => self.call_term(address, scope)?,
            };
            goals.push(self.at(address, kind));
        }
        Ok(goals)
    }

    fn at(&self, address: usize, kind: Kind) -> Goal {
        Goal { kind, home: (address - self.base) as u32 }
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

    fn call_term(&mut self, address: usize, scope: Scope) -> Lowered<Kind> {
        Ok(Kind::Call(self.goal_callee(scope), vec![self.pattern(address, 0)?]))
    }

    /// The goal argument of a predicate such as `findall/3`, in line if that changes nothing: a
    /// variable among its goals may become a cut before it is called.
    fn argument(&mut self, address: usize, scope: Scope) -> Lowered<Vec<Goal>> {
        let mut work = vec![self.heap.cells[address]];
        while let Some(term) = work.pop() {
            self.count(0)?;
            match self.heap.parts(term) {
                Some((Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::SOFT_ARROW, parts))
                    if parts.len() == 2 =>
                {
                    work.extend(&self.heap.cells[parts]);
                }
                Some(_) => {}
                None if self.heap.resolve(term).is_variable()
                    && self.database.module(scope.module).is_library => {}
                None => {
                    return self.call_term(address, scope).map(|kind| vec![self.at(address, kind)]);
                }
            }
        }
        self.body(address, scope)
    }

    fn goal(
        &mut self,
        address: usize,
        name: Atom,
        arguments: Range<usize>,
        scope: Scope,
    ) -> Lowered<Kind> {
        if arguments.len() > Predicate::MAX_REGISTERS {
            return Err(TooLarge);
        }
        let id =
            self.database.predicate(scope.module, name, arguments.len()).map_err(|_| TooLarge)?;
        let text = self.heap.atoms.shared_text(name);
        // The library defines `findall/3` and its kin as calls of themselves, compiled in line.
        let is_system = self.database.module(scope.module).is_library
            || (!text.starts_with('$') && self.database.may_inline(&mut self.heap.atoms, id));
        if is_system {
            if let Some(kind) = self.control(address, &text, arguments.clone(), scope)? {
                return Ok(kind);
            }
            if let Some(kind) = self.primitive(&text, arguments.clone())? {
                return Ok(kind);
            }
        }
        let call = self.call(id, is_system, arguments, scope)?;
        let call = self.at(address, call);
        // Each such path is a branch, and a long clause of them states a problem, not a sum.
        let path = with_integer_path(&self.heap.atoms, &text, &call).filter(|_| self.size < 200);
        Ok(path.unwrap_or(call.kind))
    }

    fn primitive(&mut self, name: &str, arguments: Range<usize>) -> Lowered<Option<Kind>> {
        let (first, second) = (arguments.start, arguments.start + 1);
        Ok(Some(match (name, arguments.len(), Orders::named(name), test(name, arguments.len())) {
            ("!", 0, ..) => Kind::Cut,
            ("fail" | "false", 0, ..) => Kind::Fail,
            ("arg", 3, ..) if self.heap.at(first).as_small().is_some() => {
                let arguments = self.patterns(arguments, 0)?;
                self.hidden(first, "$arg", arguments)?.kind
            }
            ("$cut", 1, ..) => Kind::CutTo(self.pattern(first, 0)?),
            ("=" | "\\=", 2, ..) if self.database.flags.checks_occurrence => {
                let sides = self.patterns(arguments, 0)?;
                let check = self.hidden(first, "unify_with_occurs_check", sides)?;
                if name == "=" {
                    check.kind
                } else {
                    let then = vec![self.at(first, Kind::Fail)];
                    Kind::If { condition: vec![check], then, otherwise: vec![], soft: false }
                }
            }
            // The goals that follow must see the change, so they cannot be compiled before it.
            ("set_prolog_flag", 2, ..)
                if self.heap.atom_text(self.heap.at(first)) == Some("occurs_check") =>
            {
                return Err(TooLarge);
            }
            ("=", 2, ..) => Kind::Unify(self.pattern(first, 0)?, self.pattern(second, 0)?),
            ("is", 2, ..) => Kind::Is(self.pattern(first, 0)?, self.expression(second, 0)?),
            (_, 2, Some(accept), _) => {
                Kind::Compare(accept, self.expression(first, 0)?, self.expression(second, 0)?)
            }
            (.., Some(test)) => Kind::Test(test, self.patterns(arguments, 0)?),
            _ => return Ok(None),
        }))
    }

    fn control(
        &mut self,
        address: usize,
        name: &str,
        arguments: Range<usize>,
        scope: Scope,
    ) -> Lowered<Option<Kind>> {
        let (first, second) = (arguments.start, arguments.start + 1);
        let fail = || vec![Goal { kind: Kind::Fail, home: 0 }];
        let branch =
            |condition, then, otherwise| Kind::If { condition, then, otherwise, soft: false };
        Ok(Some(match (name, arguments.len()) {
            (";" | "|", 2) => match self.heap.parts(self.heap.cells[first]) {
                Some((arrow @ (Atom::ARROW | Atom::SOFT_ARROW), parts)) if parts.len() == 2 => {
                    Kind::If {
                        condition: self.body(parts.start, scope)?,
                        then: self.body(parts.start + 1, scope)?,
                        otherwise: self.body(second, scope)?,
                        soft: arrow == Atom::SOFT_ARROW,
                    }
                }
                _ => Kind::Or(self.body(first, scope)?, self.body(second, scope)?),
            },
            ("->" | "*->", 2) => Kind::If {
                condition: self.body(first, scope)?,
                then: self.body(second, scope)?,
                otherwise: fail(),
                soft: name != "->",
            },
            ("\\+" | "not", 1) => {
                let goals = self.argument(first, scope)?;
                opposite(&goals).unwrap_or_else(|| branch(goals, fail(), vec![]))
            }
            ("once", 1) => branch(self.argument(first, scope)?, vec![], fail()),
            ("ignore", 1) => branch(self.argument(first, scope)?, vec![], vec![]),
            ("forall", 2) => {
                let (generator, check) =
                    (self.argument(first, scope)?, self.argument(second, scope)?);
                let steps = [Kind::Opaque(generator), branch(check, fail(), vec![])];
                branch(steps.map(|kind| self.at(address, kind)).into(), fail(), vec![])
            }
            ("findall", 3 | 4) => self.findall(address, arguments, scope)?,
            ("catch", 3) => self.catch(address, first, scope)?,
            _ => return Ok(None),
        }))
    }

    fn hidden(&mut self, address: usize, name: &str, arguments: Vec<Pattern>) -> Lowered<Goal> {
        let name = self.heap.atoms.intern(name);
        match self
            .database
            .find(ModuleId::SYSTEM, name, arguments.len())
            .map(|id| self.database[id].definition)
        {
            Some(Definition::Builtin(builtin)) => {
                Ok(self.at(address, Kind::Builtin(builtin, arguments)))
            }
            _ => Err(TooLarge),
        }
    }

    /// `'$open_bag'(List), ( Goal, '$add_to_bag'(Template), fail ; '$close_bag'(List, Tail) )`.
    fn findall(&mut self, address: usize, arguments: Range<usize>, scope: Scope) -> Lowered<Kind> {
        let template = self.pattern(arguments.start, 0)?;
        let goal = Kind::Opaque(self.argument(arguments.start + 1, scope)?);
        let mut results = self.patterns(arguments.start + 2..arguments.end, 0)?;
        let checked =
            if self.heap.is_iso() { results[0].clone() } else { Pattern::Constant(Cell::NIL) };
        results.resize(2, Pattern::Constant(Cell::NIL));
        let each = vec![
            self.at(address, goal),
            self.hidden(address, "$add_to_bag", vec![template])?,
            self.at(address, Kind::Fail),
        ];
        let gather = Kind::Or(each, vec![self.hidden(address, "$close_bag", results)?]);
        Ok(Kind::Opaque(vec![
            self.hidden(address, "$open_bag", vec![checked])?,
            self.at(address, gather),
        ]))
    }

    /// Catches everything, and throws again what does not unify with the catcher.
    fn catch(&mut self, address: usize, first: usize, scope: Scope) -> Lowered<Kind> {
        let variable = self.heap.variable();
        let ball = self.name(variable);
        let matches = Kind::Unify(Pattern::Variable(ball), self.pattern(first + 1, 0)?);
        let recover = Kind::Opaque(self.argument(first + 2, scope)?);
        let recovery = Kind::If {
            condition: vec![self.at(address, matches)],
            then: vec![self.at(address, recover)],
            otherwise: vec![
                self.hidden(address, "$rethrow", vec![Pattern::Variable(ball)])?,
                self.at(address, Kind::Fail),
            ],
            soft: false,
        };
        Ok(Kind::Catch {
            goals: self.argument(first, scope)?,
            ball,
            recovery: vec![self.at(address, recovery)],
        })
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

    fn call(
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
}
