//! Attributed variables. Their attributes are a chain `att(Module, Value, More)` that ends in `[]`.

use crate::machine::{Arguments, Builtin, Machine};
use crate::term::{Cell, Exception, Outcome, Tag};

pub(super) static ATTRIBUTES: &[Builtin] = &[
    Builtin::new("attvar(@Term)", "Term is a variable with attributes.", |_, [term, ..]| {
        Ok(term.tag() == Tag::Attributed)
    }),
    Builtin::new(
        "get_attrs(+Variable, -Attributes)",
        "Attributes is the variable's chain of att/3 terms.",
        |machine, &[variable, chain, ..]| {
            Ok(variable.tag() == Tag::Attributed
                && machine.heap.unify(chain, machine.heap.cells[variable.address() + 1]))
        },
    ),
    Builtin::new(
        "put_attrs(+Variable, +Attributes)",
        "Replaces all the attributes of a variable.",
        put_attrs,
    ),
];

fn put_attrs(machine: &mut Machine, &[variable, chain, ..]: &Arguments) -> Outcome<bool> {
    let heap = &mut machine.heap;
    match (variable.tag(), chain) {
        (Tag::Variable, Cell::NIL) => {}
        (Tag::Variable, _) => {
            let attributed = heap.attributed(chain);
            heap.bind(variable, attributed);
        }
        (Tag::Attributed, Cell::NIL) => {
            let plain = heap.variable();
            heap.assign(variable.address(), plain);
        }
        (Tag::Attributed, _) => heap.assign(variable.address() + 1, chain),
        _ => return Err(Exception::uninstantiation(variable)),
    }
    Ok(true)
}
