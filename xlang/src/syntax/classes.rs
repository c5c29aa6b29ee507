//! Files, classes and their sections.

use super::Item;
use super::cursor::Cursor;
use graphwright_engine::text::{Diagnostics, Result, Snippet, SourceFile};
use std::sync::Arc;

const KINDS: [&str; 9] =
    ["class", "couple", "discrete", "continuous", "agent", "record", "function", "connector", "enum"];
const INNER_KINDS: [&str; 3] = ["function", "record", "enum"];
const SECTIONS: [&str; 10] =
    ["definition", "parameter", "value", "port", "part", "connection", "state", "equation", "plan", "action"];

pub struct ParsedFile {
    /// Its package.
    pub within: String,
    pub classes: Vec<Item>,
}

/// Fails with every syntax error that it finds.
pub fn parse_file(file: &Arc<SourceFile>) -> Result<ParsedFile, Diagnostics> {
    let source = Snippet::new(file.text.as_str(), file.span(0..file.text.len()));
    let (mut cursor, mut parsed) =
        (Cursor::new(&source), ParsedFile { within: String::new(), classes: Vec::new() });
    // What is left out for a bad character would only cause further errors.
    cursor.errors.finish()?;
    if cursor.accept("within") {
        match cursor.package() {
            Ok(package) => parsed.within = package,
            Err(error) => cursor.recover(error, 0),
        }
    }
    while !cursor.is_over() {
        let class = match cursor.class_kind() {
            Some(_) => cursor.class(),
            None => Err(cursor.expected("a class").with_hint(match cursor.peek(0) {
                "import" => "an import stands inside the class that needs it".into(),
                "end" => "there is one `end` too many before this line".into(),
                _ => format!("a class starts with its kind, one of {}, and its name", KINDS.join(", ")),
            })),
        };
        match cursor.errors.keep(class) {
            Some(class) => parsed.classes.push(class),
            None => while !cursor.advance().is_empty() && cursor.class_kind().is_none() {},
        }
    }
    match parsed.classes.last_mut() {
        Some(last) => cursor.comments_into(last, "afterword"),
        None if cursor.errors.0.is_empty() => {
            cursor.errors.push(
                cursor.span().error("the file has no class").with_hint("start one, as in `couple Name`"),
            );
        }
        None => {}
    }
    cursor.errors.finish().map(|()| parsed)
}

impl<'a> Cursor<'a> {
    fn package(&mut self) -> Result<String> {
        let package = if self.peek(0) == ";" { String::new() } else { self.path("the name of a package")? };
        self.expect(";").map(|()| package)
    }

    /// The kind of the class that starts here, if one does.
    fn class_kind(&self) -> Option<&'a str> {
        let ahead = usize::from(self.peek(0) == "partial");
        Some(self.peek(ahead)).filter(|kind| KINDS.contains(kind) && self.is_name(ahead + 1))
    }

    fn class(&mut self) -> Result<Item> {
        let mut class = self.start("Class");
        class.flag("partial", self.accept("partial"));
        let kind = self.advance();
        class.set("kind", kind);
        self.label(&mut class, "the name of the class")?;
        if kind == "enum" {
            return self.literals(class);
        }
        self.remark(&mut class);
        let mut section = "definition";
        let is_inner = |kind| INNER_KINDS.contains(&kind);
        while !self.is_over() && self.peek(0) != "end" && self.class_kind().is_none_or(is_inner) {
            let start = self.at;
            match self.nested(|it| it.member(&mut section)) {
                Ok(members) => class.hold("body", members),
                Err(error) => self.recover(error, start),
            }
        }
        self.end(&mut class, kind);
        Ok(class)
    }

    fn label(&mut self, item: &mut Item, wanted: &str) -> Result<()> {
        item.span = self.span();
        item.set("name", self.name(wanted)?);
        Ok(())
    }

    fn literals(&mut self, mut class: Item) -> Result<Item> {
        self.expect("{")?;
        let literal = |it: &mut Self| {
            let mut literal = it.start("Literal");
            it.label(&mut literal, "the name of a value").map(|()| literal)
        };
        class.hold("body", self.list("}", literal)?);
        self.accept(";");
        self.remark(&mut class);
        Ok(class)
    }

    fn member(&mut self, section: &mut &'static str) -> Result<Vec<Item>> {
        if self.peek(1) == ":" {
            let unknown = self.expected("the name of a section").suggesting(self.peek(0), SECTIONS);
            let name = self.accept_any(&SECTIONS).or_else(|| (self.advance(), None).1);
            self.advance();
            self.errors.0.extend(name.is_none().then_some(unknown));
            *section = name.unwrap_or("value");
            return Ok(Vec::new());
        }
        let word = if self.is_name(1) { self.peek(0) } else { "" };
        Ok(vec![match (word, *section) {
            _ if self.class_kind().is_some() => self.class()?,
            ("import", _) => self.import()?,
            ("extends", _) => self.extends()?,
            ("plan", _) => self.plan()?,
            ("state", _) | ("initial", "state") => self.state()?,
            (_, "parameter") => return self.declarations("Parameter"),
            (_, "value") => return self.declarations("Value"),
            (_, "port") => return self.declarations("Port"),
            (_, "part") => return self.declarations("Part"),
            (_, "connection" | "equation" | "action") => return self.statement(section),
            (_, "state") => return Err(self.expected("`state`, or `initial state`, and a name")),
            _ => {
                return Err(self
                    .expected("a section")
                    .with_hint("start one with a line such as `value:` or `port:`"));
            }
        }])
    }

    fn import(&mut self) -> Result<Item> {
        let mut item = self.start("Import");
        self.advance();
        let (start, mut path) = (self.at, self.path("the name of a class")?);
        if self.accept(".") {
            self.expect("*")?;
            path += ".*";
        }
        item.span = self.span_from(start);
        item.set("path", &*path);
        if !path.ends_with('*') && self.accept("as") {
            item.set("alias", self.name("a name")?);
        }
        self.finish(item)
    }

    fn extends(&mut self) -> Result<Item> {
        let mut item = self.start("Extends");
        self.advance();
        item.span = self.source(Self::type_name)?;
        item.set("type", item.span.clone());
        self.modifiers(&mut item)?;
        self.finish(item)
    }

    fn modifiers(&mut self, item: &mut Item) -> Result<()> {
        let modifier = |it: &mut Self| {
            let mut modifier = Item::new("Modifier", it.span());
            it.label(&mut modifier, "the name of a parameter")?;
            it.expect("=").map_err(|error| error.with_hint("a modifier is `name = value`"))?;
            modifier.set("value", it.source(Self::expression)?);
            Ok(modifier)
        };
        if self.accept("(") {
            item.hold("modifiers", self.list(")", modifier)?);
        }
        Ok(())
    }

    fn plan(&mut self) -> Result<Item> {
        let mut plan = self.start("Plan");
        self.advance();
        self.label(&mut plan, "the name of the plan")?;
        self.remark(&mut plan);
        plan.hold("body", self.block("action"));
        self.end(&mut plan, "plan");
        Ok(plan)
    }

    fn state(&mut self) -> Result<Item> {
        let mut state = self.start("State");
        state.flag("initial", self.accept("initial"));
        self.expect("state")?;
        self.label(&mut state, "the name of the state")?;
        self.remark(&mut state);
        while self.peek(0) == "when" {
            state.hold("body", vec![self.handler()]);
        }
        self.end(&mut state, "state");
        Ok(state)
    }

    /// One item for each name, as in `Pin p, n;`.
    pub(super) fn declarations(&mut self, kind: &'static str) -> Result<Vec<Item>> {
        let (mut item, mut items) = (self.start(kind), Vec::new());
        let mut shared = Item::new(kind, self.span());
        let prefixes: &[(_, &[_])] = match kind {
            "Port" => &[("carries", &["event", "message"]), ("direction", &["input", "output"])],
            "Value" => &[("flow", &["flow"])],
            _ => &[],
        };
        for (field, words) in prefixes {
            match self.is_name(1).then(|| self.accept_any(words)).flatten() {
                Some("flow") => shared.flag(field, true),
                Some(word) => shared.set(field, word),
                None => {}
            }
        }
        shared.set("type", self.source(Self::type_name)?);
        self.dimensions(&mut shared)?;
        loop {
            item.fields.extend(shared.fields.iter().cloned());
            self.label(&mut item, "a name after the type")?;
            self.dimensions(&mut item)?;
            if kind == "Part" {
                self.modifiers(&mut item)?;
            } else if self.accept("=") {
                item.set("value", self.source(Self::expression)?);
            }
            if !self.accept(",") {
                items.push(self.finish(item)?);
                return Ok(items);
            }
            items.push(std::mem::replace(&mut item, self.start(kind)));
        }
    }

    fn dimensions(&mut self, item: &mut Item) -> Result<()> {
        if item.get("size").is_none() && self.accept("[") {
            item.set("size", self.source(Self::expressions)?);
            self.expect("]")?;
        }
        Ok(())
    }
}
