//! Turns a System of instances into flat equations, has those compiled, and translates its `when`s.

mod datum;
mod equations;
mod inlining;
mod junctions;
mod reactions;
mod terms;
mod variables;

use crate::node::Node;
use datum::Datum;
use graphwright_engine::ids::NodeId;
use graphwright_engine::text::{Diagnostic, Result, Span};
use graphwright_engine::value::{Record, Shape, Type, Value, intern};
use graphwright_equations::{Problem, System, Term};
use indexmap::IndexMap;
use std::collections::HashMap;

/// The flat form of a System, while it is built.
#[derive(Default)]
struct Flat<'a> {
    system: System,
    /// For each variable, its name in traces, which is empty for one that the model has not declared.
    labels: Vec<String>,
    /// For each equation, where it is written and the instance that it belongs to.
    origins: Vec<(Span, &'a str)>,
    /// What the equations of each instance can name.
    scopes: HashMap<NodeId, Datum<'a>>,
    reactions: String,
    receptions: String,
    /// The settings of the instances whose `when`s use them, and the outboxes of their ports.
    settings: IndexMap<String, Value>,
    outboxes: Vec<(String, Type)>,
}

impl<'a> Flat<'a> {
    fn equate(&mut self, sides: [Term; 2], span: Span, instance: Node<'a>) {
        self.system.equations.push(sides);
        self.origins.push((span, instance.text("path")));
    }

    /// Lists the equations and the variables at fault. `class` is blamed if no equation is.
    fn diagnostic(&self, problem: Problem, class: Node<'a>) -> Diagnostic {
        const LISTED: usize = 8;
        let first = problem.equations.first().map_or_else(|| class.span(), |&at| self.origins[at].0.clone());
        let mut error = first.error(problem.message).with_hint(problem.hint);
        for (span, path) in problem.equations.iter().take(LISTED).map(|&at| &self.origins[at]) {
            let text = span.excerpt().0.trim();
            let instance = if path.is_empty() { String::new() } else { format!(" in {path}") };
            error.notes.push(format!("{}:{}{instance}: {text}", span.file.name, span.line()));
        }
        let more = problem.equations.len().saturating_sub(LISTED);
        error.notes.extend((more > 0).then(|| format!("and {more} more equations")));
        error
    }
}

/// What [`solved`] gives.
pub fn solved_type() -> Type {
    let (record, text) = (Type::AnyRecord, Type::Str);
    let fields = [
        ("parameters", record),
        ("blank", record),
        ("state", record),
        ("labels", Type::list(text)),
        ("reactions", text),
        ("receptions", text),
        ("key", text),
    ];
    Type::Record(Shape::new(fields.map(|(name, ty)| (intern(name), ty)).into()))
}

fn record(fields: Vec<(&str, Type, Value)>) -> Record {
    let shape = Shape::new(fields.iter().map(|(name, ty, _)| (intern(name), *ty)).collect());
    Record::new(shape, fields.into_iter().map(|(.., value)| value).collect())
}

/// The parameters and the state of the DEVS class for a System, the names of its variables, and the code of
/// its `when`s. Systems with one `key` can share that class.
pub fn solved(system: Node<'_>) -> Result<Value> {
    let (mut flat, mut members) = (Flat::default(), system.all("members"));
    members.sort_by_cached_key(|member| {
        member.get("place").map(|place| place.as_list().iter().map(Value::as_int).collect::<Vec<_>>())
    });
    let class_of =
        |instance: Node<'_>| instance.one("recipe").and_then(|recipe| recipe.one("of")).map(|class| class.id);
    let classes = members
        .iter()
        .map(|member| Ok(Node { id: class_of(*member).ok_or_else(|| member.misplaced())?, ..system }));
    let members: Vec<_> = members.iter().copied().zip(classes.collect::<Result<Vec<_>>>()?).collect();
    for &(instance, class) in &members {
        flat.declare(instance, class)?;
        flat.add_arrivals(instance, class);
    }
    for &(instance, class) in members.iter().rev() {
        flat.add_parts(instance, class);
    }
    for &(instance, class) in &members {
        flat.add_equations(instance, class)?;
    }
    flat.add_junctions(&members)?;
    let first = members.first().ok_or_else(|| system.misplaced())?.1;
    let compiled = flat.system.compile().map_err(|problem| flat.diagnostic(problem, first))?;
    let floats = Type::list(Type::Float);
    let mut parameters = vec![
        ("program", Type::Str, Value::Str(compiled.program.as_str().into())),
        ("values", floats, Value::list(compiled.values.iter().copied().map(Value::Float))),
        ("event_slot", Type::Int, Value::Int(compiled.event_slot as i64)),
    ];
    let settings = flat.settings.iter();
    parameters.extend(
        settings.map(|(name, value)| (&**name, Type::Record(value.as_record().shape()), value.clone())),
    );
    let own = [("__start", Type::Float), ("__values", floats), ("__now", floats), ("__sending", Type::Bool)];
    let state = own.into_iter().chain(flat.outboxes.iter().map(|(name, ty)| (&**name, *ty)));
    let (parameters, state) =
        (record(parameters), record(state.map(|(name, ty)| (name, ty, ty.zero())).collect()));
    let shapes = [&parameters, &state].map(|record| Type::Record(record.shape()));
    let key = format!("{} {} {} {}", shapes[0], shapes[1], flat.reactions, flat.receptions);
    let text = |text: &str| Value::Str(text.into());
    let values = vec![
        Value::Record(parameters),
        shapes[0].zero(),
        Value::Record(state),
        Value::list(flat.labels.iter().map(|label| text(label))),
        text(&flat.reactions),
        text(&flat.receptions),
        text(&format!("Equations {:016x}", text(&key).digest())),
    ];
    let Type::Record(shape) = solved_type() else { return Err(system.misplaced()) };
    Ok(Value::Record(Record::new(shape, values)))
}
