name: petri
doc: |
  Place/transition nets with arc weights, place capacities and inhibitor arcs.

  Every arc is written on its transition. The `tokens` of the places are the marking.
rules: [../rules/petri/checks.yaml, ../rules/petri/firing.yaml, ../rules/petri/views.yaml]
strict: true

# Springs place the nodes, because ranks would follow `takes` against the flow of the tokens.
view:
  graph: {layout: neato, overlap: "false", sep: "+12"}
  node: {color: black, fontsize: 11}
  edge: {color: black, fontcolor: black, fontsize: 11, len: 1.2}

types:
  Named:
    abstract: true
    attributes:
      label: {type: string, from_id: true}

  Place:
    extends: [Named]
    attributes:
      tokens: {type: int, default: 0}
      capacity: {type: float, default: .inf, doc: The most tokens that it may hold. A whole number.}
    view:
      - label: ${view_tokens(self.tokens)}
        dot: {shape: circle, fixedsize: "true", width: 0.5, fillcolor: white, xlabel: "${self.label}"}
      - when: self.capacity < INF
        dot: {xlabel: "${self.label} ≤ ${view_capacity(self.capacity)}"}

  Transition:
    extends: [Named]
    edges:
      takes:
        to: Place
        doc: An input arc. A firing needs and removes `weight` tokens.
        attributes: &weighted
          weight: {type: int, default: 1}
        view: {label: "${view_weight(self.weight)}", dot: {dir: back}}
      gives:
        to: Place
        doc: An output arc. A firing adds `weight` tokens.
        attributes: *weighted
        view: {label: "${view_weight(self.weight)}"}
      inhibited_by:
        to: Place
        doc: An inhibitor arc. There is no firing while the place holds `weight` tokens or more.
        attributes: *weighted
        view: {label: "${view_weight(self.weight)}", dot: {dir: back, arrowtail: odot, arrowsize: 1}}
    view:
      label: ${self.label}
      dot: {shape: box, height: 0.3, fillcolor: "#dee2e6", fontsize: 10}
