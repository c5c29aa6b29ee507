metamodel: deg
doc: |
  The machine of de Lara's paper, with pieces that come twice as fast as it can work. At time 15 an arrival
  ties with EndProc. If EndProc comes first and the arrival before StartProc, both schedule a StartProc.

nodes:
  clock: {is: GlobalTime, final_time: 20}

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
              - {to: Arrival, delay: 5}
              - {to: Piece, delay: 5, ports: out}
          Piece: {name: Arrival, external: true}

  Machine:
    is: ProcessClass
    variables: {idle: true, queue: 0, working_on: 0}
    ports:
      in: {is: InputPort, types: Arrival}
    behaviours:
      Working:
        events:
          Arrival:
            action: queue += 1;
            transitions:
              - {to: StartProc, condition: idle}
          StartProc:
            action: queue -= 1; idle = false; working_on += 1;
            transitions:
              - {to: EndProc, delay: 10}
          EndProc:
            action: idle = true; working_on -= 1;
            transitions:
              - {to: StartProc, condition: queue > 0}

  source:
    is: Process
    instance_of: Source
    pins:
      out: {is: OutputPin, instance_of: Source.out, channel: machine.in}

  machine:
    is: Process
    instance_of: Machine
    pins:
      in: {is: InputPin, instance_of: Machine.in}
