//! Code as it is written: the part of Rhai that is covered, with places in the user's file.

use crate::text::Span;
use crate::value::Value;
use graphwright_runtime::Text;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Ast {
    pub(super) form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Literal(Value),
    Interpolated(Vec<Ast>),
    Array(Vec<Ast>),
    Map(Vec<(Text, Ast)>),
    Name(String),
    Property(Box<Ast>, String),
    Index(Box<[Ast; 2]>),
    /// A function, a method with its object first, or an operator.
    Call {
        name: String,
        arguments: Vec<Ast>,
        is_method: bool,
    },
    Block(Vec<Ast>),
    Let {
        name: String,
        value: Box<Ast>,
        is_constant: bool,
    },
    /// The operator is the `+` of `+=`.
    Assign {
        target: Box<Ast>,
        operator: Option<&'static str>,
        value: Box<Ast>,
    },
    If(Box<[Ast; 3]>),
    Switch(Box<Ast>, Vec<Arm>),
    While {
        condition: Box<Ast>,
        body: Box<Ast>,
        tests_first: bool,
    },
    For {
        name: String,
        counter: Option<String>,
        sequence: Box<Ast>,
        body: Box<Ast>,
    },
    Break,
    Continue,
    Return(Box<Ast>),
}

/// One arm of a `switch`. With neither values nor ranges it is the default.
#[derive(Clone, Debug)]
pub(super) struct Arm {
    pub values: Vec<Value>,
    pub ranges: Vec<RangeInclusive<i64>>,
    pub guard: Ast,
    pub body: Ast,
}

#[derive(Debug)]
pub(super) struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Ast,
}

/// Functions as they are written. Each gets its types from the arguments of a call.
#[derive(Clone, Debug, Default)]
pub struct Functions(pub(super) Vec<Arc<Definition>>);

impl Functions {
    /// Adds functions, which hide earlier ones with the same name and number of parameters.
    pub fn extend(&mut self, other: Functions) {
        self.0.extend(other.0);
    }

    pub fn defines(&self, name: &str) -> bool {
        self.0.iter().any(|function| function.name == name)
    }

    pub(super) fn find(&self, name: &str, arity: usize) -> Option<&Arc<Definition>> {
        self.0.iter().rev().find(|function| function.name == name && function.parameters.len() == arity)
    }
}

/// Joins the operands of an associative operator so that a long chain makes a shallow tree.
pub(super) fn balanced<T>(mut operands: Vec<T>, join: &impl Fn(T, T) -> T) -> Option<T> {
    if operands.len() < 2 {
        return operands.pop();
    }
    let right = operands.split_off(operands.len().div_ceil(2));
    Some(join(balanced(operands, join)?, balanced(right, join)?))
}

impl Ast {
    pub(super) fn call(name: &str, arguments: Vec<Ast>, span: Span) -> Self {
        Self { form: Form::Call { name: name.into(), arguments, is_method: false }, span }
    }

    /// `variable.attribute == value`, the meaning of `{attribute: value}` in a pattern.
    pub fn attribute_equals(variable: &str, attribute: &str, span: &Span, value: Ast) -> Self {
        let variable = Self { form: Form::Name(variable.into()), span: span.clone() };
        let attribute =
            Self { form: Form::Property(Box::new(variable), attribute.into()), span: span.clone() };
        Self::call("==", vec![attribute, value], span.clone())
    }

    /// The operands of a chain of `&&`.
    pub fn conjuncts(&self) -> Vec<&Ast> {
        match &self.form {
            Form::Call { name, arguments, .. } if name == "&&" => {
                arguments.iter().flat_map(Self::conjuncts).collect()
            }
            _ => vec![self],
        }
    }

    /// The items of a list that is written out; for anything else, itself.
    pub fn items(&self) -> &[Ast] {
        if let Form::Array(items) = &self.form { items } else { std::slice::from_ref(self) }
    }
}
