metamodel: x
doc: |
  What makes an X model well formed. Each check describes a fault, so a good model has no match.

  `(class)-[:bases*]->(:Class)-[:body]->(member)` finds the members of a class, the inherited ones too.
  `x_role` gives the kind of a class, which for `class` follows from what it holds.

functions: |
  // The items whose names an earlier one has.
  fn repeated(items) {
      let seen = #{};
      let again = [];
      for item in items {
          if item.name in seen { again.push(item); }
          seen[item.name] = true;
      }
      again
  }

  fn choices(what, items) {
      let names = [];
      for item in items { names.push(item.name); }
      if names.is_empty() { `it has no ${what}` } else { `its ${what} are ${join(names, ", ")}` }
  }

  fn sections_of(role) {
      switch role {
          "couple" => ["parameter", "value", "port", "part", "connection", "equation"],
          "continuous" => ["parameter", "value", "port", "equation"],
          "discrete" => ["parameter", "value", "port", "state"],
          "agent" => ["parameter", "value", "port", "plan", "action"],
          "function" => ["parameter", "value", "port", "action"],
          _ => ["parameter", "value"],
      }
  }

  fn kind_of(port) {
      if port.carries == "message" { if port.direction == "none" { "message" } else { "message with a direction" } }
      else if port.direction == "none" { if port.carries == "plain" { "connector" } else { "event port without a direction" } }
      else if port.carries == "event" { "event port" }
      else { "signal" }
  }

  fn ports_of(role) {
      switch role {
          "couple" | "continuous" => ["event port", "signal", "connector"],
          "discrete" => ["event port"],
          "agent" => ["event port", "message"],
          _ => ["signal"],
      }
  }

  fn ends_of(k) {
      [#{part: k.source, has_index: !is_blank(k.source_index), port: k.source_port, is_source: true},
       #{part: k.target, has_index: !is_blank(k.target_index), port: k.target_port, is_source: false}]
  }

  fn end_text(end) { if end.part == "" { end.port } else { `${end.part}.${end.port}` } }

  // The direction that the port at this end must have, unless it is a connector.
  fn direction_at(end) { if (end.part == "") == end.is_source { "input" } else { "output" } }

checks:
  # Names

  ClassNamesDiffer:
    let:
      classes:
        list: class
        match: |
          (class:Class {imported: false})
        unless: (:Class)-[:body]->(class)
      again: {in: repeated(classes)}
    at: again
    message: the file has two classes named ${again.name}
    hint: rename one

  MemberNamesDiffer:
    match: (class:Class)
    let:
      is_state: {in: "[false, true]"}
      members:
        list: member
        match: (class)-[:bases*]->(:Class)-[:body]->(member:Labelled)
        injective: false
        where: (type_of(member) == "State") == is_state && type_of(member) != "Local"
        order: {min: rank(member)}
      again: {in: repeated(members)}
    at: again
    message: ${class.name} has two members named ${again.name}
    hint: rename one; to give an inherited one another value, write `extends Base(${again.name} = ...)`

  NameIsFree:
    doc: The DEVS code that a class becomes needs these names.
    match: (:Class)-[:body]->(declared:Declaration)
    where: |
      declared.name in ["time", "state", "parameters", "inputs", "outputs", "reading_time", "INF"]
        || declared.name.contains("__")
    at: declared
    message: "`${declared.name}` cannot be declared"
    hint: rename it; `time`, `state`, `parameters`, `inputs`, `outputs`, `reading_time`, `INF` and names with `__` are taken

  # What a class may hold

  MemberFitsKind:
    match: &member (class:Class)-[:bases*]->(:Class)-[:body]->(member:Item)
    injective: false
    let:
      role: x_role(class)
      section: x_section(member)
    where: section != "" && section !in sections_of(role)
    at: member
    message: ${class.name} is of the kind ${role}, which has no `${section}` section
    hint: its sections are ${join(sections_of(role), ", ")}; a couple joins classes of different kinds

  PortFitsKind:
    match: (class:Class)-[:bases*]->(:Class)-[:body]->(port:Port)
    injective: false
    let: {role: x_role(class)}
    where: |
      "port" in sections_of(role) && kind_of(port) !in ports_of(role)
    at: port
    message: ${class.name} is of the kind ${role}, which can have no ${kind_of(port)}
    hint: |
      a port is `event input T name` or `event output T name`; in a continuous class or a function also `input T name` or `output T name`; in a continuous class `Connector name`; in an agent `message T name`

  ConnectorPortHasConnector:
    match: |
      (port:Port {carries: "plain", direction: "none"})
    unless:
      match: (port)-[:of]->(type:Class)
      where: x_role(type) == "record"
    message: the port ${port.name} has no direction, and its type is no connector
    hint: write `input` or `output` before its type, with `event` before that for events

  FlowIsInConnector:
    match: |
      (class:Class)-[:body]->(value:Value {flow: true})
    where: class.kind !in ["connector", "class"]
    at: value
    message: only a connector has `flow` values
    hint: remove `flow`

  CoupleHasNoWhen:
    match: (class:Class)-[:bases*]->(:Class)-[:body+]->(handler:Handler)
    injective: false
    where: x_role(class) == "couple"
    unless:
      match: (:State)-[:body]->(handler)
    at: handler
    message: ${class.name} has parts, so it cannot have a `when`
    hint: move it into a continuous class, and make that a part

  # Bases and parts

  BaseIsClass:
    match: (class:Class)-[:body]->(base:Extends)
    unless:
      match: (base)-[:of]->(:Class)<-[:bases]-(class)
      injective: false
    at: base
    message: ${class.name} cannot extend ${base.type}
    hint: a base is a class; in a model file, both `of` and the `bases` of ${class.name} lead to it

  NoClassExtendsItself:
    match: (class:Class)-[:bases+]->(class)
    message: ${class.name} extends itself
    hint: remove one `extends` of the cycle

  PartCanBeInstantiated:
    match: (part:Part)
    unless:
      match: |
        (part)-[:of]->(class:Class {partial: false})
      where: x_role(class) in ["couple", "continuous", "discrete", "agent"]
    message: ${part.type} cannot be the class of a part
    hint: a part is a couple, a continuous or discrete class or an agent, and is not `partial`; data belongs under `value:`

  NoClassContainsItself:
    doc: Through an array it may, since the size can come to 0. Instantiation finds the longer cycles.
    match: (class:Class)-[:bases*]->(:Class)-[:body]->(part:Part)-[:of]->(class)
    injective: false
    where: is_blank(part.size)
    at: part
    message: ${class.name} contains itself without end
    hint: remove this part, or make it an array whose size comes to 0 at some depth

  ModifierHasTarget:
    match: (class:Class)<-[:of]-(:Typed)-[:modifiers]->(modifier:Modifier)
    let:
      known:
        list: declared
        match: (class)-[:bases*]->(:Class)-[:body]->(declared:Declaration)
        injective: false
        where: type_of(declared) in ["Parameter", "Value"]
    unless:
      match: |
        (class)-[:bases*]->(:Class)-[:body]->(target:Declaration {name: modifier.name})
      injective: false
      where: target in known
    at: modifier
    message: ${class.name} has no parameter or value named ${modifier.name}
    hint: ${choices("parameters and values", known)}

  ModifiersDiffer:
    match: (typed:Typed)
    let:
      again: {in: repeated(typed.modifiers)}
    at: again
    message: ${again.name} is given twice
    hint: keep one

  # Connections

  PartExists:
    match: &connection |
      (class:Class {partial: false})-[:bases*]->(:Class)-[:body+]->(k:Connection)
    injective: false
    let:
      end: {in: ends_of(k)}
    where: end.part != ""
    unless:
      match: |
        (class)-[:bases*]->(:Class)-[:body]->(:Part {name: end.part})
      injective: false
    at: k
    message: ${class.name} has no part named ${end.part}
    hint: declare it under `part:`

  OnlyArraysHaveIndexes:
    match: *connection
    injective: false
    let:
      end: {in: ends_of(k)}
    where: end.has_index
    require:
      match: |
        (class)-[:bases*]->(:Class)-[:body]->(part:Part {name: end.part})
      injective: false
      where: is_blank(part.size)
    at: k
    message: ${end.part} is not an array, so it has no index
    hint: leave the index out

  PortExists:
    match: *connection
    injective: false
    let:
      end: {in: ends_of(k)}
      owner: {in: "x_owner(class, end.part)"}
      ports: x_ports(owner)
    where: x_port(owner, end.port).is_empty()
    at: k
    message: ${owner.name} has no port named ${end.port}
    hint: ${choices("ports", ports)}

  PortHasDirection:
    match: *connection
    injective: false
    let:
      end: {in: ends_of(k)}
      owner: {in: "x_owner(class, end.part)"}
      port: {in: "x_port(owner, end.port)"}
    where: port.direction != "none" && port.direction != direction_at(end)
    at: k
    message: |
      a connection cannot ${if end.is_source { "start" } else { "end" }} at ${end_text(end)}, which is an ${port.direction}
    hint: the source comes first, and is an output of a part or an input of the class itself

  PortsAgree:
    doc: An int may go where a real is taken.
    match: *connection
    injective: false
    let:
      sender: {in: "x_owner(class, k.source)"}
      receiver: {in: "x_owner(class, k.target)"}
      from: {in: "x_port(sender, k.source_port)"}
      to: {in: "x_port(receiver, k.target_port)"}
      types: "[x_type_text(from), x_type_text(to)]"
    where: |
      kind_of(from) != kind_of(to) || kind_of(from) == "message" || types[0] != types[1] && types != ["int", "real"]
    at: k
    message: this joins `${x_heading(from)}` to `${x_heading(to)}`
    hint: both ends have one type, and are both event ports, both signals or both connectors; messages need no connection

  # States and handlers

  OneInitialState:
    match: (class:Class)
    let:
      initial:
        list: state
        match: |
          (class)-[:bases*]->(:Class)-[:body]->(state:State {initial: true})
        injective: false
        order: {min: rank(state)}
    where: initial.len() > 1
    at: initial[1]
    message: ${class.name} has ${initial.len()} initial states
    hint: keep `initial` on one

  StateHoldsHandlers:
    match: (:State)-[:body]->(item:Item)
    unless:
      match: (item:Handler)
      where: item.trigger != "condition"
    at: item
    message: a state holds only `when entry()`, `when timeover()` and `when receive(port)`
    hint: test a condition with `if`, inside one of those

  OneHandlerOfItsKind:
    match: |
      (state:State)-[:body]->(first:Handler), (state)-[:body]->(second:Handler {trigger: first.trigger})
    where: first.trigger in ["entry", "timeover"] && rank(first) < rank(second)
    at: second
    message: the state ${state.name} has two handlers for `${first.trigger}()`
    hint: join them

  TimerIsInState:
    match: (handler:Handler)
    where: handler.trigger in ["entry", "timeover"]
    unless: (:State)-[:body]->(handler)
    message: "`${handler.trigger}()` stands only in a state"
    hint: among equations, write a condition such as `time >= 2`

  ReceiveNamesPorts:
    match: |
      (handler:Handler {trigger: "receive"})
    where: handler.ports.is_empty()
    message: this `receive` names no port
    hint: write `receive(port)`

  ReceiveNamesInputs:
    match: |
      (class:Class {partial: false})-[:bases*]->(:Class)-[:body+]->(handler:Handler)
    injective: false
    let:
      name: {in: handler.ports}
    unless:
      match: |
        (class)-[:bases*]->(:Class)-[:body]->(:Port {name: name, carries: "event", direction: "input"})
      injective: false
    at: handler
    message: ${class.name} has no `event input` named ${name}
    hint: ${choices("ports", x_ports(class))}

  # Names and types in statements and expressions

  MemberCompiles:
    doc: A partial class is tried as part of those that extend it.
    match: *member
    injective: false
    let:
      role: x_role(class)
      section: x_section(member)
    where: |
      !class.partial && role != "function" && (section == "" || section in sections_of(role))
    compiles: run(x_code(x_trial(member, class)))

  FunctionCompiles:
    match: |
      (class:Class {partial: false})
    where: x_role(class) == "function"
    compiles: run(x_code(x_trial(class, class)))

  # What is allowed, but seldom meant

  InputIsConnected:
    match: |
      (class:Class {partial: false, imported: false})-[:body]->(part:Part)-[:of]->(:Class)
        -[:bases*]->(:Class)-[:body]->(port:Port {carries: "event", direction: "input"})
    injective: false
    let:
      connections:
        count: |
          (k:Connection {target: part.name, target_port: port.name})
        require:
          match: (class)-[:bases*]->(:Class)-[:body+]->(k)
          injective: false
    where: connections == 0
    at: part
    severity: warning
    message: nothing is connected to ${part.name}.${port.name} in ${class.name}
    hint: it will never receive; add `connect(..., ${part.name}.${port.name});`
