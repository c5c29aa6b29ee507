//! Integer arithmetic. Overflow is an error unless the function says `wrapping`.

use crate::budget::allow_length;
use crate::{Fault, List};

#[cold]
fn overflow(a: i64, operator: &str, b: i64) -> Fault {
    Fault::new(format!("integer overflow: {a} {operator} {b} does not fit in 64 bits"))
        .with_hint("use floats, or wrapping_add and wrapping_mul for hashes")
}

#[cold]
fn bad_division(a: i64, operator: &str, b: i64) -> Fault {
    match b {
        0 => Fault::new(format!("division by zero: {a} {operator} 0")).with_hint("test the divisor first"),
        _ => overflow(a, operator, b),
    }
}

#[inline]
pub fn add(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_add(b).ok_or_else(|| overflow(a, "+", b))
}

#[inline]
pub fn sub(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_sub(b).ok_or_else(|| overflow(a, "-", b))
}

#[inline]
pub fn mul(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_mul(b).ok_or_else(|| overflow(a, "*", b))
}

#[inline]
pub fn div(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_div(b).ok_or_else(|| bad_division(a, "/", b))
}

#[inline]
pub fn rem(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_rem(b).ok_or_else(|| bad_division(a, "%", b))
}

pub fn pow(base: i64, exponent: i64) -> Result<i64, Fault> {
    if exponent < 0 {
        return Err(Fault::new(format!("an int has no negative power: {base} ** {exponent}"))
            .with_hint("make the base a float"));
    }
    let power = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent));
    power.ok_or_else(|| overflow(base, "**", exponent))
}

#[inline]
pub fn neg(a: i64) -> Result<i64, Fault> {
    sub(0, a)
}

pub fn abs(a: i64) -> Result<i64, Fault> {
    if a < 0 { neg(a) } else { Ok(a) }
}

/// Shifts left, or right for a negative count. Bits that leave are lost.
#[inline]
pub fn shift_left(a: i64, count: i64) -> i64 {
    match count {
        0..64 => a << count,
        64.. => 0,
        _ => a >> count.unsigned_abs().min(63),
    }
}

/// Shifts right and keeps the sign.
#[inline]
pub fn shift_right(a: i64, count: i64) -> i64 {
    shift_left(a, count.saturating_neg())
}

/// Shifts right and fills with zeros.
#[inline]
pub fn logical_shift_right(a: i64, count: i64) -> i64 {
    match count {
        0..64 => (a as u64 >> count) as i64,
        64.. => 0,
        _ => shift_right(a, count),
    }
}

pub fn is_even(a: i64) -> bool {
    a % 2 == 0
}

pub fn is_odd(a: i64) -> bool {
    !is_even(a)
}

/// The numbers from `start` up or down to `end`, which is left out.
pub fn range(start: i64, end: i64, step: i64) -> Result<List<i64>, Fault> {
    if step == 0 {
        return Err(Fault::new("the step of a range cannot be 0"));
    }
    let distance = (i128::from(end) - i128::from(start)) * i128::from(step.signum());
    let count = (distance.max(0) as u64).div_ceil(step.unsigned_abs()) as usize;
    allow_length(count)?;
    Ok(std::iter::successors(Some(start), |number| number.checked_add(step)).take(count).collect())
}
