//! The result of a run, for people and as JSON.

use crate::{Data, Fault, Text, float};
use std::fmt::Write;

/// The exit status for input that cannot be used.
pub const UNUSABLE: u8 = 2;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Done,
    Failed,
    Limit,
}

impl Stop {
    pub fn after(fault: &Fault) -> Self {
        if fault.is_limit() { Self::Limit } else { Self::Failed }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Limit => "limit",
        }
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::Limit => 3,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub stop: Stop,
    /// Present if the formalism has a clock.
    pub timed: Option<Timed>,
    /// Present if rules were applied, which a specialised simulator does not do.
    pub rewriting: Option<Rewriting>,
}

#[derive(Clone, Debug)]
pub struct Timed {
    pub time: f64,
    pub events: u64,
    /// Each component with its record of variables.
    pub variables: Vec<(Text, Data)>,
}

#[derive(Clone, Debug)]
pub struct Rewriting {
    /// The applications of each rule that were kept.
    pub rules: Vec<(Text, u64)>,
    /// The nodes of each concrete type.
    pub nodes: Vec<(Text, u64)>,
    pub edges: u64,
}

impl Timed {
    /// Each variable as `component.name`.
    pub fn flat_variables(&self) -> impl Iterator<Item = (String, &Data)> {
        self.variables.iter().flat_map(|(component, record)| {
            record.entries().iter().map(move |(name, value)| (format!("{component}.{name}"), value))
        })
    }
}

impl Rewriting {
    pub fn steps(&self) -> u64 {
        self.rules.iter().map(|(_, count)| count).sum()
    }
}

impl Report {
    pub fn render(&self, as_json: bool) -> String {
        if as_json { self.to_data().to_json().to_string() } else { self.to_text() }
    }

    fn to_data(&self) -> Data {
        let count = |count: u64| Data::Int(count as i64);
        let counts = |list: &[(Text, u64)]| Data::map(list.iter().map(|(name, n)| (name, count(*n))));
        let mut fields = vec![("stop", Data::text(self.stop.name()))];
        if let Some(timed) = &self.timed {
            let variables = timed.flat_variables().map(|(name, value)| (name, value.clone()));
            fields.push(("time", Data::Float(timed.time)));
            fields.push(("events", count(timed.events)));
            fields.push(("variables", Data::map(variables)));
        }
        if let Some(rewriting) = &self.rewriting {
            fields.push(("steps", count(rewriting.steps())));
            fields.push(("rules", counts(&rewriting.rules)));
            fields.push(("nodes", counts(&rewriting.nodes)));
            fields.push(("edges", count(rewriting.edges)));
        }
        Data::map(fields)
    }

    fn to_text(&self) -> String {
        let mut text = String::from(self.stop.name());
        // Writing to a string cannot fail.
        if let Some(timed) = &self.timed {
            let (time, events) = (float::show_time(timed.time), counted(timed.events, "event"));
            let _ = write!(text, " at time {time} after {events}");
            if timed.events == 0 && self.stop == Stop::Done {
                text += " (none was scheduled, or none by the end time, which `--until` sets)";
            }
            for (name, value) in timed.flat_variables() {
                let _ = write!(text, "\n  {name} = {value}");
            }
        } else if let Some(rewriting) = &self.rewriting {
            let steps = counted(rewriting.steps(), "step");
            let nodes = counted(rewriting.nodes.iter().map(|(_, count)| count).sum(), "node");
            let _ = write!(text, " after {steps}: {nodes}, {}", counted(rewriting.edges, "edge"));
            for (rule, count) in &rewriting.rules {
                let _ = write!(text, "\n  {rule}: {count}");
            }
        }
        text
    }
}

/// `1 step`, `2 steps`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says when, and in which component if one is known, a run went wrong.
pub fn moment(time: f64, component: Option<&str>) -> String {
    let place = component.map(|component| format!(", in {component}")).unwrap_or_default();
    format!("at time {}{place}", float::show_time(time))
}
