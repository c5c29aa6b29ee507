//! What rules can change, and what they can see beside types, attributes and edges.

use super::turns::Turn;
use fixedbitset::FixedBitSet;
use graphwright_engine::expr::{Expr, Function, GraphFunction, Kind, Root, Sequence};
use graphwright_engine::ids::{Direction, EdgeTypeId, NodeTypeId, Register};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{Order, Pattern};
use graphwright_engine::rules::{Arguments, Rewrite};
use graphwright_engine::text::Span;
use graphwright_engine::value::{Access, Type};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Each set may hold too much, and never too little.
#[derive(Default)]
pub struct Effects {
    /// Attributes that code may look at, and those that may get another value.
    pub read: FixedBitSet,
    pub written: FixedBitSet,
    /// Node types that may get more nodes.
    pub created: FixedBitSet,
    /// Node types whose nodes may be deleted, merged or retyped.
    pub unstable: FixedBitSet,
    /// Edge types that a rule creates or deletes by name.
    pub rewired: FixedBitSet,
    /// Node types whose ids code may see, and those whose ranks it may.
    pub named: FixedBitSet,
    pub ranked: FixedBitSet,
    /// Edge types whose order code may see: at their sources, and at their targets.
    pub ordered: [FixedBitSet; 2],
    pub merges: bool,
    /// A rule draws from the stream that `any` draws from.
    pub draws_without_component: bool,
    /// Each `id(node)`, with the type of the node.
    ids: Vec<(Span, Type)>,
    /// What a node may be before a retyping, and what it is after.
    retypings: Vec<(Type, NodeTypeId)>,
    functions: FxHashSet<*const Function>,
}

fn add_types(set: &mut FixedBitSet, ty: Type) {
    if let Type::Node(types) = ty {
        types.iter().for_each(|ty| set.grow_and_insert(ty.index()));
    }
}

impl Effects {
    pub fn add_rule(&mut self, rule: &Rewrite) {
        for part in rule.all() {
            let (creation, variables) = (&part.creation, &part.variables);
            let ty = |register: &Register| variables[register.index()].ty;
            let retyped = creation.retypings.iter().map(|retyping| &retyping.old);
            for register in part.deleted_nodes.iter().chain(part.merges.iter().flatten()).chain(retyped) {
                add_types(&mut self.unstable, ty(register));
            }
            self.merges |= !part.merges.is_empty();
            self.draws_without_component |=
                rule.component.is_none() && part.component.is_none() && draws_in(part);
            self.unstable.extend(creation.retypings.iter().map(|it| it.new.ty.index()));
            self.retypings.extend(creation.retypings.iter().map(|it| (ty(&it.old), it.new.ty)));
            for new in creation.nodes.iter().chain(creation.retypings.iter().map(|it| &it.new)) {
                self.created.grow_and_insert(new.ty.index());
                new.values.iter().for_each(|(_, value)| self.add_code(value));
            }
            for register in &part.deleted_edges {
                if let Type::Edge(edge) = ty(register) {
                    self.rewired.grow_and_insert(edge.index());
                }
            }
            for new in &creation.edges {
                self.rewired.grow_and_insert(new.ty.index());
                new.values.iter().for_each(|(_, value)| self.add_code(value));
            }
            self.add_pattern(&part.plan.pattern);
            let shuffles = !std::ptr::eq(part, rule) && matches!(part.plan.pattern.order, Order::Random);
            part.action.iter().for_each(|action| self.add_code(action));
            part.results.iter().for_each(|result| self.add_code(result));
            // The name of a component chooses its stream.
            if let Some(component) = part.component.as_ref().filter(|_| shuffles || draws_in(part)) {
                add_types(&mut self.named, component.ty);
                self.add_code(component);
            }
        }
    }

    pub fn add_arguments(&mut self, arguments: &Arguments) {
        arguments.values.iter().for_each(|(value, _)| self.add_code(value));
    }

    pub fn add_pattern(&mut self, pattern: &Pattern) {
        pattern.filters.iter().for_each(|filter| self.add_code(filter));
        pattern.order_keys().for_each(|key| self.add_code(key));
        for named in &pattern.values {
            self.add_code(&named.value);
            named.aggregate.iter().flat_map(|it| &it.otherwise).for_each(|value| self.add_code(value));
        }
        pattern.inner().for_each(|inner| self.add_pattern(inner));
    }

    /// A node keeps its id and its rank when it is retyped, so they count before that too.
    pub fn finish(&mut self) {
        for _ in 0..self.retypings.len() {
            for &(old, new) in &self.retypings {
                for seen in [&mut self.named, &mut self.ranked] {
                    if seen.contains(new.index()) {
                        add_types(seen, old);
                    }
                }
            }
        }
    }

    /// Where code asks for the id of a node that a rule may have made, which a state does not keep.
    pub fn use_of_fresh_id(&self, metamodel: &Metamodel) -> Option<&Span> {
        let has_alias = |ty: NodeTypeId| metamodel[ty].attributes.values().any(|&id| metamodel[id].alias);
        let is_fresh = |ty: Type| matches!(ty, Type::Node(types) if types.iter().any(|ty| self.created.contains(ty.index()) && !has_alias(ty)));
        self.ids.iter().find(|(_, ty)| is_fresh(*ty)).map(|(span, _)| span)
    }

    fn keep_order(&mut self, edge: EdgeTypeId, direction: Direction) {
        self.ordered[usize::from(direction == Direction::In)].grow_and_insert(edge.index());
    }

    fn add_code(&mut self, code: &Expr) {
        use GraphFunction as F;
        let mut inside = code.children();
        match &code.kind {
            // What goes into a trace or an error leaves no mark on the state.
            Kind::Graph(F::Trace | F::Fail { .. }, _) => return,
            Kind::Graph(F::Id | F::Alias, node) => {
                add_types(&mut self.named, node[0].ty);
                self.ids.push((code.span.clone(), node[0].ty));
            }
            Kind::Graph(F::Host(_), arguments) => {
                arguments.iter().for_each(|argument| add_types(&mut self.named, argument.ty))
            }
            Kind::Graph(F::Rank, node) => add_types(&mut self.ranked, node[0].ty),
            Kind::Graph(F::Position, edge) => {
                if let Type::Edge(edge) = edge[0].ty {
                    self.keep_order(edge, Direction::Out);
                }
            }
            Kind::Graph(F::Neighbours(edge, direction), _) => self.keep_order(*edge, *direction),
            // Rules can make more than the one edge that is allowed, and then the first counts.
            Kind::Graph(F::Neighbour(edge), _) => self.keep_order(*edge, Direction::Out),
            Kind::Attribute(attribute) => self.read.grow_and_insert(attribute.id.index()),
            Kind::Builtin(builtin, arguments) if ["len", "is_empty", "contains"].contains(&builtin.name) => {
                inside = arguments.iter().flat_map(as_bag).collect();
            }
            Kind::For(_, sequence, body) => {
                if let Sequence::List(list) = &**sequence
                    && Turn::of([&**body]).commutes()
                {
                    inside = as_bag(list).into_iter().chain([&**body]).collect();
                }
            }
            Kind::Assign(place, _) | Kind::Mutate(_, place, _) => {
                if let Root::Attribute(attribute) = place.root {
                    self.written.grow_and_insert(attribute.id.index());
                }
            }
            Kind::Run(call) => {
                for (record, (_, access)) in call.records.iter().zip(&call.signature.scope) {
                    if let (Kind::Attribute(attribute), Access::Write) = (&record.kind, access) {
                        self.written.grow_and_insert(attribute.id.index());
                    }
                }
            }
            Kind::Call(function, _) if self.functions.insert(Arc::as_ptr(function)) => {
                inside.push(&function.routine().body)
            }
            _ => {}
        }
        inside.into_iter().for_each(|inner| self.add_code(inner));
    }
}

/// What is left to look at in a list whose order is not asked for.
fn as_bag(list: &Expr) -> Vec<&Expr> {
    match &list.kind {
        Kind::Graph(GraphFunction::Neighbours(..), node) => node.iter().collect(),
        _ => vec![list],
    }
}

fn draws_in(part: &Rewrite) -> bool {
    Turn::of(part.changing_code()).draw.is_some()
}
