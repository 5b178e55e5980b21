//! The clauses of one predicate, under the logical update view.
//!
//! Each change starts a new generation, and a search sees the clauses that were alive in the
//! generation in which it began. Slots are in order of birth and move only in [`Clauses::compact`].

use super::index::{Chain, Focus, Index};
use super::{Clause, key_of};
use crate::term::{Cell, Meter, Shared};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Debug)]
struct Slot {
    clause: Clause,
    /// The generation of its birth, negated if it was added at the front: so also its place in order.
    rank: i64,
    died: u64,
}

const ALIVE: u64 = u64::MAX;
/// Looking at this many clauses is cheaper than finding a better index.
const FEW: u32 = 8;

/// Indexes that clones built over the slots that they share, so that each is built once.
type Lent = Mutex<Vec<Index>>;

#[derive(Clone, Debug)]
pub(crate) struct Clauses {
    slots: Shared<Slot, Lent>,
    /// The first looks at nothing, and so holds the order. They keep their numbers.
    indexes: Vec<Index>,
    generation: u64,
    rules: usize,
    slot_bytes: usize,
    /// The part of `slot_bytes` that has died since the last compaction.
    garbage: usize,
    /// How many erased clauses searches have passed since then. They pile up in the chain of a
    /// busy key long before they do in the predicate.
    pub(crate) passed: usize,
}

/// How far a search has got: its places in the two chains that it merges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    index: usize,
    keyed: u32,
    open: u32,
    generation: u64,
    /// How many erased clauses it has passed.
    pub(crate) passed: usize,
}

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
    fn admits(&self, clause: &Clause) -> bool {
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
}

impl Slot {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.clause.bytes()
    }

    fn add_to(&self, index: &mut Index) {
        index.add(&self.clause, self.rank < 0, self.died == ALIVE);
    }
}

impl Default for Clauses {
    fn default() -> Self {
        let indexes = vec![Index::new(Focus::Nothing)];
        Self {
            slots: Shared::default(),
            indexes,
            generation: 0,
            rules: 0,
            slot_bytes: 0,
            garbage: 0,
            passed: 0,
        }
    }
}

impl Clauses {
    pub(crate) fn len(&self) -> usize {
        self.indexes[0].open.count as usize
    }

    /// How many of the clauses have a body.
    pub(crate) fn rules(&self) -> usize {
        self.rules
    }

    pub(super) fn bytes(&self) -> usize {
        512 + self.slot_bytes + self.indexes.iter().map(Index::bytes).sum::<usize>()
    }

    #[inline(always)]
    fn slot(&self, position: u32) -> &Slot {
        &self.slots[position as usize - 1]
    }

    #[inline(always)]
    pub(crate) fn at(&self, position: u32) -> &Clause {
        &self.slot(position).clause
    }

    /// A number for the clause that stays the same while its position changes.
    pub(crate) fn identity(&self, position: u32) -> u64 {
        self.slot(position).rank.unsigned_abs()
    }

    /// The position of the living clause with that identity.
    pub(crate) fn position(&self, identity: u64) -> Option<u32> {
        let (mut low, mut high) = (1, self.slots.len() as u32 + 1);
        while low < high {
            let middle = low.midpoint(high);
            match self.identity(middle).cmp(&identity) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return self.is_alive(middle).then_some(middle),
            }
        }
        None
    }

    pub(crate) fn is_alive(&self, position: u32) -> bool {
        self.slot(position).died == ALIVE
    }

    /// The living clauses in order, with their positions.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &Clause)> {
        let order = &self.indexes[0];
        let first = Some(order.open.first).filter(|&position| position != 0);
        std::iter::successors(first, |&position| {
            Some(order.next[position as usize - 1]).filter(|&next| next != 0)
        })
        .filter(|&position| self.is_alive(position))
        .map(|position| (position, self.at(position)))
    }

    /// Every clause that has not been freed.
    pub(super) fn held(&self) -> impl Iterator<Item = &Clause> {
        self.slots.iter().map(|slot| &slot.clause)
    }

    /// Adds a clause and returns its identity.
    #[inline]
    pub(crate) fn add(&mut self, clause: Clause, at_front: bool) -> u64 {
        self.generation += 1;
        self.rules += usize::from(!clause.is_fact());
        let slot = Slot {
            clause,
            rank: self.generation as i64 * if at_front { -1 } else { 1 },
            died: ALIVE,
        };
        self.indexes.iter_mut().for_each(|index| slot.add_to(index));
        self.slot_bytes += slot.bytes();
        self.slots.push(slot);
        self.generation
    }

    #[inline]
    pub(crate) fn erase(&mut self, position: u32) {
        if !self.is_alive(position) {
            return;
        }
        self.generation += 1;
        self.slots[position as usize - 1].died = self.generation;
        let (slots, slot) = (&self.slots, &self.slots[position as usize - 1]);
        self.rules -= usize::from(!slot.clause.is_fact());
        self.garbage += slot.bytes();
        for index in &mut self.indexes {
            index.remove(&slot.clause, |position| slots[position as usize - 1].died != ALIVE);
        }
    }

    /// Starts a search for a call with these dereferenced arguments, on the best index.
    ///
    /// # Errors
    /// An index that should be built first.
    #[inline(always)]
    pub(crate) fn search(
        &self,
        heap: &[Cell],
        arguments: &[Cell],
        filter: &mut Filter,
    ) -> Result<Cursor, Focus> {
        let mut best = (0, Chain::default(), self.indexes[0].open);
        if best.2.count <= FEW {
            return Ok(Cursor {
                index: 0,
                keyed: 0,
                open: best.2.first,
                generation: self.generation,
                passed: 0,
            });
        }
        let bound = filter.keys[..filter.count].iter().map(|&(argument, _)| usize::from(argument));
        let compound = bound.clone().filter(|&argument| arguments[argument].is_compound());
        let inside = compound.flat_map(|argument| Focus::inside(heap, arguments, argument));
        let together = (filter.count > 1).then(|| Focus::several(bound.clone()));
        for focus in bound.map(Focus::Surface).chain(inside).chain(together) {
            let Some(key) = focus.key(heap, arguments) else { continue };
            let (number, index) = self
                .indexes
                .iter()
                .enumerate()
                .find(|(_, index)| index.focus == focus)
                .ok_or(focus)?;
            let chain = index.chain(key);
            if chain.count + index.open.count < best.1.count + best.2.count {
                best = (number, chain, index.open);
            }
            if best.1.count + best.2.count <= FEW {
                break;
            }
        }
        // The index has already seen to its own argument.
        if matches!(self.indexes[best.0].focus, Focus::Surface(argument) if argument == filter.keys[0].0.into())
        {
            filter.count -= 1;
            filter.keys[0] = filter.keys[filter.count];
        }
        Ok(Cursor {
            index: best.0,
            keyed: best.1.first,
            open: best.2.first,
            generation: self.generation,
            passed: 0,
        })
    }

    pub(crate) fn build_index(&mut self, focus: Focus) {
        let mut index = Index::new(focus);
        if let Some((slots, lent)) = self.slots.common() {
            let lent = lent.get_or_init(Lent::default).lock();
            let mut lent = lent.unwrap_or_else(PoisonError::into_inner);
            match lent.iter().find(|built| built.focus == focus) {
                Some(built) => index = built.clone(),
                None => {
                    slots.iter().for_each(|slot| slot.add_to(&mut index));
                    lent.push(index.clone());
                }
            }
        }
        (index.next.len()..self.slots.len()).for_each(|slot| self.slots[slot].add_to(&mut index));
        self.indexes.push(index);
    }

    /// The position that `cursor` is at, whether or not that clause may match.
    #[inline(always)]
    pub(crate) fn current(&self, cursor: &Cursor) -> Option<u32> {
        match (cursor.keyed, cursor.open) {
            (0, 0) => None,
            (position, 0) | (0, position) => Some(position),
            (keyed, open) => {
                Some(if self.slot(keyed).rank < self.slot(open).rank { keyed } else { open })
            }
        }
    }

    /// Moves `cursor` to the next clause that the call may match and returns its position, without
    /// passing it.
    #[inline(always)]
    pub(crate) fn seek(
        &self,
        cursor: &mut Cursor,
        filter: &Filter,
        meter: &mut Meter,
    ) -> Option<u32> {
        loop {
            let position = self.current(cursor)?;
            let slot = self.slot(position);
            if slot.rank > cursor.generation as i64 {
                return None;
            }
            if slot.died > cursor.generation && filter.admits(&slot.clause) {
                return Some(position);
            }
            self.pass(cursor, position);
            cursor.passed += usize::from(slot.died <= cursor.generation);
            meter.spend(16);
        }
    }

    /// Moves `cursor` past the position that [`Clauses::seek`] returned.
    #[inline(always)]
    pub(crate) fn pass(&self, cursor: &mut Cursor, position: u32) {
        let place = if cursor.keyed == position { &mut cursor.keyed } else { &mut cursor.open };
        *place = self.indexes[cursor.index].next[position as usize - 1];
    }

    /// Whether compaction would free enough memory or save enough searching to pay for itself and
    /// for looking at `searches` cursors.
    #[inline]
    pub(crate) fn is_littered(&self, searches: usize) -> bool {
        self.garbage > self.slot_bytes / 2 + 2048 + searches * 16
            || self.passed > (self.slots.len() + searches) * 16 + 2048
    }

    /// Frees the erased clauses that none of `cursors` can see, and renumbers the rest.
    pub(crate) fn compact(&mut self, mut cursors: Vec<&mut Cursor>) {
        let oldest =
            cursors.iter().map(|cursor| cursor.generation).min().unwrap_or(self.generation);
        let newest = cursors.iter().map(|cursor| cursor.generation).max().unwrap_or(0);
        let is_needed = |slot: &Slot| {
            slot.died == ALIVE || (slot.died > oldest && slot.rank.unsigned_abs() <= newest)
        };
        let mut moved: Vec<u32> =
            [0].into_iter().chain(self.slots.iter().map(|slot| is_needed(slot).into())).collect();
        for position in cursors.iter().flat_map(|cursor| [cursor.keyed, cursor.open]) {
            moved[position as usize] = u32::from(position != 0);
        }
        let mut count = 0;
        for position in moved.iter_mut().filter(|position| **position != 0) {
            count += 1;
            *position = count;
        }
        for cursor in &mut cursors {
            (cursor.keyed, cursor.open) =
                (moved[cursor.keyed as usize], moved[cursor.open as usize]);
        }
        let (slots, mut kept) = (self.slots.own(), moved[1..].iter());
        slots.retain(|_| kept.next() != Some(&0));
        slots.shrink_to(slots.len() * 4 + 64);
        for index in &mut self.indexes {
            *index = Index::new(index.focus);
            slots.iter().for_each(|slot| slot.add_to(index));
        }
        (self.slot_bytes, self.garbage) = (slots.iter().map(Slot::bytes).sum(), 0);
        self.passed = 0;
    }
}
