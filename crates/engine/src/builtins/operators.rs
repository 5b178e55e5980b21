//! What changes the syntax: operators and the conversion of characters.

use crate::machine::{Arguments, Builtin, Machine};
use crate::term::{Atom, Cell, Exception, Heap, Outcome};
use prolog_rs_parser::{Fixity, Operator, Specifier};
use std::sync::Arc;

pub(super) static OPERATORS: &[Builtin] = &[
    Builtin::new(
        "op(+Priority, +Type, +Names)",
        "Makes each name an operator, or an ordinary atom again if Priority is 0.",
        op,
    ),
    Builtin::new(
        "char_conversion(+From, +To)",
        "Has From read as To outside quotes, while the flag char_conversion is on.",
        char_conversion,
    ),
    Builtin::new("$current_op(?Priority, ?Type, ?Name, -Matches)", "", matching_operators),
    Builtin::new("$current_char_conversion(?From, ?To, -Matches)", "", matching_conversions),
];

pub(super) fn expect_priority(heap: &Heap, term: Cell) -> Outcome<u16> {
    match heap.expect_integer(term)? {
        priority @ 0..=1200 => Ok(priority as u16),
        _ => Err(Exception::domain("operator_priority", term)),
    }
}

fn expect_specifier(heap: &Heap, term: Cell) -> Outcome<Specifier> {
    let name = heap.atoms.text(heap.expect_atom(term)?);
    Specifier::from_name(name).ok_or_else(|| Exception::domain("operator_specifier", term))
}

/// Operators are the same in every module, so a module before a name means nothing.
fn unqualified(heap: &Heap, term: Cell) -> Cell {
    match heap.arguments(term, Atom::COLON) {
        Some([module, name]) if module.as_atom().is_some() && !heap.is_iso() => name,
        _ => term,
    }
}

fn op(machine: &mut Machine, &[priority, specifier, names, ..]: &Arguments) -> Outcome<bool> {
    let Machine { heap, database, .. } = machine;
    let names = unqualified(heap, names);
    let is_name = names.as_atom().is_some() && (names != Cell::NIL || heap.is_iso());
    let operator = Operator {
        priority: expect_priority(heap, priority)?,
        specifier: expect_specifier(heap, specifier)?,
    };
    let names = if is_name { vec![names] } else { heap.expect_items(names)? };
    let names = names.into_iter().map(|name| heap.expect_atom(unqualified(heap, name)));
    let names = names.collect::<Outcome<Vec<Atom>>>()?;
    let fixity = operator.specifier.fixity();
    let rival = match fixity {
        Fixity::Infix if operator.priority > 0 => Some(Fixity::Postfix),
        Fixity::Postfix if operator.priority > 0 => Some(Fixity::Infix),
        _ => None,
    };
    for &name in &names {
        let has_rival =
            rival.and_then(|rival| database.operators.get(heap.atoms.text(name), rival));
        let action = match name {
            Atom::COMMA => "modify",
            Atom::BAR if fixity != Fixity::Infix || (1..=1000).contains(&operator.priority) => {
                "create"
            }
            Atom::NIL | Atom::CURLY if heap.is_iso() => "create",
            _ if has_rival.is_some() && heap.is_iso() => "create",
            _ => continue,
        };
        return Err(Exception::permission(action, "operator", Cell::atom(name)));
    }
    for name in names {
        let name = heap.atoms.text(name);
        if !database.operators.contains(name) && operator.priority > 0 {
            database.flags.bytes += name.len() + 64;
        }
        if database.operators.get(name, fixity).is_some() || operator.priority > 0 {
            Arc::make_mut(&mut database.operators).define(name, operator);
        }
    }
    Ok(true)
}

fn matching_operators(machine: &mut Machine, arguments: &Arguments) -> Outcome<bool> {
    let (Machine { heap, database, .. }, &[priority, specifier, name, result, ..]) =
        (machine, arguments);
    let level = heap.optional(priority, expect_priority).map_err(|error| match heap.is_iso() {
        true => Exception::domain("operator_priority", priority),
        false => error,
    })?;
    let kind = heap.optional(specifier, expect_specifier).map_err(|error| match heap.is_iso() {
        true => Exception::domain("operator_specifier", specifier),
        false => error,
    })?;
    let name = unqualified(heap, name);
    let wanted = heap.optional(name, Heap::expect_atom)?.map(|name| heap.atoms.shared_text(name));
    let mut found = Vec::new();
    for (text, operator) in database.operators.iter() {
        heap.meter.spend(4);
        if wanted.as_deref().is_none_or(|wanted| wanted == text)
            && level.is_none_or(|level| level == operator.priority)
            && kind.is_none_or(|kind| kind == operator.specifier)
        {
            let priority = Cell::count(operator.priority.into());
            let parts = [priority, heap.atom(operator.specifier.name()), heap.atom(text)];
            found.push(heap.build("op", &parts));
        }
    }
    let pair = [heap.build("op", &[priority, specifier, name]), heap.list(&found)];
    let pair = heap.compound(Atom::MINUS, &pair);
    Ok(heap.unify(result, pair))
}

fn expect_character(heap: &Heap, term: Cell) -> Outcome<char> {
    let code = Heap::as_code(term).filter(|_| !heap.is_iso());
    heap.as_char(term).or(code).ok_or_else(|| Exception::expected("character", term))
}

fn char_conversion(machine: &mut Machine, &[from, to, ..]: &Arguments) -> Outcome<bool> {
    let heap = &machine.heap;
    let [from, to] = [from, to].map(|term| match expect_character(heap, term) {
        Err(_) if heap.is_iso() && !term.is_variable() => {
            Err(Exception::representation("character"))
        }
        outcome => outcome,
    });
    machine.database.flags.conversions.insert(from?, to?);
    Ok(true)
}

fn matching_conversions(machine: &mut Machine, arguments: &Arguments) -> Outcome<bool> {
    let (Machine { heap, database, .. }, &[from, to, result, ..]) = (machine, arguments);
    let (from, to) = (heap.optional(from, expect_character)?, heap.optional(to, expect_character)?);
    let conversions = &database.flags.conversions;
    let others = conversions.keys().copied().filter(|&c| c > '\u{ff}');
    let sources: Vec<char> =
        from.map_or_else(|| ('\0'..='\u{ff}').chain(others).collect(), |c| vec![c]);
    let mut found = Vec::new();
    for source in sources {
        let target = conversions.get(&source).copied().unwrap_or(source);
        if to.is_none_or(|to| to == target) {
            let pair = [source, target].map(|c| Cell::atom(heap.atoms.character(c)));
            found.push(heap.compound(Atom::MINUS, &pair));
        }
    }
    let found = heap.list(&found);
    Ok(heap.unify(result, found))
}
