//! Names and values, between the text of other tools and a model.

use graphwright_engine::ids::NodeId;
use graphwright_engine::metamodel::{Attribute, Metamodel};
use graphwright_engine::model::Model;
use graphwright_engine::text::yaml::Document;
use graphwright_engine::text::{Diagnostic, Location, Result, SourceFile, Span};
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::Data;

/// The nearest name that patterns and code can spell.
pub fn name(foreign: &str) -> String {
    let name: String = foreign.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    if name.starts_with(|c: char| !c.is_numeric()) { name } else { format!("_{name}") }
}

pub fn boolean(text: &str) -> Option<bool> {
    match &*text.trim().to_ascii_lowercase() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

/// A bool, a number, a string or the value of an enum.
pub fn scalar(text: &str, ty: Type, span: &Span) -> Result<Value> {
    let value = match ty {
        Type::Bool => boolean(text).map(Value::Bool),
        Type::Int => text.trim().parse().ok().map(Value::Int),
        Type::Float => text.trim().parse().ok().map(Value::Float),
        Type::Enum(choices) => choices.values.iter().find(|it| **it == text.trim()).cloned().map(Value::Str),
        _ => Some(Value::Str(text.into())),
    };
    value.ok_or_else(|| {
        let error = span.error(format!("expected {}, found `{text}`", ty.describe()));
        match ty {
            Type::Int => error.with_hint("an int is a whole number of up to 64 bits, in plain digits"),
            Type::Float => error.with_hint("write it as in 2, 0.5 or 1e-3"),
            _ => error,
        }
    })
}

pub fn is_scalar(ty: Type) -> bool {
    ty == Type::Bool || ty.is_number() || ty.is_text()
}

/// The value of any attribute. Lists, maps and records are written as JSON.
pub fn read(text: &str, attribute: &Attribute, metamodel: &Metamodel, span: &Span) -> Result<Value> {
    if is_scalar(attribute.ty) {
        return scalar(text, attribute.ty, span);
    }
    let is_text = attribute.holds_type || matches!(attribute.ty, Type::Code(_));
    let json = if is_text { Data::text(text).to_json().to_string() } else { text.into() };
    let file = SourceFile::new(format!("`{}` at {span}", attribute.name), json);
    attribute.read(Document::parse(Location::Disk("".into()), file)?.root(), &metamodel.named_types)
}

pub fn text(data: &Data) -> String {
    match data {
        Data::Text(text) => text.to_string(),
        // As Java spells it, which Python reads too.
        Data::Float(value) if value.is_infinite() => format!("{value}").replace("inf", "Infinity"),
        Data::Float(value) => format!("{value:?}"),
        other => other.to_json().to_string(),
    }
}

/// An error about a node that cannot be written, at its place if it has one.
pub fn unwritable(model: &Model, node: NodeId, problem: &str) -> Diagnostic {
    let mut error = Diagnostic::new(format!("{} {problem}", model.graph.name(node)));
    error.span = model.place_of(&Value::Node(node));
    error
}
