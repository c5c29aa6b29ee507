//! The workloads as ordinary models.

/// A source that emits a piece every 10 time units, from 0, into a chain of machines with queues.
#[derive(Clone, Copy)]
pub struct Line {
    pub machines: u64,
    pub pieces: u64,
}

const LINE_CLASSES: &str = include_str!("../models/line.yaml");

impl Line {
    pub const PERIOD: f64 = 10.0;

    pub fn service_time(machine: u64) -> f64 {
        1.0 + (7919 * machine % 4608) as f64 / 512.0
    }

    /// No machine is slower than the source, so the last piece never waits.
    pub fn end_time(self) -> f64 {
        Self::PERIOD * (self.pieces - 1) as f64 + (0..self.machines).map(Self::service_time).sum::<f64>()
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
            process(
                &format!("m{index}"),
                "Machine",
                format!("service: {:?}", Self::service_time(index)),
                pins,
            )
        };
        let source = process("source", "Source", format!("pieces: {}", self.pieces), pin("Source", 0));
        [LINE_CLASSES.into(), source].into_iter().chain((0..self.machines).map(machine)).collect()
    }
}

/// The hold model: each event schedules one more, so the queue keeps its length.
pub fn hold(queued: u64) -> String {
    let process =
        format!("  holder: {{is: Process, instance_of: Holder, parameters: {{queued: {queued}}}}}\n");
    [include_str!("../models/hold.yaml"), &process].concat()
}
