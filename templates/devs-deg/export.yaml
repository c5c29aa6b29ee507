doc: |
  The native simulator of DEVS, with that of event graphs as its extension. It does what
  rules/devs-deg/simulator.yaml says.

extends: [deg, devs]
prepare: prepare_export

files:
  - of: devs
  - of: deg
    into: src/extension
    only:
      - src/changes.rs
      - src/channels.rs
      - src/events.rs.tera
      - src/kernel.rs
      - src/network.rs
      - src/processes.rs
      - src/state.rs
      - src/structure.rs
  - src/extension.rs
  - src/extension/queue.rs
  - src/extension/wrappers.rs.tera

tables:
  wrappers:
    match: (wrapper:Wrapper)-[:wraps]->(class:ProcessClass)
    order: {min: rank(wrapper)}
    label: ${id(wrapper)} wrapper
    values: {node: wrapper, id: id(wrapper), class: class}
    records: {inputs: wrapper.no_inputs}
    tables:
      input_ports:
        match: (wrapper)-[has:inputs]->(port:Input)
        order: {min: position(has)}
        records: {message: port.type}
        tables:
          intakes:
            match: |
              (wrapper)-[listed:intakes]->(intake:Intake)-[:port]->(port)
              (intake)-[:schedules]->(event:EventNode)
            order: {min: position(listed)}
            label: ${id(intake)}
            values: {event: event, priority: intake.priority}
            records: {defaults: event.parameters}
            code:
              when: run(intake.when, class.parameters, port.type, 0)
              arguments: run(intake.arguments, class.parameters, port.type, 0, event.parameters)
      output_ports:
        match: (wrapper)-[has:outputs]->(port:Output)
        order: {min: position(has)}
        values: {name: port.name}
        records: {message: port.type}
      sends:
        doc: Each event that the class sends, with each port that it leaves through.
        match: |
          (from:OutputPort)<-[:ports]-(class)-[:behaviours]->()-[:events]->(sent:EventNode {external: true})
        require:
          match: (sent)<-[t:transitions]-()
          where: from.name in t.ports
        values: {port: from, event: sent}
        records: {defaults: sent.parameters}
        tables:
          outlets:
            match: |
              (wrapper)-[listed:outlets]->(outlet:Outlet)-[:from]->(from)
              (outlet)-[:port]->(port:Output)<-[has:outputs]-(wrapper)
            where: lets_out(outlet, sent.name)
            order: {min: position(listed)}
            label: ${id(outlet)}
            values: {port: position(has)}
            records: {message: port.type}
            code:
              value: run(outlet.value, class.variables, class.parameters, sent.parameters, 0, port.type)

implements:
  (metamodel): 192290ce8188e47b
  FindStray: fc56bd9ff544f57e
  DropInput: 3a3f3b0e4ea87b18
  BecomeHost: c215a57e23d1e8c2
  PlanNext: 3cdb93ee9b58f08d
  StartHost: 4e4f49274f77163b
  Release: ea22c32261f082df
  GiveTurn: f07f52687ce4d18c
  NextTurn: 561b6f2cb25eb1c9
  BeginTurn: 04be14641992c1e8
  TakeIn: b971019c03121691
  FindDueEvent: d82140d74f0d9319
  BringForward: f5cc3c7041f7257f
  FollowChannel: 3f893156bf8d306d
  EndTurn: fe3ab7159de4fedc
  Evict: b8575eb9fe885806
  TakeEvicted: 39f4a5f821fca584
  prepare_export: 86dfb710a14437e9
  before_planting: eb72cf35efe29cad
  before_start: c662f0b00a2f95e5
  before_output: 9a685da247683b6d
  before_transitions: bb42e37981897eaa
  take_turn: f407e1ae9da8b301
  before_removal: 11c4274ef024797d
  (overrides): 3aac2647e294019f
