metamodel: devs
doc: The generator and the processor that the textbook examples share.

nodes:
  Generator:
    is: Atomic
    doc: Sends the numbers from `start` on, until it is stopped.
    parameters: {first: 0.0, period: 1.0, start: 0}
    state: {next: 0, sigma: 0.0}
    inputs: {stop: string}
    outputs: {out: int}
    initial: next = start; sigma = first;
    time_advance: sigma
    output: out.push(next)
    internal: next += 1; sigma = period;
    external: sigma = INF;

  Processor:
    is: Atomic
    doc: Works on one job at a time, and loses those that arrive meanwhile.
    parameters: {service: 1.0}
    state: {job: -1, lost: 0, sigma: .inf}
    inputs: {jobs: int}
    outputs: {out: int}
    time_advance: sigma
    output: out.push(job)
    internal: job = -1; sigma = INF;
    external: |
      sigma -= elapsed;
      for arrival in jobs {
          if job == -1 { job = arrival; sigma = service; } else { lost += 1; }
      }
