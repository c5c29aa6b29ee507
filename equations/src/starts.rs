//! Checks the start values of the variables that looked like states, but are tied to others.

use crate::aliases::Aliases;
use crate::flat::Flat;
use crate::index::Reduction;
use crate::states::connected;
use crate::{Compiled, Problem, distinct};
use graphwright_tape::{Machine, Program, Tape};
use std::rc::Rc;

const RELATIVE_SLACK: f64 = 1e-6;
const ABSOLUTE_SLACK: f64 = 1e-12;

pub fn check(
    flat: &mut Flat,
    aliases: &Aliases,
    reduction: &Reduction,
    program: Program,
    compiled: &Compiled,
) -> Result<(), Problem> {
    let states = distinct(compiled.states.iter().copied());
    let tied: Vec<_> = aliases.fixed.iter().copied().filter(|it| states.binary_search(it).is_err()).collect();
    if tied.is_empty() {
        return Ok(());
    }
    let mut machine = Machine::new(Rc::new(Tape::new(program)), 0.0, compiled.values.clone());
    // The run reports a failure. What it spoils here is NaN, which contradicts nothing.
    _ = machine.settle();
    let values = |variable: usize| (flat.system.variables[variable].start, machine.slots[variable]);
    let is_contradicted = |&variable: &usize| {
        let (given, found) = values(variable);
        (given - found).abs() > RELATIVE_SLACK * given.abs().max(found.abs()) + ABSOLUTE_SLACK
    };
    let Some(variable) = tied.into_iter().find(is_contradicted) else { return Ok(()) };

    let constraints = flat.equations.iter().zip(&reduction.counts).filter(|(_, count)| **count > 0);
    let (sources, groups): (Vec<_>, Vec<Vec<_>>) = constraints
        .map(|(it, _)| (it.source, flat.graph.quantities(it.residual).iter().map(|it| it.variable).collect()))
        .unzip();
    let (near, members) = connected(&groups, vec![aliases.targets[variable].0]);
    let members = distinct(members);
    let is_near = |variable: usize| members.binary_search(&aliases.targets[variable].0).is_ok();
    let others: Vec<_> = states.into_iter().filter(|&it| it < flat.variables.len() && is_near(it)).collect();
    let cause = match others[..] {
        [] => "the equations".to_owned(),
        _ => format!("the equations and the start of {}", flat.enumerate(others.iter().copied())),
    };
    let (name, (given, found)) = (flat.enumerate([variable]), values(variable));
    let alias_equations =
        aliases.equations.iter().filter(|equation| is_near(equation.1)).map(|equation| equation.0);
    Err(Problem::new(
        format!(
            "the start values contradict each other: {name} starts at {given}, but {cause} make it {found}"
        ),
        &format!("give {name} that start value, or none"),
        near.into_iter().map(|group| sources[group]).chain(alias_equations),
        others.into_iter().chain([variable]),
    ))
}
