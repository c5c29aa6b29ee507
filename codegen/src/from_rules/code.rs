//! Prints code over the store. Scalars, strings, nodes and edges are plain Rust values. Lists, maps,
//! records and code stay the engine's `Value`s, so that reading an attribute converts nothing.

use super::module::{Module, fresh_names};
use crate::rust::{Names, Printer, quoting_comment, scalar_literal};
use graphwright_engine::expr::{AttributeOf, Expr, Holder, Kind, Place, Root, Routine, Step};
use graphwright_engine::ids::Register;
use graphwright_engine::pattern::Variable;
use graphwright_engine::value::Type;
use std::collections::BTreeMap;

/// Prints one function.
pub struct CodePrinter<'m, 'a> {
    pub module: &'m mut Module<'a>,
    pub variables: &'a [Variable],
    names: Names,
    /// The name of each register that it uses.
    registers: BTreeMap<Register, String>,
    /// Of the innermost routine: each name, and its declaration.
    locals: Vec<(String, String)>,
}

pub fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Unit | Type::Never => "()",
        Type::Bool => "bool",
        Type::Int => "i64",
        Type::Float => "f64",
        Type::Str | Type::Enum(_) => "Text",
        Type::Node(_) => "NodeId",
        Type::Edge(_) => "EdgeId",
        _ => "Value",
    }
}

/// The variant of `Value` that holds a plain Rust value, and the method that gives that.
fn variant(ty: Type) -> Option<(&'static str, &'static str)> {
    Some(match ty {
        Type::Bool => ("Bool", "as_bool"),
        Type::Int => ("Int", "as_int"),
        Type::Float => ("Float", "as_float"),
        Type::Str | Type::Enum(_) => ("Str", "as_text"),
        Type::Node(_) => ("Node", "as_node"),
        Type::Edge(_) => ("Edge", "as_edge"),
        _ => return None,
    })
}

fn is_copy(ty: Type) -> bool {
    variant(ty).is_some() && !ty.is_text()
}

/// The `Value` for what `code` gives.
pub fn wrapped(code: &str, ty: Type) -> String {
    match variant(ty) {
        Some((variant, _)) => format!("Value::{variant}({code})"),
        None if ty == Type::Unit => format!("{{ ({code}); Value::Unit }}"),
        None => code.into(),
    }
}

/// What a `Value` holds, where it is.
fn within(value: &str, ty: Type) -> String {
    match variant(ty) {
        Some((_, method)) if ty.is_text() => format!("(*({value}).{method}())"),
        Some((_, method)) => format!("({value}).{method}()"),
        None => value.into(),
    }
}

/// What the `Value` holds that `code` gives.
pub fn unwrapped(code: &str, ty: Type) -> String {
    match ty {
        Type::Unit => format!("({code}).discard()"),
        Type::Never => format!("{{ ({code}); unreachable!() }}"),
        _ if ty.is_text() => format!("({code}).as_text().clone()"),
        _ if is_copy(ty) => within(&format!("std::mem::ManuallyDrop::new({code})"), ty),
        _ => code.into(),
    }
}

/// A copy of what the `Value` at a place holds.
pub fn copied(value: &str, ty: Type) -> String {
    match ty {
        Type::Unit => "()".into(),
        _ => within(value, ty) + if is_copy(ty) { "" } else { ".clone()" },
    }
}

impl<'m, 'a> CodePrinter<'m, 'a> {
    pub fn new(module: &'m mut Module<'a>, variables: &'a [Variable]) -> Self {
        Self { module, variables, names: fresh_names(), registers: BTreeMap::new(), locals: Vec::new() }
    }

    pub fn register(&mut self, register: Register) -> String {
        let named = self.variables.get(register.index()).filter(|it| it.is_named());
        let name =
            || self.names.value(&named.map_or(format!("r{}", register.0), |it| format!("r {}", it.name)));
        self.registers.entry(register).or_insert_with(name).to_uppercase()
    }

    /// Adds the function to the module. `head` has its parameters and its result.
    pub fn define(&mut self, name: &str, comment: &str, head: &str, body: &str) {
        let constant = |(at, name): (&Register, &String)| {
            format!("const {}: Register = Register({});", name.to_uppercase(), at.0)
        };
        let registers: String = self.registers.iter().map(constant).collect();
        let comment = quoting_comment(comment);
        self.module.items.push(format!("{comment}fn {name}{head} {{ {registers} {body} }}"));
    }

    /// Makes these the variables that code refers to, and returns the last ones.
    pub fn enter(&mut self, routine: &Routine) -> Vec<(String, String)> {
        let local = |(index, (name, ty)): (u16, &(String, Type))| {
            let name = self.names.value(if name.is_empty() { "unnamed" } else { name });
            let mutability = if routine.changes(index) { "mut" } else { "" };
            (name.clone(), format!("{mutability} {name}: {}", type_name(*ty)))
        };
        let locals = (0..).zip(&routine.locals).map(local).collect();
        std::mem::replace(&mut self.locals, locals)
    }

    /// The body of a function that gives the value of `expr`.
    pub fn body(&mut self, expr: &Expr) -> String {
        match expr.ty {
            Type::Unit | Type::Never => format!("{} Ok(())", self.statements(expr)),
            _ => format!("Ok({})", self.value(expr)),
        }
    }

    /// The name of a function that gives the value as a plain Rust value.
    pub fn typed_formula(&mut self, label: &str, expr: &Expr) -> String {
        let (name, body) = (self.module.names.value(label), self.body(expr));
        let head = format!("(e: &mut Evaluator, k: &Sites) -> Outcome<{}>", type_name(expr.ty));
        self.define(&name, "", &head, &body);
        name
    }

    /// The name of a function that gives it as a `Value`.
    pub fn formula(&mut self, label: &str, expr: &Expr) -> String {
        let (name, body) = (self.module.names.value(label), format!("Ok({})", self.as_value(expr)));
        self.define(&name, "", "(e: &mut Evaluator, k: &Sites) -> Outcome<Value>", &body);
        name
    }

    pub fn as_value(&mut self, expr: &Expr) -> String {
        wrapped(&self.value(expr), expr.ty)
    }

    pub fn as_values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        exprs.into_iter().map(|expr| self.as_value(expr)).collect::<Vec<_>>().join(", ")
    }

    /// The element and the attribute, as two arguments.
    pub fn attribute(&mut self, AttributeOf { holder, id, .. }: AttributeOf) -> String {
        let owner = match holder {
            Holder::Node(register) => format!("e.node({})", self.register(register)),
            Holder::Edge(register) => format!("e.edge({})", self.register(register)),
            Holder::Local(local) => self.local(local),
        };
        format!("{owner}, {}", self.module.attribute(id))
    }

    /// The Rust place of the `Value` that holds the value, if there is one.
    pub fn stored_value(&mut self, expr: &Expr) -> Option<String> {
        Some(match &expr.kind {
            Kind::Constant(_) if type_name(expr.ty) == "Value" => {
                format!("(*{}.value())", self.module.site(expr))
            }
            Kind::Local(local) if type_name(expr.ty) == "Value" => self.local(*local),
            Kind::Parameter(index) => format!("e.parameters[{index}]"),
            Kind::Variable(register) => format!("e.values[{}.index()]", self.register(*register)),
            Kind::Attribute(attribute) => format!("(*e.get({}))", self.attribute(*attribute)),
            Kind::Scope(record) => format!("(*e.in_scope({record}))"),
            Kind::ScopeField(record, field) => format!("e.in_scope({record}).as_record().values()[{field}]"),
            Kind::Field(record, field) => {
                format!("{}.as_record().values()[{field}]", self.stored_value(record)?)
            }
            _ => return None,
        })
    }

    /// Changes a place. `change` is given a `&mut Value`, and its code gives a `Result` if it `can_fail`.
    pub fn change(
        &mut self,
        place: &Place,
        expr: &Expr,
        can_fail: bool,
        change: impl FnOnce(&str) -> String,
    ) -> String {
        let mut part = String::from("_whole");
        for step in &place.path {
            part = match step {
                Step::Field(field) => format!("(&mut {part}.as_record_mut().values_mut()[{field}])"),
                Step::Item(index) if index.ty == Type::Int => {
                    format!("list::get_mut({part}.as_list_mut(), {})?", self.value(index))
                }
                Step::Item(key) => {
                    format!("map::get_mut({part}.as_map_mut(), &{})?", self.operand(key, false))
                }
            };
        }
        let is_checked = can_fail || place.operands().next().is_some();
        let closure = match change(&part) {
            code if can_fail => format!("|_whole: &mut Value| -> Result<_, Fault> {{ {code} }}"),
            code if is_checked => format!("|_whole: &mut Value| -> Result<_, Fault> {{ Ok({code}) }}"),
            code => format!("|_whole: &mut Value| {code}"),
        };
        let call = match place.root {
            Root::Local(local) => format!("({closure})(&mut {})", self.local(local)),
            Root::Scope(record) => format!("e.change_in_scope({record}, {closure})"),
            Root::Attribute(attribute) => format!("e.change({}, {closure})", self.attribute(attribute)),
        };
        if is_checked { self.checked(&call, expr) } else { call }
    }

    fn assignment(&mut self, place: &Place, value: &Expr, expr: &Expr) -> String {
        if let (Root::Local(local), []) = (place.root, &place.path[..]) {
            return format!("{} = {}", self.local(local), self.value(value));
        }
        let value = match value.ty {
            Type::Bool | Type::Int | Type::Float => self.value(value),
            Type::Never => return self.value(value),
            _ => self.as_value(value),
        };
        let store = match (place.root, &place.path[..]) {
            (Root::Attribute(attribute), []) => format!("e.set({}, _new)", self.attribute(attribute)),
            _ => self.change(place, expr, false, |part| format!("Native::store(_new, {part})")),
        };
        format!("{{ let _new = {value}; {store} }}")
    }

    /// Lists, maps, records and strings that are put together, and their parts.
    fn compound(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Field(record, field) => {
                let field = copied(&format!("_record.as_record().values()[{field}]"), expr.ty);
                format!("{{ let _record = {}; {field} }}", self.value(record))
            }
            Kind::Item(operands) => self.with_values(&operands[1..], |this, index| {
                let whole = this.operand(&operands[0], false);
                let item = match operands[1].ty {
                    Type::Int => format!("list::get({whole}.as_list(), {})", index[0]),
                    _ => format!("map::get({whole}.as_map(), &{})", index[0]),
                };
                this.checked(&format!("{item}.map(|_item| {})", copied("(*_item)", expr.ty)), expr)
            }),
            Kind::List(items) => format!("Value::list([{}])", self.as_values(items)),
            Kind::Map(entries) => {
                let entry =
                    |(key, value): &(_, Expr)| format!("(text::literal!({key:?}), {})", self.as_value(value));
                format!(
                    "Value::Map(Arc::new(Map::from([{}])))",
                    entries.iter().map(entry).collect::<Vec<_>>().join(", ")
                )
            }
            Kind::Record(fields) => {
                let field = |(index, value): &(u16, Expr)| format!("({index}, {})", self.as_value(value));
                let fields = fields.iter().map(field).collect::<Vec<_>>().join(", ");
                format!("{}.record([{fields}])", self.module.site(expr))
            }
            _ => self.operator(expr),
        }
    }
}

impl Printer for CodePrinter<'_, '_> {
    const ROUND: &'static str = "e.budget.round()";

    fn value(&mut self, expr: &Expr) -> String {
        if let Some(value) = self.stored_value(expr) {
            return copied(&value, expr.ty);
        }
        match &expr.kind {
            Kind::Constant(value) => scalar_literal(value).unwrap_or("()".into()),
            Kind::Local(local) => self.local(*local) + if expr.ty.is_text() { ".clone()" } else { "" },
            Kind::Node(register) => format!("e.node({})", self.register(*register)),
            Kind::Edge(register) => format!("e.edge({})", self.register(*register)),
            Kind::Assign(place, value) => self.assignment(place, value, expr),
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, expr),
            Kind::Mutate(mutator, place, arguments) => self.mutation(mutator, place, arguments, expr),
            Kind::Call(function, arguments) => self.call(function, arguments, expr),
            Kind::Graph(function, arguments) => self.graph_function(*function, arguments, expr),
            Kind::Run(call) => self.held_call(call, expr),
            Kind::Routine(routine) => {
                let outer = self.enter(routine);
                let body = self.body(&routine.body);
                self.locals = outer;
                let code =
                    format!("e.with_budget(|e| -> Outcome<{}> {{ {body} }})?", type_name(routine.body.ty));
                if expr.ty == Type::Never { format!("{{ {code}; unreachable!() }}") } else { code }
            }
            _ => self.compound(expr),
        }
    }

    fn stored(&mut self, expr: &Expr) -> Option<String> {
        match expr.kind {
            Kind::Local(local) => Some(self.local(local)),
            _ => Some(within(&self.stored_value(expr)?, expr.ty)),
        }
    }

    /// A value that stays in the store borrows the evaluator, which any computation may need.
    fn must_copy(&mut self, exprs: &[Expr]) -> bool {
        !exprs.iter().all(|expr| {
            matches!(expr.kind, Kind::Constant(_) | Kind::Node(_) | Kind::Edge(_))
                || self.stored(expr).is_some()
        })
    }

    fn checked(&mut self, call: &str, expr: &Expr) -> String {
        format!("{call}.or_raise(e, &{})?", self.module.site(expr))
    }

    fn local(&self, local: u16) -> String {
        self.locals[usize::from(local)].0.clone()
    }

    fn declaration(&mut self, local: u16) -> String {
        self.locals[usize::from(local)].1.clone()
    }

    fn items(&mut self, list: &Expr) -> String {
        let item = if let Type::List(item) = list.ty { *item } else { Type::Unknown };
        format!("({}).as_list().iter().map(|_item| {})", self.value(list), copied("(*_item)", item))
    }
}
