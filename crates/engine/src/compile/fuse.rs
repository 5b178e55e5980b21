//! Joins an instruction with the one before it, where one fatter instruction can do for both.
//!
//! The joined instruction keeps the first one's note. So if it attends, it does that before
//! anything else, and is then executed again as a whole.

use super::Instruction::{self, *};
use super::instruction::SCRATCH;

/// The one instruction for `first` and `second`, which must not be the target of a jump.
pub(super) fn fuse(first: &Instruction, second: &Instruction) -> Option<Instruction> {
    Some(match (first, second) {
        (&Try { saved, level: SCRATCH, otherwise }, &GetValue { term, other }) => {
            TryUnify { saved, term, other, otherwise }
        }
        (&Move(moves), &Call { marks, callee, .. }) => Call { marks, callee, moves },
        (&Move(moves), &Execute { marks, callee, .. }) => Execute { marks, callee, moves },
        (&Move(moves), &Loop { start, .. }) => Loop { start, moves },
        (&Load(loads), &LoadExecute { marks, callee, .. }) => LoadExecute { marks, callee, loads },
        (&Allocate { size, saves }, &Call { marks, callee, .. }) => {
            AllocateCall { marks, size, saves, callee }
        }
        (&Load(loads), &Cut { level, .. }) => Cut { level, loads },
        (&GetValue { term, other }, Proceed) => UnifyProceed { term, other },
        (&GetConstant { term, value }, Proceed) => MatchProceed { term, value },
        _ => return None,
    })
}
