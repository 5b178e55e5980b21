//! The bounds of domains: integers of any size, and the two infinities.

use crate::term::{Cell, Heap, Number};
use dashu_int::IBig;
use std::rc::Rc;

/// The variants are in ascending order, and each value has one form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Int {
    Inf,
    Negative(Rc<IBig>),
    Small(i64),
    Positive(Rc<IBig>),
    Sup,
}

use Int::{Inf, Negative, Positive, Small, Sup};

pub(super) const ZERO: Int = Small(0);
pub(super) const ONE: Int = Small(1);

/// Arithmetic that is exact for [`Int`], and for `i64` where the caller has ruled out overflow.
pub(super) trait Scalar: Clone + Ord + From<i64> + Into<Int> {
    fn is_finite(&self) -> bool;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    /// The quotient, rounded down. It is 0 for a zero divisor.
    fn floor(&self, divisor: &Self) -> Self;

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// The quotient, rounded up.
    #[inline(always)]
    fn ceiling(&self, divisor: &Self) -> Self {
        self.negated().floor(divisor).negated()
    }

    /// The quotient, if nothing remains.
    fn exactly(&self, divisor: &Self) -> Option<Self> {
        Some(self.floor(divisor)).filter(|quotient| quotient.times(divisor) == *self)
    }
}

impl Scalar for i64 {
    fn is_finite(&self) -> bool {
        true
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn negated(&self) -> Self {
        -self
    }

    #[inline(always)]
    fn floor(&self, &divisor: &Self) -> Self {
        match divisor {
            -1..=1 => self * divisor,
            _ => self / divisor - i64::from(self % divisor != 0 && (self ^ divisor) < 0),
        }
    }
}

impl Scalar for Int {
    fn is_finite(&self) -> bool {
        !matches!(self, Inf | Sup)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Small(a), Small(b)) if a.checked_add(*b).is_some() => Small(a + b),
            (infinite @ (Inf | Sup), _) | (_, infinite @ (Inf | Sup)) => infinite.clone(),
            _ => (self.big() + other.big()).into(),
        }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Small(a), Small(b)) if a.checked_mul(*b).is_some() => Small(a * b),
            (Inf | Sup, _) | (_, Inf | Sup) => Self::infinity(self.sign() * other.sign()),
            _ => (self.big() * other.big()).into(),
        }
    }

    fn negated(&self) -> Self {
        self.times(&Small(-1))
    }

    /// An infinite divisor counts as larger than any dividend.
    fn floor(&self, divisor: &Self) -> Self {
        let sign = self.sign() * divisor.sign();
        match (self, divisor) {
            _ if sign == 0 => ZERO,
            (Small(a), Small(b)) if *a != i64::MIN => Small(a.floor(b)),
            (_, Inf | Sup) => Small(sign.min(0)),
            (Inf | Sup, _) => Self::infinity(sign),
            _ if sign > 0 => (self.big() / divisor.big()).into(),
            _ => ((self.big() - self.sign()) / divisor.big() - IBig::ONE).into(),
        }
    }
}

impl From<i64> for Int {
    fn from(value: i64) -> Self {
        Small(value)
    }
}

impl From<IBig> for Int {
    fn from(value: IBig) -> Self {
        match i64::try_from(&value) {
            Ok(small) => Small(small),
            Err(_) if value < IBig::ZERO => Negative(value.into()),
            Err(_) => Positive(value.into()),
        }
    }
}

impl Int {
    fn infinity(sign: i64) -> Self {
        match sign {
            ..0 => Inf,
            0 => ZERO,
            _ => Sup,
        }
    }

    pub(super) fn sign(&self) -> i64 {
        self.cmp(&ZERO) as i64
    }

    pub(super) fn next(&self) -> Self {
        self.plus(&ONE)
    }

    pub(super) fn previous(&self) -> Self {
        self.plus(&Small(-1))
    }

    pub(super) fn magnitude(&self) -> Self {
        self.times(&Small(self.sign()))
    }

    pub(super) fn small(&self) -> Option<i64> {
        if let Small(value) = self { Some(*value) } else { None }
    }

    /// The value of a finite one.
    pub(super) fn big(&self) -> IBig {
        match self {
            Negative(value) | Positive(value) => (**value).clone(),
            _ => self.small().unwrap_or(0).into(),
        }
    }

    pub(super) fn words(&self) -> usize {
        match self {
            Negative(value) | Positive(value) => value.as_sign_words().1.len(),
            _ => 1,
        }
    }

    pub(super) fn number(&self) -> Number {
        self.small().map_or_else(|| Number::Big(self.big()), Number::Integer)
    }

    pub(super) fn from_number(number: Number) -> Option<Self> {
        match number {
            Number::Integer(value) => Some(Small(value)),
            Number::Big(value) => Some(value.into()),
            _ => None,
        }
    }

    /// The value of a dereferenced `term`, if it is an integer.
    #[inline(always)]
    pub(super) fn read(heap: &Heap, term: Cell) -> Option<Self> {
        term.as_small().map(Small).or_else(|| Self::from_number(heap.number(term)?))
    }

    /// An integer, `inf` or `sup`.
    #[inline]
    pub(super) fn term(&self, heap: &mut Heap) -> Cell {
        match self {
            Small(value) => heap.integer(*value),
            Inf => heap.atom("inf"),
            Sup => heap.atom("sup"),
            _ => heap.put_number(&self.number()),
        }
    }
}
