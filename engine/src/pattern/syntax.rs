//! Parses patterns such as `(a:Type {x: 1})-[e:edge]->(b)<-[:other+]-()`.

use crate::expr::code_length;
use crate::text::{Result, Snippet, Span};
use std::ops::Range;
use winnow::ascii::till_line_ending;
use winnow::combinator::{alt, opt, preceded, repeat, separated};
use winnow::error::{ContextError, ParserError};
use winnow::stream::{Location, Stream};
use winnow::token::take_while;
use winnow::{LocatingSlice, Parser};

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// What is written between the brackets of a node or an edge.
#[derive(Clone)]
pub struct Written {
    pub span: Span,
    pub variable: Option<Word>,
    /// A node has at most one type. An edge with several is a path.
    pub labels: Vec<Word>,
    /// `+` or `*`, on a path.
    pub repetition: Option<char>,
    pub values: Vec<(Word, Snippet)>,
}

#[derive(Default)]
pub struct WrittenPattern {
    pub nodes: Vec<Written>,
    /// Each with its source and target, as indexes into `nodes`.
    pub edges: Vec<(Written, [usize; 2])>,
}

impl Written {
    pub fn is_path(&self) -> bool {
        self.labels.len() != 1 || self.repetition.is_some()
    }
}

type Input<'a> = LocatingSlice<&'a str>;
/// The context is what was expected.
type Failure = ContextError<&'static str>;
type Parsed<T> = Result<T, Failure>;

pub fn parse(snippet: &Snippet) -> Result<WrittenPattern> {
    let mut pattern = WrittenPattern::default();
    let paths = |input: &mut Input<'_>| -> Parsed<()> {
        blank(input)?;
        while !input.is_empty() {
            Reader(snippet).path(input, &mut pattern)?;
            opt(symbol(",")).parse_next(input)?;
        }
        Ok(())
    };
    { paths }.parse(Input::new(&snippet.text)).map_err(|error: winnow::error::ParseError<_, Failure>| {
        let expected = error.inner().context().next().unwrap_or(&"something else");
        let (before, after) = snippet.text.split_at(error.offset());
        if before.trim_end().ends_with(['*', '+'])
            && after.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        {
            let hint =
                "`+` is one edge or more, and `*` none or more; for a fixed length, write out each edge";
            return snippet.syntax_error(error.offset(), "a path cannot have bounds".into(), hint);
        }
        let hint = "patterns look like `(a:Type {x: 1})-[e:edge]->(b)<-[:other]-()`";
        snippet.syntax_error(error.offset(), format!("expected {expected}"), hint)
    })?;
    Ok(pattern)
}

/// White space and `//` comments.
fn blank(input: &mut Input<'_>) -> Parsed<()> {
    repeat(0.., alt((take_while(1.., char::is_whitespace), preceded("//", till_line_ending))))
        .parse_next(input)
}

fn symbol<'a>(text: &'static str) -> impl Parser<Input<'a>, Range<usize>, Failure> {
    winnow::combinator::terminated(text.span(), blank)
}

struct Reader<'a>(&'a Snippet);

impl Reader<'_> {
    fn path(&self, input: &mut Input<'_>, pattern: &mut WrittenPattern) -> Parsed<()> {
        pattern.nodes.push(self.node(input)?);
        while let Some(start) = opt(alt((symbol("<-"), symbol("-")))).parse_next(input)? {
            let mut edge = self.bare(start.clone());
            if opt(symbol("[")).parse_next(input)?.is_some() {
                edge = self.inside(input, start.clone(), true)?;
                symbol("]").context("`]`").parse_next(input)?;
            }
            let (near, far) = (pattern.nodes.len() - 1, pattern.nodes.len());
            let points_back = start.len() == 2;
            if points_back {
                symbol("-").context("`-`, to end an edge that starts with `<-`").parse_next(input)?;
            } else {
                symbol("->").context("`->`, as every edge has a direction").parse_next(input)?;
            }
            pattern.edges.push((edge, if points_back { [far, near] } else { [near, far] }));
            pattern.nodes.push(self.node(input)?);
        }
        Ok(())
    }

    fn node(&self, input: &mut Input<'_>) -> Parsed<Written> {
        let open = symbol("(").context("`(`, to start a node").parse_next(input)?;
        let node = self.inside(input, open, false)?;
        symbol(")").context("`)`").parse_next(input)?;
        Ok(node)
    }

    fn bare(&self, at: Range<usize>) -> Written {
        Written {
            span: self.0.span_of(at),
            variable: None,
            labels: Vec::new(),
            repetition: None,
            values: Vec::new(),
        }
    }

    /// The name of a type may have a dot, as in `target.Place`.
    fn word(&self, input: &mut Input<'_>, is_type: bool) -> Parsed<Word> {
        let letters = take_while(1.., |c: char| c.is_alphanumeric() || c == '_' || (is_type && c == '.'));
        let (text, range): (&str, _) = letters.with_span().context("a name").parse_next(input)?;
        blank(input)?;
        Ok(Word { text: text.into(), span: self.0.span_of(range) })
    }

    fn inside(&self, input: &mut Input<'_>, open: Range<usize>, is_edge: bool) -> Parsed<Written> {
        let [word, label] =
            [false, !is_edge].map(|is_type| move |input: &mut Input<'_>| self.word(input, is_type));
        let mut written = Written { variable: opt(word).parse_next(input)?, ..self.bare(open) };
        if opt(symbol(":")).parse_next(input)?.is_some() {
            let most = if is_edge { usize::MAX } else { 1 };
            written.labels = separated(1..=most, label, (symbol("|"), opt(symbol(":")))).parse_next(input)?;
        }
        if is_edge {
            written.repetition =
                opt(alt((symbol("+").value('+'), symbol("*").value('*')))).parse_next(input)?;
        }
        if opt(symbol("{")).parse_next(input)?.is_some() {
            while opt(symbol("}")).parse_next(input)?.is_none() {
                written.values.push(self.value(input)?);
                opt(symbol(",")).parse_next(input)?;
            }
        }
        if let Some(first) = written.variable.iter().chain(&written.labels).next() {
            written.span = first.span.clone();
        }
        Ok(written)
    }

    fn value(&self, input: &mut Input<'_>) -> Parsed<(Word, Snippet)> {
        let name = self.word(input, false)?;
        symbol(":").context("`:` and a value").parse_next(input)?;
        let code = |input: &mut Input<'_>| {
            let length = code_length(input, &[',', '}']).filter(|&length| length > 0);
            let (start, length) =
                (input.current_token_start(), length.ok_or_else(|| Failure::from_input(input))?);
            input.next_slice(length);
            Ok(self.0.slice(start..start + length))
        };
        Ok((name, { code }.context("a value and then `}`").parse_next(input)?))
    }
}
