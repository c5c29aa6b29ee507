//! Lists. A negative index counts from the end.

use crate::Fault;
use crate::budget::{MAX_LENGTH, allow_length};
use std::cmp::Ordering;

/// Models keep queues in lists, so both ends are cheap.
pub type List<T> = std::collections::VecDeque<T>;

/// The offset that `index` names in a list of `length` items.
#[inline]
pub fn offset(length: usize, index: i64) -> Result<usize, Fault> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    match usize::try_from(from_start) {
        Ok(offset) if offset < length => Ok(offset),
        _ => Err(outside(length, index)),
    }
}

#[cold]
fn outside(length: usize, index: i64) -> Fault {
    Fault::new(format!("index {index} is outside a list of {length}")).with_hint("the first item has index 0")
}

#[inline]
pub fn get<T>(list: &List<T>, index: i64) -> Result<&T, Fault> {
    Ok(&list[offset(list.len(), index)?])
}

#[inline]
pub fn get_mut<T>(list: &mut List<T>, index: i64) -> Result<&mut T, Fault> {
    let offset = offset(list.len(), index)?;
    Ok(&mut list[offset])
}

pub fn len<T>(list: &List<T>) -> i64 {
    list.len() as i64
}

pub fn is_empty<T>(list: &List<T>) -> bool {
    list.is_empty()
}

pub fn contains<T: PartialEq>(list: &List<T>, item: &T) -> bool {
    list.contains(item)
}

/// Where `item` first occurs, or -1.
pub fn index_of<T: PartialEq>(list: &List<T>, item: &T) -> i64 {
    list.iter().position(|other| other == item).map_or(-1, |at| at as i64)
}

pub fn concat<T: Clone>(first: &List<T>, second: &List<T>) -> Result<List<T>, Fault> {
    allow_length(first.len() + second.len())?;
    Ok(first.iter().chain(second).cloned().collect())
}

#[inline]
pub fn push<T>(list: &mut List<T>, item: T) -> Result<(), Fault> {
    if list.len() == list.capacity() || list.len() >= MAX_LENGTH {
        return grow_and_push(list, item);
    }
    list.push_back(item);
    Ok(())
}

/// A model may have a great many short lists, so they start small.
#[cold]
#[inline(never)]
fn grow_and_push<T>(list: &mut List<T>, item: T) -> Result<(), Fault> {
    allow_length(list.len() + 1)?;
    list.reserve_exact(list.len().max(2));
    list.push_back(item);
    Ok(())
}

pub fn append<T>(list: &mut List<T>, items: List<T>) -> Result<(), Fault> {
    allow_length(list.len() + items.len())?;
    list.extend(items);
    Ok(())
}

/// Inserts before `index`. An index past either end means that end.
#[inline]
pub fn insert<T>(list: &mut List<T>, index: i64, item: T) -> Result<(), Fault> {
    let length = list.len() as i64;
    let from_start = if index < 0 { index + length } else { index };
    let (at, end) = (from_start.clamp(0, length) as usize, list.len());
    // So few items are moved sooner one by one.
    if end - at <= 4 {
        push(list, item)?;
        (at..end).rev().for_each(|before| list.swap(before, before + 1));
    } else {
        allow_length(end + 1)?;
        list.insert(at, item);
    }
    Ok(())
}

/// Adds copies of `item` until the list has `length` items.
pub fn pad<T: Clone>(list: &mut List<T>, length: i64, item: T) -> Result<(), Fault> {
    let length = list.len().max(length.max(0) as usize);
    allow_length(length)?;
    list.resize(length, item);
    Ok(())
}

#[cold]
fn empty(operation: &str) -> Fault {
    Fault::new(format!("{operation} on an empty list")).with_hint("test is_empty() first")
}

pub fn pop<T>(list: &mut List<T>) -> Result<T, Fault> {
    list.pop_back().ok_or_else(|| empty("pop"))
}

pub fn shift<T>(list: &mut List<T>) -> Result<T, Fault> {
    list.pop_front().ok_or_else(|| empty("shift"))
}

pub fn remove<T>(list: &mut List<T>, index: i64) -> Result<T, Fault> {
    list.remove(offset(list.len(), index)?).ok_or_else(|| empty("remove"))
}

pub fn clear<T>(list: &mut List<T>) {
    list.clear();
}

pub fn reverse<T>(list: &mut List<T>) {
    list.make_contiguous().reverse();
}

/// Sorts in ascending order, with NaN last.
pub fn sort<T: PartialOrd>(list: &mut List<T>) {
    list.make_contiguous().sort_by(total_order);
}

/// Compares two items, and puts one that has no order, such as NaN, after the rest.
pub fn total_order<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    let unordered = |item: &T| item.partial_cmp(item).is_none();
    a.partial_cmp(b).unwrap_or_else(|| unordered(a).cmp(&unordered(b)))
}
