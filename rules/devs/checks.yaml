metamodel: devs
doc: |
  What makes a DEVS model well formed, beyond the multiplicities of its metamodel. Each check describes
  a fault, so a good model has no match. They look at classes, whether a run uses those or not, and so
  cost the same for any number of components.

checks:
  # Names

  NameIsPlain:
    doc: Code, couplings and traces spell these names out.
    match: (declared:Declared)
    where: type_of(declared) in ["Input", "Output", "Component"] && !is_plain_name(declared.name)
    message: "`${declared.name}` cannot be the name of a port or a component"
    hint: use letters, digits and `_`, and do not start with a digit

  ComponentNamesDiffer:
    match: |
      (class:Coupled)-[:components]->(first:Component)
      (class)-[:components]->(second:Component {name: first.name})
    where: rank(first) < rank(second)
    at: second
    message: ${class.name} has two components named ${first.name}
    hint: rename one, or make them an array with `count`

  PortNamesDiffer:
    match: (class:Class)
    let:
      port: {in: repeated(ports_of(class))}
    at: port
    message: ${class.name} has two ports named ${port.name}
    hint: rename one; an input and an output need names of their own too

  PhaseNamesDiffer:
    match: (class:Atomic)
    let:
      phase: {in: repeated(class.phases)}
    at: phase
    message: ${class.name} has two phases named ${phase.name}
    hint: rename one

  CouplingNamesDiffer:
    match: |
      (class:Coupled)-[:couplings]->(first:Coupling)
      (class)-[:couplings]->(second:Coupling {name: first.name})
    where: first.name != "" && rank(first) < rank(second)
    at: second
    message: ${class.name} has two couplings named ${first.name}
    hint: rename one, so that `connect` and `disconnect` can tell them apart

  VariableNamesDiffer:
    match: (class:Atomic)
    let:
      name: {in: field_names(class.state)}
    where: name in field_names(class.parameters)
    message: ${class.name} has both a state variable and a parameter named ${name}
    hint: rename one, since its code sees both

  PhaseIsNoVariable:
    match: (class:Atomic)
    where: |
      !class.phases.is_empty() && "phase" in field_names(class.state)
    message: ${class.name} has both `phases` and a state variable named phase
    hint: rename the variable, since reports show the current phase under that name

  PortIsNoVariable:
    doc: A table sees one `value` in place of its input ports.
    match: (class:Atomic)
    let:
      port: {in: "if class.phases.is_empty() { ports_of(class) } else { class.outputs }"}
      is_state: port.name in field_names(class.state)
    where: is_state || port.name in field_names(class.parameters)
    at: port
    message: |
      ${class.name} has both a port and a ${if is_state { "state variable" } else { "parameter" }} named ${port.name}
    hint: rename one, since its code sees both

  # The hierarchy

  ClassDoesNotContainItself:
    doc: A class may contain itself only through an array. A run finds out whether its count comes to 0.
    let:
      classes: {list: class, match: "(class:Coupled)"}
      part: {in: closing_cycles(classes)}
    at: part
    message: ${part.of.name} contains itself without end, through ${id(part)}
    hint: remove a component of the cycle, or give one a `count` that comes to 0 at some depth

  SelectNamesOwnComponents:
    match: (class:Coupled)-[chosen:select]->(part:Component)
    unless: (class)-[:components]->(part)
    at: chosen
    message: ${id(part)} is not a component of ${class.name}
    hint: "`select` decides within one level; ${choices(\"its components\", class.components)}"

  SelectNamesEveryComponent:
    match: (class:Coupled)
    let:
      omitted:
        list: part.name
        match: (class)-[:components]->(part:Component)
        unless: (class)-[:select]->(part)
      chosen: {first: e, match: "(class)-[e:select]->()", order: {min: position(e)}}
    where: "!omitted.is_empty()"
    at: chosen
    message: the `select` of ${class.name} omits ${listed(omitted)}
    hint: list every component, or leave `select` out for the order in which they are written

  # The ends of a coupling

  CouplingHasOneGoal:
    match: (k:Coupling)
    where: |
      if k.change == "none" { k.target_port == "" || k.subject != "" }
      else { k.subject == "" || k.target != "" || k.target_port != "" }
    message: a coupling leads either to a port or to a change of structure
    hint: |
      write `a.out -> b.jobs`, or `a.out -> add NAME` with add, remove, connect or disconnect

  CouplingStaysOnItsLevel:
    match: &coupling (class:Coupled)-[:couplings]->(k:Coupling)
    let:
      end: {in: ends_of(k)}
    where: reaches_inside(end)
    at: k
    message: this coupling of ${class.name} crosses a level, since it reaches inside ${end.part}
    hint: |
      give the class of ${end.part} an ${if end.is_source { "output" } else { "input" }} port, couple the inner component with that port there, and name that port here

  ComponentExists:
    match: *coupling
    let:
      end: {in: ends_of(k)}
    where: end.part != "" && !reaches_inside(end)
    unless: |
      (class)-[:components]->(:Component {name: end.part})
    at: k
    message: ${class.name} has no component named ${end.part}
    hint: ${choices("its components", class.components)}; those of other levels are reached through ports

  PortExists:
    match: *coupling
    let: &end
      end: {in: ends_of(k)}
      kinds:
        list: kind
        match: |
          (class)-[:components]->(:Component {name: end.part})-[:of]->(kind:Class)
        injective: false
      owner: {in: "owners(class, end.part, kinds)"}
    where: "!reaches_inside(end) && named(ports_of(owner), end.port).is_empty()"
    at: k
    message: ${owner_text(owner, end)} has no port named ${end.port}
    hint: ${fitting_ports(owner, end)}${if end.part == "" { "; a port of a component is written `component.port`" } else { "" }}

  PortHasDirection:
    match: *coupling
    let: *end
    where: |
      !named(ports_of(owner), end.port).is_empty() && named(ports_for(owner, end), end.port).is_empty()
    at: k
    message: |
      a coupling cannot ${if end.is_source { "start" } else { "end" }} at ${end.port}, which is an ${if needs_input(end) { "output" } else { "input" }} of ${owner_text(owner, end)}
    hint: |
      it leads from an input of its class or an output of a component, to an input of a component or an output of its class; ${fitting_ports(owner, end)}

  OnlyArraysHaveIndexes:
    match: *coupling
    let:
      end: {in: ends_of(k)}
      singles:
        list: part
        match: |
          (class)-[:components]->(part:Component {name: end.part})
        where: is_blank(part.count)
    where: end.index != "" && !reaches_inside(end) && (end.part == "" || !singles.is_empty())
    at: k
    message: ${if end.part == "" { end.port } else { end.part }} is not an array, so it has no index
    hint: leave the index out; only a component with a `count` is an array

  NumberedCouplingHasCount:
    doc: One with a name needs none, since it can be connected for any `i`.
    match: (k:Coupling)
    where: is_blank(k.count) && k.name == "" && uses_i(k)
    message: this coupling uses `i`, but has no `count`
    hint: |
      add how many there are of it, as in `{link: "a[i].out -> b[i].jobs", count: 3}`

  NoSelfCoupling:
    doc: An array may be coupled to itself, as long as no member is.
    match: |
      (class:Coupled)-[:couplings]->(k:Coupling), (class)-[:components]->(part:Component {name: k.source})
    where: |
      k.source == k.target && !k.source_port.contains(".") && !k.target_port.contains(".")
        && (to_string(k.source_index) == to_string(k.target_index)
            || (is_blank(k.source_index) || is_blank(k.target_index)) && is_blank(k.when))
    at: k
    message: this couples ${if is_blank(part.count) { "" } else { "a member of " }}${part.name} to itself
    hint: |
      in DEVS a component never receives its own output; ${if is_blank(part.count) { "let its internal transition do that work" } else { "give the two ends different indexes, as in `m[i].out -> m[i + 1].jobs`" }}

  NoFeedthrough:
    doc: In a ring of such classes, a value would go round for ever without any event.
    match: |
      (class:Coupled)-[:couplings]->(k:Coupling {source: "", target: ""})
    where: |
      !named(class.inputs, k.source_port).is_empty() && !named(class.outputs, k.target_port).is_empty()
    at: k
    message: this couples an input of ${class.name} straight to one of its outputs
    hint: in DEVS every output comes from a component; put one in between, or make the coupling one level up

  # What passes a coupling

  PortTypesAgree:
    match: *coupling
    let: &both_ports
      senders: &senders
        list: kind
        match: |
          (class)-[:components]->(:Component {name: k.source})-[:of]->(kind:Class)
        injective: false
      receivers:
        list: kind
        match: |
          (class)-[:components]->(:Component {name: k.target})-[:of]->(kind:Class)
        injective: false
      from: &from {in: "ports_at(class, source_of(k), senders)"}
      to: {in: "ports_at(class, target_of(k), receivers)"}
      sent: from.type
      taken: to.type
    where: is_blank(k.translate) && sent != taken
    at: k
    message: ${id(from)} sends ${type_text(sent)}, but ${id(to)} takes ${type_text(taken)}
    hint: give both ports one type, or give the coupling a `translate` that turns `value` into the other

  RequestCarriesIndex:
    match: *coupling
    let: &source_port {senders: *senders, from: *from, sent: from.type}
    where: k.change != "none" && is_blank(k.translate) && type_text(sent) != "int"
    at: k
    message: "`${k.change}` takes an int, but ${id(from)} sends ${type_text(sent)}"
    hint: give the coupling a `translate` that gives the index

  OnlyArraysChange:
    match: *coupling
    where: k.change in ["add", "remove"] && k.subject != ""
    unless:
      match: |
        (class)-[:components]->(part:Component {name: k.subject})
      where: "!is_blank(part.count)"
    at: k
    message: ${class.name} has no array named ${k.subject}
    hint: "`${k.change}` takes a component that has a `count`, which may be 0; ${choices(\"its arrays\", arrays_of(class))}"

  ChangedCouplingExists:
    match: *coupling
    where: k.change in ["connect", "disconnect"] && k.subject != ""
    unless:
      match: |
        (class)-[:couplings]->(:Coupling {name: k.subject})
      injective: false
    at: k
    message: ${class.name} has no coupling named ${k.subject}
    hint: give the coupling a `name`; ${choices("its named couplings", class.couplings)}

  # Tables of phases

  TableOrFunctions:
    match: (class:Atomic)
    let:
      key: {in: transition_keys(class)}
    where: "!class.phases.is_empty()"
    message: ${class.name} has `phases`, so it cannot have `${key}` too
    hint: in a table each phase has its `time_advance` and `output`, and the rows of `timeout` and `on` are the transitions

  RowTakesOwnInput:
    match: (class:Atomic)-[:phases]->(:Phase)-[:on]->(:Reception)-[taken:port]->(port:Input)
    unless: (class)-[:inputs]->(port)
    at: taken
    message: ${id(port)} is not an input of ${class.name}
    hint: ${choices("its inputs", class.inputs)}

  RowStaysInTable:
    match: (class:Atomic)-[:phases]->(:Phase)-[:timeout|on]->(:Row)-[leads:to]->(entered:Phase)
    injective: false
    unless:
      match: (class)-[:phases]->(entered)
      injective: false
    at: leads
    message: ${id(entered)} is not a phase of ${class.name}
    hint: ${choices("its phases", class.phases)}

  # The code of atomic classes

  OutputKeepsState:
    match: &behaviour (class:Atomic)-[:phases*]->(behaviour:Behaviour)
    injective: false
    let: &outputs
      outputs: {in: sound_bags(class.outputs)}
    compiles: &output run(behaviour.output, outputs, class.state, class.parameters, 0)
    changes: state
    message: the output function of ${id(behaviour)} changes the state
    hint: in DEVS only transitions do; move the change to the internal transition, which follows each output

  OutputCompiles:
    match: *behaviour
    injective: false
    let: *outputs
    compiles: *output

  TimeAdvanceKeepsState:
    match: *behaviour
    injective: false
    compiles: &time_advance run(behaviour.time_advance, class.state, class.parameters, 0)
    changes: state
    message: the time advance of ${id(behaviour)} changes the state
    hint: in DEVS only transitions do; let them keep the time in a variable such as `sigma`

  TimeAdvanceCompiles:
    match: *behaviour
    injective: false
    compiles: *time_advance

  NextTimeCompiles:
    match: *behaviour
    injective: false
    where: "!is_blank(behaviour.next_time)"
    compiles: run(behaviour.next_time, class.state, class.parameters, 0, 0)

  OneWayToSchedule:
    match: (behaviour:Behaviour)
    where: |
      !is_blank(behaviour.next_time) && to_string(behaviour.time_advance) != "INF"
    message: ${id(behaviour)} has both `time_advance` and `next_time`
    hint: keep one

  ReadingsCompile:
    match: (class:Atomic)
    where: "!is_blank(class.readings)"
    compiles: run(class.readings, class.state, class.parameters)

  AddressCompiles:
    match: (port:Output)
    where: "!is_blank(port.address)"
    compiles: run(port.address, port.type)

  InternalCompiles:
    match: (class:Atomic)
    let:
      code: {in: "[class.initial, class.internal]"}
    compiles: run(code, class.state, class.parameters, 0)

  ExternalCompiles:
    match: (class:Atomic)
    let:
      code: {in: "[class.external, class.confluent]"}
      inputs: {in: sound_bags(class.inputs)}
    compiles: run(code, class.state, class.parameters, inputs, 0, 0)

  GuardCompiles:
    match: &row (class:Atomic)-[:phases]->(:Phase)-[:timeout|on]->(row:Row)
    let: &message
      message: message_of(row)
    compiles: run(row.when, class.state, class.parameters, message, 0)

  RowActionCompiles:
    match: *row
    let: *message
    compiles: run(row.action, class.state, class.parameters, message, 0)

  # The code of coupled classes

  ComponentCountCompiles:
    match: (class:Coupled)-[:components]->(part:Component)
    where: "!is_blank(part.count)"
    compiles: run(part.count, class.parameters)

  SettingsCompile:
    match: (class:Coupled)-[:components]->(part:Component)-[:of]->(kind:Class)
    injective: false
    where: "!is_blank(part.parameters)"
    compiles: run(part.parameters, class.parameters, 0, kind.parameters)

  GivenValuesFit:
    match: (part:Component)-[:of]->(kind:Class)
    let:
      fault: misfit(kind.parameters, part.given)
    where: fault != ""
    message: "`given` does not fit the parameters of ${kind.name}: ${fault}"

  LabelsHaveReadings:
    match: (part:Component)
    where: "!part.labels.is_empty()"
    unless:
      match: (part)-[:of]->(kind:Atomic)
      where: "!is_blank(kind.readings) && is_blank(part.count)"
    message: ${part.name} cannot have `labels`
    hint: they name the `readings` of a single component of an atomic class

  OnlyAtomicsAddress:
    match: (:Coupled)-[:outputs]->(port:Output)
    where: "!is_blank(port.address)"
    at: port
    message: a port of a coupled class has no `address`
    hint: give it to the port of the atomic class that sends, or filter with `when`

  AddressesAgree:
    match: *coupling
    let:
      addressing:
        count: |
          (class)-[:components]->(:Component {name: k.source})-[:of]->(:Class)-[:outputs]->(port:Output {name: k.source_port})
        injective: false
        where: "!is_blank(port.address)"
    where: (k.address != "") != (addressing > 0)
    at: k
    message: only one of this coupling and its port ${k.source_port} has an `address`
    hint: a value passes where the address that its port gives it is that of the coupling

  CouplingCountCompiles:
    match: *coupling
    where: "!is_blank(k.count)"
    compiles: run(k.count, class.parameters)

  IndexCompiles:
    match: *coupling
    let:
      code: {in: "[k.source_index, k.target_index]"}
    where: "!is_blank(code) && !is_path(to_string(code))"
    compiles: run(code, class.parameters, 0)

  FilterCompiles:
    match: *coupling
    let: *source_port
    where: "!is_blank(k.when)"
    compiles: run(k.when, class.parameters, sent, 0, 0, 0, 0)

  TranslationCompiles:
    match: *coupling
    let: *both_ports
    where: "!is_blank(k.translate)"
    compiles: run(k.translate, class.parameters, sent, 0, 0, 0, 0, taken)

  RequestCompiles:
    match: *coupling
    let: *source_port
    where: k.change != "none" && !is_blank(k.translate)
    compiles: |
      run(k.translate, class.parameters, sent, 0, 0, 0, 0, #{value: 0})

  ChoiceCompiles:
    match: (class:Coupled)
    where: "!is_blank(class.choose)"
    compiles: run(class.choose, class.parameters, [""], 0)

  # The state that a run starts from

  TopSettingsCompile:
    match: (root:Root)-[:top]->(class:Coupled)
    where: "!is_blank(root.parameters)"
    compiles: |
      run(root.parameters, #{}, 0, class.parameters)

  RootClockIsSet:
    match: (root:Root)
    where: "!(root.time >= 0.0 && root.time < INF && root.final_time >= 0.0)"
    message: the clock cannot run from ${root.time} to ${root.final_time}
    hint: both times are numbers of at least 0

  NoStepInProgress:
    match: (root:Root)
    let:
      collects: {count: (:Collect)}
      messages: {count: (:Message)}
      triggers: {count: (:Trigger)}
      seeds: {count: (:Seed)}
    where: collects + messages + triggers + seeds > 0 || !root.growing.is_empty()
    message: this state was saved in the middle of a step
    hint: it can be drawn, but not continued; mend the model and run that

  # What is allowed, but seldom meant

  InputIsCoupled:
    match: (class:Coupled)-[:components]->(part:Component)-[:of]->(:Class)-[:inputs]->(port:Input)
    injective: false
    unless: |
      (class)-[:couplings]->(:Coupling {target: part.name, target_port: port.name})
    at: part
    severity: warning
    message: nothing is coupled to the input ${part.name}.${port.name} in ${class.name}
    hint: it will never receive a value; add a coupling `... -> ${part.name}.${port.name}`

  OutputIsCoupled:
    match: (class:Coupled)-[:components]->(part:Component)-[:of]->(:Class)-[:outputs]->(port:Output)
    injective: false
    unless: |
      (class)-[:couplings]->(:Coupling {source: part.name, source_port: port.name})
    at: part
    severity: warning
    message: the output ${part.name}.${port.name} in ${class.name} is coupled to nothing
    hint: its values will be lost; add a coupling `${part.name}.${port.name} -> ...`

  OwnInputIsCoupled:
    match: (class:Coupled)-[:inputs]->(port:Input)
    unless: |
      (class)-[:couplings]->(:Coupling {source: "", source_port: port.name})
    at: port
    severity: warning
    message: the input ${port.name} of ${class.name} is coupled to nothing inside it
    hint: its values will be lost; add a coupling `${port.name} -> ...`

  OwnOutputIsCoupled:
    match: (class:Coupled)-[:outputs]->(port:Output)
    unless: |
      (class)-[:couplings]->(:Coupling {target: "", target_port: port.name})
    at: port
    severity: warning
    message: nothing inside ${class.name} is coupled to its output ${port.name}
    hint: it will never send a value; add a coupling `... -> ${port.name}`

  CountedCouplingsDiffer:
    doc: A count of 0 or 1, or one that an `if` decides, only says whether the coupling is there.
    match: (k:Coupling)
    let:
      written: to_string(k.count)
    where: |
      !is_blank(k.count) && written !in ["0", "1"] && !written.starts_with("if ") && !uses_i(k)
    severity: warning
    message: this coupling has a `count` but never uses `i`, so each value arrives that many times
    hint: use `i` in an index, or leave `count` out; an array without an index is all its members

  CouplingIsWrittenOnce:
    match: (class:Coupled)
    let:
      k: {in: repeated_couplings(class.couplings)}
    at: k
    severity: warning
    message: ${class.name} has this coupling already, so each value arrives once more
    hint: remove one of the two

  InputHasRow:
    match: (class:Atomic)-[:inputs]->(port:Input)
    where: "!class.phases.is_empty()"
    unless: (:Reception)-[:port]->(port)
    at: port
    severity: warning
    message: no row of ${class.name} reads its input ${port.name}
    hint: |
      its values will be dropped; add a row `{port: ${port.name}, ...}` to the `on` of a phase

  TimeoutCanHappen:
    match: (phase:Phase)
    where: is_endless(phase) && !phase.timeout.is_empty()
    severity: warning
    message: ${id(phase)} has a `timeout`, but its time is never up
    hint: give the phase a `time_advance`

  PhaseCanBeReached:
    match: (class:Atomic)
    let:
      phase: {in: unreached(class.phases)}
    at: phase
    severity: warning
    message: no row leads from ${class.phases[0].name}, the first phase of ${class.name}, to ${phase.name}
    hint: name it in the `timeout` or the `on` of a phase that is reached

  OutputCanHappen:
    match: (behaviour:Behaviour)
    where: is_endless(behaviour) && !is_blank(behaviour.output)
    at: behaviour.output
    severity: warning
    message: ${id(behaviour)} has an output function, but its time is never up
    hint: output is sent only when the time advance has passed, so give it a `time_advance`

  RunStartsAtZero:
    match: |
      (root:Root {planted: 0})
    where: root.time > 0.0
    severity: warning
    message: the run will start at the time ${root.time}
    hint: "`time` is the clock; the end of the run is `final_time`"

functions: |
  // Two lists of nodes as one. The `if` gives it a type that holds either kind.
  fn both(first, second) {
      let all = if first.is_empty() { second } else { first };
      if !first.is_empty() { all.append(second); }
      all
  }

  // Names

  fn is_plain_name(name) {
      for at in 0..name.len() {
          let c = name.sub_string(at, 1);
          let is_letter = c == "_" || c > "~" || c.to_upper() != c.to_lower();
          if !is_letter && (at == 0 || !"0123456789".contains(c)) { return false; }
      }
      name != ""
  }

  fn named(nodes, name) {
      let found = [];
      for node in nodes { if node.name == name { found.push(node); } }
      found
  }

  // The nodes that have the name of an earlier one.
  fn repeated(nodes) {
      let seen = #{};
      let found = [];
      for node in nodes {
          if node.name in seen { found.push(node); }
          seen[node.name] = true;
      }
      found
  }

  fn listed(names) {
      let shown = [];
      for name in names {
          if shown.len() == 12 { return `${join(shown, ", ")} and ${names.len() - 12} more`; }
          shown.push(name);
      }
      join(shown, ", ")
  }

  fn choices(what, nodes) {
      let names = [];
      for node in nodes { if node.name != "" { names.push(node.name); } }
      `${what} are: ${if names.is_empty() { "none" } else { listed(names) }}`
  }

  // Ports

  fn ports_of(class) { both(class.inputs, class.outputs) }

  // The bags of these ports, or none where another check has something to report.
  fn sound_bags(ports) {
      for port in ports {
          if !is_plain_name(port.name) { return []; }
      }
      if repeated(ports).is_empty() { [bags(ports)] } else { [] }
  }

  // The ends of a coupling

  fn source_of(k) { #{is_source: true, part: k.source, index: to_string(k.source_index), port: k.source_port} }
  fn target_of(k) { #{is_source: false, part: k.target, index: to_string(k.target_index), port: k.target_port} }
  fn ends_of(k) { if k.target_port == "" { [source_of(k)] } else { [source_of(k), target_of(k)] } }

  // In `a[0].b[1].out`, the text between the outer brackets is no index but the rest of a path.
  fn is_path(index) { index.split("[")[0].contains("]") }
  fn reaches_inside(end) { end.part.contains(".") || end.port.contains(".") || is_path(end.index) }

  // The class whose port an end names. `kinds` are the classes of the components with that name.
  fn owners(class, part, kinds) { if part == "" { [class] } else { kinds } }

  fn owner_text(owner, end) { if end.part == "" { owner.name } else { `${end.part} (${owner.name})` } }

  fn needs_input(end) { end.is_source == (end.part == "") }
  fn ports_for(owner, end) { if needs_input(end) { owner.inputs } else { owner.outputs } }
  fn fitting_ports(owner, end) {
      choices(`the ${if needs_input(end) { "inputs" } else { "outputs" }} of ${owner.name}`, ports_for(owner, end))
  }

  // The port at an end, or none where another check has something to report.
  fn ports_at(class, end, kinds) {
      let found = [];
      for owner in owners(class, end.part, kinds) {
          found.append(named(ports_for(owner, end), end.port));
      }
      found
  }

  // What a coupling does

  // The couplings that say just what an earlier one does.
  fn repeated_couplings(couplings) {
      let seen = #{};
      let found = [];
      for k in couplings {
          let text = join([k.name, to_string(ends_of(k)), to_string(k.change), k.subject, k.address,
                           to_string(k.count), to_string(k.when), to_string(k.translate)], "\n");
          if text in seen { found.push(k); }
          seen[text] = true;
      }
      found
  }

  fn uses_i(k) {
      for code in [to_string(k.source_index), to_string(k.target_index), to_string(k.when), to_string(k.translate)] {
          if code.contains("i") && reads_i(words_of(code)) { return true; }
      }
      false
  }

  // Whether `i` comes up before the code declares an `i` of its own, or a function.
  fn reads_i(words) {
      for (word, at) in words {
          if word == "fn" { return false; }
          if word != "i" && !word.starts_with("i.") { continue; }
          let is_declared = at > 0 && words[at - 1] in ["let", "const", "for"] || at > 1 && words[at - 2] == "for";
          return !is_declared;
      }
      false
  }

  // The words of code, without its strings and comments. A field keeps its `.` or `:`.
  fn words_of(code) {
      let text = "";
      for line in outside_strings(code).split("\n") { text += line.split("//")[0] + " "; }
      for sign in ".. ( ) [ ] { } , ; + - * / % < > = ! & | ^ ? \t".split(" ") { text = join(text.split(sign), " "); }
      let words = [];
      for word in text.split(" ") { if word != "" { words.push(word); } }
      words
  }

  // What stands in `${...}` is code too.
  fn outside_strings(code) {
      let kept = [];
      for (piece, at) in join(code.split("\\\""), "").split("\"") { if at % 2 == 0 { kept.push(piece); } }
      let outside = [];
      for (piece, at) in join(kept, " ").split("`") {
          if at % 2 == 0 { outside.push(piece); continue; }
          for (inserted, number) in piece.split("${") { if number > 0 { outside.push(inserted.split("}")[0]); } }
      }
      join(outside, " ")
  }

  // The hierarchy

  fn arrays_of(class) {
      let arrays = [];
      for part in class.components { if !is_blank(part.count) { arrays.push(part); } }
      arrays
  }

  // The components at which a depth-first search comes back to a class that it is still inside.
  fn closing_cycles(classes) {
      let is_open = #{};
      let closing = [];
      let pending = [];
      for class in classes { for part in class.components { pending.push(#{part: part, leaves: false}); } }
      while !pending.is_empty() {
          let next = pending.pop();
          for kind in outgoing(next.part, "of") {
              if next.leaves {
                  is_open[id(kind)] = false;
              } else if !is_blank(next.part.count) {
                  continue;
              } else if id(kind) !in is_open {
                  is_open[id(kind)] = true;
                  pending.push(#{part: next.part, leaves: true});
                  for part in outgoing(kind, "components") { pending.push(#{part: part, leaves: false}); }
              } else if is_open[id(kind)] {
                  closing.push(next.part);
              }
          }
      }
      closing
  }

  // Tables

  fn is_endless(behaviour) { to_string(behaviour.time_advance) == "INF" && is_blank(behaviour.next_time) }

  // Those keys of a class that a table replaces.
  fn transition_keys(class) {
      let keys = [];
      if to_string(class.time_advance) != "INF" { keys.push("time_advance"); }
      if !is_blank(class.next_time) { keys.push("next_time"); }
      if !is_blank(class.output) { keys.push("output"); }
      if !is_blank(class.internal) { keys.push("internal"); }
      if !is_blank(class.external) { keys.push("external"); }
      if !is_blank(class.confluent) { keys.push("confluent"); }
      keys
  }

  // A message such as the code of a row sees.
  fn message_of(row) {
      for port in outgoing(row, "port") { return port.type; }
      #{}
  }

  fn unreached(phases) {
      let is_reached = #{};
      let pending = [];
      if !phases.is_empty() { pending.push(phases[0]); }
      while !pending.is_empty() {
          let phase = pending.pop();
          if id(phase) in is_reached { continue; }
          is_reached[id(phase)] = true;
          for row in both(phase.timeout, phase.on) { pending.append(row.to); }
      }
      let found = [];
      for phase in phases { if id(phase) !in is_reached { found.push(phase); } }
      found
  }
