//! Numbers for values. An int, a float or a bool is its own number, and any other has one in a table.

use graphwright_engine::text::Snippet;
use graphwright_engine::value::{Type, Value};
use hashbrown::HashTable;
use std::sync::{Arc, PoisonError, RwLock};

/// How many values a thread remembers, so that it seldom takes the lock.
const RECENT: usize = 4096;

/// The values that all threads have met.
#[derive(Default)]
pub struct Table(RwLock<Entries>);

#[derive(Default)]
struct Entries {
    values: Vec<Value>,
    numbers: HashTable<u32>,
    bytes: usize,
}

impl Table {
    pub fn bytes(&self) -> usize {
        self.0.read().unwrap_or_else(PoisonError::into_inner).bytes
    }

    pub fn get(&self, number: u32) -> Value {
        self.0.read().unwrap_or_else(PoisonError::into_inner).values[number as usize].clone()
    }

    fn number(&self, value: &Value, hash: u64) -> u32 {
        let Entries { values, numbers, bytes } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let is_it = |&number: &u32| is_same(&values[number as usize], value);
        if let Some(&number) = numbers.find(hash, is_it) {
            return number;
        }
        values.push(value.clone());
        *bytes += size_of::<u64>() + footprint(value);
        *numbers.insert_unique(hash, values.len() as u32 - 1, |&at| digest(&values[at as usize])).get()
    }
}

/// One thread's way to the table.
pub struct Values<'a> {
    table: &'a Table,
    by_hash: Vec<Option<(u32, Value)>>,
    by_number: Vec<Option<(u32, Value)>>,
}

impl<'a> Values<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, by_hash: vec![None; RECENT], by_number: vec![None; RECENT] }
    }

    /// Its number among the values of its type, and a hash that is the same in every run.
    #[inline(always)]
    pub fn word(&mut self, value: &Value) -> (u64, u64) {
        let word = match *value {
            Value::Bool(value) => value.into(),
            Value::Int(value) => (value << 1 ^ value >> 63) as u64,
            // Round numbers end in zeros.
            Value::Float(value) => value.to_bits().swap_bytes(),
            _ => return self.listed(value),
        };
        (word, word)
    }

    #[inline(always)]
    pub fn value(&mut self, word: u64, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Int => Value::Int((word >> 1) as i64 ^ -(word as i64 & 1)),
            Type::Float => Value::Float(f64::from_bits(word.swap_bytes())),
            _ => self.look_up(word),
        }
    }

    /// As [`Values::word`], by the table whatever the value is.
    pub fn listed(&mut self, value: &Value) -> (u64, u64) {
        let hash = digest(value);
        let number = match &mut self.by_hash[hash as usize % RECENT] {
            Some((number, known)) if is_same(known, value) => *number,
            slot => slot.insert((self.table.number(value, hash), value.clone())).0,
        };
        (number.into(), hash)
    }

    pub fn look_up(&mut self, word: u64) -> Value {
        match &mut self.by_number[word as usize % RECENT] {
            Some((number, known)) if u64::from(*number) == word => known.clone(),
            slot => slot.insert((word as u32, self.table.get(word as u32))).1.clone(),
        }
    }
}

fn digest(value: &Value) -> u64 {
    super::words::mix(0, value.digest())
}

/// Whether no code can tell them apart. Unlike `==`, it takes NaN for itself and not 0.0 for -0.0.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Str(a), Value::Str(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::List(a), Value::List(b)) => {
            Arc::ptr_eq(a, b) || (a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| is_same(a, b)))
        }
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.0 == b.0 && is_same(a.1, b.1))
        }
        (Value::Record(a), Value::Record(b)) => {
            a.shape_if_any() == b.shape_if_any()
                && a.values().iter().zip(b.values()).all(|(a, b)| is_same(a, b))
        }
        (Value::Code(a), Value::Code(b)) => is_same_code(&a.0, &b.0),
        _ => a == b,
    }
}

fn is_same_code(a: &Arc<Snippet>, b: &Arc<Snippet>) -> bool {
    let mut preludes = a.preludes.iter().zip(&b.preludes);
    Arc::ptr_eq(a, b)
        || (a.text == b.text
            && a.preludes.len() == b.preludes.len()
            && preludes.all(|(a, b)| is_same_code(a, b)))
}

/// About how many bytes it takes.
fn footprint(value: &Value) -> usize {
    const ALLOCATION: usize = 64;
    size_of::<Value>()
        + match value {
            Value::Str(text) => ALLOCATION / 2 + text.len(),
            Value::List(items) => ALLOCATION + items.iter().map(footprint).sum::<usize>(),
            Value::Map(map) => 5 * ALLOCATION + map.values().map(|it| 2 * footprint(it)).sum::<usize>(),
            Value::Record(record) => ALLOCATION + record.values().iter().map(footprint).sum::<usize>(),
            _ => 0,
        }
}
