name: x
doc: |
  The X language, as a graph. A class holds its declarations, states, equations and statements as items,
  in the order written. Expressions and types stay X text.

  A model runs as the DEVS model that to_devs.yaml makes of it.
rules: [../rules/x/checks.yaml]
runs_as: ../rules/x/to_devs.yaml
strict: true

view:
  rules: [../rules/x/views.yaml]
  prepare: overview
  named:
    definition: definition_view
    connection: connection_view
    equation: equation_view
    state-machine: state_machine_view
    activity: activity_view

code:
  # X text, which keeps its place in the file. It is translated, and never run as it is.
  Source: {}
  # These work out an instance from the parameters of the instance around it.
  PartCount: {scope: {parameters: read}, result: int, draws: false}
  PartSettings: {scope: {parameters: read}, arguments: {__index: int}, result: record, draws: false}
  Wiring: {scope: {parameters: read}, result: "list<{connection: int, from: int, to: int}>", draws: false}

types:
  Item:
    abstract: true
    attributes:
      comment: {type: string, doc: The comments before it.}
      remark: {type: string, doc: The comment at the end of its first line.}

  Block:
    abstract: true
    extends: [Item]
    attributes:
      closing: {type: string, doc: The comments before its `end`.}
    edges:
      body: {to: Item, contains: true, incoming: 0..1}

  Labelled:
    abstract: true
    extends: [Item]
    attributes:
      name: {type: string, from_id: true}

  # Classes

  Class:
    doc: What a class is follows from what it holds. Its `kind` only restricts that.
    extends: [Block, Labelled]
    attributes:
      kind: {enum: [class, couple, discrete, continuous, agent, record, function, connector, enum]}
      partial: {type: bool, doc: It can be extended but has no instances.}
      within: {type: string, doc: The package of its file.}
      imported: {type: bool, doc: It is written in another file.}
      afterword: {type: string, doc: The comments that end its file.}
    edges:
      bases: {to: Class, doc: The classes of its Extends items.}
      uses:
        to: Class
        doc: The classes that its types and expressions name.
        attributes: {as: string}
      recipes: {to: Recipe, doc: Those of its parts. Instantiation makes them.}

  Import:
    extends: [Item]
    attributes:
      path: {type: string, required: true, doc: As in `Lib.Source` or `Lib.*`.}
      alias: string

  Typed:
    abstract: true
    extends: [Item]
    attributes:
      type: {type: Source, required: true}
    edges:
      of: {to: Class, count: 0..1, doc: The class that `type` names.}
      modifiers: {to: Modifier, contains: true, incoming: 1}

  Extends: {extends: [Typed]}

  Modifier:
    extends: [Labelled]
    attributes:
      value: {type: Source, required: true}

  Literal:
    doc: One value of an enum.
    extends: [Labelled]

  Declaration:
    abstract: true
    extends: [Typed, Labelled]
    attributes:
      size: {type: Source, doc: The dimensions of an array.}
      value: Source

  Parameter: {extends: [Declaration]}

  Value:
    extends: [Declaration]
    attributes:
      flow: {type: bool, doc: In a connector the connected values sum to zero.}

  Port:
    doc: A plain port with a direction is a signal, and one without is a connector.
    extends: [Declaration]
    attributes:
      carries: {enum: [plain, event, message]}
      direction: {enum: [none, input, output]}

  Part: {extends: [Declaration]}

  # Behaviour

  State:
    extends: [Block, Labelled]
    attributes:
      initial: bool

  Handler:
    doc: A `when`, in a state or among equations.
    extends: [Block]
    attributes:
      trigger: {enum: [condition, entry, timeover, receive]}
      ports: list<string>
      condition: Source
    edges:
      out: {to: Item, contains: true, incoming: 0..1}

  Plan: {extends: [Block, Labelled]}

  Connection:
    doc: An end without a part is a port of the class itself.
    extends: [Item]
    attributes:
      source: string
      source_index: Source
      source_port: {type: string, required: true}
      target: string
      target_index: Source
      target_port: {type: string, required: true}

  Equation:
    extends: [Item]
    attributes:
      left: {type: Source, required: true}
      right: {type: Source, required: true}

  Local: {extends: [Declaration]}

  Assignment:
    extends: [Item]
    attributes:
      target: {type: Source, required: true}
      value: {type: Source, required: true}

  Call:
    extends: [Item]
    attributes:
      value: {type: Source, required: true}

  Break: {extends: [Item]}
  Return: {extends: [Item]}

  Control:
    doc: It holds statements, equations or connections, as its `section` says.
    abstract: true
    extends: [Block]
    attributes:
      section: {enum: [action, equation, connection]}

  If:
    doc: Its body is branches.
    extends: [Control]

  Branch:
    extends: [Block]
    attributes:
      condition: {type: Source, doc: It is blank for `else`.}

  While:
    extends: [Control]
    attributes:
      condition: {type: Source, required: true}

  For:
    extends: [Control]
    attributes:
      variable: {type: string, required: true}
      range: {type: Source, required: true}

  # What instantiation makes

  Recipe:
    doc: How the instances of one part, or the top, get their number and their settings.
    attributes:
      count: PartCount
      settings: PartSettings
      blank: {type: record, doc: The record that `settings` fills in.}
    edges:
      of: {to: Class, count: 1}
      part: {to: Part, count: 0..1}

  Harness:
    doc: One item of the connection section of a class.
    attributes:
      wiring: {type: Wiring, doc: Its connections with their loops and arrays written out.}
    edges:
      of: {to: Class, count: 1}
      lays: {to: Connection}

  Instance:
    attributes:
      path: string
      name: string
      index: {type: int, doc: From 1 in an array and otherwise 0.}
      array: {type: string, doc: The path of its array if it is in one.}
      depth: int
      place: {type: list<int>, doc: It sorts instances depth first.}
      prefix: {type: string, doc: What the names of its DEVS ports start with.}
      settings: {type: record, doc: Its parameters and the start values that can be set.}
    edges:
      recipe: {to: Recipe, count: 1}
      children: {to: Instance}
      sockets: {to: Socket}
      tied: {to: Instance, doc: They belong in one system.}

  NewInstance:
    doc: An instance that has no ports and no parts yet.
    extends: [Instance]

  Socket:
    doc: A port of one instance.
    attributes:
      name: string
    edges:
      port: {to: Port, count: 1}
      feeds:
        to: Socket
        doc: A connection. Each end is seen from inside its instance or from outside.
        attributes: {from_inside: bool, to_inside: bool}

  Junction:
    doc: Signals or connectors that are joined, on one level.
    edges:
      ends: {to: Socket, attributes: {inside: bool}}

  System:
    doc: Instances whose equations are solved together.
    edges:
      members: {to: Instance}
