metamodel: x
doc: |
  The connection view, after the internal block diagram of SysML. An array of parts is one box, and a
  loop is a label on the connections in it.

programs:
  connections:
    - all: DrawCouple
    - all: DrawPorts
    - all: DrawConnection
    - all: TurnLine
    - all: PlaceConnector

rules:
  DrawCouple:
    match: (class:Class)-[:chosen]->(class)
    where: '!x_members(class, "part").is_empty() || !x_members(class, "connection").is_empty()'
    order: {min: rank(class)}
    create: |
      (frame:target.Box {name: id(class), title: `connections of ${class.name}`, is_composite: true, is_open: true,
                         details: headings(x_members(class, "parameter"))})-[:shows]->(class)
    each:
      match: (class)-[:bases*]->(:Class)-[:body]->(part:Part)
      injective: false
      order: {min: rank(part)}
      create: |
        (frame)-[:holds]->(box:target.Box {
          name: `${id(class)}.${part.name}`, key: part.name, depth: 1, is_multiple: !is_blank(part.size),
          title: `${sized_name(part)} : ${to_string(part.type)}`, details: headings(part.modifiers),
        })
      each:
        match: (part)-[:of]->(kind:Class)
        injective: false
        create: (box)-[:shows]->(kind)
        do: box.is_composite = x_role(kind) == "couple";

  DrawPorts:
    doc: The first connector of a class starts on the side of the inputs. Messages need no connections.
    match: (box:target.Box)-[:shows]->(class:Class)
    let:
      connectors:
        list: port
        match: |
          (class)-[:bases*]->(:Class)-[:body]->(port:Port {carries: "plain", direction: "none"})
        injective: false
        order: {min: rank(port)}
    each:
      - match: &port (class)-[:bases*]->(:Class)-[:body]->(port:Port)
        injective: false
        where: port.carries != "message"
        order: {min: rank(port)}
        create: |
          (box)-[:holds]->(:target.Port {name: `${box.name}.${port.name}`, title: sized_name(port),
                                         is_two_way: port.direction == "none",
                                         is_input: port.direction == "input" || connectors.index_of(port) == 0})
            -[:shows]->(port)
      - match: *port
        injective: false
        where: port.carries == "message"
        order: {min: rank(port)}
        do: box.details += "\nmessage " + port.name;

  DrawConnection:
    doc: A connection with an end that does not exist is only listed.
    match: |
      (frame:target.Box {depth: 0})-[:shows]->(class:Class)-[:bases*]->(owner:Class)-[:body+]->(k:Connection)
    injective: false
    let:
      from_name: port_name(frame, k.source, k.source_port)
      to_name: port_name(frame, k.target, k.target_port)
    unless: {match: "(owner)-[:body+]->(:Class)-[:body+]->(k)", injective: false}
    order: {min: rank(k)}
    each:
      - match: |
          (from:target.Port {name: from_name})-[:shows]->(port:Port)
          (to:target.Port {name: to_name})
        injective: false
        create: |
          (from)-[line:arrows {title: ends_text(k, port.direction == "none"), details: x_guard(k)}]->(to)
        do: |
          if port.carries == "plain" { line.kind = "signal"; }
          if port.direction == "none" { line.kind = "line"; }
      - unless:
          match: |
            (:target.Port {name: from_name})
            (:target.Port {name: to_name})
          injective: false
        do: frame.details += "\n" + `${x_heading(k)} lacks an end`;

  TurnLine:
    doc: Connectors have no direction, so their lines run with the order of the parts, and none leads back.
    match: |
      (sender:target.Box)-[:holds]->(from:target.Port)-[line:arrows {kind: "line"}]->(to:target.Port)
        <-[:holds]-(receiver:target.Box)
    where: place_of(sender, from) > place_of(receiver, to)
    order: {min: [rank(from), position(line)]}
    delete: [line]
    create: |
      (to)-[:arrows {kind: "line", title: line.title, details: line.details}]->(from)

  PlaceConnector:
    doc: A connector of a part stands on the side to which most of its lines lead.
    match: |
      (:target.Box {depth: 1})-[:holds]->(port:target.Port)-[:shows]->(:Port {direction: "none"})
    let: {balance: 'incoming(port, "arrows").len() - port.arrows.len()'}
    where: balance != 0
    do: port.is_input = balance > 0;

functions: |
  fn port_name(frame, part, port) { `${frame.name}.${around("", part, ".")}${port}` }

  fn place_of(box, port) { if box.depth > 0 { rank(box).to_float() } else if port.is_input { -INF } else { INF } }

  fn ends_text(k, is_two_way) {
      let from = around(k.source + "[", to_string(k.source_index), "]");
      let to = around(k.target + "[", to_string(k.target_index), "]");
      if from == "" || to == "" { return from + to; }
      if is_two_way { `${from}.${k.source_port} – ${to}.${k.target_port}` } else { `${from} → ${to}` }
  }
