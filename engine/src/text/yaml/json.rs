//! Reads strict JSON into the items that the YAML parser would give, several times faster.
//!
//! serde_json does the parsing but tells no places, so a cursor follows it from value to value.

use super::document::{Builder, Document, Kind, MAX_KEY_LENGTH};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// None if the text is not JSON, or the YAML parser may find an error in it.
pub(super) fn parse(builder: Builder, text: &str) -> Option<Document> {
    let (mut parser, mut cursor) =
        (serde_json::Deserializer::from_str(text), Cursor { builder, text, at: 0 });
    cursor.deserialize(&mut parser).and_then(|()| parser.end()).ok()?;
    is_printable(text).then_some(cursor.builder.document)
}

/// Whether it has none of the characters that JSON can hold raw, and YAML cannot.
fn is_printable(text: &str) -> bool {
    let is_refused = |c| matches!(c, '\u{80}'..='\u{84}' | '\u{86}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    !text.contains('\u{7f}') && (text.is_ascii() || !text.contains(is_refused))
}

struct Cursor<'a> {
    builder: Builder,
    text: &'a str,
    at: usize,
}

fn refused<E: Error>(_: impl Sized) -> E {
    E::custom("left to the YAML parser")
}

impl Cursor<'_> {
    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> Option<u8> {
        let rest = &self.text.as_bytes()[self.at..];
        let count = rest.iter().take_while(|&&byte| is_skipped(byte)).count();
        self.at += count;
        rest.get(count).copied()
    }

    /// Moves to the next value or bracket, and gives its first byte.
    #[inline]
    fn advance(&mut self) -> Option<u8> {
        self.skip(|byte| byte <= b' ' || byte == b',' || byte == b':')
    }

    #[inline]
    fn string<E: Error>(&mut self, length: usize, decoded: Option<&str>) -> Result<(), E> {
        self.at += length;
        self.builder.scalar(Kind::Quoted, self.at - length..self.at, decoded, 0).map_err(refused)
    }

    fn begin<E: Error>(&mut self, kind: Kind) -> Result<(), E> {
        self.at += 1;
        self.builder.begin(kind, self.at - 1..self.at, true, 0).map_err(refused)
    }

    fn end<E: Error>(&mut self) -> Result<(), E> {
        self.advance();
        self.at += 1;
        self.builder.end(self.at).map_err(refused)
    }
}

impl<'a> DeserializeSeed<'a> for &mut Cursor<'a> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        match self.advance() {
            Some(b'"') => parser.deserialize_str(self),
            Some(b'{') => parser.deserialize_map(self),
            Some(b'[') => parser.deserialize_seq(self),
            // A number stays text, since the type that it is read as gives it its meaning.
            _ => {
                let start = self.at;
                parser.deserialize_ignored_any(IgnoredAny)?;
                self.skip(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'));
                self.builder.scalar(Kind::Plain, start..self.at, None, 0).map_err(refused)
            }
        }
    }
}

impl<'a> Visitor<'a> for &mut Cursor<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a list or a map")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<(), E> {
        self.string(text.len() + 2, None)
    }

    /// A string with escapes, whose length in the file takes a second look.
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let mut values = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter::<IgnoredAny>();
        values.next();
        self.string(values.byte_offset(), Some(text))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        self.begin(Kind::List)?;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.end()
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        self.begin(Kind::Map)?;
        let mut before = self.at;
        while entries.next_key_seed(&mut *self)?.is_some() {
            self.advance();
            if self.at - before >= MAX_KEY_LENGTH {
                return Err(refused(()));
            }
            entries.next_value_seed(&mut *self)?;
            before = self.at;
        }
        self.end()
    }
}
