//! Floats that know when they are 0 but for rounding.

use graphwright_tape::lu::Number;

const PRIME: u64 = (1 << 61) - 1;

/// A float, with the exact result of the same operations modulo a prime. The last pivot of a singular
/// network is rounding, of a size that a valid pivot can have too, but its residue is 0.
#[derive(Clone, Copy)]
pub struct Exact {
    pub value: f64,
    residue: u64,
}

fn product(a: u64, b: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b);
    ((wide as u64 & PRIME) + (wide >> 61) as u64) % PRIME
}

impl Exact {
    pub fn new(value: f64) -> Self {
        let (exponent, fraction) =
            ((value.to_bits() >> 52 & 0x7ff) as i64, value.to_bits() & ((1 << 52) - 1));
        let whole = if exponent == 0 { fraction << 1 } else { fraction | 1 << 52 };
        // 2^61 is 1 modulo the prime.
        let residue = product(whole, 1 << (exponent - 1075).rem_euclid(61));
        Self { value, residue: if value < 0.0 { PRIME - residue } else { residue } }
    }
}

impl Number for Exact {
    const ZERO: Self = Self { value: 0.0, residue: 0 };

    fn size(self) -> f64 {
        if self.residue == 0 { 0.0 } else { self.value.size() }
    }

    /// By Fermat's little theorem.
    fn inverse(self) -> Self {
        let residue = (0..61).rev().fold(1, |power, bit| {
            product(product(power, power), if (PRIME - 2) >> bit & 1 == 1 { self.residue } else { 1 })
        });
        Self { value: 1.0 / self.value, residue }
    }

    fn times(self, other: Self) -> Self {
        Self { value: self.value * other.value, residue: product(self.residue, other.residue) }
    }

    fn minus(self, other: Self) -> Self {
        let residue = (self.residue + PRIME - other.residue) % PRIME;
        Self { value: if residue == 0 { 0.0 } else { self.value - other.value }, residue }
    }
}
