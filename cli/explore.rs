//! `graphwright explore`.

use crate::inputs::{ExtraRules, GivenMetamodel, Parameters, Top, protect};
use crate::render::status_after;
use graphwright::engine::rules::RuleSet;
use graphwright::engine::text::{Diagnostic, Diagnostics, Result};
use graphwright::explore::{
    Exploration, Export, Limit, Options, Progress, Property, ReplayFile, Source, Strategy, explore,
};
use graphwright::runtime::options::{interruption, time};
use graphwright::runtime::output::{OutputFile, print};
use graphwright::runtime::progress::Bar;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Find every state that the rules can reach, up to isomorphism, and check properties of them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  graphwright explore models/philosophers/model.yaml --deadlock-free --counterexample stuck.yaml"
)]
pub struct Arguments {
    model: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    top: Top,
    /// Follow this program [default: the metamodel's for `explore`, or else every rule at every match]
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// The simulated time at which to end; events at that time still run
    #[arg(long, value_name = "TIME", value_parser = time, allow_negative_numbers = true)]
    until: Option<f64>,
    /// The seed for random numbers that code draws [default: the model's, or 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Keep the model's own nodes apart, and not only those that differ
    #[arg(long)]
    no_symmetry: bool,
    /// Write the state space: .aut or .dot, or with Graphviz installed .svg, .png or .pdf
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Label its transitions with their matches, as in `Fire(t = enter)`
    #[arg(long, requires = "no_symmetry", requires = "output")]
    label_matches: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    questions: Questions,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Properties")]
struct Questions {
    /// A transition must leave every state, but for the end of a timed run
    #[arg(long)]
    deadlock_free: bool,
    /// This check must have no finding in any state
    #[arg(long, value_name = "CHECK")]
    invariant: Vec<String>,
    /// Every check whose findings are errors is an invariant, and so are the multiplicities
    #[arg(long)]
    invariants: bool,
    /// Some state must satisfy this: the name of a rule or a check, `{PATTERN where CONDITION}`, or a formula
    #[arg(long, value_name = "FORMULA")]
    reach: Vec<String>,
    /// This formula of CTL must hold at the start, as in `AG (Request -> AF Grant)`
    #[arg(long, value_name = "FORMULA")]
    ctl: Vec<String>,
    /// All runs of a timed model must end with the same variables
    #[arg(long)]
    same_outcome: bool,
    /// Write the path that shows a verdict, for `run` and `render`; further ones go to FILE-2 and so on
    #[arg(long, value_name = "FILE.yaml", conflicts_with_all = ["metamodel", "start"])]
    counterexample: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
struct Search {
    /// Expand the newest states first, and not the oldest
    #[arg(long)]
    depth_first: bool,
    /// Stop at the first broken invariant, or once all that is to be reached has been
    #[arg(long)]
    stop_early: bool,
    /// Stop at this many states
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_states: Option<u64>,
    /// Leave out the states that are more than this many steps from the start
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// Stop when the states and transitions take this many megabytes
    #[arg(long, value_name = "MB", default_value_t = Options::USUAL_MEGABYTES as u32, value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: u32,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let Arguments { questions, search, .. } = arguments;
    let source = Source {
        model: arguments.model.clone(),
        rules: arguments.rules.files.clone(),
        set: arguments.parameters.set.clone(),
        top: arguments.top.top.clone(),
        program: arguments.program.clone(),
        seed: arguments.seed,
        until: arguments.until,
    };
    let opened = crate::replay::open(&source, &arguments.metamodel)?;
    let is_timed = opened.semantics.is_timed(&opened.model);
    let exports = prepare_outputs(arguments, &opened.files)?;
    let (bar, usual) = (Bar::new("exploring"), Options::default());
    let show = |Progress { states, .. }| {
        bar.show(states as u64, "state", None, search.max_states.map(|most| states as f64 / most as f64))
    };
    let options = Options {
        semantics: opened.semantics,
        symmetry: !arguments.no_symmetry,
        strategy: if search.depth_first { Strategy::DepthFirst } else { Strategy::BreadthFirst },
        properties: questions.properties(&opened.formalism.rules, is_timed)?,
        same_outcome: questions.same_outcome,
        stop_early: search.stop_early,
        keep_transitions: !exports.is_empty(),
        label_matches: arguments.label_matches,
        max_states: search.max_states.map_or(usual.max_states, |most| most as usize),
        max_depth: search.max_depth,
        max_memory: (search.max_memory as usize) << 20,
        threads: search.threads.map_or(usual.threads, usize::from),
        interrupt: interruption(),
        progress: Some(&show),
    };
    let explored = explore(&opened.formalism.rules, opened.model, &options);
    drop(bar);
    let explored = explored?;
    crate::print::diagnostics(&explored.warnings);
    explored.problem.iter().for_each(|(problem, _)| crate::print::diagnostics(std::slice::from_ref(problem)));
    if explored.limit == Some(Limit::Memory) {
        remark(
            "`--max-memory` allows more; `--max-depth` and, in a timed model, `--until` leave less to explore",
        );
    }
    print(&if arguments.json { explored.to_json().to_string() } else { explored.to_text() })?;
    questions
        .counterexample
        .iter()
        .try_for_each(|path| write_paths(&explored, path, &source, &opened.files))?;
    let mut status = explored.exit_status();
    for (path, export) in arguments.output.iter().zip(exports) {
        match explored.write(path, export) {
            Ok(warning) => crate::print::diagnostics(warning.as_slice()),
            Err(error) => {
                status = status_after(error).map(|limit| if status == 0 { limit } else { status })?
            }
        }
    }
    Ok(status)
}

impl Questions {
    fn properties(&self, rules: &RuleSet, is_timed: bool) -> Result<Vec<Property>> {
        let invariants = self.invariant.iter().map(|check| Property::invariant(check, rules));
        let reached = self.reach.iter().map(|formula| Property::reachable(formula, "--reach"));
        let formulas = self.ctl.iter().map(|formula| Property::ctl(formula, "--ctl"));
        let mut properties = invariants.chain(reached).chain(formulas).collect::<Result<Vec<_>>>()?;
        if self.invariants {
            properties.extend(Property::invariants(rules));
        }
        let wants_any_path = self.counterexample.is_some() && properties.is_empty() && !is_timed;
        let deadlock_free =
            if is_timed { Property::deadlock_free_until_end } else { Property::deadlock_free };
        properties.splice(0..0, (self.deadlock_free || wants_any_path).then(deadlock_free));
        Ok(properties)
    }
}

/// A file that cannot be written should show before a long search, not after it.
fn prepare_outputs(arguments: &Arguments, inputs: &[PathBuf]) -> Result<Vec<Export>> {
    let exports = arguments.output.iter().map(|path| Export::of(path)).collect::<Result<_>>()?;
    let is_yaml = |path: &Path| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    if let Some(path) = arguments.questions.counterexample.as_ref().filter(|path| !is_yaml(path)) {
        let error =
            Diagnostic::new(format!("a counterexample is YAML, and {} does not say so", path.display()));
        return Err(error.with_hint("end the name in .yaml; `render` draws that file"));
    }
    let outputs: Vec<_> = arguments.output.iter().chain(&arguments.questions.counterexample).collect();
    for (index, output) in outputs.iter().enumerate() {
        protect(output, inputs.iter().chain(outputs[..index].iter().copied()).map(PathBuf::as_path))?;
        OutputFile::create(output)?;
    }
    Ok(exports)
}

fn write_paths(explored: &Exploration<'_>, first: &Path, source: &Source, inputs: &[PathBuf]) -> Result<()> {
    let witnesses = explored.witnesses();
    if witnesses.is_empty() {
        remark(&format!("there is no path to write to {}", first.display()));
    }
    for (number, (doc, witness)) in (1..).zip(witnesses) {
        let ending = first.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
        let further = format!("{}-{number}{ending}", first.file_stem().unwrap_or_default().display());
        let path = if number == 1 { first.into() } else { first.with_file_name(further) };
        protect(&path, inputs.iter().map(PathBuf::as_path))?;
        if number > 1 && path.exists() && !ReplayFile::is_at(&path) {
            let error =
                Diagnostic::new(format!("{} would be overwritten, and it is no replay", path.display()));
            return Err(error.with_hint("give `--counterexample` another name"));
        }
        ReplayFile::write(&path, source, witness, &doc)?;
        remark(&format!("{}: {doc}", path.display()));
    }
    Ok(())
}

fn remark(text: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(std::io::stderr(), "{text}");
}
