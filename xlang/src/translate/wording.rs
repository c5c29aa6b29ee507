//! The engine finds the type errors in translated code. This puts them in the words of X.

use graphwright_engine::text::Diagnostic;

const TERMS: [(&str, &str); 6] = [
    ("float", "real"),
    ("`&&`", "`and`"),
    ("`||`", "`or`"),
    ("`!`", "`not`"),
    ("`**`", "`^`"),
    ("`to_real`", "this operation"),
];

/// A hint for each message that starts so.
const HINTS: [(&str, &str); 5] = [
    (
        "expected an int, found a real",
        "`/` and `^` always give a real; `div(a, b)` and `integer(x)` give ints",
    ),
    ("expected a string", "`string(x)` gives the text of a value"),
    ("expected a bool", "compare it, as in `x != 0`"),
    ("expected a list<real>, found a list<int>", "write the items with a point, as in `0.0`"),
    ("this code is longer", "split the class, or move some of its statements into several classes"),
];

pub fn reworded(mut error: Diagnostic) -> Diagnostic {
    error.message = TERMS.iter().fold(error.message.clone(), |message, (rhai, x)| message.replace(rhai, x));
    error.hint =
        HINTS.iter().find(|(start, _)| error.message.starts_with(start)).map(|(_, hint)| (*hint).into());
    // They name generated functions.
    error.notes.clear();
    error
}
