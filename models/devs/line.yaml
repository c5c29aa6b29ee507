metamodel: devs
doc: |
  A source sends pieces, one every 10 time units, through a line of machines with queues. If it is
  staggered, the machines have different service times; otherwise all take 10.

nodes:
  Source:
    is: Atomic
    parameters: {pieces: 1}
    state: {sent: 0}
    outputs: {out: int}
    time_advance: if sent == 0 { 0 } else if sent < pieces { 10 } else { INF }
    output: out.push(sent)
    internal: sent += 1;

  Machine:
    is: Atomic
    doc: The pieces leave in the order of their numbers, so it only counts them.
    parameters: {service: 10.0}
    state: {queue: 0, done: 0, sigma: .inf}
    inputs: {pieces: int}
    outputs: {out: int}
    time_advance: sigma
    output: out.push(done)
    internal: |
      queue -= 1;
      done += 1;
      sigma = if queue > 0 { service } else { INF };
    external: |
      sigma = if queue == 0 { service } else { sigma - elapsed };
      queue += pieces.len();

  Line:
    is: Coupled
    parameters: {machines: 1, pieces: 1, staggered: true}
    outputs: {out: int}
    components:
      source: {of: Source, parameters: {pieces: pieces}}
      m:
        of: Machine
        count: machines
        parameters:
          service: if staggered { 1 + (7919 * i % 4608) / 512.0 } else { 10 }
    couplings:
      - source.out -> m[0].pieces
      - link: m[i].out -> m[i + 1].pieces
        count: machines - 1
      - m[machines - 1].out -> out

  run: {is: Root, top: Line, parameters: {machines: 10, pieces: 50, staggered: true}}
