name: devs-deg
doc: |
  DEVS in which an event graph can be a component.

  A wrapper is an atomic class that behaves as a process class does. Its intakes turn the values
  that arrive into events, and its outlets turn the events that are sent into values.
extends: [deg.yaml, devs.yaml]
rules: [../rules/devs-deg/checks.yaml, ../rules/devs-deg/simulator.yaml]
export: devs-deg
explore:
  rules: [../rules/devs-deg/explore.yaml]
  program: main
  choices: [FindDueEvent]
  ignore: [Root.steps, Root.standstill, Root.transitions, Root.sent]
view: {prepare: with_wrappers, rules: [../rules/devs/views.yaml, ../rules/devs-deg/views.yaml]}

time:
  clock: Root.time
  end: Root.final_time
  sample: Root.sample
  events: Root.transitions
  variables: [Simulator.state, TableSimulator.phase, Process.variables]
  readings: [Simulator.labels, Simulator.readings]

# `parameters` and `variables` are those of the process. `message` has one field, `value`.
code:
  IntakeCondition:
    scope: &arriving {parameters: read, message: read}
    arguments: {time: float}
    result: bool
    draws: false
  IntakeArguments:
    scope: *arriving
    arguments: {time: float}
    result: record
    draws: false
  OutletValue:
    scope: {variables: read, parameters: read, arguments: read}
    arguments: {time: float}
    result: record
    draws: false

types:
  Wrapper:
    doc: Each of its components has a process of its own. Its parameters become parameters of that process.
    extends: [Atomic]
    edges:
      wraps: {to: ProcessClass, count: 1}
      intakes: {to: Intake, contains: true, incoming: 1}
      outlets: {to: Outlet, contains: true, incoming: 1}

  Intake:
    doc: Each value that arrives at an input port of the wrapper schedules an event, for the present time.
    anonymous: true
    attributes:
      when: {type: IntakeCondition, default: "true"}
      arguments: IntakeArguments
      priority: {type: int, doc: Of events at one time the highest priority occurs first.}
    edges:
      port: {to: Input, count: 1}
      schedules: {to: EventNode, count: 1}

  Outlet:
    doc: Each event that the process sends through a port becomes a value at an output port of the wrapper.
    anonymous: true
    attributes:
      value: {type: OutletValue, doc: If left out it is the zero of the port's type.}
    edges:
      from: {to: OutputPort, count: 1}
      only: {to: EventType, count: 0..1, doc: It takes only events of this type or of one that extends it.}
      port: {to: Output, count: 1}

  # The state of a run

  Host:
    doc: The simulator of a wrapper. Its state is its own copy of the shared variables.
    extends: [Simulator]
    edges:
      hosts: {to: Process, count: 1, incoming: 0..1}
      holds: {to: Departure, incoming: 0..1, doc: Values whose time has not come.}
      releases: {to: Departure, incoming: 0..1, doc: The output of this step.}

  Departure:
    doc: A value that the process has sent, on its way to an output port.
    attributes:
      time: float
      priority: int
      port: string
      content: record

  Turn:
    doc: The process of a host is to run in this step.
    attributes:
      serial: {type: int, doc: That of the host.}
    edges:
      host: {to: Host, count: 1}
