//! Float arithmetic. Transcendental functions come from `libm`, so that every machine and every
//! optimisation level gets the same bits.

use crate::Fault;
pub use libm::{acos, asin, atan, atan2, cos, cosh, exp, hypot, log as ln, log10, pow};
pub use libm::{sin, sinh, tan, tanh};

#[cold]
fn division_by_zero(a: f64, operator: &str) -> Fault {
    let outcome = if a == 0.0 || operator == "%" { "NaN" } else { "infinite" };
    Fault::new(format!("division by zero: {} {operator} 0.0 is {outcome}", show(a)))
        .with_hint("test the divisor first, and write INF where you mean infinity")
}

#[inline]
pub fn div(a: f64, b: f64) -> Result<f64, Fault> {
    if b == 0.0 { Err(division_by_zero(a, "/")) } else { Ok(a / b) }
}

#[inline]
pub fn rem(a: f64, b: f64) -> Result<f64, Fault> {
    if b == 0.0 { Err(division_by_zero(a, "%")) } else { Ok(a % b) }
}

/// The smaller number; NaN if either is, so that a NaN is not lost on the way.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if a <= b || a.is_nan() { a } else { b }
}

/// The larger number; NaN if either is.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if a >= b || a.is_nan() { a } else { b }
}

pub fn log(a: f64, base: f64) -> f64 {
    ln(a) / ln(base)
}

/// -1, 0 or 1.
pub fn sign(a: f64) -> Result<i64, Fault> {
    a.partial_cmp(&0.0).map(|order| order as i64).ok_or_else(|| Fault::new("NaN has no sign"))
}

/// Drops the fraction.
#[inline]
pub fn to_int(a: f64) -> Result<i64, Fault> {
    if a >= i64::MIN as f64 && a < i64::MAX as f64 {
        return Ok(a as i64);
    }
    Err(Fault::new(format!("integer overflow: {} does not fit in an int", show(a))))
}

/// An integer that sorts as the float does, with both zeros equal and every NaN last.
#[inline]
pub fn sort_key(a: f64) -> u64 {
    if a.is_nan() {
        return u64::MAX;
    }
    let bits = (a + 0.0).to_bits();
    bits ^ (((bits as i64 >> 63) as u64) | 1 << 63)
}

/// The shortest text that reads back as the same float, with a point or an exponent.
pub fn show(a: f64) -> String {
    format!("{:?}", a + 0.0)
}

/// As [`show`], but whole numbers have no point: the form of times in traces and messages.
pub fn show_time(a: f64) -> String {
    let mut text = show(a);
    if text.ends_with(".0") {
        text.truncate(text.len() - 2);
    }
    text
}
