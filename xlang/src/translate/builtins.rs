//! The functions that X has without a declaration.

use super::expressions::Translated;
use super::marks::EFFECT;
use super::{Storage, Translator, in_state};
use crate::syntax::{Expression, Form};
use crate::types::Type;
use graphwright_engine::text::{Result, Span};

/// Each with the code for it, in which `$1` is the first argument.
const NUMERIC: [(&str, &str); 25] = [
    ("abs", "abs($1)"),
    ("sign", "sign($1)"),
    ("min", "min($1, $2)"),
    ("max", "max($1, $2)"),
    ("sqrt", "sqrt($1)"),
    ("exp", "exp($1)"),
    ("log", "ln($1)"),
    ("log10", "log($1)"),
    ("sin", "sin($1)"),
    ("cos", "cos($1)"),
    ("tan", "tan($1)"),
    ("asin", "asin($1)"),
    ("acos", "acos($1)"),
    ("atan", "atan($1)"),
    ("atan2", "atan($1, $2)"),
    ("sinh", "sinh($1)"),
    ("cosh", "cosh($1)"),
    ("tanh", "tanh($1)"),
    ("floor", "floor($1)"),
    ("ceil", "ceiling($1)"),
    ("round", "round($1)"),
    ("integer", "to_int(floor($1))"),
    ("mod", "__mod($1, $2)"),
    ("string", "to_string($1)"),
    ("size", "len($1)"),
];

const DRAWS: [&str; 11] = [
    "random",
    "random_int",
    "bernoulli",
    "poisson",
    "uniform",
    "exponential",
    "normal",
    "lognormal",
    "triangular",
    "gamma",
    "weibull",
];

/// The others, each with how it is called.
const FORMS: [&str; 18] = [
    "div(int, int)",
    "fill(item, count)",
    "zeros(count)",
    "sum(list)",
    "contains(list or map, item or key)",
    "keys(map)",
    "push(list, item)",
    "insert(list, position, item)",
    "remove(list or map, position or key)",
    "pop(list)",
    "shift(list)",
    "clear(list or map)",
    "sort(list)",
    "assert(condition, message)",
    "pre(variable)",
    "der(expression)",
    "pending(port)",
    "size(list or map)",
];

impl<'a> Translator<'a> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        arguments: &[&Expression],
        span: &Span,
    ) -> Result<Translated<'a>> {
        let mark = self.mark(span);
        let translated = |code: String, ty| Ok(Translated { code: format!("{mark}{code}"), ty });
        let list = |item| Some(Type::List(Box::new(item)));
        if let Some((_, form)) = NUMERIC.iter().find(|(other, _)| *other == name) {
            let wanted = form.matches('$').count();
            if arguments.len() != wanted {
                return Err(
                    span.error(format!("`{name}` takes {}", ["one argument", "two arguments"][wanted - 1]))
                );
            }
            let (before, rest) = form.split_once("$1").unwrap_or_default();
            let (between, after) = rest.split_once("$2").unwrap_or((rest, ""));
            let codes = self.codes(arguments)?;
            let second = codes.get(1).map_or("", String::as_str);
            return translated(format!("{before}{}{mark}{between}{second}{after}", codes[0]), None);
        }
        match (name, arguments) {
            _ if DRAWS.contains(&name) && self.storage == Storage::Parameters => Err(span
                .error("this is fixed before the run, so it cannot be random")
                .with_hint("draw in the first value of a `value`")),
            _ if DRAWS.contains(&name) => {
                translated(format!("{EFFECT}{name}({})", self.codes(arguments)?.join(", ")), None)
            }
            ("fill", [item, count]) => {
                let item = self.expression(item)?;
                translated(format!("__filled({}, {})", item.code, self.size(count)?), item.ty.and_then(list))
            }
            ("div", [a, b]) => translated(
                format!("({} {mark}/ {})", self.fitted(a, &Type::Int)?, self.fitted(b, &Type::Int)?),
                Some(Type::Int),
            ),
            ("reinit", _) => {
                Err(span.error("X has no `reinit`").with_hint("in a `when`, assign the state: `x = ...;`"))
            }
            ("zeros", [count]) => {
                translated(format!("__filled(0.0, {})", self.size(count)?), list(Type::Real))
            }
            ("sum", [all]) => {
                let all = self.expression(all)?;
                let zero = if all.ty == list(Type::Int) { "0" } else { "0.0" };
                translated(format!("__sum({}, {zero})", all.code), None)
            }
            ("contains", [whole, part]) => {
                let whole = self.expression(whole)?;
                let part = if let Some(Type::Map(pair)) = &whole.ty {
                    self.key(part, &pair[0])?
                } else {
                    self.code(part)?
                };
                translated(format!("contains({}, {part})", whole.code), Some(Type::Bool))
            }
            ("keys", [map]) => {
                let Translated { code, ty: Some(Type::Map(pair)) } = self.expression(map)? else {
                    return Err(map.span.error("only a map has keys"));
                };
                let function = if pair[0] == Type::Int { "__int_keys" } else { "keys" };
                translated(format!("{function}({code})"), list(pair[0].clone()))
            }
            ("assert", [holds, message]) => translated(
                format!("if !({}) {{ {mark}throw {}; }}", self.code(holds)?, self.code(message)?),
                None,
            ),
            ("push" | "remove", [_, _])
            | ("insert", [_, _, _])
            | ("pop" | "shift" | "clear" | "sort", [_]) => self.change(name, arguments, span),
            ("der", [of]) if self.storage == Storage::Trial && self.at.kind() == "Equation" => {
                translated(format!("to_float({})", self.code(of)?), Some(Type::Real))
            }
            ("der", _) => Err(span
                .error("`der` stands only in an equation")
                .with_hint("give the derivative a variable of its own")),
            ("pre", [variable]) => self.previous(variable),
            ("pending", [port]) => {
                let queue = in_state(&format!("__in_{}", self.inbox(port)?.name()));
                translated(
                    if self.storage == Storage::Trial { "0".into() } else { format!("{queue}.len()") },
                    Some(Type::Int),
                )
            }
            _ => Err(match FORMS.iter().find(|form| form.split('(').next() == Some(name)) {
                Some(form) => span
                    .error(format!("`{name}` does not take these arguments"))
                    .with_hint(format!("write `{form}`")),
                None if super::events::STATEMENTS.contains(&name) => {
                    span.error(format!("`{name}` is a statement, and has no value"))
                }
                None => {
                    let others = FORMS
                        .iter()
                        .filter_map(|form| form.split('(').next())
                        .chain(super::events::STATEMENTS);
                    let own = crate::node::Node::all_of(self.class.model, "Class").map(|class| class.name());
                    let known = own.chain(NUMERIC.map(|(name, _)| name)).chain(DRAWS).chain(others);
                    span.error(format!("there is no function `{name}`"))
                        .with_note("a function of another file needs an `import`")
                        .suggesting(name, known.filter(|other| *other != name))
                }
            }),
        }
    }

    fn codes(&mut self, arguments: &[&Expression]) -> Result<Vec<String>> {
        arguments.iter().map(|argument| self.code(argument)).collect()
    }

    /// A function that changes its first argument, which is a list or a map.
    fn change(&mut self, name: &str, arguments: &[&Expression], span: &Span) -> Result<Translated<'a>> {
        let whole = self.target(arguments[0])?;
        if name != "sort" && self.is_array(arguments[0]) {
            return Err(span
                .error("an array keeps its size")
                .with_hint("declare a `list<T>` for items that come and go"));
        }
        let (key, item) = match &whole.ty {
            Some(Type::Map(pair)) => (Some(&pair[0]), Some(&pair[1])),
            Some(Type::List(item)) => (None, Some(&**item)),
            _ => return Err(span.error(format!("`{name}` takes a list or a map first"))),
        };
        let mut codes = Vec::new();
        if let "insert" | "remove" = name {
            codes.push(match key {
                Some(key) => self.key(arguments[1], key)?,
                None => self.position(arguments[0], &whole.code, arguments[1], u8::from(name == "insert"))?,
            });
        }
        if let "insert" | "push" = name {
            codes.push(self.code_for(arguments[arguments.len() - 1], item)?);
        }
        let code = format!("{}.{}{name}({})", whole.code, self.mark(span), codes.join(", "));
        Ok(Translated { code, ty: item.cloned() })
    }

    /// `pre(x)`, also of a part of `x`.
    fn previous(&mut self, variable: &Expression) -> Result<Translated<'a>> {
        let mut root = None;
        variable.walk(&mut |part| {
            root = root.or(if let Form::Name(name) = &part.form { Some(name) } else { None })
        });
        let is_in_when = matches!(self.storage, Storage::Locals | Storage::Trial)
            && self.at.section() == "action"
            && crate::role::has_unknowns(self.class);
        let Some(member) = root.and_then(|name| self.declared(name)).filter(|_| is_in_when) else {
            return Err(variable
                .span
                .error("`pre` takes a variable of a continuous class, in the body of a `when`"));
        };
        self.scoped(|it| {
            let local = it.note_use(member, true);
            it.bind(member.name(), local, Some(Type::of(member)?));
            it.expression(variable)
        })
    }
}
