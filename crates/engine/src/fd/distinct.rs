//! Constraints that keep variables apart: `all_different/1`, `all_distinct/1` and `circuit/1`.

use super::domain::Domain;
use super::integer::Int;
use super::solver::Solver;
use super::{FAIL, Step, require};
use crate::term::Cell;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::ops::Range;

/// Takes the value that one of the variables has got from all the others.
pub(super) fn exclude(
    solver: &mut Solver,
    variables: Range<usize>,
    value: Cell,
    number: &Int,
) -> Step {
    solver.heap.meter.spend(variables.len() * 2);
    let mut holders = 0;
    for address in variables {
        let term = solver.heap.at(address);
        if term.is_variable() {
            solver.remove(term, number)?;
        } else {
            holders += usize::from(solver.heap.identical(term, value));
        }
    }
    require(holders <= 1)
}

/// Runs when it is posted and when two variables become one; after that [`exclude`] does the work.
pub(super) fn different(solver: &mut Solver, variables: Range<usize>, _: Cell) -> Step<bool> {
    let (mut open, mut values) = (FxHashSet::default(), Vec::new());
    for term in variables.clone().map(|address| solver.heap.at(address)) {
        match solver.known(term)? {
            Some(value) => values.push(value),
            None => require(open.insert(term))?,
        }
    }
    let (count, taken) = (values.len() as i64, values.into_iter().collect::<Domain>());
    require(taken.size() == count.into())?;
    let free = taken.complement();
    for term in open.into_iter().filter(|_| count > 0) {
        solver.heap.meter.charge(1)?;
        solver.intersect(term, &free)?;
    }
    Ok(false)
}

const NOBODY: usize = usize::MAX;

/// Gives each variable one of its `choices` for itself, and returns the owner of each value.
fn matching(solver: &mut Solver, choices: &[Vec<usize>], values: usize) -> Step<Vec<usize>> {
    let (mut owners, mut owned) = (vec![NOBODY; values], vec![NOBODY; choices.len()]);
    // For each value, the search that last reached it and the variable that it came from.
    let (mut reached, mut queue) = (vec![(NOBODY, NOBODY); values], Vec::new());
    for start in 0..choices.len() {
        queue.clear();
        queue.push(start);
        let mut position = 0;
        let mut value = 'search: loop {
            let variable = *queue.get(position).ok_or(FAIL)?;
            position += 1;
            solver.heap.meter.charge(choices[variable].len() as u64 / 16)?;
            for &value in &choices[variable] {
                if reached[value].0 != start {
                    reached[value] = (start, variable);
                    if owners[value] == NOBODY {
                        break 'search value;
                    }
                    queue.push(owners[value]);
                }
            }
        };
        while value != NOBODY {
            owners[value] = reached[value].1;
            value = std::mem::replace(&mut owned[owners[value]], value);
        }
    }
    Ok(owners)
}

/// Removes each value that is in no solution, on top of `different`. In a matching, a variable can
/// take another's value exactly if that one can move on, step by step, to a free value or to the
/// value that the first gives up.
pub(super) fn distinct(solver: &mut Solver, variables: Range<usize>, _: Cell) -> Step<bool> {
    let open: Vec<Cell> = variables
        .map(|address| solver.heap.at(address))
        .filter(|term| term.is_variable())
        .collect();
    // A variable with a value for everyone is never short of one, and stays out of the matching.
    let (mut tight, mut loose, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    let (mut values, mut edges) = (IndexSet::<Int, FxBuildHasher>::default(), 0);
    for &term in &open {
        if solver.size(term)? >= Int::Small(open.len() as i64) {
            loose.push(term);
            continue;
        }
        let domain = solver.domain(term)?;
        let numbers = domain.values().take(open.len()).map(|value| values.insert_full(value).0);
        let numbers: Vec<usize> = numbers.collect();
        edges += numbers.len();
        solver.heap.meter.charge(numbers.len() as u64 / 4)?;
        if tight.len() % 64 == 63 {
            solver.heap.reserve(edges + values.len() * 6)?;
        }
        choices.push(numbers);
        tight.push(term);
    }
    let owners = matching(solver, &choices, values.len())?;
    // Row by row, whom each variable can displace. The column after the last is any free value.
    let (free, width) = (tight.len(), tight.len() / 64 + 1);
    solver.heap.reserve(free * width)?;
    let mut reach = vec![0_u64; free * width];
    let has =
        |reach: &[u64], from: usize, to: usize| reach[from * width + to / 64] >> (to % 64) & 1 == 1;
    for (from, numbers) in choices.iter().enumerate() {
        for to in numbers.iter().map(|&value| owners[value].min(free)) {
            reach[from * width + to / 64] |= 1 << (to % 64);
        }
    }
    for via in 0..free {
        solver.heap.meter.charge((free * width / 32) as u64)?;
        for from in 0..free {
            if has(&reach, from, via) {
                (0..width).for_each(|word| reach[from * width + word] |= reach[via * width + word]);
            }
        }
    }
    let is_bound = |value: usize| owners[value] != NOBODY && !has(&reach, owners[value], free);
    for (variable, numbers) in choices.iter().enumerate() {
        solver.heap.meter.charge(1)?;
        for &value in numbers {
            if is_bound(value) && !has(&reach, owners[value], variable) {
                solver.remove(tight[variable], &values[value])?;
            }
        }
    }
    for value in (0..values.len()).filter(|&value| is_bound(value)) {
        solver.heap.meter.charge(loose.len() as u64 / 4)?;
        loose.iter().try_for_each(|&term| solver.remove(term, &values[value]))?;
    }
    Ok(open.len() <= 1)
}

/// Keeps each path of known successors from closing before it has visited every node.
pub(super) fn circuit(solver: &mut Solver, variables: Range<usize>, _: Cell) -> Step<bool> {
    let count = variables.len();
    let successor = |address| {
        let node = usize::try_from(solver.heap.at(address).as_small()? - 1).ok()?;
        (node < count).then_some(node)
    };
    let successors: Vec<Option<usize>> = variables.clone().map(successor).collect();
    let mut is_entered = vec![false; count];
    for &node in successors.iter().flatten() {
        require(!std::mem::replace(&mut is_entered[node], true))?;
    }
    let path = |start| std::iter::successors(Some(start), |&node: &usize| successors[node]);
    let mut visited = 0;
    for start in (0..count).filter(|&node| !is_entered[node]) {
        let (steps, end) = path(start).enumerate().last().ok_or(FAIL)?;
        visited += steps + 1;
        if steps + 1 < count {
            solver.remove(solver.heap.at(variables.start + end), &Int::Small(start as i64 + 1))?;
        }
    }
    // A node that is on no path is on a cycle.
    let is_tour = || path(0).skip(1).take(count).position(|node| node == 0) == Some(count - 1);
    require(visited == count || is_tour()).map(|()| false)
}
