//! Statements, equations and connections, with the blocks that hold them.

use super::cursor::Cursor;
use super::{Field, Item};
use graphwright_engine::text::Result;

impl Cursor<'_> {
    /// The items of `section` up to the word that ends their block.
    pub(super) fn block(&mut self, section: &'static str) -> Vec<Item> {
        let mut items = Vec::new();
        while !self.is_over() && !self.ends_block(section) {
            let start = self.at;
            match self.nested(|it| it.statement(section)) {
                Ok(more) => items.extend(more),
                Err(error) => self.recover(error, start),
            }
        }
        items
    }

    /// A block whose `end` is missing stops at what can only follow it.
    fn ends_block(&self, section: &str) -> bool {
        match self.peek(0) {
            "end" | "else" | "elseif" => true,
            "when" => section == "action",
            "out" if self.peek(1) == ":" => true,
            "out" => section == "action" && !["=", ":=", ".", "["].contains(&self.peek(1)),
            "state" | "plan" | "initial" if self.is_name(1) => true,
            _ => self.peek(1) == ":",
        }
    }

    pub(super) fn statement(&mut self, section: &'static str) -> Result<Vec<Item>> {
        let is_action = section == "action";
        Ok(vec![match self.peek(0) {
            "if" => self.branches(section),
            "for" => self.control("For", section, |it, item| {
                item.set("variable", it.name("the name of the loop's variable")?);
                it.expect("in")?;
                it.source(Self::range).map(|range| item.set("range", range))
            }),
            "while" if is_action => self.control("While", section, Self::condition),
            "break" | "return" if is_action => {
                let item = self.start(if self.peek(0) == "break" { "Break" } else { "Return" });
                self.advance();
                self.finish(item)?
            }
            "when" if section == "equation" => self.handler(),
            "connect" if !is_action && self.peek(1) == "(" => self.connection()?,
            _ if section == "connection" => return Err(self.expected("`connect(from, to);`")),
            _ if is_action && self.starts_declaration() => return self.declarations("Local"),
            _ => self.equality(is_action)?,
        }])
    }

    /// A type and then a name.
    fn starts_declaration(&mut self) -> bool {
        let start = self.at;
        let is_typed = self.type_name().is_ok()
            && (!self.accept("[") || self.expressions().is_ok() && self.accept("]"))
            && self.is_name(0);
        self.at = start;
        is_typed
    }

    /// An equation, an assignment or a call.
    fn equality(&mut self, is_action: bool) -> Result<Item> {
        let mut item = self.start("Equation");
        let left = self.source(Self::expression)?;
        item.span = left.clone();
        if is_action && left.text().ends_with(')') && !["=", ":="].contains(&self.peek(0)) {
            item.kind = "Call";
            item.set("value", left);
            return self.finish(item);
        }
        if !(is_action && self.accept(":=")) {
            self.expect("=")?;
        }
        let (kind, sides) =
            if is_action { ("Assignment", ["target", "value"]) } else { ("Equation", ["left", "right"]) };
        item.kind = kind;
        item.set(sides[0], left);
        item.set(sides[1], self.source(Self::expression)?);
        self.finish(item)
    }

    fn condition(&mut self, item: &mut Item) -> Result<()> {
        item.set("condition", self.source(Self::expression)?);
        if self.peek(0) == "=" {
            return Err(self
                .span()
                .error("`=` assigns, and cannot stand in a condition")
                .with_hint("`==` compares"));
        }
        Ok(())
    }

    fn control(
        &mut self,
        kind: &'static str,
        section: &'static str,
        head: impl FnOnce(&mut Self, &mut Item) -> Result<()>,
    ) -> Item {
        let (mut item, word) = (self.start(kind), self.advance());
        item.set("section", section);
        self.head(&mut item, "loop", head);
        item.hold("body", self.block(section));
        self.end(&mut item, word);
        item
    }

    fn branches(&mut self, section: &'static str) -> Item {
        let (mut item, mut word) = (self.start("If"), "");
        item.set("section", section);
        while word != "else" && (word.is_empty() || ["elseif", "else"].contains(&self.peek(0))) {
            let mut branch = self.start("Branch");
            word = self.advance();
            match word {
                "else" => self.remark(&mut branch),
                _ => self.head(&mut branch, "then", Self::condition),
            }
            branch.hold("body", self.block(section));
            item.hold("body", vec![branch]);
        }
        self.end(&mut item, "if");
        item
    }

    pub(super) fn handler(&mut self) -> Item {
        let mut item = self.start("Handler");
        self.advance();
        self.head(&mut item, "then", |it, item| {
            let is_call = it.peek(1) == "(";
            let Some(trigger) = is_call.then(|| it.accept_any(&["entry", "timeover", "receive"])).flatten()
            else {
                return it.condition(item);
            };
            item.set("trigger", trigger);
            it.advance();
            if trigger != "receive" {
                return it.expect(")");
            }
            let ports = it.list(")", |it| it.name("the name of a port").map(String::from))?;
            item.set("ports", Field::Texts(ports));
            Ok(())
        });
        item.hold("body", self.block("action"));
        if self.accept("out") {
            self.accept(":");
            item.hold("out", self.block("action"));
        }
        self.end(&mut item, "when");
        item
    }

    fn connection(&mut self) -> Result<Item> {
        let (start, mut item) = (self.at, self.start("Connection"));
        self.advance();
        for (opener, [part, index, port]) in [
            ("(", ["source", "source_index", "source_port"]),
            (",", ["target", "target_index", "target_port"]),
        ] {
            self.expect(opener)?;
            let mut name = self.name("a port, or a part and its port")?;
            if self.accept("[") {
                item.set(index, self.source(Self::expression)?);
                self.expect("]")?;
                if self.peek(0) != "." {
                    return Err(self
                        .expected("`.` and a port")
                        .with_hint("only a part has an index; a port is joined whole"));
                }
            }
            if self.accept(".") {
                item.set(part, name);
                name = self.name("the name of a port")?;
            }
            if self.peek(0) == "." {
                let hint = "give the part a port of its own, and connect the inner one to that";
                return Err(self.span().error("a connection cannot reach inside a part").with_hint(hint));
            }
            item.set(port, name);
        }
        self.expect(")")?;
        item.span = self.span_from(start);
        self.finish(item)
    }
}
