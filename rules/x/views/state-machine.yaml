metamodel: x
doc: |
  The state machine view. A handler has an arrow for each `transition` in it. Where it can end without one,
  it is a line inside its state.

programs:
  state_machines:
    - all: DrawMachine
    - all: DrawInitial
    - all: DrawHandler

rules:
  DrawMachine:
    match: (class:Class)-[:chosen]->(class)
    where: '!x_members(class, "state").is_empty()'
    order: {min: rank(class)}
    create: |
      (frame:target.Box {name: `states of ${id(class)}`, title: `states of ${class.name}`, is_composite: true, is_open: true})
        -[:shows]->(class)
    each:
      match: (class)-[:bases*]->(:Class)-[:body]->(state:State)
      injective: false
      order: {min: ["!state.initial", rank(state)]}
      create: |
        (frame)-[:holds]->(:target.Box {name: id(state), key: state.name, title: state.name, depth: 1})-[:shows]->(state)

  DrawInitial:
    match: |
      (frame:target.Box)-[:holds]->(box:target.Box)-[:shows]->(:State {initial: true})
    create: (frame)-[:holds]->(:target.Start)-[:arrows]->(box)

  DrawHandler:
    doc: A `timeover` is dashed, like an internal transition of DEVS.
    match: (frame:target.Box)-[:holds]->(from:target.Box)-[:shows]->(:State)-[listed:body]->(handler:Handler)
    let: {way: {in: x_ways(handler)}}
    order: {min: [rank(from), handler.trigger != "entry", position(listed)]}
    each:
      - match: |
          (frame)-[:holds]->(to:target.Box {key: way.target})
        injective: false
        create: |
          (from)-[:arrows {title: trigger_text(handler, way, "\n"), details: effect_text(way),
                           is_dashed: handler.trigger == "timeover"}]->(to)
      - where: way.target != ""
        unless: {match: "(frame)-[:holds]->(:target.Box {key: way.target})", injective: false}
        create: |
          (from)-[:holds]->(:target.Compartment {details: `${trigger_text(handler, way, " ")} leads to ${way.target}, which is no state`})
      - where: way.target == "" && way.effect != ""
        create: |
          (from)-[:holds]->(:target.Compartment {details: internal_text(handler, way)})

functions: |
  fn trigger_text(handler, way, gap) {
      let trigger = switch handler.trigger {
          "receive" => `receive(${join(handler.ports, ", ")})`,
          "condition" => `when ${to_string(handler.condition)}`,
          _ => to_string(handler.trigger),
      };
      trigger + around(gap + "[", way.guard, "]")
  }

  fn effect_text(way) { around("  / ", indented(way.effect, "    "), " ") }

  fn internal_text(handler, way) {
      let gap = if way.effect.contains("\n") { "\n    " } else { " " };
      `${trigger_text(handler, way, " ")} /${gap}${indented(way.effect, "    ")}`
  }
