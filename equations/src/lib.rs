//! Turns acausal equations into a program for `graphwright-numerics`.
//!
//! ```
//! use graphwright_equations::{Binary, Role, System, Term, Variable};
//!
//! let x = Term::variable(0);
//! let system = System {
//!     variables: vec![Variable { name: "x".into(), start: 1.0, has_start: true, role: Role::Unknown }],
//!     equations: vec![[Term::binary(Binary::Add, x.derivative(), x), Term::constant(0.0)]],
//!     tolerance: None,
//! };
//! assert_eq!(system.compile().unwrap().states, [0]);
//! ```

mod aliases;
mod blocks;
mod calculus;
mod emit;
mod exact;
mod flat;
mod graph;
mod index;
mod matching;
mod point;
mod starts;
mod states;
mod term;

pub use graphwright_tape::{Binary, Unary};
pub use term::Term;

#[derive(Clone, Debug, Default)]
pub struct System {
    pub variables: Vec<Variable>,
    /// The two sides of each.
    pub equations: Vec<[Term; 2]>,
    /// The relative error allowed in one step of the solver.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// The first value of a state or a discrete input, and a guess for any other variable.
    pub start: f64,
    /// The model gave the start value.
    pub has_start: bool,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Unknown,
    /// Event code writes it. Under a derivative it is a state. Otherwise it is a discrete input,
    /// which has no equation.
    Assigned,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub program: String,
    /// The start values. Slot `n` is variable `n`; hidden slots follow.
    pub values: Vec<f64>,
    /// It holds 1 at the time of an event, and else 0.
    pub event_slot: usize,
    /// The slots that the solver integrates. That of a derivative, under a second one, is hidden.
    pub states: Vec<usize>,
    /// In solving order. The equations that only made aliases are in none.
    pub blocks: Vec<Block>,
}

/// Equations that are solved together. A derivative counts as its equation or variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub equations: Vec<usize>,
    pub unknowns: Vec<usize>,
    pub is_linear: bool,
}

/// Why a system cannot be solved, with the equations and the variables at fault.
#[derive(Clone, Debug)]
pub struct Problem {
    pub message: String,
    pub hint: String,
    pub equations: Vec<usize>,
    pub variables: Vec<usize>,
}

impl System {
    pub fn compile(&self) -> Result<Compiled, Problem> {
        let mut flat = flat::Flat::new(self)?;
        let aliases = aliases::remove(&mut flat);
        let reduction = index::reduce(&mut flat)?;
        let selection = states::select(&mut flat, &reduction)?;
        let mut emitter = emit::Emitter::new(&mut flat, &selection);
        let blocks = blocks::solve(&mut flat, &reduction, &selection, &mut emitter)?;
        let (program, values) = emitter.finish(&mut flat, &selection, &aliases);
        let compiled = Compiled {
            program: program.to_string(),
            values,
            event_slot: program.event_slot,
            states: program.states.iter().map(|state| state.slot).collect(),
            blocks,
        };
        starts::check(&mut flat, &aliases, &reduction, program, &compiled)?;
        Ok(compiled)
    }
}

/// In ascending order, each once.
fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
