//! The workloads as ordinary models.

/// A source that emits a piece every 10 time units, from 0, into a chain of machines with queues.
#[derive(Clone, Copy)]
pub struct Line {
    pub machines: u64,
    pub pieces: u64,
    /// Otherwise every machine is as fast as the source, and all act at the same times.
    pub is_staggered: bool,
}

const LINE_CLASSES: &str = include_str!("../models/line.yaml");

impl Line {
    pub const PERIOD: f64 = 10.0;

    pub fn service_time(self, machine: u64) -> f64 {
        if self.is_staggered { 1.0 + (7919 * machine % 4608) as f64 / 512.0 } else { Self::PERIOD }
    }

    pub fn service_times(self) -> impl Iterator<Item = f64> {
        (0..self.machines).map(move |machine| self.service_time(machine))
    }

    /// No machine is slower than the source, so the last piece never waits.
    pub fn end_time(self) -> f64 {
        Self::PERIOD * (self.pieces - 1) as f64 + self.service_times().sum::<f64>()
    }

    /// One event to emit a piece, three for it at each machine, and one to start each machine.
    pub fn events(self) -> u64 {
        self.pieces * (1 + 3 * self.machines) + self.machines
    }

    pub fn as_event_graph(self) -> String {
        let pin = |class: &str, next: u64| {
            let channel = if next < self.machines { format!(", channel: m{next}.in") } else { String::new() };
            format!("out: {{is: OutputPin, instance_of: {class}.out{channel}}}")
        };
        let process = |id: &str, class: &str, parameter: String, pins: String| {
            format!(
                "  {id}: {{is: Process, instance_of: {class}, parameters: {{{parameter}}}, pins: {{{pins}}}}}\n"
            )
        };
        let machine = |index| {
            let pins =
                format!("in: {{is: InputPin, instance_of: Machine.in}}, {}", pin("Machine", index + 1));
            process(&format!("m{index}"), "Machine", format!("service: {:?}", self.service_time(index)), pins)
        };
        let source = process("source", "Source", format!("pieces: {}", self.pieces), pin("Source", 0));
        [LINE_CLASSES.into(), source].into_iter().chain((0..self.machines).map(machine)).collect()
    }
}

/// Each process starts with a token, holds every token for a random time and sends it to a neighbour.
#[derive(Clone, Copy)]
pub struct Phold {
    pub processes: usize,
    /// In mean holding times.
    pub end: u64,
}

impl Phold {
    pub fn last_tick(self) -> u64 {
        self.end * 1_000_000_000 - 1
    }

    pub fn neighbours(self, process: usize) -> [usize; 4] {
        [1, 31, self.processes / 3, self.processes - 7].map(|offset| (process + offset) % self.processes)
    }

    /// From the seed that a token arrives with: its next seed, how many ticks it stays, and where it goes.
    pub fn draw(seed: u64) -> (u64, u64, usize) {
        let seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let rounds = [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)];
        let bits =
            rounds.iter().fold(seed, |bits, &(shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor));
        let uniform = ((bits >> 11) + 1) as f64 / (1u64 << 53) as f64;
        (seed, 1 + (-uniform.ln() * 1e9) as u64, bits as usize % 4)
    }

    /// The hops and their checksum, from the arrivals at each process.
    pub fn answer(arrivals: &[u64]) -> (u64, u64) {
        (arrivals.iter().sum(), arrivals.iter().zip(1..).map(|(count, weight)| count * weight).sum())
    }
}

/// The hold model: each event schedules one more, so the queue keeps its length.
pub fn hold(queued: u64) -> String {
    let process =
        format!("  holder: {{is: Process, instance_of: Holder, parameters: {{queued: {queued}}}}}\n");
    [include_str!("../models/hold.yaml"), &process].concat()
}
