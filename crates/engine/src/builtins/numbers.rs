//! Predicates about arithmetic.

use crate::arith::{FUNCTIONS, Random};
use crate::machine::{Arguments, Builtin, Machine};
use crate::term::{Cell, Exception, Outcome};
use std::hash::BuildHasher;

pub(super) static NUMBERS: &[Builtin] = &[
    Builtin::new(
        "set_random(+Option)",
        "With seed(Seed), makes the random numbers repeat; seed(random) ends that.",
        set_random,
    ),
    Builtin::new("$functions(-Indicators)", "", |machine, &[list, ..]| {
        let heap = &mut machine.heap;
        let indicator = |function: &crate::arith::Function| {
            let name = heap.atoms.intern(function.name);
            heap.indicator(name, function.arity)
        };
        let indicators: Vec<Cell> = FUNCTIONS.iter().map(indicator).collect();
        let indicators = heap.list(&indicators);
        Ok(heap.unify(list, indicators))
    }),
];

fn set_random(machine: &mut Machine, &[option, ..]: &Arguments) -> Outcome<bool> {
    let heap = &mut machine.heap;
    let seed = match heap.spelled(option) {
        Some(("seed", arguments)) if arguments.len() == 1 => arguments[0],
        Some((_, arguments)) if arguments.len() == 1 => {
            return Err(Exception::domain("random_option", option));
        }
        _ => return Err(Exception::expected("random_option", option)),
    };
    machine.arithmetic.random = match (seed.as_small(), &*heap.atomic_text(seed, "seed")?) {
        (Some(seed), _) => Random::seeded(seed as u64),
        (_, "random") => Random::default(),
        (_, text) => Random::seeded(rustc_hash::FxBuildHasher.hash_one(text)),
    };
    Ok(true)
}
