metamodel: x
target: devs
imports: [instances.yaml, skeletons.yaml]
doc: |
  The meaning of X, as a translation to DEVS. The result is one coupled class. It has a component for each
  discrete instance, each agent and each system of equations, and a coupling for each way that events take.

links:
  atomic: {from: Class, to: Atomic}
  component: {from: Instance, to: Component}

functions: |
  fn component_name(instance) { `c${rank(instance)}` }

  fn is_first_member(instance) { instance.prefix in ["", "m1_"] }

  // One end of a coupling. A port of the top has no component.
  fn component_at(instance) { if instance.component.is_empty() { "" } else { instance.component[0].name } }

programs:
  main:
    - first: [PlantTop, MissTop]
    - lower

  # A file whose top is unclear, or has open ports, is a library. Its classes are checked all the same.
  check:
    if: [IsWhole, PlantTop, IsClosed]
    then: main
    else: [all: WriteRecipe, all: WriteHarness]

  lower:
    - instantiate
    - CreateTop
    - all: CreateAtomic
    - all: DefineDiscrete
    - all: DefineAgent
    - all: NamePorts
    - all: Place
    - all: DefineSystem
    - all: OpenPost
    - all: LayCoupling

rules:
  IsWhole:
    doc: The parameters of an unused class may have been left for its users to set.
    unless:
      match: |
        (class:Class {imported: false})-[:bases*]->(:Class)-[:body]->(parameter:Parameter)
      injective: false
      where: is_blank(parameter.value)
      unless: {match: "(:Class)-[:uses]->(class)", injective: false}

  IsClosed:
    unless: |
      (:Instance)-[:recipe]->(:Recipe)-[:of]->(:Class)-[:bases*]->(:Class)-[:body]->(:Port {carries: "plain"})

  CreateTop:
    match: |
      (top:Instance {depth: 0})-[:recipe]->(:Recipe)-[:of]->(class:Class)
    create: |
      (:Root)-[:top]->(whole:Coupled {name: class.name})
    each:
      where: x_role(class) == "couple"
      each:
        - match: |
            (top)-[:sockets]->(:Socket)-[:port]->(port:Port {carries: "event", direction: "input"})
          create: |
            (whole)-[:inputs]->(:Input {name: port.name, type: x_type(port)})
        - match: |
            (top)-[:sockets]->(:Socket)-[:port]->(port:Port {carries: "event", direction: "output"})
          create: |
            (whole)-[:outputs]->(:Output {name: port.name, type: x_type(port)})

  # Discrete classes and agents

  CreateAtomic:
    match: (class:Class)
    where: x_role(class) in ["discrete", "agent"]
    require: (:Instance)-[:recipe]->(:Recipe)-[:of]->(class)
    create: |
      (class)-[:atomic]->(atomic:Atomic {name: class.name, parameters: x_blank_settings(class), state: x_blank_state(class)})
    each:
      let:
        port: {in: x_ports(class)}
      each:
        - where: port.direction == "input"
          create: |
            (atomic)-[:inputs]->(:Input {name: port.name, type: x_type(port)})
        - where: port.direction == "output"
          create: |
            (atomic)-[:outputs]->(:Output {name: port.name, type: x_type(port)})
        - where: port.carries == "message"
          create: |
            (atomic)-[:inputs]->(:Input {name: port.name, type: x_envelope(port)})
            (atomic)-[:outputs]->(:Output {name: port.name + "__posted", type: x_envelope(port)})

  DefineDiscrete:
    doc: |
      `__at` is the rank of the current state, and `__due` the time at which it is over. It starts in the
      initial state, or else in the first. On a tie the time is over first, which is the DEVS default.
    match: (class:Class)-[:atomic]->(atomic:Atomic)
    where: x_role(class) == "discrete"
    let:
      inputs: &inputs {list: port.name, match: "(atomic)-[:inputs]->(port)"}
      outputs: &outputs {list: port.name, match: "(atomic)-[:outputs]->(port)"}
      phase: |
        if "__phase" in field_names(atomic.state) { "__phase" } else { "phase" }
      start:
        first: rank(state)
        match: &states (class)-[:bases*]->(:Class)-[:body]->(state:State)
        injective: false
        order: {min: ["if state.initial { 0 } else { 1 }", rank(state)]}
        else: "-1"
      entries:
        list: |
          `${rank(state)} => { state.${phase} = "${state.name}"; ${join(code, "")} }`
        match: *states
        injective: false
        let:
          code: {list: "handling(handler, class)", match: "(state)-[:body]->(handler:Handler {trigger: \"entry\"})"}
      timeovers:
        list: |
          `${rank(state)} => { ${handling(handler, class)} }`
        match: &timeovers |
          (class)-[:bases*]->(:Class)-[:body]->(state:State)-[:body]->(handler:Handler {trigger: "timeover"})
        injective: false
      sends:
        list: |
          `${rank(state)} => { ${x_out(handler, class, true)} }`
        match: *timeovers
        injective: false
        where: is_output_function(handler, class)
      receptions:
        list: |
          `${rank(state)} => { ${taking_turns(handlers, class)} }`
        match: *states
        injective: false
        let: &receivers
          handlers:
            list: handler
            match: |
              (state)-[listed:body]->(handler:Handler {trigger: "receive"})
            order: {min: position(listed)}
      turns: {max: handlers.len(), match: *states, injective: false, let: *receivers, else: "0"}
    do: |
      atomic.initial = x_code(`${x_initial(class)} ${x_place(class)} state.__due = INF; ${then_enter(`next = ${start}`, entries)}`);
      atomic.next_time = x_code(now_if_sending("state.__due"));
      atomic.output = x_code(`
          ${send_outboxes(outputs)}
          if state.__due <= time { ${in_state("state.__at", sends)} }`);
      atomic.internal = x_code(`
          ${clear_outboxes(outputs)}
          if state.__due <= time {
              state.__due = INF;
              ${then_enter(in_state("state.__at", timeovers), entries)}
          }`);
      atomic.external = x_code(in_rounds(inputs, `state["__port_@"] = inputs["@"][round];`, `
          let arrived_in = state.__at;
          for turn in 0..${turns} { ${then_enter(in_state("arrived_in", receptions), entries)} }`));

  DefineAgent:
    doc: |
      The goal starts at once. After every event the scheduler runs the goal and the plans until all of them
      wait. What arrives is queued for them, for as long as the goal has not ended.
    match: (class:Class)-[:atomic]->(atomic:Atomic)
    where: x_role(class) == "agent"
    let:
      inputs: *inputs
      outputs: *outputs
      wakes: x_wakes(class)
      goal: |
        `state.__piece${rank(class)}`
    do: |
      atomic.initial = x_code(`
          ${x_initial(class)} ${for_each(wakes, "@ = INF;")} ${goal} = 1; state.__sending = true;`);
      atomic.next_time = x_code(now_if_sending(`let first = INF; ${for_each(wakes, "first = min(first, @);")} first`));
      atomic.output = x_code(send_outboxes(outputs));
      atomic.internal = x_code(`
          ${clear_outboxes(outputs)}
          ${for_each(wakes, "if @ <= time { @ = -1.0; }")}
          ${x_scheduler(class)}`);
      atomic.external = x_code(`
          if ${goal} > 0 { ${for_each(inputs, `state["__in_@"].append(inputs["@"]);`)} }
          ${x_scheduler(class)}`);

  # Components

  NamePorts:
    doc: The ports of the members of one system must differ.
    match: (system:System)
    let:
      members: &members
        list: member
        match: (system)-[:members]->(member:Instance)
        order: {min: member.place}
    where: members.len() > 1
    do: |
      for (member, position) in members { member.prefix = `m${position + 1}_`; }

  Place:
    doc: Components come to be, and so act, in the order in which their parts are written.
    match: (instance:Instance)-[:recipe]->(:Recipe)-[:of]->(class:Class), (whole:Coupled)
    order: {min: instance.place}
    each:
      - match: (class)-[:atomic]->(atomic:Atomic)
        let:
          path: if instance.depth == 0 { class.name } else { instance.path }
        create: |
          (whole)-[:components]->(component:Component {name: component_name(instance), path: path})-[:of]->(atomic)
          (instance)-[:component]->(component)
        do: |
          component.given = fill(instance.settings, #{__self: path, __group: instance.array});
      - match: (system:System)-[:members]->(instance)
        unless: (instance)-[:component]->(:Component)
        where: is_first_member(instance)
        create: |
          (whole)-[:components]->(component:Component {name: component_name(instance)})
        do: |
          let path = if instance.depth == 0 { class.name } else { instance.path };
          component.path = if instance.prefix == "" { path } else { `equations(${path})` };
        each:
          match: (system)-[:members]->(member:Instance)
          injective: false
          create: (member)-[:component]->(component)

  DefineSystem:
    doc: |
      The next internal event is the next change of a condition, or the next time at which the variables
      are read. Systems with the same code share a class.
    match: |
      (system:System)-[:members]->(first:Instance)-[:component]->(component:Component)
    where: is_first_member(first)
    each:
      let:
        solved: x_system(system)
      do: |
        component.given = solved.parameters;
        component.labels = solved.labels;
      each:
        - match: |
            (atomic:Atomic {doc: solved.key})
          create: (component)-[:of]->(atomic)
        - unless: |
            (:Atomic {doc: solved.key})
          let:
            inputs:
              list: member.prefix + port.name
              match: &event_inputs |
                (system)-[:members]->(member:Instance)-[:sockets]->(:Socket)-[:port]->(port:Port {carries: "event", direction: "input"})
              injective: false
            outputs:
              list: member.prefix + port.name
              match: &event_outputs |
                (system)-[:members]->(member:Instance)-[:sockets]->(:Socket)-[:port]->(port:Port {carries: "event", direction: "output"})
              injective: false
          create: |
            (component)-[:of]->(atomic:Atomic {name: "Equations", doc: solved.key, parameters: solved.blank, state: solved.state})
          do: |
            let here = x_place(first.recipe.of);
            atomic.initial = x_code(`${here}
                state.__values = ode_settle(parameters.program, time, parameters.values);
                state.__start = time;
                state.__now = state.__values;`);
            atomic.readings = x_code("state.__now");
            atomic.next_time = x_code(here + now_if_sending(`
                if reading_time == INF { throw "equations hold for ever, so the run needs an end: give it with --until"; }
                ode_next_event(parameters.program, state.__start, state.__values, time, reading_time)`));
            atomic.output = x_code(send_outboxes(outputs));
            atomic.internal = x_code(`${here}
                ${clear_outboxes(outputs)}
                let values = ${values_now()};
                if time > state.__start && values[parameters.event_slot] == 1.0 { ${react(solved.reactions + here)} }
                state.__now = values;`);
            atomic.external = x_code(`${here}
                let values = ${values_now()};
                ${in_rounds(inputs, "", `let previous = values; ${solved.receptions} ${here}
                                         values = ode_settle(parameters.program, time, values);`)}
                ${react(solved.reactions + here)}
                state.__now = values;`);
          each:
            - match: *event_inputs
              injective: false
              create: |
                (atomic)-[:inputs]->(:Input {name: member.prefix + port.name, type: x_type(port)})
            - match: *event_outputs
              injective: false
              create: |
                (atomic)-[:outputs]->(:Output {name: member.prefix + port.name, type: x_type(port)})

  # Couplings

  OpenPost:
    doc: |
      Each kind of message has a post, which knows the groups. An agent is also a group of its own. The
      post takes the requests of a step before its messages, and a message to a group skips its sender.
    match: |
      (agent:Component)<-[:component]-(instance:Instance)-[:sockets]->(:Socket)-[:port]->(port:Port {carries: "message"})
      (whole:Coupled)
    let:
      path: |
        `post(${x_type_text(port)} ${port.name})`
    order: {min: [instance.place, rank(port)]}
    each:
      - match: |
          (whole)-[:components]->(post:Component {path: path})
        create: |
          (whole)-[:couplings]->(:Coupling {source: agent.name, source_port: port.name + "__posted", target: post.name, target_port: "posted"})
          (whole)-[:couplings]->(:Coupling {source: post.name, source_port: "delivered", address: agent.path, target: agent.name, target_port: port.name})
      - unless: |
          (whole)-[:components]->(:Component {path: path})
        let:
          name: |
            `post${rank(port)}`
        create: |
          (whole)-[:components]->(:Component {name: name, path: path})-[:of]->(atomic:Atomic {name: "Post", state: x_blank_post(port)})
          (atomic)-[:inputs]->(:Input {name: "posted", type: x_envelope(port)})
          (atomic)-[:outputs]->(:Output {name: "delivered", type: x_envelope(port), address: x_code("value.to")})
          (whole)-[:couplings]->(:Coupling {source: agent.name, source_port: port.name + "__posted", target: name, target_port: "posted"})
          (whole)-[:couplings]->(:Coupling {source: name, source_port: "delivered", address: agent.path, target: agent.name, target_port: port.name})
        do: |
          atomic.time_advance = x_code("if __held.is_empty() { INF } else { 0 }");
          atomic.output = x_code("delivered.append(__held)");
          atomic.internal = x_code("__held.clear();");
          atomic.external = x_code(`${x_place(port)}
              for letter in posted {
                  if letter.kind == "message" { continue; }
                  if letter.to !in __groups { __groups[letter.to] = #{}; }
                  __groups[letter.to][letter.from] = true;
                  if letter.kind == "leave" { __groups[letter.to].remove(letter.from); }
              }
              for letter in posted {
                  if letter.kind != "message" { continue; }
                  if letter.to !in __groups {
                      throw letter.from + " sends to " + letter.to + ", but no agent or group of that path has message ${x_type_text(port)} ${port.name}";
                  }
                  for member in __groups[letter.to].keys() {
                      if member == letter.from && member != letter.to { continue; }
                      let copy = letter;
                      copy.to = member;
                      __held.push(copy);
                  }
              }`);

  LayCoupling:
    doc: |
      An int may become a real on the way. In DEVS no component receives its own output, so there a relay
      stands in between.
    match: |
      (sender:Instance)-[:sockets]->(from:Socket)-[:feeds]->(to:Socket)<-[:sockets]-(receiver:Instance)
      (from)-[:port]->(sent:Port), (to)-[:port]->(taken:Port), (whole:Coupled)
    injective: false
    order: {min: [sender.place, rank(from), rank(to)]}
    let:
      source: component_at(sender)
      target: component_at(receiver)
    create: |
      (whole)-[:couplings]->(k:Coupling {
        source: source, source_port: if source == "" { from.name } else { sender.prefix + from.name },
        target: target, target_port: if target == "" { to.name } else { receiver.prefix + to.name },
      })
    do: |
      if x_type_text(sent) != x_type_text(taken) { k.translate = x_code("value"); }
    each:
      where: source == target
      create: |
        (whole)-[:components]->(relay:Component)-[:of]->(atomic:Atomic {name: "Relay", state: lists(["__held"], [x_type(taken)])})
        (atomic)-[:inputs]->(:Input {name: "taken", type: x_type(taken)})
        (atomic)-[:outputs]->(:Output {name: "given", type: x_type(taken)})
        (whole)-[:couplings]->(onward:Coupling {source_port: "given"})
      do: |
        relay.name = `relay${rank(relay)}`;
        atomic.time_advance = x_code("if __held.is_empty() { INF } else { 0 }");
        atomic.output = x_code("given.append(__held)");
        atomic.internal = x_code("__held.clear();");
        atomic.external = x_code("__held.append(taken);");
        onward.source = relay.name;
        onward.target = k.target;
        onward.target_port = k.target_port;
        k.target = relay.name;
        k.target_port = "taken";
