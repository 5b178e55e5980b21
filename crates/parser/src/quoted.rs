//! Quoted text and the escape sequences in it.

use crate::{Dialect, Problem};
use nom::branch::alt;
use nom::bytes::complete::{take_while_m_n, take_while1};
use nom::character::complete::char;
use nom::combinator::{cond, opt};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use std::borrow::Cow;

/// A token's value or what is wrong with it, and the text after the token either way.
pub(crate) type Lexed<'a, T> = (&'a str, Result<T, Problem>);

/// Reads the text after an opening `quote`. If it is never closed, the rest is where the search
/// for its partner ended.
pub(crate) fn quoted(
    input: &str,
    quote: char,
    dialect: Dialect,
    multiline: bool,
) -> Lexed<'_, Cow<'_, str>> {
    let mut text = Ok(Cow::Borrowed(""));
    let mut rest = input;
    while let Some(at) = rest.find(|c: char| c == quote || c == '\\' || c.is_ascii_control()) {
        let (plain, special) = rest.split_at(at);
        if let Ok(text) = &mut text {
            *text += plain;
        }
        let c = char::from(special.as_bytes()[0]);
        let after = &special[1..];
        let (after, meant) = match c {
            '\\' => escape(after, dialect),
            _ if c == quote && after.starts_with(quote) => (&after[1..], Ok(Some(quote))),
            _ if c == quote => return (after, text),
            '\n' if !multiline => return (special, Err(Problem::UnclosedQuote)),
            _ if dialect == Dialect::Iso => (after, Err(Problem::IllegalCharacter)),
            _ => (after, Ok(Some(c))),
        };
        match (&mut text, meant) {
            (Ok(text), Ok(Some(c))) => text.to_mut().push(c),
            (Ok(_), Err(problem)) => text = Err(problem),
            _ => {}
        }
        rest = after;
    }
    ("", Err(Problem::UnclosedQuote))
}

/// Reads what follows a backslash. A continuation stands for no character.
pub(crate) fn escape(input: &str, dialect: Dialect) -> Lexed<'_, Option<char>> {
    let lenient = dialect != Dialect::Iso;
    if let Ok((rest, (radix, digits))) = numeric_escape(input, lenient) {
        let meant = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        return (rest, meant.map(Some).ok_or(Problem::UndefinedEscape));
    }
    let mut characters = input.chars();
    let meant = match characters.next() {
        Some('\n') if lenient => {
            return (characters.as_str().trim_start_matches([' ', '\t']), Ok(None));
        }
        Some('\n') => return (characters.as_str(), Ok(None)),
        Some('c') if lenient => return (characters.as_str().trim_start(), Ok(None)),
        Some(c @ ('\\' | '\'' | '"' | '`')) => c,
        Some('a') => '\x07',
        Some('b') => '\x08',
        Some('f') => '\x0c',
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some('v') => '\x0b',
        Some('e') if lenient => '\x1b',
        Some('s') if lenient => ' ',
        _ => return (input, Err(Problem::UndefinedEscape)),
    };
    (characters.as_str(), Ok(Some(meant)))
}

fn numeric_escape(input: &str, lenient: bool) -> IResult<&str, (u32, &str), ()> {
    let digits =
        |radix| take_while1(move |c: char| c.is_digit(radix)).map(move |text| (radix, text));
    let exactly = |count| take_while_m_n(count, count, |c: char| c.is_ascii_hexdigit());
    let unicode = alt((preceded(char('u'), exactly(4)), preceded(char('U'), exactly(8))));
    if let Ok((rest, Some(text))) = cond::<_, (), _>(lenient, unicode).parse(input) {
        return Ok((rest, (16, text)));
    }
    let closing = opt(char('\\')).map_opt(|found| (lenient || found.is_some()).then_some(()));
    terminated(alt((preceded(char('x'), digits(16)), digits(8))), closing).parse(input)
}
