//! What a query may use.

use crate::Interrupt;
use crate::runtime::Budget;
use std::time::Duration;

/// Bounds on a query, or on consulting a text. Only memory is limited by default, to 1 GiB.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits(pub(super) Budget);

impl Limits {
    /// No limits beyond those of the engine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the query after this many steps. A step is a call, a retry, or a like amount of work in
    /// a built-in. Counts repeat from run to run, but may change between versions.
    pub fn steps(self, steps: u64) -> Self {
        Self(Budget { steps: Some(steps), ..self.0 })
    }

    /// Ends the query once it has run for this long. The time between its answers does not count.
    pub fn time(self, time: Duration) -> Self {
        Self(Budget { time: Some(time), ..self.0 })
    }

    /// Raises `resource_error(memory)` when the engine and the query together need more bytes.
    pub fn memory(self, bytes: usize) -> Self {
        Self(Budget { memory: Some(bytes), ..self.0 })
    }

    /// Ends the query when `interrupt` is triggered.
    pub fn interrupt(self, interrupt: &Interrupt) -> Self {
        Self(Budget { interrupt: Some(interrupt.clone()), ..self.0 })
    }

    /// These limits, and those of `base` where these set none.
    pub(super) fn over(self, base: Budget) -> Budget {
        let Budget { steps, time, memory, interrupt } = self.0;
        Budget {
            steps: steps.or(base.steps),
            time: time.or(base.time),
            memory: memory.or(base.memory),
            interrupt: interrupt.or(base.interrupt),
        }
    }
}
