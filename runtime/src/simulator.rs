//! What an exported simulator provides, and the program around it.

use crate::document::Format;
use crate::options::{RunOptions, interruption};
use crate::output::{OutputFile, print_with};
use crate::progress::Bar;
use crate::report::{Report, Stop, Timed, UNUSABLE, moment};
use crate::saved::SavedModel;
use crate::trace::{Row, TraceFile};
use crate::{Data, Fault, Text};
use clap::Parser;
use std::error::Error;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

/// How often the progress is shown.
const EVENTS_PER_LOOK: u64 = 4096;

pub trait Simulator: Sized {
    /// The program of the rules that this simulator implements.
    const PROGRAM: &str = "main";

    /// The exported state. Another seed than the model's starts the random streams afresh.
    fn new(seed: Option<u64>) -> Result<Self, Fault>;

    /// Sets a parameter of the rules.
    fn set(&mut self, name: &str, value: &str) -> Result<(), Fault>;

    fn set_end_time(&mut self, time: f64);

    /// Sets the time between the samples in a trace.
    fn set_sample(&mut self, _interval: f64) -> Result<(), Fault> {
        Err(Fault::new("this formalism takes no samples"))
    }

    /// Does what comes before the first event and may fail like one. The first `step` calls it too.
    fn start(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Handles the next event, and adds its rows to `trace`. False if none is due by the end time.
    fn step(&mut self, trace: Option<&mut Vec<Row>>) -> Result<bool, Fault>;

    fn time(&self) -> f64;

    /// How many events this simulator has handled.
    fn events(&self) -> u64;

    /// The component that handled the last event.
    fn component(&self) -> Option<Text>;

    /// Each component with its record of variables.
    fn variables(&self) -> Vec<(Text, Data)>;

    /// The same one at a time, for a model that is too large to hold them twice.
    fn each_component(&self) -> impl Iterator<Item = (Text, Data)> {
        self.variables().into_iter()
    }

    /// The state as a model, from which the rules or another export can continue.
    fn save(&self) -> Result<SavedModel, Fault>;
}

/// A simulator exported by Graphwright.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: RunOptions,
}

/// The whole of an exported program.
pub fn main<S: Simulator>() -> ExitCode {
    match run::<S>(&Arguments::parse().options) {
        Ok(stop) => stop.exit_status().into(),
        Err(error) => {
            eprintln!("error: {error}");
            UNUSABLE.into()
        }
    }
}

fn run<S: Simulator>(options: &RunOptions) -> Result<Stop, Box<dyn Error>> {
    if options.program != S::PROGRAM {
        return Err(format!("this simulator implements only the program `{}`", S::PROGRAM).into());
    }
    let mut simulator = S::new(options.seed)?;
    for (name, value) in &options.set {
        simulator.set(name, value)?;
    }
    if let Some(time) = options.until {
        simulator.set_end_time(time);
    }
    options.sample.map(|interval| simulator.set_sample(interval)).transpose()?;
    let mut trace = options.trace.as_deref().map(TraceFile::create).transpose()?;
    let output = options.output.as_deref().map(OutputFile::create).transpose()?;
    let stop = advance(&mut simulator, options, trace.as_mut())?;
    trace.map(TraceFile::finish).transpose()?;
    if let Some((mut file, path)) = output.zip(options.output.as_ref()) {
        simulator.save()?.write(&mut file, Format::of(path))?;
        file.finish()?;
    }
    let (time, events) = (simulator.time(), simulator.events());
    let report = Report {
        stop,
        timed: Some(Timed { time, end: None, events, variables: Vec::new() }),
        rewriting: None,
    };
    print_with(|out| report.write(out, options.json, simulator.each_component()))?;
    Ok(stop)
}

fn advance(
    simulator: &mut impl Simulator,
    options: &RunOptions,
    mut trace: Option<&mut TraceFile>,
) -> std::io::Result<Stop> {
    let (interrupted, mut rows) = (interruption(), Vec::new());
    if let Err(fault) = simulator.start() {
        return Ok(announce(&fault, simulator));
    }
    let (max_events, bar) = (options.max_steps.unwrap_or(u64::MAX), Bar::new("running"));

    let mut next_look = 0;
    while !interrupted.load(Ordering::Relaxed) {
        if simulator.events() >= next_look {
            let (events, time) = (simulator.events(), simulator.time());
            if events >= max_events {
                break;
            }
            let shares = options
                .max_steps
                .map(|most| events as f64 / most as f64)
                .into_iter()
                .chain(options.until.filter(|end| end.is_normal()).map(|end| time / end));
            bar.show(events, "event", Some(time), shares.reduce(f64::max));
            next_look = max_events.min(events + EVENTS_PER_LOOK);
        }

        let outcome = simulator.step(trace.is_some().then_some(&mut rows));
        if let Some(trace) = &mut trace {
            trace.write(&rows)?;
            rows.clear();
        }
        match outcome {
            Ok(true) => {}
            Ok(false) => return Ok(Stop::Done),
            Err(fault) => {
                drop(bar);
                return Ok(announce(&fault, simulator));
            }
        }
    }
    Ok(Stop::Limit)
}

#[cold]
fn announce(fault: &Fault, simulator: &impl Simulator) -> Stop {
    let moment = moment(simulator.time(), simulator.component().as_deref());
    eprintln!("error: {fault}\n   = note: {moment}");
    Stop::after(fault)
}
