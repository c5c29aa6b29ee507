//! The functions that the rules of `x` call. `docs/x-lowering.md` describes them.

use crate::node::Node;
use crate::outline;
use crate::role::{has_unknowns, role};
use crate::translate::{self, Storage, Translator};
use crate::types::Type;
use graphwright_engine::expr::HostFunction;
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::Model;
use graphwright_engine::text::Result;
use graphwright_engine::value::{self, Code, Shape, Value};
use std::sync::Arc;

/// Each entry is the name, the parameters with their types, the type of the result, and the value.
macro_rules! functions {
    ($model:ident, $metamodel:ident; $($name:ident($($parameter:ident: $ty:ident),*) -> $result:expr => $value:expr,)*) => {
        &[$(HostFunction {
            name: stringify!($name),
            parameters: &[$(stringify!($ty)),*],
            result: |$metamodel| {
let _ = $metamodel;
$result
},
            call: |$model, arguments| {
                let mut arguments = arguments.iter();
                $(let $parameter = $ty($model, arguments.next().expect("the call has been checked"));)*
                Ok($value)
            },
        }),*]
    };
}

fn node<'a>(model: &'a Model, value: &Value) -> Node<'a> {
    Node { model, id: value.as_node() }
}

fn string<'a>(_: &Model, value: &'a Value) -> &'a str {
    value.as_text()
}

fn bool(_: &Model, value: &Value) -> bool {
    value.as_bool()
}

fn text(text: impl AsRef<str>) -> Value {
    Value::Str(text.as_ref().into())
}

fn nodes<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Value {
    Value::list(nodes.into_iter().map(|node| Value::Node(node.id)))
}

fn nodes_of(metamodel: &Metamodel, kind: &str) -> value::Type {
    let types = metamodel.node_types.get(kind).map_or_else(|| metamodel.any_node(), |ty| ty.concrete);
    value::Type::list(value::Type::Node(types))
}

/// The class of the part of this name or, for an empty name, the class itself.
fn owner<'a>(class: Node<'a>, part: &str) -> Option<Node<'a>> {
    let is_it = |member: &Node<'_>| member.kind() == "Part" && member.name() == part;
    if part.is_empty() { Some(class) } else { class.members().into_iter().find(is_it)?.one("of") }
}

fn as_item(ty: value::Type) -> Value {
    value::Type::Record(Shape::single(ty)).zero()
}

fn statements<'a>(items: Vec<Node<'a>>, class: Node<'a>, is_output: bool) -> Result<Value> {
    let mut translator = Translator::new(class, Storage::Records);
    translator.is_output = is_output;
    translator.statements(&items).map(text)
}

use value::Type::{AnyRecord, Bool, Str};

pub static FUNCTIONS: &[HostFunction] = functions! { model, metamodel;
    x_role(class: node) -> Str => text(role(class)),
    x_has_unknowns(class: node) -> Bool => Value::Bool(has_unknowns(class)),
    x_section(item: node) -> Str => text(item.section()),
    x_ports(class: node) -> nodes_of(metamodel, "Port") => nodes(class.members_of("Port")),
    x_port(class: node, name: string) -> nodes_of(metamodel, "Port")
        => nodes(class.members_of("Port").into_iter().filter(|port| port.name() == name)),
    x_owner(class: node, part: string) -> nodes_of(metamodel, "Class") => nodes(owner(class, part)),
    x_heading(item: node) -> Str => text(crate::print::heading(item)),
    x_type_text(declaration: node) -> Str => text(Type::of(declaration)?.text()),
    x_type(declaration: node) -> AnyRecord => as_item(Type::of(declaration)?.in_engine(declaration)?),
    x_envelope(port: node) -> AnyRecord => as_item(translate::envelope(port)?),
    x_blank_settings(class: node) -> AnyRecord => translate::blank_settings(class)?,
    x_blank_state(class: node) -> AnyRecord => translate::blank_state(class)?,
    x_blank_post(port: node) -> AnyRecord => translate::blank_post(port)?,
    x_place(item: node) -> Str => text(translate::place(model, &item.span())),
    x_system(system: node) -> crate::continuous::solved_type() => crate::continuous::solved(system)?,
    x_trial(item: node, class: node) -> Str => text(translate::trial(item, class)?),
    x_count(part: node, class: node) -> Str => text(translate::count(part, class)?),
    x_settings(part: node, class: node) -> Str => text(translate::settings(part, class)?),
    x_top_settings(class: node, modifiers: string) -> Str => text(translate::top_settings(class, modifiers)?),
    x_wiring(item: node, class: node) -> Str => text(translate::wiring(item, class)?),
    x_initial(class: node) -> Str => text(translate::initial(class)?),
    x_body(handler: node, class: node) -> Str => statements(handler.all("body"), class, false)?,
    x_out(handler: node, class: node, is_output: bool) -> Str => statements(handler.all("out"), class, is_output)?,
    x_scheduler(class: node) -> Str => text(translate::scheduler(class)?.0),
    x_wakes(class: node) -> value::Type::list(Str) => Value::list(translate::wakes(class).into_iter().map(text)),
    x_members(class: node, section: string) -> nodes_of(metamodel, "Item") => nodes(class.members_in(section)),
    x_text(item: node) -> Str => text(outline::text(item)),
    x_callee(item: node) -> Str => text(outline::call(item).0),
    x_arguments(item: node) -> value::Type::list(Str) => Value::list(outline::call(item).1.into_iter().map(text)),
    x_mentions(item: node) -> value::Type::list(Str) => Value::list(outline::mentions(item).into_iter().map(text)),
    x_guard(item: node) -> Str => text(outline::guard_of(item)),
    x_ways(handler: node) -> outline::ways_type() => outline::ways(handler),
    x_has_effects(code: string) -> Bool => Value::Bool(translate::has_effects(model, code)?),
    x_code(code: string) -> HostFunction::any_code() => Value::Code(Code(Arc::new(translate::link(model, code)?))),
};
