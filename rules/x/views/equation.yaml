metamodel: x
doc: |
  The equation view, after the parametric diagram of SysML. What is given stands before the equations, and
  what they determine stands after them.

programs:
  equations:
    - all: DrawEquations
    - all: DrawVariable
    - all: Bind

rules:
  DrawEquations:
    doc: An `if`, a `for` or a `when` is one constraint.
    match: (class:Class)-[:chosen]->(class)
    where: '!x_members(class, "equation").is_empty()'
    order: {min: rank(class)}
    create: |
      (frame:target.Box {name: `equations of ${id(class)}`, title: `equations of ${class.name}`,
                         is_composite: true, is_open: true})-[:shows]->(class)
    each:
      match: (class)-[:bases*]->(owner:Class)-[:body]->(item:Item)
      injective: false
      where: x_section(item) == "equation"
      order: {min: [owner == class, rank(item)]}
      create: |
        (frame)-[:holds]->(constraint:target.Constraint {name: id(item), details: x_text(item), is_event: type_of(item) == "Handler"})
          -[:shows]->(item)
      do: if owner != class { constraint.details += "\n" + `(from ${owner.name})`; }

  DrawVariable:
    doc: A connector or a part has a variable for each of its fields. A record is one variable.
    match: |
      (class:Class)<-[:shows]-(frame:target.Box)-[:holds]->(constraint:target.Constraint)-[:shows]->(item:Item)
    let:
      mention: {in: x_mentions(item)}
      head: mention.split(".")[0]
      member:
        first: declared
        match: |
          (owner:Class)-[:body]->(declared:Declaration {name: head})
        require: {match: "(class)-[:bases*]->(owner)", injective: false}
        injective: false
      name: variable_name(member, mention)
    unless: |
      (frame)-[:holds]->(:target.Variable {title: name})
    order: {min: rank(constraint)}
    create: |
      (frame)-[:holds]->(:target.Variable {
        name: `${id(class)}.${name}`, title: name,
        details: if name == member.name { variable_text(member) } else { "" },
        is_given: type_of(member) == "Parameter" || prefixes(member).contains("input"),
      })

  Bind:
    match: |
      (frame:target.Box)-[:holds]->(constraint:target.Constraint)-[:shows]->(item:Item)
    let: {mention: {in: x_mentions(item)}}
    order: {min: rank(constraint)}
    each:
      let: {name: {in: 'if mention.contains(".") { [mention, mention.split(".")[0]] } else { [mention] }'}}
      each:
        - match: |
            (frame)-[:holds]->(variable:target.Variable {title: name, is_given: true})
          unless: (variable)-[:arrows]->(constraint)
          create: |
            (variable)-[:arrows {kind: "line"}]->(constraint)
        - match: |
            (frame)-[:holds]->(variable:target.Variable {title: name, is_given: false})
          unless: (constraint)-[:arrows]->(variable)
          create: |
            (constraint)-[:arrows {kind: "line"}]->(variable)

functions: |
  fn variable_name(member, mention) { if type_of(member) in ["Port", "Part"] { mention } else { member.name } }

  // What its declaration says but for the name.
  fn variable_text(member) {
      let words = if type_of(member) == "Parameter" { "parameter " } else { prefixes(member) };
      words + to_string(member.type) + around("[", to_string(member.size), "]") + around(" = ", to_string(member.value), "")
  }
