metamodel: devs
doc: A processor inside an experimental frame, which makes its jobs, counts them and ends the experiment.
imports: [parts.yaml]

nodes:
  Transducer:
    is: Atomic
    parameters: {observation: 30.0}
    state: {arrived: 0, solved: 0, sigma: 0.0}
    inputs: {arrivals: int, solutions: int}
    outputs: {out: string}
    initial: sigma = observation;
    time_advance: sigma
    output: out.push("stop")
    internal: sigma = INF;
    external: |
      sigma -= elapsed;
      arrived += arrivals.len();
      solved += solutions.len();

  Frame:
    is: Coupled
    inputs: {solved: int}
    outputs: {out: int}
    components:
      gen: {of: Generator, parameters: {period: 3}}
      trans: Transducer
    couplings:
      - gen.out -> out
      - gen.out -> trans.arrivals
      - solved -> trans.solutions
      - trans.out -> gen.stop

  Experiment:
    is: Coupled
    components:
      ef: Frame
      proc: {of: Processor, parameters: {service: 5}}
    couplings:
      - ef.out -> proc.jobs
      - proc.out -> ef.solved

  run: {is: Root, top: Experiment, final_time: 100}
