name: deg
doc: |
  Distributed event graphs, after J. de Lara, "Distributed Event Graphs: Formalizing
  Component-based Modelling and Simulation", ENTCS 127 (2005).

  Process classes and their event graphs are the specification level. Processes and their pins are
  the instance level. Both are in one model, joined by `instance_of`.
rules: [../rules/deg/checks.yaml, ../rules/deg/simulator.yaml, ../rules/deg/views.yaml]
export: deg
explore: {rules: [../rules/deg/explore.yaml], program: main, choices: [PromoteEvent, CancelEvent]}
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
  # The name of a process. It also sees the names of the process in which it runs, of the one that
  # created that, and of the one that that created last.
  ProcessName:
    scope: *reading
    arguments: {time: float, self: string, parent: string, child: string}
    result: string
    draws: false

view:
  graph: {rankdir: LR, nodesep: 0.25, ranksep: 0.15}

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
      extends: {to: EventType, count: 0..1, view: {label: "", dot: {arrowhead: empty, arrowsize: 1}}}
    view:
      - {label: "${self.name}", group: Event types, dot: {shape: cds, margin: "0.15,0.1", fillcolor: "#f1f3f5"}}
      # Ports name their types, so only a hierarchy adds anything.
      - when: self["extends"].is_empty() && incoming(self, "extends").is_empty()
        hidden: true

  ProcessClass:
    extends: [Named]
    attributes:
      variables: {type: record, doc: The private variables of each process and their first values.}
      parameters: {type: record, doc: Constants that each process may give values of its own.}
      numbered: {type: int, doc: How many of its processes have been created without a name.}
    edges:
      ports: {to: Port, contains: true, incoming: 1}
      behaviours: {to: EventGraph, contains: true, count: 1..*, incoming: 1}
    view:
      group: Classes
      cluster: true
      label: ${self.name}
      details: |
        ${view_fields(self.parameters, 4)}
        ${view_fields(self.variables, 4)}
      dot: {color: "#4a78a8", fillcolor: "#e8f0f9", fontsize: 12}

  Port:
    abstract: true
    extends: [Named]
    edges:
      types: {to: EventType, count: 1..*, unique: true, view: {hidden: true}}
    view:
      label: ${self.name}
      details: ${view_names(self.types)}
      dot: {color: "#4a78a8", fillcolor: "#c9dcf1", margin: "0.05,0.02"}

  InputPort:
    extends: [Port]
    view: {port: in}

  OutputPort:
    extends: [Port]
    attributes:
      broadcast: {type: bool, doc: An event takes every channel of the pin instead of one at random.}
    edges:
      cable:
        to: InputPort
        unique: true
        doc: Allows channels between the pins of the two ports.
        view:
          - {label: "", dot: {color: "#4a78a8", penwidth: 1.6}}
          # A cable back into its own class would cross the behaviours, so its port names it.
          - when: view_same_class(source(self), target(self))
            hidden: true
    view:
      - port: out
        details: |
          ${view_names(self.types)}
          ${view_around("cable → ", view_own_cables(self), "")}
      - when: self.broadcast
        label: ${self.name} (broadcast)

  EventGraph:
    doc: One behaviour of a class.
    extends: [Named]
    edges:
      events: {to: EventNode, contains: true, incoming: 1}
      changes: {to: Change, contains: true, incoming: 0..1}
    view: {cluster: true, label: "${self.name}", dot: {color: "#9db7d3", fontcolor: "#34597f", fontsize: 10}}

  Target:
    doc: What a transition leads to.
    abstract: true
    attributes:
      parameters: {type: record, doc: The arguments that it carries and their defaults.}

  EventNode:
    doc: What happens when an event of this name occurs or, if it is external, an event to send.
    extends: [Named, Target]
    attributes:
      initial: {type: bool, doc: It is scheduled when the behaviour becomes the current one.}
      external: {type: bool, doc: It leaves through a port and occurs in another process.}
      action: Action
      behaviour: {type: string, doc: For an event named INVOKE. The behaviour to switch to.}
    edges:
      transitions:
        to: Target
        attributes:
          condition: {type: Condition, default: "true"}
          delay: {type: Delay, default: "0"}
          arguments: Arguments
          priority: {type: int, doc: Of events at one time the highest priority occurs first.}
          ports: {type: list<string>, doc: The output ports through which an external event leaves.}
          cancels: {type: bool, doc: It removes the next such event instead of scheduling one.}
        view:
          - label: |
              ${view_around("[", view_code(self.condition, "true"), "]")}
              ${view_around("after ", view_code(self.delay, "0"), "")}
              ${view_around("with ", view_arguments(self.arguments), "")}
              ${view_priority(self.priority)}
              ${view_around("via ", join(self.ports, ", "), "")}
            dot: {weight: 8}
          - {when: self.cancels, dot: {style: dashed}}
    view:
      - label: ${self.name}${view_around("(", join(field_names(self.parameters), ", "), ")")}
        details: |
          ${view_around("to ", self.behaviour, "")}
          ${view_action(self.action)}
        dot: {shape: ellipse, margin: "0.03,0.02", height: 0.45, fillcolor: "#fffaf0"}
      # An ellipse around a long action would be mostly empty.
      - when: view_action(self.action).len() > 60
        dot: {shape: box, style: rounded, margin: "0.1,0.06"}
      - {when: self.initial, dot: {peripheries: 2}}
      - {when: self.external, dot: {shape: cds, margin: "0.16,0.13", color: "#4a78a8", fillcolor: "#c9dcf1"}}
      - when: incoming(self, "event").len() > 0
        dot: &occurring {color: "#c0392b", fillcolor: "#fbe3e0", penwidth: 2}

  Change:
    doc: A change to the processes or the channels. A transition that leads to it makes it at once.
    abstract: true
    extends: [Target]
    attributes:
      optional: {type: bool, doc: It is skipped if a process is missing or a name is taken.}
    view:
      - dot: {shape: hexagon, margin: "0.02,0.02", color: "#3f8654", fillcolor: "#e9f5ea"}
      - {when: self.optional, dot: {style: dashed}}
      - {when: 'incoming(self, "makes").len() > 0', dot: *occurring}

  Create:
    doc: Starts a process. The arguments of the change become parameters of the process.
    extends: [Change]
    attributes:
      name: {type: ProcessName, default: '""', doc: If it is empty the process gets a number.}
    edges:
      class: {to: ProcessClass, count: 1, view: {hidden: true}}
      channels:
        to: Connect
        contains: true
        incoming: 0..1
        doc: They are made once the process exists, and see the same arguments.
        view: {nest: false, label: "", dot: {color: "#3f8654"}}
    view:
      label: create ${view_names(outgoing(self, "class"))}
      details: ${view_around("named ", view_code(self.name, "\"\""), "")}

  End:
    doc: Removes a process with its pins, its channels and the events that are queued for it.
    extends: [Change]
    attributes:
      process: {type: ProcessName, default: self}
    view: {label: "end ${self.process}"}

  Rewire:
    abstract: true
    extends: [Change]
    attributes:
      sender: {type: ProcessName, default: self}
      receiver: {type: ProcessName, default: self}
    edges:
      from: {to: OutputPort, count: 1, view: {hidden: true}}
      to: {to: InputPort, count: 1, view: {hidden: true}}
    view:
      details: |
        ${self.sender}.${view_names(outgoing(self, "from"))} → ${self.receiver}.${view_names(outgoing(self, "to"))}

  Connect:
    doc: Adds a channel from the first pin of one port to the first pin of another, unless it exists.
    extends: [Rewire]
    view: {label: connect}

  Disconnect:
    doc: Removes every channel from a pin of one port to a pin of another.
    extends: [Rewire]
    view: {label: disconnect}

  # The instance level

  Process:
    attributes:
      name: {type: string, alias: true, doc: If left out it is the id.}
      parent: {type: string, doc: The name of the process that created it.}
      child: {type: string, doc: The name of the process that it created last.}
      variables: record
      parameters: record
      started: {type: bool, doc: Its initial event has been scheduled.}
    edges:
      instance_of: {to: ProcessClass, count: 1, view: {hidden: true}}
      current:
        to: EventGraph
        count: 0..1
        doc: If left out it is the first behaviour of the class.
        view: {hidden: true}
      pins: {to: Pin, contains: true, incoming: 1}
    view:
      - group: Processes
        label: |
          ${alias(self)} : ${view_names(outgoing(self, "instance_of"))}
        details: |
          ${view_around("«", view_behaviour(self), "»")}
          ${view_state(self)}
        dot: {style: rounded, color: "#3f8654", fillcolor: "#e9f5ea"}
      - {when: 'incoming(self, "process").len() > 0', dot: *occurring}

  Pin:
    abstract: true
    attributes:
      name: {type: string, alias: true, doc: If left out it is the id.}
    edges:
      instance_of: {to: Port, count: 1, view: {hidden: true}}
    view:
      - dot: {color: "#3f8654", fillcolor: "#c8e6cd", fontsize: 9}
      - when: self.name != ""
        label: ${view_names(outgoing(self, "instance_of"))}

  InputPin:
    extends: [Pin]
    view: {port: in}

  OutputPin:
    extends: [Pin]
    edges:
      channel: {to: InputPin, view: {label: "", dot: {color: "#3f8654", penwidth: 1.6}}}
    view: {port: out}

  # The state of a simulation

  GlobalTime:
    count: 1
    attributes:
      time: float
      final_time: {type: float, default: .inf}
      variables: {type: record, doc: The variables that all processes share.}
    view:
      group: Simulation
      label: time ${view_time(self.time)}
      details: |
        ends at ${view_time(self.final_time)}
        ${view_fields(self.variables, 1)}
      dot: {style: rounded, fillcolor: "#f1f3f5"}

  EventQueue:
    count: 0..1
    attributes:
      serial: {type: int, doc: How many events have been queued.}
      processes: {type: int, doc: How many processes have been started and not ended.}
      last_look: {type: float, default: -1, doc: The time at the last look for an endless chain of zero delays.}
      next_look: {type: int, doc: The next such look comes when `serial` has passed this.}
    edges:
      first: {to: Bottom, count: 1, incoming: 1}
      waiting: {to: Event, incoming: 0..1, doc: New events that are not in the queue yet.}
    view: {hidden: true}

  QueueEntry:
    doc: The queue is sorted by time, then by falling priority, then by serial number.
    abstract: true
    attributes:
      time: float
      priority: int
      serial: int
      queued: bool
    edges:
      next: {to: QueueEntry, count: 0..1, incoming: 0..1, view: {label: "", dot: {color: "#a87a1f"}}}
    view: {group: Simulation, dot: {color: "#a87a1f", fillcolor: "#fdf3d8"}}

  Bottom:
    doc: The sentinel before the first event.
    extends: [QueueEntry]
    view: {label: bottom, dot: &sentinel {fillcolor: "#a87a1f", fontcolor: white, fontsize: 9}}

  Top:
    doc: The sentinel after the last event.
    extends: [QueueEntry]
    view: {label: top, dot: *sentinel}

  Event:
    doc: One occurrence to come. A model may hold some from the start, as inputs from outside.
    extends: [QueueEntry]
    attributes:
      name: {type: string, required: true}
      arguments: record
      behaviour: string
    edges:
      receiver: {to: Process, count: 0..1, view: {hidden: true}}
      leaves: {to: OutputPin, count: 0..1, view: {hidden: true}}
    view:
      - label: ${self.name} ${self.behaviour}
        details: |
          at ${view_time(self.time)}
          ${view_around("for ", view_ids(self.receiver), "")}
          ${view_around("leaving ", view_ids(self.leaves), "")}
          ${view_fields(self.arguments, 1)}
          ${view_priority(self.priority)}
      - {when: "!self.queued", dot: {style: dashed}}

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
      process: {to: Process, count: 1, view: {hidden: true}}
      event: {to: EventNode, count: 0..1, view: {hidden: true}}
      sends: {to: Event, incoming: 0..1, doc: Events that are at an output pin., view: {hidden: true}}
      makes: {to: Change, doc: Changes that are still to be made., view: {hidden: true}}
    view:
      group: Simulation
      label: execution pointer
      details: |
        ${view_names(self.event)} in ${view_ids(outgoing(self, "process"))}
        ${view_fields(self.arguments, 1)}
        ${if self.tested == 0 { "" } else { `transition ${self.tested} ${if self.fires { "fires" } else { "is done" }}` }}
      dot: *occurring
