//! The channels of one output pin, in order. A pin may gain and lose a million of them.

/// A run is split when it grows past this, so an insertion or a removal moves little.
const LONGEST_RUN: usize = 1024;

#[derive(Clone, Copy)]
pub struct Channel {
    pub receiver: u32,
    /// Which of the receiver's input pins it leads to.
    pub inlet: u32,
    /// How many channels were made before it.
    pub serial: u64,
}

#[derive(Default)]
pub struct Channels {
    len: u32,
    /// The receiver of the first. Most pins have no other, and need not look into `runs`.
    first: u32,
    /// None of them is empty.
    runs: Vec<Vec<Channel>>,
}

impl Channels {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn first_receiver(&self) -> u32 {
        self.first
    }

    pub fn iter(&self) -> impl Iterator<Item = &Channel> {
        self.runs.iter().flatten()
    }

    pub fn nth(&self, mut index: usize) -> Channel {
        let mut run = 0;
        while index >= self.runs[run].len() {
            (index, run) = (index - self.runs[run].len(), run + 1);
        }
        self.runs[run][index]
    }

    /// Adds it after those that are earlier.
    pub fn insert(&mut self, channel: Channel, is_earlier: impl Fn(&Channel) -> bool) {
        if self.runs.is_empty() {
            self.runs = vec![vec![channel]];
        } else {
            let (run, index) = self.find(is_earlier);
            self.runs[run].insert(index, channel);
            if self.runs[run].len() > LONGEST_RUN {
                let rest = self.runs[run].split_off(LONGEST_RUN / 2);
                self.runs[run].shrink_to_fit();
                self.runs.insert(run + 1, rest);
            }
        }
        self.len += 1;
        self.first = self.runs[0][0].receiver;
    }

    /// Removes the first that is not earlier.
    pub fn remove(&mut self, is_earlier: impl Fn(&Channel) -> bool) {
        let (run, index) = self.find(is_earlier);
        self.runs[run].remove(index);
        if self.runs[run].is_empty() {
            self.runs.remove(run);
        }
        self.len -= 1;
        self.first = self.runs.first().map_or(0, |run| run[0].receiver);
    }

    fn find(&self, is_earlier: impl Fn(&Channel) -> bool) -> (usize, usize) {
        let run = self.runs[..self.runs.len() - 1].partition_point(|run| is_earlier(&run[run.len() - 1]));
        (run, self.runs[run].partition_point(is_earlier))
    }
}
