//! The programs and the stretches that this thread has used lately. Forgetting one costs only time.

use crate::model::Model;
use crate::stretch::Stretch;
use graphwright_runtime::{Fault, List, Text};
use graphwright_tape::Program;
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

/// About how many bytes a generation holds.
const GENERATION: usize = 256 << 20;

/// A map that drops what has not been used while a generation filled up.
struct Recent<K, V> {
    /// Each value with its size in bytes.
    young: HashMap<K, (V, usize)>,
    old: HashMap<K, (V, usize)>,
    young_bytes: usize,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self { young: HashMap::new(), old: HashMap::new(), young_bytes: 0 }
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Recent<K, V> {
    fn get(&mut self, key: &K) -> Option<V> {
        if let Some((value, bytes)) = self.old.remove(key) {
            self.insert(key.clone(), value, bytes);
        }
        self.young.get(key).map(|entry| entry.0.clone())
    }

    fn insert(&mut self, key: K, value: V, bytes: usize) {
        self.remove(&key);
        if self.young_bytes > GENERATION {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += bytes;
        self.young.insert(key, (value, bytes));
    }

    fn remove(&mut self, key: &K) {
        self.old.remove(key);
        self.young_bytes -= self.young.remove(key).map_or(0, |entry| entry.1);
    }
}

#[derive(Default)]
struct Cache {
    /// By the address of a text, which the entry keeps alive. This spares reading a long one in each call.
    addresses: Recent<usize, (Text, Rc<Model>)>,
    models: Recent<Text, Rc<Model>>,
    /// By a hash of what they start from.
    stretches: Recent<u64, Rc<RefCell<Stretch>>>,
    last_used: u64,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub fn model(text: &Text) -> Result<Rc<Model>, Fault> {
    CACHE.with_borrow_mut(|cache| {
        let address = text.as_ptr() as usize;
        if let Some((_, model)) = cache.addresses.get(&address) {
            return Ok(model);
        }
        let model = match cache.models.get(text) {
            Some(model) => model,
            None => {
                let program = text.parse::<Program>().map_err(|damage| {
                    Fault::new(damage.to_string()).with_hint("compile the model again from its source")
                })?;
                let model = Rc::new(Model::new(program));
                cache.models.insert(text.clone(), model.clone(), 10 * text.len());
                model
            }
        };
        cache.addresses.insert(address, (text.clone(), model.clone()), 10 * text.len());
        Ok(model)
    })
}

pub fn stretch(program: &Text, start: f64, values: &List<f64>) -> Result<Rc<RefCell<Stretch>>, Fault> {
    let model = model(program)?;
    model.admit(start, values)?;
    let mix =
        |hash: u64, value: &f64| (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let key = values.iter().chain([&start]).fold(Rc::as_ptr(&model) as u64, mix);
    Ok(CACHE.with_borrow_mut(|cache| {
        cache.last_used = key;
        let known =
            cache.stretches.get(&key).filter(|known| known.borrow().starts_from(&model, start, values));
        known.unwrap_or_else(|| {
            let bytes = model.stretch_bytes();
            let stretch = Rc::new(RefCell::new(Stretch::new(model, start, values.iter().copied().collect())));
            cache.stretches.insert(key, stretch.clone(), bytes);
            stretch
        })
    }))
}

/// Values that are read and then settled at the same time start a new stretch, so the old one is dropped.
pub fn finish_stretch(model: &Rc<Model>, time: f64) {
    CACHE.with_borrow_mut(|cache| {
        let key = cache.last_used;
        if cache.stretches.get(&key).is_some_and(|stretch| stretch.borrow().was_last_read(model, time)) {
            cache.stretches.remove(&key);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_used_stays_and_the_rest_goes() {
        let mut recent = Recent::default();
        for key in 0..100 {
            recent.insert(key, (), GENERATION / 4);
            assert!(recent.get(&0).is_some());
            assert!(recent.young.len() + recent.old.len() <= 10);
        }
        assert!(recent.get(&1).is_none());
    }

    #[test]
    fn finished_stretches_are_dropped() {
        // The derivative of `x` is 1.
        let program = Text::from("tape1 0.0 1 2 $x $ 1 c 1.0 0 0 1 0 0 0 0 end");
        let mut values = List::from([0.0, 0.0]);
        for start in (0..50).map(f64::from) {
            values = crate::values_at(&program, start, &values, start + 1.0).unwrap();
            values = crate::settle(&program, start + 1.0, &values).unwrap();
        }
        assert!((values[0] - 50.0).abs() < 1e-9);
        assert_eq!(CACHE.with_borrow(|cache| cache.stretches.young.len()), 0);
    }
}
