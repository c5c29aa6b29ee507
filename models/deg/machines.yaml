metamodel: deg
doc: |
  Figure 7 of de Lara's paper: a source sends a piece every 10 time units through two machines,
  each of which needs 10 for one.

nodes:
  clock: {is: GlobalTime, final_time: 100}

  Arrival: {is: EventType}

  Source:
    is: ProcessClass
    ports:
      out: {is: OutputPort, types: Arrival, cable: Machine.in}
    behaviours:
      Generating:
        events:
          Arrival:
            initial: true
            transitions:
              - {to: Arrival, delay: 10}
              - {to: Piece, delay: 10, ports: out}
          Piece: {name: Arrival, external: true}

  Machine:
    is: ProcessClass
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
              - {to: EndProc, delay: 10}
          EndProc:
            action: idle = true;
            transitions:
              - {to: Piece, ports: out}
              - {to: StartProc, condition: queue > 0}
          Piece: {name: Arrival, external: true}

  source:
    is: Process
    instance_of: Source
    current: Source.Generating
    pins:
      out: {is: OutputPin, instance_of: Source.out, channel: machine1.in}

  machine1:
    is: Process
    instance_of: Machine
    current: Machine.Working
    pins:
      in: {is: InputPin, instance_of: Machine.in}
      out: {is: OutputPin, instance_of: Machine.out, channel: machine2.in}

  machine2:
    is: Process
    instance_of: Machine
    current: Machine.Working
    pins:
      in: {is: InputPin, instance_of: Machine.in}
      out: {is: OutputPin, instance_of: Machine.out}
