//! The built-in functions. Each is one function of the runtime or the numerics, which the interpreter
//! calls and whose path the code generator prints.

use crate::value::Value;
use graphwright_runtime::{Fault, List, Stream, Text, float, int, list, map, random, text};
use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::Arc;

/// The type of a parameter or result. `Item` is the type of the first argument's items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Unit,
    Never,
    Bool,
    Int,
    Float,
    Str,
    Item,
    Items,
    Entries,
    Ints,
    Floats,
    Strs,
}

impl Sort {
    /// How a [`Builtin`] takes it; the rest go by reference.
    pub fn is_passed_by_value(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float)
    }
}

pub struct Builtin {
    pub name: &'static str,
    pub parameters: &'static [Sort],
    pub result: Sort,
    /// The function of the runtime. If it draws, it takes a stream first.
    pub path: &'static str,
    /// It returns a `Result`.
    pub can_fail: bool,
    pub(super) implementation: Implementation,
}

#[derive(Clone, Copy)]
pub(super) enum Implementation {
    Pure(fn(&[Value]) -> Result<Value, Fault>),
    Draw(fn(&mut Stream, &[Value]) -> Result<Value, Fault>),
}

impl Builtin {
    /// Whether a text names one of those that integrate equations.
    pub fn may_need_numerics(text: &str) -> bool {
        PURE.iter()
            .any(|builtin| builtin.path.starts_with("graphwright_numerics") && text.contains(builtin.name))
    }

    pub fn draws(&self) -> bool {
        matches!(self.implementation, Implementation::Draw(_))
    }
}

/// A function that changes its first argument, a list or a map, and takes the rest by value.
pub struct Mutator {
    pub name: &'static str,
    pub parameters: &'static [Sort],
    pub result: Sort,
    pub path: &'static str,
    pub can_fail: bool,
    pub(super) implementation: fn(&mut Value, &[Value]) -> Result<Value, Fault>,
}

macro_rules! argument {
    (Bool, $value:expr) => {
        $value.as_bool()
    };
    (Int, $value:expr) => {
        $value.as_int()
    };
    (Float, $value:expr) => {
        $value.as_float()
    };
    (Str, $value:expr) => {
        $value.as_text()
    };
    (Item, $value:expr) => {
        $value
    };
    (Items, $value:expr) => {
        $value.as_list()
    };
    (Entries, $value:expr) => {
        $value.as_map()
    };
    (Floats, $value:expr) => {
        &$value.as_list().iter().map(Value::as_float).collect()
    };
    (Strs, $value:expr) => {
        &$value.as_list().iter().map(|item| item.as_text().clone()).collect()
    };
}

macro_rules! target {
    (Items, $value:expr) => {
        $value.as_list_mut()
    };
    (Entries, $value:expr) => {
        $value.as_map_mut()
    };
}

macro_rules! outcome {
    (sure $result:ident, $call:expr) => {
        Ok(outcome!($result, $call))
    };
    (fallible $result:ident, $call:expr) => {
        $call.map(|value| outcome!($result, value))
    };
    (Unit, $value:expr) => {{
        let () = $value;
        Value::Unit
    }};
    (Never, $value:expr) => {
        match $value {}
    };
    (Item, $value:expr) => {
        $value
    };
    (Items, $value:expr) => {
        Value::List(Arc::new($value))
    };
    (Ints, $value:expr) => {
        Value::list(List::<i64>::into_iter($value).map(Value::Int))
    };
    (Floats, $value:expr) => {
        Value::list(List::<f64>::into_iter($value).map(Value::Float))
    };
    (Strs, $value:expr) => {
        Value::list(List::<Text>::into_iter($value).map(Value::Str))
    };
    ($scalar:ident, $value:expr) => {
        Value::$scalar($value)
    };
}

macro_rules! can_fail {
    (sure) => {
        false
    };
    (fallible) => {
        true
    };
}

/// Builds a table from lines of `"name" = path, (argument: Sort, ...) -> sure|fallible Sort;`.
macro_rules! table {
    ($table:ident, $how:ident: $($(#[$only:meta])? $name:literal = $path:path, ($($argument:ident: $sort:ident),*) -> $mode:ident $result:ident;)*) => {
        &[$($(#[$only])? $table {
            name: $name,
            parameters: &[$(Sort::$sort),*],
            result: Sort::$result,
            path: stringify!($path),
            can_fail: can_fail!($mode),
            implementation: table!(@$how $path, $mode $result, $($argument $sort)*),
        }),*]
    };
    (@pure $path:path, $mode:ident $result:ident, $($argument:ident $sort:ident)*) => {
        Implementation::Pure(|arguments| {
            let [$($argument),*] = arguments else { unreachable!("the arguments were counted") };
            outcome!($mode $result, $path($(argument!($sort, $argument)),*))
        })
    };
    (@draw $path:path, $mode:ident $result:ident, $($argument:ident $sort:ident)*) => {
        Implementation::Draw(|stream, arguments| {
            let [$($argument),*] = arguments else { unreachable!("the arguments were counted") };
            outcome!($mode $result, $path(stream, $(argument!($sort, $argument)),*))
        })
    };
    (@change $path:path, $mode:ident $result:ident, $first:ident $target:ident $($argument:ident $sort:ident)*) => {
        |$first, arguments| {
            let [$($argument),*] = arguments else { unreachable!("the arguments were counted") };
            outcome!($mode $result, $path(target!($target, $first), $(argument!($sort, $argument).to_owned()),*))
        }
    };
}

/// Where several fit a call, the first is taken.
pub(super) static PURE: &[Builtin] = table! { Builtin, pure:
    "**" = int::pow, (a: Int, b: Int) -> fallible Int;
    "**" = float::pow, (a: Float, b: Float) -> sure Float;
    "<<" = int::shift_left, (a: Int, b: Int) -> sure Int;
    ">>" = int::shift_right, (a: Int, b: Int) -> sure Int;
    "&" = BitAnd::bitand, (a: Int, b: Int) -> sure Int;
    "|" = BitOr::bitor, (a: Int, b: Int) -> sure Int;
    "^" = BitXor::bitxor, (a: Int, b: Int) -> sure Int;
    "&" = BitAnd::bitand, (a: Bool, b: Bool) -> sure Bool;
    "|" = BitOr::bitor, (a: Bool, b: Bool) -> sure Bool;
    "^" = BitXor::bitxor, (a: Bool, b: Bool) -> sure Bool;
    "+" = list::concat, (a: Items, b: Items) -> fallible Items;
    "throw" = text::throw, (a: Str) -> fallible Never;

    "wrapping_add" = i64::wrapping_add, (a: Int, b: Int) -> sure Int;
    "wrapping_sub" = i64::wrapping_sub, (a: Int, b: Int) -> sure Int;
    "wrapping_mul" = i64::wrapping_mul, (a: Int, b: Int) -> sure Int;
    "logical_shift_right" = int::logical_shift_right, (a: Int, b: Int) -> sure Int;
    "is_even" = int::is_even, (a: Int) -> sure Bool;
    "is_odd" = int::is_odd, (a: Int) -> sure Bool;
    "sign" = i64::signum, (a: Int) -> sure Int;
    "abs" = int::abs, (a: Int) -> fallible Int;
    "min" = i64::min, (a: Int, b: Int) -> sure Int;
    "max" = i64::max, (a: Int, b: Int) -> sure Int;
    "to_int" = i64::from, (a: Int) -> sure Int;
    "range" = int::range, (a: Int, b: Int, c: Int) -> fallible Ints;

    "sign" = float::sign, (a: Float) -> fallible Int;
    "abs" = f64::abs, (a: Float) -> sure Float;
    "min" = float::min, (a: Float, b: Float) -> sure Float;
    "max" = float::max, (a: Float, b: Float) -> sure Float;
    "to_int" = float::to_int, (a: Float) -> fallible Int;
    "to_float" = f64::from, (a: Float) -> sure Float;
    "floor" = f64::floor, (a: Float) -> sure Float;
    "ceiling" = f64::ceil, (a: Float) -> sure Float;
    "round" = f64::round, (a: Float) -> sure Float;
    "fraction" = f64::fract, (a: Float) -> sure Float;
    "is_nan" = f64::is_nan, (a: Float) -> sure Bool;
    "is_finite" = f64::is_finite, (a: Float) -> sure Bool;
    "is_infinite" = f64::is_infinite, (a: Float) -> sure Bool;
    "sqrt" = f64::sqrt, (a: Float) -> sure Float;
    "exp" = float::exp, (a: Float) -> sure Float;
    "ln" = float::ln, (a: Float) -> sure Float;
    "log" = float::log10, (a: Float) -> sure Float;
    "log" = float::log, (a: Float, b: Float) -> sure Float;
    "sin" = float::sin, (a: Float) -> sure Float;
    "cos" = float::cos, (a: Float) -> sure Float;
    "tan" = float::tan, (a: Float) -> sure Float;
    "asin" = float::asin, (a: Float) -> sure Float;
    "acos" = float::acos, (a: Float) -> sure Float;
    "atan" = float::atan, (a: Float) -> sure Float;
    "atan" = float::atan2, (a: Float, b: Float) -> sure Float;
    "sinh" = float::sinh, (a: Float) -> sure Float;
    "cosh" = float::cosh, (a: Float) -> sure Float;
    "tanh" = float::tanh, (a: Float) -> sure Float;
    "hypot" = float::hypot, (a: Float, b: Float) -> sure Float;

    "len" = text::len, (a: Str) -> sure Int;
    "is_empty" = text::is_empty, (a: Str) -> sure Bool;
    "contains" = text::contains, (a: Str, b: Str) -> sure Bool;
    "starts_with" = text::starts_with, (a: Str, b: Str) -> sure Bool;
    "ends_with" = text::ends_with, (a: Str, b: Str) -> sure Bool;
    "index_of" = text::index_of, (a: Str, b: Str) -> sure Int;
    "sub_string" = text::sub_string, (a: Str, b: Int, c: Int) -> sure Str;
    "to_upper" = text::to_upper, (a: Str) -> sure Str;
    "to_lower" = text::to_lower, (a: Str) -> sure Str;
    "split" = text::split, (a: Str, b: Str) -> sure Strs;
    "join" = text::join, (a: Strs, b: Str) -> fallible Str;
    "parse_int" = text::parse_int, (a: Str) -> fallible Int;
    "parse_float" = text::parse_float, (a: Str) -> fallible Float;

    "len" = list::len, (a: Items) -> sure Int;
    "is_empty" = list::is_empty, (a: Items) -> sure Bool;
    "contains" = list::contains, (a: Items, b: Item) -> sure Bool;
    "index_of" = list::index_of, (a: Items, b: Item) -> sure Int;

    "len" = map::len, (a: Entries) -> sure Int;
    "is_empty" = map::is_empty, (a: Entries) -> sure Bool;
    "contains" = map::contains, (a: Entries, b: Str) -> sure Bool;
    "keys" = map::keys, (a: Entries) -> sure Strs;
    "values" = map::values, (a: Entries) -> sure Items;

    #[cfg(feature = "numerics")]
    "ode_settle" = graphwright_numerics::settle, (a: Str, b: Float, c: Floats) -> fallible Floats;
    #[cfg(feature = "numerics")]
    "ode_next_event" = graphwright_numerics::next_event, (a: Str, b: Float, c: Floats, d: Float, e: Float) -> fallible Float;
    #[cfg(feature = "numerics")]
    "ode_values_at" = graphwright_numerics::values_at, (a: Str, b: Float, c: Floats, d: Float) -> fallible Floats;
};

pub(super) static DRAWS: &[Builtin] = table! { Builtin, draw:
    "random" = random::random, () -> sure Float;
    "random_int" = random::random_int, (a: Int, b: Int) -> fallible Int;
    "bernoulli" = random::bernoulli, (a: Float) -> fallible Bool;
    "poisson" = random::poisson, (a: Float) -> fallible Int;
    "uniform" = random::uniform, (a: Float, b: Float) -> fallible Float;
    "exponential" = random::exponential, (a: Float) -> fallible Float;
    "normal" = random::normal, (a: Float, b: Float) -> fallible Float;
    "lognormal" = random::lognormal, (a: Float, b: Float) -> fallible Float;
    "triangular" = random::triangular, (a: Float, b: Float, c: Float) -> fallible Float;
    "gamma" = random::gamma, (a: Float, b: Float) -> fallible Float;
    "weibull" = random::weibull, (a: Float, b: Float) -> fallible Float;
};

pub(super) static MUTATORS: &[Mutator] = table! { Mutator, change:
    "push" = list::push, (a: Items, b: Item) -> fallible Unit;
    "append" = list::append, (a: Items, b: Items) -> fallible Unit;
    "insert" = list::insert, (a: Items, b: Int, c: Item) -> fallible Unit;
    "pad" = list::pad, (a: Items, b: Int, c: Item) -> fallible Unit;
    "pop" = list::pop, (a: Items) -> fallible Item;
    "shift" = list::shift, (a: Items) -> fallible Item;
    "remove" = list::remove, (a: Items, b: Int) -> fallible Item;
    "clear" = list::clear, (a: Items) -> sure Unit;
    "reverse" = list::reverse, (a: Items) -> sure Unit;
    "sort" = list::sort, (a: Items) -> sure Unit;

    "set" = map::set, (a: Entries, b: Str, c: Item) -> fallible Unit;
    "remove" = map::remove, (a: Entries, b: Str) -> fallible Item;
    "clear" = map::clear, (a: Entries) -> sure Unit;
};

/// Changes a record whose fields only the model knows, so only rules have it, and it has no path.
pub(super) static ADD_ITEM: Mutator = Mutator {
    name: "add_item",
    parameters: &[],
    result: Sort::Unit,
    path: "",
    can_fail: true,
    implementation: |record, arguments| {
        record
            .as_record_mut()
            .add_item(arguments[0].as_text(), arguments[1].as_record())
            .map(|()| Value::Unit)
    },
};
