//! Functions that take or give floats.

use super::Evaluator;
use super::exact::zero_divisor;
use crate::term::Number::{self, Float, Integer, Rational};
use crate::term::{Exception, Outcome};
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use std::cmp::Ordering;
use std::f64::consts::{LN_2, PI};

pub(super) fn undefined() -> Exception {
    Exception::evaluation("undefined")
}

impl Evaluator<'_> {
    pub(super) fn float(&self, number: &Number) -> Outcome<f64> {
        match number.to_float() {
            value if value.is_finite() || matches!(number, Float(_)) => Ok(value),
            _ => Err(Exception::evaluation("float_overflow")),
        }
    }

    pub(super) fn real(&self, number: &Number, function: fn(f64) -> f64) -> Outcome<Number> {
        Ok(Float(function(self.float(number)?)))
    }

    /// Rounds to an integer of any size.
    pub(super) fn rounded(
        &mut self,
        number: &Number,
        float: fn(f64) -> f64,
        exact: fn(&RBig) -> IBig,
    ) -> Outcome<Number> {
        match number {
            Float(value) if value.abs() < 1e18 => Ok(Integer(float(*value) as i64)),
            Float(_) => Ok(number.to_rational().ok_or_else(undefined)?.into()),
            Rational(value) => Ok(exact(value).into()),
            _ => Ok(number.clone()),
        }
    }

    /// The standard rounds a half up, and SWI-Prolog away from zero.
    pub(super) fn round(&mut self, number: &Number) -> Outcome<Number> {
        let half_up: fn(f64) -> f64 = |x| x.floor() + f64::from(u8::from(x - x.floor() >= 0.5));
        self.rounded(number, if self.heap.is_iso() { half_up } else { f64::round }, RBig::round)
    }

    /// `**` if `real`, which the standard makes a float, and otherwise `^`.
    pub(super) fn power(&mut self, numbers: &[Number], real: bool) -> Outcome<Number> {
        let (base, exponent, iso) = (&numbers[0], &numbers[1], self.heap.is_iso());
        if exponent.is_integer() && !matches!(base, Float(_)) && !(real && iso) {
            let is_whole = !exponent.is_negative() || matches!(base, Integer(-1..=1) | Rational(_));
            if is_whole || self.state.prefer_rationals {
                return self.exact_power(base, exponent);
            }
            if iso {
                return Err(self.wrong_type("float", base));
            }
        }
        let (x, y) = (self.float(base)?, self.float(exponent)?);
        match exponent {
            Integer(0) if !iso => Ok(Integer(1)),
            _ if x == 0.0 && y < 0.0 => Err(if iso { undefined() } else { zero_divisor() }),
            Float(_) if x < 0.0 && real && iso => Err(undefined()),
            _ => Ok(Float(x.powf(y))),
        }
    }

    /// A logarithm, also of an integer that is too large to be a float.
    pub(super) fn logarithm(&mut self, number: &Number, function: fn(f64) -> f64) -> Outcome<f64> {
        match number {
            Integer(0) | Float(0.0) if self.heap.is_iso() => Err(undefined()),
            Number::Big(value) if value.bit_len() > 1000 => {
                let excess = value.bit_len() - 1000;
                Ok(function((value >> excess).to_f64().value()) + excess as f64 * function(2.0))
            }
            _ => Ok(function(self.float(number)?)),
        }
    }

    pub(super) fn angle(&mut self, numbers: &[Number]) -> Outcome<Number> {
        match (self.float(&numbers[0])?, self.float(&numbers[1])?) {
            (0.0, 0.0) if self.heap.is_iso() => Err(undefined()),
            (y, x) => Ok(Float(y.atan2(x))),
        }
    }
}

/// The argument that is `wanted` compared with the other. Of equals, the float; NaN beats all.
pub(super) fn extreme(numbers: &[Number], wanted: Ordering) -> Number {
    let first_wins = match (numbers[0].compare(&numbers[1]), &numbers[0], &numbers[1]) {
        (None, first, _) => first.to_float().is_nan(),
        (Some(Ordering::Equal), Float(a), Float(b)) => a.total_cmp(b) == wanted,
        (Some(Ordering::Equal), first, _) => matches!(first, Float(_)),
        (order, ..) => order == Some(wanted),
    };
    numbers[usize::from(!first_wins)].clone()
}

/// The logarithm of the gamma function's magnitude, by Stirling's series.
pub(super) fn log_gamma(x: f64) -> f64 {
    if x <= 0.0 {
        let sine = if x.fract() == 0.0 { 0.0 } else { (PI * x).sin().abs() };
        return (PI / sine).ln() - log_gamma(1.0 - x);
    }
    if x.fract() == 0.0 && x < 20.0 {
        return ((2..x as u64).product::<u64>() as f64).ln();
    }
    let steps = (20.0 - x).max(0.0).ceil();
    let (z, product) =
        (x + steps, (0..steps as u32).map(|step| x + f64::from(step)).product::<f64>());
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let correction = series.iter().fold(0.0, |sum, term| sum / (z * z) + term) / z;
    (z - 0.5) * z.ln() - z + 0.5 * (LN_2 + PI.ln()) + correction - product.ln()
}

/// The error function and its complement: a series near zero and a continued fraction beyond.
pub(super) fn error_function(x: f64) -> (f64, f64) {
    let scale = (-x * x).exp() / PI.sqrt();
    if x.abs() < 2.0 {
        let sum = (1..60).rfold(1.0, |sum, n| 1.0 + sum * 2.0 * x * x / f64::from(2 * n + 1));
        let value = 2.0 * x * scale * sum;
        return (value, 1.0 - value);
    }
    let tail = scale / (1..200).rfold(x.abs(), |rest, n| x.abs() + f64::from(n) / 2.0 / rest);
    if x > 0.0 { (1.0 - tail, tail) } else { (tail - 1.0, 2.0 - tail) }
}
