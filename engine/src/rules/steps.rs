//! Reads the steps of a program.

use super::call::{Arguments, WrittenCall};
use super::program::{Guarded, Step};
use super::{Parameters, Rule};
use crate::pattern::{Context, Variable};
use crate::text::yaml::Node;
use crate::text::{Diagnostics, Result};
use crate::value::Type;
use graphwright_runtime::Text;
use indexmap::IndexMap;

/// The step that marks a point between whole events.
pub const CHECKPOINT: &str = "checkpoint";
/// The keys of a step.
pub const STEP_KEYS: [&str; 10] =
    ["repeat", "times", "first", "any", "all", "try", "if", "do", "then", "else"];
/// Those that say which step it is.
pub const STEP_KINDS: &[&str] = STEP_KEYS.split_at(7).0;

pub(super) struct Reader<'a> {
    pub programs: &'a IndexMap<Text, Parameters>,
    /// `None` for a rule that has an error.
    pub rules: &'a IndexMap<&'a str, Option<&'a Rule>>,
    pub context: Context<'a>,
    /// The variables whose scopes have ended.
    pub declared: Vec<Variable>,
    /// The most variables that have been in scope at once.
    pub width: usize,
}

impl Reader<'_> {
    /// A step whose variables end with it.
    pub fn scoped(&mut self, node: Node<'_>) -> Result<Step, Diagnostics> {
        let outer = self.context.variables.len();
        let step =
            if node.is_list() { self.steps(node, Self::step).map(Step::Sequence) } else { self.step(node) };
        self.width = self.width.max(self.context.variables.len());
        self.declared.extend(self.context.variables.drain(outer..));
        step
    }

    fn guarded(&mut self, node: Node<'_>) -> Result<Guarded, Diagnostics> {
        Ok(Guarded { step: self.scoped(node)?, needs_undo: true, may_idle: true })
    }

    fn step(&mut self, node: Node<'_>) -> Result<Step, Diagnostics> {
        if node.is_list() {
            return self.scoped(node);
        }
        if !node.is_map() {
            return self.call(node);
        }
        let fields = node.fields("a step", &STEP_KEYS)?;
        let (kind, value) = node
            .pairs()
            .find(|(key, _)| STEP_KINDS.contains(&key.scalar().unwrap_or("")))
            .ok_or_else(|| node.error("this step does not say what to do").suggesting("", STEP_KINDS))?;
        let kind = kind.scalar().unwrap_or("");
        let belongs =
            |key: &str| key == kind || matches!((kind, key), ("times", "do") | ("if", "then" | "else"));
        if let Some((stray, _)) = node.pairs().find(|(key, _)| !belongs(key.scalar().unwrap_or(""))) {
            let error = stray.error(format!("this key does not go with `{kind}`"));
            return Err(error.with_hint("steps in sequence are a list: start each with `- `").into());
        }
        Ok(match kind {
            "repeat" => Step::Repeat(Box::new(self.guarded(value)?), node.span()),
            "try" => Step::Try(Box::new(self.guarded(value)?)),
            "first" | "any" if value.items().next().is_none() => {
                let error = value.error(format!("`{kind}` has nothing to choose from"));
                return Err(error.with_hint("give it a list of steps").into());
            }
            "first" => Step::First(self.steps(value, Self::guarded)?),
            "any" => Step::Any(self.steps(value, Self::guarded)?),
            "if" => {
                let part = |reader: &mut Self, key| {
                    fields.get(key).map_or(Ok(Step::Sequence(Vec::new())), |it| reader.scoped(it))
                };
                let (first, test) = (self.declared.len(), part(self, "if")?);
                let results = first..self.declared.len();
                let yes =
                    part(self, "then").map_err(|errors| missing_results(errors, &self.declared[results]))?;
                Step::If(Box::new([test, yes, part(self, "else")?]))
            }
            "times" => {
                let count = self.context.read_expression(value, Some(Type::Int))?;
                let count = Arguments::new(vec![(count, Type::Int)], &self.context);
                Step::Times(count, Box::new(self.scoped(fields.require("do")?)?))
            }
            _ => match self.scoped(value)? {
                Step::Rule(call) if call.results.is_empty() => Step::All(call),
                _ => {
                    let error = value.error("`all` takes one rule, and drops its results");
                    return Err(error.with_hint("`repeat` takes any step").into());
                }
            },
        })
    }

    fn steps<T>(
        &mut self,
        list: Node<'_>,
        read: impl Fn(&mut Self, Node<'_>) -> Result<T, Diagnostics>,
    ) -> Result<Vec<T>, Diagnostics> {
        let (mut errors, mut steps) = (Diagnostics::default(), Vec::new());
        for node in list.items() {
            match errors.keep(read(self, node)) {
                Some(step) => steps.push(step),
                // The steps after it would miss its variables, or be the rest of a call that YAML split.
                None if node.scalar().is_some_and(|text| text.contains(['=', '('])) => return Err(errors),
                None => {}
            }
        }
        if steps.len() < list.items().count() { Err(errors) } else { Ok(steps) }
    }

    fn is_condition(&self, text: &str) -> bool {
        let head = text.split('(').next().unwrap_or_default();
        ["<", ">", "==", "!", "&&", "||"].iter().any(|sign| head.contains(sign))
            || self.context.variables.iter().any(|it| it.name == text && it.ty == Type::Bool)
    }

    fn call(&mut self, node: Node<'_>) -> Result<Step, Diagnostics> {
        let is_known = |name: &str| self.rules.contains_key(name) || self.programs.contains_key(name);
        if node.scalar().is_some_and(|text| !is_known(text) && self.is_condition(text)) {
            let error = node.error("a step is a rule or a program, not a condition");
            let hint = "put it in the `where` of a rule, with `params` for its variables, and call that rule";
            return Err(error.with_hint(hint).into());
        }
        let call = WrittenCall::parse(node, is_known)?;
        if let Some((index, _, rule)) = self.rules.get_full(call.name.as_str()) {
            // A rule's own errors are reported already.
            let rule = rule.ok_or_else(Diagnostics::default)?;
            // The variable may later hold a subtype, by a call or because its node is retyped.
            let metamodel = self.context.metamodel;
            let widened = |ty| match ty {
                Type::Node(types) => {
                    Type::Node(types.iter().flat_map(|ty| metamodel[ty].concrete.iter()).collect())
                }
                data => data,
            };
            let returned: Vec<_> = rule.rewrite.results.iter().map(|result| widened(result.ty)).collect();
            return Ok(Step::Rule(call.resolve(index, &rule.parameters, &returned, &mut self.context)?));
        }
        if let Some((index, _, parameters)) = self.programs.get_full(call.name.as_str()) {
            return Ok(Step::Program(call.resolve(index, parameters, &[], &mut self.context)?));
        }
        if node.scalar() == Some(CHECKPOINT) {
            return Ok(Step::Checkpoint);
        }
        let known =
            self.rules.keys().copied().chain(self.programs.keys().map(Text::as_str)).chain([CHECKPOINT]);
        let error = call.span.error(format!("there is no rule or program `{}`", call.name));
        Err(error.suggesting(&call.name, known).into())
    }
}

/// Says why the `then` of an `if` does not know the variables of its test.
fn missing_results(mut errors: Diagnostics, results: &[Variable]) -> Diagnostics {
    for error in &mut errors.0 {
        let at_fault = |it: &&Variable| error.span.as_ref().is_some_and(|span| span.text() == it.name);
        if let Some(Variable { name, .. }) = results.iter().find(at_fault) {
            error.notes.push(format!("the test of an `if` is undone, and its `{name}` with it"));
            error.hint =
                Some("call the rule again in `then`, or put the call and its uses in one `try`".into());
        }
    }
    errors
}
