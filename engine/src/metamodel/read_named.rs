//! Reads the enums, records and code signatures that a metamodel names.

use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{Access, NamedTypes, Signature, Type, is_built_in, read_type};
use internment::Intern;

pub const SIGNATURE_KEYS: [&str; 5] = ["doc", "scope", "arguments", "result", "draws"];

/// The most records in the scope of held code.
const MAX_SCOPE: usize = 8;

pub fn read(file: Fields<'_>, named: &mut NamedTypes, errors: &mut Diagnostics) -> Result<()> {
    for section in ["enums", "records", "code"] {
        for (key, definition) in file.entries(section)? {
            let name = key.name()?;
            let ty = match section {
                "enums" => errors.keep(Type::read_enum(definition)),
                "records" => errors.keep(read_type(definition, named)),
                _ => errors.keep(signature(name, definition, named)),
            };
            if is_built_in(name) || ty.is_some_and(|ty| named.insert(name.into(), ty).is_some()) {
                errors.push(
                    key.error(format!("there is already a type `{name}`")).with_hint("choose another name"),
                );
            }
        }
    }
    Ok(())
}

fn signature(name: &str, node: Node<'_>, named: &NamedTypes) -> Result<Type, Diagnostics> {
    let fields = node.fields("a code signature", &SIGNATURE_KEYS)?;
    let record = |(name, access): (Node<'_>, Node<'_>)| {
        Ok((name.name()?.into(), access.choice(&[("read", Access::Read), ("write", Access::Write)])?))
    };
    let scope: Vec<_> = fields.entries("scope")?.into_iter().map(record).collect::<Result<_>>()?;
    if scope.len() > MAX_SCOPE {
        return Err(node.error(format!("code has at most {MAX_SCOPE} records in its scope")).into());
    }
    let argument = |(name, written): (Node<'_>, Node<'_>)| match read_type(written, named)? {
        Type::AnyRecord | Type::Code(_) => Err(written
            .error("an argument needs a type that is known here")
            .with_hint("put a record in `scope`")),
        ty => Ok((name.name()?.into(), ty)),
    };
    Ok(Type::Code(Intern::new(Signature {
        name: name.into(),
        scope,
        arguments: fields.entries("arguments")?.into_iter().map(argument).collect::<Result<_>>()?,
        result: fields.get("result").map_or(Ok(Type::Unit), |result| read_type(result, named))?,
        draws: fields.get("draws").map_or(Ok(true), Node::boolean)?,
    })))
}
