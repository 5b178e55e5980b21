//! The run loop. What each instruction means is stated where it is declared.

use super::exception::Culprit;
use super::{Exit, Machine};
use crate::arith::Operation;
use crate::compile::{Address, Code, Instruction, Register, address};
use crate::term::{Cell, Tag};

impl Machine {
    /// Runs from `at` until the driver is needed.
    pub(crate) fn run(&mut self, code: &Code, mut at: Address) -> Exit {
        use Instruction::*;
        let instructions = &code.instructions[..];
        loop {
            let next = at + 1;
            let go_on_if = |holds: bool, otherwise: Address| if holds { next } else { otherwise };
            // Each arm gives the address to go on at, or `None` to backtrack.
            let step = match instructions[at as usize] {
                GetConstant { term, value } => {
                    self.get_constant(self.registers[term], value).then_some(next)
                }
                GetValue { term, other } => {
                    self.heap.unify(self.registers[term], self.registers[other]).then_some(next)
                }
                GetListFreshFresh { term, head, tail } => {
                    self.get_list::<true, true>(term, head, tail).then_some(next)
                }
                GetListFreshValue { term, head, tail } => {
                    self.get_list::<true, false>(term, head, tail).then_some(next)
                }
                GetListValueFresh { term, head, tail } => {
                    self.get_list::<false, true>(term, head, tail).then_some(next)
                }
                GetListValueValue { term, head, tail } => {
                    self.get_list::<false, false>(term, head, tail).then_some(next)
                }
                GetStructure { term, name, ref operands } => {
                    self.get_structure(term, name, operands).then_some(next)
                }

                PutVariable { to } => self.set(to, next, |this| this.heap.variable()),
                PutConstant { to, value } => self.set(to, next, |_| value),
                PutFloat { to, value } => self.set(to, next, |this| this.heap.float(value)),
                PutList { to, head, tail } => self.set(to, next, |this| {
                    this.heap.pair(this.registers[head], this.registers[tail])
                }),
                PutStructure { to, name, ref operands } => {
                    self.set(to, next, |this| this.put_structure(name, operands))
                }
                PutTerm { to, ref term } => self.set(to, next, |this| this.heap.load(&term.0)),

                Move(ref moves) => {
                    moves.each(|to, from| self.registers[to] = self.registers[from]);
                    Some(next)
                }
                Load(ref loads) => {
                    loads.each(|to, slot| self.registers[to] = *self.slot(slot));
                    Some(next)
                }
                Save(ref saves) => {
                    saves.each(|slot, from| *self.slot(slot) = self.registers[from]);
                    Some(next)
                }
                Allocate { size, ref saves } => {
                    self.push_frame(size.into());
                    saves.each(|slot, from| *self.slot(slot) = self.registers[from]);
                    Some(next)
                }

                SwitchOnList { term, head, tail, unbound, otherwise } => {
                    Some(match self.value(term) {
                        pair if pair.tag() == Tag::List => {
                            self.take_pair(pair, head, tail);
                            next
                        }
                        other if other.is_variable() => unbound,
                        _ => otherwise,
                    })
                }
                SwitchOnKey { term, key, unbound, otherwise } => Some(match self.key(term) {
                    found if found == key => next,
                    found if found.is_variable() => unbound,
                    _ => otherwise,
                }),
                Switch { term, ref cases, unbound, otherwise } => Some(match self.key(term) {
                    found if found.is_variable() => unbound,
                    found => cases.get(found).unwrap_or(otherwise),
                }),
                Unpack { term, ref arguments } => {
                    let first = self.registers[term].address() + 1;
                    arguments.each(|to, number| {
                        self.registers[to] = self.heap.cells[first + usize::from(number)]
                    });
                    Some(next)
                }

                Add { to, left, right } => Some(self.operate(
                    code,
                    at,
                    Operation::Add,
                    to,
                    self.value(left),
                    self.value(right),
                )),
                Subtract { to, left, right } => Some(self.operate(
                    code,
                    at,
                    Operation::Subtract,
                    to,
                    self.value(left),
                    self.value(right),
                )),
                Multiply { to, left, right } => Some(self.operate(
                    code,
                    at,
                    Operation::Multiply,
                    to,
                    self.value(left),
                    self.value(right),
                )),
                AddConstant { to, left, right } => {
                    Some(self.operate(code, at, Operation::Add, to, self.value(left), right))
                }
                Operate { operation, to, left, right } => {
                    Some(self.operate(code, at, operation, to, self.value(left), self.value(right)))
                }
                OperateConstant { operation, to, left, right } => {
                    Some(self.operate(code, at, operation, to, self.value(left), right))
                }
                Apply { to, arguments, function } => Some(self.apply(
                    code,
                    at,
                    function,
                    to,
                    arguments.map(|from| self.registers[from]),
                )),
                Compare { accept, left, right, otherwise, unknown } => Some(self.compare(
                    code,
                    at,
                    accept,
                    [self.value(left), self.value(right)],
                    otherwise,
                    unknown,
                )),
                CompareConstant { accept, left, right, otherwise, unknown } => Some(self.compare(
                    code,
                    at,
                    accept,
                    [self.value(left), right],
                    otherwise,
                    unknown,
                )),

                Proceed => Some(self.continuation),
                Deallocate => {
                    self.pop_frame();
                    Some(self.continuation)
                }
                Jump { to } => Some(to),
                Fail if !self.heap.woken.is_empty() => Some(self.attend_and_fail(code)),
                Fail | Handler { .. } => None,

                Order { .. }
                | Identical { .. }
                | Type { .. }
                | Builtin { .. }
                | Call { .. }
                | Execute { .. }
                | CallGoal { .. }
                | Loop { .. }
                | LoopOnList { .. }
                | Try { .. }
                | Guard { .. }
                | Commit
                | Level { .. }
                | Cut { .. }
                | SoftCut { .. }
                | ExitCatch { .. }
                | Answer
                    if self.must_attend() =>
                {
                    Some(self.attend(code, at))
                }

                Order { accept, left, right, otherwise } => Some(go_on_if(
                    accept.accepts(Some(
                        self.heap.compare(self.registers[left], self.registers[right]),
                    )),
                    otherwise,
                )),
                Identical { expected, left, right, otherwise } => Some(go_on_if(
                    self.heap.identical(self.registers[left], self.registers[right]) == expected,
                    otherwise,
                )),
                Type { classes, term, otherwise } => {
                    Some(go_on_if(self.heap.class(self.value(term)) & classes != 0, otherwise))
                }
                Builtin { builtin, count, ref arguments } => {
                    self.builtin(code, at, builtin, &arguments[..usize::from(count).min(8)])
                }

                Call { marks, callee } => {
                    self.mark_site(marks, at);
                    self.continuation = next;
                    Some(self.jump(code, callee, at))
                }
                Execute { marks, framed, callee } => {
                    self.mark_site(marks, at);
                    if framed {
                        self.pop_frame();
                    }
                    Some(self.jump(code, callee, at))
                }
                CallGoal { extra, marks, last, framed, module } => {
                    self.mark_site(marks, at);
                    match (last, framed) {
                        (false, _) => self.continuation = next,
                        (true, true) => self.pop_frame(),
                        (true, false) => {}
                    }
                    Some(self.call_goal(code, extra, module, at))
                }
                Loop { start } => {
                    self.heap.meter.fuel -= 1;
                    Some(start)
                }
                LoopOnList { term, head, tail, start } => {
                    self.heap.meter.fuel -= 1;
                    Some(match self.value(term) {
                        pair if pair.tag() == Tag::List => {
                            self.take_pair(pair, head, tail);
                            start + 1
                        }
                        _ => start,
                    })
                }

                Try { saved, level, otherwise } => {
                    let height = Cell::level(self.choices.len());
                    self.push_choice(otherwise, saved);
                    self.set(level, next, |_| height)
                }
                Guard { otherwise } => {
                    self.start_guard(otherwise);
                    Some(next)
                }
                Commit => Some(if self.end_guard() {
                    next
                } else {
                    self.cut(code, self.guard.promoted, next)
                }),
                Level { to } => self.set(to, next, |this| Cell::level(this.choices.len())),
                Cut { level } => Some(self.cut(code, self.level(level), next)),
                SoftCut { level } => Some(self.soft_cut(code, self.level(level), next)),
                ExitCatch { level, exited } => {
                    Some(self.exit_catch(code, self.level(level), exited, next))
                }

                NextClause => Some(self.next_clause(code)),
                Cleanup => Some(self.clean_up(code, None)),
                Resume => Some(self.resume(code)),
                Leave => return self.exit.take().unwrap_or(Exit::Exhausted),
                Answer => return Exit::Answer,
                Exhausted => return Exit::Exhausted,
                NextSolution => return Exit::NextSolution,
            };
            at = match step {
                Some(address) => address,
                None => self.backtrack(),
            };
        }
    }

    #[inline(always)]
    fn set(
        &mut self,
        to: Register,
        next: Address,
        value: impl FnOnce(&mut Self) -> Cell,
    ) -> Option<Address> {
        self.registers[to] = value(self);
        Some(next)
    }

    #[inline(always)]
    fn mark_site(&mut self, marks: bool, at: Address) {
        if marks {
            self.site = at;
        }
    }

    #[inline(always)]
    fn builtin(
        &mut self,
        code: &Code,
        at: Address,
        builtin: u16,
        registers: &[Register],
    ) -> Option<Address> {
        let (arguments, builtin) =
            (self.arguments(registers), self.registry.builtins[usize::from(builtin)]);
        match (builtin.run)(self, &arguments) {
            Ok(succeeded) => succeeded.then_some(at + 1),
            Err(exception) => {
                Some(self.raise(code, exception, at, Culprit::Builtin(builtin, &arguments)))
            }
        }
    }

    fn soft_cut(&mut self, code: &Code, level: usize, next: Address) -> Address {
        if level == self.choices.len() - 1 {
            return self.cut(code, level, next);
        }
        if let Some(choice) = self.choices.get_mut(level) {
            choice.alternative = address::FAIL;
        }
        next
    }

    #[inline(always)]
    fn exit_catch(
        &mut self,
        code: &Code,
        level: usize,
        exited: Register,
        next: Address,
    ) -> Address {
        if level == self.choices.len() - 1 {
            return self.cut(code, level, next);
        }
        self.get_constant(self.registers[exited], Cell::TRUE);
        next
    }
}
