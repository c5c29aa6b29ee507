//! Runs the checks of a formalism on a model, each on whichever core is free.
//!
//! A search builds its indexes inside the graph, so every further thread needs a copy of the model.

use crate::Formalism;
use crate::graph::Graph;
use crate::model::Model;
use crate::pattern::Matcher;
use crate::rules::Check;
use crate::text::{Diagnostic, Diagnostics, Severity, Span};
use rustc_hash::FxHashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// A model of this many nodes and edges gets its threads at once.
const LARGE: u64 = 10_000;
/// A smaller one gets them when its checks have taken this long.
const PATIENCE: Duration = Duration::from_millis(10);
/// The nodes and edges that all copies together may have, about half a gigabyte. One copy is always allowed.
const MOST_COPIED: u64 = 8_000_000;
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// One check, and what it found.
struct Job<'a> {
    name: &'a str,
    check: &'a Check,
    /// The findings, and the fault that cut the check short, if one did.
    outcome: OnceLock<(Vec<Diagnostic>, Option<Diagnostic>)>,
}

impl Job<'_> {
    fn run(&self, matcher: &mut Matcher) {
        // A random `order` draws, and no check may depend on those that ran before it on its thread.
        let (streams, mut findings) = (matcher.evaluator.model.streams.clone(), Vec::new());
        let fault = self.check.run(self.name, matcher, &mut findings).err().map(|unwind| {
            let mut fault = matcher.evaluator.fault(unwind).with_note("so this check could not be finished");
            fault.check = Some(self.name.into());
            fault
        });
        matcher.evaluator.model.streams = streams;
        self.outcome.get_or_init(|| (findings, fault));
    }
}

impl Formalism {
    /// What breaks the metamodel, and the findings of every check, in the order of the file.
    pub fn check(&self, model: &Model) -> Vec<Diagnostic> {
        self.findings(model, |_| true)
    }

    /// As [`Formalism::check`], with one copy of the model fewer, and on so many `threads` at most, or
    /// on all cores. The model stays as it is, and the findings are the same for any number of threads.
    pub fn check_in_place(&self, model: &mut Model, threads: Option<usize>) -> Vec<Diagnostic> {
        let (breaches, jobs) = (model.nonconformities(), self.jobs(|_| true));
        let empty = Model::new(Graph::new(model.metamodel().clone()));
        *model = self.run_jobs(&jobs, std::mem::replace(model, empty), threads);
        gathered(breaches, jobs)
    }

    /// Refuses a model with errors if the metamodel is `strict`. It gives the warnings of a
    /// transformation, as those say what the result will lack.
    pub fn admit(&self, model: &Model) -> Result<Vec<Diagnostic>, Diagnostics> {
        let wanted = |check: &Check| check.severity == Severity::Error || self.target().is_some();
        let findings = if self.metamodel.strict { self.findings(model, wanted) } else { Vec::new() };
        let (errors, warnings) =
            findings.into_iter().partition(|finding| finding.severity == Severity::Error);
        Diagnostics(errors).finish().map(|()| warnings)
    }

    fn findings(&self, model: &Model, wanted: impl Fn(&Check) -> bool) -> Vec<Diagnostic> {
        let jobs = self.jobs(wanted);
        if !jobs.is_empty() {
            self.run_jobs(&jobs, model.clone(), None);
        }
        gathered(model.nonconformities(), jobs)
    }

    fn jobs(&self, wanted: impl Fn(&Check) -> bool) -> Vec<Job<'_>> {
        let checks = self.rules.checks.iter().filter(|(_, check)| wanted(check));
        checks.map(|(name, check)| Job { name, check, outcome: OnceLock::new() }).collect()
    }

    /// Gives the model back.
    fn run_jobs(&self, jobs: &[Job<'_>], model: Model, threads: Option<usize>) -> Model {
        let (size, start, taken) = (model.graph.size(), Instant::now(), AtomicUsize::new(0));
        let next = || jobs.get(taken.fetch_add(1, Ordering::Relaxed));
        let (mut matcher, mut is_alone) = (self.matcher(model), true);
        thread::scope(|scope| {
            while let Some(job) = next() {
                if is_alone && (size >= LARGE || start.elapsed() > PATIENCE) {
                    is_alone = false;
                    let cores = || thread::available_parallelism().map_or(1, usize::from);
                    let affordable = (MOST_COPIED / size.max(1)).max(1) as usize;
                    for _ in (1..threads.unwrap_or_else(cores)).take(affordable) {
                        let Some(first) = next() else { break };
                        let copy = matcher.evaluator.model.clone();
                        let work = move || {
                            let mut matcher = self.matcher(copy);
                            std::iter::once(first)
                                .chain(std::iter::from_fn(next))
                                .for_each(|job| job.run(&mut matcher));
                        };
                        if thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_err() {
                            first.run(&mut matcher);
                            break;
                        }
                    }
                }
                job.run(&mut matcher);
            }
        });
        matcher.evaluator.model
    }
}

/// The `findings` so far and those of the jobs, in the order of the file.
fn gathered(mut findings: Vec<Diagnostic>, jobs: Vec<Job<'_>>) -> Vec<Diagnostic> {
    let (place, mut faulty_code) =
        (|it: &Diagnostic| it.span.as_ref().map(Span::to_string), FxHashSet::default());
    for Job { check, outcome, .. } in jobs {
        let (mut own, fault) = outcome.into_inner().expect("every check has run");
        if fault.is_none() && check.is_about_code() {
            // One fault in code is reported by the first check that finds it.
            own.retain(|finding| !faulty_code.contains(&place(finding)));
            faulty_code.extend(own.iter().map(place));
        }
        findings.extend(own.into_iter().chain(fault));
    }
    Diagnostics(findings).finish().err().unwrap_or_default().0
}
