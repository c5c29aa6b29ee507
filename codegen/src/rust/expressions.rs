//! Prints one routine. Operands are evaluated in the order that `Kind` lays down.

use super::names::Names;
use super::{Module, map_entry};
use graphwright_engine::expr::{
    Arithmetic, Builtin, Comparison, Expr, Kind, Place, Root, Routine, Sequence, Step,
};
use graphwright_engine::text::Span;
use graphwright_engine::value::{Shape, Type, Value};

pub struct Printer<'a> {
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

impl<'a> Printer<'a> {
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

    fn declaration(&mut self, local: u16) -> String {
        let changes_it = |expr: &Expr| match &expr.kind {
            Kind::Assign(place, _) | Kind::Mutate(_, place, _) => {
                matches!(place.root, Root::Local(root) if root == local)
            }
            _ => false,
        };
        let (index, mutability) =
            (usize::from(local), if self.routine.body.any(&mut { changes_it }) { "mut" } else { "" });
        format!(
            "{mutability} {}: {}",
            self.locals[index],
            self.module.type_name(self.routine.locals[index].1)
        )
    }

    /// Whether it is a field that this code can only read, so that a loop need not copy it.
    fn is_constant(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::ScopeField(record, _) if !self.is_writable[usize::from(record)])
    }

    /// Passes on the fault of `call`, with its place.
    fn checked(&mut self, call: &str, span: &Span) -> String {
        format!("{call}.at(&{})?", self.module.place(span))
    }

    fn statements(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Block(statements) => statements.iter().map(|statement| self.statement(statement)).collect(),
            _ => self.statement(expr),
        }
    }

    fn statement(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Let(local, value) => format!("let {} = {};", self.declaration(*local), self.value(value)),
            Kind::If(_) | Kind::While(_) | Kind::For(..) if expr.ty == Type::Unit => self.value(expr),
            // Every local has its own name, so a block needs no braces to keep them apart.
            Kind::Block(_) => self.statements(expr),
            _ => format!("({});", self.value(expr)),
        }
    }

    fn block(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            _ if matches!(expr.ty, Type::Unit | Type::Never) => format!("{{ {} }}", self.statements(expr)),
            Kind::Block(statements) if let [others @ .., last] = &statements[..] => {
                let others: String = others.iter().map(|statement| self.statement(statement)).collect();
                format!("{{ {others} ({}) }}", self.value(last))
            }
            _ => format!("{{ ({}) }}", self.value(expr)),
        }
    }

    /// The Rust place that holds the value, if there is one.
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
                self.item(&whole, operands[0].ty, &index, "", &expr.span)
            }
            _ => return None,
        })
    }

    /// `suffix` is `_mut` for an item that is to be changed.
    fn item(&mut self, whole: &str, ty: Type, index: &str, suffix: &str, span: &Span) -> String {
        let (module, borrow) = if let Type::List(_) = ty { ("list", "") } else { ("map", "&") };
        let mutability = suffix.trim_start_matches('_');
        format!(
            "(*{})",
            self.checked(&format!("{module}::get{suffix}(&{mutability} {whole}, {borrow}{index})"), span)
        )
    }

    /// The value where it is, unless it must be a copy because a later operand may change it.
    fn operand(&mut self, expr: &Expr, must_copy: bool) -> String {
        let stored = if must_copy { None } else { self.stored(expr) };
        stored.unwrap_or_else(|| format!("({})", self.value(expr)))
    }

    fn operands(&mut self, exprs: &[Expr]) -> Vec<String> {
        let must_copy = exprs.iter().any(Expr::changes_anything);
        exprs.iter().map(|expr| self.operand(expr, must_copy)).collect()
    }

    fn values(&mut self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Calls `finish` with the values, which go to temporaries first unless they are constants.
    fn with_values(
        &mut self,
        exprs: &[Expr],
        finish: impl FnOnce(&mut Self, Vec<String>) -> String,
    ) -> String {
        let values = self.values(exprs);
        if exprs.iter().all(|expr| matches!(expr.kind, Kind::Constant(_))) {
            return finish(self, values);
        }
        let names: Vec<_> = (0..values.len()).map(|index| format!("_{index}")).collect();
        let bindings: String =
            names.iter().zip(values).map(|(name, value)| format!("let {name} = {value};")).collect();
        format!("{{ {bindings} ({}) }}", finish(self, names))
    }

    fn value(&mut self, expr: &Expr) -> String {
        let span = &expr.span;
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
                this.item(&whole, operands[0].ty, &index[0], "", span) + copy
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
            Kind::Concat(parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| format!("ToData::show(&{})", self.operand(part, false)))
                    .collect();
                self.checked(&format!("text::concat(&[{}])", parts.join(", ")), span)
            }
            Kind::ToEnum(operand) if let Type::Enum(choices) = expr.ty => {
                let call = format!("text::one_of({}, &{:?})", self.value(operand), choices.values);
                self.checked(&call, span)
            }
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, expr),
            Kind::Call(function, arguments) => self.with_values(arguments, |this, arguments| {
                let (name, enter) = (this.module.instance(function), this.checked("budget.enter()", span));
                let arguments: String = arguments.into_iter().map(|argument| argument + ", ").collect();
                format!("{{ {enter}; let _result = self::{name}({arguments} stream, budget)?; budget.leave(_result) }}")
            }),
            Kind::Assign(place, value) => format!("{} = {}", self.place(place, span), self.value(value)),
            Kind::Mutate(mutator, place, arguments) => self.with_values(arguments, |this, arguments| {
                let call =
                    format!("{}(&mut {}, {})", mutator.path, this.place(place, span), arguments.join(", "));
                if mutator.can_fail { this.checked(&call, span) } else { call }
            }),
            _ => self.operator(expr),
        }
    }

    fn place(&mut self, place: &Place, span: &Span) -> String {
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
                    (self.item(&text, ty, &index, "_mut", span), *item)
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
            if builtin.can_fail { this.checked(&call, &expr.span) } else { call }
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

    fn operator(&mut self, expr: &Expr) -> String {
        let mut infix = |symbol: &str, pair: &[Expr; 2]| {
            format!("({})", self.operands(pair).join(&format!(" {symbol} ")))
        };
        match (&expr.kind, expr.ty) {
            (Kind::And(pair), _) => infix("&&", pair),
            (Kind::Or(pair), _) => infix("||", pair),
            (Kind::Compare(comparison, pair), _) => infix(comparison.symbol(), pair),
            (Kind::CompareInTurn(comparison, pairs), _) => self.compare_in_turn(*comparison, pairs),
            (Kind::Arithmetic(arithmetic, pair), ty) => {
                let function = match (arithmetic, ty) {
                    (Arithmetic::Divide, Type::Float) => "float::div",
                    (Arithmetic::Remainder, Type::Float) => "float::rem",
                    (_, Type::Float) => return infix(arithmetic.symbol(), pair),
                    (Arithmetic::Add, _) => "int::add",
                    (Arithmetic::Subtract, _) => "int::sub",
                    (Arithmetic::Multiply, _) => "int::mul",
                    (Arithmetic::Divide, _) => "int::div",
                    (Arithmetic::Remainder, _) => "int::rem",
                };
                let call = format!("{function}({})", self.values(&**pair).join(", "));
                self.checked(&call, &expr.span)
            }
            (Kind::Negate(operand), Type::Int) => {
                let call = format!("int::neg({})", self.value(operand));
                self.checked(&call, &expr.span)
            }
            (Kind::Negate(operand), _) => format!("(-{})", self.operand(operand, false)),
            (Kind::Not(operand), _) => format!("(!{})", self.operand(operand, false)),
            (Kind::ToFloat(operand), _) => format!("({} as f64)", self.operand(operand, false)),
            _ => self.control(expr),
        }
    }

    fn compare_in_turn(&mut self, comparison: Comparison, pairs: &[[Expr; 2]]) -> String {
        let Some((first, rest)) = pairs.split_first() else {
            return comparison.holds(Some(std::cmp::Ordering::Equal)).to_string();
        };
        self.with_values(first, |this, sides| {
            let (equal, decide) = (sides.join(" == "), sides.join(&format!(" {} ", comparison.symbol())));
            format!("if {equal} {{ {} }} else {{ {decide} }}", this.compare_in_turn(comparison, rest))
        })
    }

    fn control(&mut self, expr: &Expr) -> String {
        let loop_body = |this: &mut Self, body| {
            format!("{{ {}; {} }}", this.checked("budget.round()", &expr.span), this.statements(body))
        };
        match &expr.kind {
            Kind::Block(_) | Kind::Let(..) => self.block(expr),
            Kind::If(parts) => {
                let head = format!("if ({}) {}", self.value(&parts[0]), self.block(&parts[1]));
                match &parts[2].kind {
                    Kind::Block(statements) if statements.is_empty() => head,
                    Kind::If(_) => format!("{head} else {}", self.value(&parts[2])),
                    _ => format!("{head} else {}", self.block(&parts[2])),
                }
            }
            Kind::While(parts) => match parts[0].kind {
                Kind::Constant(Value::Bool(true)) => format!("loop {}", loop_body(self, &parts[1])),
                _ => format!("while ({}) {}", self.value(&parts[0]), loop_body(self, &parts[1])),
            },
            Kind::For(local, sequence, body) => {
                let items = match &**sequence {
                    Sequence::Range { bounds, inclusive } => {
                        self.operands(bounds).join(if *inclusive { "..=" } else { ".." })
                    }
                    Sequence::List(list) if self.is_constant(list) => {
                        format!("{}.iter().cloned()", self.operand(list, false))
                    }
                    Sequence::List(list) => self.value(list),
                };
                format!(
                    "for mut {} in ({items}) {}",
                    self.locals[usize::from(*local)].clone(),
                    loop_body(self, body)
                )
            }
            Kind::Break => "break".into(),
            Kind::Continue => "continue".into(),
            Kind::Return(value) => format!("return Ok({})", self.value(value)),
            _ => unreachable!("held code cannot reach the graph"),
        }
    }
}
