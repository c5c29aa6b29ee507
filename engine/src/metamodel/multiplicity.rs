//! Bounds on a count, written `1`, `0..1` or `1..*`.

use crate::text::Result;
use crate::text::yaml::Node;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Multiplicity {
    pub min: u32,
    pub max: Option<u32>,
}

impl Multiplicity {
    /// Any count, if nothing is written.
    pub fn read(node: Option<Node<'_>>) -> Result<Self> {
        let Some(node) = node else { return Ok(Self::default()) };
        node.scalar()
            .and_then(Self::parse)
            .ok_or_else(|| node.expected("a count").with_hint("write it as `1`, `0..1`, `2..5` or `1..*`"))
    }

    fn parse(text: &str) -> Option<Self> {
        let (min, max) = text.split_once("..").unwrap_or((text, text));
        let max = if max.trim() == "*" { None } else { Some(max.trim().parse().ok()?) };
        let min = if text == "*" { 0 } else { min.trim().parse().ok()? };
        max.is_none_or(|max| min <= max).then_some(Self { min, max })
    }

    pub fn allows(self, count: u32) -> bool {
        self.min <= count && self.max.is_none_or(|max| count <= max)
    }

    pub fn is_at_most_one(self) -> bool {
        self.max.is_some_and(|max| max <= 1)
    }
}

impl fmt::Display for Multiplicity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (min, None) => write!(f, "at least {min}"),
            (min, Some(max)) if min == max => write!(f, "exactly {min}"),
            (0, Some(max)) => write!(f, "at most {max}"),
            (min, Some(max)) => write!(f, "from {min} to {max}"),
        }
    }
}
