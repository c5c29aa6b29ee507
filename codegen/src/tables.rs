//! The model as templates see it: tables with a row for each match of a pattern.

use crate::rust::Module;
use graphwright_engine::expr::{Expr, Function, HeldCall, Kind, Outcome};
use graphwright_engine::ids::NodeId;
use graphwright_engine::pattern::{Context, Matcher, PATTERN_KEYS, Plan};
use graphwright_engine::text::yaml::{Fields, Node};
use graphwright_engine::text::{Diagnostics, Result};
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::ToData;
use serde_json::{Value as Json, json};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub struct Table {
    name: String,
    plan: Plan,
    /// What the Rust items for a row are named after.
    label: Option<Expr>,
    columns: Vec<(String, Column)>,
    /// Their patterns may use this one's variables.
    tables: Vec<Table>,
}

enum Column {
    /// As it is; a node as its index in `model.json`.
    Value(Expr),
    /// `{type, value, fields, names}`: a struct, a function that makes this value of it, and the
    /// number and the Rust names of its fields.
    Record(Expr),
    /// The name of a static `Place`.
    Place(Expr),
    /// The name of a function.
    Code(Box<HeldCall>),
}

impl Table {
    /// Reads the `tables` among `fields`.
    pub fn read_all(fields: Fields<'_>, context: &Context<'_>) -> Result<Vec<Self>, Diagnostics> {
        fields
            .entries("tables")?
            .into_iter()
            .map(|(name, node)| Self::read(name.name()?, node, context.clone()))
            .collect()
    }

    fn read(name: &str, node: Node<'_>, mut context: Context<'_>) -> Result<Self, Diagnostics> {
        let own_keys = ["doc", "label", "values", "records", "places", "code", "tables"];
        let fields = node.fields("a table", &[&PATTERN_KEYS[..], &own_keys].concat())?;
        let plan = Plan::new(context.read_pattern(fields)?, context.metamodel);
        let mut columns = Vec::new();
        for section in ["values", "records", "places", "code"] {
            for (name, written) in fields.entries(section)? {
                let column = match section {
                    "values" => Column::Value(context.read_expression(written, None)?),
                    "records" => Column::Record(context.read_expression(written, Some(Type::AnyRecord))?),
                    "places" => Column::Place(context.read_expression(written, None)?),
                    _ => Column::Code(context.read_held_call(written)?),
                };
                columns.push((name.name()?.into(), column));
            }
        }
        let label = fields.get("label").map(|label| context.read_template(label)).transpose()?;
        Ok(Self { name: name.into(), plan, label, columns, tables: Self::read_all(fields, &context)? })
    }
}

/// An object with the rows of each table. The Rust items that the rows name go to `code`.
pub fn evaluate(tables: &[Table], matcher: Matcher, code: &mut Module) -> Result<Json> {
    let graph = &matcher.evaluator.model.graph;
    let indexes = graph.nodes_in_order(graph.metamodel().any_node()).into_iter().zip(0..).collect();
    let mut filler = Filler { matcher, code, indexes, drawing: 0 };
    let mut all = serde_json::Map::new();
    filler.add_tables(tables, &mut all).map_err(|unwind| filler.matcher.evaluator.fault(unwind))?;
    Ok(all.into())
}

struct Filler<'a> {
    matcher: Matcher,
    code: &'a mut Module,
    indexes: HashMap<NodeId, usize>,
    /// How many pieces of code so far may draw random numbers.
    drawing: usize,
}

impl Filler<'_> {
    fn add_tables(&mut self, tables: &[Table], row: &mut serde_json::Map<String, Json>) -> Outcome<()> {
        for table in tables {
            let matches = self.matcher.find_all(&table.plan, None)?;
            let rows = (0..matches.len()).map(|index| {
                self.matcher.load(&matches, index);
                self.row(table)
            });
            row.insert(table.name.clone(), rows.collect::<Outcome<_>>()?);
        }
        Ok(())
    }

    fn row(&mut self, table: &Table) -> Outcome<Json> {
        let label = table
            .label
            .as_ref()
            .map(|label| self.matcher.evaluator.inspect(label, Value::show))
            .transpose()?;
        let label = label.as_deref().unwrap_or(&table.name);
        let (mut row, drawing_before) = (serde_json::Map::new(), self.drawing);
        row.insert("identifier".into(), self.code.identifier(label).into());
        for (name, column) in &table.columns {
            row.insert(name.clone(), self.cell(column, &format!("{label} {name}"))?);
        }
        self.add_tables(&table.tables, &mut row)?;
        row.entry("draws").or_insert((self.drawing > drawing_before).into());
        Ok(row.into())
    }

    fn cell(&mut self, column: &Column, label: &str) -> Outcome<Json> {
        let evaluator = &mut self.matcher.evaluator;
        Ok(match column {
            Column::Value(expr) => match evaluator.value(expr)? {
                Value::Node(node) => self.indexes[&node].into(),
                value => value.to_data().to_json(),
            },
            Column::Record(expr) => {
                let value = evaluator.value(expr)?;
                let record = value.as_record();
                let ty = self.code.record_type(record.shape(), label);
                let (value, names) =
                    (self.code.record_value(record, label), self.code.fields(record.shape()));
                json!({"type": ty, "value": value, "fields": names.len(), "names": names})
            }
            Column::Place(expr) => {
                let value = evaluator.value(expr)?;
                self.code.place(&evaluator.model.place_of(&value).unwrap_or_else(|| expr.span.clone())).into()
            }
            Column::Code(call) => {
                let (source, (routine, shapes)) = (evaluator.value(&call.code)?, evaluator.compile(call)?);
                self.drawing += usize::from(may_draw(&routine.body, &mut HashSet::new()));
                self.code.held_code(&routine, &call.signature, &shapes, source.as_code(), label).into()
            }
        })
    }
}

fn may_draw(code: &Expr, visited: &mut HashSet<*const Function>) -> bool {
    code.any(&mut |expr| match &expr.kind {
        Kind::Builtin(builtin, _) => builtin.draws(),
        Kind::Call(function, _) => {
            visited.insert(Arc::as_ptr(function)) && may_draw(&function.routine().body, visited)
        }
        _ => false,
    })
}
