doc: |
  A native simulator for DEVS. It does what the simulator's rules in rules/devs/ say. The code
  of each class is compiled. The program grows its processors itself, or reads those of a saved state,
  so the time to export and to build follows the number of classes.

prepare: declare_bags

files:
  - README.md.tera
  - src/lib.rs
  - src/atomic.rs
  - src/classes.rs
  - src/extension.rs
  - src/guests.rs
  - src/kernel.rs
  - src/load.rs
  - src/look_ahead.rs
  - src/population.rs
  - src/readings.rs
  - src/routes.rs
  - src/save.rs
  - src/select.rs
  - src/structure.rs
  - src/threads.rs
  - src/tree.rs
  - src/wires.rs
  - src/atomic_classes.rs.tera
  - src/coupled_classes.rs.tera
  - src/values.rs.tera

tables:
  root:
    match: (root:Root)
    values: {instant_limit: instant_limit, depth_limit: depth_limit, size_limit: size_limit}
    records:
      request: "#{value: 0}"
    places: {place: root}
    tables:
      top:
        match: (root)-[:top]->(top:Coupled)
        records: {defaults: top.parameters}
        code:
          parameters: "run(root.parameters, #{}, 0, top.parameters)"

  ports:
    match: (port:Terminal)
    order: {min: rank(port)}
    label: ${type_text(port.type)}
    values: {node: port}
    records: {message: port.type}

  atomics:
    match: (class:Atomic)
    order: {min: rank(class)}
    label: ${id(class)}
    values:
      node: class
      id: id(class)
      has_confluent: "!is_blank(class.confluent)"
    records:
      state: class.state
      parameters: class.parameters
      inputs: class.no_inputs
      outputs: class.no_outputs
    code:
      initial: run(class.initial, class.state, class.parameters, 0)
      internal: run(class.internal, class.state, class.parameters, 0)
      external: run(class.external, class.state, class.parameters, class.no_inputs, 0, 0)
      confluent: run(class.confluent, class.state, class.parameters, class.no_inputs, 0, 0)
    tables:
      input_ports:
        match: (class)-[listed:inputs]->(port:Terminal)
        order: {min: position(listed)}
        records: {message: port.type}
      output_ports:
        match: (class)-[listed:outputs]->(port:Output)
        order: {min: position(listed)}
        records: {message: port.type}
        tables:
          address:
            where: "!is_blank(port.address)"
            label: ${id(port)}
            code: {address: "run(port.address, port.type)"}
      readings:
        where: "!is_blank(class.readings)"
        label: ${id(class)}
        code: {readings: "run(class.readings, class.state, class.parameters)"}
      next_times:
        match: (class)-[:phases*]->(behaviour:Behaviour)
        injective: false
        where: "!is_blank(behaviour.next_time)"
        label: ${id(behaviour)}
        values: {node: behaviour}
        places: {place: behaviour.next_time}
        code: {next_time: "run(behaviour.next_time, class.state, class.parameters, 0, 0)"}
      plain:
        doc: One row, for a class that has no phases.
        unless: (class)-[:phases]->()
        label: ${id(class)}
        places: {place: class.time_advance}
        code:
          time_advance: run(class.time_advance, class.state, class.parameters, 0)
          output: run(class.output, class.no_outputs, class.state, class.parameters, 0)
      phases:
        match: (class)-[listed:phases]->(phase:Phase)
        order: {min: position(listed)}
        label: ${id(phase)}
        values: {node: phase, name: phase.name}
        places: {place: phase.time_advance}
        code:
          time_advance: run(phase.time_advance, class.state, class.parameters, 0)
          output: run(phase.output, class.no_outputs, class.state, class.parameters, 0)
        tables:
          timeouts:
            match: (phase)-[in_table:timeout]->(row:Row)
            order: {min: position(in_table)}
            label: ${id(phase)} timeout
            code:
              when: "run(row.when, class.state, class.parameters, #{}, 0)"
              action: "run(row.action, class.state, class.parameters, #{}, 0)"
            tables: &entered
              entered: {match: "(row)-[:to]->(entered:Phase)", injective: false, values: {node: entered}}
          receptions:
            match: (phase)-[in_table:on]->(row:Reception)-[:port]->(named:Input), (class)-[has:inputs]->(port:Input)
            injective: false
            where: port.name == named.name
            order: {min: position(in_table)}
            label: ${id(phase)} on ${port.name}
            values: {port: position(has)}
            code:
              when: run(row.when, class.state, class.parameters, port.type, 0)
              action: run(row.action, class.state, class.parameters, port.type, 0)
            tables: *entered

  coupleds:
    match: (class:Coupled)
    order: {min: rank(class)}
    label: ${id(class)}
    values: {node: class, id: id(class)}
    records: {parameters: class.parameters}
    places: {place: class}
    tables:
      choose:
        where: "!is_blank(class.choose)"
        label: ${id(class)}
        places: {place: class.choose}
        code: {choose: "run(class.choose, class.parameters, [\"\"], 0)"}
      parts:
        doc: Components and couplings that have no code are only data.
        match: (class)-[listed:components]->(part:Component)-[:of]->(kind:Class)
        injective: false
        where: "!is_blank(part.count) || !is_blank(part.parameters)"
        order: {min: position(listed)}
        label: ${id(part)}
        values: {node: part, id: id(part)}
        records: {defaults: kind.parameters}
        places: {place: part}
        code: {parameters: "run(part.parameters, class.parameters, 0, kind.parameters)"}
        tables:
          count:
            where: "!is_blank(part.count)"
            label: ${id(part)}
            places: {place: part.count}
            code: {count: "run(part.count, class.parameters)"}
      couplings:
        match: (class)-[:couplings]->(k:Coupling)
        let:
          from_member:
            first: port.type
            match: |
              (class)-[:components]->(:Component {name: k.source})-[:of]->(:Class)
                -[:outputs]->(port:Terminal {name: k.source_port})
            injective: false
            else: "#{value: 0}"
          sent:
            first: port.type
            match: |
              (class)-[:inputs]->(port:Terminal {name: k.source_port})
            where: k.source == ""
            else: from_member
          to_member:
            first: port.type
            match: |
              (class)-[:components]->(:Component {name: k.target})-[:of]->(:Class)
                -[:inputs]->(port:Terminal {name: k.target_port})
            injective: false
            else: "#{value: 0}"
          received:
            first: port.type
            match: |
              (class)-[:outputs]->(port:Terminal {name: k.target_port})
            where: k.target == ""
            else: to_member
        where: |
          k.change != "none" || !is_blank(k.count) || !is_blank(k.source_index) || !is_blank(k.target_index)
            || !is_blank(k.when) || !is_blank(k.translate)
        order: {min: rank(k)}
        label: ${id(k)}
        values: {node: k, id: id(k)}
        places: {place: k}
        tables:
          count:
            where: "!is_blank(k.count)"
            label: ${id(k)}
            places: {place: k.count}
            code: {count: "run(k.count, class.parameters)"}
          source_index:
            where: "!is_blank(k.source_index)"
            label: ${id(k)} source
            places: {place: k.source_index}
            code: {index: "run(k.source_index, class.parameters, 0)"}
          target_index:
            where: "!is_blank(k.target_index)"
            label: ${id(k)} target
            places: {place: k.target_index}
            code: {index: "run(k.target_index, class.parameters, 0)"}
          when:
            where: "!is_blank(k.when)"
            label: ${id(k)}
            records: {sent: sent}
            code: {when: "run(k.when, class.parameters, sent, 0, 0, 0, 0)"}
          translate:
            where: "!is_blank(k.translate)"
            label: ${id(k)}
            records: {sent: sent, received: received}
            code: {translate: "run(k.translate, class.parameters, sent, 0, 0, 0, 0, received)"}

implements:
  (metamodel): 62bc79c17770e6ce
  IsClassic: d0a393fb804f5f51
  AdvanceClock: 788c8ea3273042ae
  CollectFromAll: 586a7c2a985a6ae9
  SelectByFunction: 5a8c725054d87776
  SelectByPriority: 011dfc5df2796833
  SendOutput: d707cf3bcd345f11
  Route: e2c1be16cfd74ecf
  TriggerReceiver: 488223f6233316a2
  SuspectLoop: 3abd19b0179042df
  StopLoop: 9524fe3b2eb64cf1
  FillBag: 34ad8dfcc9b23574
  MakeTransition: 239512fa3470caa1
  Reschedule: 9bb04f3ba566caed
  main: 15f72a9ef7886bf5
  simulate: 3acf6f219f78eee6
  parallel_step: 5b502c8021a1c837
  classic_step: e83311567c577385
  react: ac195d6a19beb509
  send_outputs: 11bae6ec3675d7ab
  make_transitions: 198891d0eba42a7e
  before_output: 2e38e77b22c314a4
  before_transitions: 2e38e77b22c314a4
  TakeTimeout: cc81ed400a3a5c38
  TakeReception: bc4460b013e8e489
  follow_tables: a88687118650bdf2
  DeclareBags: 2a4d972c728dc445
  PlantTop: 7af5f7719244d3aa
  AdoptTop: f1a2d49ad31b4bda
  MissTop: f58a5cffd11f4f31
  PickSeed: 9dedf6ab6927f9c9
  PlugOutput: 134749a53e13b2b3
  PlugInput: 1bffb199a1f92f04
  BecomeCoordinator: d721a913d690114a
  BecomeSimulator: 0086cd34eeb412e9
  EnterFirstPhase: 66868d44f221f1dd
  Start: d14cf79f544d92d8
  FinishGrowing: 24e8b5050818bb09
  AddressWire: 4a987a85f6b283ef
  ConfirmMember: 4b66bdeed1ea0321
  PlugNewWire: 93275f1bab1a932d
  CreateControl: 887c92442ba663f0
  FastenWire: e45dad6880866dd1
  HasRequest: 7c774ad8a4848bd9
  Disconnect: f62def05e2b50e17
  RemoveMember: efc76afe59e274a8
  AddMember: 75bd0556cbd33f2b
  Connect: 92648f843c3f3cd4
  initialise: 80f47572f3cbd400
  declare_bags: f17f7cdba88f3bac
  grow: b99924e5069c803b
  lay_wires: c2d138f944af4cdd
  restructure: 0700f049a6b08459
  before_planting: 2e38e77b22c314a4
  before_start: 2e38e77b22c314a4
  before_removal: 2e38e77b22c314a4
