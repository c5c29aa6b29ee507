name: diagram
doc: |
  Block diagrams and state diagrams. It has no rules: it is what the view of another formalism can
  turn a model into, and pictures of DEVS models are drawn through it.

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
        attributes: {title: string, details: string, is_dashed: bool}
        view:
          - {label: "${self.title}", details: "${self.details}"}
          - {when: self.is_dashed, dot: {style: dashed}}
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
    attributes: {is_input: bool}
    view:
      - port: out
        dot: {fontsize: 9, height: 0.2, margin: "0.05,0.02", color: "#5b6670", fillcolor: "#dfe4e9"}
      - {when: self.is_input, port: in, dot: {fillcolor: white}}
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
