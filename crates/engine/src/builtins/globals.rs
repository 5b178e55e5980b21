//! Global variables.
//!
//! Lasting values are kept off the heap. The heap has a list of `call(Name, Version, Value)` with
//! the values of `b_setval/2`, and with lasting ones that have been read, so that reading again
//! copies nothing. An entry there counts only while the lasting value has the same version.

use crate::machine::{Arguments, Builtin, Machine, root};
use crate::term::{Atom, Attributes, Cell, Exception, Outcome, Stored};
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
        entry(machine, name).inspect(|&address| machine.heap.assign(address + 1, Cell::NIL));
        Ok(true)
    }),
    Builtin::new("$global_names(-Names)", "", names),
];

fn version(machine: &Machine, name: Atom) -> Cell {
    Cell::count(machine.database.globals.get(&name).map_or(0, |(_, version)| *version))
}

/// The address of the arguments of the heap's entry for `name`.
fn entry(machine: &mut Machine, name: Atom) -> Option<usize> {
    let (heap, mut passed) = (&machine.heap, 0);
    let entries = heap.elements(heap.cells[root::GLOBALS]).inspect(|_| passed += 4);
    let found = entries
        .map(|entry| entry.address() + 1)
        .find(|&address| heap.cells[address] == Cell::atom(name));
    machine.heap.meter.spend(passed);
    found
}

fn remember(machine: &mut Machine, name: Atom, value: Cell) {
    let (version, found) = (version(machine, name), entry(machine, name));
    let heap = &mut machine.heap;
    if let Some(address) = found {
        heap.assign(address + 1, version);
        return heap.assign(address + 2, value);
    }
    let entry = heap.compound(Atom::CALL, &[Cell::atom(name), version, value]);
    let entries = heap.pair(entry, heap.cells[root::GLOBALS]);
    heap.assign(root::GLOBALS, entries);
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
        machine.reserve_database(value.bytes() - old)?;
    }
    replace(machine, name, Some(value));
    Ok(true)
}

fn getval(machine: &mut Machine, &[key, value, ..]: &Arguments) -> Outcome<bool> {
    let name = machine.heap.expect_atom(key)?;
    if let Some(address) = entry(machine, name)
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
    let heap = &machine.heap;
    let entries = heap
        .elements(heap.cells[root::GLOBALS])
        .filter_map(|entry| heap.arguments(entry, Atom::CALL));
    let passing = entries
        .filter(|[name, own, _]| *own == version(machine, name.name()))
        .map(|[name, ..]| name);
    let names: Vec<Cell> =
        passing.chain(machine.database.globals.keys().map(|name| Cell::atom(*name))).collect();
    let names = machine.heap.list(&names);
    Ok(machine.heap.unify(list, names))
}
