//! Steps such as `Rule`, `Rule(a, 2)` and `x, y = Rule(a)`.

use super::Parameters;
use crate::expr::{Effects, Expr, Formula, Kind, parse_expression};
use crate::ids::Register;
use crate::pattern::Context;
use crate::text::yaml::{Node, is_name};
use crate::text::{Result, Snippet, Span};
use crate::value::{Type, Value};
use graphwright_runtime::report::counted;

/// A call of a rule or of a program.
pub struct Call {
    /// Its index in the rule set.
    pub callee: usize,
    pub span: Span,
    pub arguments: Arguments,
    /// The variables of the calling program that take the results.
    pub results: Vec<Register>,
    /// It has neither arguments nor results.
    pub is_bare: bool,
}

/// Expressions over the variables of a program.
#[derive(Default)]
pub struct Arguments {
    /// Each with the type that its value must have. A node is tested for that when the call is made.
    pub values: Vec<(Formula<Value>, Type)>,
    /// The variables that they use.
    pub reads: Vec<(Register, Type)>,
}

impl Arguments {
    pub(super) fn new(values: Vec<(Expr, Type)>, context: &Context<'_>) -> Self {
        // A node that is only passed on may have been retyped to what the parameter needs.
        let ty = |value: &Expr, register: Register| match value.kind {
            Kind::Node(_) => Type::Node(context.metamodel.any_node()),
            _ => context.variables[register.index()].ty,
        };
        let reads =
            values.iter().flat_map(|(value, _)| value.registers().into_iter().map(|at| (at, ty(value, at))));
        Self {
            reads: reads.collect(),
            values: values.into_iter().map(|(value, ty)| (Formula::new(value), ty)).collect(),
        }
    }

    /// Whether a node that it needs may be gone, or of another type.
    pub(super) fn may_fail(&self) -> bool {
        self.reads.iter().any(|(_, ty)| ty.is_element())
    }
}

/// A call as it is written.
pub(super) struct WrittenCall {
    pub name: String,
    pub span: Span,
    targets: Vec<Snippet>,
    arguments: Option<Snippet>,
}

impl WrittenCall {
    /// A name for which `is_known` holds is taken as it is, whatever signs it has.
    pub fn parse(node: Node<'_>, is_known: impl Fn(&str) -> bool) -> Result<Self> {
        let whole = node.text("a step")?;
        if is_known(whole) || !whole.contains(['(', '=']) {
            return Ok(Self { name: whole.into(), span: node.span(), targets: Vec::new(), arguments: None });
        }
        let snippet = node.snippet("a step")?;
        let (text, hint) = (snippet.text.trim_end(), "a call looks like `Rule(a, 2)` or `x = Rule(a)`");
        let open = text.find('(').unwrap_or(text.len());
        let start = text[..open].find('=').map_or(0, |at| at + 1);
        let trimmed = |from: usize, to: usize| {
            let from = to - text[from..to].trim_start().len();
            snippet.slice(from..from + text[from..to].trim_end().len())
        };
        let (mut targets, mut from) = (Vec::<Snippet>::new(), 0);
        for (to, _) in text[..start].match_indices([',', '=']) {
            targets.push(trimmed(from, to));
            if !is_name(&trimmed(from, to).text) {
                return Err(snippet.syntax_error(from, "expected the name of a variable".into(), hint));
            }
            if let [earlier @ .., last] = &targets[..]
                && earlier.iter().any(|it| it.text == last.text)
            {
                let error = last.span.error(format!("`{}` cannot take two results", last.text));
                return Err(error.with_hint("give each its own variable"));
            }
            from = to + 1;
        }
        let arguments = match text[open..].strip_prefix('(').map(|rest| rest.strip_suffix(')')) {
            Some(Some(inside)) => {
                Some(Snippet::wrapped("[", inside, "]", snippet.span_of(open + 1..text.len() - 1)))
            }
            Some(None) => {
                return Err(snippet.syntax_error(text.len(), "expected `)` at the end".into(), hint));
            }
            None => None,
        };
        let name = trimmed(start, open);
        Ok(Self { name: name.text, span: name.span, targets, arguments })
    }

    /// Checks it against what the callee takes and returns, and declares the variables that are new.
    pub fn resolve(
        self,
        callee: usize,
        parameters: &Parameters,
        returned: &[Type],
        context: &mut Context<'_>,
    ) -> Result<Call> {
        let arguments = self.read_arguments(parameters, context)?;
        if !self.targets.is_empty() && self.targets.len() != returned.len() {
            let (name, count) = (&self.name, counted(returned.len() as u64, "value"));
            let error = self.span.error(format!("`{name}` returns {count}, not {}", self.targets.len()));
            return Err(error.with_hint(
                "name one variable for each entry of the rule's `returns`; programs return nothing",
            ));
        }
        let take = |(target, &ty): (&Snippet, &Type)| match context
            .variables
            .iter()
            .position(|it| it.name == target.text)
        {
            None => context.declare_given(&target.text, ty, &target.span),
            Some(index) => match (context.variables[index].ty, ty) {
                (held, given) if held == given => Ok(Register(index as u8)),
                (Type::Node(held), Type::Node(given)) if held.overlaps(given) => Ok(Register(index as u8)),
                (held, given) => {
                    let [held, given] = [held, given].map(|ty| context.metamodel.describe_type(ty));
                    let error =
                        target.span.error(format!("`{}` holds {held}, and this is {given}", target.text));
                    Err(error.with_hint("a variable keeps the type of its first value"))
                }
            },
        };
        let results: Vec<_> = self.targets.iter().zip(returned).map(take).collect::<Result<_>>()?;
        Ok(Call {
            callee,
            span: self.span,
            is_bare: parameters.is_empty() && results.is_empty(),
            arguments,
            results,
        })
    }

    fn read_arguments(&self, parameters: &Parameters, context: &Context<'_>) -> Result<Arguments> {
        let list = self.arguments.as_ref().map(parse_expression).transpose()?;
        let given = list.as_ref().map_or(&[][..], |list| list.items());
        if given.len() != parameters.len() {
            let (name, count) = (&self.name, counted(parameters.len() as u64, "argument"));
            let names: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
            let error = self.span.error(format!("`{name}` takes {count}, not {}", given.len()));
            return Err(error.with_hint(format!("write `{name}({})`", names.join(", "))));
        }
        let lower = |(ast, (name, ty)): (_, &(String, Type))| {
            let Type::Node(wanted) = *ty else {
                return Ok((context.lower(ast, Some(*ty), Effects::NONE)?, *ty));
            };
            match context.lower(ast, None, Effects::NONE)? {
                node @ Expr { ty: Type::Node(types), .. } if types.overlaps(wanted) => Ok((node, *ty)),
                other => {
                    let [wanted, found] = [*ty, other.ty].map(|ty| context.metamodel.describe_type(ty));
                    let error = other.span.error(format!("`{name}` must be {wanted}, and this is {found}"));
                    Err(error.with_hint("a program gets nodes from the `returns` of rules, as in `x = Rule`"))
                }
            }
        };
        Ok(Arguments::new(given.iter().zip(parameters).map(lower).collect::<Result<_>>()?, context))
    }
}
