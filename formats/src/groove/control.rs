//! A control program as the program `main`.
//!
//! GROOVE takes back no step, whereas a failure that is caught here leaves nothing behind. The two agree if only
//! single steps are tried, so `alap` and `try` take no more than that.

use super::expression::take;
use super::refused;
use graphwright_engine::text::{Diagnostic, Result, SourceFile};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use std::sync::Arc;

const MAX_DEPTH: usize = 32;

/// `rules` has the name here of each rule that may be called.
pub fn program(file: &Arc<SourceFile>, rules: &IndexMap<&str, &str>) -> Result<Json> {
    let mut parser = Parser { file, rest: &file.text, rules };
    let mut steps = Vec::new();
    while !parser.skip().is_empty() {
        steps.push(parser.statement(0)?);
    }
    Ok(steps.into())
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    rest: &'a str,
    rules: &'a IndexMap<&'a str, &'a str>,
}

impl<'a> Parser<'a> {
    /// Moves past space and comments.
    fn skip(&mut self) -> &'a str {
        while let Some((_, end)) =
            [("//", "\n"), ("/*", "*/")].into_iter().find(|it| take(&mut self.rest, it.0))
        {
            self.rest = self.rest.split_once(end).map_or("", |it| it.1);
        }
        self.rest = self.rest.trim_start();
        self.rest
    }

    /// The next word or symbol.
    fn peek(&mut self) -> &'a str {
        let rest = self.skip();
        let word = rest.find(|c: char| !c.is_alphanumeric() && !"_$-.".contains(c)).unwrap_or(rest.len());
        &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))]
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && take(&mut self.rest, token)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.refused()) }
    }

    fn refused(&mut self) -> Diagnostic {
        let token = self.peek();
        let start = self.file.text.len() - self.rest.len();
        let feature = match token {
            "recipe" | "function" => format!("a {token}"),
            "" => "a control program that ends here".into(),
            _ => format!("`{token}` in this place of a control program"),
        };
        refused(&feature).at(&self.file.span(start..start + token.len()))
    }

    fn statement(&mut self, depth: usize) -> Result<Json> {
        if depth < MAX_DEPTH && self.eat("{") {
            let mut steps = Vec::new();
            while !self.eat("}") {
                steps.push(self.statement(depth + 1)?);
            }
            return Ok(steps.into());
        }
        if self.eat("alap") {
            return Ok(json!({"repeat": self.single_step()?}));
        }
        if self.eat("try") {
            let tried = self.single_step()?;
            return Ok(if self.eat("else") {
                json!({"first": [tried, self.single_step()?]})
            } else {
                json!({"try": tried})
            });
        }
        if self.eat("#") {
            let call = self.call()?;
            return self.expect(";").map(|()| json!({"repeat": call}));
        }
        self.single_step()
    }

    /// One of some rules, with or without braces.
    fn single_step(&mut self) -> Result<Json> {
        let has_braces = self.eat("{");
        let mut calls = vec![self.call()?];
        while self.eat("|") {
            calls.push(self.call()?);
        }
        self.expect(";")?;
        if has_braces {
            self.expect("}")?;
        }
        Ok(if calls.len() == 1 { calls.remove(0) } else { json!({"any": calls}) })
    }

    fn call(&mut self) -> Result<Json> {
        let (rules, word) = (self.rules, self.peek());
        let name = rules.get(word).ok_or_else(|| self.refused())?;
        self.expect(word)?;
        if self.eat("(") {
            self.expect(")")?;
        }
        Ok(json!(name))
    }
}
