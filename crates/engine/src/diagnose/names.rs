//! Names that are nearly the same, and how names are shown.

use crate::machine::Machine;
use crate::term::{Atom, Cell};
use crate::text::{WriteOptions, write_term};

/// The candidate that `name` is most likely a misspelling of; the first among equals.
pub(super) fn nearest<'a, T>(
    name: &str,
    candidates: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<(&'a str, T)> {
    let plain = |text: &str| text.to_lowercase().replace(['_', ' '], "");
    let own = Some(name).filter(|name| name.len() <= 64).map(plain)?;
    let most = [0, 0, 0, 1, 1, 1, 1].get(own.chars().count()).copied().unwrap_or(2);
    let scored = candidates.into_iter().filter_map(|(other, value)| {
        let is_close = other != name && other.len().abs_diff(name.len()) <= 3;
        let distance = is_close.then(|| strsim::osa_distance(&own, &plain(other)))?;
        (distance <= most).then_some((distance, (other, value)))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, found)| found)
}

pub(super) fn with_small_initial(name: &str) -> String {
    let mut rest = name.chars();
    rest.next().into_iter().flat_map(char::to_lowercase).chain(rest).collect()
}

/// `1 argument`, `2 arguments`.
pub(super) fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

/// `` `A`, `B` and `C` ``, or the first few of many.
pub(super) fn listed(names: &[&str]) -> String {
    let mut quoted: Vec<_> = names.iter().take(5).map(|name| format!("`{name}`")).collect();
    let last = if names.len() > 5 { Some("others".into()) } else { quoted.pop() };
    let rest = Some(quoted.join(", ")).filter(|rest| !rest.is_empty());
    rest.into_iter().chain(last).collect::<Vec<_>>().join(" and ")
}

/// A term as it would be typed, cut short if it is long. Its variables are all `_`.
pub(super) fn show(machine: &mut Machine, term: Cell) -> String {
    let variables = machine.heap.variables(term).into_iter().take(200);
    let options = WriteOptions {
        max_length: Some(160),
        max_depth: 24,
        spacing: true,
        variable_names: variables.map(|variable| (variable, "_".into())).collect(),
        ..WriteOptions::writeq()
    };
    write_term(&mut machine.heap, &machine.database.operators, term, &options)
        .unwrap_or_else(|_| "...".into())
}

/// `name/arity`.
pub(super) fn indicator(machine: &mut Machine, name: Atom, arity: usize) -> String {
    format!("{}/{arity}", show(machine, Cell::atom(name)))
}
