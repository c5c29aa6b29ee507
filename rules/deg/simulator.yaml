metamodel: deg
doc: |
  The meaning of a distributed event graph.

  The events to come form a sorted, linked queue between the sentinels Bottom and Top. One step of
  the simulation takes the first event, moves the clock to its time and runs its action. An
  execution pointer then marks that event while each of its transitions is tested and, if it
  holds, fired. Deleting the pointer ends the step.

  A transition that leads to a change creates or ends a process, or adds or removes a channel.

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
    - all: NameProcess
    - all: ChooseFirstBehaviour
    - all: StartProcess
    - all: AdmitInput
    - repeat: Enqueue

  step: [checkpoint, take_event]

  # Fails when no event is due by the final time.
  take_event:
    first:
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
      - [BeginChange, repeat: {first: [create, end, rewire]}]

  create:
    - change, given = TakeCreate
    - name = ChooseName(change, given)
    - first:
        - RefuseTakenName(change, name)
        - - made = CreateProcess(change, name)
          - begin_process(made)

  end:
    - change, name = TakeEnd
    - first:
        - RefuseUnknownName(change, name)
        - - ending = FindProcess(name)
          - AnnounceEnd(name)
          - end_process(ending)

  rewire:
    - change, from, to = TakeRewire
    - first:
        - RefuseUnknownName(change, from)
        - RefuseUnknownName(change, to)
        - - sender = FindProcess(from)
          - receiver = FindProcess(to)
          - ConfirmClass(change, sender, change.from)
          - ConfirmClass(change, receiver, change.to)
          - try: AddChannel(change, sender, receiver)
          - try: RemoveChannels(change, sender, receiver)

  begin_process:
    params: {made: Process}
    do:
      - EquipProcess(made)
      - try: Enqueue

  end_process:
    params: {ending: Process}
    do:
      - repeat: DropEvent(ending)
      - DeleteProcess(ending)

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

  NameProcess:
    doc: Changes find a process by its name.
    match: |
      (p:Process {name: ""})
    require: (:Change)
    do: p.name = id(p);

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
      and the arguments of the event or the change that it leads to.
    match: |
      (x:ExecutionPointer)-[:event]->(kind:EventNode)-[t:transitions]->(target:Target)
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

  # Changes. The pointer lists those to be made. Taking one from that list works out its names.

  BeginChange:
    match: |
      (x:ExecutionPointer {fires: true})-[:event]->(:EventNode)-[t:transitions]->(change:Change)
    where: position(t) == x.tested - 1
    create: (x)-[:makes]->(change)
    do: x.fires = false;

  TakeCreate:
    match: |
      (x:ExecutionPointer)-[listed:makes]->(change:Create)
      (x)-[:process]->(p:Process), (clock:GlobalTime)
    component: p
    delete: [listed]
    returns:
      - change
      - run(change.name, p.variables, p.parameters, clock.variables, x.passed,
            clock.time, p.name, p.parent, p.child)

  TakeEnd:
    match: |
      (x:ExecutionPointer)-[listed:makes]->(change:End)
      (x)-[:process]->(p:Process), (clock:GlobalTime)
    component: p
    delete: [listed]
    returns:
      - change
      - run(change.process, p.variables, p.parameters, clock.variables, x.passed,
            clock.time, p.name, p.parent, p.child)

  TakeRewire:
    match: |
      (x:ExecutionPointer)-[listed:makes]->(change:Rewire)
      (x)-[:process]->(p:Process), (clock:GlobalTime)
    where: position(listed) == 0
    component: p
    delete: [listed]
    returns:
      - change
      - run(change.sender, p.variables, p.parameters, clock.variables, x.passed,
            clock.time, p.name, p.parent, p.child)
      - run(change.receiver, p.variables, p.parameters, clock.variables, x.passed,
            clock.time, p.name, p.parent, p.child)

  FindProcess:
    params: {name: string}
    match: |
      (p:Process {name: name})
    returns: p

  ChooseName:
    doc: A process that is given no name takes the next number of its class, as in `Job#7`.
    params: {change: Create, given: string}
    match: |
      (change)-[:class]->(class:ProcessClass)
      (:ExecutionPointer)-[:process]->(p:Process), (clock:GlobalTime)
    component: p
    do: |
      if given.contains("#") || given == id(clock) {
          fail(change, `a process cannot be named "${given}"`,
               "names with `#` are kept for numbered processes, and the clock has its own");
      }
      if given == "" { class.numbered += 1; }
    returns: |
      if given == "" { `${id(class)}#${class.numbered}` } else { given }

  RefuseTakenName:
    params: {change: Create, name: string}
    match: |
      (:Process {name: name}), (:ExecutionPointer)-[:process]->(p:Process)
    injective: false
    component: p
    do: |
      if !change.optional {
          fail(change, `there is already a process named "${name}"`,
               "end that one first, choose another name, or make the change `optional`");
      }

  RefuseUnknownName:
    params: {change: Change, name: string}
    match: (:ExecutionPointer)-[:process]->(p:Process)
    unless:
      match: |
        (:Process {name: name})
      injective: false
    component: p
    do: |
      if !change.optional {
          fail(change, `there is no process named "${name}"`,
               "if it may have ended, or not have begun, make the change `optional`");
      }

  CreateProcess:
    doc: Its channels are made once it has begun.
    params: {change: Create, name: string}
    match: (change)-[:class]->(class:ProcessClass), (x:ExecutionPointer)-[:process]->(p:Process)
    component: p
    create: |
      (made:Process {name: name, parent: p.name, parameters: fill(class.parameters, x.passed)})
        -[:instance_of]->(class)
    do: |
      p.child = name;
      trace(p, "created", name);
    each:
      match: (change)-[has:channels]->(channel:Connect)
      order: {min: position(has)}
      create: (x)-[:makes]->(channel)
    returns: made

  EquipProcess:
    doc: A new process gets the variables of its class and a pin for each port, and starts in the first behaviour.
    params: {made: Process}
    match: |
      (made)-[:instance_of]->(class:ProcessClass)-[listed:behaviours]->(first:EventGraph)
      (queue:EventQueue), (clock:GlobalTime)
    where: position(listed) == 0
    create: (made)-[:current]->(first)
    do: |
      made.variables = class.variables;
      made.started = true;
      queue.processes += 1;
    each:
      - match: (class)-[has:ports]->(port:InputPort)
        order: {min: position(has)}
        create: |
          (made)-[:pins]->(:InputPin {name: made.name + "." + port.name})-[:instance_of]->(port)
      - match: (class)-[has:ports]->(port:OutputPort)
        order: {min: position(has)}
        create: |
          (made)-[:pins]->(:OutputPin {name: made.name + "." + port.name})-[:instance_of]->(port)
      - match: |
          (first)-[:events]->(start:EventNode {initial: true})
        create: |
          (queue)-[:waiting]->(:Event {name: start.name, time: clock.time})-[:receiver]->(made)

  AnnounceEnd:
    params: {name: string}
    match: (:ExecutionPointer)-[:process]->(p:Process)
    do: trace(p, "ended", name);

  DropEvent:
    doc: An event for a process that ends never occurs, whoever sent it.
    params: {ending: Process}
    match: |
      (ending)<-[:receiver]-(e:Event)
      (before:QueueEntry)-[:next]->(e)-[:next]->(after:QueueEntry)
    delete: [e]
    create: (before)-[:next]->(after)

  DeleteProcess:
    doc: |
      Its channels go with its pins. If it ends itself, the pointer is left without a process, so
      no further transition is tested.
    params: {ending: Process}
    match: (queue:EventQueue)
    delete: [ending]
    do: if ending.started { queue.processes -= 1; }
    each:
      match: (ending)-[:pins]->(pin:Pin)
      delete: [pin]

  ConfirmClass:
    doc: The checks know the ports of a channel, but only a run can tell the class of a process.
    params: {change: Rewire, named: Process, port: Port}
    match: (:ExecutionPointer)-[:process]->(p:Process)
    injective: false
    component: p
    do: |
      if named.instance_of !in incoming(port, "ports") {
          fail(change, `the process "${named.name}" has no pin for the port ${id(port)}`,
               "`from` is a port of the sender's class, and `to` is one of the receiver's");
      }

  AddChannel:
    doc: The channel joins the first pin of each port, unless one does already.
    params: {change: Connect, sender: Process, receiver: Process}
    match: |
      (sender)-[gives:pins]->(start:OutputPin)-[:instance_of]->(from:OutputPort)<-[:from]-(change)
      (receiver)-[takes:pins]->(end:InputPin)-[:instance_of]->(to:InputPort)<-[:to]-(change)
      (:ExecutionPointer)-[:process]->(p:Process)
    injective: false
    order: {min: [position(gives), position(takes)]}
    each:
      unless: (start)-[:channel]->(end)
      create: (start)-[:channel]->(end)
      do: trace(p, "connected", `${sender.name}.${from.name}`, `${receiver.name}.${to.name}`);

  RemoveChannels:
    params: {change: Disconnect, sender: Process, receiver: Process}
    match: |
      (from:OutputPort)<-[:from]-(change)-[:to]->(to:InputPort)
      (:ExecutionPointer)-[:process]->(p:Process)
    injective: false
    each:
      match: |
        (sender)-[:pins]->(start:OutputPin)-[:instance_of]->(from)
        (receiver)-[:pins]->(end:InputPin)-[:instance_of]->(to)
      each:
        match: (start)-[channel:channel]->(end)
        delete: [channel]
        do: trace(p, "disconnected", `${sender.name}.${from.name}`, `${receiver.name}.${to.name}`);
