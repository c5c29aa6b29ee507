metamodel: devs
doc: |
  How the processors of a run come and go.

  The tree grows depth first from the top class. A coordinator plants a seed for each of its
  components, and lays a wire for each of its couplings. A seed then gets its sockets, plugs them
  into the wires that name it, and becomes a simulator or a coordinator.

  A value that reaches a Control socket asks for a change. After the transitions of a step, the
  coordinators disconnect, remove, add and connect, in that order.

params:
  # These end a class that contains itself without end, and a count that is far too large.
  depth_limit: 2000
  size_limit: 5000000

functions: |
  fn bags(ports) {
      let names = [];
      let types = [];
      for port in ports { names.push(port.name); types.push(port.type); }
      lists(names, types)
  }

  // How many members or wires there are: one, unless the model gives a count.
  fn how_many(count, parameters) {
      if is_blank(count) { return 1; }
      let n = run(count, parameters);
      if n < 0 { fail(count, `the count is ${n}`, "a count is at least 0"); }
      if n > size_limit {
          limit(count, `the count is ${n}, and at most ${size_limit} are allowed`, "raise the parameter `size_limit`");
      }
      n
  }

  // The member that one end of a wire names, or -1 for all that the component has.
  fn end_index(code, parameters, i) {
      if is_blank(code) { return -1; }
      let index = run(code, parameters, i);
      if index < 0 { fail(code, `the index is ${index}`, "the first member has the index 0"); }
      index
  }

  fn path_of(c, part, i) {
      let name = if part.path == "" { part.name } else { part.path };
      if !is_blank(part.count) { name += `[${i}]`; }
      if c.depth == 0 { name } else { `${c.path}.${name}` }
  }

  // The index that a request carries.
  fn requested(m) { parse_int(field_text(m.content, "value")) }

programs:
  # On a state that was saved by an earlier run, this changes nothing.
  initialise:
    - declare_bags
    - before_planting
    - try: PlantTop
    - grow
    - try: AdoptTop
    - try: MissTop
    - repeat: Reschedule

  # An export starts from here.
  declare_bags: {all: DeclareBags}

  grow:
    repeat:
      - PickSeed
      - all: PlugOutput
      - all: PlugInput
      - try: BecomeCoordinator
      - lay_wires
      - try: BecomeSimulator
      - try: EnterFirstPhase
      - before_start
      - try: Start
      - try: FinishGrowing

  lay_wires:
    - all: AddressWire
    - all: ConfirmMember
    - all: PlugNewWire
    - all: CreateControl
    - all: FastenWire

  restructure:
    - all: Disconnect
    - before_removal
    - all: RemoveMember
    - repeat: [AddMember, grow]
    - repeat: [Connect, lay_wires]
    - repeat: Reschedule

  # For formalisms that add a kind of atomic class.
  before_planting: []
  before_start: []
  before_removal: []

rules:
  # The top

  DeclareBags:
    match: (class:Class)
    do: |
      class.no_inputs = bags(class.inputs);
      class.no_outputs = bags(class.outputs);

  PlantTop:
    match: |
      (root:Root {planted: 0})-[:top]->(class:Coupled)
    create: |
      (:Seed {path: class.name, parameters: run(root.parameters, #{}, 0, class.parameters)})-[:of]->(class)
    do: root.planted = 1;

  AdoptTop:
    match: |
      (root:Root), (top:Coordinator {depth: 0})
    unless:
      match: (root)-[:child]->()
      injective: false
    create: (root)-[:child]->(top)

  MissTop:
    match: (root:Root)
    unless: (root)-[:child]->()
    do: |
      fail(root, "the model does not say which class to simulate",
           "give the Root a `top`, as in `run: {is: Root, top: NameOfACoupledClass}`");

  # From a seed to a processor

  PickSeed:
    doc: Depth first, the components in the order written and the members of an array by their indexes.
    match: (root:Root), (p:Seed)-[:of]->(class:Class)
    order: {min: [-p.depth, p.serial]}
    create: (root)-[:growing]->(p)
    do: |
      root.grown += 1;
      p.serial = root.grown;
    each:
      - match: (class)-[listed:inputs]->(port:Terminal)
        order: {min: position(listed)}
        create: |
          (p)-[:sockets]->(:Socket {name: port.name, type: port.type, index: p.index,
                                    keeps: type_of(class) != "Coupled"})
      - match: (class)-[listed:outputs]->(port:Output)
        order: {min: position(listed)}
        create: |
          (p)-[:sockets]->(:Socket {name: port.name, type: port.type, index: p.index, address: port.address})

  PlugOutput:
    match: |
      (:Root)-[:growing]->(p:Seed)-[:sockets]->(socket:Socket), (c:Coordinator)-[:children]->(p)
    let:
      index: {in: "[p.index, -1]"}
    each:
      match: |
        (c)-[:wires]->(w:Wire {source: p.part, source_index: index, source_port: socket.name})
      create: (socket)-[:feeds]->(w)

  PlugInput:
    match: |
      (:Root)-[:growing]->(p:Seed)-[:sockets]->(socket:Socket), (c:Coordinator)-[:children]->(p)
    let:
      index: {in: "[p.index, -1]"}
    each:
      match: |
        (c)-[:wires]->(w:Wire {target: p.part, target_index: index, target_port: socket.name})
      create: (w)-[:reaches]->(socket)

  BecomeCoordinator:
    match: (root:Root)-[:growing]->(c:Seed)-[:of]->(class:Coupled)
    component: c.path
    retype: (c:Coordinator)
    do: |
      if c.depth > depth_limit {
          limit(class, `components nest more than ${depth_limit} deep`,
                "a class that contains itself needs a count that comes to 0; or raise the parameter `depth_limit`");
      }
    each:
      - match: (class)-[:couplings]->(k:Coupling)
        let:
          i: {in: "range(0, how_many(k.count, c.parameters), 1)"}
        create: |
          (c)-[:wires]->(:LooseWire {i: i})-[:follows]->(k)
      - match: (class)-[listed:components]->(part:Component)-[:of]->(kind:Class)
        injective: false
        let:
          priority:
            first: position(chosen)
            match: (class)-[chosen:select]->(part)
            else: position(listed)
          i: {in: "range(0, how_many(part.count, c.parameters), 1)"}
        order: {min: [position(listed), i]}
        create: &plant |
          (c)-[:children]->(seed:Seed {
            path: path_of(c, part, i), part: part.name, index: i, depth: c.depth + 1, priority: priority,
            parameters: run(part.parameters, c.parameters, i, fill(kind.parameters, part.given)), labels: part.labels,
          })-[:of]->(kind)
        do: |
          root.planted += 1;
          seed.serial = root.planted;
          if root.planted - root.grown > size_limit || (root.steps == 0 && root.planted > size_limit) {
              limit(part, `the model has more than ${size_limit} components`, "raise the parameter `size_limit`");
          }

  BecomeSimulator:
    match: (root:Root)-[:growing]->(s:Seed)-[:of]->(class:Atomic)
    component: s.path
    retype: |
      (s:Simulator {state: class.state, inputs: class.no_inputs, last: root.time})
    create: (s)-[:behaves]->(class)
    do: run(class.initial, s.state, s.parameters, root.time);

  EnterFirstPhase:
    match: (:Root)-[:growing]->(s:Simulator)-[was:behaves]->(:Atomic)-[listed:phases]->(first:Phase)
    where: position(listed) == 0
    retype: |
      (s:TableSimulator {phase: first.name, restarts: false})
    delete: [was]
    create: (s)-[:behaves]->(first)

  Start:
    doc: Only components that are added during the run appear in the trace.
    match: |
      (root:Root)-[:growing]->(s:Simulator)<-[:children]-(parent:Coordinator)
      (s)-[:behaves]->(behaviour:Behaviour), (s)-[:of]->(class:Atomic)
    injective: [[class, behaviour]]
    component: s.path
    create: (:Done)-[:to]->(parent)
    do: |
      let advance = schedule(s, behaviour, root);
      if root.steps > 0 {
          trace(s.path, "initial", if s.restarts { "" } else { behaviour.name }, advance);
          trace(s.path, "state", s.state);
      }
      if !s.labels.is_empty() { take_readings(s, class, root); }

  FinishGrowing:
    match: (:Root)-[growing:growing]->(:Processor)
    delete: [growing]

  # From a coupling to a wire

  AddressWire:
    match: (c:Coordinator)-[:wires]->(w:LooseWire)-[:follows]->(k:Coupling)
    order: {min: [rank(k), w.i]}
    component: c.path
    do: |
      w.source = k.source;
      w.source_index = end_index(k.source_index, c.parameters, w.i);
      w.source_port = k.source_port;
      w.target = k.target;
      w.target_index = end_index(k.target_index, c.parameters, w.i);
      w.target_port = k.target_port;
      w.address = k.address;
      w.is_plain = is_blank(k.when) && is_blank(k.translate) && k.address == "";
      w.depth = c.depth;
      w.parameters = c.parameters;
      if k.source != "" && k.source == k.target && w.source_index == w.target_index {
          fail(k, `for i = ${w.i}, this couples ${k.source}[${w.source_index}] to itself`,
               "in DEVS a component never receives its own output");
      }

  ConfirmMember:
    doc: An index must be that of a member, unless members can be added later.
    match: |
      (c:Coordinator)-[:wires]->(w:LooseWire)-[:follows]->(k:Coupling)
      (c)-[:of]->(class:Coupled)-[:components]->(part:Component {name: name})
    let:
      end: {in: "[0, 1]"}
      name: if end == 0 { w.source } else { w.target }
      index: if end == 0 { w.source_index } else { w.target_index }
    where: index >= 0 && index >= how_many(part.count, c.parameters)
    unless: |
      (class)-[:couplings]->(:Coupling {change: "add", subject: name})
    order: {min: [rank(k), w.i, end]}
    component: c.path
    do: |
      fail(k, `for i = ${w.i}, this names ${name}[${index}], but ${name} has ${how_many(part.count, c.parameters)} members`,
           "the first member has the index 0; check the `count` of the coupling");

  PlugNewWire:
    doc: Its ends are ports of the coordinator, or of members that are there already.
    match: (c:Coordinator)-[:wires]->(w:LooseWire)
    each:
      - match: |
          (c)-[:sockets]->(socket:Socket {name: w.source_port})
        where: w.source == ""
        create: (socket)-[:feeds]->(w)
      - match: |
          (c)-[:sockets]->(socket:Socket {name: w.target_port})
        where: w.target == "" && w.target_port != ""
        create: (w)-[:reaches]->(socket)
      - match: |
          (c)-[:children]->(:Processor {part: w.source, index: w.source_index})
            -[:sockets]->(socket:Socket {name: w.source_port})
        create: (socket)-[:feeds]->(w)
      - match: |
          (c)-[:children]->(:Processor {part: w.source})-[:sockets]->(socket:Socket {name: w.source_port})
        where: w.source_index == -1
        create: (socket)-[:feeds]->(w)
      - match: |
          (c)-[:children]->(:Processor {part: w.target, index: w.target_index})
            -[:sockets]->(socket:Socket {name: w.target_port})
        create: (w)-[:reaches]->(socket)
      - match: |
          (c)-[:children]->(:Processor {part: w.target})-[:sockets]->(socket:Socket {name: w.target_port})
        where: w.target_index == -1
        create: (w)-[:reaches]->(socket)

  CreateControl:
    doc: A coupling that asks for a change leads to one socket of the coordinator, however many wires it has.
    match: (c:Coordinator)-[:wires]->(w:LooseWire)-[:follows]->(k:Coupling)
    where: k.change != "none"
    each:
      - match: (c)-[:sockets]->(control:Control)-[:serves]->(k)
        create: (w)-[:reaches]->(control)
      - unless: (c)-[:sockets]->(:Control)-[:serves]->(k)
        create: |
          (c)-[:sockets]->(control:Control {keeps: true, type: #{value: 0}})-[:serves]->(k)
          (w)-[:reaches]->(control)

  FastenWire:
    match: (w:LooseWire)
    retype: (w:Wire)

  # Changes during a run. Each kind goes by coordinator, then by the name changed, then by index.

  HasRequest:
    match: (:Message)

  Disconnect:
    match: |
      (m:Message)-[:at]->(control:Control)-[:serves]->(request:Coupling {change: "disconnect"})
      (c:Coordinator)-[:sockets]->(control)
    let: {i: requested(m)}
    order: &in_turn {min: [c.serial, request.subject, i]}
    delete: [m]
    each:
      match: |
        (c)-[:wires]->(w:Wire {i: i})-[:follows]->(:Coupling {name: request.subject})
      injective: false
      delete: [w]
      do: trace(c.path, "disconnect", request.subject, i);

  RemoveMember:
    doc: All that is inside the member goes with it. The wires stay, for a member that takes its index.
    match: |
      (m:Message)-[:at]->(control:Control)-[:serves]->(request:Coupling {change: "remove"})
      (c:Coordinator)-[:sockets]->(control)
    let: {i: requested(m)}
    order: *in_turn
    component: c.path
    delete: [m]
    create: (:Done)-[:to]->(c)
    each:
      - unless: |
          (c)-[:children]->(:Processor {part: request.subject, index: i})
        do: fail(request, `there is no ${request.subject}[${i}] to remove`, "a member is removed once");
      - match: |
          (c)-[:children]->(member:Processor {part: request.subject, index: i})
        do: trace(member.path, "remove", "");
        each:
          match: (member)-[:children*]->(inner:Processor)
          injective: false
          delete: [inner]
          each:
            - {match: "(inner)-[:wires]->(w:Wire)", delete: [w]}
            - {match: "(done:Done)-[:to]->(inner)", delete: [done]}
            - match: (inner)-[:sockets]->(socket:Socket)
              delete: [socket]
              each: {match: "(unheard:Message)-[:at]->(socket)", delete: [unheard]}

  AddMember:
    match: |
      (m:Message)-[:at]->(control:Control)-[:serves]->(request:Coupling {change: "add"})
      (c:Coordinator)-[:sockets]->(control)
      (c)-[:of]->(class:Coupled)-[listed:components]->(part:Component {name: request.subject})-[:of]->(kind:Class)
    injective: false
    let:
      i: requested(m)
      priority:
        first: position(chosen)
        match: (class)-[chosen:select]->(part)
        else: position(listed)
    order: *in_turn
    component: c.path
    delete: [m]
    each:
      - where: i < 0
        do: fail(request, `the index is ${i}`, "the first member has the index 0");
      - match: |
          (c)-[:children]->(:Processor {part: part.name, index: i})
        do: fail(request, `there is a ${part.name}[${i}] already`, "give each member an index of its own");
      - create: *plant
        do: trace(seed.path, "add", "");

  Connect:
    doc: A wire that is there already stays as it is.
    match: |
      (m:Message)-[:at]->(control:Control)-[:serves]->(request:Coupling {change: "connect"})
      (c:Coordinator)-[:sockets]->(control)
      (c)-[:of]->(:Coupled)-[:couplings]->(k:Coupling {name: request.subject})
    injective: false
    let: {i: requested(m)}
    order: *in_turn
    delete: [m]
    each:
      unless: |
        (c)-[:wires]->(:Wire {i: i})-[:follows]->(k)
      create: |
        (c)-[:wires]->(:LooseWire {i: i})-[:follows]->(k)
      do: trace(c.path, "connect", k.name, i);
