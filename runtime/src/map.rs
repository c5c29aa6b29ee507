//! Maps from strings to values of one type, in key order.

use crate::budget::allow_length;
use crate::{Fault, List, Text};

pub type Map<T> = std::collections::BTreeMap<Text, T>;

#[cold]
fn missing(key: &Text) -> Fault {
    Fault::new(format!("the map has no key {key:?}"))
        .with_hint("test `key in map` first, or write `map[key] ?? fallback`")
}

pub fn get<'a, T>(map: &'a Map<T>, key: &Text) -> Result<&'a T, Fault> {
    map.get(key).ok_or_else(|| missing(key))
}

pub fn get_mut<'a, T>(map: &'a mut Map<T>, key: &Text) -> Result<&'a mut T, Fault> {
    map.get_mut(key).ok_or_else(|| missing(key))
}

pub fn set<T>(map: &mut Map<T>, key: Text, value: T) -> Result<(), Fault> {
    map.insert(key, value);
    allow_length(map.len())
}

pub fn remove<T>(map: &mut Map<T>, key: Text) -> Result<T, Fault> {
    map.remove(&key).ok_or_else(|| missing(&key))
}

pub fn clear<T>(map: &mut Map<T>) {
    map.clear();
}

pub fn len<T>(map: &Map<T>) -> i64 {
    map.len() as i64
}

pub fn is_empty<T>(map: &Map<T>) -> bool {
    map.is_empty()
}

pub fn contains<T>(map: &Map<T>, key: &Text) -> bool {
    map.contains_key(key)
}

pub fn keys<T>(map: &Map<T>) -> List<Text> {
    map.keys().cloned().collect()
}

pub fn values<T: Clone>(map: &Map<T>) -> List<T> {
    map.values().cloned().collect()
}
