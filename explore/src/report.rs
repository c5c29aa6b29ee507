//! The result of an exploration, for people and as JSON.

use crate::{Exploration, Limit, Outcomes, Verdict, Witness};
use graphwright_runtime::report::{Stop, counted};
use serde_json::{Value as Json, json};

/// Of a longer path only the first and the last so many steps are shown.
const SHOWN_STEPS: usize = 15;
/// The most variables that are shown, and the most values of each.
const SHOWN_VALUES: usize = 10;

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Self::States => "states",
            Self::Depth => "depth",
            Self::Memory => "memory",
            Self::Interrupt => "interrupt",
            Self::Decided => "decided",
            Self::OfRules => "rules",
        }
    }
}

impl Exploration<'_> {
    /// 1 if a property is violated or a rule has an error, and otherwise 3 if it is not complete or a verdict is unknown.
    pub fn exit_status(&self) -> u8 {
        let is_violated = self.verdicts.iter().any(|verdict| verdict.holds == Some(false));
        let is_answered = self.limit == Some(Limit::Decided);
        if is_violated {
            Stop::Failed
        } else if self.stop != Stop::Failed && self.verdicts.iter().any(|verdict| verdict.holds.is_none()) {
            Stop::Limit
        } else if is_answered {
            Stop::Done
        } else {
            self.stop
        }
        .exit_status()
    }

    /// Every path that it has to show, each with what it shows. Counterexamples come first.
    pub fn witnesses(&self) -> Vec<(String, &Witness)> {
        let of_verdicts = |holds: bool, what: &'static str| {
            let verdicts = self.verdicts.iter().filter(move |verdict| verdict.holds == Some(holds));
            verdicts.filter_map(move |it| Some((format!("{what} {}", it.property), it.witness.as_ref()?)))
        };
        let problem = self
            .problem
            .iter()
            .filter_map(|(it, way)| Some((format!("the way to: {}", it.message), way.as_ref()?)));
        let outcomes = self.outcomes.iter().flat_map(|outcomes| {
            let runs =
                (1..).zip(&outcomes.runs).map(|(number, run)| (format!("a run to outcome {number}"), run));
            runs.chain(outcomes.endless.iter().map(|run| ("a run that never ends".into(), run)))
        });
        problem
            .chain(of_verdicts(false, "a counterexample to"))
            .chain(outcomes)
            .chain(of_verdicts(true, "an example of"))
            .collect()
    }

    pub fn to_json(&self) -> Json {
        let verdict = |it: &Verdict| json!({"property": it.property, "holds": it.holds, "satisfying": it.satisfying, "path": it.witness.as_ref().map(path)});
        let mut report = json!({
            "stop": self.stop.name(),
            "states": self.states,
            "transitions": self.transitions,
            "deadlocks": self.deadlocks,
            "failures": self.failures,
            "depth": self.depth,
            "limit": self.limit.map(Limit::name),
            "properties": self.verdicts.iter().map(verdict).collect::<Json>(),
            "warnings": self.warnings.iter().map(|warning| warning.message.as_str()).collect::<Json>(),
        });
        if let Some((problem, witness)) = &self.problem {
            report["error"] = json!({"message": problem.message, "path": witness.as_ref().map(path)});
        }
        if let Some(outcomes) = &self.outcomes {
            let variables = outcomes
                .variables
                .iter()
                .map(|(name, values)| (name, values.iter().cloned().collect::<Json>()));
            report["outcomes"] = json!({
                "count": outcomes.count,
                "differ": outcomes.differ,
                "variables": variables.collect::<Json>(),
                "runs": outcomes.runs.iter().map(path).collect::<Json>(),
                "endless": outcomes.endless.as_ref().map(path),
            });
        }
        report
    }

    pub fn to_text(&self) -> String {
        let dead =
            counted(self.deadlocks as u64, if self.outcomes.is_some() { "end state" } else { "deadlock" });
        let (states, transitions) =
            (counted(self.states as u64, "state"), counted(self.transitions, "transition"));
        let why = match self.limit {
            None => String::new(),
            Some(Limit::Interrupt) => " (interrupted)".into(),
            Some(Limit::Decided) => " (stopped early)".into(),
            Some(limit) => format!(" (of {})", limit.name()),
        };
        let so_far = if self.stop == Stop::Done { "" } else { " so far" };
        let mut text = format!("{}{why}: {states}, {transitions}, {dead}{so_far}", self.stop.name());
        if self.failures > 0 {
            text += &format!("\nthe program fails in {}", counted(self.failures as u64, "state"));
        }
        if let Some((_, Some(witness))) = &self.problem {
            text += &format!("\nit cannot go on{}", steps(witness));
        }
        for verdict in &self.verdicts {
            let word = verdict.holds.map_or("unknown", |holds| if holds { "holds" } else { "violated" });
            text += &format!(
                "\n{}: {word}{}",
                verdict.property,
                verdict.witness.as_ref().map(steps).unwrap_or_default()
            );
        }
        text + self.outcomes.as_ref().map(|it| outcomes(it, self.deadlocks)).unwrap_or_default().as_str()
    }
}

fn path(witness: &Witness) -> Json {
    let findings: Json = witness.findings.iter().map(|finding| finding.message.as_str()).collect();
    let steps: Json = witness.steps.iter().map(|step| step.text.as_str()).collect();
    json!({"steps": steps, "loop_start": witness.loop_start, "findings": findings})
}

fn steps(witness: &Witness) -> String {
    let count = witness.steps.len();
    let mut text =
        if count == 0 { " at the start".into() } else { format!(" after {}", counted(count as u64, "step")) };
    if let Some(start) = witness.loop_start {
        text += &format!(", which repeat from step {} on", start + 1);
    }
    for (index, step) in witness.steps.iter().enumerate() {
        if index < SHOWN_STEPS || index + SHOWN_STEPS >= count {
            text += &format!("\n  {}. {}", index + 1, step.text);
        } else if index == SHOWN_STEPS {
            text += "\n  ...";
        }
    }
    witness
        .findings
        .iter()
        .take(SHOWN_VALUES)
        .fold(text, |text, finding| format!("{text}\n  there: {}", finding.message))
}

fn outcomes(outcomes: &Outcomes, ends: usize) -> String {
    let mut text = match outcomes.differ {
        Some(true) => {
            format!("\nthe outcome depends on the choices: {}", counted(outcomes.count as u64, "outcome"))
        }
        Some(false) if outcomes.count == 0 => "\nno run ends".into(),
        Some(false) if ends > 1 => {
            "\nthe outcome does not depend on the choices, but the end states differ in something else, such as the events to come".into()
        }
        Some(false) => "\nthe outcome does not depend on the choices".into(),
        None => "\nwhether the outcome depends on the choices is unknown".into(),
    };
    for (name, values) in outcomes.variables.iter().take(SHOWN_VALUES) {
        let shown = values.iter().take(SHOWN_VALUES).map(String::as_str);
        let shown: Vec<_> = shown.chain((values.len() > SHOWN_VALUES).then_some("...")).collect();
        text += &format!("\n  {name} = {}", shown.join(" or "));
    }
    if let more @ 1.. = outcomes.variables.len().saturating_sub(SHOWN_VALUES) {
        text += &format!("\n  and {}", counted(more as u64, "more variable"));
    }
    outcomes.endless.iter().fold(text, |text, run| format!("{text}\na run is in a loop{}", steps(run)))
}
