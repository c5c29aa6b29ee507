name: devs
doc: |
  The discrete event system specification of B. P. Zeigler, in its Parallel and its Classic form.

  A model declares classes: atomic ones, which have a state and behave, and coupled ones, which join
  components. A run builds a tree of processors from the top class, a simulator for each atomic
  component and a coordinator for each coupled one, and those exchange messages.
rules:
  - ../rules/devs/checks.yaml
  - ../rules/devs/simulator.yaml
  - ../rules/devs/tables.yaml
  - ../rules/devs/readings.yaml
  - ../rules/devs/structure.yaml
export: devs
explore:
  rules: [../rules/devs/explore.yaml]
  program: main
  choices: []
  ignore: [Root.steps, Root.standstill, Root.transitions, Root.sent]
strict: true
view: {prepare: main, rules: [../rules/devs/views.yaml]}

time:
  clock: Root.time
  end: Root.final_time
  sample: Root.sample
  events: Root.transitions
  variables: [Simulator.state, TableSimulator.phase]
  readings: [Simulator.labels, Simulator.readings]

# `inputs` and `outputs` have a list for each port. `message` has one field, `value`.
code:
  TimeAdvance:
    scope: {state: read, parameters: read}
    arguments: {time: float}
    result: float
  NextTime:
    scope: {state: read, parameters: read}
    arguments: {time: float, reading_time: float}
    result: float
  Readings:
    scope: {state: read, parameters: read}
    result: list<float>
    draws: false
  Address:
    scope: {message: read}
    result: string
    draws: false
  OutputFunction:
    scope: {outputs: write, state: read, parameters: read}
    arguments: {time: float}
    draws: false
  InternalTransition:
    scope: {state: write, parameters: read}
    arguments: {time: float}
  ExternalTransition:
    scope: {state: write, parameters: read, inputs: read}
    arguments: {time: float, elapsed: float}
  Guard:
    scope: {state: read, parameters: read, message: read}
    arguments: {time: float}
    result: bool
    draws: false
  Effect:
    scope: {state: write, parameters: read, message: read}
    arguments: {time: float}

  # The code of a coupled class sees the parameters of that class.
  Count: {scope: {parameters: read}, result: int, draws: false}
  Index: {scope: {parameters: read}, arguments: {i: int}, result: int, draws: false}
  Settings: {scope: {parameters: read}, arguments: {i: int}, result: record, draws: false}
  Filter:
    scope: {parameters: read, message: read}
    arguments: &on_the_way {i: int, sender: int, receiver: int, time: float}
    result: bool
    draws: false
  Translation:
    scope: {parameters: read, message: read}
    arguments: *on_the_way
    result: record
    draws: false
  Selection:
    scope: {parameters: read}
    arguments: {imminent: list<string>, time: float}
    result: string
    draws: false

enums:
  Change: [none, disconnect, remove, add, connect]

types:
  Declared:
    abstract: true
    attributes:
      name: {type: string, from_id: true}
      doc: string

  # Classes

  Class:
    abstract: true
    extends: [Declared]
    attributes:
      parameters: {type: record, doc: Constants that each component may give values of its own.}
      functions: {type: functions, doc: Definitions that all code in the class can call.}
      no_inputs: {type: record, doc: An empty bag for each input port. A run works it out.}
      no_outputs: {type: record, doc: The same for the output ports.}
    edges:
      inputs: {to: Input, contains: true, incoming: 1}
      outputs: {to: Output, contains: true, incoming: 1}

  Terminal:
    doc: A port of a class.
    abstract: true
    extends: [Declared]
    short: type
    attributes:
      type: {type: type, doc: The type of the values that pass it.}

  Input: {extends: [Terminal]}

  Output:
    extends: [Terminal]
    attributes:
      address: {type: Address, doc: With it a value takes only the couplings that have the address which this gives.}

  Behaviour:
    doc: How long a state lasts, and what is sent when that time is up.
    abstract: true
    extends: [Declared]
    attributes:
      time_advance: {type: TimeAdvance, default: INF}
      next_time: {type: NextTime, doc: The time of the next internal event. It takes the place of `time_advance`.}
      output: OutputFunction

  Atomic:
    doc: It has either the transition functions or a table of phases.
    extends: [Class, Behaviour]
    attributes:
      state: {type: record, doc: The variables of each component and their first values.}
      initial: {type: InternalTransition, doc: Runs once when a component comes to be.}
      readings: {type: Readings, doc: Numbers that reports and samples show under the `labels` of a component.}
      internal: InternalTransition
      external: ExternalTransition
      confluent: {type: ExternalTransition, doc: If left out it is `internal` and then `external`.}
    edges:
      phases: {to: Phase, contains: true, incoming: 1, doc: A component starts in the first.}

  Phase:
    extends: [Behaviour]
    edges:
      timeout: {to: Timeout, contains: true, incoming: 1, doc: The first that holds is taken when the time is up.}
      on: {to: Reception, contains: true, incoming: 1, doc: The first that holds is taken for each value that arrives.}

  Row:
    abstract: true
    anonymous: true
    attributes:
      when: {type: Guard, default: "true"}
      action: Effect
    edges:
      to: {to: Phase, count: 0..1, doc: The phase to enter. Its time starts afresh.}

  Timeout:
    extends: [Row]
    short: to

  Reception:
    extends: [Row]
    edges:
      port: {to: Input, count: 1}

  Coupled:
    extends: [Class]
    attributes:
      choose: {type: Selection, doc: In Classic DEVS the name of the imminent component that goes first.}
    edges:
      components: {to: Component, contains: true, incoming: 1}
      couplings: {to: Coupling, contains: true, incoming: 1}
      select: {to: Component, unique: true, doc: In Classic DEVS the components from first to last.}

  Component:
    extends: [Declared]
    short: of
    attributes:
      path: {type: string, doc: What traces and reports call it in place of its name.}
      labels: {type: list<string>, doc: The names of the `readings` of its class.}
      given: {type: record, doc: Values for the parameters of its class as data. `parameters` comes after it.}
      count: {type: Count, doc: Makes it an array of this many members.}
      parameters: {type: Settings, doc: Values for those of its class. `i` is the index of the member.}
    edges:
      of: {to: Class, count: 1}

  Coupling:
    doc: An end without a component is a port of the class itself. An array without an index is all its members.
    anonymous: true
    attributes:
      name: {type: string, doc: By which `connect` and `disconnect` know it.}
      doc: string
      source: string
      source_index: Index
      source_port: {type: string, required: true}
      target: string
      target_index: Index
      target_port: string
      change: {type: Change, doc: What the values that arrive ask for in place of a target.}
      subject: {type: string, doc: The array or the coupling that they change.}
      count: {type: Count, doc: There are this many of it. `i` numbers them.}
      address: {type: string, doc: Only the values that their port gives this address pass.}
      when: {type: Filter, doc: Only values for which it holds pass.}
      translate: {type: Translation, doc: What arrives in place of `value`.}
    short: link
    spellings:
      from:
        example: m[i].out
        pattern: |
          (?: (?<source> [^\s.\[\]]+ ) (?: \[ (?<source_index> .+? ) \] )? \. )? (?<source_port> \S+ )
      to:
        example: m[i + 1].job
        pattern: |
          (?<change> add | remove | connect | disconnect ) \s+ (?<subject> \S+ )
          | (?: (?<target> [^\s.\[\]]+ ) (?: \[ (?<target_index> .+? ) \] )? \. )? (?<target_port> \S+ )
      link:
        example: source.out -> server.job
        pattern: |
          (?<from> .+? ) \s* -> \s* (?<to> .+? )

  # The processors of a run

  Root:
    doc: The root coordinator. It holds the clock.
    count: 1
    attributes:
      algorithm: {enum: [parallel, classic]}
      parameters: {type: Settings, doc: Values for those of the top class.}
      final_time: {type: float, default: .inf}
      sample: {type: float, doc: The time between the readings in the trace. At 0 there are none.}
      time: float
      steps: int
      standstill: {type: int, doc: How many steps in a row have left the clock where it was.}
      transitions: {type: int, doc: A confluent one counts as two.}
      sent: {type: int, doc: How many values have been output.}
      planted: {type: int, doc: How many processors have been planted.}
      grown: {type: int, doc: How many have grown.}
    edges:
      top: {to: Coupled, count: 0..1, doc: The class to simulate.}
      child: {to: Coordinator, count: 0..1, incoming: 0..1}
      growing: {to: Processor, count: 0..1, incoming: 0..1}

  Processor:
    abstract: true
    attributes:
      path: {type: string, alias: true, doc: "Its name in traces and reports, as in `line.m[3]`."}
      part: {type: string, doc: The name of its component.}
      index: {type: int, doc: Its index in an array and otherwise 0.}
      depth: int
      serial: {type: int, doc: Its place in the order in which processors came to be.}
      priority: {type: int, doc: In Classic DEVS the lowest goes first.}
      precedence: {type: list<int>, doc: The priorities of the levels that flattening has removed above it.}
      parameters: record
      labels: list<string>
      next: {type: float, default: .inf, doc: The time of the next internal event in it.}
    edges:
      of: {to: Class, count: 1}
      sockets: {to: Socket, contains: true, incoming: 1}

  Seed:
    doc: A processor that is not yet a simulator or a coordinator.
    extends: [Processor]

  Simulator:
    extends: [Processor]
    attributes:
      state: record
      last: {type: float, doc: The time of its last transition.}
      inputs: {type: record, doc: The bags that it has received in this step.}
      readings: list<float>
      sampled: {type: float, default: -1, doc: The time of its last readings in the trace.}
      received: {type: bool, doc: Something has arrived in this step.}
      restarts: {type: bool, default: true, doc: The next transition asks for a new time advance.}
      suspected: {type: float, default: -1, doc: The time at which it last took part in a long standstill.}
    edges:
      behaves: {to: Behaviour, count: 1, doc: Its class or its phase.}

  TableSimulator:
    extends: [Simulator]
    attributes:
      phase: string

  Coordinator:
    extends: [Processor]
    edges:
      children: {to: Processor, contains: true, incoming: 0..1}
      wires: {to: Wire, contains: true, incoming: 1}

  Socket:
    doc: A port of one processor.
    attributes:
      name: string
      type: type
      index: {type: int, doc: That of its processor.}
      address: Address
      keeps: {type: bool, doc: A value that arrives here has reached its goal.}
    edges:
      feeds: {to: Wire}

  Control:
    doc: Where a coordinator receives requests to change its structure.
    extends: [Socket]
    edges:
      serves: {to: Coupling, count: 1}

  Wire:
    doc: One coupling of one coordinator, for one `i`. It joins every socket that feeds it to every one that it reaches.
    attributes:
      i: int
      source: string
      source_index: {type: int, doc: -1 stands for every member.}
      source_port: string
      target: string
      target_index: int
      target_port: string
      address: string
      is_plain: {type: bool, doc: It passes every value on as it is.}
      depth: {type: int, doc: That of its coordinator.}
      parameters: {type: record, doc: Those of its coordinator.}
    edges:
      follows: {to: Coupling, count: 0..1}
      reaches: {to: Socket}

  LooseWire:
    doc: A wire whose ends have not been worked out yet.
    extends: [Wire]

  # The messages of the abstract simulator

  Collect:
    doc: (@, t). The time of a processor is up, so its output is wanted.
    edges:
      to: {to: Processor, count: 1}

  Message:
    doc: (y, t) on its way up, and (x, t) on its way down. It carries one value.
    attributes:
      content: record
      serial: {type: int, doc: Numbers the outputs. Copies share it.}
      address: {type: string, doc: It decides among the first couplings on its way.}
      route: {type: list<int>, doc: The couplings that have translated it.}
    edges:
      at: {to: Socket, count: 1}

  Trigger:
    doc: (*, t). A simulator is to make its transition.
    attributes:
      imminent: {type: bool, doc: It has had a Collect.}
    edges:
      to: {to: Simulator, count: 1}

  Done:
    doc: (done, t). A child of the coordinator has a new time of its next event.
    edges:
      to: {to: Coordinator, count: 1}
