//! `graphwright explain`.

use crate::inputs::{ExtraRules, Parameters, set_parameters};
use graphwright::engine::Formalism;
use graphwright::engine::explain::{Blocker, Explanation, Shown, Subject};
use graphwright::engine::model::Model;
use graphwright::engine::pattern::Outline;
use graphwright::engine::run::{Runner, Settings};
use graphwright::engine::text::{Diagnostics, Span};
use graphwright::runtime::options::setting;
use graphwright::runtime::output::print;
use graphwright::runtime::report::{Stop, counted};
use serde_json::{Value as Json, json};
use std::path::PathBuf;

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
    /// Print the search plan for this model, and do not search
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    parameters: Parameters,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let (mut formalism, model) =
        Formalism::open_model(&arguments.model, &arguments.rules.files, &graphwright::bundled())?;
    crate::print::diagnostics(&formalism.rules.warnings);
    set_parameters(&mut formalism, &arguments.parameters.set)?;
    let (name, subject) = (&arguments.rule, Subject::named(&formalism.rules, &arguments.rule)?);
    let (model, steps) = run_first(arguments, &formalism, model)?;
    let (text, mut object) = if arguments.plan {
        let outline = subject.outline(&model.graph);
        (plan_text(&outline, 0), json!({"rule": name, "plan": plan_json(&outline)}))
    } else {
        match subject.explain(model, &arguments.with) {
            Ok(explanation) => (text(name, subject.is_rule(), &explanation), to_json(name, &explanation)),
            Err(limit) if limit.is_limit => {
                crate::print::diagnostics(&[limit]);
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
    Ok(0)
}

/// The state to explain and, if a program ran, how many steps it kept.
fn run_first(
    arguments: &Arguments,
    formalism: &Formalism,
    model: Model,
) -> Result<(Model, Option<u64>), Diagnostics> {
    if arguments.after.is_none() && arguments.steps.is_none() {
        return Ok((model, None));
    }
    formalism.admit(&model)?;
    let program = arguments.after.as_deref().unwrap_or("main");
    let mut runner =
        Runner::new(&formalism.rules, model, program, Settings::default()).map_err(|mut error| {
            // The notes are about the flags of `run`.
            error.notes.clear();
            error
        })?;
    let run = match arguments.steps {
        Some(steps) => {
            let _ = (0..steps).all(|_| runner.step());
            runner.stop()?
        }
        None => runner.finish()?,
    };
    crate::print::diagnostics(run.problem.as_slice());
    let steps = run.report().rewriting.map_or(0, |it| it.steps());
    Ok((run.model, Some(steps)))
}

fn listed(all: &[Shown], one: impl Fn(&Shown) -> String) -> String {
    all.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn bindings(all: &[Shown]) -> String {
    listed(all, |it| format!("{} = {}", it.name, it.text))
}

fn text(name: &str, is_rule: bool, explanation: &Explanation) -> String {
    let Explanation { matches, total, is_partial, blockers, notes } = explanation;
    let mut lines = vec![match (total, if *is_partial { "at least " } else { "" }) {
        (0, _) => format!("{name} has no match"),
        (1, bound) => format!("{name} has {bound}1 match"),
        (_, bound) => format!("{name} has {bound}{total} matches"),
    }];
    for (index, found) in matches.iter().enumerate() {
        let variables = if found.is_empty() { "no variables".into() } else { bindings(found) };
        lines.push(format!("  {variables}{}", if is_rule && index == 0 { "  (taken)" } else { "" }));
    }
    if *total > matches.len() as u64 {
        lines.push("  ...".into());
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
        "notes": explanation.notes,
    })
}

fn blocker_json(blocker: &Blocker) -> Json {
    let span = blocker.remark.span.as_ref();
    json!({
        "kind": blocker.kind,
        "message": blocker.remark.message,
        "hint": blocker.remark.hint,
        "file": span.map(|span| &span.file.name),
        "line": span.map(Span::line),
        "column": span.map(Span::column),
        "nearest": object(&blocker.nearest),
        "forbidden": object(&blocker.forbidden),
        "values": object(&blocker.values),
        "certain": blocker.is_certain,
        "cause": blocker.cause.as_deref().map(blocker_json),
    })
}

fn plan_text(outline: &Outline, depth: usize) -> String {
    let cost = outline.cost.map(|cost| format!(" (estimated cost {cost:.0}):")).unwrap_or_default();
    let steps = outline.steps.iter().map(|step| format!("\n{}", plan_text(step, depth + 1)));
    format!("{}{}{cost}{}", "  ".repeat(depth), outline.text, steps.collect::<String>())
}

fn plan_json(outline: &Outline) -> Json {
    json!({"text": outline.text, "cost": outline.cost, "steps": outline.steps.iter().map(plan_json).collect::<Json>()})
}
