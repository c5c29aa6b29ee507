metamodel: devs-deg
doc: |
  The machines of de Lara's figure 7, between a generator and a sink from the DEVS library. A job comes
  every 10 time units from 10 on, and needs 10 in each machine.
imports: [devs/library, ../deg/machines.yaml]

nodes:
  Station:
    is: Wrapper
    wraps: Machine
    inputs: {jobs: Job}
    outputs: {out: Job}
    intakes:
      # With this priority a machine starts on one job before it sees the next of the same time.
      - {port: jobs, schedules: Machine.Working.Arrival, priority: -1}
    outlets:
      - {from: Machine.out, port: out}

  Shop:
    is: Coupled
    parameters: {machines: 2}
    components:
      source: {of: Generator, parameters: {first: 10, period: 10}}
      machine: {of: Station, count: machines}
      sink: Sink
    couplings:
      - source.out -> machine[0].jobs
      - link: machine[i].out -> machine[i + 1].jobs
        count: machines - 1
      - machine[machines - 1].out -> sink.jobs

  run: {is: Root, top: Shop, final_time: 100}
