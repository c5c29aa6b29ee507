//! The functions that only rules have.

use super::operand::{Operand, Thunk, thunk};
use super::{Evaluator, Outcome};
use crate::expr::GraphFunction;
use crate::ids::Direction;
use crate::text::{Diagnostic, Span};
use crate::value::{Record, Shape, Value};
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Fault, Text, ToData};

pub fn compile(function: GraphFunction, arguments: Vec<Operand<Value>>, span: Span) -> Thunk<Value> {
    if let (GraphFunction::Fill, &[Operand::OfNode(record), Operand::OfNode(values)]) =
        (function, &arguments[..])
    {
        return thunk(move |evaluator| {
            let filled = record.peek(evaluator).as_record().filled(values.peek(evaluator).as_record());
            evaluator.located(filled, &span).map(Value::Record)
        });
    }
    thunk(move |evaluator| {
        if function == GraphFunction::Trace && evaluator.rows.is_none() {
            return Ok(Value::Unit);
        }
        let start = evaluator.push_all(&arguments)?;
        evaluator.call_on_stack(function, start, &span)
    })
}

impl Evaluator {
    /// Calls the function with what is on the stack from `start`, and takes that off.
    pub(super) fn call_on_stack(
        &mut self,
        function: GraphFunction,
        start: usize,
        span: &Span,
    ) -> Outcome<Value> {
        let result = self.on_stack(function, start);
        self.pop_to(start);
        result.map_err(|error| self.raise(error.at(span)))
    }

    #[inline(never)]
    fn on_stack(&mut self, function: GraphFunction, start: usize) -> Result<Value, Diagnostic> {
        use GraphFunction as F;
        let (graph, arguments) = (&mut self.model.graph, &self.stack[start..]);
        let first = &arguments[0];
        Ok(match function {
            F::Host(function) => (function.call)(&self.model, arguments)?,
            F::Id => Value::Str(graph.name(first.as_node())),
            F::Alias => Value::Str(graph.alias(first.as_node())),
            F::TypeOf => Value::Str(graph.metamodel()[graph.type_of(first.as_node())].name.clone()),
            F::Rank => Value::Int(graph.serial(first.as_node()) as i64),
            F::Position => Value::Int(graph.position(first.as_edge()).into()),
            F::End(direction) => Value::Node(graph.far_end(first.as_edge(), direction)),
            F::Degree(edge, direction) => {
                Value::Int(graph.degree_if_any(first.as_node(), edge, direction).into())
            }
            F::Neighbours(edge, way) if graph.degree_if_any(first.as_node(), edge, way) == 0 => {
                Value::list([])
            }
            F::Neighbours(edge, direction) => {
                Value::list(graph.neighbours(first.as_node(), edge, direction).map(Value::Node))
            }
            F::Neighbour(edge) => Value::Node(
                graph.neighbours(first.as_node(), edge, Direction::Out).next().ok_or_else(|| {
                    let (id, name) = (graph.name(first.as_node()), &graph.metamodel()[edge].name);
                    Fault::new(format!("{id} has no `{name}` edge"))
                        .with_hint(format!("`outgoing(node, \"{name}\")` gives a list, which may be empty"))
                })?,
            ),
            F::Fill => Value::Record(first.as_record().filled(arguments[1].as_record())?),
            F::Misfit => {
                Value::Str(first.as_record().misfit(arguments[1].as_record()).unwrap_or_default().into())
            }
            F::Clash => {
                let fault = first.as_record().filled(arguments[1].as_record()).err();
                Value::Str(fault.map(|fault| fault.message().into()).unwrap_or_default())
            }
            F::FieldNames => {
                Value::list(first.as_record().fields().map(|(name, ..)| Value::Str(name.clone())))
            }
            F::FieldText => {
                Value::Str(first.as_record().get(arguments[1].as_text()).map(short_text).unwrap_or_default())
            }
            F::IsBlank => Value::Bool(first.as_code().is_blank()),
            F::Lists => {
                let (names, types) = (first.as_list().iter(), arguments[1].as_list().iter());
                Value::Record(Record::of_lists(names.map(Value::as_text), types.map(Value::as_record))?)
            }
            F::Items => {
                let (index, ty) = first.as_record().list_named(arguments[1].as_text())?;
                let shape = *self.single_shapes.entry(ty).or_insert_with(|| Shape::single(ty));
                let items = first.as_record().values()[index].as_list().iter();
                Value::list(items.map(|item| Value::Record(Record::new(shape, vec![item.clone()]))))
            }
            F::Unwrap => first.as_record().single_type().map(|_| first.as_record().values()[0].clone())?,
            F::TypeText => Value::Str(first.as_record().single_type()?.to_string().into()),
            F::Trace => {
                let [component, kind, name] = [0, 1, 2].map(|column| arguments[column].as_text().clone());
                let (time, value) = (self.model.time().unwrap_or(0.0), arguments.get(3).map(Value::to_data));
                Row { time, component, kind, name, value }.expand(self.rows.get_or_insert_default());
                Value::Unit
            }
            F::Fail { is_limit } => {
                let mut error = Diagnostic::new(arguments[1].as_text().as_str());
                error.span = self.model.place_of(first).filter(|_| *first != Value::Unit);
                error.hint = arguments.get(2).map(|hint| hint.as_text().to_string());
                error.is_limit = is_limit;
                return Err(error);
            }
        })
    }
}

/// For a label, where six digits of a float are enough.
fn short_text(value: &Value) -> Text {
    match value {
        Value::Float(exact) => format!("{exact:.5e}").parse().unwrap_or(*exact).show(),
        other => other.show(),
    }
}
