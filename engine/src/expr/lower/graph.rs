//! The functions that only rules have: on nodes and edges, on held code and on unknown records.

use super::change::only_in_do;
use super::convert::printable;
use super::{Effects, Lowerer, after, literal};
use crate::expr::builtins::ADD_ITEM;
use crate::expr::syntax::Ast;
use crate::expr::{Expr, GraphFunction, HeldCall, Kind};
use crate::ids::{Direction, EdgeTypeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::text::{Result, Span};
use crate::value::{Access, Type, Value, intern};
use graphwright_runtime::report::counted;

/// Each with how it is called.
pub const GRAPH_FUNCTIONS: [(&str, &str); 24] = [
    ("id", "id(node)"),
    ("alias", "alias(node)"),
    ("type_of", "type_of(node)"),
    ("rank", "rank(node)"),
    ("position", "position(edge)"),
    ("source", "source(edge)"),
    ("target", "target(edge)"),
    ("outgoing", "outgoing(node, \"edge\")"),
    ("incoming", "incoming(node, \"edge\")"),
    (
        "trace",
        "trace(component, kind, name), trace(component, kind, name, value) or trace(component, kind, record)",
    ),
    ("fail", "fail(message), fail(place, message) or fail(place, message, hint)"),
    ("limit", "limit(message), limit(place, message) or limit(place, message, hint)"),
    ("run", "run(code, records..., arguments...)"),
    ("fill", "fill(record, values)"),
    ("misfit", "misfit(record, values)"),
    ("clash", "clash(record, values)"),
    ("field_names", "field_names(record)"),
    ("field_text", "field_text(record, name)"),
    ("is_blank", "is_blank(code)"),
    ("lists", "lists(names, types)"),
    ("items", "items(record, name)"),
    ("add_item", "add_item(record, name, item)"),
    ("trace_item", "trace_item(component, kind, name, item)"),
    ("type_text", "type_text(type)"),
];

impl<'a> Lowerer<'a> {
    pub(super) fn metamodel(&self, span: &Span) -> Result<&'a Metamodel> {
        self.scope.metamodel.ok_or_else(|| span.error("this code cannot reach the graph"))
    }

    /// `node.edge`: its targets, or the one target if the metamodel allows exactly one.
    pub(super) fn follow(&mut self, node: Expr, name: &str, span: &Span) -> Option<Expr> {
        let (metamodel, Type::Node(types)) = (self.scope.metamodel?, node.ty) else { return None };
        let edge = *edges_at(metamodel, types, name, Direction::Out)
            .first()
            .filter(|&&edge| types.is_subset(metamodel.end_types(edge, Direction::Out)))?;
        let (count, target) =
            (metamodel[edge].counts[0], Type::Node(metamodel.end_types(edge, Direction::In)));
        Some(match (count.min, count.max) {
            (1, Some(1)) => Expr::new(Kind::Graph(GraphFunction::Neighbour(edge), vec![node]), target, span),
            _ => Expr::new(
                Kind::Graph(GraphFunction::Neighbours(edge, Direction::Out), vec![node]),
                Type::list(target),
                span,
            ),
        })
    }

    pub(super) fn graph_function(&mut self, name: &str, written: &[Ast], span: &Span) -> Result<Expr> {
        use GraphFunction as F;
        use Type::{AnyRecord, Code, Edge, Node, Record};
        let (metamodel, effects) = (self.metamodel(span)?, self.effects);
        // Without a trace file its arguments are skipped, so they may not matter.
        self.effects = if name.starts_with("trace") { Effects::NONE } else { effects };
        let arguments = self.exprs(written);
        self.effects = effects;
        let mut arguments = arguments?;
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let (function, ty) = match (name, &types[..]) {
            _ if types.contains(&Type::Unknown) => return Ok(self.postponed(span)),
            ("id", [Node(_)]) => (F::Id, Type::Str),
            ("alias", [Node(_)]) => (F::Alias, Type::Str),
            ("type_of", [Node(_)]) => (F::TypeOf, Type::Str),
            ("rank", [Node(_)]) => (F::Rank, Type::Int),
            ("position", [Edge(_)]) => (F::Position, Type::Int),
            ("source", [Edge(edge)]) => {
                (F::End(Direction::In), Node(metamodel.end_types(*edge, Direction::Out)))
            }
            ("target", [Edge(edge)]) => {
                (F::End(Direction::Out), Node(metamodel.end_types(*edge, Direction::In)))
            }
            ("outgoing" | "incoming", [Node(types), Type::Str]) => {
                let direction = if name == "outgoing" { Direction::Out } else { Direction::In };
                let edge = named_edge(metamodel, *types, &arguments.remove(1), direction)?;
                (
                    F::Neighbours(edge, direction),
                    Type::list(Node(metamodel.end_types(edge, direction.reverse()))),
                )
            }
            ("trace_item", [_, _, _, AnyRecord]) => {
                let item = Kind::Graph(F::Unwrap, arguments.split_off(3));
                arguments.push(Expr::new(item, AnyRecord, span));
                return self.trace(arguments, span);
            }
            ("trace", [_, _, _] | [_, _, _, _]) => return self.trace(arguments, span),
            ("fail" | "limit", [message] | [_, message] | [_, message, Type::Str]) if message.is_text() => {
                if types.len() == 1 {
                    arguments.insert(0, literal(Value::Unit, span));
                }
                (F::Fail { is_limit: name == "limit" }, Type::Never)
            }
            ("run", [Code(_), ..]) => return self.held_call(arguments, span),
            ("fill", [ty @ (AnyRecord | Record(_)), AnyRecord | Record(_)]) => (F::Fill, *ty),
            ("misfit", [AnyRecord | Record(_), AnyRecord | Record(_)]) => (F::Misfit, Type::Str),
            ("clash", [AnyRecord | Record(_), AnyRecord | Record(_)]) => (F::Clash, Type::Str),
            ("field_names", [AnyRecord | Record(_)]) => (F::FieldNames, Type::list(Type::Str)),
            ("field_text", [AnyRecord | Record(_), Type::Str]) => (F::FieldText, Type::Str),
            ("is_blank", [Code(_)]) => (F::IsBlank, Type::Bool),
            ("lists", [Type::List(names), Type::List(types)]) if names.is_text() && **types == AnyRecord => {
                (F::Lists, AnyRecord)
            }
            ("items", [AnyRecord, Type::Str]) => (F::Items, Type::list(AnyRecord)),
            ("type_text", [AnyRecord]) => (F::TypeText, Type::Str),
            ("add_item", [AnyRecord, Type::Str, AnyRecord | Record(_)]) => {
                let mut setup = Vec::new();
                let (place, _) = self.place(arguments.remove(0), &mut setup)?;
                return Ok(after(
                    setup,
                    Expr::new(Kind::Mutate(&ADD_ITEM, Box::new(place), arguments), Type::Unit, span),
                ));
            }
            _ => {
                let usage =
                    GRAPH_FUNCTIONS.iter().find(|(other, _)| *other == name).map_or("", |(_, usage)| usage);
                let given: Vec<_> = types.iter().map(Type::to_string).collect();
                return Err(span
                    .error(format!("`{name}` does not take ({})", given.join(", ")))
                    .with_hint(format!("write {usage}")));
            }
        };
        Ok(Expr::new(Kind::Graph(function, arguments), ty, span))
    }

    /// Leaves the arguments as component, kind, name and perhaps value.
    fn trace(&mut self, mut arguments: Vec<Expr>, span: &Span) -> Result<Expr> {
        if !self.effects.change {
            return Err(only_in_do(span, "`trace` cannot be called"));
        }
        if let Type::Node(_) = arguments[0].ty {
            arguments[0] =
                Expr::new(Kind::Graph(GraphFunction::Alias, vec![arguments[0].clone()]), Type::Str, span);
        }
        if let [_, _, Expr { ty: Type::AnyRecord | Type::Record(_), .. }] = arguments[..] {
            arguments.insert(2, literal(Value::Str(intern("")), span));
        }
        let column = |(index, argument)| {
            if index < 3 {
                self.convert(argument, Type::Str)
            } else {
                printable(&argument).map(|()| argument)
            }
        };
        let arguments = arguments.into_iter().enumerate().map(column).collect::<Result<_>>()?;
        Ok(Expr::new(Kind::Graph(GraphFunction::Trace, arguments), Type::Unit, span))
    }

    fn held_call(&mut self, mut given: Vec<Expr>, span: &Span) -> Result<Expr> {
        let code = given.remove(0);
        let Type::Code(signature) = code.ty else { return Err(code.span.error("this is not code")) };
        let records = signature.scope.iter().map(|(name, _)| (name.as_str(), Type::AnyRecord));
        let template =
            (signature.result == Type::AnyRecord).then_some(("the record to fill in", Type::AnyRecord));
        let wanted: Vec<_> = records
            .chain(signature.arguments.iter().map(|(name, ty)| (name.as_str(), *ty)))
            .chain(template)
            .collect();
        if given.len() != wanted.len() {
            let names: Vec<_> = ["code"].into_iter().chain(wanted.iter().map(|(name, _)| *name)).collect();
            let error = span.error(format!(
                "{} code needs {} after it, not {}",
                signature.name,
                counted(wanted.len() as u64, "argument"),
                given.len()
            ));
            return Err(error.with_hint(format!("write run({})", names.join(", "))));
        }
        if signature.draws && !self.effects.draw {
            return Err(span
                .error(format!("{} code may draw random numbers, which is not allowed here", signature.name))
                .with_hint("run it in `do`, or give its signature `draws: false`"));
        }
        let converted = given.into_iter().zip(wanted).map(|(argument, (_, ty))| self.convert(argument, ty));
        let mut records = converted.collect::<Result<Vec<_>>>()?;
        let arguments = records.split_off(signature.scope.len());
        let written =
            records.iter().zip(&signature.scope).filter(|(_, (_, access))| *access == Access::Write);
        let is_run = self.effects.is_run;
        for (record, (name, _)) in written.filter(|_| is_run) {
            if !matches!(record.kind, Kind::Attribute(_) | Kind::Local(_)) {
                let error = record.span.error(format!("the code may change its `{name}`"));
                return Err(error.with_hint("give it an attribute of a matched element, or a variable"));
            }
            self.place(record.clone(), &mut Vec::new())?;
        }
        Ok(Expr::new(
            Kind::Run(Box::new(HeldCall { signature, code, records, arguments })),
            signature.result,
            span,
        ))
    }
}

/// The edges of this name that every node of these types can have in this direction or, if there
/// are none, that some can.
fn edges_at(metamodel: &Metamodel, types: TypeSet, name: &str, direction: Direction) -> Vec<EdgeTypeId> {
    let edges = metamodel.edge_type_ids().filter(|&edge| metamodel[edge].name == name);
    let edges = edges.filter(|&edge| types.overlaps(metamodel.end_types(edge, direction)));
    let (common, partial): (Vec<_>, Vec<_>) =
        edges.partition(|&edge| types.is_subset(metamodel.end_types(edge, direction)));
    if common.is_empty() { partial } else { common }
}

/// The edge that a string names, as `edge` or as `Source.edge`.
fn named_edge(
    metamodel: &Metamodel,
    types: TypeSet,
    name: &Expr,
    direction: Direction,
) -> Result<EdgeTypeId> {
    let Kind::Constant(Value::Str(written)) = &name.kind else {
        return Err(name.span.error("the name of the edge must be written out"));
    };
    let full_name =
        |edge: EdgeTypeId| format!("{}.{}", metamodel[metamodel[edge].ends[0]].name, metamodel[edge].name);
    let mut edges = edges_at(metamodel, types, written.rsplit('.').next().unwrap_or(written), direction);
    edges.retain(|&edge| !written.contains('.') || full_name(edge) == **written);
    match edges[..] {
        [only] => Ok(only),
        [] => {
            let possible = metamodel
                .edge_type_ids()
                .filter(|&edge| types.overlaps(metamodel.end_types(edge, direction)));
            let error =
                name.span.error(format!("no {} can have this edge `{written}`", metamodel.describe(types)));
            Err(error.suggesting(written, possible.map(|edge| &metamodel[edge].name)))
        }
        _ => Err(name
            .span
            .error(format!("several edges named `{written}` lead here"))
            .with_hint(format!("say which, as in \"{}\"", full_name(edges[0])))),
    }
}
