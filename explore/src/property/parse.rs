//! The text of a formula.

use super::{Atom, Operator, Property};
use graphwright_engine::text::{Diagnostic, Result, SourceFile};
use std::sync::Arc;

const MOST_NESTING: usize = 100;
const MOST_OPERATORS: usize = 2000;
const HINT: &str = "a formula looks like `AG (Request -> AF Grant)` or `EF {(p:Place) where p.tokens > 2}`";

struct Parser<'a> {
    text: &'a str,
    file: Arc<SourceFile>,
    at: usize,
    depth: usize,
    property: Property,
}

pub fn parse(text: &str, source: &str) -> Result<Property> {
    let property = Property { name: text.trim().into(), atoms: Vec::new(), operators: Vec::new(), root: 0 };
    let mut parser = Parser { text, file: SourceFile::new(source, text), at: 0, depth: 0, property };
    parser.property.root = parser.implication()?;
    if parser.rest().is_empty() {
        Ok(parser.property)
    } else {
        Err(parser.expected("`&`, `|`, `->` or the end"))
    }
}

fn is_in_name(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_'
}

impl<'a> Parser<'a> {
    fn rest(&mut self) -> &'a str {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        &self.text[self.at..]
    }

    fn expected(&mut self, wanted: &str) -> Diagnostic {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        self.file.span(self.at..self.at + length).error(format!("expected {wanted}")).with_hint(HINT)
    }

    /// Passes the first of these that comes next.
    fn eat(&mut self, signs: &[&str]) -> bool {
        let rest = self.rest();
        signs.iter().find(|sign| rest.starts_with(**sign)).inspect(|sign| self.at += sign.len()).is_some()
    }

    fn close(&mut self, sign: &str) -> Result<()> {
        if self.eat(&[sign]) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|sign| !is_in_name(sign)).unwrap_or(rest.len())]
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        self.depth += 1;
        if self.depth > MOST_NESTING || self.property.operators.len() > MOST_OPERATORS {
            return Err(self
                .file
                .span(self.at..self.at)
                .error("this formula is too large")
                .with_hint("ask for its parts one by one"));
        }
        read(self).inspect(|_| self.depth -= 1)
    }

    fn implication(&mut self) -> Result<usize> {
        let premise = self.disjunction()?;
        if !self.eat(&["->"]) {
            return Ok(premise);
        }
        let operands = [self.property.not(premise), self.nested(Self::implication)?];
        Ok(self.property.or(operands))
    }

    fn disjunction(&mut self) -> Result<usize> {
        let mut left = self.conjunction()?;
        while self.eat(&["||", "|"]) {
            let right = self.conjunction()?;
            left = self.property.or([left, right]);
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Result<usize> {
        let mut left = self.nested(Self::unary)?;
        while self.eat(&["&&", "&"]) {
            let right = self.nested(Self::unary)?;
            left = self.property.add(Operator::And(left, right));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<usize> {
        let word = self.word();
        let is_prefix = |pair: &[u8]| matches!(pair, [b'A' | b'E', b'X' | b'F' | b'G']);
        if self.eat(&["!"]) {
            self.nested(Self::unary).map(|operand| self.property.not(operand))
        } else if self.eat(&["("]) {
            let inner = self.implication()?;
            self.close(")").map(|()| inner)
        } else if self.eat(&["{"]) {
            self.pattern()
        } else if !word.is_empty() && word.as_bytes().chunks(2).all(is_prefix) {
            self.at += 2;
            self.nested(Self::unary).map(|operand| self.temporal(&word[..2], operand))
        } else if matches!(word, "A" | "E") && self.rest()[1..].trim_start().starts_with(['(', '[']) {
            self.at += 1;
            self.until(word == "A")
        } else {
            self.name(word)
        }
    }

    fn temporal(&mut self, prefix: &str, operand: usize) -> usize {
        let property = &mut self.property;
        let operand = if prefix.starts_with('A') { property.not(operand) } else { operand };
        let some = match prefix {
            "EX" | "AX" => property.add(Operator::Next(operand)),
            "EF" | "AG" => property.eventually(operand),
            _ => property.add(Operator::Always(operand)),
        };
        if prefix.starts_with('A') { property.not(some) } else { some }
    }

    fn until(&mut self, is_universal: bool) -> Result<usize> {
        let closing = if self.eat(&["["]) { "]" } else { self.close("(").map(|()| ")")? };
        let way = self.implication()?;
        if self.word() != "U" {
            return Err(self.expected("`U`"));
        }
        self.at += 1;
        let goal = self.implication()?;
        self.close(closing)?;
        let property = &mut self.property;
        if !is_universal {
            return Ok(property.add(Operator::Until(way, goal)));
        }
        // It fails if a path leaves the way before the goal, or never comes to the goal.
        let (astray, not_yet) = (property.not(way), property.not(goal));
        let lost = property.add(Operator::And(astray, not_yet));
        let failures = [Operator::Until(not_yet, lost), Operator::Always(not_yet)].map(|it| property.add(it));
        let fails = property.or(failures);
        Ok(property.not(fails))
    }

    fn name(&mut self, word: &str) -> Result<usize> {
        let (start, quoted) =
            (self.at, self.rest().strip_prefix('"').and_then(|rest| Some(rest.split_once('"')?.0)));
        let operator = match (quoted, word) {
            (None, "") => {
                return Err(self.expected("a name, a pattern in braces, `!`, `(` or a temporal operator"));
            }
            (None, "true") => Operator::True,
            (None, "false") => Operator::Not(self.property.add(Operator::True)),
            (None, "deadlock") => Operator::Deadlock,
            _ => {
                let span = self.file.span(start..start + quoted.map_or(word.len(), |name| name.len() + 2));
                self.atom(Atom::Name(quoted.unwrap_or(word).into(), Some(span)))
            }
        };
        self.at += quoted.map_or(word.len(), |name| name.len() + 2);
        Ok(self.property.add(operator))
    }

    fn atom(&mut self, atom: Atom) -> Operator {
        self.property.atoms.push(atom);
        Operator::Atom(self.property.atoms.len() - 1)
    }

    /// `PATTERN}` or `PATTERN where CONDITION}`.
    fn pattern(&mut self) -> Result<usize> {
        let (rest, mut depth, mut split, mut quote, mut is_escaped) = (self.rest(), 0, None, None, false);
        for (at, sign) in rest.char_indices() {
            match (quote, sign) {
                (Some(_), _) if std::mem::take(&mut is_escaped) => {}
                (Some(_), '\\') => is_escaped = true,
                (Some(open), _) => quote = quote.filter(|_| sign != open),
                (None, '"' | '`') => quote = Some(sign),
                (None, '}') if at == 0 => break,
                (None, '}') if depth == 0 => {
                    let condition = split.map(|split| &rest[split + "where".len()..at]);
                    if condition.is_some_and(|condition| condition.trim().is_empty()) {
                        self.at += at;
                        return Err(self.expected("a condition"));
                    }
                    let part = |start: usize, end: usize| self.file.span(self.at + start..self.at + end);
                    let condition = split.map(|split| part(split + "where".len(), at));
                    let atom = self.atom(Atom::pattern(part(0, split.unwrap_or(at)), condition)?);
                    self.at += at + 1;
                    return Ok(self.property.add(atom));
                }
                (None, '(' | '[' | '{') => depth += 1,
                (None, ')' | ']' | '}') => depth -= 1,
                (None, _) if depth == 0 && rest[at..].starts_with("where") => split = split.or(Some(at)),
                _ => {}
            }
        }
        Err(self.expected("a pattern, and `}` after it"))
    }
}
