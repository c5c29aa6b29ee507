name: deg
doc: |
  Distributed event graphs, after J. de Lara, "Distributed Event Graphs: Formalizing
  Component-based Modelling and Simulation", ENTCS 127 (2005).

  Process classes and their event graphs are the specification level. Processes and their pins are
  the instance level. Both are in one model, joined by `instance_of`.
rules: [../rules/deg/checks.yaml, ../rules/deg/simulator.yaml]
export: deg
strict: true

time:
  clock: GlobalTime.time
  end: GlobalTime.final_time
  events: [ConsumeEvent, ChangeBehaviour, ChangeBehaviourWithoutInitial, DiscardEvent]
  variables: [Process.variables, GlobalTime.variables]

# All code in an event graph sees the variables and parameters of its process, the shared variables
# (`globals`), the arguments of the event that is occurring, and the time. Only actions change any.
code:
  Action:
    scope: {variables: write, parameters: read, globals: write, arguments: read}
    arguments: {time: float}
  Condition:
    scope: &reading {variables: read, parameters: read, globals: read, arguments: read}
    arguments: {time: float}
    result: bool
  Delay:
    scope: *reading
    arguments: {time: float}
    result: float
  Arguments:
    scope: *reading
    arguments: {time: float}
    result: record

types:
  Named:
    abstract: true
    attributes:
      name: {type: string, from_id: true}

  # The specification level

  EventType:
    doc: A kind of event that can cross ports. It can go wherever the type that it extends can.
    extends: [Named]
    edges:
      extends: {to: EventType, count: 0..1}

  ProcessClass:
    extends: [Named]
    attributes:
      variables: {type: record, doc: The private variables of each process and their first values.}
      parameters: {type: record, doc: Constants that each process may give values of its own.}
    edges:
      ports: {to: Port, contains: true, incoming: 1}
      behaviours: {to: EventGraph, contains: true, count: 1..*, incoming: 1}

  Port:
    abstract: true
    extends: [Named]
    edges:
      types: {to: EventType, count: 1..*, unique: true}

  InputPort:
    extends: [Port]

  OutputPort:
    extends: [Port]
    attributes:
      broadcast: {type: bool, doc: An event takes every channel of the pin instead of one at random.}
    edges:
      cable: {to: InputPort, unique: true, doc: Allows channels between the pins of the two ports.}

  EventGraph:
    doc: One behaviour of a class.
    extends: [Named]
    edges:
      events: {to: EventNode, contains: true, incoming: 1}

  EventNode:
    doc: What happens when an event of this name occurs or, if it is external, an event to send.
    extends: [Named]
    attributes:
      initial: {type: bool, doc: It is scheduled when the behaviour becomes the current one.}
      external: {type: bool, doc: It leaves through a port and occurs in another process.}
      parameters: {type: record, doc: The arguments that it carries and their defaults.}
      action: Action
      behaviour: {type: string, doc: For an event named INVOKE. The behaviour to switch to.}
    edges:
      transitions:
        to: EventNode
        attributes:
          condition: {type: Condition, default: "true"}
          delay: {type: Delay, default: "0"}
          arguments: Arguments
          priority: {type: int, doc: Of events at one time the highest priority occurs first.}
          ports: {type: list<string>, doc: The output ports through which an external event leaves.}
          cancels: {type: bool, doc: It removes the next such event instead of scheduling one.}

  # The instance level

  Process:
    attributes:
      variables: record
      parameters: record
      started: {type: bool, doc: Its initial event has been scheduled.}
    edges:
      instance_of: {to: ProcessClass, count: 1}
      current: {to: EventGraph, count: 0..1, doc: If left out it is the first behaviour of the class.}
      pins: {to: Pin, contains: true, incoming: 1}

  Pin:
    abstract: true
    edges:
      instance_of: {to: Port, count: 1}

  InputPin:
    extends: [Pin]

  OutputPin:
    extends: [Pin]
    edges:
      channel: {to: InputPin}

  # The state of a simulation

  GlobalTime:
    count: 1
    attributes:
      time: float
      final_time: {type: float, default: .inf}
      variables: {type: record, doc: The variables that all processes share.}

  EventQueue:
    count: 0..1
    attributes:
      serial: {type: int, doc: How many events have been queued.}
      processes: {type: int, doc: How many processes have been started.}
      last_look: {type: float, default: -1, doc: The time at the last look for an endless chain of zero delays.}
      next_look: {type: int, doc: The next such look comes when `serial` has passed this.}
    edges:
      first: {to: Bottom, count: 1, incoming: 1}
      waiting: {to: Event, incoming: 0..1, doc: New events that are not in the queue yet.}

  QueueEntry:
    doc: The queue is sorted by time, then by falling priority, then by serial number.
    abstract: true
    attributes:
      time: float
      priority: int
      serial: int
      queued: bool
    edges:
      next: {to: QueueEntry, count: 0..1, incoming: 0..1}

  Bottom:
    doc: The sentinel before the first event.
    extends: [QueueEntry]

  Top:
    doc: The sentinel after the last event.
    extends: [QueueEntry]

  Event:
    doc: One occurrence to come. A model may hold some from the start, as inputs from outside.
    extends: [QueueEntry]
    attributes:
      name: {type: string, required: true}
      arguments: record
      behaviour: string
    edges:
      receiver: {to: Process, count: 0..1}
      leaves: {to: OutputPin, count: 0..1}

  ExecutionPointer:
    doc: Marks the event that is occurring, while its transitions are tried.
    count: 0..1
    attributes:
      arguments: {type: record, doc: Those of the event that is occurring.}
      tested: {type: int, doc: How many transitions have been tested.}
      fires: {type: bool, doc: The last one tested holds and has not fired yet.}
      due: {type: float, doc: The time of the event that it will schedule.}
      passed: {type: record, doc: The arguments of that event.}
    edges:
      process: {to: Process, count: 1}
      event: {to: EventNode, count: 0..1}
      sends: {to: Event, incoming: 0..1, doc: Events that are at an output pin.}
