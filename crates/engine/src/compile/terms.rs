//! The steps that match, build and evaluate terms.

use super::goal::{Expression, Name, Pattern};
use super::operation::{Label, Plain, Steps, Value, Variable};
use super::{Instruction, Operand, Orders, Register, address};
use crate::arith::{Function, Operation};
use crate::term::{Atom, Cell};
use Instruction::*;
use std::sync::Arc;

/// The variable that holds each of a clause's names, once it has been met on this path.
pub(super) type Known = Vec<Option<Variable>>;

pub(super) struct Terms<'a> {
    pub(super) steps: &'a mut Steps,
    pub(super) known: Known,
    /// The variables of the goal at hand, for errors in its arithmetic.
    pub(super) shown: Vec<(u32, Variable)>,
}

/// An argument of a structure, before it has a register.
#[derive(Clone, Copy)]
enum Part {
    Fresh(Variable),
    Known(Value),
}

impl Steps {
    /// Goes to `otherwise` unless the values compare as `accept` says.
    pub(super) fn comparison(
        &mut self,
        accept: Orders,
        sides: [Value; 2],
        otherwise: Label,
        unknown: Label,
    ) -> Plain {
        match sides {
            [Value::Constant(_), Value::Variable(_)] => {
                self.comparison(accept.mirrored(), [sides[1], sides[0]], otherwise, unknown)
            }
            [left, Value::Constant(right)] => {
                Plain::new(&[self.in_register(left)], &[], move |registers| CompareConstant {
                    accept,
                    left: registers[0],
                    right,
                    otherwise,
                    unknown,
                })
            }
            [Value::Variable(left), Value::Variable(right)] => {
                Plain::new(&[left, right], &[], move |registers| Compare {
                    accept,
                    left: registers[0],
                    right: registers[1],
                    otherwise,
                    unknown,
                })
            }
        }
        .exits(&[otherwise, unknown])
    }
}

impl Terms<'_> {
    /// The name in `pattern`, if that is a variable that has not been met.
    pub(super) fn fresh(&self, pattern: &Pattern) -> Option<Name> {
        if let Pattern::Variable(name) = *pattern {
            self.known[name].is_none().then_some(name)
        } else {
            None
        }
    }

    pub(super) fn put_in_register(&mut self, pattern: &Pattern) -> Variable {
        let value = self.put(pattern);
        self.steps.in_register(value)
    }

    /// Builds `pattern`, from the inside out.
    pub(super) fn put(&mut self, pattern: &Pattern) -> Value {
        Value::Variable(match pattern {
            Pattern::Constant(value) => return Value::Constant(*value),
            Pattern::Variable(name) => *self.known[*name].get_or_insert_with(|| {
                self.steps.compute(&[], |registers| PutVariable { to: registers[0] })
            }),
            Pattern::Ground(term) => {
                let term = term.clone();
                self.steps
                    .compute(&[], move |registers| PutTerm { to: registers[0], term: term.clone() })
            }
            Pattern::Compound(Atom::DOT, arguments) if arguments.len() == 2 => {
                // The tail first, so that a long list needs few registers.
                let (tail, head) =
                    (self.put_in_register(&arguments[1]), self.put_in_register(&arguments[0]));
                self.steps.compute(&[head, tail], |registers| PutList {
                    head: registers[0],
                    tail: registers[1],
                    to: registers[2],
                })
            }
            Pattern::Compound(name, arguments) => self.put_structure(*name, arguments),
        })
    }

    fn put_structure(&mut self, name: Atom, arguments: &[Pattern]) -> Variable {
        let mut inner = Vec::new();
        for argument in arguments {
            inner.push(self.fresh(argument).is_none().then(|| self.put(argument)));
        }
        let parts = arguments
            .iter()
            .zip(inner)
            .map(|(argument, value)| value.map_or_else(|| self.part(argument), Part::Known))
            .collect();
        let result = self.steps.variable();
        self.structure(None, Some(result), parts, move |registers, operands| PutStructure {
            to: registers[registers.len() - 1],
            name,
            operands,
        });
        result
    }

    /// How a structure treats an argument. A nested term is given a variable, to be matched later.
    fn part(&mut self, pattern: &Pattern) -> Part {
        match *pattern {
            Pattern::Constant(value) => Part::Known(Value::Constant(value)),
            Pattern::Variable(name) => match self.known[name] {
                Some(variable) => Part::Known(Value::Variable(variable)),
                None => Part::Fresh(*self.known[name].insert(self.steps.variable())),
            },
            _ => Part::Fresh(self.steps.variable()),
        }
    }

    /// A step on the arguments of a structure, whose `subject` is its first register or whose
    /// `result` is its last.
    fn structure(
        &mut self,
        subject: Option<Variable>,
        result: Option<Variable>,
        parts: Vec<Part>,
        make: impl Fn(&[Register], Arc<[Operand]>) -> Instruction + 'static,
    ) {
        let fresh = parts.iter().filter_map(|part| {
            if let Part::Fresh(variable) = part { Some(*variable) } else { None }
        });
        let outputs: Vec<Variable> = fresh.chain(result).collect();
        let known = parts.iter().filter_map(|part| match part {
            Part::Known(Value::Variable(variable)) if !outputs.contains(variable) => {
                Some(*variable)
            }
            _ => None,
        });
        let inputs: Vec<Variable> = subject.into_iter().chain(known).collect();
        let all = [&inputs[..], &outputs[..]].concat();
        let subject_is_an_argument = subject.is_some_and(|subject| inputs[1..].contains(&subject));
        let read_first = match outputs[..] {
            [_] if result.is_some() => inputs.len(),
            _ => usize::from(subject.is_some() && !subject_is_an_argument),
        };
        // A variable that is fresh and then used again in the same structure needs a real register.
        let repeated = |variable: &Variable| {
            parts
                .iter()
                .any(|part| matches!(part, Part::Known(Value::Variable(v)) if v == variable))
        };
        let kept: Vec<Variable> = outputs.iter().copied().filter(repeated).collect();
        let plain = Plain::new(&inputs, &outputs, move |registers| {
            let register =
                |variable| registers[all.iter().position(|&other| other == variable).unwrap_or(0)];
            let operand = |part: &Part| match *part {
                Part::Fresh(variable) => Operand::Fresh(register(variable)),
                Part::Known(Value::Variable(variable)) => Operand::Value(register(variable)),
                Part::Known(Value::Constant(value)) => Operand::Constant(value),
            };
            make(registers, parts.iter().map(operand).collect())
        });
        self.steps.plain(Plain { read_first, kept, ..plain });
    }

    /// Unifies `term` with `pattern`, from the outside in.
    pub(super) fn get(&mut self, term: Variable, pattern: &Pattern) {
        let mut work = vec![(term, pattern)];
        while let Some((term, pattern)) = work.pop() {
            if let Some(name) = self.fresh(pattern) {
                self.known[name] = Some(term);
            } else if let Pattern::Compound(name, arguments) = pattern {
                let parts: Vec<Part> =
                    arguments.iter().map(|argument| self.part(argument)).collect();
                for (argument, part) in arguments.iter().zip(&parts).rev() {
                    if let (Pattern::Compound(..) | Pattern::Ground(_), Part::Fresh(inner)) =
                        (argument, part)
                    {
                        work.push((*inner, argument));
                    }
                }
                self.get_compound(term, *name, parts);
            } else {
                let value = self.put(pattern);
                self.get_value(term, value);
            }
        }
    }

    fn get_value(&mut self, term: Variable, value: Value) {
        self.steps.plain(match value {
            Value::Constant(value) => {
                Plain::new(&[term], &[], move |registers| GetConstant { term: registers[0], value })
            }
            Value::Variable(other) => Plain::new(&[term, other], &[], |registers| GetValue {
                term: registers[0],
                other: registers[1],
            }),
        });
    }

    fn get_compound(&mut self, term: Variable, name: Atom, mut parts: Vec<Part>) {
        if name != Atom::DOT || parts.len() != 2 {
            return self.structure(Some(term), None, parts, move |registers, operands| {
                GetStructure { term: registers[0], name, operands }
            });
        }
        for part in &mut parts {
            if let Part::Known(value) = part {
                *value = Value::Variable(self.steps.in_register(*value));
            }
        }
        self.structure(Some(term), None, parts, |registers, operands| {
            match (registers[0], operands[0], operands[1]) {
                (term, Operand::Fresh(head), Operand::Fresh(tail)) => {
                    GetListFreshFresh { term, head, tail }
                }
                (term, Operand::Fresh(head), Operand::Value(tail)) => {
                    GetListFreshValue { term, head, tail }
                }
                (term, Operand::Value(head), Operand::Fresh(tail)) => {
                    GetListValueFresh { term, head, tail }
                }
                (term, Operand::Value(head), Operand::Value(tail)) => {
                    GetListValueValue { term, head, tail }
                }
                _ => Fail,
            }
        });
    }

    pub(super) fn unify(&mut self, left: &Pattern, right: &Pattern) {
        let is_variable = |pattern: &Pattern| matches!(pattern, Pattern::Variable(_));
        let (left, right) = match (self.fresh(left), self.fresh(right)) {
            (None, Some(_)) => (right, left),
            (None, None) if !is_variable(left) => (right, left),
            _ => (left, right),
        };
        // Building the right side may meet the left, as in `X = f(X)`; `get` then unifies them.
        let (built, matched) =
            if self.fresh(left).is_some() { (right, left) } else { (left, right) };
        let term = self.put_in_register(built);
        self.get(term, matched);
    }

    pub(super) fn is(&mut self, result: &Pattern, expression: &Expression) {
        let value = match (expression, Function::named("eval", 1)) {
            (Expression::Term(_), Some(function)) => {
                self.apply(function, std::slice::from_ref(expression))
            }
            _ => self.operand(expression),
        };
        let value = self.steps.in_register(value);
        self.get(value, result);
    }

    pub(super) fn compare(
        &mut self,
        accept: Orders,
        left: &Expression,
        right: &Expression,
        otherwise: Label,
    ) {
        let sides = [self.operand(left), self.operand(right)];
        let plain = self.steps.comparison(accept, sides, otherwise, address::LEAVE);
        self.steps.plain(Plain { shown: self.shown.clone(), ..plain });
    }

    /// A small integer, or a variable with a number or a term that has yet to be evaluated.
    fn operand(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Term(Pattern::Constant(value)) if value.as_small().is_some() => {
                Value::Constant(*value)
            }
            Expression::Term(pattern) => Value::Variable(self.put_in_register(pattern)),
            &Expression::Float(value) => Value::Variable(
                self.steps.compute(&[], move |registers| PutFloat { to: registers[0], value }),
            ),
            Expression::Apply(function, operands) => self.apply(function, operands),
            Expression::Operate(operation, operands) => {
                let left = self.operand(&operands[0]);
                let right = operands
                    .get(1)
                    .map_or(Value::Constant(Cell::small(0)), |right| self.operand(right));
                self.operate(*operation, left, right)
            }
        }
    }

    fn apply(&mut self, function: &'static Function, operands: &[Expression]) -> Value {
        let values: Vec<Value> = operands.iter().map(|operand| self.operand(operand)).collect();
        let inputs: Vec<Variable> =
            values.into_iter().map(|value| self.steps.in_register(value)).collect();
        self.calculate(&inputs, move |registers| Apply {
            function,
            arguments: std::array::from_fn(|index| registers[index.min(registers.len() - 1)]),
            to: registers[registers.len() - 1],
        })
    }

    fn operate(&mut self, operation: Operation, left: Value, right: Value) -> Value {
        let commutes =
            matches!((operation, left), (Operation::Add | Operation::Multiply, Value::Constant(_)));
        let (left, right) = if commutes { (right, left) } else { (left, right) };
        let left = self.steps.in_register(left);
        match right {
            Value::Constant(right) => self.calculate(&[left], move |registers| {
                match (operation, (right.0 as i64).checked_neg()) {
                    (Operation::Add, _) => {
                        AddConstant { left: registers[0], right, to: registers[1] }
                    }
                    (Operation::Subtract, Some(negated)) if negated != 0 => AddConstant {
                        left: registers[0],
                        right: Cell(negated as u64),
                        to: registers[1],
                    },
                    _ => OperateConstant { operation, left: registers[0], right, to: registers[1] },
                }
            }),
            Value::Variable(right) => self.calculate(&[left, right], move |registers| {
                match (operation, registers[0], registers[1], registers[2]) {
                    (Operation::Add, left, right, to) => Add { to, left, right },
                    (Operation::Subtract, left, right, to) => Subtract { to, left, right },
                    (Operation::Multiply, left, right, to) => Multiply { to, left, right },
                    (_, left, right, to) => Operate { operation, to, left, right },
                }
            }),
        }
    }

    /// A step that may raise an error, and so is never left out.
    fn calculate(
        &mut self,
        inputs: &[Variable],
        make: impl Fn(&[Register]) -> Instruction + 'static,
    ) -> Value {
        let result = self.steps.variable();
        self.steps
            .plain(Plain { shown: self.shown.clone(), ..Plain::new(inputs, &[result], make) });
        Value::Variable(result)
    }
}
