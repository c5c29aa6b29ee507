//! Prints one routine for templates, in which a record is a struct and a list has items of its own type.

use super::control::Printer;
use super::names::Names;
use super::{Module, map_entry};
use graphwright_engine::expr::{Builtin, Expr, Kind, Place, Root, Routine, Step};
use graphwright_engine::value::{Shape, Type};

pub struct TypedPrinter<'a> {
    module: &'a mut Module,
    routine: &'a Routine,
    names: Names,
    locals: Vec<String>,
    /// The records in scope.
    records: Vec<(String, Type)>,
    is_writable: Vec<bool>,
}

fn is_copy(ty: Type) -> bool {
    ty.is_number() || ty == Type::Bool
}

/// Reading it does nothing and cannot fail, so it does not matter when it is read.
fn is_plain(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Constant(_) | Kind::Local(_) | Kind::ScopeField(..))
}

impl<'a> TypedPrinter<'a> {
    pub fn new(module: &'a mut Module, routine: &'a Routine) -> Self {
        let mut names = Names::default();
        let locals = routine
            .locals
            .iter()
            .map(|(name, _)| names.value(if name.is_empty() { "defaults" } else { name }))
            .collect();
        Self { module, routine, names, locals, records: Vec::new(), is_writable: Vec::new() }
    }

    /// Adds a record to the scope, and returns its parameter.
    pub fn add_record(&mut self, name: &str, shape: Shape, is_writable: bool) -> String {
        let (name, ty) = (self.names.value(name), self.module.record_type(shape, name));
        self.records.push((name.clone(), Type::Record(shape)));
        self.is_writable.push(is_writable);
        format!("{name}: &{} {ty}", if is_writable { "mut" } else { "" })
    }

    /// The parameters with the result, and the body. The stream comes after the routine's own
    /// parameters, and `last` after that.
    pub fn finish(mut self, mut parameters: Vec<String>, last: &str) -> (String, String) {
        let (routine, body) = (self.routine, &self.routine.body);
        parameters.extend((0..routine.parameters as u16).map(|index| self.declaration(index)));
        parameters.push(format!("stream: &mut Stream{last}"));
        let head =
            format!("({}) -> Result<{}, Fault>", parameters.join(", "), self.module.type_name(body.ty));
        let body = match body.ty {
            Type::Unit => format!("{} Ok(())", self.statements(body)),
            _ => format!("Ok({})", self.value(body)),
        };
        (head, body)
    }

    /// Whether it is a field that this code can only read, so that a loop need not copy it.
    fn is_constant(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::ScopeField(record, _) if !self.is_writable[usize::from(record)])
    }

    /// `suffix` is `_mut` for an item that is to be changed.
    fn item(&mut self, whole: &str, ty: Type, index: &str, suffix: &str, expr: &Expr) -> String {
        let (module, borrow) = if let Type::List(_) = ty { ("list", "") } else { ("map", "&") };
        let mutability = suffix.trim_start_matches('_');
        format!(
            "(*{})",
            self.checked(&format!("{module}::get{suffix}(&{mutability} {whole}, {borrow}{index})"), expr)
        )
    }

    fn place(&mut self, place: &Place, expr: &Expr) -> String {
        let (mut text, mut ty) = match place.root {
            Root::Local(local) => {
                (self.locals[usize::from(local)].clone(), self.routine.locals[usize::from(local)].1)
            }
            Root::Scope(record) if place.path.is_empty() => {
                return format!("(*{})", self.records[usize::from(record)].0);
            }
            Root::Scope(record) => self.records[usize::from(record)].clone(),
            Root::Attribute(_) => unreachable!("held code cannot reach the graph"),
        };
        for step in &place.path {
            (text, ty) = match (step, ty) {
                (Step::Field(field), Type::Record(shape)) => (
                    format!("{text}.{}", self.module.field(ty, *field)),
                    shape.fields()[usize::from(*field)].1,
                ),
                (Step::Item(index), Type::List(item) | Type::Map(item)) => {
                    let index = self.operand(index, false);
                    (self.item(&text, ty, &index, "_mut", expr), *item)
                }
                _ => unreachable!("the place was type-checked"),
            };
        }
        text
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], expr: &Expr) -> String {
        let call = |this: &mut Self, operands: Vec<String>| {
            let passed = operands.into_iter().zip(builtin.parameters).map(|(operand, sort)| {
                if sort.is_passed_by_value() { operand } else { format!("&{operand}") }
            });
            let all: Vec<_> = builtin.draws().then(|| "stream".into()).into_iter().chain(passed).collect();
            let call = format!("{}({})", builtin.path, all.join(", "));
            if builtin.can_fail { this.checked(&call, expr) } else { call }
        };
        let uses_stream = |expr: &Expr| {
            matches!(&expr.kind, Kind::Call(..))
                || matches!(&expr.kind, Kind::Builtin(inner, _) if inner.draws())
        };
        let text = if builtin.draws() && arguments.iter().any(|argument| argument.any(&mut { uses_stream })) {
            self.with_values(arguments, call)
        } else {
            let operands = self.operands(arguments);
            call(self, operands)
        };
        if expr.ty == Type::Never { format!("match {text} {{}}") } else { text }
    }
}

impl Printer for TypedPrinter<'_> {
    const ROUND: &'static str = "budget.round()";

    fn declaration(&mut self, local: u16) -> String {
        let (index, mutability) = (usize::from(local), if self.routine.changes(local) { "mut" } else { "" });
        format!(
            "{mutability} {}: {}",
            self.locals[index],
            self.module.type_name(self.routine.locals[index].1)
        )
    }

    fn checked(&mut self, call: &str, expr: &Expr) -> String {
        format!("{call}.at(&{})?", self.module.place(&expr.span))
    }

    fn stored(&mut self, expr: &Expr) -> Option<String> {
        Some(match &expr.kind {
            Kind::Local(local) => self.locals[usize::from(*local)].clone(),
            Kind::Scope(record) => format!("(*{})", self.records[usize::from(*record)].0),
            Kind::ScopeField(record, field) => {
                let (name, ty) = &self.records[usize::from(*record)];
                format!("{name}.{}", self.module.field(*ty, *field))
            }
            Kind::Field(record, field) => {
                format!("{}.{}", self.stored(record)?, self.module.field(record.ty, *field))
            }
            Kind::Item(operands) if is_plain(&operands[1]) => {
                let (whole, index) = (self.stored(&operands[0])?, self.operand(&operands[1], false));
                self.item(&whole, operands[0].ty, &index, "", expr)
            }
            _ => return None,
        })
    }

    fn value(&mut self, expr: &Expr) -> String {
        let copy = if is_copy(expr.ty) { "" } else { ".clone()" };
        if let Some(stored) = self.stored(expr) {
            return stored + copy;
        }
        match &expr.kind {
            Kind::Constant(value) => self.module.literal(value, expr.ty),
            Kind::Field(record, field) => {
                format!("({}).{}", self.value(record), self.module.field(record.ty, *field))
            }
            Kind::Item(operands) => self.with_values(&operands[1..], |this, index| {
                let whole = this.operand(&operands[0], false);
                this.item(&whole, operands[0].ty, &index[0], "", expr) + copy
            }),
            Kind::List(items) => {
                let items = self.values(items);
                self.module.collection(expr.ty, items)
            }
            Kind::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| map_entry(key, &self.value(value))).collect();
                self.module.collection(expr.ty, entries)
            }
            Kind::Record(fields) => {
                let fields = fields.iter().map(|(index, value)| (*index, self.value(value))).collect();
                self.module.structure(expr.ty, fields)
            }
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, expr),
            Kind::Call(function, arguments) => self.with_values(arguments, |this, arguments| {
                let (name, enter) = (this.module.instance(function), this.checked("budget.enter()", expr));
                let arguments: String = arguments.into_iter().map(|argument| argument + ", ").collect();
                format!("{{ {enter}; let _result = self::{name}({arguments} stream, budget)?; budget.leave(_result) }}")
            }),
            Kind::Assign(place, value) => format!("{} = {}", self.place(place, expr), self.value(value)),
            Kind::Mutate(mutator, place, arguments) => self.with_values(arguments, |this, arguments| {
                let call =
                    format!("{}(&mut {}, {})", mutator.path, this.place(place, expr), arguments.join(", "));
                if mutator.can_fail { this.checked(&call, expr) } else { call }
            }),
            _ => self.operator(expr),
        }
    }

    fn must_copy(&mut self, exprs: &[Expr]) -> bool {
        exprs.iter().any(Expr::changes_anything)
    }

    fn local(&self, local: u16) -> String {
        self.locals[usize::from(local)].clone()
    }

    fn items(&mut self, list: &Expr) -> String {
        if self.is_constant(list) {
            format!("{}.iter().cloned()", self.operand(list, false))
        } else {
            self.value(list)
        }
    }
}
