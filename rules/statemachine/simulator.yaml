metamodel: statemachine
doc: |
  The meaning of a state machine.

  The edge `current` leads to the innermost active state. A transition moves it outwards, one state
  at a time, to the least common ancestor of source and target: the innermost container that holds
  both. There the action runs. Then `current` moves inwards to the target, and on through initial
  states. Eventless transitions follow until none is enabled, and only then is the next input taken.

params:
  # After this many transitions without an input, the machine is taken never to come to rest.
  step_limit: 100000

programs:
  main:
    - try: [Start, repeat: EnterInitial, come_to_rest]
    - repeat: [checkpoint, TakeInput, first: [transition, Discard], come_to_rest]

  come_to_rest: [repeat: transition, Rest]

  # Fails if none is enabled.
  transition:
    - AskInnermost
    - choose
    - first:
        - ActInternally
        - [repeat: Exit, Act, repeat: EnterTowardsTarget, repeat: EnterInitial]
    - Arrive

  choose:
    first: [Choose, [AskOuter, choose]]

rules:
  # Steps

  Start:
    doc: A machine that an earlier run saved has started already.
    match: (m:Machine)
    unless:
      match: (m)-[:current]->()
      injective: false
    create: (m)-[:current]->(m), (:Step)

  TakeInput:
    doc: A machine that is in one of its own final states takes no more.
    match: (m:Machine), (clock:Clock)
    where: clock.time < m.inputs.len() && clock.time + 1 <= clock.final_time
    unless: |
      (m)-[:current]->(:State {final: true})<-[:states]-(m)
    create: (step:Step)
    do: |
      step.event = m.inputs[to_int(clock.time)];
      clock.time += 1;
      trace(m, "input", step.event);

  Discard:
    match: (m:Machine), (step:Step)
    do: |
      trace(m, "discarded", step.event);
      step.event = "";

  Rest:
    match: (m:Machine)-[:current]->(state:State), (step:Step)
    delete: [step]
    do: |
      m["in"] = id(state);
      trace(m, "variable", m.variables);

  # Transitions

  AskInnermost:
    doc: The active states are asked for a transition from the inside out, so inner ones come first.
    match: (:Machine)-[:current]->(state:State), (step:Step)
    create: (step)-[:source]->(state)

  AskOuter:
    match: (step:Step)-[asked:source]->(:State)<-[:states]-(outer:State)
    delete: [asked]
    create: (step)-[:source]->(outer)

  Choose:
    doc: |
      Take the first transition whose event is that of the step and whose guard holds. An eventless
      one also waits until its source, if that holds final states, is in one of them.
    match: (m:Machine), (step:Step)-[:source]->(source)-[t:transitions]->(target)
    injective: [[source, target]]
    where: t.event == step.event && run(t.guard, m.variables)
    unless:
      match: |
        (source)-[:states]->(:State {final: true})
      injective: false
      where: t.event == ""
      unless:
        match: |
          (m)-[:current]->(:State {final: true})<-[:states]-(source)
        injective: false
    order: {min: position(t)}
    create: (step)-[:target]->(target)
    do: |
      if step.length >= step_limit {
          limit(
              t,
              `${id(m)} has not come to rest after ${step_limit} transitions`,
              "guard the cycle of eventless transitions, or raise the limit with `--set step_limit=N`"
          );
      }
      step.length += 1;
      step.chosen = position(t);
      step.event = "";

  ActInternally:
    match: |
      (m:Machine), (step:Step)-[:source]->(source)-[t:transitions {internal: true}]->(source)
    where: position(t) == step.chosen
    do: |
      trace(source, "internal", t.event);
      run(t.action, m.variables);

  Exit:
    doc: No state holds itself, so a transition to its own source leaves it and enters it again.
    match: |
      (m:Machine)-[current:current]->(state:State)<-[:states]-(outer)
      (source)<-[:source]-(:Step)-[:target]->(target)
    injective: false
    let:
      around_source: {list: around, match: "(around:State)-[:states+]->(source)", injective: false}
      around_target: {list: around, match: "(around:State)-[:states+]->(target)", injective: false}
    where: state !in around_source || state !in around_target
    delete: [current]
    create: (m)-[:current]->(outer)
    do: |
      trace(state, "exit", state.name);
      run(state.exit, m.variables);

  Act:
    match: (m:Machine), (step:Step)-[:source]->(source)-[t:transitions]->(target)
    injective: [[source, target]]
    where: position(t) == step.chosen
    do: |
      trace(source, "transition", t.event, id(target));
      run(t.action, m.variables);

  EnterTowardsTarget:
    match: |
      (m:Machine)-[current:current]->(outer)
      (:Step)-[:target]->()<-[:states*]-(state:State)
    injective: false
    where: outer in incoming(state, "states")
    delete: [current]
    create: (m)-[:current]->(state)
    do: &enter |
      trace(state, "enter", state.name);
      run(state.entry, m.variables);

  EnterInitial:
    match: (m:Machine)-[current:current]->(outer)-[:initial]->(state)
    injective: [[m, outer]]
    delete: [current]
    create: (m)-[:current]->(state)
    do: *enter

  Arrive:
    match: (source)<-[from:source]-(:Step)-[to:target]->(target)
    injective: [[source, target]]
    delete: [from, to]
