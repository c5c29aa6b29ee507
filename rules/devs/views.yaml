metamodel: devs
target: diagram
doc: |
  Turns a model, or the state of a run, into its picture. Only `render` and `--frames` use these rules.

  A model is drawn from its classes. A coupled class is opened where it first appears, and is a closed box
  anywhere else, so recursion ends. A state is drawn from its processors. Tables of phases follow both.

params:
  # A class that lies deeper than this is opened on its own.
  deepest_box: 4

links:
  shows: {from: target.Box, to: Class}
  opened_in: {from: Class, to: target.Box}
  routes: {from: target.Junction, to: Coupling}
  processor_box: {from: Processor, to: target.Box}
  socket_figure: {from: Socket, to: target.Figure}
  phase_state: {from: Phase, to: target.State}
  awaits_opening: {from: target.Box, to: Class}

programs:
  main:
    - if: HasRun
      then: processors
      else: classes
    - all: DrawTable
    - all: DrawRow
    - all: DrawStart

  classes:
    - first: [[DrawTop, open], library]
    - all: DrawPorts
    - all: JoinEnds
    - all: Straighten

  # A file without a top class has all its classes drawn.
  library:
    - all: DrawOutermost
    - open
    - repeat: [DrawUnseen, open]

  open:
    repeat: [SomeBoxWaits, all: OpenBox, all: LeaveClosed]

  processors:
    - all: DrawProcessor
    - all: DescribeSimulator
    - all: NestProcessor
    - all: DrawSocket
    - all: MarkSocket
    - all: DrawWire
    - all: Straighten

rules:
  HasRun:
    match: (:Processor)

  # Classes

  DrawTop:
    match: (root:Root)-[:top]->(class:Coupled)
    create: &alone |
      (box:target.Box {name: id(class), title: class.name, details: fields_text(class.parameters)})
      (class)<-[:shows]-(box)-[:awaits_opening]->(class)
    do: |
      if !is_blank(root.parameters) { box.details = settings_text(root.parameters); }

  DrawOutermost:
    match: (class:Class)
    unless: (:Component)-[:of]->(class)
    order: {min: rank(class)}
    create: *alone

  DrawUnseen:
    doc: What is left belongs to a class that contains itself.
    match: (class:Coupled)
    unless: (:target.Box)-[:shows]->(class)
    order: {min: rank(class)}
    create: *alone

  SomeBoxWaits:
    match: (:target.Box)-[:awaits_opening]->()

  OpenBox:
    doc: Each coupling starts as a junction, to which later rules join its ends.
    match: (box:target.Box)-[waiting:awaits_opening]->(class:Coupled)
    where: box.depth <= deepest_box && class.opened_in.is_empty()
    order: {min: rank(box)}
    delete: [waiting]
    create: (class)-[:opened_in]->(box)
    do: |
      box.is_open = true;
      box.details += "\n" + selection_text(class);
    each:
      - match: (class)-[listed:components]->(part:Component)-[:of]->(kind:Class)
        injective: false
        order: {min: position(listed)}
        create: |
          (box)-[:holds]->(inner:target.Box {
            name: `${box.name}.${part.name}`, key: part.name, depth: box.depth + 1,
            title: `${part.name}${around("[", code_text(part.count), "]")} : ${kind.name}`,
            details: settings_text(part.parameters), is_multiple: !is_blank(part.count),
          })
          (kind)<-[:shows]-(inner)-[:awaits_opening]->(kind)
      - match: (class)-[listed:couplings]->(k:Coupling)
        order: {min: position(listed)}
        create: |
          (box)-[:holds]->(:target.Junction {name: id(k), title: coupling_title(k), details: coupling_details(k)})
            -[:routes]->(k)

  LeaveClosed:
    doc: A class that was only too deep gets a box of its own.
    match: (closed:target.Box)-[waiting:awaits_opening]->(class:Class)
    let:
      needs_opening: type_of(class) == "Coupled" && class.opened_in.is_empty()
    where: closed.depth > deepest_box || !needs_opening
    order: {min: rank(closed)}
    delete: [waiting]
    each:
      where: needs_opening
      unless: |
        (:target.Box {depth: 0})-[:shows]->(class)
      create: *alone

  DrawPorts:
    match: (box:target.Box)-[:shows]->(class:Class)
    do: box.is_composite = type_of(class) == "Coupled";
    each:
      match: (class)-[:inputs|outputs]->(port:Terminal)
      order: {min: rank(port)}
      create: |
        (box)-[:holds]->(:target.Port {name: `${box.name}.${port.name}`, title: port.name,
                                       is_input: type_of(port) == "Input"})

  JoinEnds:
    match: (box:target.Box)-[:holds]->(j:target.Junction)-[:routes]->(k:Coupling)
    each:
      - match: |
          (box)-[:holds]->(port:target.Port {title: k.source_port})
        where: k.source == ""
        create: (port)-[:arrows]->(j)
      - match: |
          (box)-[:holds]->(:target.Box {key: k.source})-[:holds]->(port:target.Port {title: k.source_port})
        create: (port)-[:arrows]->(j)
      - match: |
          (box)-[:holds]->(port:target.Port {title: k.target_port})
        where: k.target == ""
        create: (j)-[:arrows]->(port)
      - match: |
          (box)-[:holds]->(:target.Box {key: k.target})-[:holds]->(port:target.Port {title: k.target_port})
        create: (j)-[:arrows]->(port)
      - where: k.change != "none"
        create: |
          (box)-[:holds]->(:target.Command {title: `${k.change} ${k.subject}`})<-[:arrows]-(j)

  Straighten:
    doc: |
      A junction gives way to direct arrows. It stays where it joins many to many, and where a faulty
      coupling lacks an end.
    match: (j:target.Junction)
    where: min(incoming(j, "arrows").len(), j.arrows.len()) == 1
    unless: (:Socket)-[:socket_figure]->(j)
    order: {min: rank(j)}
    delete: [j]
    each:
      match: (from:target.Figure)-[:arrows]->(j)-[:arrows]->(to:target.Figure)
      injective: false
      create: |
        (from)-[:arrows {title: j.title, details: j.details}]->(to)

  # The processors of a run

  DrawProcessor:
    match: (p:Processor)-[:of]->(class:Class)
    let:
      is_coupled: type_of(p) == "Coordinator"
      top: {first: named.name, match: "(:Root)-[:top]->(named:Coupled)", injective: false, else: '""'}
    order: {min: [p.serial, rank(p)]}
    create: |
      (p)-[:processor_box]->(box:target.Box {
        name: if p.depth == 0 { p.path } else { `${top}.${p.path}` },
        title: if p.depth == 0 { p.path } else { `${p.path.split(".").pop()} : ${class.name}` },
        details: next_text(p), depth: p.depth, is_composite: is_coupled, is_open: is_coupled,
      })-[:shows]->(class)
    each:
      match: (root:Root)
      where: p.depth == 0
      do: box.details = `time ${time_text(root.time)}, ${box.details}`;

  DescribeSimulator:
    doc: Those whose event is the next of all are marked.
    match: (s:Simulator)-[:processor_box]->(box:target.Box), (s)-[:behaves]->(behaviour:Behaviour)
    let:
      soonest: {first: top.next, match: "(:Root)-[:child]->(top:Coordinator)", else: INF}
    do: |
      let phase = if type_of(behaviour) == "Phase" { `phase ${behaviour.name}` } else { "" };
      box.details = join([phase, fields_text(s.state), box.details], "\n");
      box.is_marked = s.next == soonest && soonest < INF;

  NestProcessor:
    match: |
      (outer:target.Box)<-[:processor_box]-(:Coordinator)-[:children]->(:Processor)-[:processor_box]->(box:target.Box)
    order: {min: rank(box)}
    create: (outer)-[:holds]->(box)

  DrawSocket:
    doc: Flattening leaves sockets without a name.
    match: (class:Class)<-[:shows]-(box:target.Box)<-[:processor_box]-(:Processor)-[:sockets]->(socket:Socket)
    order: {min: rank(socket)}
    each:
      - where: socket.name != ""
        create: |
          (box)-[:holds]->(:target.Port {name: `${box.name}.${socket.name}`, title: socket.name,
                                         is_input: has_input(class, socket.name)})<-[:socket_figure]-(socket)
      - where: socket.name == "" && type_of(socket) != "Control"
        create: (box)-[:holds]->(:target.Junction)<-[:socket_figure]-(socket)
      - match: (socket)-[:serves]->(k:Coupling)
        create: |
          (box)-[:holds]->(:target.Command {title: `${k.change} ${k.subject}`})<-[:socket_figure]-(socket)

  MarkSocket:
    doc: In the middle of a step, messages are on their way.
    match: (:Message)-[:at]->(:Socket)-[:socket_figure]->(figure:target.Figure)
    do: figure.is_marked = true;

  DrawWire:
    match: (box:target.Box)<-[:processor_box]-(:Coordinator)-[:wires]->(w:Wire)
    where: "!w.reaches.is_empty() && !incoming(w, \"feeds\").is_empty()"
    order: {min: rank(w)}
    create: |
      (box)-[:holds]->(j:target.Junction {details: wire_details(w)})
    each:
      - match: (from:target.Figure)<-[:socket_figure]-(:Socket)-[:feeds]->(w)
        create: (from)-[:arrows]->(j)
      - match: (w)-[:reaches]->(:Socket)-[:socket_figure]->(to:target.Figure)
        create: (j)-[:arrows]->(to)

  # Tables of phases

  DrawTable:
    doc: In a run, the phases that some component is in are marked.
    match: (class:Atomic)
    where: "!class.phases.is_empty()"
    require: (:target.Box)-[:shows]->(class)
    order: {min: rank(class)}
    create: |
      (table:target.Box {name: `phases of ${id(class)}`, title: `phases of ${class.name}`,
                         details: fields_text(class.state), is_composite: true, is_open: true})
    each:
      match: (class)-[listed:phases]->(phase:Phase)
      let:
        rows: {list: row, match: "(phase)-[:timeout|on]->(row:Row)", order: {min: rank(row)}}
      order: {min: position(listed)}
      create: |
        (table)-[:holds]->(:target.State {
          name: id(phase), title: phase.name, details: phase_details(phase, rows),
          is_marked: !incoming(phase, "behaves").is_empty(),
        })<-[:phase_state]-(phase)

  DrawRow:
    doc: An internal transition is dashed, and an external one solid.
    match: |
      (from:target.State)<-[:phase_state]-(phase:Phase)-[:timeout|on]->(row:Row)-[:to]->(:Phase)
        -[:phase_state]->(to:target.State)
    injective: false
    order: {min: [rank(phase), type_of(row) != "Timeout", rank(row)]}
    create: |
      (from)-[:arrows {details: row_text(phase, row, "\n"), is_dashed: type_of(row) == "Timeout"}]->(to)

  DrawStart:
    match: (:Atomic)-[listed:phases]->(:Phase)-[:phase_state]->(first:target.State)<-[:holds]-(table:target.Box)
    where: position(listed) == 0
    create: (table)-[:holds]->(:target.Start)-[:arrows]->(first)

functions: |
  fn around(before, text, after) { if text == "" { "" } else { before + text + after } }

  // Code as it is written, without its last line end.
  fn code_text(code) {
      let text = to_string(code);
      if text.ends_with("\n") { text.sub_string(0, text.len() - 1) } else { text }
  }

  fn settings_text(code) {
      let text = code_text(code);
      if text.starts_with("#{") && text.ends_with("}") { text.sub_string(2, text.len() - 3) } else { text }
  }

  fn fields_text(record) {
      let lines = [];
      for name in field_names(record) { lines.push(`${name} = ${field_text(record, name)}`); }
      join(lines, "\n")
  }

  fn time_text(time) {
      let text = field_text(#{time: time}, "time");
      if text.ends_with(".0") { text.sub_string(0, text.len() - 2) } else { text }
  }

  fn next_text(p) { if p.next == INF { "passive" } else { `next at ${time_text(p.next)}` } }

  fn has_input(class, name) {
      for port in class.inputs { if port.name == name { return true; } }
      false
  }

  fn selection_text(class) {
      let names = [];
      for part in class.select { names.push(part.name); }
      if is_blank(class.choose) { around("select ", join(names, ", "), "") } else { "select by a function" }
  }

  // Couplings

  fn member_text(part, index) { if is_blank(index) { "" } else { `${part}[${code_text(index)}]` } }

  fn coupling_title(k) {
      let from = member_text(k.source, k.source_index);
      let to = member_text(k.target, k.target_index);
      let ends = if from == "" { around("to ", to, "") } else if to == "" { `from ${from}` } else { `${from} → ${to}` };
      join([around("«", k.name, "»"), ends], "\n")
  }

  fn passage_text(k) {
      join([around("when ", code_text(k.when), ""), around("as ", code_text(k.translate), "")], "\n")
  }

  fn coupling_details(k) { around("for i < ", code_text(k.count), "\n") + passage_text(k) }

  fn wire_details(w) { if w.follows.is_empty() { "" } else { passage_text(w.follows[0]) } }

  // Tables

  // `out.push(x)` reads `!out(x)`. Other code stays as it is.
  fn output_text(phase) {
      let text = code_text(phase.output);
      if text.ends_with(";") { text = text.sub_string(0, text.len() - 1); }
      let parts = text.split(".push(");
      let is_one_push = parts.len() == 2 && text.ends_with(")") && !text.contains(";") && !parts[0].contains(" ");
      if is_one_push { `!${parts[0]}(${parts[1]}` } else { around("! ", code_text(phase.output), "") }
  }

  fn row_text(phase, row, gap) {
      let parts = [];
      for port in outgoing(row, "port") { parts.push(`?${port.name}`); }
      if code_text(row.when) != "true" { parts.push(`[${code_text(row.when)}]`); }
      if type_of(row) == "Timeout" && !is_blank(phase.output) { parts.push(output_text(phase)); }
      if !is_blank(row.action) { parts.push(`/ ${code_text(row.action)}`); }
      join(parts, gap)
  }

  // What leads to no phase is listed inside its own.
  fn phase_details(phase, rows) {
      let advance = code_text(phase.time_advance);
      let lines = [`ta = ${if advance == "INF" { "∞" } else { advance }}`];
      if phase.timeout.is_empty() { lines.push(output_text(phase)); }
      for row in rows {
          if row.to.is_empty() {
              let start = if type_of(row) == "Timeout" { "timeout " } else { "" };
              lines.push(start + row_text(phase, row, " "));
          }
      }
      join(lines, "\n")
  }
