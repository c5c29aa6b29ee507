//! Finds the first change of a mode within a step, and carries it out.

use crate::interval::{Bounds, Interval, is_leaf};
use crate::model::Model;
use crate::stepper::Stepper;
use crate::trouble::Trouble;
use graphwright_tape::{Binary, Inputs, Machine, Mode, Register, Relation};

/// How many spans of one step are halved, for one mode, only because its bounds allow a change.
const MAX_DOUBTS: usize = 200;
/// No such span is shorter than this share of the step.
const SHORTEST_DOUBT: f64 = 1e-14;
/// Events accumulate when a mode goes there and back in this share of the time, or by this share of its values.
const RESOLUTION: f64 = 1.5e-11;
/// Changes further apart than this share of the time do not accumulate, however slight they are.
const APART: f64 = 1e-4;

/// Looks into the last step of a stepper. The machine holds the modes and has run once.
pub struct Search<'a> {
    pub stepper: &'a mut Stepper,
    pub machine: &'a mut Machine,
}

impl Search<'_> {
    /// The first float at which a mode no longer holds.
    pub fn first_event(&mut self, model: &Model) -> Option<f64> {
        let [begin, end] = self.stepper.span();
        if model.watched.is_empty() || begin == end {
            return None;
        }
        let bounds = self.bounds(&model.watch, begin, end);
        let doubts: Vec<_> = model.watched.iter().map(|(mode, _)| may_change(mode, &bounds)).collect();
        self.run(&model.watch, end);
        let suspects = model.watched.iter().zip(doubts);
        let suspects: Vec<_> =
            suspects.filter(|((mode, _), doubt)| *doubt || self.machine.change(mode).is_some()).collect();
        suspects.into_iter().fold(None, |first, ((mode, code), _)| {
            let code = code.get_or_init(|| model.tape.cone(mode.sides, Inputs::TIME_OR_STATES));
            self.first_change(mode, code, begin, first.unwrap_or(end)).or(first)
        })
    }

    fn run(&mut self, code: &[Register], time: f64) {
        self.stepper.load(time, self.machine);
        self.machine.run(code.iter().copied());
    }

    fn has_changed(&mut self, mode: &Mode, code: &[Register], time: f64) -> bool {
        self.run(code, time);
        self.machine.change(mode).is_some()
    }

    /// By bisection, earlier half first. A half is passed over when its bounds rule out a change.
    fn first_change(&mut self, mode: &Mode, code: &[Register], mut begin: f64, end: f64) -> Option<f64> {
        let (mut doubts, shortest) = (0..MAX_DOUBTS, SHORTEST_DOUBT * (end - begin));
        let mut ends = vec![(end, self.has_changed(mode, code, end))];
        while let Some(&(end, has_changed)) = ends.last() {
            let middle = begin.midpoint(end);
            let mut is_doubtful = || {
                end - begin > shortest
                    && !doubts.is_empty()
                    && may_change(mode, &self.bounds(code, begin, end))
                    && doubts.next().is_some()
            };
            if begin < middle && middle < end && (has_changed || is_doubtful()) {
                ends.push((middle, self.has_changed(mode, code, middle)));
            } else if has_changed {
                return Some(end);
            } else {
                begin = end;
                ends.pop();
            }
        }
        None
    }

    /// They are sure for functions of time. Those of states and loops are estimated from samples.
    fn bounds<'a>(&'a mut self, code: &'a [Register], low: f64, high: f64) -> Bounds<'a> {
        let leaves = code.iter().filter(|&&register| is_leaf(self.machine.tape.instruction(register)));
        let mut samples: Vec<_> = leaves.map(|&leaf| (leaf, [0.0; 5])).collect();
        if !samples.is_empty() {
            for (at, share) in [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().enumerate() {
                self.run(code, low + share * (high - low));
                samples.iter_mut().for_each(|(leaf, values)| values[at] = self.machine.get(*leaf));
            }
        }
        let mut leaves = samples.into_iter().map(|(_, values)| Interval::from_samples(values));
        Bounds::new(self.machine, code, Interval { low, high }, || {
            leaves.next().expect("each leaf was sampled")
        })
    }
}

fn may_change(mode: &Mode, bounds: &Bounds) -> bool {
    let gap = bounds.of(mode.sides[0]).binary(Binary::Subtract, bounds.of(mode.sides[1]));
    let differs = |gap: f64| {
        !gap.is_nan() && Relation::apply(mode.relation, gap, 0.0) != bounds.machine.slots[mode.slot]
    };
    differs(gap.low) || differs(gap.high)
}

/// Changes the modes of a machine that has run at the time of an event.
pub fn happen(model: &Model, machine: &mut Machine) -> Result<(), Trouble> {
    let changes: Vec<_> =
        model.watched.iter().filter_map(|(mode, _)| Some((mode, machine.change(mode)?))).collect();
    for (mode, value) in changes {
        // The events must stop while floats can still tell them apart, or a ball would miss its last bounce.
        let (round_trip, clock) = (machine.time - machine.slots[mode.slot + 2], machine.time.abs());
        let is_slight = |(rate, size): (f64, f64)| rate != 0.0 && rate.abs() * round_trip < RESOLUTION * size;
        if round_trip <= RESOLUTION * clock + 1e-200
            || (round_trip < APART * clock && is_slight(machine.motion(mode)))
        {
            return Err(Trouble::Accumulating(mode.slot));
        }
        let record = [value, machine.time, machine.slots[mode.slot + 1]];
        machine.slots[mode.slot..][..3].copy_from_slice(&record);
    }
    Ok(machine.update_modes()?)
}
