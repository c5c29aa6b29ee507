metamodel: devs
doc: |
  The transitions of an atomic class that has a table of phases. They come just before MakeTransition
  in simulator.yaml, which then sets the time of the next event.

functions: |
  fn holds(row, s, content, time) { run(row.when, s.state, s.parameters, content, time) }

  // The position of the first row that applies, or -1.
  fn timeout_row(phase, s, time) {
      for (row, position) in phase.timeout {
          if holds(row, s, #{}, time) { return position; }
      }
      -1
  }

  fn reception_row(phase, s, port, content, time) {
      for (row, position) in phase.on {
          if row.port.name == port && holds(row, s, content, time) { return position; }
      }
      -1
  }

programs:
  follow_tables:
    - all: TakeTimeout
    - all: TakeReception

rules:
  TakeTimeout:
    doc: In a table of phases, the time of a phase is up. Unless a row leads on, the component becomes passive.
    match: |
      (:Trigger {imminent: true})-[:to]->(s:TableSimulator)-[was:behaves]->(phase:Phase), (root:Root)
    component: s.path
    do: s.next = INF;
    each:
      let:
        chosen: timeout_row(phase, s, root.time)
      each:
        match: (phase)-[listed:timeout]->(row:Row)
        where: position(listed) == chosen
        do: |
          run(row.action, s.state, s.parameters, #{}, root.time);
        each: &enter
          match: (row)-[:to]->(entered:Phase)
          injective: false
          delete: [was]
          create: (s)-[:behaves]->(entered)
          do: s.phase = entered.name; s.restarts = true;

  TakeReception:
    doc: |
      Then the table takes the values that have arrived, port by port, each in the phase that the one
      before it has left. A value without a row is dropped.
    match: (m:Message)-[:at]->(port:Socket)<-[has:sockets]-(s:TableSimulator), (root:Root)
    order: {min: [s.serial, position(has), m.serial, m.route]}
    component: s.path
    delete: [m]
    do: s.received = true;
    each:
      match: (s)-[was:behaves]->(phase:Phase)
      let:
        chosen: reception_row(phase, s, port.name, m.content, root.time)
      each:
        match: (phase)-[listed:on]->(row:Row)
        where: position(listed) == chosen
        do: run(row.action, s.state, s.parameters, m.content, root.time);
        each: *enter
