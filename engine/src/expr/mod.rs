//! Expressions: Rhai's parser reads them, `lower` gives them types, and `eval` runs them.
//!
//! The typed form in [`Expr`] is also what the code generator prints.

mod builtins;
mod eval;
mod extent;
mod held;
mod host;
mod lower;
mod map_literals;
mod parse;
mod syntax;
mod typed;

pub use builtins::{Builtin, Mutator, Sort};
pub use eval::{Evaluator, Operand, Outcome, Thunk, Unwind, compile_statements};
pub use held::compile_held;
pub use host::HostFunction;
pub use lower::{Binding, Effects, Scope, read_only_message};
pub use parse::{code_length, parse_expression, parse_functions, parse_script, parse_template};
pub use syntax::{Ast, Functions};
pub use typed::{
    Arithmetic, AttributeOf, Comparison, Expr, Function, GraphFunction, HeldCall, Holder, Kind, Place, Root,
    Routine, Sequence, Step,
};
