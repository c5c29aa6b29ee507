metamodel: devs
doc: |
  Closure under coupling, as rules: the coordinators inside a model are dissolved, and its simulators
  are wired to one another directly. The trace stays the same.

  A level stays if it needs its coordinator: because its structure can change or, in Classic DEVS,
  because a function chooses among its components. So do the components of such a level.

functions: |
  // The priorities by which Classic DEVS comes to a processor, from its coordinator down.
  fn precedence_of(p) { if p.precedence.is_empty() { [p.priority, p.index] } else { p.precedence } }

programs:
  main:
    - initialise
    - flatten
    - simulate

  flatten:
    - all: Dissolve
    - all: Bypass
    - all: DropIdleWire
    - all: RenumberPriorities

rules:
  Dissolve:
    doc: |
      The parent takes over the children, the wires and the sockets of a coordinator. Those sockets lose
      their names. Going from the top down moves each child once. A coupling without a target port asks
      for a change of structure.
    match: (c:Coordinator)-[of:of]->(class:Coupled), (root:Root)
    where: root.algorithm == "parallel" || is_blank(class.choose)
    unless: &is_dynamic |
      (class)-[:couplings]->(:Coupling {target_port: ""})
    require:
      match: (c)<-[:children]-(:Coordinator)-[:of]->(outer:Coupled)
      injective: false
      where: root.algorithm == "parallel" || is_blank(outer.choose)
      unless: |
        (outer)-[:couplings]->(:Coupling {target_port: ""})
    order: {min: [c.depth, c.serial]}
    delete: [of]
    each:
      - match: (c)-[:sockets]->(socket:Socket)
        do: socket.name = "";
      - match: (c)-[:children]->(child:Processor)
        where: root.algorithm == "classic"
        do: child.precedence = precedence_of(c) + [child.priority, child.index];
      - match: (parent:Coordinator)-[holds:children]->(c)
        delete: [holds]
        merge: [parent, c]

  Bypass:
    doc: |
      Each way through such a socket becomes one wire. A socket stays beside a wire that filters or
      translates, since that code must see the same values and members as before.
    match: |
      (c:Coordinator)-[:sockets]->(through:Socket {name: "", keeps: false})
    unless:
      - |
        (:Wire {is_plain: false})-[:reaches]->(through)
      - |
        (through)-[:feeds]->(:Wire {is_plain: false})
    delete: [through]
    each:
      match: (before:Wire)-[:reaches]->(through)-[:feeds]->(after:Wire)
      require:
        - (:Socket)-[:feeds]->(before)
        - (after)-[:reaches]->(:Socket)
      create: |
        (c)-[:wires]->(direct:Wire {is_plain: true})
      each:
        - match: (source:Socket)-[:feeds]->(before)
          create: (source)-[:feeds]->(direct)
        - match: (after)-[:reaches]->(target:Socket)
          create: (direct)-[:reaches]->(target)

  DropIdleWire:
    match: |
      (class:Coupled)<-[:of]-(:Coordinator)-[:wires]->(w:Wire {is_plain: true})
    unless:
      - *is_dynamic
      - (:Socket)-[:feeds]->(w)-[:reaches]->(:Socket)
    delete: [w]

  RenumberPriorities:
    doc: One list of priorities chooses as the levels did, one after the other.
    match: |
      (c:Coordinator)-[:of]->(class:Coupled), (:Root {algorithm: "classic"})
    let:
      in_turn:
        list: child
        match: (c)-[:children]->(child:Processor)
        order: {min: precedence_of(child)}
    unless: *is_dynamic
    do: |
      for (child, priority) in in_turn {
          child.priority = priority;
          child.precedence.clear();
      }
