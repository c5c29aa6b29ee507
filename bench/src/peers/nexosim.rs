use crate::harness::Result;
use crate::models::Line;
use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::{EventSource, Output};
use nexosim::simulation::{Mailbox, SimInit};
use nexosim::time::MonotonicTime;
use serde::{Deserialize, Serialize};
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
    let services: Vec<_> =
        [Line::PERIOD].into_iter().chain((0..line.machines).map(Line::service_time)).collect();
    let mailboxes: Vec<Mailbox<Station>> = services.iter().map(|_| Mailbox::new()).collect();
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    // Few events are simultaneous, so a second thread would only wait.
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
