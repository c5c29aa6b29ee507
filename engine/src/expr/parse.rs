//! Has Rhai parse a snippet, and turns its tree into an [`Ast`].

use super::map_literals::{self, Entry};
use super::syntax::{Arm, Ast, Definition, Form, Functions, balanced};
use crate::text::{Diagnostic, Result, Snippet, Span};
use crate::value::{Value, intern};
use rhai::{ASTFlags, BinaryExpr, Dynamic, Expr, FlowControl, FnCallExpr, Position, RangeCase, Stmt};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, mpsc};

/// Rhai counts lines and columns in 16 bits.
const MAX_BYTES: usize = 60_000;
const MAX_NESTING: usize = 200;
/// Each arm of a `switch` nests inside the one before it once it is lowered.
const MAX_ARMS: usize = 300;

/// Statements, of which the last gives the value, and the functions that they define.
pub fn parse_script(snippet: &Snippet) -> Result<(Ast, Functions)> {
    if snippet.text.len() > MAX_BYTES {
        return Err(snippet.span.error(format!("this code is longer than the limit of {MAX_BYTES} bytes")));
    }
    let breaks = snippet.text.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts = std::iter::once(0).chain(breaks).collect();
    let mut converter =
        Converter { snippet, line_starts, map_literals: BTreeMap::new(), open_arms: Cell::new(0) };
    // Rhai's parser has large stack frames.
    stacker::maybe_grow(1 << 22, 1 << 24, || converter.script())
}

/// Code that may not define functions.
pub fn parse_expression(snippet: &Snippet) -> Result<Ast> {
    let (ast, functions) = parse_script(snippet)?;
    match functions.0.first() {
        Some(function) => Err(snippet
            .token_at(snippet.text.find("fn ").unwrap_or(0))
            .error(format!("the function `{}` cannot be defined here", function.name))
            .with_hint("move it to `functions`, at the top of the rule file")),
        None => Ok(ast),
    }
}

/// Code that only defines functions.
pub fn parse_functions(snippet: &Snippet) -> Result<Functions> {
    match parse_script(snippet)? {
        (Ast { form: Form::Block(statements), .. }, functions) if statements.is_empty() => Ok(functions),
        (ast, _) => Err(ast
            .span
            .error("only `fn` definitions can stand here")
            .with_hint("a constant is a parameter, or a function without arguments")),
    }
}

/// Text with `${expression}` in it.
pub fn parse_template(snippet: &Snippet) -> Result<Ast> {
    let (text, mut parts, mut at) = (snippet.text.trim_end_matches('\n'), Vec::new(), 0);
    let literal = |text| Ast { form: Form::Literal(Value::Str(intern(text))), span: snippet.span.clone() };
    while let Some(start) = text[at..].find("${").map(|offset| at + offset + 2) {
        let length = code_length(&text[start..], &['}']);
        let unclosed = || snippet.syntax_error(start - 2, "this `${` is not closed".into(), "add `}`");
        let end = start + length.ok_or_else(unclosed)?;
        parts.extend([literal(&text[at..start - 2]), parse_expression(&snippet.slice(start..end))?]);
        at = end + 1;
    }
    parts.push(literal(&text[at..]));
    Ok(Ast { form: Form::Interpolated(parts), span: snippet.span.clone() })
}

/// How much code comes before the first of `stops` that is outside brackets and strings.
pub fn code_length(text: &str, stops: &[char]) -> Option<usize> {
    let (mut depth, mut quote, mut characters) = (0usize, None, text.char_indices());
    while let Some((at, c)) = characters.next() {
        match (quote, c) {
            (Some('"' | '\''), '\\') => _ = characters.next(),
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            _ if depth == 0 && stops.contains(&c) => return Some(at),
            (_, '"' | '\'' | '`') => quote = Some(c),
            (_, '(' | '[' | '{') => depth += 1,
            (_, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

struct Converter<'a> {
    snippet: &'a Snippet,
    line_starts: Vec<usize>,
    map_literals: BTreeMap<Position, Vec<Entry>>,
    open_arms: Cell<usize>,
}

impl Converter<'_> {
    fn script(&mut self) -> Result<(Ast, Functions)> {
        let (mut rhai, (sender, tokens)) = (rhai::Engine::new_raw(), mpsc::channel());
        rhai.set_max_expr_depths(MAX_NESTING, MAX_NESTING);
        #[expect(deprecated, reason = "Rhai marks what may change, and its version is pinned")]
        rhai.on_parse_token(move |token, position, _| {
            _ = sender.send((token.clone(), position));
            token
        });
        let tree = rhai.compile(&self.snippet.text).map_err(|error| self.syntax_error(&error))?;
        self.map_literals = map_literals::entries(&tokens.try_iter().collect::<Vec<_>>());
        let mut functions = Vec::new();
        for function in tree.iter_fn_def() {
            let rhai::ScriptFuncPayload::Statements(body) = &function.body else { continue };
            functions.push(Arc::new(Definition {
                name: function.name.to_string(),
                parameters: function.params.iter().map(ToString::to_string).collect(),
                body: self.block(body.statements(), body.position())?,
            }));
        }
        Ok((self.block(tree.statements(), Position::START)?, Functions(functions)))
    }

    fn syntax_error(&self, error: &rhai::ParseError) -> Diagnostic {
        let offset =
            if error.position().is_none() { self.snippet.text.len() } else { self.offset(error.position()) };
        let token = self.snippet.token_at(offset);
        let (word, cause) = (token.text(), error.err_type().to_string());
        if let rhai::ParseErrorType::ExprTooDeep = error.err_type() {
            return token.error("this code nests too deep").with_hint("keep some of its parts in variables");
        }
        let follows_dot = self.snippet.text[..offset].ends_with('.');
        // Rhai reports a missing `;` at the end of what comes before it.
        let next =
            self.snippet.token_at(self.snippet.text.len() - self.snippet.text[offset..].trim_start().len());
        let hint = if word == "+" || word == "-" {
            "to count, write `x += 1` or `x -= 1`".into()
        } else if word == "#" {
            "comments in code start with `//`".into()
        } else if word == "." || word.starts_with(|c: char| c.is_ascii_digit()) && follows_dot {
            "in code a float has digits on both sides of its point, as in `0.5`, and infinity is `INF`".into()
        } else if !word.is_ascii() && !word.starts_with(char::is_alphanumeric) {
            format!("replace {word:?} with a plain quote, space or sign")
        } else if word == "in" && !follows_dot {
            "Rhai reserves `in`: reach a variable of that name through the record it is in, as `RECORD[\"in\"]`"
                .into()
        } else if follows_dot || cause.contains("reserved") {
            format!(
                "if `{word}` is an attribute or a field, reach it as `x[\"{word}\"]`: Rhai reserves some words"
            )
        } else if word == "'" || cause.contains("character") {
            "strings take double quotes".into()
        } else if matches!(next.text(), "and" | "or") || self.snippet.text[..offset].ends_with("not") {
            "write `&&`, `||` and `!`".into()
        } else {
            String::from("this is Rhai: statements end with `;`, and `if` and loops take braces")
        };
        self.snippet.syntax_error(offset, format!("syntax error: {cause}"), &hint)
    }

    fn offset(&self, position: Position) -> usize {
        let text = &self.snippet.text;
        let line = self.line_starts.get(position.line().unwrap_or(1) - 1).copied().unwrap_or(text.len());
        let column = text[line..].char_indices().nth(position.position().unwrap_or(1) - 1);
        column.map_or(text.len(), |(at, _)| line + at)
    }

    fn span(&self, position: Position) -> Span {
        self.snippet.token_at(self.offset(position))
    }

    fn uncovered(&self, position: Position, construct: &str) -> Diagnostic {
        self.span(position).error(format!("{construct} cannot be used here")).with_hint(
            "code may use `let`, `if`, `switch`, loops, functions, strings, lists and maps, all with fixed types",
        )
    }

    fn block(&self, statements: &[Stmt], position: Position) -> Result<Ast> {
        let statements = statements.iter().filter(|statement| !statement.is_noop());
        let mut statements =
            statements.map(|statement| self.statement(statement)).collect::<Result<Vec<_>>>()?;
        match &statements[..] {
            [only] if !matches!(only.form, Form::Let { .. }) => Ok(statements.remove(0)),
            _ => {
                let span = statements.last().map_or_else(|| self.span(position), |last| last.span.clone());
                Ok(Ast { form: Form::Block(statements), span })
            }
        }
    }

    fn statement(&self, statement: &Stmt) -> Result<Ast> {
        let position = statement.position();
        let span = self.span(position);
        let boxed = |expr| self.expr(expr).map(Box::new);
        let body = |flow: &FlowControl| self.block(flow.body.statements(), position);
        let literal = |value| Ast { form: Form::Literal(value), span: span.clone() };
        let form = match statement {
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::FnCall(call, _) => return self.call(call, None, position),
            Stmt::Block(block) => return self.block(block.statements(), position),
            Stmt::If(flow, _) => {
                let otherwise = self.block(flow.branch.statements(), position)?;
                Form::If(Box::new([self.expr(&flow.expr)?, body(flow)?, otherwise]))
            }
            Stmt::Switch(switch, _) => Form::Switch(boxed(&switch.0)?, self.arms(&switch.1, position)?),
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                let mut condition = match flow.expr {
                    Expr::Unit(_) => literal(Value::Bool(true)),
                    _ => self.expr(&flow.expr)?,
                };
                if statement.options().contains(ASTFlags::NEGATED) {
                    condition = Ast::call("!", vec![condition], span.clone());
                }
                let tests_first = matches!(statement, Stmt::While(..));
                Form::While { condition: Box::new(condition), body: Box::new(body(flow)?), tests_first }
            }
            Stmt::For(parts, _) => Form::For {
                name: parts.0.name.to_string(),
                counter: parts.1.as_ref().map(|counter| counter.name.to_string()),
                sequence: boxed(&parts.2.expr)?,
                body: Box::new(body(&parts.2)?),
            },
            Stmt::Var(parts, flags, _) => {
                let is_constant = flags.contains(ASTFlags::CONSTANT);
                let form = Form::Let { name: parts.0.name.to_string(), value: boxed(&parts.1)?, is_constant };
                return Ok(Ast { form, span: self.span(parts.0.pos) });
            }
            Stmt::Assignment(parts) => Form::Assign {
                target: boxed(&parts.1.lhs)?,
                operator: parts.0.get_op_assignment_info().map(|info| info.5),
                value: boxed(&parts.1.rhs)?,
            },
            Stmt::BreakLoop(Some(_), ..) => return Err(self.uncovered(position, "`break` with a value")),
            Stmt::BreakLoop(None, flags, _) if flags.contains(ASTFlags::BREAK) => Form::Break,
            Stmt::BreakLoop(None, ..) => Form::Continue,
            Stmt::Return(value, flags, _) => {
                let value = value.as_ref().map_or(Ok(literal(Value::Unit)), |value| self.expr(value))?;
                if flags.contains(ASTFlags::BREAK) {
                    return Ok(Ast::call("throw", vec![value], span));
                }
                Form::Return(Box::new(value))
            }
            Stmt::TryCatch(..) => return Err(self.uncovered(position, "`try`")),
            _ => return Err(self.uncovered(position, "this statement")),
        };
        Ok(Ast { form, span })
    }

    /// Rhai tries the arms with values first, then those with ranges, then the default.
    fn arms(&self, cases: &rhai::SwitchCasesCollection, position: Position) -> Result<Vec<Arm>> {
        let (mut arms, outer) = (Vec::new(), self.open_arms.get());
        self.open_arms.set(outer + cases.expressions.len());
        if self.open_arms.get() > MAX_ARMS {
            let error = self
                .span(position)
                .error(format!("a `switch` has at most {MAX_ARMS} arms, with those around it"));
            return Err(error.with_hint("look the value up in a list or a map"));
        }
        for (index, BinaryExpr { lhs: guard, rhs: body }) in cases.expressions.iter().enumerate() {
            let mut values: Vec<_> =
                cases.cases.values().filter(|case| case.blocks.contains(&index)).collect();
            // A range is listed among the values too.
            values.retain(|case| !case.value.is::<Range<i64>>() && !case.value.is::<RangeInclusive<i64>>());
            values.sort_by_cached_key(|case| case.value.to_string());
            let values =
                values.iter().map(|case| self.constant(&case.value, position)).collect::<Result<Vec<_>>>()?;
            let range = |range: &RangeCase| match range {
                RangeCase::ExclusiveInt(range, arm) => (*arm == index).then(|| range.start..=range.end - 1),
                RangeCase::InclusiveInt(range, arm) => (*arm == index).then(|| range.clone()),
            };
            let ranges: Vec<_> = cases.ranges.iter().filter_map(range).collect();
            if !values.is_empty() || !ranges.is_empty() || cases.def_case == Some(index) {
                arms.push(Arm { values, ranges, guard: self.expr(guard)?, body: self.expr(body)? });
            }
        }
        self.open_arms.set(outer);
        Ok(arms)
    }

    fn constant(&self, value: &Dynamic, position: Position) -> Result<Value> {
        let number = value.as_int().map(Value::Int).or_else(|_| value.as_float().map(Value::Float));
        let text = || (value.is_string() || value.is_char()).then(|| Value::Str(intern(&value.to_string())));
        let scalar = number.or_else(|_| value.as_bool().map(Value::Bool)).ok().or_else(text);
        scalar.ok_or_else(|| self.uncovered(position, &format!("a constant of type `{}`", value.type_name())))
    }

    fn exprs(&self, exprs: &[Expr]) -> Result<Vec<Ast>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&self, expr: &Expr) -> Result<Ast> {
        let position = expr.position();
        let operator = |name, operands: &[Expr]| {
            let join = |left, right| Ast::call(name, vec![left, right], self.span(position));
            balanced(self.exprs(operands)?, &join).ok_or_else(|| self.uncovered(position, name))
        };
        let form = match expr {
            Expr::Unit(_) => Form::Literal(Value::Unit),
            Expr::BoolConstant(value, _) => Form::Literal(Value::Bool(*value)),
            Expr::IntegerConstant(value, _) => Form::Literal(Value::Int(*value)),
            Expr::FloatConstant(value, _) => Form::Literal(Value::Float(**value)),
            Expr::CharConstant(value, _) => Form::Literal(Value::Str(intern(&value.to_string()))),
            Expr::StringConstant(text, _) => Form::Literal(Value::Str(intern(text))),
            Expr::DynamicConstant(value, _) if value.is_fnptr() => {
                return Err(self.uncovered(position, "a closure"));
            }
            Expr::DynamicConstant(value, _) => Form::Literal(self.constant(value, position)?),
            Expr::InterpolatedString(parts, _) => Form::Interpolated(self.exprs(parts)?),
            Expr::Array(items, _) => Form::Array(self.exprs(items)?),
            Expr::Map(entries, _) => {
                let entry = |Entry { key, around }: &Entry| {
                    let value = match entries.0.iter().find(|(other, _)| other.name == key) {
                        Some((_, value)) => self.expr(value),
                        None => parse_expression(
                            &self.snippet.slice(self.offset(around[0]) + 1..self.offset(around[1])),
                        ),
                    };
                    Ok((intern(key), value?))
                };
                Form::Map(
                    self.map_literals
                        .get(&position)
                        .into_iter()
                        .flatten()
                        .map(entry)
                        .collect::<Result<_>>()?,
                )
            }
            Expr::Variable(variable, ..) => Form::Name(variable.1.to_string()),
            Expr::Stmt(block) => return self.block(block.statements(), block.position()),
            Expr::FnCall(call, _) => return self.call(call, None, position),
            Expr::Dot(link, ..) | Expr::Index(link, ..) => return self.chain(self.expr(&link.lhs)?, expr),
            Expr::And(operands, _) => return operator("&&", operands),
            Expr::Or(operands, _) => return operator("||", operands),
            Expr::Coalesce(operands, _) => {
                let join = |right, left| Ast::call("??", vec![left, right], self.span(position));
                return self
                    .exprs(operands)?
                    .into_iter()
                    .rev()
                    .reduce(join)
                    .ok_or_else(|| self.uncovered(position, "`??`"));
            }
            Expr::ThisPtr(_) => return Err(self.uncovered(position, "`this`")),
            _ => return Err(self.uncovered(position, "this expression")),
        };
        Ok(Ast { form, span: self.span(position) })
    }

    fn call(&self, call: &FnCallExpr, object: Option<Ast>, position: Position) -> Result<Ast> {
        if call.capture_parent_scope {
            return Err(self.uncovered(position, "a call with `!`"));
        }
        let is_method = object.is_some();
        let arguments = object.into_iter().chain(self.exprs(&call.args)?).collect();
        Ok(Ast {
            form: Form::Call { name: call.name.to_string(), arguments, is_method },
            span: self.span(position),
        })
    }

    /// Rhai nests `a.b[i].c` to the right. `object` stands for the left side of `link`.
    fn chain(&self, object: Ast, link: &Expr) -> Result<Ast> {
        let (Expr::Dot(sides, flags, position) | Expr::Index(sides, flags, position)) = link else {
            return Ok(object);
        };
        if flags.contains(ASTFlags::NEGATED) {
            return Err(self.uncovered(*position, "`?.` or `?[`"));
        }
        let (member, rest) = match &sides.rhs {
            Expr::Dot(next, ..) | Expr::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => {
                (&next.lhs, Some(&sides.rhs))
            }
            last => (last, None),
        };
        let span = self.span(member.start_position());
        let accessed = match member {
            _ if matches!(link, Expr::Index(..)) => {
                Ast { form: Form::Index(Box::new([object, self.expr(member)?])), span }
            }
            Expr::Property(names, _) => {
                Ast { form: Form::Property(Box::new(object), names.2.to_string()), span }
            }
            Expr::MethodCall(call, position) => self.call(call, Some(object), *position)?,
            other => return Err(self.uncovered(other.position(), "this member")),
        };
        match rest {
            Some(rest) => self.chain(accessed, rest),
            None => Ok(accessed),
        }
    }
}
