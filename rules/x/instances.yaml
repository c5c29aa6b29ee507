metamodel: x
doc: |
  Instantiation: from classes to the tree of instances below the top, with its connections resolved.

  1. Each part gets a recipe: code for the number of its instances and for their settings.
  2. The tree grows from the top. An instance gets a socket for each port.
  3. Each connection joins two sockets.
  4. Events are led past the couples, so that they go straight from sender to receiver.
  5. Joined signals and connectors form junctions, and the instances that those tie together form systems.

params:
  # The class to simulate. If it is empty, that is the one class of the file that no other uses.
  top: ""
  # Modifiers for that class, as in `n = 3, rate = 0.5`.
  overrides: ""
  # These end a class that contains itself without end, and a size that is far too large.
  nesting_limit: 100
  instance_limit: 2000000

functions: |
  fn can_run(class) { !class.partial && x_role(class) in ["couple", "continuous", "discrete", "agent"] }

  fn names(classes) {
      let all = [];
      for class in classes { all.push(class.name); }
      if all.is_empty() { "none" } else { join(all, ", ") }
  }

  // The indexes of the instances of a part, where 0 is that of the only one.
  fn indexes(recipe, outer) {
      if is_blank(recipe.count) { return [0]; }
      let count = run(recipe.count, outer.settings);
      if count > instance_limit {
          limit(recipe.count, `the size is ${count}, and at most ${instance_limit} are allowed`,
                "raise the parameter `instance_limit`");
      }
      range(1, count + 1, 1)
  }

  fn path_in(outer, name) { if outer.depth == 0 { name } else { `${outer.path}.${name}` } }

programs:
  instantiate:
    - all: WriteRecipe
    - all: WriteHarness
    - repeat: [HasNewInstance, all: Expand]
    - all: Connect
    - all: Bypass
    - all: OpenSystem
    - all: OpenJunction
    - all: Join
    - all: TieToParts
    - all: UniteSystems

rules:
  # The top

  PlantTop:
    match: (class:Class)
    let:
      unused: &unused
        list: candidate
        match: |
          (candidate:Class {imported: false})
        injective: false
        where: can_run(candidate)
        unless: {match: "(user:Class)-[:uses]->(candidate)", injective: false, where: user != candidate}
    where: if top == "" { unused == [class] } else { class.name == top && can_run(class) }
    order: {min: rank(class)}
    create: |
      (instance:NewInstance {name: class.name})-[:recipe]->(recipe:Recipe)-[:of]->(class)
    do: |
      recipe.settings = x_code(x_top_settings(class, overrides));
      instance.settings = run(recipe.settings, #{}, 0, x_blank_settings(class));

  MissTop:
    match: |
      (first:Class {imported: false})
    order: {min: rank(first)}
    let:
      unused: *unused
      runnable: {list: class, match: "(class:Class)", injective: false, where: can_run(class)}
    do: |
      if top != "" {
          fail(first, `there is no class ${top} that can be simulated`, `those that can: ${names(runnable)}`);
      }
      if runnable.is_empty() {
          fail(first, "the file has no class that can be simulated", "add a couple, a continuous or discrete class, or an agent");
      }
      fail(first, "it is not clear which class to simulate",
           `name one with --top: ${names(if unused.is_empty() { runnable } else { unused })}`);

  # 1. Recipes

  WriteRecipe:
    match: |
      (class:Class {partial: false})-[:bases*]->(:Class)-[:body]->(part:Part)-[:of]->(kind:Class)
    injective: false
    create: |
      (class)-[:recipes]->(recipe:Recipe {blank: x_blank_settings(kind)})-[:of]->(kind), (recipe)-[:part]->(part)
    do: |
      recipe.count = x_code(x_count(part, class));
      recipe.settings = x_code(x_settings(part, class));

  WriteHarness:
    match: |
      (class:Class {partial: false})-[:bases*]->(:Class)-[:body]->(item:Item)
    injective: false
    require: {match: "(item)-[:body*]->(:Connection)", injective: false}
    create: (harness:Harness)-[:of]->(class)
    do: harness.wiring = x_code(x_wiring(item, class));
    each:
      match: (item)-[:body*]->(k:Connection)
      injective: false
      create: (harness)-[:lays]->(k)

  # 2. The tree

  HasNewInstance:
    match: (:NewInstance)

  Expand:
    match: (outer:NewInstance)-[:recipe]->(:Recipe)-[:of]->(class:Class)
    retype: (outer:Instance)
    each:
      - match: (class)-[:bases*]->(:Class)-[:body]->(port:Port)
        injective: false
        create: |
          (outer)-[:sockets]->(:Socket {name: port.name})-[:port]->(port)
      - match: (class)-[:recipes]->(recipe:Recipe)-[:part]->(part:Part)
        injective: false
        let:
          index: {in: "indexes(recipe, outer)"}
        create: |
          (outer)-[:children]->(inner:NewInstance {
            name: part.name, index: index, depth: outer.depth + 1, place: outer.place + [rank(part), index],
            settings: run(recipe.settings, outer.settings, index, recipe.blank),
          })-[:recipe]->(recipe)
        do: |
          inner.path = path_in(outer, if index == 0 { part.name } else { `${part.name}[${index}]` });
          inner.array = if index == 0 { "" } else { path_in(outer, part.name) };
          if inner.depth > nesting_limit {
              limit(part, `parts nest more than ${nesting_limit} deep`,
                    "a class may contain itself only through an array whose size comes to 0");
          }
          if rank(inner) > 10 * instance_limit {
              limit(part, "the model has too many instances", "raise the parameter `instance_limit`");
          }

  # 3. Connections

  Connect:
    doc: Each end is a socket of the instance itself, which is then seen from the inside, or of a child.
    match: (outer:Instance)-[:recipe]->(:Recipe)-[:of]->(:Class)<-[:of]-(harness:Harness)
    each:
      match: (harness)-[:lays]->(k:Connection)
      let:
        link: {in: "run(harness.wiring, outer.settings)"}
      where: link.connection == rank(k)
      each:
        - match: |
            (outer)-[:sockets]->(from:Socket {name: k.source_port})
          where: k.source == ""
          each: &to_the_target
            - match: |
                (outer)-[:sockets]->(to:Socket {name: k.target_port})
              injective: false
              where: k.target == ""
              create: &feed |
                (from)-[:feeds {from_inside: k.source == "", to_inside: k.target == ""}]->(to)
            - match: |
                (outer)-[:children]->(:Instance {name: k.target, index: link.to})
                  -[:sockets]->(to:Socket {name: k.target_port})
              injective: false
              create: *feed
        - match: |
            (outer)-[:children]->(:Instance {name: k.source, index: link.from})
              -[:sockets]->(from:Socket {name: k.source_port})
          each: *to_the_target

  # 4. Events

  Bypass:
    match: |
      (:Instance)-[:children]->(couple:Instance)-[:sockets]->(through:Socket)-[:port]->(:Port {carries: "event"})
      (couple)-[:recipe]->(:Recipe)-[:of]->(class:Class)
    where: x_role(class) == "couple"
    delete: [through]
    each:
      match: (from:Socket)-[:feeds]->(through)-[:feeds]->(to:Socket)
      injective: false
      create: (from)-[:feeds]->(to)

  # 5. Signals and connectors

  OpenSystem:
    match: (instance:Instance)-[:recipe]->(:Recipe)-[:of]->(class:Class)
    where: x_has_unknowns(class)
    create: (:System)-[:members]->(instance)

  OpenJunction:
    doc: |
      Seen from the outside, a socket starts in a junction of its own. If it stays alone there, its flows
      are zero. It has a second one if it is also connected on the inside.
    match: |
      (socket:Socket)-[:port]->(:Port {carries: "plain"})
    create: (:Junction)-[:ends]->(socket)
    each:
      let:
        sent: {count: "(socket)-[:feeds {from_inside: true}]->(:Socket)"}
        taken: {count: "(:Socket)-[:feeds {to_inside: true}]->(socket)"}
      where: sent + taken > 0
      create: |
        (:Junction)-[:ends {inside: true}]->(socket)

  Join:
    doc: The smaller junction becomes part of the larger one.
    match: |
      (sender:Instance)-[:sockets]->(from:Socket)-[feed:feeds]->(to:Socket)<-[:sockets]-(receiver:Instance)
      (from)-[:port]->(:Port {carries: "plain"})
    injective: false
    delete: [feed]
    create: (sender)-[:tied]->(receiver)
    each:
      match: |
        (a:Junction)-[:ends {inside: feed.from_inside}]->(from), (b:Junction)-[:ends {inside: feed.to_inside}]->(to)
      each:
        - {where: a.ends.len() >= b.ends.len(), merge: [a, b]}
        - {where: a.ends.len() < b.ends.len(), merge: [b, a]}

  TieToParts:
    doc: The equations of a couple may name the variables of its parts.
    match: |
      (:System)-[:members]->(couple:Instance)-[:children]->(part:Instance)<-[:members]-(:System)
    require:
      match: (couple)-[:recipe]->(:Recipe)-[:of]->(:Class)-[:bases*]->(:Class)-[:body+]->(:Equation)
      injective: false
    create: (couple)-[:tied]->(part)

  UniteSystems:
    match: (one:Instance)-[tie:tied]->(other:Instance)
    delete: [tie]
    each:
      match: (a:System)-[:members]->(one), (b:System)-[:members]->(other)
      each:
        - {where: a.members.len() >= b.members.len(), merge: [a, b]}
        - {where: a.members.len() < b.members.len(), merge: [b, a]}
