//! The readings of components that have labels, and the times at which they are wanted.

use crate::tree::{Processor, Tree};
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, List, Text};
use std::collections::BTreeMap;

pub struct Readings {
    pub values: List<f64>,
    /// The time of the last ones in the trace.
    pub sampled: f64,
}

#[derive(Default)]
pub struct Sampler {
    /// At 0 there are no samples.
    pub interval: f64,
    /// By simulator.
    pub last: BTreeMap<u32, Readings>,
}

pub fn labels(tree: &Tree, number: u32) -> &[Text] {
    tree.position(Processor::Simulator(number)).within.map_or(&[], |within| &tree.part(within).labels)
}

impl Sampler {
    fn sample_time(&self, number: f64) -> f64 {
        let per_unit = (1.0 / self.interval).round();
        if per_unit * self.interval == 1.0 { number / per_unit } else { number * self.interval }
    }

    /// The function `reading_time`.
    pub fn reading_time(&self, tree: &Tree, number: u32, time: f64, final_time: f64) -> f64 {
        let soon = time + (time * 2.3e-16).max(1e-300);
        if labels(tree, number).is_empty() {
            return f64::INFINITY;
        } else if time >= final_time {
            return soon;
        } else if self.interval == 0.0 {
            return final_time;
        }
        let nearest = (time / self.interval).round();
        let next = if self.sample_time(nearest) <= time { nearest + 1.0 } else { nearest };
        self.sample_time(next).max(soon).min(final_time)
    }

    /// The function `take_readings`. Without `rows`, nothing is traced.
    pub fn take(
        &mut self,
        tree: &Tree,
        number: u32,
        time: f64,
        values: List<f64>,
        rows: Option<&mut Vec<Row>>,
    ) {
        let earlier = self.last.get(&number).map_or(-1.0, |last| last.sampled);
        let is_due =
            self.interval > 0.0 && time > earlier && time == self.sample_time((time / self.interval).round());
        if let Some(rows) = rows.filter(|_| is_due) {
            let component = tree.path(Processor::Simulator(number));
            for (name, value) in
                labels(tree, number).iter().zip(values.iter()).filter(|(name, _)| !name.is_empty())
            {
                let (component, value) = (component.clone(), Some(Data::Float(*value)));
                rows.push(Row { time, component, kind: "sample".into(), name: name.clone(), value });
            }
        }
        self.last.insert(number, Readings { values, sampled: if is_due { time } else { earlier } });
    }

    /// What the report shows of a simulator, if it has labels.
    pub fn report(&self, tree: &Tree, number: u32) -> Option<Data> {
        let values = self.last.get(&number)?.values.iter().copied().map(Data::Float);
        Some(Data::map(labels(tree, number).iter().zip(values)))
    }
}
