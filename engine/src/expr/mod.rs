//! Expressions: Rhai's parser reads them, `lower` gives them types, and `eval` runs them.
//!
//! The typed form in [`Expr`] is also what the code generator prints.

mod builtins;
mod eval;
mod extent;
mod formula;
mod held;
mod host;
mod lower;
mod map_literals;
mod parse;
mod sites;
mod syntax;
mod typed;

pub use builtins::{Builtin, Mutator, Sort};
pub use eval::{
    Evaluator, Field, Foreseen, Lent, Native, Operand, OrRaise, Outcome, PrintedCode, Thunk, Unwind, Version,
};
pub use formula::{Formula, Printed, PrintedFormula};
pub use held::compile_held;
pub use host::HostFunction;
pub use lower::{Binding, Effects, Scope, read_only_message};
pub use parse::{code_length, parse_expression, parse_functions, parse_script, parse_template};
pub use sites::{Numbering, Site, Sites};
pub use syntax::{Ast, Functions};
pub use typed::{
    Arithmetic, AttributeOf, Comparison, Expr, Function, GraphFunction, HeldCall, Holder, Kind, Place, Root,
    Routine, Sequence, Step,
};
