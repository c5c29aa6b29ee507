//! Programs: which rules are applied when.

use super::read::Written;
use super::{Address, Flow};
use crate::expr::Expr;
use crate::pattern::Context;
use crate::text::yaml::Node;
use crate::text::{Diagnostics, Result, Span};
use crate::value::Type;
use graphwright_runtime::Text;
use indexmap::IndexMap;

/// The step that marks a point between whole events.
pub const CHECKPOINT: &str = "checkpoint";
const KEYS: [&str; 10] = ["repeat", "times", "first", "any", "all", "try", "if", "do", "then", "else"];

pub struct Program {
    /// Where it starts in the rule set's [`Flow`].
    pub entry: Address,
    /// It may reach a checkpoint.
    pub has_checkpoints: bool,
}

/// Rules and programs are given by their index in the rule set.
pub(super) enum Step {
    Rule(usize, Span),
    Program(usize, Span),
    Checkpoint,
    Sequence(Vec<Step>),
    Repeat(Box<Guarded>, Span),
    Times(Box<Expr>, Box<Step>),
    First(Vec<Guarded>),
    Any(Vec<Guarded>),
    All(usize),
    Try(Box<Guarded>),
    /// The test, `then` and `else`.
    If(Box<[Step; 3]>),
}

/// A step whose failure is caught.
pub(super) struct Guarded {
    pub step: Step,
    /// It can fail after it has changed something, so it needs an undo log.
    pub needs_undo: bool,
    /// It can succeed without applying a rule.
    pub may_idle: bool,
}

/// What a step may do.
#[derive(Clone, Copy, Default, PartialEq)]
struct Conduct {
    changes: bool,
    fails: bool,
    fails_after_change: bool,
    idles: bool,
    has_checkpoints: bool,
}

impl Conduct {
    fn or(self, other: Self) -> Self {
        Self {
            changes: self.changes || other.changes,
            fails: self.fails || other.fails,
            fails_after_change: self.fails_after_change || other.fails_after_change,
            idles: self.idles || other.idles,
            has_checkpoints: self.has_checkpoints || other.has_checkpoints,
        }
    }

    fn then(self, next: Self) -> Self {
        let fails_after_change = next.fails_after_change || (self.changes && next.fails);
        Self { idles: self.idles && next.idles, ..self.or(Self { fails_after_change, ..next }) }
    }
}

impl Guarded {
    /// Its conduct once its failure is undone.
    fn analyse(&mut self, programs: &[Conduct]) -> Conduct {
        let conduct = self.step.analyse(programs);
        (self.needs_undo, self.may_idle) = (conduct.fails_after_change, conduct.idles);
        Conduct { fails_after_change: false, ..conduct }
    }
}

impl Step {
    /// Decides where undo logs are needed, given what each program is known to do so far.
    fn analyse(&mut self, programs: &[Conduct]) -> Conduct {
        let (nothing, is_random) =
            (Conduct { idles: true, ..Conduct::default() }, matches!(self, Self::Any(_)));
        match self {
            Self::Rule(..) => Conduct { changes: true, fails: true, idles: false, ..nothing },
            Self::All(_) => Conduct { changes: true, ..nothing },
            Self::Program(index, _) => programs[*index],
            Self::Checkpoint => Conduct { has_checkpoints: true, ..nothing },
            Self::Sequence(steps) => {
                steps.iter_mut().fold(nothing, |so_far, step| so_far.then(step.analyse(programs)))
            }
            Self::Repeat(body, _) | Self::Try(body) => {
                Conduct { fails: false, idles: true, ..body.analyse(programs) }
            }
            Self::Times(_, body) => {
                let once = body.analyse(programs);
                once.then(once).or(nothing)
            }
            Self::First(choices) | Self::Any(choices) => {
                let draws = is_random && choices.len() > 1;
                let each: Vec<_> = choices.iter_mut().map(|choice| choice.analyse(programs)).collect();
                Conduct {
                    fails: each.iter().all(|choice| choice.fails),
                    ..each
                        .iter()
                        .copied()
                        .fold(Conduct { changes: draws, idles: false, ..nothing }, Conduct::or)
                }
            }
            Self::If(parts) => {
                let [_, yes, no] = parts.each_mut().map(|part| part.analyse(programs));
                yes.or(no)
            }
        }
    }
}

pub(super) fn read_all(
    programs: &Written<'_>,
    rules: &Written<'_>,
    context: &Context<'_>,
    flow: &mut Flow,
) -> Result<IndexMap<Text, Program>, Diagnostics> {
    let (reader, mut errors, mut bodies) =
        (Reader { programs, rules, context }, Diagnostics::default(), Vec::new());
    for (name, (key, definition)) in programs {
        if rules.contains_key(name) {
            errors.push(
                key.error(format!("`{name}` is also a rule")).with_hint("give the program another name"),
            );
        }
        bodies.extend(errors.keep(reader.step(*definition)));
    }
    errors.finish()?;
    // Programs may call one another in circles, so what each does is found by iteration.
    let mut known = vec![Conduct::default(); bodies.len()];
    loop {
        let found: Vec<_> = bodies.iter_mut().map(|body| body.analyse(&known)).collect();
        if found == std::mem::replace(&mut known, found.clone()) {
            break;
        }
    }
    let analysed = bodies.into_iter().zip(known).map(|(body, conduct)| Program {
        entry: flow.add_program(&body),
        has_checkpoints: conduct.has_checkpoints,
    });
    Ok(programs.keys().cloned().zip(analysed).collect())
}

struct Reader<'a> {
    programs: &'a Written<'a>,
    rules: &'a Written<'a>,
    context: &'a Context<'a>,
}

impl Reader<'_> {
    fn step(&self, node: Node<'_>) -> Result<Step, Diagnostics> {
        if node.is_list() {
            return self.steps(node).map(Step::Sequence);
        }
        if !node.is_map() {
            return Ok(self.named(node)?);
        }
        let fields = node.fields("a step", &KEYS)?;
        let (kind, value) = node
            .pairs()
            .find(|(key, _)| KEYS[..7].contains(&key.scalar().unwrap_or("")))
            .ok_or_else(|| node.error("this step does not say what to do").suggesting("", &KEYS[..7]))?;
        let kind = kind.scalar().unwrap_or("");
        let belongs =
            |key: &str| key == kind || matches!((kind, key), ("times", "do") | ("if", "then" | "else"));
        if let Some((stray, _)) = node.pairs().find(|(key, _)| !belongs(key.scalar().unwrap_or(""))) {
            let error = stray.error(format!("this key does not go with `{kind}`"));
            return Err(error.with_hint("steps in sequence are a list: start each with `- `").into());
        }
        let guarded = |step| Guarded { step, needs_undo: true, may_idle: true };
        let branch = |key| fields.get(key).map_or(Ok(Step::Sequence(Vec::new())), |branch| self.step(branch));
        Ok(match kind {
            "repeat" => Step::Repeat(Box::new(guarded(self.step(value)?)), node.span()),
            "try" => Step::Try(Box::new(guarded(self.step(value)?))),
            "first" | "any" if value.items().next().is_none() => {
                return Err(value
                    .error(format!("`{kind}` has nothing to choose from"))
                    .with_hint("give it a list of steps")
                    .into());
            }
            "first" => Step::First(self.steps(value)?.into_iter().map(guarded).collect()),
            "any" => Step::Any(self.steps(value)?.into_iter().map(guarded).collect()),
            "if" => Step::If(Box::new([self.step(value)?, branch("then")?, branch("else")?])),
            "times" => {
                let count = self.context.read_expression(value, Some(Type::Int))?;
                Step::Times(Box::new(count), Box::new(self.step(fields.require("do")?)?))
            }
            _ => match self.step(value)? {
                Step::Rule(rule, _) => Step::All(rule),
                _ => {
                    return Err(value
                        .error("`all` takes one rule")
                        .with_hint("`repeat` takes any step")
                        .into());
                }
            },
        })
    }

    fn steps(&self, list: Node<'_>) -> Result<Vec<Step>, Diagnostics> {
        let mut errors = Diagnostics::default();
        let steps = list.items().filter_map(|step| errors.keep(self.step(step))).collect();
        errors.finish().map(|()| steps)
    }

    fn named(&self, node: Node<'_>) -> Result<Step> {
        let name = node.text("a step")?;
        let rule = self.rules.get_index_of(name).map(|index| Step::Rule(index, node.span()));
        let program = || self.programs.get_index_of(name).map(|index| Step::Program(index, node.span()));
        rule.or_else(program).or((name == CHECKPOINT).then_some(Step::Checkpoint)).ok_or_else(|| {
            let known = self.rules.keys().chain(self.programs.keys()).map(Text::as_str).chain([CHECKPOINT]);
            node.error(format!("there is no rule or program `{name}`")).suggesting(name, known)
        })
    }
}
