//! The choices of one way through a program. Counting them up like a number goes through all ways.

#[derive(Default)]
pub struct Script {
    /// The option that is taken, and the last that is to be.
    choices: Vec<[u32; 2]>,
    /// How many of them this run has made.
    pub made: usize,
    /// It was given an option that does not exist.
    pub is_wrong: bool,
}

impl Script {
    pub fn given(choices: &[u32]) -> Self {
        Self { choices: choices.iter().map(|&option| [option; 2]).collect(), ..Self::default() }
    }

    /// Whether no earlier run has come this way.
    pub fn is_new(&self) -> bool {
        self.made == self.choices.len()
    }

    /// The first so many options that were taken.
    pub fn taken(&self, count: usize) -> impl Iterator<Item = u32> {
        self.choices[..count].iter().map(|[option, _]| *option)
    }

    /// One of `0..count`.
    pub fn choose(&mut self, count: usize) -> usize {
        if count < 2 { 0 } else { self.next([0, count as u32 - 1], count) }
    }

    /// What earlier runs found here, or else `answer`, which later ones will then be told.
    pub fn remember(&mut self, answer: bool) -> bool {
        self.next([answer.into(); 2], 2) == 1
    }

    fn next(&mut self, new: [u32; 2], count: usize) -> usize {
        if self.is_new() {
            self.choices.push(new);
        }
        let option = self.choices[self.made][0] as usize;
        self.made += 1;
        self.is_wrong |= option >= count;
        option.min(count - 1)
    }

    /// Goes to the next way that differs within the first `count` choices. False if there is none.
    pub fn advance(&mut self, count: usize) -> bool {
        self.choices.truncate(count);
        self.made = 0;
        while self.choices.pop_if(|[option, last]| option == last).is_some() {}
        self.choices.last_mut().map(|[option, _]| *option += 1).is_some()
    }
}
