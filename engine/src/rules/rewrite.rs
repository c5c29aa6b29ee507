//! One rule, or one `each` inside a rule, and how it is read.

use crate::expr::{Effects, Expr, Operand, Thunk, compile_statements, parse_expression};
use crate::ids::{Direction, EdgeTypeId, NodeTypeId, Register};
use crate::metamodel::Attribute;
use crate::pattern::syntax::{self, Written};
use crate::pattern::{Context, PATTERN_KEYS, Plan};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{Type, Value};

const ACTION_KEYS: [&str; 6] = ["doc", "component", "create", "delete", "do", "each"];

pub struct Rewrite {
    pub plan: Plan,
    /// The node or name that it acts for: that stream is drawn from, and errors name it.
    pub component: Option<Expr>,
    pub creation: Creation,
    /// The `do` block.
    pub action: Option<Thunk<()>>,
    pub deleted_edges: Vec<Register>,
    pub deleted_nodes: Vec<Register>,
    pub each: Vec<Rewrite>,
    /// How many registers it and the rules around it use.
    pub width: usize,
    /// A match that would leave an edge dangling, or both keep and delete an element, does not apply.
    pub is_dpo: bool,
}

#[derive(Default)]
pub struct Creation {
    pub nodes: Vec<NewNode>,
    pub edges: Vec<NewEdge>,
}

pub struct NewNode {
    pub register: Register,
    pub ty: NodeTypeId,
    /// By slot.
    pub values: Vec<(u16, Expr)>,
    /// The value of every slot, given or not.
    pub row: Vec<Operand<Value>>,
}

pub struct NewEdge {
    pub register: Register,
    pub ty: EdgeTypeId,
    pub ends: [Register; 2],
    pub is_unique: bool,
    /// By slot.
    pub values: Vec<(u16, Expr)>,
    /// The value of every slot, given or not.
    pub row: Vec<Operand<Value>>,
}

impl Rewrite {
    pub(super) fn read(node: Node<'_>, context: Context<'_>) -> Result<Self, Diagnostics> {
        let fields = node.fields("a rule", &[&PATTERN_KEYS[..], &ACTION_KEYS, &["semantics"]].concat())?;
        let is_dpo = fields
            .get("semantics")
            .map_or(Ok(false), |word| word.choice(&[("spo", false), ("dpo", true)]))?;
        Ok(Self { is_dpo, ..Self::read_fields(fields, context, None)? })
    }

    fn read_fields(
        fields: Fields<'_>,
        mut context: Context<'_>,
        outer_component: Option<&Expr>,
    ) -> Result<Self, Diagnostics> {
        let mut errors = Diagnostics::default();
        let plan = Plan::new(context.read_pattern(fields)?, context.metamodel);
        let component = fields.get("component").and_then(|node| errors.keep(read_component(node, &context)));
        let component = component.or_else(|| outer_component.cloned());
        let (mut deleted_nodes, mut deleted_edges) = (Vec::new(), Vec::new());
        for register in fields.items("delete").filter_map(|name| errors.keep(context.read_variable(name))) {
            let is_node = matches!(context.variables[register.index()].ty, Type::Node(_));
            if is_node { &mut deleted_nodes } else { &mut deleted_edges }.push(register);
        }
        let Some(creation) = errors.keep(
            fields.get("create").map_or(Ok(Creation::default()), |node| Creation::read(node, &mut context)),
        ) else {
            return Err(errors);
        };
        let lower = |node: Node<'_>| {
            context.scope(true).lower(
                &parse_expression(&node.snippet("statements")?)?,
                Some(Type::Unit),
                Effects::ALL,
            )
        };
        let action =
            fields.get("do").and_then(|node| errors.keep(lower(node))).map(|code| compile_statements(&code));
        let nested = |node: Node<'_>| {
            let fields = node.fields("an `each`", &[PATTERN_KEYS, ACTION_KEYS].concat())?;
            Self::read_fields(fields, context.clone(), component.as_ref())
        };
        let each = fields.items("each").filter_map(|node| errors.keep(nested(node))).collect();
        errors.finish()?;
        let width = context.variables.len();
        Ok(Self {
            plan,
            component,
            creation,
            action,
            deleted_edges,
            deleted_nodes,
            each,
            width,
            is_dpo: false,
        })
    }
}

fn read_component(node: Node<'_>, context: &Context<'_>) -> Result<Expr> {
    match context.read_expression(node, None)? {
        expr @ Expr { ty: Type::Node(_) | Type::Str, .. } => Ok(expr),
        other => Err(node.error(format!("a component is a node or a string, not {}", other.ty.describe()))),
    }
}

impl Creation {
    fn read(node: Node<'_>, context: &mut Context<'_>) -> Result<Self> {
        let (written, mut creation) = (syntax::parse(&node.snippet("a pattern")?)?, Self::default());
        // A node may be mentioned before the place that gives its type.
        let mut registers = vec![Register(0); written.nodes.len()];
        for has_type in [true, false] {
            for (register, node) in registers
                .iter_mut()
                .zip(&written.nodes)
                .filter(|(_, node)| node.labels.is_empty() != has_type)
            {
                *register = creation.node(node, context)?;
            }
        }
        for (edge, ends) in &written.edges {
            creation.edge(edge, ends.map(|end| registers[end]), context)?;
        }
        Ok(creation)
    }

    fn node(&mut self, node: &Written, context: &mut Context<'_>) -> Result<Register> {
        let (metamodel, name) = (context.metamodel, node.variable.as_ref().map(|word| word.text.as_str()));
        let label = match (name.and_then(|name| context.find(name)), node.labels.first()) {
            (None, Some(label)) => label,
            (Some(register), None) if node.values.is_empty() => return Ok(register),
            (Some(_), _) => {
                let hint = "write only its name here, and set its attributes in `do`";
                return Err(node
                    .span
                    .error(format!("`{}` exists already", node.span.text()))
                    .with_hint(hint));
            }
            (None, None) => {
                let hint = format!("match it first, or write `({}:Type)` to create it", name.unwrap_or(""));
                return Err(node.span.error("this node is not matched, and has no type").with_hint(hint));
            }
        };
        let ty = metamodel.node_type(&label.text).map_err(|error| error.at(&label.span))?;
        if metamodel[ty].is_abstract {
            let subtypes = metamodel[ty].concrete.iter().map(|ty| &metamodel[ty].name);
            return Err(label
                .span
                .error(format!("`{}` is abstract, so it cannot be created", label.text))
                .suggesting("", subtypes));
        }
        let exactly = Type::Node([ty].into_iter().collect());
        let values = initial_values(node, exactly, context)?;
        let register = context.declare(name, exactly, &node.span, true)?;
        self.nodes.push(NewNode { register, ty, row: row(&metamodel[ty].defaults, &values), values });
        Ok(register)
    }

    fn edge(&mut self, edge: &Written, ends: [Register; 2], context: &mut Context<'_>) -> Result<()> {
        let (metamodel, name) = (context.metamodel, edge.variable.as_ref().map(|word| word.text.as_str()));
        let [Type::Node(source), Type::Node(target)] = ends.map(|end| context.variables[end.index()].ty)
        else {
            return Err(edge.span.error("an edge joins two nodes, and one of these is an edge"));
        };
        if edge.is_path() {
            return Err(edge
                .span
                .error("a new edge needs exactly one kind")
                .with_hint("write it as `-[:kind]->`"));
        }
        if let Some(name) = name.filter(|name| context.find(name).is_some()) {
            return Err(edge
                .span
                .error(format!("`{name}` exists already"))
                .with_hint("a matched edge stays unless `delete` names it"));
        }
        let label = &edge.labels[0];
        let available =
            metamodel.edge_type_ids().filter(|&ty| source.is_subset(metamodel.end_types(ty, Direction::Out)));
        let Some(ty) = available.clone().find(|&ty| metamodel[ty].name == label.text) else {
            let error =
                label.span.error(format!("{} has no edge `{}`", metamodel.describe(source), label.text));
            return Err(error.suggesting(&label.text, available.map(|ty| &metamodel[ty].name)));
        };
        if !target.is_subset(metamodel.end_types(ty, Direction::In)) {
            let (wanted, found) = (&metamodel[metamodel[ty].ends[1]].name, metamodel.describe(target));
            let error = label.span.error(format!("`{}` leads to {wanted}, not to {found}", label.text));
            return Err(error.with_hint(format!("match the target as `{wanted}`")));
        }
        let values = initial_values(edge, Type::Edge(ty), context)?;
        let register = context.declare(name, Type::Edge(ty), &edge.span, true)?;
        self.edges.push(NewEdge {
            register,
            ty,
            ends,
            is_unique: metamodel[ty].unique,
            row: row(&metamodel[ty].defaults, &values),
            values,
        });
        Ok(())
    }
}

fn row(defaults: &[Value], given: &[(u16, Expr)]) -> Vec<Operand<Value>> {
    let mut row: Vec<_> = defaults.iter().cloned().map(Operand::constant).collect();
    given.iter().for_each(|(slot, value)| row[usize::from(*slot)] = Operand::new(value));
    row
}

fn initial_values(written: &Written, owner: Type, context: &Context<'_>) -> Result<Vec<(u16, Expr)>> {
    let mut values: Vec<(u16, Expr)> = Vec::new();
    for (name, code) in &written.values {
        let attribute = &context.metamodel
            [context.metamodel.attribute(owner, &name.text).map_err(|error| error.at(&name.span))?];
        if values.iter().any(|(slot, _)| *slot == attribute.slot) {
            return Err(name.span.error(format!("`{}` is given twice", name.text)));
        }
        values.push((
            attribute.slot,
            context.scope(false).lower(&parse_expression(code)?, Some(attribute.ty), Effects::DRAW)?,
        ));
    }
    let attributes = match owner {
        Type::Edge(edge) => vec![&context.metamodel[edge].attributes],
        Type::Node(types) => types.iter().map(|ty| &context.metamodel[ty].attributes).collect(),
        _ => Vec::new(),
    };
    let mut attributes =
        attributes.into_iter().flat_map(|table| table.values()).map(|&id| &context.metamodel[id]);
    match attributes
        .find(|attribute| attribute.required && values.iter().all(|(slot, _)| *slot != attribute.slot))
    {
        Some(Attribute { name, .. }) => Err(written
            .span
            .error(format!("`{name}` is required"))
            .with_hint(format!("add `{{{name}: ...}}`"))),
        None => Ok(values),
    }
}
