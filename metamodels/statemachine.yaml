name: statemachine
doc: |
  Hierarchical state machines with variables, guards and actions: Harel's statecharts without
  parallel regions and history.

  A model holds one machine and the sequence of events that it is given.
rules:
  - ../rules/statemachine/checks.yaml
  - ../rules/statemachine/simulator.yaml
  - ../rules/statemachine/views.yaml
strict: true
explore: {program: main, choices: []}

time:
  clock: Clock.time
  end: Clock.final_time
  events: [TakeInput]
  variables: [Machine.in, Machine.variables]

code:
  Guard: {scope: {variables: read}, result: bool, draws: false}
  Action: {scope: {variables: write}}

view:
  graph: {rankdir: LR, nodesep: 0.35, ranksep: 0.3}

types:
  Container:
    doc: What can hold states. While it is active, so is exactly one of them.
    abstract: true
    attributes:
      name: {type: string, from_id: true}
    edges:
      states: {to: State, contains: true, incoming: 1}
      initial:
        to: State
        count: 0..1
        doc: The one of its states that is entered unless a transition names another.
        view: {label: "", inside: true, dot: {dir: both, arrowtail: dot}}

  Machine:
    extends: [Container]
    count: 1
    attributes:
      variables: {type: record, doc: What guards read and actions change.}
      inputs: {type: list<string>, doc: The events that it is given in turn.}
      in: {type: string, doc: For the report of a run. The id of the state in which it came to rest.}
    edges:
      current:
        to: Container
        count: 0..1
        doc: The innermost active state. All that contain it are active too.
        view: {hidden: true}
    view:
      cluster: true
      label: ${self.name}
      details: ${view_variables(self.variables)}
      dot: {color: "#868e96", fillcolor: white, fontsize: 12}

  State:
    extends: [Container]
    attributes:
      final: {type: bool, doc: It completes the state or the machine that holds it.}
      entry: Action
      exit: Action
    edges:
      transitions:
        to: State
        doc: Of those that are enabled, the first is taken.
        attributes:
          event: {type: string, doc: Without one the transition needs no input.}
          guard: {type: Guard, default: "true"}
          action: Action
          internal: {type: bool, doc: Only its action runs. No state is left or entered.}
        view:
          - label: ${view_transition(self)}
          - {when: self.internal, dot: {style: dashed}}
    view:
      - label: ${self.name}
        details: |
          ${view_action("entry / ", self.entry)}
          ${view_action("exit / ", self.exit)}
        dot: {shape: box, style: rounded, color: "#4a78a8", fillcolor: "#fffaf0"}
      - {when: self.states.len() > 0, dot: {fillcolor: "#eef4fa"}}
      - {when: self.final, dot: {peripheries: 2}}
      - {when: view_is_active(self), dot: {color: "#c0392b", penwidth: 2}}
      - when: incoming(self, "current").len() > 0
        dot: {fillcolor: "#fbe3e0"}

  # The state of a run

  Clock:
    count: 1
    attributes:
      time: {type: float, doc: How many inputs have been taken.}
      final_time: {type: float, default: .inf}
    view: {hidden: true}

  Step:
    doc: The reaction to one input, or to the start. It lasts until no transition is enabled.
    count: 0..1
    attributes:
      event: {type: string, doc: The input until it is used or discarded.}
      chosen: {type: int, doc: The position of the transition under way among those of its source.}
      length: {type: int, doc: How many transitions have been chosen.}
    edges:
      source: {to: State, count: 0..1}
      target: {to: State, count: 0..1}
    view: {hidden: true}
