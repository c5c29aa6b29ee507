metamodel: devs
doc: |
  The abstract simulator of DEVS. structure.yaml builds the tree of processors that it works on.
  tables.yaml adds tables of phases, and readings.yaml the numbers for samples.

  One step has four movements.

  1. The root moves the clock to the next event, and Collect goes down the branches whose time is up.
  2. Each simulator that it reaches sends its output. The values follow the couplings, up and down.
  3. Each simulator that has sent or received gets a Trigger, and makes its transition.
  4. Done goes up, and each coordinator on its way learns the time of its next event.

  Parallel and Classic DEVS differ only in the first: a Classic coordinator passes Collect to one child.

params:
  # How many steps may pass at one time, beside two for each processor, before that counts as a loop.
  instant_limit: 1000000

functions: |
  // The output function fills a copy of the empty bags.
  fn output_of(s, behaviour, empty, time) {
      let outputs = empty;
      run(behaviour.output, outputs, s.state, s.parameters, time);
      outputs
  }

  // Sets the time of the next event, and gives the time until then.
  fn schedule(s, behaviour, root) {
      let time = root.time;
      if !is_blank(behaviour.next_time) {
          let next = run(behaviour.next_time, s.state, s.parameters, time, reading_time(s, root));
          if !(next >= time) {
              fail(behaviour.next_time, `the next time is ${next}`, "it is a number of at least `time`, or INF");
          }
          s.next = next;
          return next - time;
      }
      let advance = run(behaviour.time_advance, s.state, s.parameters, time);
      if !(advance >= 0.0) {
          fail(behaviour.time_advance, `the time advance is ${advance}`,
               "a time advance is a number of at least 0, or INF");
      }
      // Where it is just the time that was left, rounding must not move the event.
      if advance != s.next - time { s.next = time + advance; }
      advance
  }

  // The index of the member at one end of a coupling.
  fn member(component, socket) { if component == "" { 0 } else { socket.index } }

  fn passes(w, from, to, content, time) {
      let k = w.follows[0];
      is_blank(k.when)
          || run(k.when, w.parameters, content, w.i, member(k.source, from), member(k.target, to), time)
  }

  fn translation(w, from, to, content, time) {
      let k = w.follows[0];
      if is_blank(k.translate) { return content; }
      run(k.translate, w.parameters, content, w.i, member(k.source, from), member(k.target, to), time, to.type)
  }

  // The route of a value that has passed this wire.
  fn route_after(route, w) {
      let k = w.follows[0];
      if is_blank(k.translate) { route } else { route + [rank(k), w.i, w.depth] }
  }

  // What `choose` calls a processor of this component. A `path` would not tell them all apart.
  fn local_name(part, p) { if is_blank(part.count) { part.name } else { `${part.name}[${p.index}]` } }

programs:
  main:
    - initialise
    - simulate

  simulate:
    if: IsClassic
    then: {repeat: classic_step}
    else: {repeat: parallel_step}

  # A step fails when no event is due by the final time.
  parallel_step:
    - checkpoint
    - AdvanceClock
    - repeat: CollectFromAll
    - react

  classic_step:
    - checkpoint
    - AdvanceClock
    - repeat: {first: [SelectByFunction, SelectByPriority]}
    - react

  # The second, third and fourth movement, and then any change of structure.
  react:
    - send_outputs
    - make_transitions
    - repeat: Reschedule
    - try: [HasRequest, restructure]

  send_outputs:
    - before_output
    - all: SendOutput
    - repeat: Route

  make_transitions:
    - all: TriggerReceiver
    - try: [SuspectLoop, try: StopLoop]
    - follow_tables
    - all: FillBag
    - before_transitions
    - all: MakeTransition

  # For formalisms that add a kind of atomic class.
  before_output: []
  before_transitions: []

rules:
  IsClassic:
    match: |
      (:Root {algorithm: "classic"})

  # 1. From the root to the imminent simulators

  AdvanceClock:
    match: (root:Root)-[:child]->(top:Coordinator)
    where: top.next <= root.final_time && top.next < INF
    create: (:Collect)-[:to]->(top)
    do: |
      root.standstill = if top.next == root.time { root.standstill + 1 } else { 0 };
      root.time = top.next;
      trace("", "step", "", root.steps);
      root.steps += 1;

  CollectFromAll:
    doc: In Parallel DEVS a coordinator asks every child whose time is up.
    match: (collect:Collect)-[:to]->(c:Coordinator)
    delete: [collect]
    each:
      match: (c)-[:children]->(child:Processor)
      where: child.next <= c.next
      create: (:Collect)-[:to]->(child)

  SelectByFunction:
    doc: In Classic DEVS it asks one. If its class has a function for that, and there is a choice, the function chooses.
    match: (collect:Collect)-[:to]->(c:Coordinator)-[:of]->(class:Coupled), (root:Root)
    let:
      imminent:
        list: local_name(part, child)
        match: &member |
          (c)-[:children]->(child:Processor), (class)-[:components]->(part:Component {name: child.part})
        where: child.next <= c.next
        order: {min: [child.priority, child.index]}
    where: |
      !is_blank(class.choose) && imminent.len() > 1
    component: c.path
    delete: [collect]
    each:
      let:
        name: run(class.choose, c.parameters, imminent, root.time)
      do: |
        if name !in imminent {
            fail(class.choose, `"${name}" was chosen, but is not imminent`, "give one of the names in `imminent`");
        }
      each:
        match: *member
        where: child.next <= c.next && local_name(part, child) == name
        create: (:Collect)-[:to]->(child)

  SelectByPriority:
    doc: Otherwise it asks the first in the order of `select`, and of an array the member with the lowest index.
    match: (collect:Collect)-[:to]->(:Coordinator)-[:children]->(child:Processor)
    order: {min: [child.next, child.priority, child.index]}
    delete: [collect]
    create: (:Collect)-[:to]->(child)

  # 2. Output

  SendOutput:
    doc: |
      The output function runs on the state before the transition. Each value becomes a message. They
      are numbered by their sender, then by their port, then in the order in which they were sent.
    match: |
      (collect:Collect)-[:to]->(s:Simulator)-[:behaves]->(behaviour:Behaviour)
      (s)-[:of]->(class:Class), (root:Root)
    injective: [[behaviour, class]]
    order: {min: s.serial}
    component: s.path
    delete: [collect]
    create: |
      (:Trigger {imminent: true})-[:to]->(s)
    each:
      let:
        outputs: output_of(s, behaviour, class.no_outputs, root.time)
      each:
        match: |
          (s)-[has:sockets]->(port:Socket {keeps: false})
        let:
          content: {in: "items(outputs, port.name)"}
        order: {min: position(has)}
        create: |
          (m:Message {content: content})-[:at]->(port)
        do: |
          root.sent += 1;
          m.serial = root.sent;
          if !is_blank(port.address) { m.address = run(port.address, content); }
          trace_item(s.path, "output", port.name, content);

  Route:
    doc: |
      A coordinator passes a message on along each coupling that leaves its port: up through an
      external output coupling, across through an internal one, or down through an external input
      coupling. A message at a port without couplings is lost.
    match: |
      (m:Message)-[:at]->(from:Socket), (root:Root)
    where: "!from.keeps"
    delete: [m]
    each:
      match: |
        (from)-[:feeds]->(w:Wire {address: m.address})-[:reaches]->(to:Socket)
      where: w.is_plain || passes(w, from, to, m.content, root.time)
      create: |
        (:Message {
          serial: m.serial,
          content: if w.is_plain { m.content } else { translation(w, from, to, m.content, root.time) },
          route: if w.is_plain { m.route } else { route_after(m.route, w) },
        })-[:at]->(to)

  # 3. Transitions

  TriggerReceiver:
    match: (:Message)-[:at]->(:Socket)<-[:sockets]-(s:Simulator)
    unless: (:Trigger)-[:to]->(s)
    create: (:Trigger)-[:to]->(s)

  SuspectLoop:
    doc: Time has stood still for too long. For a thousand more steps, note who takes part.
    match: (root:Root)
    where: root.standstill - 2 * root.grown > instant_limit
    each:
      match: (:Trigger)-[:to]->(s:Simulator)
      do: s.suspected = root.time;

  StopLoop:
    match: (root:Root)
    where: root.standstill - 2 * root.grown - 1000 > instant_limit
    let:
      involved:
        list: s.path
        match: (s:Simulator)
        where: s.suspected == root.time
        order: {min: s.serial}
    do: |
      let named = involved;
      while named.len() > 10 { named.pop(); }
      if involved.len() > 10 { named.push(`${involved.len() - 10} more`); }
      limit((), `zero-time loop: time stands still, and events keep coming in ${join(named, ", ")}`,
            "give one of them a time advance above 0, or raise the parameter `instant_limit`");

  FillBag:
    doc: A bag has its values in the order of their numbers. Copies of one are in the order of their routes.
    match: (m:Message)-[:at]->(port:Socket)<-[:sockets]-(s:Simulator)
    order: {min: [m.serial, m.route]}
    delete: [m]
    do: |
      add_item(s.inputs, port.name, m.content);
      s.received = true;

  MakeTransition:
    doc: |
      The transition is internal, external or confluent, as the simulator is imminent, has received
      something, or both. The new state gives the time of the next event. In a table the functions
      are blank, and a phase that has not been entered anew keeps its time.
    match: |
      (trigger:Trigger)-[:to]->(s:Simulator)<-[:children]-(parent:Coordinator)
      (s)-[:of]->(class:Atomic), (s)-[:behaves]->(behaviour:Behaviour), (root:Root)
    injective: [[class, behaviour]]
    order: {min: s.serial}
    component: s.path
    delete: [trigger]
    create: (:Done)-[:to]->(parent)
    do: |
      let time = root.time;
      let kind = "confluent";
      if !s.received {
          kind = "internal";
          run(class.internal, s.state, s.parameters, time);
      } else if !trigger.imminent {
          kind = "external";
          run(class.external, s.state, s.parameters, s.inputs, time, time - s.last);
      } else if is_blank(class.confluent) {
          run(class.internal, s.state, s.parameters, time);
          run(class.external, s.state, s.parameters, s.inputs, time, 0.0);
      } else {
          run(class.confluent, s.state, s.parameters, s.inputs, time, time - s.last);
      }
      let advance = if s.restarts { schedule(s, behaviour, root) } else { s.next - time };
      root.transitions += if s.received && trigger.imminent { 2 } else { 1 };
      s.last = time;
      s.inputs = class.no_inputs;
      s.received = false;
      s.restarts = behaviour == class;
      trace(s.path, kind, if behaviour == class { "" } else { behaviour.name }, advance);
      trace(s.path, "state", s.state);
      if !s.labels.is_empty() { take_readings(s, class, root); }

  # 4. From the simulators to the root

  Reschedule:
    doc: The next event of a coordinator is the earliest of its children. Its parent hears only of a change.
    match: (done:Done)-[:to]->(c:Coordinator)
    let:
      earliest: {min: child.next, match: "(c)-[:children]->(child:Processor)", else: INF}
    delete: [done]
    do: c.next = earliest;
    each:
      - match: (other:Done)-[:to]->(c)
        delete: [other]
      - match: (parent:Coordinator)-[:children]->(c)
        where: earliest != c.next
        create: (:Done)-[:to]->(parent)
