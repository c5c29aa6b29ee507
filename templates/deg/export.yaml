doc: |
  A native simulator for distributed event graphs. It does what rules/deg/simulator.yaml says, from
  the state that the program `initialise` makes. The code of each event is compiled; processes,
  channels and queued events are read from model.json.

prepare: initialise

files:
  - README.md.tera
  - src/lib.rs
  - src/kernel.rs
  - src/network.rs
  - src/state.rs
  - src/events.rs.tera

tables:
  simulation:
    match: (clock:GlobalTime)
    label: shared
    values: {instant_limit: instant_limit}
    records: {variables: clock.variables}

  classes:
    match: (class:ProcessClass), (clock:GlobalTime)
    order: {min: rank(class)}
    label: ${id(class)}
    values: {node: class, id: id(class)}
    records: {variables: class.variables, parameters: class.parameters}
    tables:
      events:
        match: |
          (class)-[:behaviours]->(:EventGraph)-[:events]->(event:EventNode {external: false})
        where: event.name != "INVOKE"
        order: {min: rank(event)}
        label: ${id(event)}
        values: {node: event, id: id(event), name: event.name}
        records: {arguments: event.parameters}
        code:
          action: run(event.action, class.variables, class.parameters, clock.variables, event.parameters, 0)
        tables:
          transitions:
            match: (event)-[t:transitions]->(target:EventNode)
            injective: false
            order: {min: position(t)}
            label: ${id(event)} to ${target.name}
            values:
              target: target
              target_id: id(target)
              priority: t.priority
              cancels: t.cancels
              gives_arguments: "!is_blank(t.arguments)"
            records: {defaults: target.parameters}
            places: {place: t, delay_place: t.delay}
            code:
              condition: run(t.condition, class.variables, class.parameters, clock.variables, event.parameters, 0)
              delay: run(t.delay, class.variables, class.parameters, clock.variables, event.parameters, 0)
              arguments: |
                run(t.arguments, class.variables, class.parameters, clock.variables, event.parameters, 0,
                    target.parameters)
            tables:
              ports:
                match: (class)-[:ports]->(port:OutputPort)
                where: port.name in t.ports
                values: {node: port}

  payloads:
    match: (event:EventNode)
    where: field_names(event.parameters).len() > 0
    label: ${id(event)}
    records: {arguments: event.parameters}

  cancelled:
    match: |
      ()-[:transitions {cancels: true}]->(target:EventNode)
    injective: false
    values: {node: target}

implements:
  (metamodel): dfd95a119213798d
  CreateQueue: 97c08f55f5b862f7
  InstantiateClass: 13ec09863f74575e
  ChooseFirstBehaviour: 712fad9a8b640030
  StartProcess: 3ad80f776e931069
  AdmitInput: 78093cf511e96035
  Enqueue: 612b8ab6311398c4
  ConsumeEvent: 4073d284ad285801
  ChangeBehaviour: 5f793ff6ede6abb0
  ChangeBehaviourWithoutInitial: 31fd2bd803c4fd04
  GeneraliseEvent: f348d95308223750
  DiscardEvent: 96894fe23286a52a
  TestTransition: ccefe461e19c30c7
  GenerateEventInternal: 8a134e6397ca0161
  GenerateEvent: 0fca053ef84290a9
  FollowChannel: 9ca60bb9c7e6349a
  BroadcastEvent: 6b0b5bf6da97f6a3
  DiscardUnconnected: 85cc37dce1cb8194
  CancelEvent: 0c425694aec0f695
  DeletePointer: b88713de5bb2e5eb
  main: 1760042b0744c6de
  initialise: 7e42a31b890754e3
  step: 7a15b9caa50873de
  fire: 20b18c1d8291b611
