//! Operators, branches and loops, which read the same however values are represented. Operands are
//! evaluated in the order that `Kind` lays down.

use graphwright_engine::expr::{Arithmetic, Comparison, Expr, Kind, Sequence};
use graphwright_engine::value::{Type, Value};

/// A bool, a number or a string.
pub fn scalar_literal(value: &Value) -> Option<String> {
    Some(match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => format!("({value}i64)"),
        Value::Float(value) if value.is_nan() => "f64::NAN".into(),
        Value::Float(value) => format!("({value:?})").replace("inf", "f64::INFINITY"),
        Value::Str(text) => format!("text::literal!({:?})", text.as_str()),
        _ => return None,
    })
}

pub trait Printer: Sized {
    /// What pays for a round of a loop.
    const ROUND: &str;

    /// Code that gives a value of its own. For a kind that it does not know, it calls [`Printer::operator`].
    fn value(&mut self, expr: &Expr) -> String;

    /// The Rust place that holds the value, if there is one.
    fn stored(&mut self, expr: &Expr) -> Option<String>;

    /// Whether none of these operands may stay where it is while the others are evaluated.
    fn must_copy(&mut self, exprs: &[Expr]) -> bool;

    /// Passes on the fault of `call`, with the place of `expr`.
    fn checked(&mut self, call: &str, expr: &Expr) -> String;

    fn local(&self, local: u16) -> String;

    /// A variable with its type, as after `let`.
    fn declaration(&mut self, local: u16) -> String;

    /// What a `for` takes the items of a list from.
    fn items(&mut self, list: &Expr) -> String;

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

    /// The value where it is, unless it must be a copy because a later operand may change it.
    fn operand(&mut self, expr: &Expr, must_copy: bool) -> String {
        let stored = if must_copy { None } else { self.stored(expr) };
        stored.unwrap_or_else(|| format!("({})", self.value(expr)))
    }

    fn operands(&mut self, exprs: &[Expr]) -> Vec<String> {
        let must_copy = self.must_copy(exprs);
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
                self.checked(&call, expr)
            }
            (Kind::Negate(operand), Type::Int) => {
                let call = format!("int::neg({})", self.value(operand));
                self.checked(&call, expr)
            }
            (Kind::Negate(operand), _) => format!("(-{})", self.operand(operand, false)),
            (Kind::Not(operand), _) => format!("(!{})", self.operand(operand, false)),
            (Kind::ToFloat(operand), _) => format!("({} as f64)", self.operand(operand, false)),
            (Kind::Concat(parts), _) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| format!("ToData::show(&{})", self.operand(part, false)))
                    .collect();
                self.checked(&format!("text::concat(&[{}])", parts.join(", ")), expr)
            }
            (Kind::ToEnum(operand), Type::Enum(choices)) => {
                let call = format!("text::one_of({}, &{:?})", self.value(operand), choices.values);
                self.checked(&call, expr)
            }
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
            format!("{{ {}; {} }}", this.checked(Self::ROUND, expr), this.statements(body))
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
                    Sequence::List(list) => self.items(list),
                };
                format!("for mut {} in ({items}) {}", self.local(*local), loop_body(self, body))
            }
            Kind::Break => "break".into(),
            Kind::Continue => "continue".into(),
            Kind::Return(value) => format!("return Ok({})", self.value(value)),
            _ => unreachable!("`value` prints every other kind"),
        }
    }
}
