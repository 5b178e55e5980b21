//! The heap's collector. It marks single cells and slides them down, so variables keep their order
//! and choice points their segments. A cell's new address is the number of marked cells below it.

use super::{Machine, root};
use crate::term::{Bits, Cell, Tag};
use rustc_hash::FxHashMap;

/// A trail entry: the cell that was changed, and for an assignment what it held before.
struct Change {
    place: Cell,
    old: Option<Cell>,
}

struct Marks {
    live: Bits,
    work: Vec<Cell>,
}

/// Where the marked cells go.
struct Plan {
    live: Bits,
    /// For each word of `live`, how many cells are marked before it.
    before: Vec<u32>,
    /// Every cell below this is marked, and so stays where it is.
    settled: usize,
}

impl Marks {
    /// Marks the cell at `address`, and remembers what it points at.
    #[inline(always)]
    fn reach(&mut self, cells: &[Cell], address: usize) {
        if self.live.insert(address) && cells[address].is_pointer() {
            self.work.push(cells[address]);
        }
    }

    #[inline]
    fn mark(&mut self, cells: &[Cell], root: Cell) {
        let mut next = Some(root);
        while let Some(term) = next {
            let address = term.address();
            match term.tag() {
                Tag::Variable => self.reach(cells, address),
                Tag::List | Tag::Attributed => {
                    self.reach(cells, address + 1);
                    self.reach(cells, address);
                }
                Tag::Structure if self.live.insert(address) => {
                    (address + 1..address + 1 + cells[address].arity())
                        .rev()
                        .for_each(|argument| self.reach(cells, argument));
                }
                Tag::Boxed if self.live.insert(address) => {
                    (1..=cells[address].box_length().unwrap_or(0))
                        .for_each(|word| _ = self.live.insert(address + word));
                }
                _ => {}
            }
            next = self.work.pop();
        }
    }
}

impl Plan {
    fn new(live: Bits) -> Self {
        let count = |total: &mut u32, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones()))
        };
        let settled = live.0.iter().take_while(|&&word| word == u64::MAX).count() * 64;
        Self { before: live.0.iter().scan(0, count).collect(), live, settled }
    }

    #[inline(always)]
    fn address(&self, address: usize) -> usize {
        if address < self.settled {
            return address;
        }
        let below = self.live.0[address / 64] & ((1 << (address % 64)) - 1);
        (self.before[address / 64] + below.count_ones()) as usize
    }

    #[inline(always)]
    fn cell(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { cell.moved_to(self.address(cell.address())) } else { cell }
    }

    fn slide(&self, cells: &mut Vec<Cell>) {
        let (mut top, mut raw) = (0, 0);
        self.live.each(
            #[inline(always)]
            |address| {
                let cell = cells[address];
                (cells[top], raw) = if raw > 0 {
                    (cell, raw - 1)
                } else {
                    (self.cell(cell), cell.box_length().unwrap_or(0))
                };
                top += 1;
            },
        );
        cells.truncate(top);
    }
}

impl Machine {
    /// Returns whether there was enough garbage to be worth sliding the rest.
    pub(super) fn collect_heap(&mut self, roots: &Bits) -> bool {
        let mut marks = Marks { live: Bits::below(self.heap.top()), work: Vec::new() };
        let mut assigned = Vec::new();
        self.filter_trail(|change| {
            assigned.extend(
                change
                    .old
                    .iter()
                    .flat_map(|&old| [old, Cell::pointer(Tag::Variable, change.place.address())]),
            );
            Some(change)
        });
        let cells = &self.heap.cells;
        (0..root::COUNT)
            .map(|address| Cell::pointer(Tag::Variable, address))
            .chain(assigned)
            .for_each(|term| marks.mark(cells, term));
        roots.each(|cell| marks.mark(cells, self.stack[cell]));

        let plan = Plan::new(marks.live);
        let (size, live) = (self.heap.top(), plan.address(self.heap.top()));
        if size - live < size / 32 && !self.memory.is_stressed {
            return false;
        }
        self.filter_trail(|Change { place, old }| {
            let moved = Change {
                place: place.moved_to(plan.address(place.address())),
                old: old.map(|old| plan.cell(old)),
            };
            plan.live.contains(place.address()).then_some(moved)
        });
        roots.each(|cell| self.stack[cell] = plan.cell(self.stack[cell]));
        self.choices
            .iter_mut()
            .for_each(|choice| choice.heap = plan.address(choice.heap as usize) as u32);
        self.heap.boundary = plan.address(self.heap.boundary);
        plan.slide(&mut self.heap.cells);
        if self.memory.is_stressed {
            self.check_heap(roots);
        }
        true
    }

    /// Passes through `keep` the trail entries that backtracking could still need: those for cells
    /// that are older than their choice point, and of several assignments to one, the first.
    fn filter_trail(&mut self, mut keep: impl FnMut(Change) -> Option<Change>) {
        let trail = &mut self.heap.trail;
        // Entries can only be told apart from the top, so the kept ones gather there.
        let (mut read, mut write) = (trail.len(), trail.len());
        let (mut assigned, mut changes) = (FxHashMap::default(), Vec::<Change>::new());
        for choice in self.choices.iter_mut().rev() {
            while read > choice.trail as usize {
                let place = trail[read - 1];
                let old = (!place.is_variable()).then(|| trail[read - 2]);
                read -= 1 + usize::from(old.is_some());
                if place.address() >= choice.heap as usize {
                    continue;
                }
                match old.map(|_| *assigned.entry(place).or_insert(changes.len())) {
                    Some(newer) if newer < changes.len() => changes[newer].old = old,
                    _ => changes.push(Change { place, old }),
                }
            }
            for Change { place, old } in changes.drain(..).filter_map(&mut keep) {
                for word in [place].into_iter().chain(old) {
                    write -= 1;
                    trail[write] = word;
                }
            }
            if !assigned.is_empty() {
                assigned = FxHashMap::default();
            }
            choice.trail = write as u32;
        }
        trail.drain(..write);
        self.choices.iter_mut().for_each(|choice| choice.trail -= write as u32);
    }

    /// Panics unless every pointer leads to what its tag promises. Only the test mode calls it.
    fn check_heap(&self, roots: &Bits) {
        let cells = &self.heap.cells;
        let check = |cell: Cell| match (cell.tag(), cells.get(cell.address())) {
            (Tag::Structure | Tag::Boxed, Some(header)) => {
                assert_eq!(
                    (header.tag(), header.box_length().is_some()),
                    (Tag::Header, cell.tag() == Tag::Boxed)
                );
                assert!(
                    cell.address() + header.box_length().unwrap_or(header.arity()) < cells.len()
                );
            }
            (Tag::List | Tag::Attributed, Some(first)) => assert!(
                first.tag() != Tag::Header && cells[cell.address() + 1].tag() != Tag::Header
            ),
            (Tag::Variable, Some(target)) => assert_ne!(target.tag(), Tag::Header),
            _ => assert!(!cell.is_pointer(), "{cell:?} points beyond the heap"),
        };
        roots.each(|cell| check(self.stack[cell]));
        let mut address = 0;
        while let Some(&cell) = cells.get(address) {
            check(cell);
            address += 1 + cell.box_length().unwrap_or(0);
        }
        assert!(self.choices.is_sorted_by_key(|choice| (choice.heap, choice.trail)));
    }
}
