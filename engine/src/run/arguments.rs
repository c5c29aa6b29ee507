//! Gives a rule its arguments.

use super::variables::fits;
use crate::expr::Evaluator;
use crate::graph::Graph;
use crate::ids::Register;
use crate::rules::Parameters;
use crate::text::{Diagnostic, Result};
use crate::value::{Type, Value};

/// For arguments that come from outside the rules, and so have not passed the type check.
pub fn check_arguments(
    callee: &str,
    parameters: &Parameters,
    arguments: &[Value],
    graph: &Graph,
) -> Result<()> {
    let is_fit = |((_, ty), value): (&(String, Type), &Value)| ty.admits(value) && fits(value, *ty, graph);
    if arguments.len() == parameters.len() && parameters.iter().zip(arguments).all(is_fit) {
        return Ok(());
    }
    let describe =
        |(name, ty): &(String, Type)| format!("`{name}`, {}", graph.metamodel().describe_type(*ty));
    let wanted: Vec<_> = parameters.iter().map(describe).collect();
    let wanted = if wanted.is_empty() { "no arguments".into() } else { wanted.join("; ") };
    Err(Diagnostic::new(format!("`{callee}` takes {wanted}")))
}

/// The parameters of a rule are its first variables.
#[inline]
pub fn bind_arguments(evaluator: &mut Evaluator, parameters: &Parameters, arguments: &[Value]) {
    for ((register, (_, ty)), value) in (0..=u8::MAX).map(Register).zip(parameters).zip(arguments) {
        evaluator.bind(register, value.clone(), *ty);
    }
}
