//! Named random streams and the distributions that draw from them.

use crate::float::show;
use crate::{Data, Fault, Text};
use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;
use rand_pcg::Pcg64Mcg;
use std::collections::HashMap;

/// One sequence of random numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Stream(Pcg64Mcg);

/// For code that draws nothing, but must be given a stream.
impl Default for Stream {
    #[inline]
    fn default() -> Self {
        Self(Pcg64Mcg::new(0))
    }
}

impl Stream {
    /// The stream that a seed gives to a name, whatever other streams there are.
    pub fn new(seed: u64, name: &str) -> Self {
        // Each byte passes through the seeding function, whose output is fixed by its crate.
        let mix = |state: u64, byte: u8| Pcg64Mcg::seed_from_u64(state ^ u64::from(byte)).random();
        Self(Pcg64Mcg::seed_from_u64(name.bytes().fold(mix(seed, 0), mix)))
    }

    /// The state as it is saved in a model file.
    pub fn save(&self) -> String {
        format!("x{:032x}", self.0.state())
    }

    /// Reads what [`Stream::save`] wrote.
    pub fn restore(saved: &str) -> Option<Self> {
        let state = u128::from_str_radix(saved.strip_prefix('x')?, 16).ok()?;
        Some(Self(Pcg64Mcg::new(state)))
    }

    /// One of `0..count`. A choice among one draws nothing.
    #[inline]
    pub fn choose(&mut self, count: usize) -> usize {
        if count > 1 { self.0.random_range(0..count as u64) as usize } else { 0 }
    }
}

/// The streams of one model.
#[derive(Clone, Debug, Default)]
pub struct Streams {
    seed: u64,
    by_name: HashMap<Text, Stream>,
}

impl Streams {
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Starts every stream afresh, unless `seed` is the one that they came from.
    pub fn reseed(&mut self, seed: u64) {
        if seed != self.seed {
            *self = Self { seed, by_name: HashMap::new() };
        }
    }

    pub fn get(&mut self, name: &Text) -> &mut Stream {
        self.by_name.entry(name.clone()).or_insert_with(|| Stream::new(self.seed, name))
    }

    /// Hands a stream to an owner, who gives it back with [`Streams::set`].
    pub fn take(&mut self, name: &str) -> Stream {
        self.by_name.remove(name).unwrap_or_else(|| Stream::new(self.seed, name))
    }

    pub fn set(&mut self, name: Text, stream: Stream) {
        self.by_name.insert(name, stream);
    }

    /// The states of the streams that have been drawn from, by name.
    pub fn to_data(&self) -> Data {
        let mut used: Vec<_> = self.by_name.iter().collect();
        used.retain(|(name, stream)| **stream != Stream::new(self.seed, name));
        used.sort_by_key(|(name, _)| *name);
        Data::map(used.into_iter().map(|(name, stream)| (name, Data::Text(stream.save().into()))))
    }
}

#[cold]
fn refuse(name: &str, arguments: &[f64], need: &str) -> Fault {
    let arguments: Vec<_> = arguments.iter().map(|&argument| show(argument)).collect();
    Fault::new(format!("{name}({}) needs {need}", arguments.join(", ")))
}

/// Defines a distribution of floats from a constructor that returns `None` for bad arguments.
macro_rules! distribution {
    ($name:ident($($argument:ident),*), $need:literal, $constructor:expr) => {
        #[doc = concat!("A draw that needs ", $need, ".")]
        #[inline]
        pub fn $name(stream: &mut Stream, $($argument: f64),*) -> Result<f64, Fault> {
            match $constructor.filter(|_| $($argument.is_finite())&&*) {
                Some(distribution) => Ok(distribution.sample(&mut stream.0)),
                None => Err(refuse(stringify!($name), &[$($argument),*], $need)),
            }
        }
    };
}

distribution!(
    uniform(low, high),
    "finite bounds with low <= high",
    rand_distr::Uniform::new_inclusive(low, high).ok()
);
distribution!(
    exponential(mean),
    "a finite mean above 0",
    rand_distr::Exp::new(1.0 / mean).ok().filter(|_| mean > 0.0)
);
distribution!(
    normal(mean, deviation),
    "a finite mean and a deviation of at least 0",
    rand_distr::Normal::new(mean, deviation).ok().filter(|_| deviation >= 0.0)
);
distribution!(
    lognormal(mu, sigma),
    "a finite mu and a sigma of at least 0",
    rand_distr::LogNormal::new(mu, sigma).ok().filter(|_| sigma >= 0.0)
);
distribution!(
    triangular(low, mode, high),
    "low <= mode <= high",
    rand_distr::Triangular::new(low, high, mode).ok()
);
distribution!(gamma(shape, scale), "a shape and a scale above 0", rand_distr::Gamma::new(shape, scale).ok());
distribution!(
    weibull(shape, scale),
    "a shape and a scale above 0",
    rand_distr::Weibull::new(scale, shape).ok()
);

/// Uniform in `[0, 1)`.
#[inline]
pub fn random(stream: &mut Stream) -> f64 {
    stream.0.random()
}

/// Uniform among `low..=high`.
pub fn random_int(stream: &mut Stream, low: i64, high: i64) -> Result<i64, Fault> {
    if low > high {
        return Err(Fault::new(format!("random_int({low}, {high}) needs low <= high")));
    }
    Ok(stream.0.random_range(low..=high))
}

/// True with the given probability.
pub fn bernoulli(stream: &mut Stream, probability: f64) -> Result<bool, Fault> {
    if !(0.0..=1.0).contains(&probability) {
        return Err(refuse("bernoulli", &[probability], "a probability from 0 to 1"));
    }
    Ok(stream.0.random_bool(probability))
}

pub fn poisson(stream: &mut Stream, mean: f64) -> Result<i64, Fault> {
    match rand_distr::Poisson::new(mean) {
        Ok(distribution) => crate::float::to_int(distribution.sample(&mut stream.0)),
        Err(_) if mean == 0.0 => Ok(0),
        Err(_) => Err(refuse("poisson", &[mean], "a finite mean of at least 0")),
    }
}
