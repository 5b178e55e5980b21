//! Finds what the stacks still need, by the notes on the addresses that they will go back to.
//! It is used only at a poll, when no register is live.

use super::Machine;
use crate::compile::{Address, Code, address};
use crate::term::Bits;

pub(super) struct Roots {
    /// The stack cells that hold live terms.
    pub(super) terms: Bits,
    /// The stack cells that are headers of live frames.
    pub(super) frames: Bits,
    /// The units of code that will be gone back to.
    pub(super) units: Bits,
}

impl Machine {
    pub(super) fn roots(&self, code: &Code) -> Roots {
        let size = self.stack_top();
        let mut roots =
            Roots { terms: Bits::below(size), frames: Bits::below(size), units: code.no_units() };
        self.trace_frames(code, &mut roots, self.frame, self.continuation);
        for choice in &self.choices {
            let (note, saved) = (code.note(choice.alternative), choice.registers());
            if matches!(choice.alternative, address::NEXT_CLAUSE | address::NEXT_SOLUTION) {
                (saved..choice.floor as usize).for_each(|cell| _ = roots.terms.insert(cell));
            }
            note.registers.each(|register| _ = roots.terms.insert(saved + usize::from(register)));
            roots.units.insert(code.unit_number(choice.alternative));
            if !matches!(choice.alternative, address::FAIL | address::CLEANUP) {
                let to = if note.framed { choice.alternative } else { choice.continuation };
                self.trace_frames(code, &mut roots, choice.frame as usize, to);
            }
        }
        roots
    }

    /// A frame may be reached at several addresses, each with its own live slots, but what lies
    /// beyond it needs looking at only once.
    fn trace_frames(&self, code: &Code, roots: &mut Roots, mut frame: usize, mut to: Address) {
        let mut last = (address::LEAVE, code.note(address::LEAVE));
        while frame != 0 {
            if to != last.0 {
                last = (to, code.note(to));
                roots.units.insert(code.unit_number(to));
            }
            last.1.slots.each(|slot| _ = roots.terms.insert(frame - 1 - usize::from(slot)));
            if !roots.frames.insert(frame) {
                break;
            }
            (frame, to) = self.caller(frame);
        }
    }
}
