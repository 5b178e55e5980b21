//! The classes of characters behind `char_type/2` and `code_type/2`.

use crate::machine::{Arguments, Builtin, Machine};
use crate::term::{Cell, Exception, Heap, Outcome, Tag};
use prolog_rs_parser::characters::{is_alphanumeric, is_symbol, starts_name, starts_variable};

pub(super) static CHARACTERS: &[Builtin] = &[
    Builtin::new("$character_type(+Character, +Type, +Form)", "", character_type),
    Builtin::new("$next_of_type(+From, +Type, +Form, -Character, -Next)", "", next_of_type),
];

/// The upper case of `c`, if that is one character.
pub(super) fn upper(c: char) -> char {
    if c.is_ascii() { c.to_ascii_uppercase() } else { only(c.to_uppercase()).unwrap_or(c) }
}

/// The lower case of `c`, if that is one character.
pub(super) fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { only(c.to_lowercase()).unwrap_or(c) }
}

fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.next().is_none())
}

/// As in C, a space that forbids a line break is not white space.
fn is_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_graphic(c: char) -> bool {
    !c.is_control() && !is_space(c)
}

/// The character at the same position in `to` as `c` has in `from`.
fn partner(c: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.find(c)?)
}

type Mapping = fn(char) -> Option<char>;

#[derive(Clone, Copy)]
enum Class {
    Test(fn(char) -> bool),
    /// Digits in this radix; the argument is the weight.
    Digit(u32, Cell),
    /// The argument is another character: the mappings to it and from it.
    Related(Mapping, Mapping, Cell),
}

fn class(heap: &Heap, term: Cell) -> Outcome<Class> {
    use Class::{Digit, Related, Test};
    let unknown = || Exception::expected("char_type", term);
    let (name, arguments) = heap.parts(term).filter(|(_, a)| a.len() < 2).ok_or_else(unknown)?;
    let as_lower: Mapping = |c| c.is_uppercase().then(|| lower(c));
    let as_upper: Mapping = |c| c.is_lowercase().then(|| upper(c));
    Ok(match (heap.atoms.text(name), arguments.map(|address| heap.at(address)).next()) {
        ("alnum", None) => Test(|c| c.is_alphabetic() || c.is_ascii_digit()),
        ("alpha", None) => Test(char::is_alphabetic),
        ("csym", None) => Test(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_'),
        ("csymf", None) => Test(|c| c.is_alphabetic() || c == '_'),
        ("prolog_var_start", None) => Test(starts_variable),
        ("prolog_atom_start", None) => Test(starts_name),
        ("prolog_identifier_continue", None) => Test(is_alphanumeric),
        ("prolog_symbol", None) => Test(is_symbol),
        ("ascii", None) => Test(|c| c.is_ascii()),
        ("white", None) => Test(|c| c == ' ' || c == '\t'),
        ("cntrl", None) => Test(char::is_control),
        ("digit" | "decimal", None) => Test(|c| c.is_ascii_digit()),
        ("space", None) => Test(is_space),
        ("print", None) => Test(|c| !c.is_control()),
        ("graph", None) => Test(is_graphic),
        ("lower", None) => Test(char::is_lowercase),
        ("upper", None) => Test(char::is_uppercase),
        ("punct", None) => Test(|c| is_graphic(c) && !c.is_alphabetic() && !c.is_ascii_digit()),
        ("end_of_file", None) => Test(|_| false),
        ("end_of_line", None) => Test(|c| ('\n'..='\r').contains(&c)),
        ("newline", None) => Test(|c| c == '\n'),
        ("period", None) => Test(|c| ".!?".contains(c)),
        ("quote", None) => Test(|c| "'\"`".contains(c)),
        ("digit" | "decimal", Some(weight)) => Digit(10, weight),
        ("xdigit", Some(weight)) => Digit(16, weight),
        ("upper", Some(other)) => Related(as_lower, as_upper, other),
        ("lower", Some(other)) => Related(as_upper, as_lower, other),
        ("to_lower", Some(other)) => Related(|c| Some(upper(c)), |c| Some(lower(c)), other),
        ("to_upper", Some(other)) => Related(|c| Some(lower(c)), |c| Some(upper(c)), other),
        ("paren", Some(other)) => {
            Related(|c| partner(c, "([{", ")]}"), |c| partner(c, ")]}", "([{"), other)
        }
        _ => return Err(unknown()),
    })
}

/// A character given as an atom, a string or a code.
fn character(heap: &Heap, term: Cell) -> Outcome<char> {
    let of_string = || heap.as_char(Cell::atom(term.as_string()?));
    (heap.as_char(term).or(Heap::as_code(term)).or_else(of_string))
        .ok_or_else(|| Exception::expected("character", term))
}

/// Unifies `term` with `c`: as a code if the sample `form` is an integer, and else as an atom.
fn unify_character(heap: &mut Heap, term: Cell, c: char, form: Cell) -> bool {
    let is_code = form.tag() == Tag::Integer;
    let value = if is_code { Cell::count(c as usize) } else { Cell::atom(heap.atoms.character(c)) };
    heap.unify(term, value)
}

fn belongs(heap: &mut Heap, c: char, class: Class, form: Cell) -> Outcome<bool> {
    Ok(match class {
        Class::Test(test) => test(c),
        Class::Digit(radix, weight) => {
            c.to_digit(radix).is_some_and(|value| heap.unify(weight, Cell::small(value.into())))
        }
        Class::Related(to, back, other) => match heap.optional(other, character)? {
            None => to(c).is_some_and(|c| unify_character(heap, other, c, form)),
            Some(given) => to(c) == Some(given) || back(given) == Some(c),
        },
    })
}

fn character_type(machine: &mut Machine, &[term, kind, form, ..]: &Arguments) -> Outcome<bool> {
    let heap = &mut machine.heap;
    let class = class(heap, kind)?;
    match character(heap, term) {
        Ok(c) => belongs(heap, c, class, form),
        Err(_) if term == Cell::small(-1) || heap.atom_text(term) == Some("end_of_file") => {
            Ok(heap.atom_text(kind) == Some("end_of_file"))
        }
        Err(error) => Err(error),
    }
}

/// The first character of the type from the code `From` on. `Next` is where to go on from, and
/// stays unbound if the argument of the type allows no other.
fn next_of_type(machine: &mut Machine, arguments: &Arguments) -> Outcome<bool> {
    let (heap, &[from, kind, form, term, next, ..]) = (&mut machine.heap, arguments);
    let from = u32::try_from(heap.expect_natural(from)?).unwrap_or(u32::MAX);
    let mut candidates = (from..=char::MAX.into()).filter_map(char::from_u32);
    let (found, is_last) = match class(heap, kind)? {
        Class::Test(test) => (candidates.find(|&c| test(c)), false),
        Class::Digit(radix, weight) if weight.is_variable() => {
            (candidates.take_while(char::is_ascii).find(|c| c.is_digit(radix)), false)
        }
        Class::Digit(radix, weight) => {
            let weight = u32::try_from(heap.expect_integer(weight)?).ok();
            (weight.and_then(|weight| char::from_digit(weight, radix)), true)
        }
        Class::Related(to, _, other) if other.is_variable() => {
            (candidates.find(|&c| to(c).is_some()), false)
        }
        Class::Related(_, back, other) => (back(character(heap, other)?), true),
    };
    if !is_last {
        heap.meter.spend((found.unwrap_or(char::MAX) as usize).saturating_sub(from as usize));
    }
    Ok(found.is_some_and(|c| {
        unify_character(heap, term, c, form)
            && (is_last || heap.unify(next, Cell::count(c as usize + 1)))
    }))
}
