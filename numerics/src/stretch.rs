//! A trajectory up to its first event.
//!
//! No steps are stored. One stepper leads the search for the event, and if values are wanted behind
//! it, a second one takes the same steps again.

use crate::events::{self, Search};
use crate::model::Model;
use crate::stepper::Stepper;
use crate::trouble::Trouble;
use graphwright_runtime::{Fault, List, float::show_time};
use graphwright_tape::Machine;
use std::rc::Rc;

/// The look-ahead stops after this many steps, and then each time their number has doubled.
const FIRST_STOP: usize = 32;
/// No event is looked for after this time.
const END_OF_TIME: f64 = 1e30;

#[derive(Clone, Copy)]
enum End {
    Event(f64),
    /// No step can be taken from this time.
    Failure(f64, Trouble),
}

pub struct Stretch {
    model: Rc<Model>,
    start: f64,
    values: Vec<f64>,
    leader: Stepper,
    follower: Option<Stepper>,
    /// For the search.
    machine: Machine,
    stops: Vec<f64>,
    end: Option<End>,
    last_read: Option<f64>,
}

impl Stretch {
    pub fn new(model: Rc<Model>, start: f64, values: Vec<f64>) -> Self {
        let mut machine = Machine::new(model.tape.clone(), start, values.clone());
        machine.run_all();
        let leader = Stepper::new(&model, start, &values);
        Self {
            model,
            start,
            values,
            leader,
            follower: None,
            machine,
            stops: Vec::new(),
            end: None,
            last_read: None,
        }
    }

    pub fn starts_from(&self, model: &Rc<Model>, start: f64, values: &List<f64>) -> bool {
        Rc::ptr_eq(&self.model, model)
            && self.start.to_bits() == start.to_bits()
            && self.values.iter().zip(values).all(|(own, other)| own.to_bits() == other.to_bits())
    }

    pub fn was_last_read(&self, model: &Rc<Model>, time: f64) -> bool {
        Rc::ptr_eq(&self.model, model) && self.last_read == Some(time)
    }

    /// Leads on to `time`, to the end, or to a stop after `stop_after`, whichever is first.
    fn lead(&mut self, time: f64, stop_after: f64) {
        while self.end.is_none()
            && self.leader.span()[1] < time
            && self.stops.last().is_none_or(|&it| it <= stop_after)
        {
            self.end = match self.leader.step() {
                Ok(()) => Search { stepper: &mut self.leader, machine: &mut self.machine }
                    .first_event(&self.model)
                    .map(End::Event),
                Err(trouble) => Some(End::Failure(self.leader.span()[1], trouble)),
            };
            if self.end.is_none() && self.leader.steps == FIRST_STOP << self.stops.len() {
                self.stops.push(self.leader.span()[1]);
            }
        }
    }

    fn admit(&self, time: f64) -> Result<(), Fault> {
        if time >= self.start && time.is_finite() {
            return Ok(());
        }
        Err(Fault::new(format!(
            "time {} is not on a stretch from {}",
            show_time(time),
            show_time(self.start)
        )))
    }

    /// Why there is nothing after the end.
    fn beyond(&self, end: End) -> Fault {
        match end {
            End::Failure(time, trouble) => trouble.at(time, &self.model.tape),
            End::Event(time) => {
                Fault::new(format!("this stretch ends with an event at time {}", show_time(time)))
                    .with_hint("settle the values at that time, and start a new stretch from them")
            }
        }
    }

    pub fn next_event(&mut self, time: f64, horizon: f64) -> Result<f64, Fault> {
        self.admit(time)?;
        if horizon.is_nan() {
            return Err(Fault::new("the horizon is NaN"));
        }
        if self.model.watched.is_empty() || horizon <= time {
            return Ok(horizon);
        }
        self.lead(horizon.min(END_OF_TIME), time);
        let stop = self.stops.iter().copied().find(|&stop| stop > time && stop < END_OF_TIME);
        match (stop, self.end) {
            (Some(stop), _) => Ok(stop.min(horizon)),
            (None, Some(End::Event(end) | End::Failure(end, _))) if end > time => Ok(end.min(horizon)),
            (None, Some(end)) => Err(self.beyond(end)),
            (None, None) => Ok(horizon),
        }
    }

    pub fn values_at(&mut self, time: f64) -> Result<Vec<f64>, Fault> {
        self.admit(time)?;
        self.last_read = Some(time);
        self.lead(time, f64::INFINITY);
        match self.end {
            Some(end @ (End::Event(last) | End::Failure(last, _))) if time > last => Err(self.beyond(end)),
            _ => self.evaluate(time).map_err(|trouble| trouble.at(time, &self.model.tape)),
        }
    }

    fn evaluate(&mut self, time: f64) -> Result<Vec<f64>, Trouble> {
        let is_event = matches!(self.end, Some(End::Event(event)) if event == time);
        let mut machine = Machine::new(self.model.tape.clone(), time, self.values.clone());
        if time > self.start {
            self.stepper_at(time)?.load(time, &mut machine);
            machine.run_all();
            if is_event {
                events::happen(&self.model, &mut machine)?;
            }
            machine.store()?;
        }
        machine.slots[self.model.tape.program.event_slot] = f64::from(is_event);
        Ok(machine.slots)
    }

    /// One whose last step is the first that reaches `time`. The leader has got that far.
    fn stepper_at(&mut self, time: f64) -> Result<&mut Stepper, Trouble> {
        if self.leader.span()[0] < time && !matches!(self.end, Some(End::Failure(..))) {
            return Ok(&mut self.leader);
        }
        self.follower.take_if(|follower| follower.span()[0] >= time);
        let follower =
            self.follower.get_or_insert_with(|| Stepper::new(&self.model, self.start, &self.values));
        while follower.span()[1] < time {
            follower.step()?;
        }
        Ok(follower)
    }
}
