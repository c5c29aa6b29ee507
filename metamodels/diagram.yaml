name: diagram
doc: |
  Block, state, class, parametric and activity diagrams. It has no rules: it is what the view of another
  formalism can turn a model into, and pictures of DEVS and X models are drawn through it.

view:
  graph: {rankdir: LR, nodesep: 0.3, ranksep: 0.12}
  stacked: true
  lanes: true

types:
  Figure:
    abstract: true
    attributes:
      name: {type: string, from_id: true}
      title: string
      details: string
      is_marked: {type: bool, doc: Something is going on here.}
    edges:
      arrows:
        to: Figure
        attributes:
          title: string
          details: string
          is_dashed: bool
          kind:
            enum: [arrow, signal, line, generalisation, composition, use]
            doc: A composition leaves the whole, and a generalisation the special class.
        view:
          - {label: "${self.title}", details: "${self.details}"}
          - {when: self.is_dashed, dot: {style: dashed}}
          - {when: self.kind == "signal", dot: {color: "#2563a8", penwidth: 1.8, arrowhead: empty}}
          - {when: self.kind == "line", dot: {dir: none}}
          - {when: self.kind == "generalisation", dot: {arrowhead: empty, arrowsize: 1.3}}
          - {when: self.kind == "composition", dot: {dir: both, arrowtail: diamond, arrowhead: vee, arrowsize: 0.9}}
          - {when: self.kind == "use", dot: {style: dashed, arrowhead: vee, color: "#8793a0"}}
    view:
      label: ${self.title}
      details: ${self.details}

  Box:
    extends: [Figure]
    attributes:
      key: {type: string, doc: What it is called within the box that holds it.}
      is_composite: {type: bool, doc: It has parts. They may be shown elsewhere.}
      is_multiple: {type: bool, doc: It stands for several of its kind.}
      is_open: {type: bool, doc: Its parts are shown.}
      depth: {type: int, doc: How many boxes are around it.}
    edges:
      holds: {to: Figure, contains: true}
    view:
      - dot: {style: rounded, color: "#a87a2a", fillcolor: "#fff6e0"}
      - {when: self.is_composite, dot: {color: "#4a78a8", fillcolor: "#eef4fa"}}
      - {when: self.is_composite && self.depth.is_even(), dot: {fillcolor: white}}
      - {when: self.is_open, cluster: true, dot: {margin: 12}}
      - {when: self.is_multiple, dot: {penwidth: 3}}
      - &marked {when: self.is_marked, dot: {color: "#c0392b", fillcolor: "#fbe3e0"}}

  Port:
    extends: [Figure]
    attributes: {is_input: bool, is_two_way: bool}
    view:
      - port: out
        dot: {fontsize: 9, height: 0.2, margin: "0.05,0.02", color: "#5b6670", fillcolor: "#dfe4e9"}
      - {when: self.is_input, port: in, dot: {fillcolor: white}}
      - {when: self.is_two_way, dot: {fillcolor: "#c9dcf1"}}
      - *marked

  Junction:
    doc: Each arrow that enters it goes on along each that leaves it.
    extends: [Figure]
    view: {dot: {shape: point, width: 0.07, height: 0.07, fillcolor: "#3d4752"}}

  Command:
    doc: What is done with the values that reach it.
    extends: [Figure]
    view:
      - dot: {shape: cds, fontsize: 10, height: 0.4, margin: "0.12,0.04", color: "#4f8a55", fillcolor: "#e6f3e4"}
      - *marked

  State:
    extends: [Figure]
    view:
      - dot: {shape: ellipse, margin: "0.02,0.02", color: "#a87a2a", fillcolor: "#fff6e0"}
      - *marked

  Start:
    doc: Its arrow points to the initial state.
    extends: [Figure]
    view: {dot: {shape: point, width: 0.12, height: 0.12, fillcolor: "#3d4752"}}

  Compartment:
    doc: A section of the figure that holds it. Its title is a heading.
    extends: [Figure]
    view: {compartment: true}

  # Class diagrams

  Classifier:
    extends: [Figure]
    attributes:
      is_foreign: {type: bool, doc: It is defined elsewhere.}
    edges:
      sections: {to: Compartment, contains: true}
    view:
      - dot: {color: "#a87a2a", fillcolor: "#fff6e0"}
      # One that stands alone fits a picture of any direction.
      - {when: '!incoming(self, "holds").is_empty()', graph: &downwards {rankdir: TB, ranksep: 0.14}}
      - {when: self.is_foreign, dot: {color: "#b5bcc4", fillcolor: white, fontcolor: "#6f7a85"}}

  # Parametric diagrams

  Constraint:
    doc: Its details are an equation.
    extends: [Figure]
    attributes:
      is_event: {type: bool, doc: It holds only at instants.}
    view:
      - dot: {style: rounded, fontsize: 12, color: "#a87a2a", fillcolor: "#fff6e0"}
      - {when: self.is_event, dot: {color: "#4f8a55", fillcolor: "#e6f3e4"}}

  Variable:
    extends: [Figure]
    attributes:
      is_given: {type: bool, doc: No constraint determines it.}
    view:
      - dot: {color: "#5b6670", fillcolor: "#dfe4e9"}
      - {when: self.is_given, dot: {fillcolor: white}}

  # Activity diagrams

  Action:
    doc: Its details are statements.
    extends: [Figure]
    attributes:
      kind: {enum: [work, send, wait, call, jump]}
    view:
      - graph: *downwards
        dot: {style: rounded, fontsize: 11.5, color: "#a87a2a", fillcolor: "#fff6e0"}
      - {when: self.kind == "send", dot: {style: solid, color: "#4f8a55", fillcolor: "#e6f3e4"}}
      - {when: self.kind == "wait", dot: {style: solid, color: "#4a78a8", fillcolor: "#dce9f7"}}
      - {when: self.kind == "call", dot: {peripheries: 2}}
      - {when: self.kind == "jump", dot: {color: "#5b6670", fillcolor: white}}

  Decision:
    extends: [Figure]
    view: {dot: {shape: diamond, width: 0.25, height: 0.25, color: "#a87a2a", fillcolor: "#fff6e0"}}

  Bar:
    doc: A fork or a join.
    extends: [Figure]
    view: {dot: {width: 1.2, height: 0.05, fixedsize: true, fillcolor: "#3d4752"}}

  End:
    extends: [Figure]
    view: {dot: {shape: doublecircle, width: 0.1, height: 0.1, fixedsize: true, fillcolor: "#3d4752"}}
