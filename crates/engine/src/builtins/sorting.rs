//! Sorting by the standard order of terms. Every sort is stable.

use crate::database::key_of;
use crate::machine::{Arguments, Builtin, Machine};
use crate::term::{Atom, Cell, Exception, Heap, Outcome, View};

pub(super) static SORTING: &[Builtin] = &[
    Builtin::new(
        "sort(+List, -Sorted)",
        "Sorts a list and removes duplicates.",
        |machine, &[list, sorted, ..]| {
            sort(&mut machine.heap, list, sorted, Order::UNIQUE, |_, item| Ok(item))
        },
    ),
    Builtin::new(
        "msort(+List, -Sorted)",
        "Sorts a list and keeps duplicates.",
        |machine, &[list, sorted, ..]| {
            sort(&mut machine.heap, list, sorted, Order::ALL, |_, item| Ok(item))
        },
    ),
    Builtin::new(
        "keysort(+Pairs, -Sorted)",
        "Sorts Key-Value pairs by their keys, and keeps duplicates in order.",
        keysort,
    ),
    Builtin::new(
        "sort(+Key, +Order, +List, -Sorted)",
        "Sorts by argument Key, or 0 for all; @< and @> remove duplicates, @=< and @>= do not.",
        sort_by,
    ),
];

#[derive(Clone, Copy)]
struct Order {
    is_descending: bool,
    is_unique: bool,
}

impl Order {
    const UNIQUE: Self = Self { is_descending: false, is_unique: true };
    const ALL: Self = Self { is_descending: false, is_unique: false };
}

fn pair_key(heap: &mut Heap, pair: Cell) -> Outcome<Cell> {
    heap.arguments::<2>(pair, Atom::MINUS)
        .map(|[key, _]| key)
        .ok_or_else(|| Exception::expected("pair", pair))
}

fn keysort(machine: &mut Machine, &[list, sorted, ..]: &Arguments) -> Outcome<bool> {
    let heap = &mut machine.heap;
    if heap.is_iso() {
        let length = heap.skip_list(sorted).0;
        for given in heap
            .elements(sorted)
            .take(length)
            .filter(|item| !item.is_variable())
            .collect::<Vec<_>>()
        {
            pair_key(heap, given)?;
        }
    }
    sort(heap, list, sorted, Order::ALL, pair_key)
}

fn sort_by(machine: &mut Machine, &[key, order, list, sorted, ..]: &Arguments) -> Outcome<bool> {
    let heap = &mut machine.heap;
    let path = if heap.arguments::<2>(key, Atom::DOT).is_some() {
        heap.expect_list(key)?
    } else {
        vec![key]
    };
    let path =
        path.into_iter().map(|step| heap.expect_natural(step)).collect::<Outcome<Vec<usize>>>()?;
    let name = heap.atoms.text(heap.expect_atom(order)?);
    let order = match name.strip_prefix('@').unwrap_or(name) {
        name @ ("<" | "=<" | ">" | ">=") => {
            Order { is_descending: name.starts_with('>'), is_unique: name.len() == 1 }
        }
        _ => return Err(Exception::domain("order", order)),
    };
    sort(heap, list, sorted, order, |heap, item| {
        path.iter().filter(|&&step| step > 0).try_fold(item, |term, &step| match heap.view(term) {
            View::Compound(_, arguments) if step <= arguments.len() => {
                Ok(heap.at(arguments.start + step - 1))
            }
            View::Compound(..) => {
                let kind = heap.atom("argument");
                Err(crate::term::Raised::Formal(
                    heap.build("existence_error", &[kind, Cell::count(step), term]),
                )
                .into())
            }
            _ => Err(Exception::expected("compound", term)),
        })
    })
}

fn sort(
    heap: &mut Heap,
    list: Cell,
    sorted: Cell,
    order: Order,
    key: impl Fn(&mut Heap, Cell) -> Outcome<Cell>,
) -> Outcome<bool> {
    let items = heap.expect_list(list)?;
    heap.expect_list_result(sorted)?;
    heap.reserve(items.len() * 6)?;
    let mut entries = Vec::with_capacity(items.len());
    for item in items {
        entries.push(Entry { lead: 0, key: key(heap, item)?, item });
    }
    let is_settled_by_leads =
        find_leads(heap, &mut entries, order.is_descending) && entries.len() < 1 << 17;
    if is_settled_by_leads {
        heap.meter.spend(entries.len() * 8);
        entries.sort_by_key(|entry| entry.lead);
    } else {
        entries = merge_sort(entries, |a, b| {
            heap.meter.charge(1)?;
            let (first, second) = if order.is_descending { (b, a) } else { (a, b) };
            Ok(a.lead.cmp(&b.lead).then_with(|| heap.compare(first.key, second.key)).is_le())
        })?;
    }
    if order.is_unique {
        entries.dedup_by(|a, b| a.lead == b.lead && heap.identical(a.key, b.key));
    }
    let result = heap.list_ending(entries.iter().map(|entry| entry.item), Cell::NIL);
    Ok(heap.unify(sorted, result))
}

#[derive(Clone, Copy)]
struct Entry {
    /// Entries whose leads differ are in the order of their leads.
    lead: i64,
    key: Cell,
    item: Cell,
}

/// Most lists hold keys of one shape that start with an integer, such as `N` or `N-Item`. If so,
/// that integer becomes the lead. Returns whether it is the whole key.
fn find_leads(heap: &Heap, entries: &mut [Entry], is_descending: bool) -> bool {
    let shape = |key: Cell| key_of(&heap.cells, key).filter(|_| key.is_compound());
    let common = entries.first().and_then(|first| shape(first.key));
    let lead = |key: Cell| match heap.view(key) {
        View::Compound(_, mut arguments) if shape(key) == common => {
            heap.at(arguments.next()?).as_small()
        }
        _ => key.as_small().filter(|_| common.is_none()),
    };
    let is_uniform = entries.iter().all(|entry| lead(entry.key).is_some());
    for entry in entries.iter_mut().filter(|_| is_uniform) {
        entry.lead = lead(entry.key).unwrap_or(0) * if is_descending { -1 } else { 1 };
    }
    is_uniform && common.is_none()
}

/// The standard library's sort cannot be stopped at a limit, and may panic on cyclic terms, which
/// have no total order.
fn merge_sort(
    mut from: Vec<Entry>,
    mut in_order: impl FnMut(&Entry, &Entry) -> Outcome<bool>,
) -> Outcome<Vec<Entry>> {
    let (mut to, mut width) = (Vec::with_capacity(from.len()), 1);
    while width < from.len() {
        to.clear();
        for run in from.chunks(2 * width) {
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            let is_sorted =
                width > 4 && !right.is_empty() && in_order(&left[width - 1], &right[0])?;
            while !is_sorted && let ([a, ..], [b, ..]) = (left, right) {
                let takes_left = in_order(a, b)?;
                to.push(if takes_left { *a } else { *b });
                (left, right) =
                    (&left[usize::from(takes_left)..], &right[usize::from(!takes_left)..]);
            }
            to.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut from, &mut to);
        width *= 2;
    }
    Ok(from)
}
