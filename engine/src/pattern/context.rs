//! The variables in scope at one place in a rule, and code that uses them.

use crate::expr::{
    Ast, Binding, Effects, Expr, GraphFunction, Kind, Scope, parse_expression, parse_template,
};
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::text::yaml::Node;
use crate::text::{Result, Span};
use crate::value::Type;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A node or an edge that is there before the rule is applied.
    Matched,
    /// It exists only once the rule is applied.
    Created,
    /// What `let` names, or a parameter that is not a node. Patterns cannot mention it.
    Value,
}

#[derive(Clone)]
pub struct Variable {
    /// An element that is written without a name gets one that code cannot spell.
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub role: Role,
    /// It is a node of a pattern, which does not write its type.
    pub is_untyped: bool,
    /// Shared by the copies that inner scopes have.
    is_used: Arc<AtomicBool>,
}

impl Variable {
    pub fn is_named(&self) -> bool {
        !self.name.starts_with('#')
    }

    /// Whether it is written `(Type)`, where `(:Type)` was probably meant.
    pub fn is_named_like_a_type(&self, metamodel: &Metamodel) -> bool {
        self.is_untyped && metamodel.node_types.contains_key(self.name.as_str())
    }

    /// Whether anything refers to it after its declaration.
    pub fn is_used(&self) -> bool {
        self.is_used.load(Ordering::Relaxed)
    }

    pub fn note_use(&self) {
        self.is_used.store(true, Ordering::Relaxed);
    }
}

/// A variable's index is its register.
#[derive(Clone)]
pub struct Context<'a> {
    pub metamodel: &'a Metamodel,
    globals: Scope<'a>,
    pub variables: Vec<Variable>,
    /// How many of the variables an outer pattern has already kept apart.
    pub(super) settled: usize,
}

impl<'a> Context<'a> {
    /// `globals` has the parameters and functions.
    pub fn new(metamodel: &'a Metamodel, globals: Scope<'a>) -> Self {
        Self { metamodel, globals, variables: Vec::new(), settled: 0 }
    }

    /// The variable of this name. For a retyped node it is what the node becomes.
    pub fn find(&self, name: &str) -> Option<Register> {
        self.noted(self.variables.iter().rposition(|variable| variable.name == name))
    }

    /// As [`Context::find`], but a retyped node is what it was matched as.
    pub fn find_matched(&self, name: &str) -> Option<Register> {
        self.noted(self.variables.iter().position(|variable| variable.name == name))
    }

    fn noted(&self, index: Option<usize>) -> Option<Register> {
        index.inspect(|&index| self.variables[index].note_use()).map(|index| Register(index as u8))
    }

    /// The node or edge that a YAML value names.
    pub fn read_variable(&self, node: Node<'_>) -> Result<Register> {
        self.element(node.text("a variable")?, &node.span())
    }

    /// The node or edge of this name.
    pub fn element(&self, name: &str, span: &Span) -> Result<Register> {
        match self.find_matched(name) {
            Some(register) if self.variables[register.index()].role == Role::Value => Err(span
                .error(format!("`{name}` is a value, not a node or an edge of a pattern"))
                .with_hint("only code can use it")),
            Some(register) => Ok(register),
            None => {
                let named = self.variables.iter().filter(|variable| variable.is_named());
                let error = span.error(format!("unknown variable `{name}`"));
                Err(error.suggesting(name, named.map(|variable| &variable.name)))
            }
        }
    }

    /// The name that a key gives, which no variable may have yet.
    pub fn new_name<'n>(&self, key: Node<'n>) -> Result<&'n str> {
        match key.name()? {
            name if self.find(name).is_some() => {
                Err(key.error(format!("`{name}` is already a variable")).with_hint("choose another name"))
            }
            name => Ok(name),
        }
    }

    pub fn declare(&mut self, name: Option<&str>, ty: Type, span: &Span, role: Role) -> Result<Register> {
        let register = u8::try_from(self.variables.len()).map_err(|_| {
            span.error("a rule has at most 256 nodes, edges and values")
                .with_hint("split it, and join the parts in a program")
        })?;
        let name = name.map_or_else(|| format!("#{register}"), Into::into);
        let (span, is_used) = (span.clone(), Arc::default());
        self.variables.push(Variable { name, ty, span, role, is_untyped: false, is_used });
        Ok(Register(register))
    }

    /// The names for code. Created variables are among them only for code that runs after `create`.
    pub(super) fn scope(&self, with_created: bool) -> Scope<'a> {
        let mut scope = self.globals.clone();
        for (register, Variable { name, ty, role, .. }) in (0..=u8::MAX).map(Register).zip(&self.variables) {
            match role {
                Role::Created if !with_created => {}
                Role::Value => scope.bind(name, Binding::Value(register, *ty)),
                _ => scope.bind(name, Binding::Element(register, *ty)),
            }
        }
        scope
    }

    /// Gives its types to code over the matched variables.
    pub fn lower(&self, ast: &Ast, wanted: Option<Type>, effects: Effects) -> Result<Expr> {
        self.lower_in(self.scope(false), ast, wanted, effects)
    }

    fn lower_in(&self, scope: Scope<'_>, ast: &Ast, wanted: Option<Type>, effects: Effects) -> Result<Expr> {
        scope.lower(ast, wanted, effects).inspect(|expr| self.note_uses(expr)).map_err(|mut error| {
            // Rules that do not load get no warnings, and this slip may be why they do not.
            let slips = self.variables.iter().filter(|it| it.is_named_like_a_type(self.metamodel));
            error.notes.extend(slips.map(|Variable { name, .. }| {
                format!("`({name})` is a variable of that name; `(x:{name})` is a node of that type")
            }));
            error
        })
    }

    /// As [`Context::lower`], for code that also sees the created variables.
    pub fn lower_after_creation(&self, ast: &Ast, wanted: Option<Type>, effects: Effects) -> Result<Expr> {
        let expr = self.lower_in(self.scope(true), ast, wanted, effects)?;
        self.refuse_retyped(&expr).map(|()| expr)
    }

    /// A retyped node takes its place in the graph only after `do`, so code that looks for it there
    /// would get a wrong answer.
    fn refuse_retyped(&self, expr: &Expr) -> Result<()> {
        use GraphFunction::{Degree, Neighbour, Neighbours};
        let children = expr.children();
        let what = match expr.kind {
            Kind::Graph(Degree(..) | Neighbour(_) | Neighbours(..), _) => Some("follow its edges"),
            Kind::Compare(..) | Kind::Builtin(..) => Some("compare it"),
            _ => None,
        };
        for child in children {
            if let (Some(what), Kind::Node(register)) = (what, &child.kind)
                && let name = &self.variables[register.index()].name
                && self.find_matched(name) != Some(*register)
            {
                let error = expr.span.error(format!("`{name}` is being retyped, so this code cannot {what}"));
                return Err(error.with_hint("compute the value in `let`, which sees the node as it was"));
            }
            self.refuse_retyped(child)?;
        }
        Ok(())
    }

    fn note_uses(&self, expr: &Expr) {
        expr.registers().iter().for_each(|register| self.variables[register.index()].note_use());
    }

    /// Reads an expression over the matched variables that changes nothing.
    pub fn read_expression(&self, node: Node<'_>, wanted: Option<Type>) -> Result<Expr> {
        self.lower(&parse_expression(&node.snippet("an expression")?)?, wanted, Effects::NONE)
    }

    /// Reads text with `${expression}` in it.
    pub fn read_template(&self, node: Node<'_>) -> Result<Expr> {
        self.lower(&parse_template(&node.snippet("text")?)?, Some(Type::Str), Effects::NONE)
    }

    /// `{attribute: value}` on a matched element, as a condition. That is no use of its variable.
    pub(super) fn equality(
        &self,
        holder: Register,
        attribute: &str,
        span: &Span,
        value: Ast,
    ) -> Result<Expr> {
        let variable = &self.variables[holder.index()];
        let ast = Ast::attribute_equals(&variable.name, attribute, span, value);
        let equality = self.scope(false).lower(&ast, Some(Type::Bool), Effects::NONE)?;
        let mut used = equality.registers();
        used.iter().position(|&register| register == holder).map(|first| used.remove(first));
        used.iter().for_each(|register| self.variables[register.index()].note_use());
        Ok(equality)
    }
}
