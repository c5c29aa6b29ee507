metamodel: devs
doc: |
  Dynamic structure. Each odd number from the clock adds a worker, which sums the numbers that follow,
  sends its sum to the sink and is then removed.
imports: [parts.yaml]

nodes:
  Summer:
    is: Atomic
    parameters: {lifetime: .inf}
    state: {sum: 0, sigma: 0.0}
    inputs: {terms: int}
    outputs: {out: int}
    initial: sigma = lifetime;
    time_advance: sigma
    output: out.push(sum)
    internal: sigma = INF;
    external: |
      sigma -= elapsed;
      for term in terms { sum += term; }

  Shop:
    is: Coupled
    inputs: {stop: string}
    outputs: {total: int}
    components:
      clock: {of: Generator, parameters: {first: 2, period: 2, start: 1}}
      sink: Summer
      w:
        of: Summer
        count: 0
        parameters:
          lifetime: if i % 4 == 1 { 5 } else { 6 }
    couplings:
      - clock.out -> w.terms
      - w.out -> sink.terms
      - {link: clock.out -> add w, when: value % 2 == 1}
      - {link: w.out -> remove w, translate: sender}
      - stop -> clock.stop
      - sink.out -> total

  run: {is: Root, top: Shop, final_time: 23}
