//! Expressions and types. The model holds them as text, so they are parsed again where they are used.

use super::cursor::Cursor;
use super::tokens::Kind;
use graphwright_engine::text::{Result, Snippet, Span};

/// How many operators and indexes may follow one another.
const MAX_CHAIN: usize = 100;

pub struct Expression {
    pub form: Form,
    /// Its operator, its name or its first token.
    pub span: Span,
}

pub enum Form {
    Int(i64),
    Real(f64),
    Bool(bool),
    Text(String),
    Name(String),
    Field(Box<Expression>, String),
    Index(Box<[Expression; 2]>),
    Call(Box<Expression>, Vec<Argument>),
    /// `-` or `not`.
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    If(Box<[Expression; 3]>),
    Array(Vec<Expression>),
    Tuple(Vec<Expression>),
    /// Start and end, or start, step and end.
    Range(Vec<Expression>),
}

pub struct Argument {
    pub name: Option<String>,
    pub value: Expression,
}

pub struct TypeName {
    pub path: String,
    /// Those of `list<T>` and `map<K, V>`.
    pub arguments: Vec<TypeName>,
    pub span: Span,
}

/// Loosest first. `not` binds between the second and the third.
const LEVELS: [&[&str]; 5] =
    [&["or", "||"], &["and", "&&"], &["==", "!=", "<>", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;

impl Expression {
    pub fn parse(source: &Snippet) -> Result<Self> {
        Cursor::whole(source, Cursor::range)
    }

    /// Expressions with commas between them.
    pub fn parse_list(source: &Snippet) -> Result<Vec<Self>> {
        Cursor::whole(source, Cursor::expressions)
    }

    /// What stands between the brackets of a call.
    pub fn parse_arguments(source: &Snippet) -> Result<Vec<Argument>> {
        Cursor::whole(source, |it| it.list("", Cursor::argument))
    }

    /// Its text, if it is only names with dots between them.
    pub fn path(&self) -> Option<String> {
        match &self.form {
            Form::Name(name) => Some(name.clone()),
            Form::Field(object, name) => Some(format!("{}.{name}", object.path()?)),
            _ => None,
        }
    }

    /// The name and the arguments, if it calls a function by a plain name.
    pub fn as_call(&self) -> Option<(&str, &[Argument])> {
        let Form::Call(callee, arguments) = &self.form else { return None };
        if let Form::Name(name) = &callee.form { Some((name, arguments)) } else { None }
    }

    /// Visits it and every expression inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let parts: Vec<&Self> = match &self.form {
            Form::Field(only, _) | Form::Unary(_, only) => vec![only],
            Form::Index(pair) | Form::Binary(_, pair) => pair.iter().collect(),
            Form::Call(callee, arguments) => {
                [&**callee].into_iter().chain(arguments.iter().map(|argument| &argument.value)).collect()
            }
            Form::If(parts) => parts.iter().collect(),
            Form::Array(all) | Form::Tuple(all) | Form::Range(all) => all.iter().collect(),
            _ => Vec::new(),
        };
        crate::deep(|| parts.into_iter().for_each(|part| part.walk(visit)));
    }
}

impl TypeName {
    pub fn parse(source: &Snippet) -> Result<Self> {
        Cursor::whole(source, Cursor::type_name)
    }
}

impl Cursor<'_> {
    pub(super) fn type_name(&mut self) -> Result<TypeName> {
        let start = self.at;
        let path = self.path("a type")?;
        let has_arguments = matches!(&*path, "list" | "map") && self.accept("<");
        let arguments =
            if has_arguments { self.nested(|it| it.list(">", Self::type_name))? } else { Vec::new() };
        Ok(TypeName { path, arguments, span: self.span_from(start) })
    }

    pub(super) fn expressions(&mut self) -> Result<Vec<Expression>> {
        let mut all = vec![self.expression()?];
        while self.accept(",") {
            all.push(self.expression()?);
        }
        Ok(all)
    }

    pub(super) fn range(&mut self) -> Result<Expression> {
        let (span, mut parts) = (self.span(), vec![self.expression()?]);
        while parts.len() < 3 && self.accept(":") {
            parts.push(self.expression()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expression { form: Form::Range(parts), span } })
    }

    pub(super) fn expression(&mut self) -> Result<Expression> {
        self.nested(|it| if it.accept("if") { it.choice() } else { it.operation(0) })
    }

    fn choice(&mut self) -> Result<Expression> {
        let (span, condition) = (self.span_from(self.at - 1), self.expression()?);
        self.expect("then")?;
        let yes = self.expression()?;
        let no = match self.accept("elseif") {
            true => self.nested(Self::choice)?,
            false => self.expect("else").and_then(|()| self.expression())?,
        };
        Ok(Expression { form: Form::If(Box::new([condition, yes, no])), span })
    }

    fn operation(&mut self, level: usize) -> Result<Expression> {
        let span = self.span();
        if level == COMPARISONS && self.accept_any(&["not", "!"]).is_some() {
            let operand = self.nested(|it| it.operation(level))?;
            return Ok(Expression { form: Form::Unary("not", Box::new(operand)), span });
        }
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let mut left = self.operation(level + 1)?;
        for count in 0.. {
            let span = self.span();
            let Some(operator) = self.accept_any(operators) else { break };
            if level == COMPARISONS && count == 1 {
                return Err(span.error("comparisons do not chain").with_hint("write `a < b and b < c`"));
            }
            within_chain(count, &span)?;
            let operator = match operator {
                "||" | "&&" => operators[0],
                "<>" => "!=",
                other => other,
            };
            left = Expression {
                form: Form::Binary(operator, Box::new([left, self.operation(level + 1)?])),
                span,
            };
        }
        Ok(left)
    }

    /// `-a ^ b` is `-(a ^ b)`, and `a ^ b ^ c` is `a ^ (b ^ c)`.
    fn signed(&mut self) -> Result<Expression> {
        let span = self.span();
        match self.accept_any(&["-", "+"]) {
            Some("+") => self.nested(Self::signed),
            Some(minus) => {
                Ok(Expression { form: Form::Unary(minus, Box::new(self.nested(Self::signed)?)), span })
            }
            None => {
                let (base, span) = (self.postfix()?, self.span());
                if !self.accept("^") {
                    return Ok(base);
                }
                Ok(Expression { form: Form::Binary("^", Box::new([base, self.nested(Self::signed)?])), span })
            }
        }
    }

    fn postfix(&mut self) -> Result<Expression> {
        let (mut object, mut count) = (self.primary()?, 0);
        while let Some(opener) = self.accept_any(&[".", "[", "("]) {
            let span = self.span();
            match opener {
                "." => {
                    object =
                        Expression { form: Form::Field(Box::new(object), self.name("a name")?.into()), span }
                }
                "(" => {
                    let (span, arguments) = (object.span.clone(), self.list(")", Self::argument)?);
                    object = Expression { form: Form::Call(Box::new(object), arguments), span };
                }
                _ => {
                    for index in self.expressions()? {
                        count += 1;
                        within_chain(count, &span)?;
                        object = Expression {
                            span: index.span.clone(),
                            form: Form::Index(Box::new([object, index])),
                        };
                    }
                    self.expect("]")?;
                }
            }
            count += 1;
            within_chain(count, &object.span)?;
        }
        Ok(object)
    }

    fn argument(&mut self) -> Result<Argument> {
        let name =
            (self.is_name(0) && self.peek(1) == "=").then(|| [self.advance(), self.advance()][0].into());
        Ok(Argument { name, value: self.expression()? })
    }

    fn primary(&mut self) -> Result<Expression> {
        let (span, text) = (self.span(), self.peek(0));
        let form = match (self.kind(0), text) {
            (Kind::Number, _) => number(self.advance(), &span)?,
            (Kind::Text, _) => Form::Text(unquoted(self.advance(), &span)?),
            (_, "true" | "false") => Form::Bool(self.advance() == "true"),
            _ if self.is_name(0) => Form::Name(self.advance().into()),
            _ if self.accept("{") => Form::Array(self.list("}", Self::expression)?),
            _ if self.accept("[") => Form::Array(self.list("]", Self::expression)?),
            _ if self.accept("(") => {
                let mut parts = self.expressions()?;
                self.expect(")")?;
                if parts.len() == 1 {
                    return Ok(parts.remove(0));
                }
                Form::Tuple(parts)
            }
            (_, "=") => {
                return Err(self.expected("an expression").with_hint("for `x += 1`, write `x = x + 1`"));
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expression { form, span })
    }
}

fn within_chain(count: usize, span: &Span) -> Result<()> {
    if count < MAX_CHAIN {
        return Ok(());
    }
    let error = span.error(format!("more than {MAX_CHAIN} operators follow one another"));
    Err(error.with_hint("group them in brackets, or use `sum`"))
}

fn number(text: &str, span: &Span) -> Result<Form> {
    let form = match text.contains(['.', 'e', 'E']) {
        true => text.parse().ok().filter(|real: &f64| real.is_finite()).map(Form::Real),
        false => text.parse().ok().map(Form::Int),
    };
    form.ok_or_else(|| {
        span.error("this number is too large").with_hint("an int has 64 bits, and so has a real")
    })
}

fn unquoted(quoted: &str, span: &Span) -> Result<String> {
    let (mut text, mut characters) = (String::new(), quoted[1..quoted.len() - 1].chars());
    while let Some(c) = characters.next() {
        text.push(match (c == '\\').then(|| characters.next().unwrap_or(c)) {
            None => c,
            Some('n') => '\n',
            Some('t') => '\t',
            Some(same @ ('"' | '\\')) => same,
            Some(other) => {
                let error = span.error(format!("`\\{other}` means nothing in a string"));
                return Err(error.with_hint("the escapes are `\\n`, `\\t`, `\\\"` and `\\\\`"));
            }
        });
    }
    Ok(text)
}
