metamodel: deg
doc: |
  What makes a distributed event graph well formed, beyond the multiplicities of its metamodel.
  Each check describes a fault, so a good model has no match.

checks:
  # Between the levels

  PinInstantiatesPort:
    match: (class:ProcessClass)<-[:instance_of]-(:Process)-[:pins]->(pin:Pin)-[:instance_of]->(port:Port)
    unless: (class)-[:ports]->(port)
    at: pin
    message: ${id(pin)} instantiates ${id(port)}, which is not a port of ${class.name}
    hint: a pin instantiates a port of its own process's class

  PortHasPin:
    match: (p:Process)-[:instance_of]->(:ProcessClass)-[:ports]->(port:Port)
    unless: (p)-[:pins]->(:Pin)-[:instance_of]->(port)
    at: p
    message: ${id(p)} has no pin for the port ${id(port)}
    hint: add one to its `pins`, even if nothing connects to it

  PinHasDirectionOfPort:
    match: (pin:Pin)-[:instance_of]->(port:Port)
    where: (type_of(pin) == "InputPin") != (type_of(port) == "InputPort")
    message: ${id(pin)} is an ${type_of(pin)}, but ${id(port)} is an ${type_of(port)}
    hint: a pin has the direction of its port

  ChannelHasCable:
    match: |
      (from:OutputPort)<-[:instance_of]-(start:OutputPin)-[channel:channel]->(end:InputPin)
      (end)-[:instance_of]->(to:InputPort)
    unless: (from)-[:cable]->(to)
    at: channel
    message: no cable allows the channel from ${id(start)} to ${id(end)}
    hint: add ${id(to)} to the `cable` of ${id(from)}

  BehaviourBelongsToClass:
    match: (class:ProcessClass)<-[:instance_of]-(p:Process)-[current:current]->(behaviour:EventGraph)
    unless: (class)-[:behaviours]->(behaviour)
    at: current
    message: ${id(behaviour)} is not a behaviour of ${class.name}, the class of ${id(p)}
    hint: name one of the class's `behaviours`, or leave `current` out for the first

  VariablesFitClass:
    match: (p:Process)-[:instance_of]->(class:ProcessClass)
    where: misfit(class.variables, p.variables) != ""
    message: |
      the variables of ${id(p)} do not fit ${class.name}: ${misfit(class.variables, p.variables)}

  ParametersFitClass:
    match: (p:Process)-[:instance_of]->(class:ProcessClass)
    where: misfit(class.parameters, p.parameters) != ""
    message: |
      the parameters of ${id(p)} do not fit ${class.name}: ${misfit(class.parameters, p.parameters)}

  ProcessNamesDiffer:
    match: |
      (second:Process), (first:Process {name: alias(second)})
    where: second.name == "" || rank(first) < rank(second)
    message: ${id(first)} and ${id(second)} are both named ${first.name}
    hint: rename one; a process without a `name` is named by its id

  # Ports and event types

  PortAcceptsEventType:
    match: (sent:EventType)<-[:types]-(from:OutputPort)-[cable:cable]->(to:InputPort)
    unless:
      match: (to)-[:types]->(accepted:EventType)<-[:extends*]-(sent)
      injective: false
    at: cable
    message: ${id(to)} does not accept ${sent.name}, which ${id(from)} sends to it
    hint: add ${sent.name}, or a type that it extends, to the `types` of ${id(to)}

  TypesFormNoCycle:
    match: (kind:EventType)-[:extends+]->(kind)
    message: the event type ${kind.name} inherits from itself
    hint: remove one `extends` of the cycle

  TypeNamesDiffer:
    match: |
      (first:EventType), (second:EventType {name: first.name})
    where: rank(first) < rank(second)
    at: second
    message: ${id(first)} and ${id(second)} are both named ${first.name}
    hint: rename one

  BehaviourNamesDiffer:
    match: |
      (first:EventGraph)<-[:behaviours]-(:ProcessClass)-[:behaviours]->(second:EventGraph {name: first.name})
    where: rank(first) < rank(second)
    at: second
    message: ${id(first)} and ${id(second)} are both named ${first.name}
    hint: rename one, so that INVOKE can tell them apart

  # Events

  OneInitialEvent:
    match: |
      (behaviour:EventGraph)-[:events]->(first:EventNode {initial: true})
      (behaviour)-[:events]->(second:EventNode {initial: true})
    where: rank(first) < rank(second)
    at: second
    message: ${id(behaviour)} has two initial events, ${first.name} and ${second.name}
    hint: keep one, and let it schedule the other

  EventNamesDiffer:
    match: |
      (behaviour:EventGraph)-[:events]->(first:EventNode {external: false})
      (behaviour)-[:events]->(second:EventNode {external: false, name: first.name})
    where: rank(first) < rank(second) && first.name != "INVOKE"
    at: second
    message: ${id(behaviour)} has two events named ${first.name}
    hint: rename one, or make it `external` if it is sent through a port

  OnlyLocalEventsAct:
    doc: An external event occurs elsewhere, and the simulator itself handles INVOKE.
    match: (event:EventNode)
    where: |
      (event.external || event.name == "INVOKE")
        && (event.initial || !is_blank(event.action) || event.transitions.len() > 0)
    message: ${id(event)} does not occur in this behaviour, so it cannot be initial, act or have transitions
    hint: external events and INVOKE are only the targets of transitions

  OnlyInvokeNamesBehaviour:
    match: (event:EventNode)
    where: (event.name == "INVOKE") != (event.behaviour != "")
    message: ${id(event)} must have both the name INVOKE and a `behaviour`, or neither
    hint: |
      to switch behaviour, write `{name: INVOKE, behaviour: NAME}`

  InvokedBehaviourExists:
    match: |
      (class:ProcessClass)-[:behaviours]->(own:EventGraph)
      (own)-[:events]->(event:EventNode {name: "INVOKE", external: false})
    unless:
      match: |
        (class)-[:behaviours]->(:EventGraph {name: event.behaviour})
      injective: false
    at: event
    message: ${class.name} has no behaviour named `${event.behaviour}`
    hint: name one of its `behaviours`

  # Transitions

  TransitionStaysInBehaviour:
    match: (behaviour:EventGraph)-[:events]->(:EventNode)-[t:transitions]->(target:EventNode)
    unless: (behaviour)-[:events]->(target)
    at: t
    message: ${id(target)} is not an event of ${id(behaviour)}
    hint: reach another behaviour with INVOKE, and another process through a port

  TransitionPortExists:
    match: (class:ProcessClass)-[:behaviours]->()-[:events]->()-[t:transitions]->()
    injective: false
    where: unknown_ports(class, t.ports).len() > 0
    at: t
    message: ${class.name} has no output port named ${unknown_ports(class, t.ports).join(" or ")}
    hint: name an OutputPort among its `ports`

  PortsGoWithExternalEvents:
    match: ()-[t:transitions]->(target:EventNode)
    injective: false
    where: target.external == t.ports.is_empty()
    at: t
    message: |
      ${id(target)} is ${if target.external { "external, so this transition needs" } else { "not external, so this transition cannot have" }} `ports`
    hint: |
      an event that is sent has `external: true`, and each transition to it names its ports

  CancellingIsLocalAndImmediate:
    match: |
      ()-[t:transitions {cancels: true}]->(target:EventNode)
    injective: false
    where: target.external || to_string(t.delay) != "0" || t.priority != 0
    at: t
    message: a cancelling transition cannot have ports, a delay or a priority
    hint: schedule an event that does the cancelling, in the process that has the event to cancel

  PriorityIsInRange:
    match: ()-[t:transitions]->()
    injective: false
    where: t.priority !in -32768..=32767
    at: t
    message: the priority ${t.priority} is out of range
    hint: priorities run from -32768 to 32767

  PortCarriesSentEvent:
    match: |
      (port:OutputPort)<-[:ports]-(:ProcessClass)-[:behaviours]->()-[:events]->()
        -[t:transitions]->(sent:EventNode {external: true})
    where: port.name in t.ports
    unless:
      match: |
        (port)-[:types]->(:EventType)<-[:extends*]-(:EventType {name: sent.name})
      injective: false
    at: t
    message: ${id(port)} does not carry events named ${sent.name}
    hint: an external event is named after an EventType that is among the port's `types`, or extends one

  ReceiverHasInvokedBehaviour:
    match: |
      (port:OutputPort)<-[:ports]-(:ProcessClass)-[:behaviours]->()-[:events]->()
        -[t:transitions]->(sent:EventNode {name: "INVOKE"})
      (port)-[:cable]->(:InputPort)<-[:ports]-(receiver:ProcessClass)
    injective: false
    where: port.name in t.ports
    unless:
      match: |
        (receiver)-[:behaviours]->(:EventGraph {name: sent.behaviour})
      injective: false
    at: sent
    message: ${receiver.name}, which ${id(port)} leads to, has no behaviour named `${sent.behaviour}`
    hint: name one of its `behaviours`

  SenderGivesParameters:
    doc: The event that takes one from a port may use fewer parameters than were sent, but no others.
    match: |
      (port:OutputPort)<-[:ports]-(:ProcessClass)-[:behaviours]->()-[:events]->()
        -[t:transitions]->(sent:EventNode {external: true})
      (:EventType {name: sent.name})-[:extends*]->(general:EventType)
      (port)-[:cable]->(:InputPort)<-[:ports]-(:ProcessClass)-[:behaviours]->(behaviour:EventGraph)
      (behaviour)-[:events]->(taker:EventNode {name: general.name, external: false})
    injective: false
    where: port.name in t.ports && disagreement(sent.parameters, taker.parameters) != ""
    at: taker
    message: |
      ${id(taker)} cannot take what ${id(sent)} sends: ${disagreement(sent.parameters, taker.parameters)}
    hint: declare the parameter in both events, with one type

  NamesakesAgreeOnParameters:
    doc: An event that one behaviour has scheduled may occur after a switch to another.
    match: |
      (class:ProcessClass)-[:behaviours]->()-[:events]->(scheduled:EventNode {external: false})
      (class)-[:behaviours]->()-[:events]->(taker:EventNode {name: scheduled.name, external: false})
    where: |
      field_names(scheduled.parameters).len() > 0 && clash(taker.parameters, scheduled.parameters) != ""
    require:
      match: (scheduled)<-[:transitions]-()
      injective: false
    at: taker
    message: |
      ${id(taker)} cannot take a queued ${id(scheduled)}: ${clash(taker.parameters, scheduled.parameters)}
    hint: give the parameter one type in both behaviours

  # Changes

  ChangeStaysInBehaviour:
    match: (behaviour:EventGraph)-[:events]->(:EventNode)-[t:transitions]->(change:Change)
    unless: (behaviour)-[:changes]->(change)
    at: t
    message: ${id(change)} is not among the `changes` of ${id(behaviour)}
    hint: a transition leads to an event or a change of its own behaviour

  ChangeIsImmediate:
    match: ()-[t:transitions]->(:Change)
    where: t.cancels || !t.ports.is_empty() || to_string(t.delay) != "0" || t.priority != 0
    at: t
    message: a transition to a change cannot cancel, or have ports, a delay or a priority
    hint: schedule or send an event that makes the change

  CreateFitsClass:
    match: (change:Create)-[:class]->(class:ProcessClass)
    where: misfit(class.parameters, change.parameters) != ""
    message: |
      the parameters of ${id(change)} do not fit ${class.name}: ${misfit(class.parameters, change.parameters)}
    hint: they become parameters of the new process, so the class must declare them

  ChannelsShareParameters:
    match: (change:Create)-[:channels]->(channel:Connect)
    where: field_names(channel.parameters).len() > 0
    at: channel
    message: ${id(channel)} cannot have parameters, as it sees those of ${id(change)}
    hint: declare them there

  RewiringHasCable:
    match: (change:Rewire)-[:from]->(from:OutputPort), (change)-[:to]->(to:InputPort)
    unless: (from)-[:cable]->(to)
    message: no cable allows a channel from ${id(from)} to ${id(to)}
    hint: add ${id(to)} to the `cable` of ${id(from)}

  OwnEndHasPort:
    match: |
      (class:ProcessClass)-[:behaviours]->()-[:changes]->(:Change)-[:channels*]->(change:Rewire)
      (change)-[:from|to]->(port:Port)
    injective: false
    where: named_at(change, port) == "self"
    unless:
      match: (class)-[:ports]->(port)
    at: change
    message: ${id(port)} is not a port of ${class.name}, so that end of ${id(change)} cannot be `self`
    hint: name the process in `${if type_of(port) == "OutputPort" { "sender" } else { "receiver" }}`

  NewEndHasPort:
    match: |
      (class:ProcessClass)<-[:class]-(:Create)-[:channels]->(change:Connect)-[:from|to]->(port:Port)
    where: named_at(change, port) == "child"
    unless: (class)-[:ports]->(port)
    at: change
    message: ${id(port)} is not a port of ${class.name}, so that end of ${id(change)} cannot be `child`
    hint: the `sender` has the port `from`, and the `receiver` has the port `to`

  # Code

  ActionCompiles:
    match: (class:ProcessClass)-[:behaviours]->()-[:events]->(event:EventNode), (clock:GlobalTime)
    compiles: run(event.action, class.variables, class.parameters, clock.variables, event.parameters, 0)

  ConditionCompiles:
    match: &transition |
      (class:ProcessClass)-[:behaviours]->()-[:events]->(event:EventNode)-[t:transitions]->(target)
      (clock:GlobalTime)
    injective: false
    compiles: run(t.condition, class.variables, class.parameters, clock.variables, event.parameters, 0)

  DelayCompiles:
    match: *transition
    injective: false
    compiles: run(t.delay, class.variables, class.parameters, clock.variables, event.parameters, 0)

  ArgumentsCompile:
    match: *transition
    injective: false
    compiles: |
      run(t.arguments, class.variables, class.parameters, clock.variables, event.parameters, 0,
          target.parameters)

  NewNameCompiles:
    match: (class:ProcessClass)-[:behaviours]->()-[:changes]->(change:Create), (clock:GlobalTime)
    compiles: |
      run(change.name, class.variables, class.parameters, clock.variables, change.parameters, 0, "", "", "")

  EndedNameCompiles:
    match: (class:ProcessClass)-[:behaviours]->()-[:changes]->(change:End), (clock:GlobalTime)
    compiles: |
      run(change.process, class.variables, class.parameters, clock.variables, change.parameters, 0, "", "", "")

  SenderCompiles:
    match: &rewiring |
      (class:ProcessClass)-[:behaviours]->()-[:changes]->(change:Change)-[:channels*]->(rewire:Rewire)
      (clock:GlobalTime)
    injective: false
    compiles: |
      run(rewire.sender, class.variables, class.parameters, clock.variables, change.parameters, 0, "", "", "")

  ReceiverCompiles:
    match: *rewiring
    injective: false
    compiles: |
      run(rewire.receiver, class.variables, class.parameters, clock.variables, change.parameters, 0, "", "", "")

  # The state that a run starts from

  ClockIsSet:
    match: (clock:GlobalTime)
    where: |
      !(clock.time >= 0.0 && clock.time < INF && clock.final_time >= 0.0)
    message: the clock cannot run from ${clock.time} to ${clock.final_time}
    hint: both times are numbers of at least 0

  EventCanOccur:
    match: (e:Event), (clock:GlobalTime)
    where: |
      !(e.time >= clock.time) || e.receiver.len() == 0 || e.priority !in -32768..=32767
    message: ${id(e)} needs a `receiver`, a `time` of at least ${clock.time}, and a priority from -32768 to 32767

  InputFitsReceiver:
    match: |
      (e:Event)-[:receiver]->(:Process)-[:instance_of]->(:ProcessClass)
        -[:behaviours]->()-[:events]->(taker:EventNode {name: e.name, external: false})
    where: clash(taker.parameters, e.arguments) != ""
    message: &unfit |
      ${id(taker)} cannot take the arguments of ${id(e)}: ${clash(taker.parameters, e.arguments)}

  InputFitsInheritingReceiver:
    match: |
      (e:Event)-[:receiver]->(:Process)-[:instance_of]->(:ProcessClass)-[:behaviours]->(behaviour)
      (:EventType {name: e.name})-[:extends+]->(general:EventType)
      (behaviour)-[:events]->(taker:EventNode {name: general.name, external: false})
    where: clash(taker.parameters, e.arguments) != ""
    message: *unfit

  InputArgumentsAreDeclared:
    match: |
      (e:Event {queued: false})
    where: field_names(e.arguments).len() > 0
    unless:
      - match: |
          (declaring:EventNode {name: e.name})
        where: misfit(declaring.parameters, e.arguments) == ""
      - match: |
          (:EventType {name: e.name})-[:extends+]->(general:EventType)
          (declaring:EventNode {name: general.name})
        where: misfit(declaring.parameters, e.arguments) == ""
    message: no event that can take ${id(e)} has the parameters ${field_names(e.arguments).join(", ")}
    hint: compare its `arguments` with the `parameters` of the event that is to take it

  InputIsKnown:
    match: |
      (e:Event {queued: false})-[:receiver]->(:Process)-[:instance_of]->(class:ProcessClass)
    unless:
      - match: |
          (class)-[:behaviours]->()-[:events]->(:EventNode {name: e.name, external: false})
        where: e.name != "INVOKE"
      - match: |
          (class)-[:ports]->(:InputPort)-[:types]->(:EventType)<-[:extends*]-(:EventType {name: e.name})
        where: e.name != "INVOKE"
        injective: false
      - match: |
          (class)-[:behaviours]->(:EventGraph {name: e.behaviour})
        where: e.name == "INVOKE"
    message: ${class.name} has no ${if e.name == "INVOKE" { `behaviour named "${e.behaviour}"` } else { `event named ${e.name}` }}
    hint: an input names an event of the receiver, a type that its ports accept, or INVOKE with a `behaviour`

  QueueIsSorted:
    doc: Only a hand that edits a saved state can break this.
    match: (e:Event)
    where: e.queued || e.next.len() > 0
    unless:
      match: (before:QueueEntry)-[:next]->(e)-[:next]->(:QueueEntry), (queue:EventQueue)
      where: |
        e.queued && e.serial <= queue.serial
          && [before.time, -before.priority, before.serial] < [e.time, -e.priority, e.serial]
    message: ${id(e)} is not in its place in the queue
    hint: to add an event, leave out `queued` and `next`, and the simulator will queue it

  NoEventInProgress:
    match: (:ExecutionPointer)
    message: this state was saved in the middle of an event that failed
    hint: it can be drawn, but not continued; mend the model and run that

  # What is allowed, but seldom meant

  EventCanBeReached:
    match: |
      (:ProcessClass)-[:behaviours]->()-[:events]->(event:EventNode {initial: false, external: false})
    unless:
      - match: |
          (event)<-[:transitions {cancels: false}]-()
        injective: false
      - match: |
          (namesake:EventNode {name: event.name})<-[:transitions]-()
        injective: false
      - |
        (:EventType {name: event.name})
      - |
        (:Event {name: event.name})
    at: event
    severity: warning
    message: nothing in the model leads to ${id(event)}
    hint: check its name; if it comes from outside, declare an EventType of that name

  ChangeCanBeReached:
    match: (change:Change)
    unless:
      - (change)<-[:transitions]-()
      - (change)<-[:channels]-()
    severity: warning
    message: no transition leads to ${id(change)}
    hint: add one from the event that is to make the change

  OwnEndComesLast:
    match: |
      (event:EventNode)-[ending:transitions]->(change:End), (event)-[t:transitions]->()
    injective: false
    where: |
      position(t) == position(ending) + 1 && to_string(change.process) == "self"
        && (to_string(ending.condition) == "true" || to_string(ending.condition) == to_string(t.condition))
    at: t
    severity: warning
    message: this transition never fires, as the one before it ends the process
    hint: put the transition to ${id(change)} last

  SomethingHappens:
    unless:
      - |
        (:Process)-[:instance_of]->()-[:behaviours]->()-[:events]->(:EventNode {initial: true})
      - (:Event)
      - (:EventQueue)
    severity: warning
    message: no process has an initial event, and there is no input, so nothing will happen
    hint: |
      a run needs a Process whose behaviour has an event with `initial: true`, or an Event

functions: |
  // The names that no output port of the class has.
  fn unknown_ports(class, names) {
      let outputs = [];
      for port in class.ports {
          if type_of(port) == "OutputPort" { outputs.push(port.name); }
      }
      let unknown = [];
      for name in names {
          if name !in outputs { unknown.push(name); }
      }
      unknown
  }

  // The code that names the process at one end of a channel.
  fn named_at(change, port) {
      if type_of(port) == "OutputPort" { to_string(change.sender) } else { to_string(change.receiver) }
  }

  // Why an event with the parameters `taken` cannot take one with the parameters `sent`.
  fn disagreement(sent, taken) {
      for name in field_names(taken) {
          if name !in field_names(sent) { return `the parameter ${name} is not sent`; }
      }
      clash(taken, sent)
  }
