//! Packs numbers into bytes. Small ones take one byte, and so does a run of zeros.

const IS_RUN: u8 = 0x40;
const GOES_ON: u8 = 0x80;

pub fn pack(words: &[u64], out: &mut Vec<u8>) {
    let mut zeros = 0;
    for &word in words {
        if word == 0 {
            zeros += 1;
            continue;
        }
        if zeros > 0 {
            put(std::mem::take(&mut zeros), IS_RUN, out);
        }
        put(word, 0, out);
    }
    if zeros > 0 {
        put(zeros, IS_RUN, out);
    }
}

#[inline(always)]
fn put(number: u64, flag: u8, out: &mut Vec<u8>) {
    let (mut byte, mut rest) = (number as u8 & 0x3f | flag, number >> 6);
    while rest > 0 {
        out.push(byte | GOES_ON);
        (byte, rest) = (rest as u8 & 0x7f, rest >> 7);
    }
    out.push(byte);
}

pub fn unpack(bytes: &[u8], words: &mut Vec<u64>) {
    let mut bytes = bytes.iter().copied();
    while let Some(first) = bytes.next() {
        let (mut number, mut shift, mut last) = (u64::from(first & 0x3f), 6, first);
        while last & GOES_ON != 0 {
            last = bytes.next().unwrap_or(0);
            number |= u64::from(last & 0x7f) << shift;
            shift += 7;
        }
        if first & IS_RUN == 0 { words.push(number) } else { words.resize(words.len() + number as usize, 0) }
    }
}

/// Adds a number to a hash, and spreads it over all bits.
#[inline(always)]
pub fn mix(hash: u64, number: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ number ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
