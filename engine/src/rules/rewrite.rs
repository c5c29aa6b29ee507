//! One rule, one `each` inside a rule or the repair of a check, and how it is read.

use super::creation::{Creation, PrintedChange};
use crate::expr::{Effects, Expr, Formula, Printed, parse_expression};
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::pattern::{Anchored, Context, Deleting, PATTERN_KEYS, Plan, Role, Searches, Variable};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{Type, Value};
use std::sync::OnceLock;

const ACTION_KEYS: [&str; 8] = ["doc", "component", "create", "retype", "merge", "delete", "do", "each"];

/// The keys of an `each`, and of a repair.
pub fn rewrite_keys() -> Vec<&'static str> {
    [&PATTERN_KEYS[..], &ACTION_KEYS].concat()
}

pub struct Rewrite {
    pub plan: Plan,
    /// The node or name that it acts for: that stream is drawn from, and errors name it.
    pub component: Option<Formula<Value>>,
    pub creation: Creation,
    /// The `do` block.
    pub action: Option<Formula<()>>,
    /// In each group, the first node takes over the edges of the others.
    pub merges: Vec<Vec<Register>>,
    pub deleted_edges: Vec<Register>,
    pub deleted_nodes: Vec<Register>,
    pub each: Vec<Rewrite>,
    /// What a rule returns.
    pub results: Vec<Formula<Value>>,
    /// By register: those of the rules around it, its own, and those that it creates.
    pub variables: Vec<Variable>,
    /// How many registers it and the rules around it use.
    pub width: usize,
    /// Which of those hold values.
    pub value_registers: Vec<Register>,
    /// A match that would leave an edge dangling, or both keep and delete an element, does not apply.
    pub is_dpo: bool,
    /// It only creates, runs `do` and deletes, at one match.
    pub is_simple: bool,
    /// All that a simple one does.
    pub(crate) printed: Printed<PrintedChange>,
    anchored: OnceLock<Anchored>,
}

impl Rewrite {
    /// Reads the keys of `fields` that are among [`rewrite_keys`], `semantics` and `returns`.
    pub(super) fn read(fields: Fields<'_>, context: Context<'_>) -> Result<Self, Diagnostics> {
        let mut rewrite = Self::read_within(fields, context, None)?;
        if let Some(semantics) = fields.get("semantics") {
            rewrite.is_dpo = semantics.choice(&[("spo", false), ("dpo", true)])?;
            if rewrite.is_dpo && rewrite.all().iter().any(|part| part.restructures()) {
                let error = semantics.error("a double-pushout rule neither retypes nor merges");
                return Err(error
                    .with_hint("leave out `semantics`, and forbid the edges with `unless`")
                    .into());
            }
        }
        Ok(rewrite)
    }

    /// Itself and every `each` inside it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.each.iter().flat_map(Self::all)).collect()
    }

    /// The initial values that it gives, and its `do`.
    pub fn changing_code(&self) -> impl Iterator<Item = &Expr> {
        let creation = &self.creation;
        let nodes = creation.nodes.iter().chain(creation.retypings.iter().map(|it| &it.new));
        let values = nodes.map(|new| &new.values).chain(creation.edges.iter().map(|new| &new.values));
        values.flatten().map(|(_, value)| value).chain(self.action.as_deref())
    }

    /// Whether it retypes or merges.
    pub fn restructures(&self) -> bool {
        !self.merges.is_empty() || !self.creation.retypings.is_empty()
    }

    /// Whether its nodes and edges say which match is which. The item of a list is not among them.
    pub fn can_be_followed(&self) -> bool {
        !self.plan.pattern.values.iter().any(|value| value.is_item)
    }

    /// It is made when it is first needed, as most rules are never dear to search for.
    pub fn anchored(&self, metamodel: &Metamodel) -> &Anchored {
        self.anchored.get_or_init(|| {
            Anchored::new(&self.plan, self.is_dpo.then(|| self.deleting()).as_ref(), metamodel)
        })
    }

    fn deleting(&self) -> Deleting<'_> {
        let each = self.each.iter().map(Self::deleting).collect();
        Deleting { pattern: &self.plan.pattern, nodes: &self.deleted_nodes, each }
    }

    /// The searches with which a program that applies it once begins.
    pub fn searches_for_one(&self, metamodel: &Metamodel) -> &Searches {
        let anchored =
            (self.can_be_followed() && self.plan.may_spare_an_index()).then(|| self.anchored(metamodel));
        anchored.and_then(|it| it.unindexed.as_ref()).unwrap_or(&self.plan.searches)
    }

    fn read_within(
        fields: Fields<'_>,
        mut context: Context<'_>,
        outer_component: Option<&Expr>,
    ) -> Result<Self, Diagnostics> {
        let mut errors = Diagnostics::default();
        let plan = Plan::new(context.read_pattern(fields)?, context.metamodel);
        let component = fields.get("component").and_then(|node| errors.keep(read_component(node, &context)));
        let component = component.or_else(|| outer_component.cloned());
        let (matched, creation) =
            (context.variables.len(), errors.keep(Creation::read(fields, &mut context)));
        let (mut deleted_nodes, mut deleted_edges) = (Vec::new(), Vec::new());
        for register in
            fields.items("delete").filter_map(|name| errors.keep(read_deleted(name, &context, matched)))
        {
            let is_node = matches!(context.variables[register.index()].ty, Type::Node(_));
            if is_node { &mut deleted_nodes } else { &mut deleted_edges }.push(register);
        }
        let Some(creation) = creation else { return Err(errors) };
        let merges = fields.get("merge").and_then(|node| errors.keep(read_merges(node, &context)));
        let lower = |node: Node<'_>| {
            let code = parse_expression(&node.snippet("statements")?)?;
            context.lower_after_creation(&code, Some(Type::Unit), Effects::ALL)
        };
        let action = fields.get("do").and_then(|node| errors.keep(lower(node))).map(Formula::new);
        let nested = |node: Node<'_>| {
            Self::read_within(node.fields("an `each`", &rewrite_keys())?, context.clone(), component.as_ref())
        };
        let each = fields.items("each").filter_map(|node| errors.keep(nested(node))).collect();
        let results =
            fields.items("returns").filter_map(|node| errors.keep(read_result(node, &context))).collect();
        errors.finish()?;
        let registers = (0..=u8::MAX).map(Register).zip(&context.variables);
        let values = registers.filter(|(_, variable)| variable.role == Role::Value);
        let mut rewrite = Self {
            plan,
            component: component.map(Formula::new),
            creation,
            action,
            merges: merges.unwrap_or_default(),
            deleted_edges,
            deleted_nodes,
            each,
            results,
            width: context.variables.len(),
            variables: context.variables.clone(),
            value_registers: values.map(|(register, _)| register).collect(),
            is_dpo: false,
            is_simple: false,
            printed: Printed::default(),
            anchored: OnceLock::new(),
        };
        rewrite.is_simple = rewrite.each.is_empty() && rewrite.results.is_empty() && !rewrite.restructures();
        Ok(rewrite)
    }
}

fn read_component(node: Node<'_>, context: &Context<'_>) -> Result<Expr> {
    match context.read_expression(node, None)? {
        expr @ Expr { ty: Type::Node(_) | Type::Str, .. } => Ok(expr),
        other => Err(node.error(format!("a component is a node or a string, not {}", other.ty.describe()))),
    }
}

/// One of the variables before the register `created`.
fn read_deleted(node: Node<'_>, context: &Context<'_>, created: usize) -> Result<Register> {
    if node.text("a variable")?.contains(['(', '[']) {
        let error = node.error("`delete` takes variables, not a pattern");
        return Err(error.with_hint("name the edge in `match`, as in `-[e:kind]->`, and write `delete: [e]`"));
    }
    match context.read_variable(node)? {
        register if register.index() < created => Ok(register),
        register => Err(node
            .error(format!(
                "`{}` is created by this rule, so it cannot be deleted",
                context.variables[register.index()].name
            ))
            .with_hint("leave it out of both `create` and `delete`")),
    }
}

/// One group of nodes, or a list of groups.
fn read_merges(node: Node<'_>, context: &Context<'_>) -> Result<Vec<Vec<Register>>> {
    let member = |name: Node<'_>| match context.read_variable(name)? {
        register if matches!(context.variables[register.index()].ty, Type::Node(_)) => Ok(register),
        _ => Err(name.error("only nodes can be merged").with_hint("`delete` removes one of two edges")),
    };
    let group = |group: Node<'_>| match group.items().count() {
        2.. => group.items().map(member).collect(),
        _ => Err(group
            .error("a merge needs a list of two or more nodes")
            .with_hint("write `merge: [a, b]`: `a` stays, and takes over the edges of `b`")),
    };
    if node.items().any(Node::is_list) { node.items().map(group).collect() } else { Ok(vec![group(node)?]) }
}

fn read_result(node: Node<'_>, context: &Context<'_>) -> Result<Formula<Value>> {
    let code = parse_expression(&node.snippet("an expression")?)?;
    let result = context.lower_after_creation(&code, None, Effects::NONE)?;
    if !matches!(result.ty, Type::Node(_)) && result.ty.mentions(&|ty| ty.is_element() || ty == Type::Unit) {
        let error = node.error(format!("a rule cannot return {}", result.ty.describe()));
        return Err(error.with_hint("it can return single nodes, and data such as numbers and strings"));
    }
    Ok(Formula::new(result))
}
