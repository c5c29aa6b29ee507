//! Code that lists the connections of an item, with its loops and its arrays written out.

use super::{Storage, Translator, quoted};
use crate::node::Node;
use crate::types::Type;
use graphwright_engine::text::Result;

/// Each is the rank of a Connection, and the index of the part at each end, which is 0 outside an array.
pub fn wiring<'a>(item: Node<'a>, class: Node<'a>) -> Result<String> {
    let code = Translator::new(class, Storage::Parameters).each(&[item], &mut Translator::connection)?;
    Ok(format!("let links = __filled(#{{connection: 0, from: 0, to: 0}}, 0);\n{code}links"))
}

/// The members of a part at one end of a connection.
enum End {
    One(String),
    /// As many as this code says.
    All(String),
}

impl<'a> Translator<'a> {
    pub(super) fn connection(&mut self, item: Node<'a>) -> Result<String> {
        match item.kind() {
            "Connection" => {}
            // Connections may stand among equations.
            "Equation" | "Handler" => return Ok("{}".into()),
            _ => return Err(item.misplaced()),
        }
        let link = |from: &str, to: &str| {
            format!("links.push(#{{connection: {}, from: {from}, to: {to}}});", item.rank())
        };
        Ok(match (self.end(item, "source", "source_index")?, self.end(item, "target", "target_index")?) {
            (End::One(from), End::One(to)) => format!("{{ {} }}", link(&from, &to)),
            (End::One(from), End::All(count)) => {
                format!("for __k in 1..=({count}) {{ {} }}", link(&from, "__k"))
            }
            (End::All(count), End::One(to)) => format!("for __k in 1..=({count}) {{ {} }}", link("__k", &to)),
            (End::All(sources), End::All(targets)) => {
                let message =
                    "`this joins two arrays member by member, but their sizes are ${__a} and ${__b}`";
                let test = format!("if __a != __b {{ {}throw {message}; }}", self.mark(&item.span()));
                format!(
                    "{{ let __a = {sources}; let __b = {targets}; {test} for __k in 1..=__a {{ {} }} }}",
                    link("__k", "__k")
                )
            }
        })
    }

    fn end(&mut self, connection: Node<'a>, part: &str, index: &str) -> Result<End> {
        let name = connection.text(part);
        let size = self.member(&["Part"], name).map_or(Ok(Vec::new()), Node::dimensions)?.pop();
        // The size does not see the variables of the loops around the connection.
        let loops = std::mem::take(&mut self.locals);
        let size = size.map(|size| self.size(&size)).transpose();
        self.locals = loops;
        Ok(match (size?, connection.optional(index)?) {
            (None, _) => End::One("0".into()),
            (Some(size), None) => End::All(size),
            (Some(size), Some(index)) => {
                let (code, mark) = (self.fitted(&index, &Type::Int)?, self.mark(&index.span));
                let message =
                    format!("\"there is no \" + {} + `[${{__i}}], as its size is ${{__n}}`", quoted(name));
                End::One(format!(
                    "{{ let __i = {code}; let __n = {size}; if __i < 1 || __i > __n {{ {mark}throw {message}; }} __i }}"
                ))
            }
        })
    }
}
