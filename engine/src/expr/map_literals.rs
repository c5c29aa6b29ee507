//! Finds the entries of each `#{...}` among the tokens that Rhai's parser read.
//!
//! Its tree keeps the entries whose values are constant apart, without their order or their places.

use rhai::{Position, Token};
use std::collections::BTreeMap;

pub struct Entry {
    pub key: String,
    /// The colon before the value, and the comma or the brace after it.
    pub around: [Position; 2],
}

/// The entries of each literal as they are written, by the position of its `#{`.
pub fn entries(tokens: &[(Token, Position)]) -> BTreeMap<Position, Vec<Entry>> {
    let (mut literals, mut open) = (BTreeMap::new(), Vec::<(Position, Vec<Entry>)>::new());
    for (index, (token, position)) in tokens.iter().enumerate() {
        match (token, open.last_mut()) {
            (
                Token::MapStart
                | Token::LeftBrace
                | Token::LeftParen
                | Token::LeftBracket
                | Token::QuestionBracket,
                _,
            ) => {
                open.push((*position, Vec::new()));
            }
            (Token::Colon, Some((_, entries))) => {
                if let Token::Identifier(key) | Token::StringConstant(key) = &tokens[index - 1].0 {
                    entries.push(Entry { key: key.to_string(), around: [*position, Position::NONE] });
                }
            }
            (Token::Comma | Token::RightBrace, Some((_, entries))) => {
                if let Some(last) = entries.last_mut().filter(|last| last.around[1].is_none()) {
                    last.around[1] = *position;
                }
            }
            _ => {}
        }
        if matches!(token, Token::RightBrace | Token::RightParen | Token::RightBracket) {
            literals.extend(open.pop().filter(|(_, entries)| !entries.is_empty()));
        }
    }
    literals
}
