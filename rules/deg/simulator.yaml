metamodel: deg
doc: |
  The meaning of a distributed event graph.

  The events to come form a sorted, linked queue between the sentinels Bottom and Top. One step of
  the simulation takes the first event, moves the clock to its time and runs its action. An
  execution pointer then marks that event while each of its transitions is tested and, if it
  holds, fired. Deleting the pointer ends the step.

params:
  # The simulator looks at the clock each time that this many more events have been queued, plus 100
  # for each process. If the clock has not moved since the last look, a chain of zero delays is endless.
  instant_limit: 1000000

programs:
  main:
    - initialise
    - repeat: step

  # On a state that was saved by an earlier run, this changes nothing.
  initialise:
    - try: CreateQueue
    - all: InstantiateClass
    - all: ChooseFirstBehaviour
    - all: StartProcess
    - all: AdmitInput
    - repeat: Enqueue

  # Fails when no event is due by the final time.
  step:
    - checkpoint
    - first:
        - [ConsumeEvent, repeat: [TestTransition, try: fire], try: DeletePointer]
        - [ChangeBehaviour, try: Enqueue]
        - ChangeBehaviourWithoutInitial
        - GeneraliseEvent
        - DiscardEvent

  fire:
    first:
      - [GenerateEventInternal, try: Enqueue]
      - - GenerateEvent
        - repeat: {first: [FollowChannel, BroadcastEvent, DiscardUnconnected]}
        - repeat: Enqueue
      - CancelEvent

rules:
  # Initialisation

  CreateQueue:
    unless: (:EventQueue)
    create: |
      (:EventQueue)-[:first]->(bottom:Bottom {time: -INF, queued: true})
      (bottom)-[:next]->(:Top {time: INF})

  InstantiateClass:
    doc: A process takes from its class each variable and parameter that it does not set itself.
    match: (p:Process)-[:instance_of]->(class:ProcessClass)
    do: |
      p.variables = fill(class.variables, p.variables);
      p.parameters = fill(class.parameters, p.parameters);

  ChooseFirstBehaviour:
    match: (p:Process)-[:instance_of]->(:ProcessClass)-[listed:behaviours]->(first:EventGraph)
    where: position(listed) == 0
    unless:
      match: (p)-[:current]->(:EventGraph)
      injective: false
    create: (p)-[:current]->(first)

  StartProcess:
    doc: Schedule the initial events, process by process in the order of the model.
    match: |
      (p:Process {started: false})-[:current]->(behaviour:EventGraph)
      (queue:EventQueue), (clock:GlobalTime)
    order: {min: rank(p)}
    do: |
      p.started = true;
      queue.processes += 1;
    each:
      match: |
        (behaviour)-[:events]->(start:EventNode {initial: true})
      create: |
        (queue)-[:waiting]->(:Event {name: start.name, time: clock.time})-[:receiver]->(p)

  AdmitInput:
    doc: The events that the model holds from the start follow, in the order of the model.
    match: |
      (e:Event {queued: false}), (queue:EventQueue)
    unless: (queue)-[:waiting]->(e)
    order: {min: rank(e)}
    create: (queue)-[:waiting]->(e)

  # The queue

  Enqueue:
    doc: |
      Insert the first waiting event after the last one that does not come later, so that equal
      times and priorities go first in, first out.
    match: |
      (queue:EventQueue)-[waits:waiting]->(e:Event)
      (before:QueueEntry {queued: true})-[link:next]->(after:QueueEntry)
    where: |
      position(waits) == 0 && [before.time, -before.priority] <= [e.time, -e.priority]
    order: {max: [before.time, -before.priority, before.serial]}
    delete: [waits, link]
    create: (before)-[:next]->(e)-[:next]->(after)
    do: |
      queue.serial += 1;
      e.serial = queue.serial;
      e.queued = true;

  # Taking the first event. Exactly one of these five rules applies, if an event is due.

  ConsumeEvent:
    doc: The current behaviour of the receiver has an event of this name. Its action runs.
    match: |
      (bottom:Bottom)-[:next]->(e:Event)-[:next]->(after:QueueEntry)
      (e)-[:receiver]->(p:Process)-[:current]->(behaviour:EventGraph)
      (behaviour)-[:events]->(kind:EventNode {name: e.name, external: false})
      (clock:GlobalTime)
    where: e.name != "INVOKE" && e.time <= clock.final_time && e.time < INF
    unless: (:ExecutionPointer)
    component: p
    delete: [e]
    create: |
      (bottom)-[:next]->(after)
      (kind)<-[:event]-(x:ExecutionPointer)-[:process]->(p)
    do: |
      clock.time = e.time;
      x.arguments = fill(kind.parameters, e.arguments);
      trace(p, "event", e.name);
      run(kind.action, p.variables, p.parameters, clock.variables, x.arguments, clock.time);
      trace(p, "argument", x.arguments);
      trace(p, "variable", p.variables);
      trace(clock, "variable", clock.variables);

  ChangeBehaviour:
    doc: INVOKE makes another behaviour the current one, and schedules its initial event now.
    match: |
      (bottom:Bottom)-[:next]->(e:Event {name: "INVOKE"})-[:next]->(after:QueueEntry)
      (e)-[:receiver]->(p:Process)-[was:current]->(old:EventGraph)
      (p)-[:instance_of]->(:ProcessClass)-[:behaviours]->(invoked:EventGraph {name: e.behaviour})
      (invoked)-[:events]->(start:EventNode {initial: true})
      (queue:EventQueue), (clock:GlobalTime)
    injective: [[old, invoked]]
    where: e.time <= clock.final_time && e.time < INF
    unless: (:ExecutionPointer)
    component: p
    delete: [e, was]
    create: |
      (bottom)-[:next]->(after), (p)-[:current]->(invoked)
      (queue)-[:waiting]->(:Event {name: start.name, time: e.time})-[:receiver]->(p)
    do: |
      clock.time = e.time;
      trace(p, "event", e.name);
      trace(p, "behaviour", invoked.name);

  ChangeBehaviourWithoutInitial:
    doc: The same for a behaviour that has no initial event.
    match: |
      (bottom:Bottom)-[:next]->(e:Event {name: "INVOKE"})-[:next]->(after:QueueEntry)
      (e)-[:receiver]->(p:Process)-[was:current]->(old:EventGraph)
      (p)-[:instance_of]->(:ProcessClass)-[:behaviours]->(invoked:EventGraph {name: e.behaviour})
      (clock:GlobalTime)
    injective: [[old, invoked]]
    where: e.time <= clock.final_time && e.time < INF
    unless:
      - (:ExecutionPointer)
      - |
        (invoked)-[:events]->(:EventNode {initial: true})
    component: p
    delete: [e, was]
    create: (bottom)-[:next]->(after), (p)-[:current]->(invoked)
    do: |
      clock.time = e.time;
      trace(p, "event", e.name);
      trace(p, "behaviour", invoked.name);

  GeneraliseEvent:
    doc: |
      The behaviour has no event of this name, but has one for a type that it inherits from. The
      event moves up one type, so the most specific of them will take it.
    match: |
      (:Bottom)-[:next]->(e:Event)-[:receiver]->(:Process)-[:current]->(behaviour:EventGraph)
      (own:EventType {name: e.name})-[:extends]->(parent:EventType)
      (clock:GlobalTime)
    where: e.name != "INVOKE" && e.time <= clock.final_time && e.time < INF
    require:
      match: |
        (own)-[:extends+]->(ancestor:EventType)
        (behaviour)-[:events]->(:EventNode {name: ancestor.name, external: false})
      injective: [[parent, ancestor]]
    unless:
      - (:ExecutionPointer)
      - |
        (behaviour)-[:events]->(:EventNode {name: e.name, external: false})
    do: e.name = parent.name;

  DiscardEvent:
    doc: Tried last. The behaviour does not handle the event, so only the clock moves.
    match: |
      (bottom:Bottom)-[:next]->(e:Event)-[:next]->(after:QueueEntry)
      (e)-[:receiver]->(p:Process), (clock:GlobalTime)
    where: e.time <= clock.final_time && e.time < INF
    unless: (:ExecutionPointer)
    component: p
    delete: [e]
    create: (bottom)-[:next]->(after)
    do: |
      clock.time = e.time;
      trace(p, "discarded", e.name);

  # The transitions of the event that is occurring

  TestTransition:
    doc: |
      Test the next transition, in the order written. If its condition holds, work out the time
      and the arguments of the event that it leads to.
    match: |
      (x:ExecutionPointer)-[:event]->(kind:EventNode)-[t:transitions]->(target:EventNode)
      (x)-[:process]->(p:Process), (clock:GlobalTime), (queue:EventQueue)
    injective: [[kind, target]]
    where: position(t) == x.tested
    component: p
    do: |
      x.tested += 1;
      x.fires = run(t.condition, p.variables, p.parameters, clock.variables, x.arguments, clock.time);
      if x.fires {
          let delay = run(t.delay, p.variables, p.parameters, clock.variables, x.arguments, clock.time);
          if !(delay >= 0.0) {
              fail(t.delay, `the delay is ${delay}`, "a delay must be a number of at least 0");
          }
          x.due = clock.time + delay;
          x.passed = run(t.arguments, p.variables, p.parameters, clock.variables, x.arguments, clock.time,
                         target.parameters);
          if queue.serial > queue.next_look && x.due == clock.time {
              if queue.last_look == clock.time {
                  limit(t, "endless chain of zero delays: events keep coming, and time stands still",
                        "give a transition of the cycle a delay, or raise the parameter `instant_limit`");
              }
              queue.last_look = clock.time;
              queue.next_look = queue.serial + instant_limit + 100 * queue.processes;
          }
      }

  GenerateEventInternal:
    doc: A transition without ports schedules its target in the same process.
    match: |
      (x:ExecutionPointer {fires: true})-[:event]->(kind:EventNode)
      (kind)-[t:transitions {cancels: false}]->(target:EventNode {external: false})
      (x)-[:process]->(p:Process), (queue:EventQueue)
    injective: [[kind, target]]
    where: position(t) == x.tested - 1
    create: |
      (e:Event {name: target.name, behaviour: target.behaviour, time: x.due, priority: t.priority,
                arguments: x.passed})
      (queue)-[:waiting]->(e)-[:receiver]->(p)
    do: x.fires = false;

  GenerateEvent:
    doc: A transition with ports puts one event at each pin of those ports, in the order of the pins.
    match: |
      (x:ExecutionPointer {fires: true})-[:event]->(:EventNode)
        -[t:transitions]->(target:EventNode {external: true})
      (x)-[:process]->(p:Process)
    where: position(t) == x.tested - 1
    do: x.fires = false;
    each:
      match: (p)-[has:pins]->(pin:OutputPin)-[:instance_of]->(port:OutputPort)
      where: port.name in t.ports
      order: {min: position(has)}
      create: |
        (e:Event {name: target.name, behaviour: target.behaviour, time: x.due, priority: t.priority,
                  arguments: x.passed})
        (x)-[:sends]->(e)-[:leaves]->(pin)

  FollowChannel:
    doc: The event at a pin takes one of its channels, chosen at random.
    match: |
      (x:ExecutionPointer)-[sent:sends]->(e:Event)-[at:leaves]->(pin:OutputPin)
      (pin)-[:instance_of]->(:OutputPort {broadcast: false})
      (pin)-[:channel]->(:InputPin)<-[:pins]-(receiver:Process)
      (x)-[:process]->(sender:Process), (queue:EventQueue)
    injective: [[sender, receiver]]
    where: position(sent) == 0
    order: random
    component: sender
    delete: [sent, at]
    create: (queue)-[:waiting]->(e)-[:receiver]->(receiver)

  BroadcastEvent:
    doc: At a port that broadcasts, a copy takes each channel, in the order written.
    match: |
      (:ExecutionPointer)-[sent:sends]->(e:Event)-[:leaves]->(pin:OutputPin)
      (pin)-[:instance_of]->(:OutputPort {broadcast: true}), (queue:EventQueue)
    where: position(sent) == 0
    delete: [e]
    each:
      match: (pin)-[channel:channel]->(:InputPin)<-[:pins]-(receiver:Process)
      order: {min: position(channel)}
      create: |
        (copy:Event {name: e.name, behaviour: e.behaviour, time: e.time, priority: e.priority,
                     arguments: e.arguments})
        (queue)-[:waiting]->(copy)-[:receiver]->(receiver)

  DiscardUnconnected:
    doc: An event at a pin without a channel is lost.
    match: (:ExecutionPointer)-[sent:sends]->(e:Event)-[:leaves]->(pin:OutputPin)
    where: position(sent) == 0
    unless: (pin)-[:channel]->()
    delete: [e]

  CancelEvent:
    doc: |
      A cancelling transition removes the next event of its target's name at the same process. If
      it gives arguments, it removes the next one that has them.
    match: |
      (x:ExecutionPointer {fires: true})-[:event]->(kind:EventNode)
      (kind)-[t:transitions {cancels: true}]->(target:EventNode)
      (x)-[:process]->(:Process)<-[:receiver]-(e:Event {name: target.name})
      (before:QueueEntry)-[:next]->(e)-[:next]->(after:QueueEntry)
    injective: [[kind, target]]
    where: |
      position(t) == x.tested - 1 && e.behaviour == target.behaviour
        && (is_blank(t.arguments) || fill(target.parameters, e.arguments) == x.passed)
    order: {min: [e.time, -e.priority, e.serial]}
    delete: [e]
    create: (before)-[:next]->(after)
    do: x.fires = false;

  DeletePointer:
    doc: The edges of the pointer go with it, as single-pushout rewriting leaves none dangling.
    match: (x:ExecutionPointer)
    delete: [x]
