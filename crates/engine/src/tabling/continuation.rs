//! Copies the frames of a suspended call off the stack, and back.
//!
//! A continuation reaches up to the nearest generator, whose own goals end in failure. So it never
//! returns, and can be resumed anywhere.

use crate::compile::{Address, Code, Live, address};
use crate::machine::Machine;
use crate::term::{Atom, Attributes, Cell, Stored};

#[derive(Debug)]
pub(super) struct Continuation {
    /// Where each frame goes on, its size and its live slots, outermost first.
    frames: Vec<(Address, usize, Live)>,
    /// A list pair of the call's template and a structure with the values of the live slots.
    pub(super) terms: Stored,
    has_cuts: bool,
}

impl Continuation {
    /// The present continuation, if it has a generator.
    pub(super) fn capture(machine: &mut Machine, code: &Code, template: Cell) -> Option<Self> {
        let (mut frames, mut frame, mut to) = (Vec::new(), machine.frame, machine.continuation);
        loop {
            frames.push((frame, to));
            let owner = code.unit(to).predicate.map(|id| machine.database[id].name);
            match owner {
                _ if frame == 0 => return None,
                Some(name) if machine.heap.atoms.text(name) == "$generate" => break,
                _ => (frame, to) = machine.caller(frame),
            }
        }
        let mut slots = Vec::new();
        for &(frame, to) in frames.iter().rev() {
            code.note(to)
                .slots
                .each(|slot| slots.push(machine.stack[frame - 1 - usize::from(slot)]));
        }
        let has_cuts = slots.iter().any(|slot| slot.as_level().is_some());
        let slots = machine.heap.compound(Atom::CALL, &slots);
        let terms = machine.heap.pair(template, slots);
        let frames = frames
            .iter()
            .rev()
            .map(|&(_, to)| (to, code.unit(to).frame_size, code.note(to).slots))
            .collect();
        Some(Self { frames, has_cuts, terms: machine.heap.store(terms, Attributes::Keep) })
    }

    pub(super) fn bytes(&self) -> usize {
        self.terms.bytes() + size_of_val(&*self.frames) + 64
    }

    /// Makes it the machine's continuation, and returns the template. The choice points that it
    /// could have cut are gone, so its cuts go back to here.
    pub(super) fn resume(&self, machine: &mut Machine) -> Cell {
        let level = Cell::level(machine.choices.len());
        if self.has_cuts {
            machine.push_choice(address::FAIL, 0);
        }
        let terms = machine.heap.load(&self.terms.0).address();
        let mut saved = machine.heap.cells[terms + 1].address();
        (machine.frame, machine.continuation) = (0, address::FAIL);
        for &(to, size, ref slots) in &self.frames {
            machine.push_frame(size);
            slots.each(|slot| {
                saved += 1;
                let value = machine.heap.cells[saved];
                *machine.slot(slot) = if value.as_level().is_some() { level } else { value };
            });
            machine.continuation = to;
        }
        machine.heap.cells[terms]
    }
}
