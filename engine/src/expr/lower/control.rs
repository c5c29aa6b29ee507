//! Blocks, branches, loops and `return`.

use super::convert::{join, storable};
use super::{Lowerer, after, literal};
use crate::expr::syntax::{Arm, Ast, Form, balanced};
use crate::expr::{Expr, Kind, Place, Root, Sequence};
use crate::text::{Result, Span};
use crate::value::{Type, Value};

fn set(local: u16, value: Expr) -> Expr {
    let (place, span) = (Place { root: Root::Local(local), path: Vec::new() }, value.span.clone());
    Expr { kind: Kind::Assign(Box::new(place), Box::new(value)), ty: Type::Unit, span }
}

/// How the parts that give a block or a branch its value are lowered.
type Ending<L> = fn(&mut L, &Ast) -> Result<Expr>;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, written: &[Ast], ending: Ending<Self>, span: &Span) -> Result<Expr> {
        let visible = self.frame.visible.len();
        let mut statements = self.exprs(&written[..written.len().saturating_sub(1)])?;
        statements.extend(written.last().map(|last| ending(self, last)).transpose()?);
        self.frame.visible.truncate(visible);
        let ty = statements.last().map_or(Type::Unit, |last| last.ty);
        Ok(Expr::new(Kind::Block(statements), ty, span))
    }

    pub(super) fn branch(&mut self, parts: &[Ast; 3], ending: Ending<Self>, span: &Span) -> Result<Expr> {
        let condition = self.typed(&parts[0], Type::Bool)?;
        let branches = [ending(self, &parts[1])?, ending(self, &parts[2])?];
        self.choice(condition, branches, span)
    }

    /// An `if`. Branches without a common type give no value.
    fn choice(&mut self, condition: Expr, [yes, no]: [Expr; 2], span: &Span) -> Result<Expr> {
        let ty = join(yes.ty, no.ty).unwrap_or(Type::Unit);
        let converted =
            self.convert(yes.clone(), ty).and_then(|first| Ok([first, self.convert(no.clone(), ty)?]));
        let [yes, no] = converted.or_else(|_| {
            Ok::<_, crate::text::Diagnostic>([self.convert(yes, Type::Unit)?, self.convert(no, Type::Unit)?])
        })?;
        let ty = yes.ty;
        Ok(Expr::new(Kind::If(Box::new([condition, yes, no])), ty, span))
    }

    /// A chain of `if`s.
    pub(super) fn switch(
        &mut self,
        value: &Ast,
        arms: &[Arm],
        ending: Ending<Self>,
        span: &Span,
    ) -> Result<Expr> {
        let (value, mut setup) = (self.expr(value)?, Vec::new());
        storable(&value)?;
        let (value, mut branches) = (self.keep(value, &mut setup), Vec::new());
        for arm in arms {
            branches.push((self.arm_test(&value, arm, span)?, ending(self, &arm.body)?));
        }
        let unguarded = arms.iter().filter(|arm| matches!(arm.guard.form, Form::Literal(Value::Bool(true))));
        let covered: Vec<_> = unguarded.flat_map(|arm| &arm.values).collect();
        let is_exhaustive = match value.ty {
            Type::Bool => [true, false].iter().all(|&case| covered.contains(&&Value::Bool(case))),
            Type::Enum(choices) => {
                choices.values.iter().all(|case| covered.contains(&&Value::Str(case.clone())))
            }
            _ => false,
        };
        let last = branches.pop_if(|(test, _)| test.is_none() || is_exhaustive);
        let nothing = Ast { form: Form::Block(Vec::new()), span: span.clone() };
        let mut chain = last.map_or_else(|| ending(self, &nothing), |(_, body)| Ok(body))?;
        for (test, body) in branches.into_iter().rev() {
            chain =
                self.choice(test.unwrap_or_else(|| literal(Value::Bool(true), span)), [body, chain], span)?;
        }
        Ok(after(setup, chain))
    }

    /// `None` for the default arm.
    fn arm_test(&mut self, value: &Expr, arm: &Arm, span: &Span) -> Result<Option<Expr>> {
        let mut tests = Vec::new();
        for case in &arm.values {
            tests.push(self.apply("==", vec![value.clone(), literal(case.clone(), span)], span)?);
        }
        for range in &arm.ranges {
            let bounds = [*range.start(), *range.end()].map(|bound| literal(Value::Int(bound), span));
            tests.push(self.within(value.clone(), bounds, true, span)?);
        }
        let either = |a, b| Expr::new(Kind::Or(Box::new([a, b])), Type::Bool, span);
        let Some(test) = balanced(tests, &either) else { return Ok(None) };
        Ok(Some(match self.typed(&arm.guard, Type::Bool)? {
            Expr { kind: Kind::Constant(Value::Bool(true)), .. } => test,
            guard => Expr::new(Kind::And(Box::new([test, guard])), Type::Bool, span),
        }))
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &Ast,
        body: &Ast,
        tests_first: bool,
        span: &Span,
    ) -> Result<Expr> {
        let (mut condition, mut body) = (self.typed(condition, Type::Bool)?, self.typed(body, Type::Unit)?);
        if let Some(jump) = jump_out(&condition, &|kind| matches!(kind, Kind::Break | Kind::Continue)) {
            return Err(jump
                .span
                .error("the condition of a loop cannot `break` or `continue`")
                .with_hint("move the test into the body"));
        }
        let mut setup = Vec::new();
        if !tests_first {
            let first = self.counter("(first)", Value::Bool(true), span, &mut setup);
            let is_first = Expr::new(Kind::Local(first), Type::Bool, span);
            condition = Expr::new(Kind::Or(Box::new([is_first, condition])), Type::Bool, span);
            body = after(vec![set(first, literal(Value::Bool(false), span))], body);
        }
        // Only `return` or a fault ends such a loop, so it can stand last where a value is needed.
        let is_endless = matches!(condition.kind, Kind::Constant(Value::Bool(true)))
            && jump_out(&body, &|kind| matches!(kind, Kind::Break)).is_none();
        let ty = if is_endless { Type::Never } else { Type::Unit };
        Ok(after(setup, Expr::new(Kind::While(Box::new([condition, body])), ty, span)))
    }

    fn counter(&mut self, name: &str, start: Value, span: &Span, setup: &mut Vec<Expr>) -> u16 {
        let start = literal(start, span);
        let index = self.declare(name, start.ty, false);
        setup.push(Expr::new(Kind::Let(index, Box::new(start)), Type::Unit, span));
        index
    }

    pub(super) fn for_loop(
        &mut self,
        name: &str,
        counter: Option<&str>,
        sequence: &Ast,
        body: &Ast,
        span: &Span,
    ) -> Result<Expr> {
        let (sequence, item) = self.sequence(sequence)?;
        let (visible, mut setup, mut opening) = (self.frame.visible.len(), Vec::new(), Vec::new());
        let variable = self.declare(name, item, false);
        if let Some(counter) = counter {
            let rounds = self.counter("(rounds)", Value::Int(0), span, &mut setup);
            let count = Expr::new(Kind::Local(rounds), Type::Int, span);
            let next = self.apply("+", vec![count.clone(), literal(Value::Int(1), span)], span)?;
            let declared = Kind::Let(self.declare(counter, Type::Int, false), Box::new(count));
            opening.extend([Expr::new(declared, Type::Unit, span), set(rounds, next)]);
        }
        let body = after(opening, self.typed(body, Type::Unit)?);
        self.frame.visible.truncate(visible);
        Ok(after(setup, Expr::new(Kind::For(variable, Box::new(sequence), Box::new(body)), Type::Unit, span)))
    }

    /// The bounds of `a..b`, `a..=b` or `range(a, b)`, and whether the second is included.
    pub(super) fn range(&mut self, ast: &Ast) -> Result<Option<([Expr; 2], bool)>> {
        match &ast.form {
            Form::Call { name, arguments, .. }
                if matches!((name.as_str(), arguments.len()), (".." | "..=" | "range", 2)) =>
            {
                let bounds = [self.typed(&arguments[0], Type::Int)?, self.typed(&arguments[1], Type::Int)?];
                Ok(Some((bounds, name == "..=")))
            }
            _ => Ok(None),
        }
    }

    fn sequence(&mut self, ast: &Ast) -> Result<(Sequence, Type)> {
        if let Some((bounds, inclusive)) = self.range(ast)? {
            return Ok((Sequence::Range { bounds, inclusive }, Type::Int));
        }
        match self.expr(ast)? {
            list @ Expr { ty: Type::List(item), .. } => Ok((Sequence::List(list), *item)),
            Expr { ty: Type::Unknown, .. } => Ok((Sequence::List(self.postponed(&ast.span)), Type::Unknown)),
            other => Err(ast
                .span
                .error(format!("`for` cannot go through {}", other.ty.describe()))
                .with_hint("give it a list, a range such as `0..n`, or `map.keys()`")),
        }
    }

    pub(super) fn leave(&mut self, value: &Ast, span: &Span) -> Result<Expr> {
        let mut value = self.result(value)?;
        let so_far = self.frame.returned.unwrap_or(Type::Never);
        self.frame.returned = Some(join(so_far, value.ty).unwrap_or(Type::Unit));
        if let Some(result) = self.frame.result {
            value = self.convert(value, result)?;
        }
        Ok(Expr::new(Kind::Return(Box::new(value)), Type::Never, span))
    }
}

/// The first such jump that belongs to no loop inside `expr`.
fn jump_out<'a>(expr: &'a Expr, is_jump: &impl Fn(&Kind) -> bool) -> Option<&'a Expr> {
    let mut parts = expr.children();
    // A loop's body comes last.
    parts.pop_if(|_| matches!(expr.kind, Kind::While(_) | Kind::For(..)));
    is_jump(&expr.kind).then_some(expr).or_else(|| parts.into_iter().find_map(|part| jump_out(part, is_jump)))
}
