//! The result of a run, for people and as JSON.

use crate::{Data, Fault, Text, float};
use serde_json::Value as Json;
use std::io::{self, Write};

/// The exit status for input that cannot be used.
pub const UNUSABLE: u8 = 2;

/// How many variables the report for people shows.
const MOST_SHOWN: usize = 200;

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
    pub rewriting: Option<Counts>,
}

#[derive(Clone, Debug)]
pub struct Timed {
    pub time: f64,
    /// The end time, if it is known.
    pub end: Option<f64>,
    pub events: u64,
    /// Each component with its record of variables.
    pub variables: Vec<(Text, Data)>,
}

#[derive(Clone, Debug)]
pub struct Counts {
    /// The applications of each rule that were kept.
    pub rules: Vec<(Text, u64)>,
    /// The nodes of each concrete type.
    pub nodes: Vec<(Text, u64)>,
    pub edges: u64,
}

impl Timed {
    /// Each variable as `component.name`.
    pub fn flat_variables(&self) -> impl Iterator<Item = (String, Data)> {
        self.variables.iter().cloned().flat_map(flattened)
    }
}

/// The fields that are shown, each after the name of its component, if that has one.
fn flattened((component, record): (Text, Data)) -> impl Iterator<Item = (String, Data)> {
    let fields = if let Data::Map(fields) = record { fields } else { Vec::new() };
    let dot = if component.is_empty() { "" } else { "." };
    let shown = fields.into_iter().filter(|(name, _)| crate::trace::is_shown(name));
    shown.map(move |(name, value)| (format!("{component}{dot}{name}"), value))
}

impl Counts {
    pub fn steps(&self) -> u64 {
        self.rules.iter().map(|(_, count)| count).sum()
    }
}

impl Report {
    pub fn render(&self, as_json: bool) -> String {
        let (mut text, variables) = (Vec::new(), self.timed.iter().flat_map(|timed| &timed.variables));
        // Writing to memory cannot fail.
        let _ = self.write(&mut text, as_json, variables.cloned());
        String::from_utf8_lossy(&text).into()
    }

    /// Writes the report with these components in place of its own, and holds one at a time.
    pub fn write(
        &self,
        out: &mut dyn Write,
        as_json: bool,
        components: impl Iterator<Item = (Text, Data)>,
    ) -> io::Result<()> {
        let variables = components.flat_map(flattened);
        if as_json { self.write_json(out, variables) } else { self.write_text(out, variables) }
    }

    fn write_json(
        &self,
        out: &mut dyn Write,
        variables: impl Iterator<Item = (String, Data)>,
    ) -> io::Result<()> {
        write!(out, r#"{{"stop":"{}""#, self.stop.name())?;
        if let Some(Timed { time, events, .. }) = &self.timed {
            write!(out, r#","time":{},"events":{events},"variables":{{"#, Data::Float(*time).to_json())?;
            for (index, (name, value)) in variables.enumerate() {
                write!(out, "{}{}:{}", if index == 0 { "" } else { "," }, Json::from(name), value.to_json())?;
            }
            write!(out, "}}")?;
        }
        if let Some(rewriting @ Counts { rules, nodes, edges }) = &self.rewriting {
            let counts =
                |list: &[(Text, u64)]| list.iter().map(|(name, n)| (name.as_str(), *n)).collect::<Json>();
            let (steps, rules, nodes) = (rewriting.steps(), counts(rules), counts(nodes));
            write!(out, r#","steps":{steps},"rules":{rules},"nodes":{nodes},"edges":{edges}"#)?;
        }
        write!(out, "}}")
    }

    fn write_text(
        &self,
        out: &mut dyn Write,
        mut variables: impl Iterator<Item = (String, Data)>,
    ) -> io::Result<()> {
        write!(out, "{}", self.stop.name())?;
        if let Some(timed) = &self.timed {
            let (time, events) = (float::show_time(timed.time), counted(timed.events, "event"));
            write!(out, " at time {time} after {events}")?;
            if timed.events == 0 && self.stop == Stop::Done {
                write!(out, "{}", self.without_events(timed))?;
            }
            for (name, value) in variables.by_ref().take(MOST_SHOWN) {
                write!(out, "\n  {name} = {value}")?;
            }
            if let more @ 1.. = variables.count() {
                write!(out, "\n  and {}; `--json` lists all", counted(more as u64, "more variable"))?;
            }
        } else if let Some(rewriting) = &self.rewriting {
            let steps = counted(rewriting.steps(), "step");
            let nodes = counted(rewriting.nodes.iter().map(|(_, count)| count).sum(), "node");
            write!(out, " after {steps}: {nodes}, {}", counted(rewriting.edges, "edge"))?;
            for (rule, count) in &rewriting.rules {
                write!(out, "\n  {rule}: {count}")?;
            }
        }
        Ok(())
    }
}

impl Report {
    /// What may show why a timed run had no event.
    fn without_events(&self, timed: &Timed) -> String {
        let end = timed.end.map(|end| format!(" {}", float::show_time(end))).unwrap_or_default();
        let applied = self.rewriting.iter().flat_map(|it| &it.rules).filter(|(_, count)| *count > 0);
        let applied: String = applied.map(|(rule, count)| format!("\n  {rule}: {count}")).collect();
        format!(" (the program made none by the end time{end}, which `--until` sets){applied}")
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
