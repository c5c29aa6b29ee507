//! Calls of built-in functions and of the user's own.

use super::Lowerer;
use super::access::constant;
use super::convert::{is_kind_of, join, storable};
use super::graph::GRAPH_FUNCTIONS;
use crate::expr::builtins::{DRAWS, MUTATORS, PURE};
use crate::expr::syntax::{Ast, Definition};
use crate::expr::{Expr, Function, GraphFunction, HostFunction, Kind, Sort};
use crate::text::{Diagnostic, Result, Span};
use crate::value::Type;
use std::sync::{Arc, OnceLock};

/// How deep functions may call one another with ever new types.
const MAX_INSTANCE_DEPTH: usize = 64;

impl Sort {
    fn with_item(self, item: Type) -> Type {
        match self {
            Self::Unit => Type::Unit,
            Self::Never => Type::Never,
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Float => Type::Float,
            Self::Str => Type::Str,
            Self::Item => item,
            Self::Items => Type::list(item),
            Self::Entries => Type::map(item),
            Self::Ints => Type::list(Type::Int),
            Self::Floats => Type::list(Type::Float),
            Self::Strs => Type::list(Type::Str),
        }
    }

    fn accepts(self, ty: Type) -> bool {
        match self {
            Self::Float => ty.is_number(),
            Self::Str => ty.is_text(),
            Self::Item => true,
            Self::Items | Self::Floats | Self::Strs => matches!(ty, Type::List(_)),
            Self::Entries => matches!(ty, Type::Map(_) | Type::Record(_)),
            _ => ty == self.with_item(Type::Unknown),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Ast],
        is_method: bool,
        span: &Span,
    ) -> Result<Expr> {
        if let Some(definition) = self.scope.functions.find(name, arguments.len()) {
            if is_method {
                let hint = format!("write `{name}(object, ...)`: in Rhai the method form passes `this`");
                return Err(span.error(format!("`{name}` cannot be called as a method")).with_hint(hint));
            }
            return self.exprs(arguments).and_then(|arguments| self.instance(definition, arguments, span));
        }
        if let Some(expr) = self.special_operator(name, arguments, span)? {
            return Ok(expr);
        }
        if self.scope.metamodel.is_some() && GRAPH_FUNCTIONS.iter().any(|(other, _)| *other == name) {
            return self.graph_function(name, arguments, span);
        }
        if let Some(host) = self.scope.metamodel.and_then(|it| HostFunction::named(name, &it.library)) {
            return self.host_function(host, arguments, span);
        }
        match (constant(name, span).filter(|_| arguments.is_empty()), name, self.exprs(arguments)?) {
            (Some(constant), ..) => Ok(constant),
            (_, "throw", parts) => {
                self.concat(parts, span).and_then(|message| self.apply(name, vec![message], span))
            }
            (_, _, arguments) if MUTATORS.iter().any(|mutator| mutator.name == name) => {
                self.mutate(name, arguments, span)
            }
            (_, _, arguments) => self.apply(name, arguments, span),
        }
    }

    fn host_function(&mut self, host: &'static HostFunction, written: &[Ast], span: &Span) -> Result<Expr> {
        let arguments = self.exprs(written)?;
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        if types.contains(&Type::Unknown) {
            return Ok(self.postponed(span));
        }
        if !host.accepts(&types) {
            return Err(span.error(format!("`{}` takes ({})", host.name, host.parameters.join(", "))));
        }
        Ok(Expr::new(
            Kind::Graph(GraphFunction::Host(host), arguments),
            (host.result)(self.metamodel(span)?),
            span,
        ))
    }

    /// An operator or a built-in function that changes nothing.
    pub(super) fn apply(&mut self, name: &str, arguments: Vec<Expr>, span: &Span) -> Result<Expr> {
        if arguments.iter().any(|argument| argument.ty == Type::Unknown) {
            return Ok(self.postponed(span));
        }
        let mut arguments = match self.operator(name, arguments, span)? {
            Ok(expr) => return Ok(expr),
            Err(arguments) => arguments,
        };
        if let ("len", [Expr { kind: Kind::Graph(GraphFunction::Neighbours(edge, direction), node), .. }]) =
            (name, &mut arguments[..])
        {
            return Ok(Expr::new(
                Kind::Graph(GraphFunction::Degree(*edge, *direction), std::mem::take(node)),
                Type::Int,
                span,
            ));
        }
        let candidates = PURE.iter().chain(DRAWS).filter(|builtin| builtin.name == name);
        let signatures = candidates.map(|builtin| (builtin, builtin.parameters, builtin.result));
        let Some((builtin, arguments, ty)) = self.overload(name, signatures, arguments, span)? else {
            return Ok(self.postponed(span));
        };
        if builtin.draws() && !self.effects.draw {
            let hint = match self.scope.metamodel {
                Some(_) => "only `do` and initial values can draw; `order: random` draws a match",
                None => {
                    "draw in code that may change the state, keep the result in a variable, and read that here"
                }
            };
            return Err(span
                .error(format!("`{name}` draws a random number, which this code may not"))
                .with_hint(hint));
        }
        Ok(Expr::new(Kind::Builtin(builtin, arguments), ty, span))
    }

    /// The first candidate that takes these arguments, the converted arguments, and the type of
    /// the result. `None` while the type of an argument is unknown.
    pub(super) fn overload<T>(
        &mut self,
        name: &str,
        candidates: impl Iterator<Item = (T, &'static [Sort], Sort)> + Clone,
        arguments: Vec<Expr>,
        span: &Span,
    ) -> Result<Option<(T, Vec<Expr>, Type)>> {
        let types = arguments.iter().map(storable).collect::<Result<Vec<_>>>()?;
        if types.contains(&Type::Unknown) {
            return Ok(None);
        }
        let fits = |sorts: &[Sort]| {
            sorts.len() == types.len() && sorts.iter().zip(&types).all(|(sort, ty)| sort.accepts(*ty))
        };
        let Some((chosen, sorts, result)) = candidates.clone().find(|(_, sorts, _)| fits(sorts)) else {
            return Err(self.no_overload(
                name,
                &types,
                candidates.map(|(_, sorts, _)| sorts).collect(),
                span,
            ));
        };
        let mut arguments = arguments.into_iter().zip(sorts).map(|(argument, &sort)| {
            Ok((if sort == Sort::Entries { self.as_map(argument)? } else { argument }, sort))
        });
        let arguments = arguments.by_ref().collect::<Result<Vec<_>>>()?;
        let mut items = arguments.iter().filter_map(|(argument, sort)| match (sort, argument.ty) {
            (Sort::Items, Type::List(item)) | (Sort::Entries, Type::Map(item)) => Some(*item),
            (Sort::Item, item) => Some(item),
            _ => None,
        });
        // The first argument decides, unless it is written out or its type can still be learnt.
        let first = items.next().unwrap_or(Type::Unknown);
        let common = items.fold(first, |item, other| join(item, other).unwrap_or(item));
        let mut gives_way =
            |(argument, sort): &(Expr, Sort)| self.convert(argument.clone(), sort.with_item(common)).is_ok();
        let item = if !is_kind_of(first, common) && arguments.first().is_some_and(&mut gives_way) {
            common
        } else {
            first
        };
        let arguments =
            arguments.into_iter().map(|(argument, sort)| self.convert(argument, sort.with_item(item)));
        Ok(Some((chosen, arguments.collect::<Result<_>>()?, result.with_item(item))))
    }

    fn no_overload(&self, name: &str, types: &[Type], candidates: Vec<&[Sort]>, span: &Span) -> Diagnostic {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
        };
        let given = list(&mut types.iter().copied());
        if !name.starts_with(char::is_alphabetic) {
            let operands: Vec<_> = types.iter().map(|ty| ty.describe()).collect();
            let error = span.error(format!("`{name}` does not apply to {}", operands.join(" and ")));
            return error.with_hint("arithmetic takes numbers; `+` also joins strings, and lists");
        }
        let own = self.scope.functions.0.iter().filter(|function| function.name == name);
        let mut forms: Vec<_> = own.map(|function| function.parameters.join(", ")).collect();
        forms.extend(
            candidates.iter().map(|sorts| list(&mut sorts.iter().map(|sort| sort.with_item(Type::Unknown)))),
        );
        if !forms.is_empty() {
            let forms: Vec<_> =
                forms.iter().map(|form| format!("`{name}({})`", form.replace('?', "T"))).collect();
            return span
                .error(format!("`{name}` does not take ({given})"))
                .with_hint(format!("there is {}", forms.join(", ")));
        }
        let error = span.error(format!("unknown function `{name}`"));
        if matches!(name, "print" | "debug") {
            return error.with_hint("code cannot print; `--trace` shows what a run does");
        }
        let graph = GRAPH_FUNCTIONS.iter().map(|(name, _)| *name).filter(|_| self.scope.metamodel.is_some());
        let built_in = DRAWS
            .iter()
            .chain(PURE)
            .map(|builtin| builtin.name)
            .chain(MUTATORS.iter().map(|mutator| mutator.name));
        let own = self.scope.functions.0.iter().map(|function| function.name.as_str());
        error.suggesting(name, own.chain(graph).chain(built_in).chain(["to_string"]))
    }

    /// Lowers a user's function for these argument types, once.
    fn instance(&mut self, definition: &Definition, arguments: Vec<Expr>, span: &Span) -> Result<Expr> {
        let types = arguments.iter().map(storable).collect::<Result<Vec<_>>>()?;
        if types.contains(&Type::Unknown) {
            return Ok(self.postponed(span));
        }
        // The body may have shown more of a parameter's type than its argument does.
        let learnt = |(name, ty): (&String, &Type)| {
            *self.learnt.get(&(std::ptr::from_ref(name).cast(), types.clone())).unwrap_or(ty)
        };
        let wanted: Vec<_> = definition.parameters.iter().zip(&types).map(learnt).collect();
        if wanted != types {
            let arguments =
                arguments.into_iter().zip(wanted).map(|(argument, ty)| self.convert(argument, ty));
            return arguments
                .collect::<Result<_>>()
                .and_then(|arguments| self.instance(definition, arguments, span));
        }
        let site = (std::ptr::from_ref(&definition.body), types.clone());
        if !self.instances.contains_key(&site) {
            if self.depth >= MAX_INSTANCE_DEPTH {
                return Err(span.error(format!(
                    "functions call one another more than {MAX_INSTANCE_DEPTH} deep with new types"
                )));
            }
            let function = Arc::new(Function {
                name: definition.name.clone(),
                routine: OnceLock::new(),
                compiled: OnceLock::new(),
            });
            self.instances.insert(site.clone(), (function.clone(), self.learnt_result(&site)));
            let parameters: Vec<_> = definition.parameters.iter().cloned().zip(types).collect();
            self.depth += 1;
            let routine = self.routine(&definition.body, &parameters, None, Some(definition));
            self.depth -= 1;
            let routine = routine.map_err(|error| match error.notes.len() {
                0..3 => error.with_note(format!("in `{}`, as it is called at {span}", definition.name)),
                _ => error,
            })?;
            self.instances.insert(site.clone(), (function.clone(), Some(routine.body.ty)));
            function.routine.get_or_init(|| routine);
        }
        Ok(match self.instances[&site].clone() {
            (function, Some(ty)) => Expr::new(Kind::Call(function, arguments), ty, span),
            (_, None) => self.postponed(span),
        })
    }
}
