//! Prints what a rule does at a match.

use super::code::CodePrinter;
use crate::rust::{Printer, scalar_literal};
use graphwright_engine::expr::Expr;
use graphwright_engine::rules::{Creation, Rewrite};
use graphwright_engine::value::{Type, Value};

const HEAD: &str = "(e: &mut Evaluator, births: &mut Births, k: &Sites) -> Outcome<()>";

impl CodePrinter<'_, '_> {
    /// The name of a function that creates, runs `do` and deletes.
    pub fn application(&mut self, label: &str, rewrite: &Rewrite) -> String {
        let mut body = self.creations(&rewrite.creation);
        body.extend(rewrite.action.iter().map(|action| self.statements(action)));
        for &edge in &rewrite.deleted_edges {
            let Type::Edge(ty) = rewrite.variables[edge.index()].ty else {
                unreachable!("it was read as an edge")
            };
            body += &format!(
                "e.model.graph.delete_edge_of({}, e.edge({}));",
                self.module.edge_type(ty),
                self.register(edge)
            );
        }
        for &node in &rewrite.deleted_nodes {
            body += &format!("e.model.graph.delete_node(e.node({}));", self.register(node));
        }
        self.define_change(label, &body)
    }

    /// The name of a function that only creates.
    pub fn creation(&mut self, label: &str, creation: &Creation) -> String {
        let body = self.creations(creation);
        self.define_change(label, &body)
    }

    fn define_change(&mut self, label: &str, body: &str) -> String {
        let name = self.module.names.value(label);
        self.define(&name, "", HEAD, &format!("{body} Ok(())"));
        name
    }

    fn creations(&mut self, creation: &Creation) -> String {
        let (metamodel, mut code) = (self.module.metamodel, String::new());
        for new in &creation.nodes {
            let (register, ty) = (self.register(new.register), self.module.node_type(new.ty));
            let (setup, row) = self.row(&ty, &metamodel[new.ty].defaults, &new.values);
            code += &format!("{setup} births.add_node(e, {register}, {ty}, &{row});");
        }
        for new in &creation.edges {
            let (register, ty) = (self.register(new.register), self.module.edge_type(new.ty));
            let edge =
                format!("e, {register}, {ty}, [{}]", new.ends.map(|end| self.register(end)).join(", "));
            let (setup, row) = self.row(&ty, &metamodel[new.ty].defaults, &new.values);
            let add = format!("{setup} births.add_edge({edge}, &{row});");
            code += &if new.is_unique { format!("if !Births::has_edge({edge}) {{ {add} }}") } else { add };
        }
        code
    }

    /// A statement that evaluates the value of every slot, and what then holds them.
    fn row(&mut self, ty: &str, defaults: &[Value], given: &[(u16, Expr)]) -> (String, &'static str) {
        let value = |(slot, default): (u16, &Value)| match (given.iter().find(|(at, _)| *at == slot), default)
        {
            (Some((_, value)), _) => self.as_value(value),
            (None, Value::Unit) => "Value::Unit".into(),
            (None, Value::Bool(_)) => format!("Value::Bool({})", scalar_literal(default).unwrap_or_default()),
            (None, Value::Int(_)) => format!("Value::Int({})", scalar_literal(default).unwrap_or_default()),
            (None, Value::Float(_)) => {
                format!("Value::Float({})", scalar_literal(default).unwrap_or_default())
            }
            (None, _) => format!("e.model.metamodel()[{ty}].defaults[{slot}].clone()"),
        };
        match (0..).zip(defaults).map(value).collect::<Vec<_>>() {
            values if values.is_empty() => (String::new(), "[]"),
            values => (format!("let _row = [{}];", values.join(", ")), "_row"),
        }
    }
}
