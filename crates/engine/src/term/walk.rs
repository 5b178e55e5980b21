//! Traversals of one term, and the bookkeeping that makes any traversal end.

use super::{Cell, Heap, Outcome, View};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A set of the numbers below some bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits(pub(crate) Vec<u64>);

/// Visits the numbers of the bits that are set in `words`.
#[inline(always)]
pub(crate) fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

impl Bits {
    pub(crate) fn below(bound: usize) -> Self {
        Self(vec![0; bound / 64 + 1])
    }

    #[inline(always)]
    pub(crate) fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// Visits the members from the least up.
    #[inline(always)]
    pub(crate) fn each(&self, visit: impl FnMut(usize)) {
        each_bit(&self.0, visit);
    }

    /// Whether `number` is new to the set.
    #[inline(always)]
    pub(crate) fn insert(&mut self, number: usize) -> bool {
        let (word, bit) = (&mut self.0[number / 64], 1 << (number % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

/// Notices that a traversal has come back to a term, but only once it has grown long: short ones,
/// which are nearly all, pay one addition for each compound term.
#[derive(Default)]
pub(super) struct Visits {
    pub(super) cells: usize,
    seen: Bits,
}

impl Visits {
    pub(super) const SHORT: usize = 1024;

    #[inline(always)]
    pub(super) fn again(&mut self, term: Cell, size: usize, heap_top: usize) -> bool {
        self.cells += size + 1;
        self.cells > Self::SHORT && self.recorded(term, heap_top)
    }

    fn recorded(&mut self, term: Cell, heap_top: usize) -> bool {
        if self.seen.0.is_empty() {
            // Clearing the set must not cost more than the work done so far.
            if self.cells < heap_top / 256 {
                return false;
            }
            self.seen = Bits::below(heap_top);
        }
        !self.seen.insert(term.address())
    }
}

impl Heap {
    /// Shows `visit` the unbound variables of `term` from left to right, each at least once, until
    /// it returns `false`. Returns whether a shared or cyclic part was skipped, and about how many
    /// cells were seen.
    fn walk(&mut self, term: Cell, mut visit: impl FnMut(Cell) -> bool) -> (bool, usize) {
        let (mut visits, mut skipped) = (Visits::default(), false);
        let (mut term, mut siblings) = (self.resolve(term), 0..0);
        self.pending.clear();
        loop {
            match self.view(term) {
                View::Variable(variable) if !visit(variable) => break,
                View::Compound(_, arguments) if visits.again(term, arguments.len(), self.top()) => {
                    skipped = true
                }
                View::Compound(_, arguments) if !arguments.is_empty() => {
                    if !siblings.is_empty() {
                        self.pending.push([siblings.start, siblings.end, 0]);
                    }
                    siblings = arguments;
                }
                _ => {}
            }
            if siblings.is_empty() {
                let Some([start, end, _]) = self.pending.pop() else { break };
                siblings = start..end;
            }
            term = self.at(siblings.start);
            siblings.start += 1;
        }
        self.meter.spend(visits.cells * 2);
        (skipped, visits.cells)
    }

    /// Refuses a copy of `term` that would not fit. A copy passes through a buffer, so it needs its
    /// size twice, which there is always room for while the heap is at most half full.
    #[inline]
    pub(crate) fn reserve_copy(&mut self, term: Cell) -> Outcome<()> {
        if self.top() <= self.ceiling / 2 {
            return Ok(());
        }
        let (_, cells) = self.walk(term, |_| true);
        self.reserve(cells)?;
        self.reserve(if cells > self.ceiling / 8 { cells * 2 } else { 0 })
    }

    /// Whether some unbound variable of `term` passes `test`.
    pub(crate) fn any_variable(&mut self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        let mut found = false;
        self.walk(term, |variable| {
            found = test(variable);
            !found
        });
        found
    }

    pub(crate) fn is_ground(&mut self, term: Cell) -> bool {
        !self.any_variable(term, |_| true)
    }

    /// The unbound variables of `term`, in the order of their first occurrences.
    pub(crate) fn variables(&mut self, term: Cell) -> IndexSet<Cell, FxBuildHasher> {
        let mut found = IndexSet::default();
        self.walk(term, |variable| {
            found.insert(variable);
            true
        });
        found
    }

    /// The compound terms at which the cycles of `term` close; none if it is finite.
    pub(crate) fn cycles(&mut self, term: Cell) -> IndexSet<Cell, FxBuildHasher> {
        let mut found = IndexSet::default();
        if !self.resolve(term).is_compound() || !self.walk(term, |_| true).0 {
            return found;
        }
        let mut is_open = FxHashMap::default();
        let mut work = vec![(self.resolve(term), true)];
        while let Some((term, entering)) = work.pop() {
            let View::Compound(_, arguments) = self.view(term) else { continue };
            match is_open.get(&term) {
                Some(true) if entering => _ = found.insert(term),
                Some(_) if entering => {}
                _ => {
                    is_open.insert(term, entering);
                    if entering {
                        work.push((term, false));
                        work.extend(arguments.rev().map(|address| (self.at(address), true)));
                    }
                }
            }
        }
        self.meter.spend(is_open.len() * 32);
        found
    }
}
