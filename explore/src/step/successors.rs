//! The transitions that leave one state, each with the state that it leads to.

use crate::state::Codec;
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::value::Value;

/// What a transition does: a rule by its index, the end of a program, or a text by its number in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

impl Label {
    const IS_TEXT: u32 = 1 << 31;
    pub const END: Self = Self(Self::IS_TEXT - 1);

    pub fn of_rule(rule: usize) -> Self {
        Self(rule as u32)
    }

    pub fn of_text(text: &str, codec: &mut Codec<'_>) -> Self {
        Self(codec.values.listed(&Value::Str(text.into())).0 as u32 | Self::IS_TEXT)
    }

    pub fn rule(self) -> Option<usize> {
        (self.0 < Self::END.0).then_some(self.0 as usize)
    }

    pub fn text(self) -> Option<u32> {
        self.0.checked_sub(Self::IS_TEXT)
    }
}

/// How to make one transition again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Way {
    /// The option that is taken at each choice.
    pub choices: Vec<u32>,
    /// How many steps are made and taken back before it.
    pub undone: u32,
}

impl Way {
    pub fn of_match(number: u32) -> Self {
        Self { choices: vec![number], undone: 0 }
    }
}

pub struct Successors {
    /// Each with where its state ends in `states`.
    steps: Vec<(Label, usize)>,
    states: Vec<u8>,
    /// By transition, if they are wanted.
    pub ways: Option<Vec<Way>>,
    /// There are none, because the program fails here.
    pub fails: bool,
    most_bytes: usize,
}

impl Successors {
    pub fn new(most_bytes: usize) -> Self {
        Self { steps: Vec::new(), states: Vec::new(), ways: None, fails: false, most_bytes }
    }

    pub fn clear(&mut self) {
        self.steps.clear();
        self.states.clear();
        self.ways.iter_mut().for_each(Vec::clear);
        self.fails = false;
    }

    #[inline(always)]
    pub fn add(&mut self, label: Label, write: impl FnOnce(&mut Vec<u8>), way: impl FnOnce() -> Way) {
        write(&mut self.states);
        self.steps.push((label, self.states.len()));
        if let Some(ways) = &mut self.ways {
            ways.push(way());
        }
    }

    #[inline(always)]
    pub fn has_room(&self) -> Result<()> {
        match self.states.len() + size_of_val(&self.steps[..]) > self.most_bytes {
            true => Err(Diagnostic::limit("the successors of one state need more memory than is allowed")),
            false => Ok(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, &[u8])> {
        let mut start = 0;
        self.steps
            .iter()
            .map(move |&(label, end)| (label, &self.states[std::mem::replace(&mut start, end)..end]))
    }
}
