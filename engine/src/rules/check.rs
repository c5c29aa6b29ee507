//! Checks: patterns whose matches are findings.

use super::{Rewrite, rewrite_keys};
use crate::expr::{Effects, Expr, HeldCall, Kind, Outcome, parse_expression, read_only_message};
use crate::ids::Register;
use crate::pattern::{Context, Matcher, PATTERN_KEYS, Plan};
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Diagnostics, Result, Severity};
use crate::value::{Access, Type, Value};

/// The keys of a check.
pub fn check_keys() -> Vec<&'static str> {
    [
        &PATTERN_KEYS[..],
        &["doc", "at", "severity", "message", "hint", "compiles", "changes", "repair", "replaces"],
    ]
    .concat()
}

pub struct Check {
    pub plan: Plan,
    pub severity: Severity,
    /// What `check --fix` does at a finding. The check's variables are in its scope.
    pub repair: Option<Rewrite>,
    /// It is meant to take the place of an earlier check of its name.
    pub(super) replaces: bool,
    /// Whose place in the model file a finding points to.
    at: Option<Expr>,
    message: Option<Expr>,
    hint: Option<Expr>,
    /// With this, a match is a finding only if the code that it would run does not compile.
    compiles: Option<Box<HeldCall>>,
    /// And with this, only if the reason is that the code changes this record.
    changes: Option<String>,
    /// The named nodes, for a finding that has no `message` or no `at`.
    named: Vec<(String, Register)>,
}

impl Check {
    pub(super) fn read(node: Node<'_>, mut context: Context<'_>) -> Result<Self, Diagnostics> {
        let fields = node.fields("a check", &check_keys())?;
        let plan = Plan::new(context.read_pattern(fields)?, context.metamodel);
        let mut errors = Diagnostics::default();
        let severities = [Severity::Error, Severity::Warning].map(|severity| (severity.name(), severity));
        let nodes =
            plan.pattern.own_nodes().map(|node| (&context.variables[node.register.index()], node.register));
        let read_repair = |repair: Node<'_>| match fields.get("compiles") {
            Some(_) => {
                Err(repair.error("code that does not compile has no repair").with_hint("leave it out").into())
            }
            None if repair.scalar().is_some() => Err(repair
                .expected("the keys of a rule")
                .with_hint("put statements under `do`, as in `repair: {do: ...}`")
                .into()),
            None => Rewrite::read(repair.fields("a repair", &rewrite_keys())?, context.clone()),
        };
        let compiles = fields.get("compiles").map(|node| errors.keep(context.read_held_call(node)));
        let changes = fields.get("changes").filter(|_| !matches!(compiles, Some(None)));
        let compiles = compiles.flatten();
        let check = Self {
            changes: changes.and_then(|node| errors.keep(read_changed(node, compiles.as_deref()))),
            replaces: errors.keep(fields.flag("replaces")).unwrap_or_default(),
            repair: fields.get("repair").and_then(|node| errors.keep(read_repair(node))),
            severity: fields
                .get("severity")
                .and_then(|word| errors.keep(word.choice(&severities)))
                .unwrap_or(Severity::Error),
            at: fields.get("at").and_then(|node| errors.keep(read_place(node, &context))),
            message: fields.get("message").and_then(|node| errors.keep(context.read_template(node))),
            hint: fields.get("hint").and_then(|node| errors.keep(context.read_template(node))),
            compiles,
            named: nodes
                .filter(|(variable, _)| variable.is_named())
                .map(|(variable, at)| (variable.name.clone(), at))
                .collect(),
            plan,
        };
        let implied = match (&check.message, &check.at) {
            (None, _) => check.named.len(),
            (_, at) => usize::from(at.is_none()),
        };
        check.named.iter().take(implied).for_each(|(_, node)| context.variables[node.index()].note_use());
        errors.finish().map(|()| check)
    }

    /// Whether a match is a finding only if its code does not compile.
    pub fn is_about_code(&self) -> bool {
        self.compiles.is_some()
    }

    /// Adds a finding for each match.
    pub fn run(&self, name: &str, matcher: &mut Matcher, findings: &mut Vec<Diagnostic>) -> Outcome<()> {
        let matches = matcher.find_all(&self.plan, None)?;
        for index in 0..matches.len() {
            matcher.load(&matches, index);
            if let Some(mut finding) = self.finding(matcher)? {
                (finding.check, finding.severity) = (Some(name.into()), self.severity);
                findings.push(finding);
            }
        }
        Ok(())
    }

    fn finding(&self, matcher: &mut Matcher) -> Outcome<Option<Diagnostic>> {
        let evaluator = &mut matcher.evaluator;
        let mut finding = match &self.compiles {
            Some(call) => match evaluator.compile(call) {
                Ok(_) => return Ok(None),
                Err(unwind) => evaluator.fault(unwind),
            },
            None => {
                let binding = |(name, node): &(String, Register)| {
                    format!("{name} = {}", evaluator.model.graph.name(evaluator.node(*node)))
                };
                let bindings: Vec<_> = self.named.iter().map(binding).collect();
                Diagnostic::new(format!(
                    "this check matches {}",
                    if bindings.is_empty() { "the model".into() } else { bindings.join(", ") }
                ))
            }
        };
        if self.changes.as_ref().is_some_and(|record| finding.message != read_only_message(record)) {
            return Ok(None);
        }
        let mut text = |template: &Expr| evaluator.inspect(template, |text| text.as_text().to_string());
        match self.message.as_ref().map(&mut text).transpose()? {
            Some(message) if self.compiles.is_some() && self.changes.is_none() => finding.notes.push(message),
            Some(message) => finding.message = message,
            None => {}
        }
        finding.hint = self.hint.as_ref().map(&mut text).transpose()?.or(finding.hint.take());
        let first_node = self.named.first().map(|(_, node)| *node).or(self
            .plan
            .pattern
            .own_nodes()
            .next()
            .map(|node| node.register));
        let place = match &self.at {
            Some(at) => evaluator.value(at)?,
            None => first_node.map_or(Value::Unit, |node| Value::Node(evaluator.node(node))),
        };
        finding.span = finding.span.take().or_else(|| evaluator.model.place_of(&place));
        Ok(Some(finding))
    }
}

fn read_changed(node: Node<'_>, call: Option<&HeldCall>) -> Result<String> {
    let alone = || node.error("`changes` is about held code").with_hint("name that code in `compiles`");
    let (scope, name) = (&call.ok_or_else(alone)?.signature.scope, node.name()?);
    let read_only = scope.iter().filter(|(_, access)| *access == Access::Read).map(|(name, _)| name);
    match read_only.clone().any(|other| other == name) {
        true => Ok(name.into()),
        false => Err(node
            .error(format!("`{name}` is not a record that this code may only read"))
            .suggesting(name, read_only)),
    }
}

fn read_place(node: Node<'_>, context: &Context<'_>) -> Result<Expr> {
    match context.read_expression(node, None)? {
        place @ Expr { ty: Type::Node(_) | Type::Edge(_) | Type::Code(_), .. } => Ok(place),
        other => Err(node
            .error(format!("{} has no place in the model file", other.ty.describe()))
            .with_hint("`at` takes a node, an edge or a code attribute")),
    }
}

impl Context<'_> {
    /// Reads `run(code, ...)`, for a reader that wants the code compiled and not run.
    pub fn read_held_call(&self, node: Node<'_>) -> Result<Box<HeldCall>> {
        match self.lower(&parse_expression(&node.snippet("a call of `run`")?)?, None, Effects::UNRUN)?.kind {
            Kind::Run(call) => Ok(call),
            _ => Err(node
                .error("expected a call of `run`")
                .with_hint("give it attributes of matched nodes and edges")),
        }
    }
}
