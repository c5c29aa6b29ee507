//! The definitions that linking adds: X functions, and for a record the function that makes one.

use super::declarations::record_of;
use super::{Storage, Translator, local_name, marks};
use crate::node::Node;
use crate::role::role;
use crate::types::fields;
use graphwright_engine::text::Result;
use indexmap::IndexMap;

pub fn ports_of<'a>(class: Node<'a>, direction: &str) -> Vec<Node<'a>> {
    class.members().into_iter().filter(|member| member.text("direction") == direction).collect()
}

pub(super) fn definition(class: Node<'_>) -> Result<String> {
    let mut translator = Translator::new(class, Storage::Nowhere);
    let head = format!("{}fn {}", translator.mark(&class.span()), marks::function(class));
    let mut own = fields(class);
    if role(class) != "function" {
        let locals = translator.declare_all(&own, &IndexMap::new())?;
        return Ok(format!("{head}() {{\n{locals}#{{{}}}\n}}\n", record_of(&own).join(", ")));
    }
    let (inputs, outputs) = (ports_of(class, "input"), ports_of(class, "output"));
    inputs.iter().try_for_each(|input| translator.introduce(*input, local_name(*input)))?;
    own.retain(|member| !inputs.contains(member));
    let locals = translator.declare_all(&own, &IndexMap::new())?;
    let result = match &outputs[..] {
        [] => String::new(),
        [only] => local_name(*only),
        several => {
            let fields =
                several.iter().enumerate().map(|(at, output)| format!("r{at}: {}", local_name(*output)));
            format!("#{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
    };
    translator.leaving = Some(format!("return {result};"));
    let body = translator.statements(&class.members_in("action"))?;
    let inputs: Vec<_> = inputs.into_iter().map(local_name).collect();
    Ok(format!("{head}({}) {{\n{locals}{body}return {result};\n}}\n", inputs.join(", ")))
}
