//! Splits X text into tokens and comments.

use graphwright_engine::text::{Diagnostics, Snippet};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Most keywords are names too, since they are keywords only in their place.
    Name,
    Number,
    Text,
    Symbol,
    Comment,
    End,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

const PAIRS: [&str; 8] = ["==", "!=", "<>", "<=", ">=", ":=", "&&", "||"];
const SINGLES: &str = "+-*/%^=<>()[]{},;:.!";

/// The last token is [`Kind::End`]. What is no token is reported and left out.
pub fn split(source: &Snippet, errors: &mut Diagnostics) -> Vec<Token> {
    let (text, mut tokens, mut at) = (&source.text, Vec::new(), 0);
    while let Some(start) = text[at..].find(|c: char| !c.is_whitespace()).map(|skipped| at + skipped) {
        let (length, outcome) = next_token(&text[start..]);
        at = start + length;
        match outcome {
            Ok(kind) => tokens.push(Token { kind, range: start..at }),
            Err(_) if errors.has_plenty() => break,
            Err((message, hint)) => {
                errors.push(
                    source.span_of(start..text.ceil_char_boundary(start + 1)).error(message).with_hint(hint),
                );
            }
        }
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: Kind::End, range: end..end });
    tokens
}

/// Its length, and its kind or else a message and a hint.
fn next_token(rest: &str) -> (usize, Result<Kind, (String, &'static str)>) {
    let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    let is_on_line = |c| c != '\n' && c != '\r';
    let first = rest.chars().next().unwrap_or_default();
    match first {
        '/' if rest.starts_with("//") => (run(is_on_line), Ok(Kind::Comment)),
        '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
            Some(length) => (length + 4, Ok(Kind::Comment)),
            None => (rest.len(), Err(("this comment is not closed".into(), "end it with `*/`"))),
        },
        '"' => match text_length(rest) {
            Some(length) => (length, Ok(Kind::Text)),
            None => {
                (run(is_on_line), Err(("this string is not closed".into(), "end it with `\"` on its line")))
            }
        },
        '0'..='9' => (number_length(rest), Ok(Kind::Number)),
        '.' if rest[1..].starts_with(|c: char| c.is_ascii_digit()) => (number_length(rest), Ok(Kind::Number)),
        _ if first == '_' || first.is_alphabetic() && !first.is_numeric() => {
            (run(|c| c == '_' || c.is_alphanumeric()), Ok(Kind::Name))
        }
        _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (2, Ok(Kind::Symbol)),
        _ if SINGLES.contains(first) => (1, Ok(Kind::Symbol)),
        _ => {
            let hint = match first {
                '\'' => "strings take double quotes",
                '#' => "comments start with `//`",
                '`' => "remove the Markdown fences around the file",
                _ if first.is_ascii() => "remove it",
                _ => {
                    "outside strings and comments, punctuation is ASCII: write `;`, `,`, `:`, `(`, `)` and `\"`"
                }
            };
            (first.len_utf8(), Err((format!("unexpected character {first:?}"), hint)))
        }
    }
}

fn text_length(rest: &str) -> Option<usize> {
    let mut characters = rest.char_indices().skip(1).take_while(|(_, c)| !matches!(c, '\n' | '\r'));
    while let Some((at, c)) = characters.next() {
        match c {
            '"' => return Some(at + 1),
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    None
}

fn number_length(rest: &str) -> usize {
    let digits = |from: usize| from + rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(0);
    let mantissa = if rest[whole..].starts_with('.') { digits(whole + 1) } else { whole };
    let Some(exponent) = rest[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let start = mantissa + 1 + usize::from(exponent.starts_with(['+', '-']));
    if digits(start) > start { digits(start) } else { mantissa }
}
