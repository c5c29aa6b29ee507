//! What `create` and `retype` add to the graph.

use super::Births;
use crate::expr::{Effects, Evaluator, Expr, Formula, Operand, Outcome, Printed, Sites, parse_expression};
use crate::ids::{AttributeId, Direction, EdgeTypeId, NodeTypeId, Register, TypeSet};
use crate::metamodel::Attribute;
use crate::pattern::syntax::{self, Word, Written};
use crate::pattern::{Context, Role};
use crate::text::yaml::{Fields, Node};
use crate::text::{Result, Span};
use crate::value::{Type, Value};

pub type PrintedChange = fn(&mut Evaluator, &mut Births, &Sites) -> Outcome<()>;

#[derive(Default)]
pub struct Creation {
    pub(crate) printed: Printed<PrintedChange>,
    pub nodes: Vec<NewNode>,
    pub edges: Vec<NewEdge>,
    pub retypings: Vec<Retyping>,
}

/// A node of the new type stands in for the old one during the step, and then takes its place.
pub struct Retyping {
    pub span: Span,
    pub old: Register,
    pub new: NewNode,
    /// The initial values that it gives, in the order of their slots.
    pub given: Vec<(u16, Formula<Value>)>,
    /// For each type that the old node may have, its attributes that the new type has too.
    pub carried: Vec<(NodeTypeId, [AttributeId; 2])>,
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

impl Creation {
    /// Reads `retype` and `create`, and declares their variables.
    pub(super) fn read(fields: Fields<'_>, context: &mut Context<'_>) -> Result<Self> {
        let mut creation = Self::default();
        if let Some(node) = fields.get("retype") {
            let written = syntax::parse(&node.snippet("a pattern")?)?;
            if let Some((edge, _)) = written.edges.first() {
                return Err(edge
                    .span
                    .error("only nodes can be retyped")
                    .with_hint("delete the edge, and create another"));
            }
            written.nodes.iter().try_for_each(|node| creation.retype(node, context))?;
        }
        fields.get("create").map_or(Ok(()), |node| creation.create(node, context))?;
        Ok(creation)
    }

    fn retype(&mut self, node: &Written, context: &mut Context<'_>) -> Result<()> {
        let (Some(variable), Some(label)) = (&node.variable, node.labels.first()) else {
            let error = node.span.error("this needs a matched variable and its new type");
            return Err(error.with_hint("write `(variable:Type)`"));
        };
        let (metamodel, old) = (context.metamodel, context.element(&variable.text, &variable.span)?);
        let types = match context.variables[old.index()].ty {
            _ if context.find(&variable.text) != Some(old) => {
                return Err(variable
                    .span
                    .error(format!("`{}` is retyped twice", variable.text))
                    .with_hint("keep one"));
            }
            Type::Node(types) if context.variables[old.index()].role == Role::Matched => types,
            _ => {
                let error = variable.span.error(format!("`{}` is not a matched node", variable.text));
                return Err(error.with_hint("only those can be retyped"));
            }
        };
        let (new, mut carried) = (NewNode::read(node, label, Some(types), context)?, Vec::new());
        for (name, &to) in &metamodel[new.ty].attributes {
            let is_given = new.values.iter().any(|(slot, _)| *slot == metamodel[to].slot);
            let sources = types.iter().filter_map(|ty| Some((ty, *metamodel[ty].attributes.get(name)?)));
            for (ty, from) in sources.filter(|_| !is_given) {
                if metamodel[from].ty != metamodel[to].ty {
                    let (was, is) = (metamodel[from].ty.describe(), metamodel[to].ty.describe());
                    let error = label
                        .span
                        .error(format!("`{name}` is {was} in {}, but {is} here", metamodel[ty].name));
                    return Err(error.with_hint(format!("give it its value with `{{{name}: ...}}`")));
                }
                carried.push((ty, [from, to]));
            }
        }
        let mut given: Vec<_> =
            new.values.iter().map(|(slot, value)| (*slot, Formula::new(value.clone()))).collect();
        given.sort_by_key(|(slot, _)| *slot);
        self.retypings.push(Retyping { span: node.span.clone(), old, new, given, carried });
        Ok(())
    }

    fn create(&mut self, node: Node<'_>, context: &mut Context<'_>) -> Result<()> {
        let written = syntax::parse(&node.snippet("a pattern")?)?;
        // A node may be mentioned before the place that gives its type.
        let mut registers = vec![Register(0); written.nodes.len()];
        for has_type in [true, false] {
            for (register, node) in registers
                .iter_mut()
                .zip(&written.nodes)
                .filter(|(_, node)| node.labels.is_empty() != has_type)
            {
                *register = self.node(node, context)?;
            }
        }
        for (edge, ends) in &written.edges {
            self.edge(edge, ends.map(|end| registers[end]), context)?;
        }
        Ok(())
    }

    fn node(&mut self, node: &Written, context: &mut Context<'_>) -> Result<Register> {
        let name = node.variable.as_ref().map(|word| word.text.as_str());
        let label = match (name.and_then(|name| context.find(name)), node.labels.first()) {
            (None, Some(label)) => label,
            (Some(register), None) if node.values.is_empty() => {
                return context.element(name.unwrap_or(""), &node.span).map(|_| register);
            }
            (Some(_), _) => {
                let hint =
                    "write only its name here, set its attributes in `do`, and change its type with `retype`";
                return Err(node
                    .span
                    .error(format!("`{}` exists already", node.span.text()))
                    .with_hint(hint));
            }
            (None, None) => {
                let hint = match name.unwrap_or("") {
                    name if context.metamodel.node_types.contains_key(name) => {
                        format!("did you mean `(:{name})`?")
                    }
                    name => format!("match it first, or write `({name}:Type)` to create it"),
                };
                return Err(node.span.error("this node is not matched, and has no type").with_hint(hint));
            }
        };
        self.nodes.push(NewNode::read(node, label, None, context)?);
        Ok(self.nodes[self.nodes.len() - 1].register)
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
        let values = initial_values(edge, Type::Edge(ty), None, context)?;
        let register = context.declare(name, Type::Edge(ty), &edge.span, Role::Created)?;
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

impl NewNode {
    /// `was` has the types of the node that it stands in for, if it does.
    fn read(node: &Written, label: &Word, was: Option<TypeSet>, context: &mut Context<'_>) -> Result<Self> {
        let (metamodel, name) = (context.metamodel, node.variable.as_ref().map(|word| word.text.as_str()));
        let ty = metamodel.node_type(&label.text).map_err(|error| error.at(&label.span))?;
        if metamodel[ty].is_abstract {
            let subtypes = metamodel[ty].concrete.iter().map(|ty| &metamodel[ty].name);
            return Err(label
                .span
                .error(format!("`{}` is abstract, so it cannot be created", label.text))
                .suggesting("", subtypes));
        }
        let exactly = Type::Node([ty].into_iter().collect());
        let values = initial_values(node, exactly, was, context)?;
        let register = context.declare(name, exactly, &node.span, Role::Created)?;
        Ok(Self { register, ty, row: row(&metamodel[ty].defaults, &values), values })
    }
}

fn row(defaults: &[Value], given: &[(u16, Expr)]) -> Vec<Operand<Value>> {
    let mut row: Vec<_> = defaults.iter().cloned().map(Operand::constant).collect();
    given.iter().for_each(|(slot, value)| row[usize::from(*slot)] = Operand::new(value));
    row
}

fn initial_values(
    written: &Written,
    owner: Type,
    was: Option<TypeSet>,
    context: &Context<'_>,
) -> Result<Vec<(u16, Expr)>> {
    let mut values: Vec<(u16, Expr)> = Vec::new();
    for (name, code) in &written.values {
        let attribute = &context.metamodel
            [context.metamodel.attribute(owner, &name.text).map_err(|error| error.at(&name.span))?];
        if values.iter().any(|(slot, _)| *slot == attribute.slot) {
            return Err(name.span.error(format!("`{}` is given twice", name.text)));
        }
        values.push((
            attribute.slot,
            context.lower(&parse_expression(code)?, Some(attribute.ty), Effects::DRAW)?,
        ));
    }
    let attributes = match owner {
        Type::Edge(edge) => vec![&context.metamodel[edge].attributes],
        Type::Node(types) => types.iter().map(|ty| &context.metamodel[ty].attributes).collect(),
        _ => Vec::new(),
    };
    let mut attributes =
        attributes.into_iter().flat_map(|table| table.values()).map(|&id| &context.metamodel[id]);
    let is_carried = |name| {
        was.is_some_and(|was| was.iter().all(|ty| context.metamodel[ty].attributes.contains_key(name)))
    };
    match attributes.find(|&attribute| {
        attribute.required
            && !is_carried(&attribute.name)
            && values.iter().all(|(slot, _)| *slot != attribute.slot)
    }) {
        Some(Attribute { name, .. }) => Err(written
            .span
            .error(format!("`{name}` is required"))
            .with_hint(format!("add `{{{name}: ...}}`"))),
        None => Ok(values),
    }
}
