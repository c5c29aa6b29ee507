use crate::harness::Result;
use crate::models::{Line, Phold};
use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::{EventSource, Output};
use nexosim::simulation::{Mailbox, SimInit};
use nexosim::time::MonotonicTime;
use serde::{Deserialize, Serialize};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A machine. The source is one that is given all pieces at once, and so starts one period late.
#[derive(Serialize, Deserialize)]
struct Station {
    output: Output<u64>,
    service: Duration,
    queue: u64,
}

#[Model]
impl Station {
    fn arrive(&mut self, pieces: u64, context: &Context<Self>) {
        if self.queue == 0 {
            self.begin(context);
        }
        self.queue += pieces;
    }

    fn begin(&self, context: &Context<Self>) {
        context.schedule_event(self.service, schedulable!(Self::finish), ()).expect("a service takes time");
    }

    #[nexosim(schedulable)]
    async fn finish(&mut self, _: (), context: &Context<Self>) {
        self.queue -= 1;
        if self.queue > 0 {
            self.begin(context);
        }
        self.output.send(1).await;
    }
}

pub fn line(line: Line) -> Result<(f64, f64)> {
    let services: Vec<_> = [Line::PERIOD].into_iter().chain(line.service_times()).collect();
    let mailboxes: Vec<Mailbox<Station>> = services.iter().map(|_| Mailbox::new()).collect();
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    // All simulators get one thread.
    let mut bench = SimInit::with_num_threads(1);
    let supply = EventSource::new().connect(Station::arrive, &addresses[0]).register(&mut bench);
    for (index, (service, mailbox)) in services.into_iter().zip(mailboxes).enumerate() {
        let mut station =
            Station { output: Output::default(), service: Duration::from_secs_f64(service), queue: 0 };
        if let Some(next) = addresses.get(index + 1) {
            station.output.connect(Station::arrive, next);
        }
        bench = bench.add_model(station, mailbox, &index.to_string());
    }
    let (mut simulation, start) = (bench.init(MonotonicTime::EPOCH)?, Instant::now());
    simulation.process_event(&supply, line.pieces)?;
    simulation.run()?;
    let end = simulation.time().duration_since(MonotonicTime::EPOCH).as_secs_f64() - Line::PERIOD;
    Ok((start.elapsed().as_secs_f64(), end))
}

/// By process. A model cannot be read once the simulation has it.
static ARRIVALS: Mutex<Vec<u64>> = Mutex::new(Vec::new());

#[derive(Serialize, Deserialize)]
struct Process {
    outputs: [Output<u64>; 4],
    number: usize,
    arrivals: u64,
}

#[Model]
impl Process {
    fn hold(&mut self, seed: u64, context: &Context<Self>) {
        let (seed, ticks, port) = Phold::draw(seed);
        let stay = Duration::from_nanos(ticks);
        context
            .schedule_event(stay, schedulable!(Self::pass_on), (seed, port))
            .expect("a token stays a tick");
    }

    fn arrive(&mut self, seed: u64, context: &Context<Self>) {
        self.arrivals += 1;
        self.hold(seed, context);
    }

    #[nexosim(init)]
    async fn start(&mut self, context: &Context<Self>) {
        self.hold(self.number as u64, context);
    }

    #[nexosim(schedulable)]
    async fn pass_on(&mut self, token: (u64, usize)) {
        self.outputs[token.1].send(token.0).await;
    }

    fn report(&mut self, _: ()) {
        ARRIVALS.lock().expect("no model panics")[self.number] = self.arrivals;
    }
}

pub fn phold(phold: Phold) -> Result<(f64, Vec<u64>)> {
    let mailboxes: Vec<Mailbox<Process>> = (0..phold.processes).map(|_| Mailbox::new()).collect();
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    let mut bench = SimInit::with_num_threads(1);
    let everyone =
        addresses.iter().fold(EventSource::new(), |source, to| source.connect(Process::report, to));
    let report = everyone.register(&mut bench);
    for (number, mailbox) in mailboxes.into_iter().enumerate() {
        let mut process = Process { outputs: Default::default(), number, arrivals: 0 };
        for (output, neighbour) in process.outputs.iter_mut().zip(phold.neighbours(number)) {
            output.connect(Process::arrive, &addresses[neighbour]);
        }
        bench = bench.add_model(process, mailbox, &number.to_string());
    }
    let (mut simulation, start) = (bench.init(MonotonicTime::EPOCH)?, Instant::now());
    simulation.step_until(Duration::from_nanos(phold.last_tick()))?;
    let seconds = start.elapsed().as_secs_f64();
    *ARRIVALS.lock()? = vec![0; phold.processes];
    simulation.process_event(&report, ())?;
    Ok((seconds, ARRIVALS.lock()?.clone()))
}
