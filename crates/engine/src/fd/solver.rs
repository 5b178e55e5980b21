//! Propagators, and the loop that runs them until no domain changes.
//!
//! A propagator is `propagator(Done, Queued, Kind, Shown, Variables, Data)`. `Done` is unbound until
//! the constraint is sure to hold; being a variable, it stays shared in a copy. `Shown` is for the
//! residual goals, and `Variables` is a flat term. Among the watchers of the value of `X` there are
//! also `+(Y, C...)` and `-(Y, C...)`, for the values `Y+C` or `Y-C` that `X` must differ from: those
//! need no queue.

use super::integer::{Int, Scalar};
use super::linear::Summand;
use super::store::{CLPFD, EVENTS, Event, shifted};
use super::{FAIL, Step, Stop, distinct, functions, globals, linear, require};
use crate::arith::Arithmetic;
use crate::machine::{Extension, Machine};
use crate::term::{Atom, Cell, Exception, Heap, Outcome, Tag};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

const PROPAGATOR: Cell = Cell::functor(Atom::known("propagator"), 6);
const DONE: usize = 1;
const QUEUED: usize = 2;
const KIND: usize = 3;
const SHOWN: usize = 4;
const VARIABLES: usize = 5;
const DATA: usize = 6;
const PLUS: Atom = Atom::known("+");
/// The most offsets that share one watcher.
const MAX_OFFSETS: usize = 8;

/// Narrows the variables at those addresses, and tells whether the constraint is now sure to hold.
/// It must fail if they are all known and break it.
type Propagate = fn(&mut Solver, Range<usize>, Cell) -> Step<bool>;

/// Each kind's name, what it usually watches, and its work.
pub(super) const KINDS: [(&str, Event, Propagate); 10] = [
    ("linear", Event::Bounds, linear::propagate),
    ("function", Event::Bounds, functions::propagate),
    ("different", Event::Value, distinct::different),
    ("member", Event::Domain, globals::member),
    ("element", Event::Domain, globals::element),
    ("count", Event::Domain, globals::count),
    ("circuit", Event::Value, distinct::circuit),
    ("table", Event::Domain, globals::table),
    ("cumulative", Event::Bounds, globals::cumulative),
    ("distinct", Event::Domain, distinct::distinct),
];
pub(super) const LINEAR: usize = 0;
pub(super) const FUNCTION: usize = 1;
const DIFFERENT: usize = 2;
/// The kinds from here on wait until the others have nothing to do.
const COSTLY: usize = 4;

/// What is left to do. It is empty between calls, and kept only for its allocations.
#[derive(Default)]
pub(super) struct Work {
    /// The records and values of variables that have been bound.
    pub(super) fixed: Vec<(usize, Cell)>,
    queues: [VecDeque<usize>; 2],
    /// How often the bounds of each infinite domain have moved.
    moves: FxHashMap<Cell, u32>,
    pub(super) summands: Vec<Summand<i64>>,
}

#[derive(Default)]
struct Spare(Option<Box<Work>>);

impl Extension for Spare {
    fn end_query(&mut self) {
        self.0 = None;
    }
}

pub(super) struct Solver<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) arithmetic: &'a mut Arithmetic,
    pub(super) work: Box<Work>,
}

/// A place in a list of watchers. It ends even if a program has made the list cyclic.
struct Watchers {
    rest: Cell,
    seen: usize,
}

impl Watchers {
    #[inline(always)]
    fn of(heap: &Heap, record: usize, event: Event) -> Self {
        Self { rest: heap.cells[record + event as usize], seen: 0 }
    }

    #[inline(always)]
    fn next(&mut self, heap: &mut Heap) -> Option<Cell> {
        if self.rest.tag() != Tag::List || self.seen > heap.top() {
            heap.meter.spend(self.seen);
            return None;
        }
        let pair = self.rest.address();
        (self.rest, self.seen) = (heap.cells[pair + 1], self.seen + 1);
        Some(heap.cells[pair])
    }
}

/// Does `action` and all the propagation that follows from it.
#[inline]
pub(super) fn solve(
    machine: &mut Machine,
    action: impl FnOnce(&mut Solver) -> Step,
) -> Outcome<bool> {
    let work = machine.extension::<Spare>().0.take().unwrap_or_default();
    let mut solver = Solver { heap: &mut machine.heap, arithmetic: &mut machine.arithmetic, work };
    let result = action(&mut solver).and_then(|()| solver.propagate());
    let Solver { heap, mut work, .. } = solver;
    for queue in &mut work.queues {
        queue.drain(..).for_each(|propagator| heap.cells[propagator + QUEUED] = Cell::small(0));
    }
    work.fixed.clear();
    if !work.moves.is_empty() {
        work.moves = FxHashMap::default();
    }
    machine.extension::<Spare>().0 = Some(work);
    result.map(|()| true).or_else(|Stop(exception)| exception.map_or(Ok(false), Err))
}

/// Sees to the woken variables, provided that they have no attribute but the solver's.
pub(crate) fn propagate_bindings(machine: &mut Machine) -> Outcome<bool> {
    let is_ours = |heap: &Heap| {
        !heap.woken.is_empty()
            && heap.woken.iter().all(|&address| heap.sole_attribute(address, CLPFD).is_some())
    };
    while is_ours(&machine.heap) {
        let holds = solve(machine, |solver| {
            let count = solver.heap.woken.len();
            let result = (0..count).try_for_each(|index| {
                let address = solver.heap.woken[index];
                let record = solver.heap.sole_attribute(address, CLPFD).ok_or(FAIL)?;
                solver.unified(record, solver.heap.at(address))
            });
            solver.heap.woken.drain(..count);
            result
        })?;
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Solver<'_> {
    /// The addresses of the arguments of a structure; none for any other term.
    #[inline(always)]
    pub(super) fn arguments(&self, term: Cell) -> Range<usize> {
        let first = term.address() + 1;
        match term.tag() {
            Tag::Structure => first..first + self.heap.cells[first - 1].arity(),
            _ => 0..0,
        }
    }

    /// Takes the first `N` terms off `addresses`.
    #[inline(always)]
    pub(super) fn take<const N: usize>(&self, addresses: &mut Range<usize>) -> Step<[Cell; N]> {
        require(addresses.len() >= N)?;
        addresses.start += N;
        Ok(std::array::from_fn(|index| self.heap.at(addresses.start - N + index)))
    }

    fn propagate(&mut self) -> Step {
        loop {
            self.heap.meter.charge(1)?;
            if self.heap.top() > self.heap.ceiling + self.heap.ceiling / 4 {
                return Err(Exception::memory().into());
            }
            if let Some((record, value)) = self.work.fixed.pop() {
                self.announce(record, value)?;
                continue;
            }
            let [cheap, costly] = &mut self.work.queues;
            let Some(propagator) = cheap.pop_front().or_else(|| costly.pop_front()) else {
                return Ok(());
            };
            self.heap.cells[propagator + QUEUED] = Cell::small(0);
            let variables = self.arguments(self.heap.cells[propagator + VARIABLES]);
            self.heap.meter.spend(variables.len() * 4);
            let (_, _, run) = KINDS.get(self.kind(propagator)).ok_or(FAIL)?;
            if self.is_alive(propagator) && run(self, variables, self.heap.at(propagator + DATA))? {
                self.retire(propagator);
            }
        }
    }

    #[inline(always)]
    fn kind(&self, propagator: usize) -> usize {
        self.heap.cells[propagator + KIND].address()
    }

    #[inline(always)]
    fn is_alive(&self, propagator: usize) -> bool {
        self.heap.at(propagator + DONE).is_variable()
    }

    fn retire(&mut self, propagator: usize) {
        self.heap.unify(self.heap.cells[propagator + DONE], Cell::TRUE);
    }

    #[inline(always)]
    fn schedule(&mut self, propagator: usize) {
        if self.heap.cells[propagator + QUEUED] == Cell::small(0) && self.is_alive(propagator) {
            self.heap.cells[propagator + QUEUED] = Cell::small(1);
            let is_costly = self.kind(propagator) >= COSTLY;
            self.work.queues[usize::from(is_costly)].push_back(propagator);
        }
    }

    #[inline(always)]
    pub(super) fn schedule_all(&mut self, record: usize, event: Event) {
        let mut watchers = Watchers::of(self.heap, record, event);
        while let Some(watcher) = watchers.next(self.heap) {
            if let Some(propagator) = self.structure(watcher, PROPAGATOR) {
                self.schedule(propagator);
            }
        }
    }

    /// Notes that the bound of an infinite domain has moved. `X #> Y, Y #> X, X #> 0` would do that
    /// for ever, so after a few times it wakes nobody. That loses pruning, but no solution.
    #[cold]
    pub(super) fn is_running_away(&mut self, variable: Cell) -> bool {
        let moves = self.work.moves.entry(variable).or_default();
        *moves += 1;
        *moves > 8
    }

    /// The `Y`, the sign and the addresses of the offsets of a watcher `+(Y, C...)` or `-(Y, C...)`.
    #[inline(always)]
    fn difference(&self, watcher: Cell) -> Option<(Cell, i64, Range<usize>)> {
        let mut offsets = self.arguments(watcher);
        let other = offsets.next()?;
        let sign = match self.heap.cells[other - 1].name() {
            PLUS => 1,
            Atom::MINUS => -1,
            _ => return None,
        };
        Some((self.heap.at(other), sign, offsets))
    }

    /// Removes from `other` the known `value` less each of the signed offsets.
    #[inline(always)]
    fn keep_apart(&mut self, value: &Int, other: Cell, sign: i64, offsets: Range<usize>) -> Step {
        let signed = |offset: &Cell| sign * offset.as_small().unwrap_or(0);
        if let Some(value) = value.small().filter(|&value| Cell::try_small(value).is_some()) {
            let mut taken = self.heap.cells[offsets.clone()].iter().map(|it| value - signed(it));
            if let Some(known) = other.as_small() {
                return require(taken.all(|taken| taken != known));
            } else if let Some(variable) = self.find(other)
                && let Some((low, mask)) = self.mask(variable.record)
            {
                let gone = taken.fold(0, |gone, taken| gone | shifted(1, low - taken));
                return self.keep(variable, (low, mask), !gone);
            }
        }
        for address in offsets {
            self.remove(other, &value.minus(&signed(&self.heap.cells[address]).into()))?;
        }
        Ok(())
    }

    /// Tells the watchers in `record` that its variable has a value.
    fn announce(&mut self, record: usize, value: Cell) -> Step {
        let number = Int::read(self.heap, value).ok_or(FAIL)?;
        let mut watchers = Watchers::of(self.heap, record, Event::Value);
        while let Some(watcher) = watchers.next(self.heap) {
            if let Some((other, sign, offsets)) = self.difference(watcher) {
                self.keep_apart(&number, other, sign, offsets)?;
            } else if let Some(propagator) = self.structure(watcher, PROPAGATOR) {
                if self.kind(propagator) == DIFFERENT {
                    let variables = self.arguments(self.heap.cells[propagator + VARIABLES]);
                    distinct::exclude(self, variables, value, &number)?;
                } else {
                    self.schedule(propagator);
                }
            }
        }
        self.schedule_all(record, Event::Bounds);
        self.schedule_all(record, Event::Domain);
        Ok(())
    }

    /// Follows up the unification of the variable that had `record` with `value`.
    pub(super) fn unified(&mut self, record: Cell, value: Cell) -> Step {
        let record = self.as_record(record).ok_or(FAIL)?;
        if let Some(number) = self.known(value)? {
            self.work.fixed.push((record, value));
            return require(self.admits(record, &number));
        }
        self.variable(value)?;
        let (value, mut moved, mut restated) = (self.heap.resolve(value), Vec::new(), Vec::new());
        for event in EVENTS {
            let mut watchers = Watchers::of(self.heap, record, event);
            while let Some(watcher) = watchers.next(self.heap) {
                if let Some((other, _, offsets)) = self.difference(watcher) {
                    require(other != value || !self.heap.cells[offsets].contains(&Cell::small(0)))?;
                }
                if let Some(propagator) = self.structure(watcher, PROPAGATOR) {
                    if !self.is_alive(propagator) {
                        continue;
                    }
                    let variables = self.arguments(self.heap.cells[propagator + VARIABLES]);
                    self.heap.meter.charge(variables.len() as u64 / 16)?;
                    let uses = variables.skip(1).filter(|&at| self.heap.at(at) == value).count();
                    if uses > 1 && self.kind(propagator) == LINEAR {
                        self.retire(propagator);
                        restated.push(propagator);
                        continue;
                    }
                    self.schedule(propagator);
                }
                moved.push((event, watcher));
            }
        }
        moved
            .into_iter()
            .rev()
            .try_for_each(|(event, watcher)| self.watch(value, event, watcher))?;
        let domain = self.recorded_domain(record);
        self.intersect(value, &domain)?;
        restated.into_iter().try_for_each(|propagator| {
            let [shown, variables, data] =
                [SHOWN, VARIABLES, DATA].map(|field| self.heap.at(propagator + field));
            linear::restate(self, self.arguments(variables), data, shown)
        })
    }

    fn watch(&mut self, term: Cell, event: Event, watcher: Cell) -> Step {
        if let Some(variable) = self.variable(term)? {
            let list = self.own(variable) + event as usize;
            // Dropping the finished ones in front keeps a long-lived variable's list short.
            let mut watchers = Watchers { rest: self.heap.cells[list], seen: 0 };
            let mut rest = watchers.rest;
            while watchers.next(self.heap).is_some_and(|first| !self.is_pending(first)) {
                rest = watchers.rest;
            }
            self.heap.cells[list] = self.heap.pair(watcher, rest);
        }
        Ok(())
    }

    /// Whether a watcher may still narrow anything.
    fn is_pending(&self, watcher: Cell) -> bool {
        self.structure(watcher, PROPAGATOR).is_none_or(|propagator| self.is_alive(propagator))
    }

    /// Posts that `x` differs from `y + offset`, for two unbound variables and a small offset.
    pub(super) fn post_difference(&mut self, x: Cell, y: Cell, offset: Cell) -> Step {
        for (watched, name, sign, other) in [(x, PLUS, 1, y), (y, Atom::MINUS, -1, x)] {
            let variable = self.variable(watched)?.ok_or(FAIL)?;
            let record = self.own(variable);
            let mut watchers = Watchers::of(self.heap, record, Event::Value);
            let mut parts = vec![other, offset];
            if let Some(newest) = watchers.next(self.heap)
                && let Some((same, its_sign, offsets)) = self.difference(newest)
                && (same, its_sign) == (other, sign)
                && offsets.len() < MAX_OFFSETS
            {
                parts.extend(&self.heap.cells[offsets]);
                self.heap.cells[record + Event::Value as usize] = watchers.rest;
            }
            let watcher = self.heap.compound(name, &parts);
            self.watch(watched, Event::Value, watcher)?;
        }
        Ok(())
    }

    /// Makes a propagator and schedules its first run.
    pub(super) fn post(
        &mut self,
        kind: usize,
        event: Event,
        shown: Cell,
        variables: &[Cell],
        data: Cell,
    ) -> Step {
        self.heap.reserve(variables.len() * 16)?;
        let flat = self.heap.compound(Atom::MINUS, variables);
        let propagator = self.heap.open_compound(PROPAGATOR.name(), PROPAGATOR.arity());
        self.heap.variable();
        self.heap.cells.extend([Cell::small(0), Cell::count(kind), shown, flat, data]);
        self.schedule(propagator.address());
        variables.iter().try_for_each(|&variable| self.watch(variable, event, propagator))
    }

    /// How many constraints still wait for `term`, or `all` that it has on record.
    pub(super) fn degree(&mut self, term: Cell, all: bool) -> usize {
        let Some(variable) = self.find(term) else { return 0 };
        let mut degree = 0;
        for event in EVENTS {
            let mut watchers = Watchers::of(self.heap, variable.record, event);
            while let Some(watcher) = watchers.next(self.heap) {
                degree += match self.difference(watcher) {
                    Some((other, _, offsets)) => {
                        usize::from(all || other.is_variable()) * offsets.len()
                    }
                    None => usize::from(all || self.is_pending(watcher)),
                };
            }
        }
        degree
    }
}
