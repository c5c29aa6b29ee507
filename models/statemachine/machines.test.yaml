metamodel: statemachine
cases:
  the battery of the player lasts for two starts:
    doc: The third start leads to a final state, so the last of the thirteen inputs is not taken.
    model: player.yaml
    run: main
    expect:
      time: 12
      variables: {player.in: player.Flat, player.starts: 2, player.track: 0}
      findings: []

  an inner transition comes before an outer one:
    nodes:
      m:
        is: Machine
        inputs: [e]
        initial: Outer
        states:
          Outer:
            initial: A
            transitions: [{to: Other, event: e}]
            states: {A: {transitions: [{to: B, event: e}]}, B: {}}
          Other: {}
    run: main
    expect: {variables: {m.in: m.Outer.B}}

  states are left up to the least common ancestor and entered from there:
    nodes:
      m:
        is: Machine
        inputs: [e]
        initial: Top
        states:
          Top:
            initial: A
            states:
              A: {initial: A1, states: {A1: {transitions: [{to: B.B1, event: e}]}}}
              B: {initial: B0, states: {B0: {}, B1: {}}}
    run: main
    expect:
      kinds: [exit, transition, enter]
      trace:
        - [0, m.Top, enter, Top]
        - [0, m.Top.A, enter, A]
        - [0, m.Top.A.A1, enter, A1]
        - [1, m.Top.A.A1, exit, A1]
        - [1, m.Top.A, exit, A]
        - [1, m.Top.A.A1, transition, e, m.Top.B.B1]
        - [1, m.Top.B, enter, B]
        - [1, m.Top.B.B1, enter, B1]

  a self transition runs the exit and entry actions and an internal one does not:
    nodes:
      m:
        is: Machine
        variables: {log: ""}
        inputs: [again, stay]
        initial: A
        states:
          A:
            entry: log += "(";
            exit: log += ")";
            transitions:
              - {to: A, event: again, action: log += "a";}
              - {to: A, event: stay, action: log += "s";, internal: true}
    run: main
    expect: {variables: {m.log: ()a(s}}

  an eventless transition waits for a final state inside its source:
    nodes:
      m:
        is: Machine
        inputs: [early, finish]
        initial: Job
        states:
          Job:
            initial: Working
            transitions: Idle
            states: {Working: {transitions: [{to: Done, event: finish}]}, Done: {final: true}}
          Idle: {}
    run: main
    expect:
      kinds: [discarded, transition]
      trace:
        - [1, m, discarded, early]
        - [2, m.Job.Working, transition, finish, m.Job.Done]
        - [2, m.Job, transition, "", m.Idle]

  a cycle of eventless transitions is stopped:
    nodes:
      m: {is: Machine, initial: A, states: {A: {transitions: B}, B: {transitions: A}}}
    set: {step_limit: 100}
    run: main
    expect: {stop: limit, error: has not come to rest}

  the turnstile has no faults:
    model: turnstile.yaml
    expect: {findings: []}

  repairs make the first state initial and delete a shadowed transition:
    nodes:
      m: {is: Machine, states: {A: {transitions: [{to: B, event: e}, {to: A, event: e}]}, B: {}}}
    fix: true
    expect:
      nodes:
        m: {is: Machine, initial: A, states: {A: {transitions: [{to: B, event: e}]}, B: {}}}

  a machine with one transition and one input as a net:
    nodes:
      m: {is: Machine, inputs: [e], initial: A, states: {A: {transitions: [{to: B, event: e}]}, B: {}}}
    rules: [statemachine/to_petri]
    run: main
    expect:
      findings: []
      ignore: [Named.label]
      nodes:
        A: {is: Place, tokens: 1}
        B: {is: Place}
        ready: {is: Place, tokens: 1}
        e: {is: Place}
        none_read: {is: Place, tokens: 1}
        one_read: {is: Place}
        read: {is: Transition, takes: [none_read, ready], gives: [one_read, e]}
        move: {is: Transition, takes: [A, e], gives: [B, ready]}
        discard: {is: Transition, takes: e, gives: ready, inhibited_by: A}
