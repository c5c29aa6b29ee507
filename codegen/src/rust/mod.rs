//! Prints typed code as Rust: a struct for each shape of record, and a function for each routine.

mod control;
mod expressions;
mod names;

pub use control::{Printer, scalar_literal};
pub use names::{Names, words};

use expressions::TypedPrinter;
use graphwright_engine::expr::{Function, Routine};
use graphwright_engine::text::{Diagnostic, Result, Span};
use graphwright_engine::value::{Access, Code, Record, Shape, Signature, Type, Value};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::sync::Arc;
use syn::visit_mut::VisitMut;

const HEADER: &str = "\
//! The records and the code of the model, as Rust. Generated: edit the model instead.

#![allow(unused, clippy::all)]

use graphwright_runtime::{Budget, Fault, List, Locate, Map, Place, Stream, Text, ToData};
use graphwright_runtime::{float, int, list, map, random, record, text};
use std::ops::{BitAnd, BitOr, BitXor};
";

/// The file `src/code.rs` of an export, as it grows.
#[derive(Default)]
pub struct Module {
    names: Names,
    structs: IndexMap<Shape, Struct>,
    /// The users' functions, by address. The value keeps that address in use.
    instances: HashMap<*const Function, (Arc<Function>, String)>,
    functions: Vec<String>,
    /// From `file:line:column` to the text of that line.
    places: IndexMap<String, String>,
}

struct Struct {
    name: String,
    fields: Vec<String>,
}

impl Module {
    /// A name in snake case that nothing else in the export has.
    pub fn identifier(&mut self, label: &str) -> String {
        self.names.value(label)
    }

    /// The name of a static that describes the place.
    pub fn place(&mut self, span: &Span) -> String {
        let (index, _) = self.places.insert_full(span.to_string(), span.excerpt().0.trim().into());
        format!("PLACE_{index}")
    }

    /// The struct for a shape. It is named after its first use.
    pub fn record_type(&mut self, shape: Shape, label: &str) -> String {
        if !self.structs.contains_key(&shape) {
            let name = if shape.fields().is_empty() { "NoFields".into() } else { self.names.of_type(label) };
            let mut field_names = Names::default();
            let fields = shape.names().map(|field| field_names.value(field)).collect();
            self.structs.insert(shape, Struct { name, fields });
            shape.fields().iter().for_each(|(_, ty)| drop(self.type_name(*ty)));
        }
        self.structs[&shape].name.clone()
    }

    /// The Rust names of the fields of a struct that [`Module::record_type`] has made.
    pub fn fields(&self, shape: Shape) -> &[String] {
        &self.structs[&shape].fields
    }

    fn field(&mut self, record: Type, index: u16) -> String {
        let Type::Record(shape) = record else { unreachable!("only records have fields") };
        self.record_type(shape, "record");
        self.structs[&shape].fields[usize::from(index)].clone()
    }

    fn type_name(&mut self, ty: Type) -> String {
        match ty {
            Type::Unit | Type::Never => "()".into(),
            Type::Bool => "bool".into(),
            // A list that never holds anything may as well be one of ints.
            Type::Int | Type::Unknown => "i64".into(),
            Type::Float => "f64".into(),
            Type::Str | Type::Enum(_) => "Text".into(),
            Type::List(item) => format!("List<{}>", self.type_name(*item)),
            Type::Map(item) => format!("Map<{}>", self.type_name(*item)),
            Type::Record(shape) => self.record_type(shape, "record"),
            Type::AnyRecord | Type::Code(_) | Type::Node(_) | Type::Edge(_) => {
                unreachable!("held code has no {ty}")
            }
        }
    }

    fn literal(&mut self, value: &Value, ty: Type) -> String {
        match (value, ty) {
            (Value::List(items), Type::List(item)) => {
                let items = items.iter().map(|value| self.literal(value, *item)).collect();
                self.collection(ty, items)
            }
            (Value::Map(entries), Type::Map(item)) => {
                let entries =
                    entries.iter().map(|(key, value)| map_entry(key, &self.literal(value, *item))).collect();
                self.collection(ty, entries)
            }
            (Value::Record(record), _) => {
                let fields = (0..)
                    .zip(record.fields())
                    .map(|(index, (_, ty, value))| (index, self.literal(value, ty)))
                    .collect();
                self.structure(ty, fields)
            }
            _ => scalar_literal(value).unwrap_or("()".into()),
        }
    }

    fn collection(&mut self, ty: Type, items: Vec<String>) -> String {
        format!("{}::from([{}])", self.type_name(ty).replacen('<', "::<", 1), items.join(", "))
    }

    fn structure(&mut self, ty: Type, fields: Vec<(u16, String)>) -> String {
        let fields: Vec<_> =
            fields.into_iter().map(|(index, value)| format!("{}: {value}", self.field(ty, index))).collect();
        format!("({} {{ {} }})", self.type_name(ty), fields.join(", "))
    }

    /// The name of a function that returns this record.
    pub fn record_value(&mut self, record: &Record, label: &str) -> String {
        let (name, ty) = (self.names.value(label), Type::Record(record.shape()));
        let (result, value) = (self.type_name(ty), self.literal(&Value::Record(record.clone()), ty));
        self.functions.push(format!("#[inline] pub fn {name}() -> {result} {{ {value} }}"));
        name
    }

    /// The name of a function that takes the records in scope by reference, then the arguments,
    /// then a `&mut Stream`.
    pub fn held_code(
        &mut self,
        routine: &Routine,
        signature: &Signature,
        shapes: &[Shape],
        source: &Code,
        label: &str,
    ) -> String {
        let (name, mut printer) = (self.names.value(label), TypedPrinter::new(self, routine));
        let mut parameters = Vec::new();
        for ((record, access), &shape) in signature.scope.iter().zip(shapes) {
            parameters.push(printer.add_record(record, shape, *access == Access::Write));
        }
        let (head, body) = printer.finish(parameters, "");
        let budget = if body.contains("budget") { "let budget = &mut Budget::default();" } else { "" };
        let comment = quoting_comment(&source.0.text);
        self.functions.push(format!("{comment}#[inline] pub fn {name}{head} {{ {budget} {body} }}"));
        name
    }

    /// The name of a user's function, which takes its arguments, a stream and a budget.
    fn instance(&mut self, function: &Arc<Function>) -> String {
        if let Some((_, name)) = self.instances.get(&Arc::as_ptr(function)) {
            return name.clone();
        }
        let name = self.names.value(&function.name);
        self.instances.insert(Arc::as_ptr(function), (function.clone(), name.clone()));
        let (head, body) =
            TypedPrinter::new(self, function.routine()).finish(Vec::new(), ", budget: &mut Budget");
        self.functions.push(format!("fn {name}{head} {{ {body} }}"));
        name
    }

    pub fn finish(mut self) -> Result<String> {
        // Templates may name it whether or not the model has such a record.
        self.record_type(Shape::new(Vec::new()), "");
        let mut text = String::from(HEADER);
        for shape in self.structs.keys().copied().collect::<Vec<_>>() {
            text += &format!("\nrecord!({} {{", self.structs[&shape].name);
            for (index, (name, ty)) in (0..).zip(shape.fields()) {
                let (field, rust_type) = (self.field(Type::Record(shape), index), self.type_name(*ty));
                text += &format!("\n    {field}: {rust_type} = ({:?}, {:?}),", name.as_str(), ty.to_string());
            }
            text += if shape.fields().is_empty() { "});\n" } else { "\n});\n" };
        }
        for function in &self.functions {
            text += &format!("\n{}", formatted(function)?);
        }
        for (index, (location, line)) in self.places.iter().enumerate() {
            text += &format!(
                "\npub static PLACE_{index}: Place = Place {{\n    location: {location:?},\n    line: {line:?},\n}};\n"
            );
        }
        Ok(text)
    }
}

/// Lays out printed items.
pub fn formatted(items: &str) -> Result<String> {
    let mut parsed = syn::parse_file(items).map_err(|error| {
        Diagnostic::new(format!("the generated Rust does not parse: {error}")).with_note(items)
    })?;
    Unparenthesise.visit_file_mut(&mut parsed);
    Ok(prettyplease::unparse(&parsed))
}

fn map_entry(key: &str, value: &str) -> String {
    format!("(text::literal!({key:?}), {value})")
}

/// A doc comment that shows the source of a function, if that is not blank.
pub fn quoting_comment(source: &str) -> String {
    let lines: String =
        source.lines().map(|line| format!("/// {}\n", printable(line).replace("```", "'''"))).collect();
    if source.trim().is_empty() { String::new() } else { format!("/// ```text\n{lines}/// ```\n") }
}

/// Rust refuses some invisible characters even in comments.
pub fn printable(line: &str) -> String {
    let is_plain = |c: char| matches!(c, '"' | '\'' | '\\') || c.escape_debug().len() == 1;
    line.chars().map(|c| if is_plain(c) { c } else { ' ' }).collect()
}

/// Every operation is printed in parentheses. The formatter puts back those that are needed.
struct Unparenthesise;

impl VisitMut for Unparenthesise {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        while let syn::Expr::Paren(parenthesised) = expr {
            *expr = std::mem::replace(&mut *parenthesised.expr, syn::Expr::PLACEHOLDER);
        }
        syn::visit_mut::visit_expr_mut(self, expr);
    }
}
