//! What a piece of code reads and writes, beyond its own variables.

use crate::values::{Change, register_of};
use graphwright_engine::expr::{
    Arithmetic, AttributeOf, Expr, Function, GraphFunction, HeldCall, Kind, Place, Root,
};
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, Register, TypeSet};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::constant;
use graphwright_engine::text::Span;
use graphwright_engine::value::{self, Type, Value};
use std::sync::Arc;

/// A register is `None` where code finds the element for itself.
pub enum Access {
    Read(Option<Register>, AttributeId),
    Write(Write),
    /// The edges of one type at a node, and whether their sequence shows.
    Edges {
        node: Option<Register>,
        ty: EdgeTypeId,
        direction: Direction,
        in_sequence: bool,
    },
    Position(Option<Register>, EdgeTypeId),
    /// The id of a node, or with its possible types, its rank.
    Number(Option<Register>, Option<TypeSet>),
    Draw,
    /// A function of the embedding program sees the whole model.
    Everything,
}

#[derive(Clone)]
pub struct Write {
    pub holder: Option<Register>,
    pub attribute: AttributeId,
    pub change: Change,
    /// It happens whenever the code runs.
    pub is_certain: bool,
}

pub fn accesses(code: &Expr, metamodel: &Metamodel) -> Vec<(Access, Span)> {
    let mut reader = Reader { metamodel, found: Vec::new(), functions: Vec::new() };
    reader.visit(code, !code.any(&mut |part| matches!(part.kind, Kind::Return(_))));
    while let Some((function, is_read)) = reader.functions.iter_mut().find(|(_, is_read)| !is_read) {
        *is_read = true;
        let function = function.clone();
        reader.visit(&function.routine().body, false);
    }
    reader.found
}

struct Reader<'a> {
    metamodel: &'a Metamodel,
    found: Vec<(Access, Span)>,
    /// Those that are called, and whether each has been read.
    functions: Vec<(Arc<Function>, bool)>,
}

impl Reader<'_> {
    fn visit(&mut self, expr: &Expr, is_certain: bool) {
        let span = &expr.span;
        match &expr.kind {
            Kind::Attribute(attribute) => {
                self.note(Access::Read(register_of(*attribute), attribute.id), span)
            }
            Kind::Assign(place, value)
                if let (Root::Attribute(target), []) = (place.root, &place.path[..]) =>
            {
                let (change, operand) = change_by(target, value);
                self.write(target, change, is_certain, span);
                return self.visit(operand, false);
            }
            Kind::Assign(place, _) | Kind::Mutate(_, place, _) => self.change_in_place(place, span),
            Kind::Builtin(builtin, _) if builtin.draws() => self.note(Access::Draw, span),
            Kind::Call(function, _)
                if self.functions.iter().all(|(known, _)| !Arc::ptr_eq(known, function)) =>
            {
                self.functions.push((function.clone(), false));
            }
            Kind::Graph(function, arguments) => self.graph_function(*function, arguments.first(), span),
            Kind::Run(call) => self.held_call(call, span),
            _ => {}
        }
        let is_certain = is_certain && matches!(expr.kind, Kind::Block(_) | Kind::Routine(_));
        expr.children().into_iter().for_each(|child| self.visit(child, is_certain));
    }

    fn note(&mut self, access: Access, span: &Span) {
        self.found.push((access, span.clone()));
    }

    fn write(&mut self, target: AttributeOf, change: Change, is_certain: bool, span: &Span) {
        let write = Write { holder: register_of(target), attribute: target.id, change, is_certain };
        self.note(Access::Write(write), span);
    }

    fn change_in_place(&mut self, place: &Place, span: &Span) {
        if let Root::Attribute(target) = place.root {
            self.note(Access::Read(register_of(target), target.id), span);
            self.write(target, Change::Unknown, false, span);
        }
    }

    /// Only the model has the code, so it may do all that its signature allows.
    fn held_call(&mut self, call: &HeldCall, span: &Span) {
        for (record, (_, access)) in call.records.iter().zip(&call.signature.scope) {
            if let (Kind::Attribute(target), value::Access::Write) = (&record.kind, access) {
                self.write(*target, Change::Unknown, false, &record.span);
            }
        }
        if call.signature.draws {
            self.note(Access::Draw, span);
        }
    }

    fn graph_function(&mut self, function: GraphFunction, first: Option<&Expr>, span: &Span) {
        use GraphFunction as F;
        let element = first.and_then(|first| match first.kind {
            Kind::Node(register) | Kind::Edge(register) => Some(register),
            _ => None,
        });
        let edges = |ty, direction, in_sequence| Access::Edges { node: element, ty, direction, in_sequence };
        let access = match (function, first.map(|first| first.ty)) {
            (F::Host(_), _) => Access::Everything,
            (F::Degree(ty, direction), _) => edges(ty, direction, false),
            (F::Neighbours(ty, direction), _) => edges(ty, direction, true),
            (F::Neighbour(ty), _) => edges(ty, Direction::Out, false),
            (F::Position, Some(Type::Edge(ty))) => Access::Position(element, ty),
            (F::Rank, Some(Type::Node(types))) => Access::Number(element, Some(types)),
            (F::Id, _) => Access::Number(element, None),
            (F::Alias, Some(Type::Node(types))) => {
                let metamodel = self.metamodel;
                let attributes = types.iter().flat_map(|ty| metamodel[ty].attributes.values());
                for &attribute in attributes.filter(|&&attribute| metamodel[attribute].alias) {
                    self.note(Access::Read(element, attribute), span);
                }
                Access::Number(element, None)
            }
            _ => return,
        };
        self.note(access, span);
    }
}

/// What assigning `value` does, and the part of it that is a read of its own.
fn change_by(target: AttributeOf, value: &Expr) -> (Change, &Expr) {
    match &value.kind {
        Kind::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), operands)
            if value.ty == Type::Int
                && matches!(operands[0].kind, Kind::Attribute(old) if old == target)
                && !operands[1].changes_anything() =>
        {
            let direction = match (constant(&operands[1]), operator) {
                (Some(Value::Int(step)), Arithmetic::Add) => Some(step.cmp(&0)),
                (Some(Value::Int(step)), _) => Some(0.cmp(&step)),
                _ => None,
            };
            (Change::Shift(direction), &operands[1])
        }
        _ => (constant(value).map_or(Change::Unknown, Change::Set), value),
    }
}
