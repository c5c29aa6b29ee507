metamodel: devs-deg
imports: [outlets.yaml]
doc: |
  How a process of an event graph runs inside a simulator of DEVS, its host.

  In each transition of the host the process has a turn. The values that have arrived join its events,
  and the rules of `deg` take all its events that are due. What it sends waits in the host, and is the
  output at the time that its delay gives. The host's next event is the earliest of all that waits.

  All processes share one queue, from which each takes only its own events. The programs here fill
  the steps that the rules of `devs` leave empty.

functions: |
  // As in `devs`, but the bags of a host start with what it releases.
  fn output_of(s, behaviour, empty, time) {
      let outputs = empty;
      for departure in outgoing(s, "releases") { add_item(outputs, departure.port, departure.content); }
      run(behaviour.output, outputs, s.state, s.parameters, time);
      outputs
  }

programs:
  # An export starts from here.
  prepare_export: [declare_bags, before_planting]

  before_planting:
    - try: CreateQueue
    - repeat:
        - stray = FindStray
        - all: DropInput(stray)
        - end_process(stray)

  before_start:
    try:
      - host, p = BecomeHost
      - begin_process(p)
      - PlanNext(host)
      - StartHost(host)

  before_output: {all: Release}

  before_transitions:
    - all: GiveTurn
    - repeat:
        - host = NextTurn
        - try: take_turn(host)

  # `try` marks the steps that never fail, which spares the run an undo log.
  take_turn:
    params: {host: Host}
    do:
      - p, now = BeginTurn(host)
      - all: TakeIn(host)
      - repeat: Enqueue
      - repeat:
          - e = FindDueEvent(p, now)
          - try: BringForward(e)
          - try: take_event
      - try: PlanNext(host)
      - try: EndTurn(host)

  before_removal:
    - all: Evict
    - repeat:
        - p = TakeEvicted
        - end_process(p)

rules:
  # Before the run

  FindStray:
    doc: The processes and inputs that come with an imported event graph take no part.
    match: (p:Process)
    unless: (:Host)-[:hosts]->(p)
    returns: p

  DropInput:
    params: {stray: Process}
    match: |
      (stray)<-[:receiver]-(e:Event {queued: false})
    delete: [e]

  # A new host

  BecomeHost:
    doc: The process has the name of the component, and so its random stream.
    match: |
      (root:Root)-[growing:growing]->(s:Simulator)-[:of]->(:Wrapper)-[:wraps]->(class:ProcessClass)
      (clock:GlobalTime)
    retype: |
      (s:Host {state: clock.variables})
    delete: [growing]
    create: |
      (s)-[:hosts]->(p:Process {name: s.path, parameters: fill(class.parameters, s.parameters)})
        -[:instance_of]->(class)
    do: clock.time = root.time;
    returns: [s, p]

  PlanNext:
    doc: The time is set here, so the transition asks for no time advance.
    params: {host: Host}
    match: (host)-[:hosts]->(p:Process)
    let:
      event: {min: e.time, match: "(p)<-[:receiver]-(e:Event)", else: INF}
      departure: {min: d.time, match: "(host)-[:holds]->(d:Departure)", else: INF}
    do: |
      host.next = min(event, departure);
      host.restarts = false;

  StartHost:
    params: {host: Host}
    match: (parent:Coordinator)-[:children]->(host), (root:Root)
    create: (:Done)-[:to]->(parent)
    do: |
      if root.steps > 0 {
          trace(host.path, "initial", "", host.next - root.time);
          trace(host.path, "state", host.state);
      }

  # Output

  Release:
    doc: Values leave as their events would have occurred, by falling priority and then first in, first out.
    match: (:Collect)-[:to]->(host:Host)
    each:
      match: (host)-[held:holds]->(d:Departure)
      where: d.time <= host.next
      order: {min: [d.time, -d.priority, rank(d)]}
      delete: [held]
      create: (host)-[:releases]->(d)

  # The turn of a process

  GiveTurn:
    match: (:Trigger)-[:to]->(host:Host)
    create: |
      (:Turn {serial: host.serial})-[:host]->(host)
    each:
      match: (host)-[:releases]->(d:Departure)
      delete: [d]

  NextTurn:
    match: (turn:Turn)
    order: {min: turn.serial}
    delete: [turn]
    returns: turn.host

  BeginTurn:
    doc: The clock of the event graphs takes the time, and trades its variables for those of the host.
    params: {host: Host}
    match: (root:Root), (clock:GlobalTime)
    let: {first_values: clock.variables}
    do: |
      clock.time = root.time;
      clock.variables = host.state;
      host.state = first_values;
    returns: [host.hosts, root.time]

  TakeIn:
    doc: Port by port and value by value, each intake that holds schedules its event.
    params: {host: Host}
    match: |
      (p:Process)<-[:hosts]-(host)-[:of]->(wrapper:Wrapper)-[has:inputs]->(port:Input)
      (queue:EventQueue), (clock:GlobalTime)
    let:
      content: {in: "items(host.inputs, port.name)"}
    order: {min: position(has)}
    component: p
    each:
      match: |
        (wrapper)-[listed:intakes]->(intake:Intake)-[:port]->(port)
        (intake)-[:schedules]->(kind:EventNode)
      where: run(intake.when, p.parameters, content, clock.time)
      order: {min: position(listed)}
      create: |
        (queue)-[:waiting]->(:Event {
          name: kind.name, behaviour: kind.behaviour, time: clock.time, priority: intake.priority,
          arguments: run(intake.arguments, p.parameters, content, clock.time, kind.parameters),
        })-[:receiver]->(p)

  FindDueEvent:
    params: {p: Process, now: float}
    match: (p)<-[:receiver]-(e:Event)
    where: e.time <= now
    order: {min: [e.time, -e.priority, e.serial]}
    returns: e

  BringForward:
    doc: The event passes those of other processes, since the rules of `deg` take the first.
    params: {e: Event}
    match: |
      (bottom:Bottom)-[head:next]->(first:Event)
      (before:Event)-[to_it:next]->(e)-[from_it:next]->(after:QueueEntry)
    injective: [[first, before]]
    delete: [head, to_it, from_it]
    create: (bottom)-[:next]->(e)-[:next]->(first), (before)-[:next]->(after)

  FollowChannel:
    doc: |
      This replaces the rule that `deg` tries first for an event at a pin. Here the pins have no channels,
      and each outlet that takes the event makes a value of it.
    match: |
      (x:ExecutionPointer)-[sent:sends]->(e:Event)-[:leaves]->(:OutputPin)-[:instance_of]->(from:OutputPort)
      (x)-[:process]->(p:Process)<-[:hosts]-(host:Host)-[:of]->(wrapper:Wrapper), (clock:GlobalTime)
    where: position(sent) == 0
    component: p
    delete: [e]
    each:
      match: (wrapper)-[listed:outlets]->(outlet:Outlet)-[:from]->(from), (outlet)-[:port]->(port:Output)
      where: lets_out(outlet, e.name)
      order: {min: position(listed)}
      create: |
        (host)-[:holds]->(:Departure {
          time: e.time, priority: e.priority, port: port.name,
          content: run(outlet.value, p.variables, p.parameters, e.arguments, clock.time, port.type),
        })

  EndTurn:
    params: {host: Host}
    match: (clock:GlobalTime)
    let: {first_values: host.state}
    do: |
      host.state = clock.variables;
      clock.variables = first_values;

  # A host that is removed

  Evict:
    doc: Each host inside a member that is to be removed gets a last turn, in which its process ends.
    match: |
      (m:Message)-[:at]->(control:Control)-[:serves]->(request:Coupling {change: "remove"})
      (c:Coordinator)-[:sockets]->(control)
    let: {i: requested(m)}
    each:
      match: |
        (c)-[:children]->(:Processor {part: request.subject, index: i})-[:children*]->(host:Host)
      injective: false
      unless: (:Turn)-[:host]->(host)
      create: (:Turn)-[:host]->(host)

  TakeEvicted:
    doc: What it has sent, but has not yet output, is lost.
    match: (turn:Turn)-[:host]->(host:Host)-[:hosts]->(p:Process)
    delete: [turn]
    each:
      match: (host)-[:holds]->(d:Departure)
      delete: [d]
    returns: p
