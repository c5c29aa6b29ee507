//! A program as one line of words. Each list starts with its length.

use crate::{Binary, Instruction, Loop, Mode, Output, Program, Relation, Unary};
use std::fmt::{self, Write};
use std::str::{FromStr, SplitAsciiWhitespace};

/// The first word. Its number changes with the format.
const VERSION: &str = "tape1";
const LAST_WORD: &str = "end";

/// Why a text is no program.
#[derive(Debug, PartialEq)]
pub enum Damaged {
    Version,
    Contents,
}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version => write!(f, "the compiled equations do not start with `{VERSION}`"),
            Self::Contents => f.write_str("the compiled equations are damaged"),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{VERSION} {:?} {} {}", self.tolerance.unwrap_or(0.0), self.event_slot, self.names.len())?;
        for name in &self.names {
            f.write_str(" $")?;
            for letter in name.chars() {
                if letter.is_whitespace() || letter.is_control() || "%\"'\\#:".contains(letter) {
                    write!(f, "%{:x};", u32::from(letter))?;
                } else {
                    f.write_char(letter)?;
                }
            }
        }
        write!(f, " {}", self.code.len())?;
        for instruction in &self.code {
            match *instruction {
                Instruction::Constant(value) => write!(f, " c {value:?}"),
                Instruction::Time => write!(f, " t"),
                Instruction::Slot(slot) => write!(f, " s {slot}"),
                Instruction::Guess(slot) => write!(f, " g {slot}"),
                Instruction::Unary(operation, a) => write!(f, " {} {a}", operation.word()),
                Instruction::Binary(operation, a, b) => write!(f, " {} {a} {b}", operation.word()),
                Instruction::Choose(condition, a, b) => write!(f, " if {condition} {a} {b}"),
                Instruction::Solve(number) => write!(f, " solve {number}"),
                Instruction::Root(solve) => write!(f, " r {solve}"),
            }?;
        }
        write!(f, " {}", self.loops.len())?;
        for Loop { first_guess, residuals, is_linear } in &self.loops {
            write!(f, " {first_guess} {is_linear} {}", residuals.len())?;
            residuals.iter().try_for_each(|residual| write!(f, " {residual}"))?;
        }
        for outputs in [&self.outputs, &self.states, &self.guards] {
            write!(f, " {}", outputs.len())?;
            outputs.iter().try_for_each(|Output { slot, register }| write!(f, " {slot} {register}"))?;
        }
        write!(f, " {}", self.modes.len())?;
        for Mode { relation, slot, sides: [a, b] } in &self.modes {
            write!(f, " {} {slot} {a} {b}", relation.word())?;
        }
        write!(f, " {LAST_WORD}")
    }
}

impl FromStr for Program {
    type Err = Damaged;

    fn from_str(text: &str) -> Result<Self, Damaged> {
        let mut words = Words(text.split_ascii_whitespace());
        if words.0.next() != Some(VERSION) {
            return Err(Damaged::Version);
        }
        words
            .program()
            .filter(|program| words.0.eq([LAST_WORD]) && program.is_sound())
            .ok_or(Damaged::Contents)
    }
}

struct Words<'a>(SplitAsciiWhitespace<'a>);

impl Words<'_> {
    fn program(&mut self) -> Option<Program> {
        Some(Program {
            tolerance: Some(self.read()?).filter(|&tolerance| tolerance != 0.0),
            event_slot: self.slot()?,
            names: self.list(Self::name)?,
            code: self.list(Self::instruction)?,
            loops: self.list(|words| {
                Some(Loop {
                    first_guess: words.read()?,
                    is_linear: words.read()?,
                    residuals: words.list(Self::read)?,
                })
            })?,
            outputs: self.list(Self::output)?,
            states: self.list(Self::output)?,
            guards: self.list(Self::output)?,
            modes: self.list(|words| {
                let relation = Relation::from_word(words.0.next()?)?;
                Some(Mode { relation, slot: words.slot()?, sides: [words.read()?, words.read()?] })
            })?,
        })
    }

    fn read<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn slot(&mut self) -> Option<usize> {
        self.read().map(|slot: u32| slot as usize)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.read::<u32>()?).map(|_| item(self)).collect()
    }

    fn output(&mut self) -> Option<Output> {
        Some(Output { slot: self.slot()?, register: self.read()? })
    }

    fn name(&mut self) -> Option<String> {
        let mut pieces = self.0.next()?.strip_prefix('$')?.split('%');
        let mut name = pieces.next()?.to_owned();
        for piece in pieces {
            let (code, rest) = piece.split_once(';')?;
            name.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
            name.push_str(rest);
        }
        Some(name)
    }

    fn instruction(&mut self) -> Option<Instruction> {
        Some(match self.0.next()? {
            "c" => Instruction::Constant(self.read()?),
            "t" => Instruction::Time,
            "s" => Instruction::Slot(self.read()?),
            "g" => Instruction::Guess(self.read()?),
            "if" => Instruction::Choose(self.read()?, self.read()?, self.read()?),
            "solve" => Instruction::Solve(self.read()?),
            "r" => Instruction::Root(self.read()?),
            word => match Unary::from_word(word) {
                Some(operation) => Instruction::Unary(operation, self.read()?),
                None => Instruction::Binary(Binary::from_word(word)?, self.read()?, self.read()?),
            },
        })
    }
}
