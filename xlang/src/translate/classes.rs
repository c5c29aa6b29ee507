//! The records of an instance, and the code that first fills them.

use super::calls::arguments_of;
use super::declarations::record_of;
use super::events::outbox;
use super::plans::{Fields, envelope, scheduler};
use super::{Storage, Translator, in_state, quoted, state_field};
use crate::node::Node;
use crate::role::{has_unknowns, role};
use crate::syntax::Expression;
use crate::types::Type;
use graphwright_engine::text::{Result, Snippet, SourceFile};
use graphwright_engine::value::{self, Shape, Value, intern};
use indexmap::IndexMap;

/// What instantiation works out: the parameters and, where there are equations, every start value.
fn settled(class: Node<'_>) -> Vec<Node<'_>> {
    let has_starts = has_unknowns(class);
    let is_variable = |member: &Node<'_>| matches!(member.kind(), "Value" | "Port");
    class
        .members()
        .into_iter()
        .filter(|it| it.kind() == "Parameter" || has_starts && is_variable(it))
        .collect()
}

/// The values that the run works out, unless a modifier gives them, as one does for these.
fn modified_values(class: Node<'_>) -> Vec<Node<'_>> {
    let parts = class.incoming("of").into_iter().filter(|user| user.kind() == "Part" && !has_unknowns(class));
    let names: Vec<_> = parts.flat_map(|part| part.all("modifiers")).map(Node::name).collect();
    class.members_of("Value").into_iter().filter(|value| names.contains(&value.name())).collect()
}

/// The setting that holds a modifier's value as its only item, and is otherwise empty.
fn given_field(value: Node<'_>) -> String {
    format!("__given_{}", value.name())
}

fn blank_record(fields: Fields) -> Value {
    value::Type::Record(Shape::new(fields.into_iter().map(|(name, ty)| (intern(&name), ty)).collect())).zero()
}

fn engine_type(member: Node<'_>) -> Result<value::Type> {
    Type::of(member)?.in_engine(member)
}

pub fn blank_settings(class: Node<'_>) -> Result<Value> {
    let own = settled(class).into_iter().map(|member| Ok((member.name().into(), engine_type(member)?)));
    let given = modified_values(class)
        .into_iter()
        .map(|it| Ok((given_field(it), value::Type::list(engine_type(it)?))));
    let names = ["__self", "__group"].into_iter().filter(|_| role(class) == "agent");
    own.chain(given)
        .chain(names.map(|name| Ok((name.into(), value::Type::Str))))
        .collect::<Result<_>>()
        .map(blank_record)
}

/// Code for the settings of an instance of `part`, in an instance of `outer`.
pub fn settings<'a>(part: Node<'a>, outer: Node<'a>) -> Result<String> {
    let class = part.one("of").ok_or_else(|| part.misplaced())?;
    let (mut outside, mut given) = (Translator::new(outer, Storage::Parameters), IndexMap::new());
    let inside = Translator::new(class, Storage::Nowhere);
    outside.bind("index", "__index".into(), Some(Type::Int));
    for modifier in part.all("modifiers") {
        outside.at = modifier;
        let ty = Type::of(inside.declared(modifier.name()).ok_or_else(|| modifier.misplaced())?)?;
        given.insert(modifier.name(), outside.fitted(&modifier.expression("value")?, &ty)?);
    }
    settings_from(&given, part, class)
}

/// The same for the top, whose `modifiers` are not written in the model. A string there needs no quotes.
pub fn top_settings(class: Node<'_>, modifiers: &str) -> Result<String> {
    let file = SourceFile::new("<settings>", modifiers);
    let arguments = Expression::parse_arguments(&Snippet::new(modifiers, file.span(0..modifiers.len())))
        .map_err(|error| {
            let refusal = error
                .span
                .as_ref()
                .map_or_else(|| class.span(), Clone::clone)
                .error("this is no setting `NAME=VALUE`");
            refusal.with_hint(format!(
                "only the parameters of {} can be set, each to an expression of X",
                class.name()
            ))
        })?;
    let (parameters, mut given) = (class.members_of("Parameter"), IndexMap::new());
    for (parameter, value) in parameters.iter().zip(arguments_of(class, &parameters, &arguments)?) {
        let (Some(value), ty) = (value, Type::of(*parameter)?) else { continue };
        let mut translator = Translator::new(class, Storage::Nowhere);
        translator.at = *parameter;
        let code = match value.path().filter(|_| ty == Type::Text) {
            Some(word) => quoted(&word),
            None => translator.fitted(value, &ty)?,
        };
        given.insert(parameter.name(), [translator.mark(&parameter.span()), code].concat());
    }
    settings_from(&given, class, class)
}

/// `given` has the code of each modifier. `part` is blamed for what is missing.
fn settings_from<'a>(given: &IndexMap<&str, String>, part: Node<'a>, class: Node<'a>) -> Result<String> {
    let mut inside = Translator::new(class, Storage::Nowhere);
    let settled = settled(class);
    let lacks_value = |it: &&Node<'a>| {
        it.kind() == "Parameter" && !given.contains_key(it.name()) && !inside.has_default(**it)
    };
    if let Some(parameter) = settled.iter().find(lacks_value) {
        let error =
            part.error(format!("the parameter `{}` of {} has no value", parameter.name(), class.name()));
        return Err(
            error.with_hint(format!("give it a default, or a modifier as in `({} = ...)`", parameter.name()))
        );
    }
    let (locals, mut fields) = (inside.declare_all(&settled, given)?, record_of(&settled));
    for value in modified_values(class) {
        fields
            .extend(given.get(value.name()).map(|code| format!("{}: [{code}]", quoted(&given_field(value)))));
    }
    Ok(format!("{}{locals}#{{{}}}", inside.mark(&part.span()), fields.join(", ")))
}

/// Code for the size of an array of parts; nothing for a single part.
pub fn count<'a>(part: Node<'a>, outer: Node<'a>) -> Result<String> {
    let mut translator = Translator::new(outer, Storage::Parameters);
    translator.at = part;
    match &part.dimensions()?[..] {
        [] => Ok(String::new()),
        [size] => translator.size(size),
        [_, second, ..] => Err(second
            .span
            .error("an array of parts has one dimension")
            .with_hint("make an array of couples")),
    }
}

/// The state of a discrete class or an agent.
pub fn blank_state(class: Node<'_>) -> Result<Value> {
    use value::Type::{Bool, Float, Int, Str};
    let (mut fields, is_agent) = (Fields::new(), role(class) == "agent");
    for member in class.members().into_iter().filter(|member| matches!(member.kind(), "Value" | "Port")) {
        fields.push((state_field(member), engine_type(member)?));
        let (is_message, direction) = (member.text("carries") == "message", member.text("direction"));
        let queue = value::Type::list(if is_message { envelope(member)? } else { engine_type(member)? });
        fields.extend((is_message || direction == "output").then(|| (outbox("", member), queue)));
        fields.extend(
            (is_message || is_agent && direction == "input")
                .then(|| (format!("__in_{}", member.name()), queue)),
        );
    }
    let own = match is_agent {
        true => vec![("__sender", Str), ("__received", Bool)],
        false if class.members_of("State").is_empty() => vec![("__at", Int), ("__due", Float)],
        false => vec![("phase", Str), ("__at", Int), ("__due", Float)],
    };
    // A declaration of the name `phase` leaves the name of the state unreported.
    let is_free =
        |name: &str| class.members().iter().all(|member| member.kind() == "State" || member.name() != name);
    let own: Vec<_> = own
        .into_iter()
        .map(|(name, ty)| (if is_free(name) { name.into() } else { format!("__{name}") }, ty))
        .collect();
    fields.extend(own.into_iter().chain([("__sending".into(), Bool)]));
    fields.extend(if is_agent { scheduler(class)?.1 } else { Fields::new() });
    Ok(blank_record(fields))
}

/// The state of the post for one kind of message: the members of each group, and what it is about to deliver.
pub fn blank_post(port: Node<'_>) -> Result<Value> {
    let groups = value::Type::map(value::Type::map(value::Type::Bool));
    Ok(blank_record(vec![("__groups".into(), groups), ("__held".into(), value::Type::list(envelope(port)?))]))
}

/// Code that gives the values and the ports of a discrete class or an agent their first values.
pub fn initial(class: Node<'_>) -> Result<String> {
    let (mut translator, modified) = (Translator::new(class, Storage::Records), modified_values(class));
    let variables: Vec<_> =
        class.members().into_iter().filter(|it| matches!(it.kind(), "Value" | "Port")).collect();
    let mut code = translator.mark(&class.span());
    for variable in translator.in_order(&variables, &IndexMap::new())? {
        let mut value = translator.first_value(variable)?;
        if modified.contains(&variable) {
            let given = format!("parameters[{}]", quoted(&given_field(variable)));
            let other = translator.sized(variable, Some(format!("{given}[0]")))?;
            value = format!("if {given}.is_empty() {{ {value} }} else {{ {other} }}");
        }
        code += &format!("{} = {value};\n", in_state(&state_field(variable)));
    }
    if role(class) == "agent" {
        let (own, group) = (
            translator.tell_posts("join", "parameters.__self")?,
            translator.tell_posts("join", "parameters.__group")?,
        );
        code += &format!("{own} if parameters.__group != \"\" {{ {group} }}\n");
    }
    Ok(code)
}
