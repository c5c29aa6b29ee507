metamodel: deg
doc: The classes of the line. The benchmark adds the processes.
nodes:
  Arrival: {is: EventType}
  Source:
    is: ProcessClass
    parameters: {pieces: 1}
    variables: {emitted: 0}
    ports:
      out: {is: OutputPort, types: Arrival, cable: Machine.in}
    behaviours:
      Generating:
        events:
          Emit:
            initial: true
            action: emitted += 1;
            transitions:
              - {to: Emit, condition: emitted < pieces, delay: 10}
              - {to: Piece, ports: out}
          Piece: {name: Arrival, external: true}
  Machine:
    is: ProcessClass
    parameters: {service: 10.0}
    variables: {idle: false, queue: 0}
    ports:
      in: {is: InputPort, types: Arrival}
      out: {is: OutputPort, types: Arrival, cable: in}
    behaviours:
      Working:
        events:
          Init:
            initial: true
            action: idle = true; queue = 0;
          Arrival:
            action: queue += 1;
            transitions:
              - {to: StartProc, condition: idle}
          StartProc:
            action: queue -= 1; idle = false;
            transitions:
              - {to: EndProc, delay: service}
          EndProc:
            action: idle = true;
            transitions:
              - {to: Piece, ports: out}
              - {to: StartProc, condition: queue > 0}
          Piece: {name: Arrival, external: true}
