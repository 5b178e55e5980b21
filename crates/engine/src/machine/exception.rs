//! Raising an exception, and unwinding to the `catch/3` that takes it.

use super::{Arguments, Builtin, Choice, Exit, Machine};
use crate::compile::{Address, Code, Instruction, Place, address};
use crate::database::{Clause, Database, PredicateId, Signature};
use crate::term::{Atom, Attributes, Cell, Exception, Raised, Stored};

/// What was running when an exception was raised.
#[derive(Clone, Copy)]
pub(crate) enum Culprit<'a> {
    Unknown,
    Builtin(&'static Builtin, &'a Arguments),
    /// A predicate whose arguments are in the registers.
    Call(PredicateId),
    /// An evaluable function or a comparison, compiled in line.
    Arithmetic(&'static str, usize),
}

/// Where an exception came from. It travels beside the ball, so `catch/3` sees the standard's term.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// The instruction that raised it and the calls that led there, innermost first.
    pub(super) addresses: Vec<Address>,
    /// The last call from the program into the library.
    pub(super) site: Address,
    /// The goal that raised it, with its arguments as they were.
    pub(crate) goal: Option<Stored>,
    /// For arithmetic compiled in line, a list of `Index-Value`: the goal's variables, each by the
    /// index of its cell in the stored clause.
    pub(crate) values: Option<Stored>,
}

/// A goal in one of the program's clauses.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) predicate: PredicateId,
    clause: Stored,
    /// The index, in the stored clause, of the cell that holds the goal; 0 is the head.
    pub(crate) goal: usize,
}

impl Origin {
    pub(crate) fn clause(&self) -> Clause<'_> {
        Clause(&self.clause.0)
    }
}

/// How many callers are recorded: enough to get past the library's, or to see a cycle.
const CALLERS: usize = 24;
/// With more choice points than this, their calls are taken for the cause of running into a limit.
const RUNAWAY_CHOICES: usize = 10_000;
/// Values that are larger than this are not worth a copy at each error.
const SHOWN_CELLS: usize = 1 << 14;

impl Trace {
    /// The program's goals that led to the exception, innermost first.
    pub(crate) fn origins(&self, code: &Code, database: &Database) -> Vec<Origin> {
        let origin = |&address: &Address| {
            let (unit, site) = (code.unit(address), code.note(address).site);
            let predicate =
                unit.predicate.filter(|&id| !database.module(database[id].module).is_library)?;
            Some(Origin {
                predicate,
                clause: unit.clauses.get(site.clause as usize)?.clone(),
                goal: site.goal as usize,
            })
        };
        let in_library = self.addresses.first().and_then(origin).is_none()
            && !self.addresses.contains(&self.site);
        in_library
            .then_some(&self.site)
            .into_iter()
            .chain(&self.addresses)
            .filter_map(origin)
            .collect()
    }
}

impl Machine {
    /// Raises `exception` from the instruction `at`, and returns where to go on.
    #[cold]
    #[inline(never)]
    pub(crate) fn raise(
        &mut self,
        code: &Code,
        exception: Exception,
        at: Address,
        culprit: Culprit,
    ) -> Address {
        // The ball is copied, and the culprit in it may be too large for that.
        let exception = match *exception.0 {
            Raised::Error { culprit: Some(term), .. } | Raised::Formal(term) => {
                self.heap.reserve_copy(term).err().unwrap_or(exception)
            }
            _ => exception,
        };
        let name = match culprit {
            _ if matches!(*exception.0, Raised::Ball(_)) => None,
            Culprit::Unknown => None,
            Culprit::Builtin(builtin, _) => Some(Signature::parse(builtin.signature))
                .map(|found| (self.heap.atoms.intern(found.name), found.arity)),
            Culprit::Call(id) => Some((self.database[id].name, self.database[id].arity)),
            Culprit::Arithmetic(name, arity) => Some((self.heap.atoms.intern(name), arity)),
        };
        let ball = self.heap.ball(&exception.0, |heap| {
            let Some((name, arity)) =
                name.filter(|(name, _)| !heap.atoms.text(*name).starts_with('$'))
            else {
                return heap.variable();
            };
            let indicator = heap.indicator(name, arity);
            let parts = [heap.qualified(Atom::SYSTEM, indicator), heap.variable()];
            heap.build("context", &parts)
        });
        let rethrows = |builtin: &Builtin| builtin.signature.starts_with("$rethrow");
        if !matches!(culprit, Culprit::Builtin(builtin, _) if rethrows(builtin)) {
            let is_error =
                ball.is_none_or(|ball| self.heap.arguments::<2>(ball, Atom::ERROR).is_some());
            self.record_callers(code, at, if is_error { CALLERS } else { 0 });
            let has_run_out = matches!(
                *exception.0,
                Raised::Error { name: "resource_error", .. } | Raised::Limit(_)
            );
            if has_run_out {
                self.record_open_calls(code);
            }
            self.record_values(
                code,
                at,
                if is_error && !has_run_out { culprit } else { Culprit::Unknown },
                name,
            );
        }
        match (ball, *exception.0) {
            (Some(ball), _) => self.unwind(code, ball),
            (_, Raised::Halt(status)) => self.leave(Exit::Halt(status)),
            (_, Raised::Limit(limit)) => self.leave(Exit::Limit(limit)),
            _ => address::FAIL,
        }
    }

    /// Raises `exception` for the driver, at a poll or from a predicate of the host.
    pub(crate) fn raise_here(
        &mut self,
        code: &Code,
        exception: Exception,
        predicate: Option<PredicateId>,
    ) -> Address {
        self.raise(
            code,
            exception,
            address::LEAVE,
            predicate.map_or(Culprit::Unknown, Culprit::Call),
        )
    }

    fn record_callers(&mut self, code: &Code, at: Address, most: usize) {
        let mut addresses = std::mem::take(&mut self.trace.addresses);
        addresses.clear();
        addresses.extend((at != address::LEAVE).then_some(at));
        if most > 0 {
            // A call has already moved on to its continuation; any other instruction may be in a frame.
            let is_call = code.instructions[at as usize].is_call();
            let in_own_frame =
                if is_call { self.continuation == at + 1 } else { code.note(at).framed };
            let (mut frame, mut to) = if in_own_frame {
                self.caller(self.frame)
            } else {
                (self.frame, self.continuation)
            };
            let mut is_suspended = false;
            while frame != 0 && addresses.len() < most {
                addresses.extend((to != address::RESUME).then(|| to - u32::from(!is_suspended)));
                is_suspended = to == address::RESUME;
                (frame, to) = self.caller(frame);
            }
        }
        (self.trace.addresses, self.trace.site) = (addresses, self.site);
    }

    /// A recursion in last calls leaves no frames, but a search leaves choice points.
    fn record_open_calls(&mut self, code: &Code) {
        if self.choices.len() > RUNAWAY_CHOICES {
            let newest = self.choices.iter().rev().take(CALLERS);
            let calls = newest.filter_map(|choice| choice.continuation.checked_sub(1));
            self.trace
                .addresses
                .extend(calls.filter(|&at| code.instructions[at as usize].is_call()));
        }
    }

    fn record_values(
        &mut self,
        code: &Code,
        at: Address,
        culprit: Culprit,
        name: Option<(Atom, usize)>,
    ) {
        let (mut goal, mut values) = (None, None);
        match (culprit, name) {
            (Culprit::Builtin(_, arguments), Some((name, arity))) => {
                goal = Some(self.heap.callable(name, &arguments[..arity]))
            }
            (Culprit::Call(id), _) => goal = Some(self.goal_in_registers(id)),
            (Culprit::Arithmetic(..), _) => {
                let pair = |&(index, place): &(u32, Place)| {
                    let value = match place {
                        Place::Register(register) => self.registers[register],
                        Place::Slot(slot) => *self.slot(slot),
                    };
                    self.heap.compound(Atom::MINUS, &[Cell::small(index.into()), value])
                };
                let pairs: Vec<Cell> = code.note(at).variables.iter().map(pair).collect();
                values = Some(self.heap.list(&pairs));
            }
            _ => {}
        }
        [self.trace.goal, self.trace.values] = [goal, values].map(|term| {
            let term = term.filter(|&term| self.heap.size(term, SHOWN_CELLS) <= SHOWN_CELLS)?;
            Some(self.heap.store(term, Attributes::Drop))
        });
    }

    /// The call of `id` whose arguments are in the registers, as a term.
    pub(crate) fn goal_in_registers(&mut self, id: PredicateId) -> Cell {
        let predicate = &self.database[id];
        if predicate.width() < predicate.arity {
            self.registers[0]
        } else {
            self.heap.callable(predicate.name, &self.registers.0[..predicate.arity])
        }
    }

    /// Whether `choice` belongs to a `catch/3` whose goal has not exited.
    fn is_catching(&self, code: &Code, choice: &Choice) -> bool {
        let Instruction::Handler { exited, .. } = code.instructions[choice.alternative as usize]
        else {
            return false;
        };
        self.heap.resolve(self.stack[choice.registers() + usize::from(exited)]).is_variable()
    }

    /// Disables the handlers that the exception has yet to pass, because going back to a
    /// cleanup undoes the exit of any `catch/3` around it. A cleanup has no use for its
    /// continuation, which marks it as passed.
    fn disable_exited(&mut self, code: &Code) {
        for level in (1..self.choices.len()).rev() {
            let choice = self.choices[level];
            match (choice.alternative, choice.continuation) {
                (address::CLEANUP, address::FAIL) => break,
                (address::CLEANUP, _) => self.choices[level].continuation = address::FAIL,
                _ if self.is_catching(code, &choice) => break,
                (at, _)
                    if matches!(code.instructions[at as usize], Instruction::Handler { .. }) =>
                {
                    self.choices[level].alternative = address::FAIL
                }
                _ => {}
            }
        }
    }

    /// Backtracks to the nearest handler that is still active, or cleanup, with a copy of `ball`.
    fn unwind(&mut self, code: &Code, ball: Cell) -> Address {
        self.end_guard();
        let stops = |choice: &Choice| {
            choice.alternative == address::CLEANUP || self.is_catching(code, choice)
        };
        let level = self.choices.iter().rposition(stops);
        let Some(level) = level else {
            let ball = self.heap.store(ball, Attributes::Keep);
            return self.leave(Exit::Uncaught(ball));
        };
        let mut copy = std::mem::take(&mut self.thrown);
        copy.clear();
        copy.push(ball);
        self.heap.copy_out(&mut copy, 0, Attributes::Keep);
        self.choices.truncate(level + 1);
        self.disable_exited(code);
        let alternative = self.backtrack();
        self.drop_bags(level + 1);
        let ball = self.heap.load(&copy);
        self.thrown = if copy.len() < 1 << 10 { copy } else { Vec::new() };
        match code.instructions[alternative as usize] {
            Instruction::Handler { ball: register, .. } => {
                self.registers[register] = ball;
                alternative + 1
            }
            _ => self.clean_up(code, Some(ball)),
        }
    }

    /// Runs the cleanup handler in the first register, and then throws `ball` on, or else fails.
    pub(super) fn clean_up(&mut self, code: &Code, ball: Option<Cell>) -> Address {
        let handlers = self.heap.list(&[self.registers[0]]);
        (self.frame, self.continuation) = (0, address::FAIL);
        match ball {
            Some(ball) => self.call_hook(code, self.hooks.unwind, &[handlers, ball]),
            None => self.call_hook(code, self.hooks.clean_up, &[handlers]),
        }
    }
}
