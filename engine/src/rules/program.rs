//! Programs: which rules are applied when.

use super::read::Written;
use super::steps::Reader;
use super::{Address, Arguments, Call, Flow, Parameters, Rule};
use crate::pattern::{Context, Variable};
use crate::text::yaml::Node;
use crate::text::{Diagnostics, Result, Span};
use crate::value::{NamedTypes, Type, read_value};
use graphwright_runtime::Text;
use indexmap::IndexMap;

/// The keys of a program that is more than a step.
pub const PROGRAM_KEYS: [&str; 4] = ["doc", "params", "max_steps", "do"];

pub struct Program {
    /// Where it starts in the rule set's [`Flow`].
    pub entry: Address,
    /// They are its first variables.
    pub parameters: Parameters,
    /// The most variables that it has at once.
    pub width: usize,
    pub(super) variables: Vec<Variable>,
    /// The limit of a run that starts with it and is given none, and where that is written.
    pub max_steps: Option<(u64, Span)>,
    /// It may reach a checkpoint.
    pub has_checkpoints: bool,
}

pub(super) enum Step {
    Rule(Call),
    Program(Call),
    Checkpoint,
    Sequence(Vec<Step>),
    Repeat(Box<Guarded>, Span),
    Times(Arguments, Box<Step>),
    First(Vec<Guarded>),
    Any(Vec<Guarded>),
    All(Call),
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
            Self::Program(call) => {
                Conduct { fails: call.arguments.may_fail(), ..nothing }.then(programs[call.callee])
            }
            Self::Checkpoint => Conduct { has_checkpoints: true, ..nothing },
            Self::Sequence(steps) => {
                steps.iter_mut().fold(nothing, |so_far, step| so_far.then(step.analyse(programs)))
            }
            Self::Repeat(body, _) | Self::Try(body) => {
                Conduct { fails: false, idles: true, ..body.analyse(programs) }
            }
            Self::Times(count, body) => {
                let once = body.analyse(programs);
                once.then(once).or(Conduct { fails: count.may_fail(), ..nothing })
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

fn read_limit(node: Node<'_>) -> Result<(u64, Span)> {
    let steps = read_value(node, Type::Int, &NamedTypes::new())?.as_int();
    Ok((steps.try_into().map_err(|_| node.expected("a whole number of at least 0"))?, node.span()))
}

/// A rule is `None` if it has an error.
pub(super) fn read_all(
    written: &Written<'_>,
    rules: &IndexMap<&str, Option<&Rule>>,
    context: &Context<'_>,
    flow: &mut Flow,
) -> Result<IndexMap<Text, Program>, Diagnostics> {
    let (mut errors, mut signatures, mut heads) = (Diagnostics::default(), IndexMap::new(), Vec::new());
    for (name, &(_, mut body)) in written {
        let (mut context, mut parameters, mut max_steps) = (context.clone(), Vec::new(), None);
        // `do` is a key of `times` too.
        let is_own = |key: &&str| body.get(key).is_some() && (*key != "do" || body.get("times").is_none());
        if PROGRAM_KEYS.iter().any(is_own) {
            let fields = body.fields("a program whose steps go under `do`", &PROGRAM_KEYS);
            let Some(fields) = errors.keep(fields) else { continue };
            max_steps = fields.get("max_steps").map(read_limit).transpose()?;
            (parameters, body) = (context.read_parameters(fields)?, fields.require("do")?);
        }
        signatures.insert(name.clone(), parameters);
        heads.push((context, body, max_steps));
    }
    if signatures.len() < written.len() {
        return Err(errors);
    }
    let (mut bodies, mut programs) = (Vec::new(), IndexMap::new());
    for ((name, parameters), (context, body, max_steps)) in signatures.iter().zip(heads) {
        let declared = context.variables.clone();
        let mut reader = Reader { programs: &signatures, rules, context, declared, width: 0 };
        bodies.extend(errors.keep(reader.scoped(body)));
        let (parameters, width, variables) = (parameters.clone(), reader.width, reader.declared);
        programs.insert(
            name.clone(),
            Program { entry: 0, parameters, width, variables, max_steps, has_checkpoints: false },
        );
    }
    if bodies.len() < programs.len() || !errors.0.is_empty() {
        return Err(errors);
    }
    // Programs may call one another in circles, so what each does is found by iteration.
    let mut known = vec![Conduct::default(); bodies.len()];
    loop {
        let found: Vec<_> = bodies.iter_mut().map(|body| body.analyse(&known)).collect();
        if found == std::mem::replace(&mut known, found.clone()) {
            break;
        }
    }
    for ((program, body), conduct) in programs.values_mut().zip(bodies).zip(known) {
        (program.entry, program.has_checkpoints) = (flow.add_program(body), conduct.has_checkpoints);
    }
    Ok(programs)
}
