metamodel: statemachine
doc: |
  What makes a state machine well formed, beyond the multiplicities of its metamodel.
  Each check describes a fault, so a good model has no match.

checks:
  # The hierarchy

  MachineHasStates:
    match: (m:Machine)
    unless: (m)-[:states]->()
    message: ${id(m)} has no states
    hint: list them under its `states`

  InitialIsGiven:
    match: (outer:Container)-[listed:states]->(first:State)
    where: position(listed) == 0 && outer.initial.is_empty()
    message: ${id(outer)} holds states, but none is its initial one
    hint: |
      add `initial: ${first.name}`
    repair: {create: "(outer)-[:initial]->(first)"}

  InitialIsInside:
    match: (outer:Container)-[initial:initial]->(state:State)
    injective: false
    unless: (outer)-[:states]->(state)
    at: initial
    message: ${id(state)} is the initial state of ${id(outer)}, but not one of its `states`
    hint: to start deeper inside, give each state on the way an `initial` of its own

  FinalHoldsNoStates:
    match: |
      (state:State {final: true})
    require: (state)-[:states]->()
    message: ${id(state)} is final, but holds states
    hint: make one of the states inside it final instead

  # Transitions

  FinalIsNotLeft:
    match: |
      (state:State {final: true})-[t:transitions]->(target)
    injective: false
    at: t
    message: ${id(state)} is final, but has a transition to ${id(target)}
    hint: an eventless transition of the state around it is taken once this one is reached

  InternalStays:
    match: |
      (source:State)-[t:transitions {internal: true}]->(target)
    at: t
    message: an internal transition of ${id(source)} leads to ${id(target)}
    hint: an internal transition leaves no state, so its `to` is ${source.name}

  TransitionIsNotShadowed:
    match: (state:State)-[t:transitions]->(target)
    injective: false
    require:
      match: (state)-[earlier:transitions]->()
      injective: false
      where: |
        earlier.event == t.event && position(earlier) < position(t) && `${earlier.guard}` == "true"
    at: t
    severity: warning
    message: the transition from ${id(state)} to ${id(target)} is never taken
    hint: an earlier one has the same event and no guard
    repair: {delete: [t]}

  StateIsEntered:
    match: (state:State)
    unless:
      - ()-[:initial]->(state)
      - match: (source:State)-[:transitions]->(:State)<-[:states*]-(state)
        injective: false
        unless: (state)-[:states*]->(source)
    severity: warning
    message: ${id(state)} is never entered
    hint: it is not initial, and no transition from outside leads into it

  # Code

  GuardCompiles:
    match: (m:Machine), (:State)-[t:transitions]->()
    injective: false
    compiles: run(t.guard, m.variables)

  ActionCompiles:
    match: (m:Machine), (:State)-[t:transitions]->()
    injective: false
    compiles: run(t.action, m.variables)

  EntryCompiles:
    match: (m:Machine), (state:State)
    compiles: run(state.entry, m.variables)

  ExitCompiles:
    match: (m:Machine), (state:State)
    compiles: run(state.exit, m.variables)

  # Inputs and the state of a run

  InputsHaveNames:
    match: (m:Machine)
    where: m.inputs.contains("")
    message: input ${m.inputs.index_of("") + 1} of ${id(m)} is empty
    hint: each input is the name of an event

  ClockCountsInputs:
    match: (clock:Clock)
    where: clock.time < 0 || clock.time != floor(clock.time)
    message: the time is ${clock.time}, which is not a count of inputs
    hint: leave `time` out to begin with the first input

  CurrentIsInnermost:
    match: (:Machine)-[current:current]->(outer)
    injective: false
    require: (outer)-[:states]->()
    at: current
    message: the current state is ${id(outer)}, which holds states
    hint: name the innermost active state, or leave `current` out to start afresh

  StepIsOver:
    match: (step:Step)
    message: this machine was saved in the middle of a step, by a run that failed
    hint: run the model that it came from
