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
  - src/structure.rs
  - src/channels.rs
  - src/changes.rs
  - src/state.rs
  - src/processes.rs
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
            match: (event)-[t:transitions]->(target:Target)
            injective: false
            order: {min: position(t)}
            label: ${id(event)} to ${id(target).split(".")[-1]}
            values:
              target: target
              target_id: id(target)
              is_change: type_of(target) != "EventNode"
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
              creates:
                match: (target:Create)-[:class]->(made:ProcessClass)
                injective: false
                label: ${id(target)}
                values: {class: made, optional: target.optional}
                records: {parameters: made.parameters}
                places: {place: target}
                code:
                  name: |
                    run(target.name, class.variables, class.parameters, clock.variables, target.parameters,
                        0, "", "", "")
              ends:
                match: (target:End)
                label: ${id(target)}
                values: {optional: target.optional}
                places: {place: target}
                code:
                  process: |
                    run(target.process, class.variables, class.parameters, clock.variables, target.parameters,
                        0, "", "", "")
              rewires:
                doc: The target itself, or the channels of the process that it creates.
                match: (target)-[:channels*]->(rewire:Rewire)
                injective: false
                let:
                  place_in_list: {first: position(listed), match: "()-[listed:channels]->(rewire)", injective: false, else: 0}
                order: {min: place_in_list}
                label: ${id(rewire)}
                values:
                  verb: type_of(rewire).to_lower()
                  from: rewire.from
                  to: rewire.to
                  optional: rewire.optional
                places: {place: rewire}
                code:
                  sender: |
                    run(rewire.sender, class.variables, class.parameters, clock.variables, target.parameters,
                        0, "", "", "")
                  receiver: |
                    run(rewire.receiver, class.variables, class.parameters, clock.variables, target.parameters,
                        0, "", "", "")

  payloads:
    match: (event:EventNode)
    where: field_names(event.parameters).len() > 0
    label: ${id(event)}
    records: {arguments: event.parameters}

  changes:
    match: (:Change)

  cancelled:
    match: |
      ()-[:transitions {cancels: true}]->(target:EventNode)
    injective: false
    values: {node: target}

implements:
  (metamodel): bb8ed6cb4b875b7a
  CreateQueue: 97c08f55f5b862f7
  InstantiateClass: 13ec09863f74575e
  NameProcess: ab36df654cdf2e3b
  ChooseFirstBehaviour: 712fad9a8b640030
  StartProcess: 3ad80f776e931069
  AdmitInput: 78093cf511e96035
  Enqueue: 612b8ab6311398c4
  ConsumeEvent: 4073d284ad285801
  ChangeBehaviour: 5f793ff6ede6abb0
  ChangeBehaviourWithoutInitial: 31fd2bd803c4fd04
  GeneraliseEvent: f348d95308223750
  DiscardEvent: 96894fe23286a52a
  TestTransition: c4bd2274dc07cef0
  GenerateEventInternal: 8a134e6397ca0161
  GenerateEvent: 0fca053ef84290a9
  FollowChannel: 9ca60bb9c7e6349a
  BroadcastEvent: 6b0b5bf6da97f6a3
  DiscardUnconnected: 85cc37dce1cb8194
  CancelEvent: 0c425694aec0f695
  DeletePointer: b88713de5bb2e5eb
  BeginChange: 6f60af43d081ea3f
  TakeCreate: 763aa4c3138c2ad7
  TakeEnd: a4b645417b607277
  TakeRewire: c168270385afa779
  FindProcess: 3cbf550f11568b7b
  ChooseName: 8ba033dd43d86286
  RefuseTakenName: 29a0edc9262af087
  RefuseUnknownName: 6850a369082ee861
  CreateProcess: ad907109ad628e54
  EquipProcess: 7a9279c240b41ae5
  AnnounceEnd: 0244809620ecf6d1
  DropEvent: f2b6937e1c957791
  DeleteProcess: fc854b123dd668be
  ConfirmClass: d5a753a740a9cf34
  AddChannel: 27b33e1ffbcf7c2b
  RemoveChannels: 26f85790cd4260d1
  main: 1760042b0744c6de
  initialise: e7245232416e21b4
  step: 03d9f123a2465fb8
  take_event: c08010683b6b46ad
  fire: 4755c9e8ec04068f
  create: 8a07be1235684dea
  end: 63c12d8524829e5f
  rewire: f8cbe7b558fc1dc0
  begin_process: 75567b5f7f2aee6f
  end_process: d229e62c3508aa69
