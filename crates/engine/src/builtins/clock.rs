//! The time of day.

use crate::machine::{Arguments, Builtin, Machine};
use crate::term::Outcome;
use std::time::UNIX_EPOCH;

pub(super) static CLOCK: &[Builtin] =
    &[Builtin::new("get_time(-Stamp)", "Stamp is the time now, in seconds since 1970.", get_time)];

fn get_time(machine: &mut Machine, arguments: &Arguments) -> Outcome<bool> {
    let now = machine.heap.float(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64());
    Ok(machine.heap.unify(arguments[0], now))
}
