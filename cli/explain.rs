//! `graphwright explain`.

use crate::inputs::{ExtraRules, GivenMetamodel, Parameters, set_parameters};
use crate::print::{with_diagnostic, with_place};
use graphwright::engine::Formalism;
use graphwright::engine::explain::{Blocker, EachCount, Explanation, Shown, Subject};
use graphwright::engine::model::Model;
use graphwright::engine::pattern::Outline;
use graphwright::engine::rules::{Given, read_arguments};
use graphwright::engine::run::{Limit, Run, Runner, Settings};
use graphwright::engine::text::{Diagnostic, Diagnostics};
use graphwright::runtime::options::{setting, time};
use graphwright::runtime::output::print;
use graphwright::runtime::report::{Stop, counted};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

/// How many clauses are named after the one that stopped the match.
const MOST_OTHERS: usize = 5;

/// Show the matches of a rule or a check or, if it has none, the clause that stops it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright explain models/deg/machines.yaml ConsumeEvent --steps 20")]
pub struct Arguments {
    model: PathBuf,
    /// A rule or a check
    rule: String,
    /// Give a parameter of that rule its value; a node is its id
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    with: Vec<(String, String)>,
    /// Run this program or rule first
    #[arg(long, value_name = "PROGRAM")]
    after: Option<String>,
    /// Run only this many rule applications first, of `main` if there is no `--after`
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Run only until this simulated time first, `main` if there is no `--after`
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<f64>,
    /// The seed of the random streams [default: the model's, or 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Print the search plan for this model, and do not search
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    #[command(flatten)]
    parameters: Parameters,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    if !arguments.model.exists() && Path::new(&arguments.rule).is_file() {
        let (model, rule) = (&arguments.rule, arguments.model.display());
        let error = Diagnostic::new(format!("there is no file {rule}"));
        return Err(error.with_hint(format!("the model comes first: `explain {model} {rule}`")).into());
    }
    let (mut formalism, model) = arguments.metamodel.open_model(&arguments.model, &arguments.rules.files)?;
    crate::print::diagnostics(&formalism.rules.warnings);
    set_parameters(&mut formalism, &arguments.parameters.set)?;
    let name = &arguments.rule;
    let subject = Subject::named(&formalism.rules, name).map_err(|error| {
        match formalism.rules.programs.contains_key(name.as_str()) {
            true => error.with_hint(format!("name a rule; `--after {name}` runs the program first")),
            false => error,
        }
    })?;
    let (model, steps, status) = match (&arguments.after, arguments.steps, arguments.until) {
        (None, None, None) => (reseeded(model, arguments.seed), None, 0),
        _ => {
            let run = run_first(arguments, &formalism, model)?;
            let status = if run.limit == Some(Limit::Applications) { Stop::Limit.exit_status() } else { 0 };
            let steps = run.report().rewriting.map_or(0, |it| it.steps());
            (run.model, Some(steps), status)
        }
    };
    let (text, mut object) = if arguments.plan {
        let outline = subject.outline(&model.graph);
        (plan_text(&outline, 0), json!({"rule": name, "plan": plan_json(&outline)}))
    } else {
        let given: Vec<_> = arguments.with.iter().map(|(name, text)| (&**name, Given::Text(text))).collect();
        let values = read_arguments(name, subject.parameters(), &given, &model).map_err(|error| {
            error.with_note(
                "`--with NAME=VALUE` is for the `params` of this rule, and `--set` for those of rule files",
            )
        })?;
        match subject.explain(model, &values) {
            Ok(explanation) => (text(name, subject.is_rule(), &explanation), to_json(name, &explanation)),
            Err(limit) if limit.is_limit => {
                crate::print::diagnostics(&[limit.with_hint("`--plan` shows how it searches")]);
                return Ok(Stop::Limit.exit_status());
            }
            Err(error) => return Err(error.into()),
        }
    };
    steps.inspect(|&steps| object["steps"] = steps.into());
    print(&match steps {
        _ if arguments.json => object.to_string(),
        Some(steps) => format!("after {}:\n{text}", counted(steps, "step")),
        None => text,
    })?;
    Ok(status)
}

fn reseeded(mut model: Model, seed: Option<u64>) -> Model {
    seed.inspect(|&seed| model.streams.reseed(seed));
    model
}

fn run_first(arguments: &Arguments, formalism: &Formalism, model: Model) -> Result<Run, Diagnostics> {
    formalism.admit(&model)?;
    let program = arguments.after.as_deref().unwrap_or("main");
    let limits = if arguments.steps.is_some() { Settings::default() } else { Settings::guarded(None) };
    let settings = Settings { seed: arguments.seed, until: arguments.until, ..limits };
    let mut runner = Runner::new(&formalism.rules, model, program, settings)?;
    let mut run = match arguments.steps {
        Some(steps) => {
            let _ = (0..steps).all(|_| runner.step());
            runner.stop()?
        }
        None => runner.finish()?,
    };
    if run.limit == Some(Limit::Applications) {
        let error =
            format!("`{program}` has not ended after {} rule applications", Settings::GUARD_APPLICATIONS);
        run.problem = Some(Diagnostic::new(error).with_hint("`--steps N` stops it sooner or later"));
    }
    crate::print::diagnostics(run.problem.as_slice());
    Ok(run)
}

fn listed(all: &[Shown], one: impl Fn(&Shown) -> String) -> String {
    all.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn bindings(all: &[Shown]) -> String {
    listed(all, |it| format!("{} = {}", it.name, it.text))
}

fn matches_text(count: u64) -> String {
    match count {
        0 => "no match".into(),
        1 => "1 match".into(),
        _ => format!("{count} matches"),
    }
}

fn text(name: &str, is_rule: bool, explanation: &Explanation) -> String {
    let Explanation { matches, total, is_partial, blockers, each, notes } = explanation;
    let bound = if *is_partial { "at least " } else { "" };
    let mut lines = vec![format!("{name} has {bound}{}", matches_text(*total))];
    for (index, found) in matches.iter().enumerate() {
        let variables = if found.is_empty() { "no variables".into() } else { bindings(found) };
        lines.push(format!("  {variables}{}", if is_rule && index == 0 { "  (taken)" } else { "" }));
    }
    if *total > matches.len() as u64 {
        lines.push("  ...".into());
    }
    lines.extend((!each.is_empty()).then(|| "at the match that is taken:".into()));
    for EachCount { span, depth, matches, is_partial } in each {
        let (indent, bound) = ("  ".repeat(depth + 1), if *is_partial { "at least " } else { "" });
        let place = span.as_ref().map(|span| format!(" at {span}")).unwrap_or_default();
        lines.push(format!("{indent}the `each`{place} has {bound}{}", matches_text(*matches)));
    }
    let chain = std::iter::successors(blockers.first(), |blocker| blocker.cause.as_deref());
    lines.extend(chain.enumerate().map(|(depth, blocker)| format!("\n{}", blocker_text(blocker, depth > 0))));
    if blockers.len() > 1 {
        lines.push("\nThe nearest match also fails these:".into());
    }
    for Blocker { remark, .. } in blockers.iter().skip(1).take(MOST_OTHERS) {
        let place = remark.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
        lines.push(format!("  {place}{}", remark.message));
    }
    lines.extend((blockers.len() > 1 + MOST_OTHERS).then(|| "  ...".into()));
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
    lines.join("\n")
}

fn blocker_text(blocker: &Blocker, is_cause: bool) -> String {
    let (mut remark, mut notes) = (blocker.remark.clone(), Vec::new());
    if !blocker.nearest.is_empty() {
        notes.push(format!("the nearest match has {}", bindings(&blocker.nearest)));
    }
    if !blocker.forbidden.is_empty() {
        notes.push(format!("the forbidden match has {}", bindings(&blocker.forbidden)));
    }
    if !blocker.values.is_empty() {
        notes.push(listed(&blocker.values, |it| format!("`{}` is {}", it.name, it.text)));
    }
    if !blocker.is_certain {
        notes.push("not every candidate was tried for this clause, so there may be a nearer match".into());
    }
    remark.notes.splice(0..0, notes);
    remark.render_as(if is_cause { "because" } else { "stopped" })
}

fn object(all: &[Shown]) -> Json {
    Json::Object(all.iter().map(|it| (it.name.clone(), it.value.to_json())).collect())
}

fn to_json(name: &str, explanation: &Explanation) -> Json {
    json!({
        "rule": name,
        "total": explanation.total,
        "exact": !explanation.is_partial,
        "matches": explanation.matches.iter().map(|found| object(found)).collect::<Json>(),
        "blockers": explanation.blockers.iter().map(blocker_json).collect::<Json>(),
        "each": explanation.each.iter().map(each_json).collect::<Json>(),
        "notes": explanation.notes,
    })
}

fn each_json(EachCount { span, depth, matches, is_partial }: &EachCount) -> Json {
    with_place(json!({"depth": depth, "matches": matches, "exact": !is_partial}), span.as_ref())
}

fn blocker_json(blocker: &Blocker) -> Json {
    let own = json!({
        "kind": blocker.kind,
        "notes": blocker.remark.notes,
        "nearest": object(&blocker.nearest),
        "forbidden": object(&blocker.forbidden),
        "values": object(&blocker.values),
        "certain": blocker.is_certain,
        "cause": blocker.cause.as_deref().map(blocker_json),
    });
    with_diagnostic(own, &blocker.remark)
}

fn plan_text(outline: &Outline, depth: usize) -> String {
    let cost = outline.cost.map(|cost| format!(" (estimated cost {cost:.0}):")).unwrap_or_default();
    let steps = outline.steps.iter().map(|step| format!("\n{}", plan_text(step, depth + 1)));
    format!("{}{}{cost}{}", "  ".repeat(depth), outline.text, steps.collect::<String>())
}

fn plan_json(outline: &Outline) -> Json {
    json!({"text": outline.text, "cost": outline.cost, "steps": outline.steps.iter().map(plan_json).collect::<Json>()})
}
