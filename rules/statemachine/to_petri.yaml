metamodel: statemachine
target: petri
doc: |
  Translates a flat machine without code, together with its inputs, into a net that fires the
  same transitions in the same order.

  One token stands in the place of the active state. A second moves along a line of places that
  count the inputs read. A third is in `ready` while the machine waits, and in the place of an
  event from the reading of that input until it is used or discarded.

links:
  place: {from: State, to: Place}
  ready: {from: Machine, to: Place}
  events: {from: Machine, to: Place}
  last_read: {from: Machine, to: Place}

functions: |
  fn event_label(event) { `${event}?` }

checks:
  MachineIsFlat:
    match: (state:State)
    require: (state)-[:states]->()
    message: ${id(state)} holds states, and only a flat machine can become a net
    hint: move its states up, and give each a copy of its transitions

  TransitionHasNoGuard:
    match: (state:State)-[t:transitions]->()
    injective: false
    where: |
      `${t.guard}` != "true"
    at: t
    message: a transition of ${id(state)} has a guard, and a net has no variables
    hint: use a state for each case that the guard tells apart

  EventHasOneTransition:
    match: (state:State)-[t:transitions]->()
    injective: false
    require:
      match: (state)-[earlier:transitions]->()
      injective: false
      where: earlier.event == t.event && position(earlier) < position(t)
    at: t
    message: ${id(state)} has two transitions for one event, and a net does not prefer the first
    hint: keep one of them

  TransitionHasNoAction:
    match: (state:State)-[t:transitions]->()
    injective: false
    where: "!is_blank(t.action)"
    at: t
    message: a transition of ${id(state)} has an action, and a net runs no code
    hint: leave it out; without guards it does not affect which transitions are taken

  StateHasNoAction:
    match: (state:State)
    where: "!is_blank(state.entry) || !is_blank(state.exit)"
    message: ${id(state)} has an entry or exit action, and a net runs no code
    hint: leave it out; without guards it does not affect which transitions are taken

programs:
  main:
    - all: AddPlace
    - AddControl
    - MarkActive
    - repeat: AddEvent
    - all: AddTransition
    - repeat: [try: AddUnknownEvent, AddInput]
    - all: AddDiscard

rules:
  AddPlace:
    match: (state:State)
    order: {min: rank(state)}
    create: |
      (state)-[:place]->(:Place {label: state.name})

  AddControl:
    match: (m:Machine), (clock:Clock)
    create: |
      (m)-[:ready]->(:Place {label: "ready"})
      (m)-[:last_read]->(:Place {label: `${to_int(clock.time)} read`, tokens: 1})

  MarkActive:
    doc: That is the initial state, unless a run saved the machine in another.
    match: (ready)<-[:ready]-(m:Machine)-[:states]->(state)-[:place]->(p)
    where: m.current.contains(state) || m.current.is_empty() && m.initial.contains(state)
    do: p.tokens = 1;
    each:
      # The machine waits for an input in a state that is not final and has no eventless transition.
      where: "!state.final"
      unless: &eventless
        match: |
          (state)-[:transitions {event: ""}]->()
        injective: false
      do: ready.tokens = 1;

  AddEvent:
    match: (m:Machine), (:State)-[t:transitions]->()
    injective: false
    where: t.event != ""
    unless: |
      (m)-[:events]->(:Place {label: event_label(t.event)})
    create: |
      (m)-[:events]->(:Place {label: event_label(t.event)})

  AddTransition:
    match: |
      (from)<-[:place]-(source:State)-[t:transitions]->(state:State)-[:place]->(to)
      (m:Machine)-[:ready]->(ready)
    injective: false
    order: {min: [rank(source), position(t)]}
    create: (from)<-[:takes]-(fire:Transition)-[:gives]->(to)
    do: |
      fire.label = `${source.name} to ${state.name}`;
      if t.event != "" { fire.label += ` on ${t.event}`; }
    each:
      - match: |
          (m)-[:events]->(event:Place {label: event_label(t.event)})
        where: t.event != ""
        create: (fire)-[:takes]->(event)
      - where: "!state.final"
        unless: *eventless
        create: (fire)-[:gives]->(ready)

  AddUnknownEvent:
    doc: No transition has the event of the next input.
    match: (m:Machine), (clock:Clock)
    where: clock.time < m.inputs.len() && clock.time + 1 <= clock.final_time
    unless: |
      (m)-[:events]->(:Place {label: event_label(m.inputs[to_int(clock.time)])})
    create: |
      (m)-[:events]->(:Place {label: event_label(m.inputs[to_int(clock.time)])})

  AddInput:
    match: |
      (ready)<-[:ready]-(m:Machine)-[last:last_read]->(before), (clock:Clock)
      (m)-[:events]->(event:Place)
    where: |
      clock.time < m.inputs.len() && clock.time + 1 <= clock.final_time
        && event.label == event_label(m.inputs[to_int(clock.time)])
    delete: [last]
    create: |
      (before)<-[:takes]-(read:Transition)-[:gives]->(after:Place)<-[:last_read]-(m)
      (ready)<-[:takes]-(read)-[:gives]->(event)
    do: |
      clock.time += 1;
      read.label = `read ${to_int(clock.time)}`;
      after.label = `${to_int(clock.time)} read`;

  AddDiscard:
    doc: An event is discarded unless the active state has a transition for it.
    match: (ready)<-[:ready]-(:Machine)-[:events]->(event)
    order: {min: rank(event)}
    create: |
      (event)<-[:takes]-(discard:Transition {label: `discard ${event.label}`})-[:gives]->(ready)
    each:
      match: (p)<-[:place]-(:State)-[t:transitions]->()
      injective: false
      where: t.event != "" && event_label(t.event) == event.label
      create: (discard)-[:inhibited_by]->(p)
