metamodel: devs-deg
imports: [../deg/views.yaml, outlets.yaml]
doc: |
  Adds to the picture of a DEVS model the event graph of each wrapper, between the ports of that wrapper.
  In a state, each host also shows its process. Only `render` and `--frames` use these rules.

programs:
  with_wrappers:
    - main
    - all: DescribeHost
    - all: DrawWrapper
    - all: DrawTransition
    - all: DrawIntake
    - all: DrawOutlet

rules:
  DescribeHost:
    match: (p:Process)<-[:hosts]-(host:Host)-[:processor_box]->(box:target.Box)
    let:
      events: {count: "(p)<-[:receiver]-(:Event)"}
    do: |
      let waiting = `queued: ${events}, on the way out: ${host.holds.len()}`;
      box.details = join([`«${view_behaviour(p)}»`, fields_text(p.variables), waiting, box.details], "\n");

  DrawWrapper:
    match: (wrapper:Wrapper)-[:wraps]->(class:ProcessClass)
    require: (:target.Box)-[:shows]->(wrapper)
    order: {min: rank(wrapper)}
    create: |
      (box:target.Box {name: `inside ${id(wrapper)}`, title: `${wrapper.name} wraps ${class.name}`,
                       details: fields_text(class.variables), is_composite: true, is_open: true})
    each:
      - match: (wrapper)-[:inputs|outputs]->(port:Terminal)
        order: {min: rank(port)}
        create: |
          (box)-[:holds]->(:target.Port {name: inside(wrapper, port), title: port.name,
                                         is_input: type_of(port) == "Input"})
      - match: (class)-[listed:behaviours]->(behaviour:EventGraph)
        order: {min: position(listed)}
        create: |
          (box)-[:holds]->(frame:target.Box {name: inside(wrapper, behaviour), title: behaviour.name,
                                             depth: 1, is_composite: true, is_open: true})
        each:
          match: (behaviour)-[has:events]->(event:EventNode)
          order: {min: position(has)}
          each:
            - where: "!event.external"
              create: |
                (frame)-[:holds]->(state:target.State {name: inside(wrapper, event), title: event_title(event),
                                                       details: view_action(event.action)})
              each:
                where: event.initial
                create: (frame)-[:holds]->(:target.Start)-[:arrows]->(state)
            - where: event.external
              create: |
                (frame)-[:holds]->(:target.Command {name: inside(wrapper, event), title: event_title(event)})

  DrawTransition:
    doc: A cancelling transition is dashed.
    match: |
      (wrapper:Wrapper)-[:wraps]->(:ProcessClass)-[:behaviours]->(:EventGraph)-[:events]->(event:EventNode)
      (event)-[t:transitions]->(scheduled:EventNode)
      (from:target.Figure {name: inside(wrapper, event)}), (to:target.Figure {name: inside(wrapper, scheduled)})
    injective: false
    order: {min: [rank(from), position(t)]}
    create: |
      (from)-[:arrows {details: transition_text(t), is_dashed: t.cancels}]->(to)

  DrawIntake:
    match: |
      (wrapper:Wrapper)-[:intakes]->(intake:Intake)-[:port]->(port:Input), (intake)-[:schedules]->(event:EventNode)
      (from:target.Figure {name: inside(wrapper, port)}), (to:target.Figure {name: inside(wrapper, event)})
    order: {min: rank(intake)}
    create: |
      (from)-[:arrows {details: scheduling_text(intake.when, intake.arguments, intake.priority)}]->(to)

  DrawOutlet:
    match: |
      (class:ProcessClass)<-[:wraps]-(wrapper:Wrapper)-[:outlets]->(outlet:Outlet)-[:port]->(port:Output)
      (outlet)-[:from]->(door:OutputPort)
      (class)-[:behaviours]->(:EventGraph)-[:events]->(sent:EventNode {external: true})
      (from:target.Figure {name: inside(wrapper, sent)}), (to:target.Figure {name: inside(wrapper, port)})
    where: lets_out(outlet, sent.name)
    require:
      match: (sent)<-[t:transitions]-()
      where: door.name in t.ports
    order: {min: [rank(outlet), rank(sent)]}
    create: |
      (from)-[:arrows {details: `via ${door.name}` + around("\nas ", settings_text(outlet.value), "")}]->(to)

functions: |
  // The name of a figure. Several wrappers may wrap one class.
  fn inside(wrapper, node) { `${id(node)} in ${id(wrapper)}` }

  fn event_title(event) {
      event.name + around("(", join(field_names(event.parameters), ", "), ")") + around(" ", event.behaviour, "")
  }

  fn scheduling_text(condition, arguments, priority) {
      let lines = [around("[", view_code(condition, "true"), "]"), around("with ", view_arguments(arguments), "")];
      join(lines + [view_priority(priority)], "\n")
  }

  fn transition_text(t) {
      let lines = [around("after ", view_code(t.delay, "0"), ""), around("via ", join(t.ports, ", "), "")];
      join([scheduling_text(t.condition, t.arguments, t.priority)] + lines, "\n")
  }
