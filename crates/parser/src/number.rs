//! Number tokens.

use crate::quoted::{Lexed, escape};
use crate::{Dialect, Problem};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of};
use nom::combinator::{opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use std::borrow::Cow;

/// A number as written. Big ones stay text, so that any big-number library can take them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Numeral<'a> {
    /// An integer that fits in 64 bits.
    Integer(i64),
    /// Any other integer: its digits, after a `-` if it is negative, and their radix.
    BigInteger(Cow<'a, str>, u32),
    /// A rational such as `1r3`: decimal digits on both sides of the `r`, after any `-`.
    Rational(Cow<'a, str>),
    /// A floating-point number.
    Float(f64),
}

impl Numeral<'_> {
    /// The number with a minus sign before it. Tokens have no sign, so it had none.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Integer(value) => Self::Integer(value.wrapping_neg()),
            Self::Float(value) => Self::Float(-value),
            Self::BigInteger(digits, radix) => Self::BigInteger(format!("-{digits}").into(), radix),
            Self::Rational(text) => Self::Rational(format!("-{text}").into()),
        }
    }
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// Reads the number that starts with the digit at the front of `input`.
pub(crate) fn number(input: &str, dialect: Dialect) -> Lexed<'_, Numeral<'_>> {
    let lenient = dialect != Dialect::Iso;
    let (digits, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_digit).count());
    if !matches!(rest.bytes().next(), Some(b'\'' | b'.' | b'_' | b'A'..=b'Z' | b'a'..=b'z')) {
        return (rest, Ok(integer(digits, 10)));
    }
    if let Ok((rest, value)) = float(input, lenient) {
        return (rest, value.map(Numeral::Float).ok_or(Problem::IllegalNumber));
    }
    if let Some((rest, c)) = input.strip_prefix("0'").and_then(|after| character(after, dialect)) {
        return (rest, Ok(Numeral::Integer(u32::from(c).into())));
    }
    if let Ok((rest, numeral)) = with_radix(input, lenient) {
        return (rest, Ok(numeral));
    }
    if lenient && let Ok((rest, denominator)) = preceded(char('r'), digit1::<_, ()>).parse(rest) {
        let valid = denominator.bytes().any(|digit| digit != b'0');
        let text = &input[..input.len() - rest.len()];
        return (
            rest,
            valid.then_some(Numeral::Rational(text.into())).ok_or(Problem::IllegalNumber),
        );
    }
    let (rest, digits) = digit_groups(input, 10, lenient).unwrap_or((rest, digits));
    (rest, Ok(integer(digits, 10)))
}

fn integer(text: &str, radix: u32) -> Numeral<'_> {
    if let Ok(value) = i64::from_str_radix(text, radix) {
        return Numeral::Integer(value);
    }
    let digits: String = text.chars().filter(|c| c.is_digit(radix)).collect();
    i64::from_str_radix(&digits, radix)
        .map_or(Numeral::BigInteger(digits.into(), radix), Numeral::Integer)
}

/// The character after `0'`.
fn character(input: &str, dialect: Dialect) -> Option<(&str, char)> {
    let mut characters = input.chars();
    let c = characters.next()?;
    let rest = characters.as_str();
    match c {
        '\\' => match escape(rest, dialect) {
            (rest, Ok(Some(c))) => Some((rest, c)),
            _ => None,
        },
        '\'' if rest.starts_with('\'') => Some((&rest[1..], c)),
        _ if dialect == Dialect::Iso && (c == '\'' || c.is_ascii_control()) => None,
        _ => Some((rest, c)),
    }
}

fn digit_groups(input: &str, radix: u32, lenient: bool) -> Parsed<'_, &str> {
    let digits = || take_while1(|c: char| c.is_digit(radix));
    if !lenient {
        return digits().parse(input);
    }
    recognize((digits(), many0_count((char('_'), multispace0, digits())))).parse(input)
}

fn with_radix(input: &str, lenient: bool) -> Parsed<'_, Numeral<'_>> {
    let named =
        preceded(char('0'), alt((value(16, char('x')), value(8, char('o')), value(2, char('b')))));
    let numbered = (nom::character::complete::u32, char('\''))
        .map_opt(|(radix, _)| (lenient && (2..=36).contains(&radix)).then_some(radix));
    let (rest, radix) = alt((named, numbered)).parse(input)?;
    let (rest, digits) = digit_groups(rest, radix, lenient)?;
    Ok((rest, integer(digits, radix)))
}

/// A float's value, or `None` if it is too large to have one.
fn float(input: &str, lenient: bool) -> Parsed<'_, Option<f64>> {
    let special = alt((value(f64::INFINITY, tag("1.0Inf")), value(f64::NAN, tag("1.5NaN"))));
    if let (rest, Some(value)) = opt(special).parse(input)?
        && lenient
    {
        return Ok((rest, Some(value)));
    }
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    let (rest, (_, fraction, exponent)) =
        (digit1, opt((char('.'), digit1)), opt(exponent)).parse(input)?;
    if fraction.is_none() && !(lenient && exponent.is_some()) {
        return Err(nom::Err::Error(()));
    }
    Ok((
        rest,
        input[..input.len() - rest.len()].parse().ok().filter(|value: &f64| value.is_finite()),
    ))
}
