//! What a simulator of very many components does about the memory that their states take.

use crate::{List, Map, Text};

pub trait Footprint {
    /// Reads the value, and if `is_deep` also the start of its lists, to bring them into the cache.
    /// The result means nothing, but must be used for the reads to be made.
    #[inline(always)]
    fn touch(&self, _is_deep: bool) -> u64 {
        0
    }

    /// Gives back the room of lists that are empty.
    #[inline(always)]
    fn trim(&mut self) {}
}

impl Footprint for Text {}

impl<T> Footprint for Map<T> {}

impl Footprint for bool {
    #[inline(always)]
    fn touch(&self, _: bool) -> u64 {
        u64::from(*self)
    }
}

impl Footprint for i64 {
    #[inline(always)]
    fn touch(&self, _: bool) -> u64 {
        *self as u64
    }
}

impl Footprint for f64 {
    #[inline(always)]
    fn touch(&self, _: bool) -> u64 {
        self.to_bits()
    }
}

impl<T: Footprint> Footprint for List<T> {
    #[inline(always)]
    fn touch(&self, is_deep: bool) -> u64 {
        match self.front().zip(self.back()).filter(|_| is_deep) {
            Some((first, last)) => first.touch(false) ^ last.touch(false),
            None => (self.len() ^ self.capacity()) as u64,
        }
    }

    #[inline(always)]
    fn trim(&mut self) {
        if self.is_empty() {
            *self = Self::new();
        }
    }
}
