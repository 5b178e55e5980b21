//! Global variables.
//!
//! Lasting values are kept off the heap. The heap has a tree of `call(Name, Version, Value, Even,
//! Odd)`, which branches on one bit of the name after another. It holds the values of `b_setval/2`,
//! and lasting ones that have been read, so that reading again copies nothing. An entry there
//! counts only while the lasting value has the same version.

use crate::machine::{Arguments, Builtin, Machine, root};
use crate::term::{Atom, Attributes, Cell, Exception, Heap, Outcome, Stored};
use std::sync::Arc;

pub(super) static GLOBALS: &[Builtin] = &[
    Builtin::new(
        "nb_setval(+Name, +Value)",
        "Gives a global variable a copy of Value, which survives backtracking.",
        nb_setval,
    ),
    Builtin::new("nb_linkval(+Name, +Value)", "The same as nb_setval/2.", nb_setval),
    Builtin::new(
        "b_setval(+Name, +Value)",
        "Gives a global variable Value until backtracking undoes it.",
        |machine, &[name, value, ..]| {
            remember(machine, machine.heap.expect_atom(name)?, value);
            Ok(true)
        },
    ),
    Builtin::new("nb_getval(+Name, -Value)", "Value is that of a global variable.", getval),
    Builtin::new("b_getval(+Name, -Value)", "The same as nb_getval/2.", getval),
    Builtin::new("nb_delete(+Name)", "Removes a global variable.", |machine, &[name, ..]| {
        let name = machine.heap.expect_atom(name)?;
        replace(machine, name, None);
        if let Ok(address) = entry(&machine.heap, name) {
            machine.heap.assign(address + 1, Cell::NIL);
        }
        Ok(true)
    }),
    Builtin::new("$global_names(-Names)", "", names),
];

fn version(machine: &Machine, name: Atom) -> Cell {
    Cell::count(machine.database.globals.get(&name).map_or(0, |(_, version)| *version))
}

/// The address of the arguments of the heap's entry for `name`, or else of the cell for a new one.
fn entry(heap: &Heap, name: Atom) -> Result<usize, usize> {
    let (mut place, mut bits) = (root::GLOBALS, name.0 as usize);
    while heap.cells[place] != Cell::NIL {
        let address = heap.cells[place].address() + 1;
        if heap.cells[address] == Cell::atom(name) {
            return Ok(address);
        }
        (place, bits) = (address + 3 + bits % 2, bits / 2);
    }
    Err(place)
}

fn remember(machine: &mut Machine, name: Atom, value: Cell) {
    let (version, heap) = (version(machine, name), &mut machine.heap);
    match entry(heap, name) {
        Ok(address) => {
            heap.assign(address + 1, version);
            heap.assign(address + 2, value);
        }
        Err(place) => {
            let parts = [Cell::atom(name), version, value, Cell::NIL, Cell::NIL];
            let new = heap.compound(Atom::CALL, &parts);
            heap.assign(place, new);
        }
    }
}

fn replace(machine: &mut Machine, name: Atom, value: Option<Stored>) {
    let database = &mut machine.database;
    database.stored_bytes += value.as_ref().map_or(0, Stored::bytes);
    database.global_versions += 1;
    let globals = Arc::make_mut(&mut database.globals);
    let old = match value {
        Some(value) => globals.insert(name, (value, database.global_versions)),
        None => globals.remove(&name),
    };
    database.stored_bytes -= old.map_or(0, |(value, _)| value.bytes());
}

fn nb_setval(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Outcome<bool> {
    machine.heap.reserve_copy(value)?;
    let (name, value) =
        (machine.heap.expect_atom(name)?, machine.heap.store(value, Attributes::Keep));
    let old = machine.database.globals.get(&name).map_or(0, |(value, _)| value.bytes());
    if value.bytes() > old {
        machine.memory.reserve_in(&machine.database, value.bytes() - old)?;
    }
    replace(machine, name, Some(value));
    Ok(true)
}

fn getval(machine: &mut Machine, &[key, value, ..]: &Arguments) -> Outcome<bool> {
    let name = machine.heap.expect_atom(key)?;
    if let Ok(address) = entry(&machine.heap, name)
        && machine.heap.cells[address + 1] == version(machine, name)
    {
        return Ok(machine.heap.unify(value, machine.heap.cells[address + 2]));
    }
    let (stored, _) =
        machine.database.globals.get(&name).ok_or_else(|| Exception::existence("variable", key))?;
    let loaded = machine.heap.load(&stored.0);
    if !loaded.is_immediate() {
        remember(machine, name, loaded);
    }
    Ok(machine.heap.unify(value, loaded))
}

fn names(machine: &mut Machine, &[list, ..]: &Arguments) -> Outcome<bool> {
    let mut names: Vec<Cell> = machine.database.globals.keys().copied().map(Cell::atom).collect();
    let mut work = vec![machine.heap.cells[root::GLOBALS]];
    while let Some(entry) = work.pop() {
        if let Some([name, own, _, even, odd]) = machine.heap.arguments(entry, Atom::CALL) {
            names.extend((own == version(machine, name.name())).then_some(name));
            work.extend([even, odd]);
        }
    }
    let names = machine.heap.list(&names);
    Ok(machine.heap.unify(list, names))
}
