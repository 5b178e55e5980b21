//! A quick test of whether a clause can match a call.

use super::{Clause, key_of};
use crate::term::Cell;

/// The keys of a call's first arguments, which rule clauses out before any unification.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    keys: [(u8, Cell); 4],
    count: usize,
}

impl Filter {
    #[inline(always)]
    pub(crate) fn new(heap: &[Cell], arguments: &[Cell]) -> Self {
        let mut filter = Self { keys: Default::default(), count: 0 };
        for (argument, &term) in arguments.iter().enumerate() {
            if let (Some(key), Some(slot)) = (key_of(heap, term), filter.keys.get_mut(filter.count))
            {
                *slot = (argument as u8, key);
                filter.count += 1;
            }
        }
        filter
    }

    #[inline(always)]
    pub(super) fn admits(&self, clause: Clause) -> bool {
        if self.count == 0 {
            return true;
        }
        let (cells, start) = (clause.cells(), clause.arguments().start);
        for &(argument, key) in self.keys.iter().take(self.count) {
            let own = cells[start + usize::from(argument)];
            if own != key
                && (own.is_immediate() || key_of(cells, own).is_some_and(|own| own != key))
            {
                return false;
            }
        }
        true
    }

    /// The numbers of those arguments, with their keys.
    #[inline(always)]
    pub(super) fn keys(&self) -> impl Iterator<Item = (usize, Cell)> + Clone {
        self.keys.iter().take(self.count).map(|&(argument, key)| (argument.into(), key))
    }

    /// Stops looking at the first of them.
    #[inline(always)]
    pub(super) fn drop_first(&mut self) {
        self.count -= 1;
        self.keys[0] = self.keys[self.count];
    }
}
