//! An index threads the clauses that share a key into a chain, in clause order.
//!
//! A position is a slot's number plus one, and 0 ends a chain. Links are only ever added, so a
//! search that is part of the way along a chain is not disturbed by later changes.

use super::clause::deep_key;
use super::{Clause, key_of};
use crate::term::{Cell, Shared, Table, Tag};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chain {
    pub(super) first: u32,
    last: u32,
    /// How many of its clauses are alive.
    pub(super) count: u32,
}

/// What an index looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    /// Nothing: every clause is in the open chain.
    Nothing,
    /// The principal functor of an argument.
    Surface(usize),
    /// The contents of an argument.
    Depth(usize),
    /// The contents of one argument of an argument, as the key of `Key-_`.
    Part(usize, usize),
    /// The principal functors of the arguments with these bits, as for the cells of a grid.
    Several(u64),
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    pub(super) focus: Focus,
    /// Runs of sixteen small integers lie together.
    keyed: Table<Chain, { Cell::small(15).0 }>,
    /// The clauses without a key, which every call must consider.
    pub(super) open: Chain,
    /// For each slot, the position after it in its chain.
    pub(super) next: Shared<u32>,
}

impl Focus {
    #[inline]
    pub(super) fn key(self, cells: &[Cell], arguments: &[Cell]) -> Option<Cell> {
        match self {
            Self::Nothing => None,
            Self::Surface(argument) => key_of(cells, arguments[argument]),
            Self::Depth(argument) => deep_key(cells, arguments[argument]),
            Self::Part(argument, part) => {
                let (term, key) = (arguments[argument], key_of(cells, arguments[argument])?);
                let first = term.address() + usize::from(term.tag() == Tag::Structure);
                let has_part = term.is_compound() && part < key.arity();
                if has_part { deep_key(cells, cells[first + part]) } else { Some(key) }
            }
            Self::Several(bits) => {
                let mut hasher = FxBuildHasher.build_hasher();
                for (argument, &term) in arguments.iter().enumerate() {
                    if bits >> argument & 1 == 1 {
                        hasher.write_u64(key_of(cells, term)?.0);
                    }
                }
                Some(Cell(hasher.finish() >> 1))
            }
        }
    }

    pub(super) fn several(arguments: impl Iterator<Item = usize>) -> Self {
        Self::Several(arguments.map(|argument| 1 << argument).sum())
    }

    /// What to look at in a compound argument: all of it, or its first parts if it has variables.
    pub(super) fn inside(
        heap: &[Cell],
        arguments: &[Cell],
        argument: usize,
    ) -> impl Iterator<Item = Self> + use<> {
        let (whole, key) = (Self::Depth(argument), key_of(heap, arguments[argument]));
        let is_open = whole.key(heap, arguments).is_none();
        let parts = key.filter(|_| is_open).map_or(0, |functor| functor.arity().min(4));
        (!is_open)
            .then_some(whole)
            .into_iter()
            .chain((0..parts).map(move |part| Self::Part(argument, part)))
    }
}

impl Clause {
    #[inline(always)]
    pub(super) fn key(&self, focus: Focus) -> Option<Cell> {
        if focus == Focus::Nothing {
            None
        } else {
            focus.key(self.cells(), &self.cells()[self.arguments()])
        }
    }
}

impl Index {
    pub(super) fn new(focus: Focus) -> Self {
        Self {
            focus,
            keyed: Table::with_capacity(0),
            open: Chain::default(),
            next: Shared::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.keyed.bytes() + self.next.len() * size_of::<u32>()
    }

    #[inline]
    pub(super) fn chain(&self, key: Cell) -> Chain {
        self.keyed.get(key.0).unwrap_or_default()
    }

    #[inline(always)]
    fn chain_of(&mut self, clause: &Clause) -> (&mut Chain, &mut Shared<u32>) {
        match clause.key(self.focus) {
            Some(key) => (self.keyed.entry(key.0), &mut self.next),
            None => (&mut self.open, &mut self.next),
        }
    }

    /// Threads in the clause of the next slot.
    #[inline]
    pub(super) fn add(&mut self, clause: &Clause, at_front: bool, is_alive: bool) {
        let (chain, next) = self.chain_of(clause);
        next.push(if at_front { chain.first } else { 0 });
        let position = next.len() as u32;
        if chain.first == 0 {
            (chain.first, chain.last) = (position, position);
        } else if at_front {
            chain.first = position;
        } else {
            next[chain.last as usize - 1] = position;
            chain.last = position;
        }
        chain.count += u32::from(is_alive);
    }

    /// Notes that `clause` has died, and lets new calls skip the dead at the start of its chain.
    #[inline]
    pub(super) fn remove(&mut self, clause: &Clause, is_dead: impl Fn(u32) -> bool) {
        let (chain, next) = self.chain_of(clause);
        chain.count = chain.count.saturating_sub(1);
        while chain.first != 0 && is_dead(chain.first) {
            chain.first = next[chain.first as usize - 1];
        }
    }
}
