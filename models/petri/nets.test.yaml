metamodel: petri
cases:
  a firing moves the weights of its arcs:
    nodes:
      free: {is: Place, tokens: 1}
      busy: {is: Place}
      enter: &enter {is: Transition, takes: free, gives: [{to: busy, weight: 2}]}
    run: main
    expect:
      nodes:
        free: {is: Place}
        busy: {is: Place, tokens: 2}
        enter: *enter
      trace: [[0, enter, fire, enter]]

  parallel input arcs add up:
    nodes:
      p: {is: Place, tokens: 5}
      t: {is: Transition, takes: [p, {to: p, weight: 2}]}
    run: main
    expect: {steps: 1}

  parallel output arcs add up:
    nodes:
      p: {is: Place, capacity: 5}
      t: {is: Transition, gives: [p, p]}
    run: main
    expect: {steps: 2}

  a token that is given back must be there first:
    nodes:
      p: {is: Place}
      t: {is: Transition, takes: p, gives: p}
    run: Fire
    expect: {error: no match}

  capacity is judged after the firing:
    nodes:
      p: {is: Place, tokens: 1, capacity: 1}
      t: {is: Transition, takes: p, gives: p}
    run: Fire
    expect: {steps: 1}

  an inhibitor on an input place is judged before the firing:
    nodes:
      p: {is: Place, tokens: 2}
      t: {is: Transition, takes: p, inhibited_by: [{to: p, weight: 2}]}
    run: Fire
    expect: {error: no match}

  the buffer ends with the consumer at home:
    doc: Five pairs are made and delivered, ten items are fetched and consumed, and the consumer leaves.
    model: buffer.yaml
    run: main
    expect: {steps: 31, findings: []}

  readers and writers never reach a deadlock:
    model: readers-writers.yaml
    run: main
    expect: {stop: limit, error: has not ended, steps: 100000, findings: []}

  repairs round a capacity down and delete loose ends:
    nodes:
      p: {is: Place, capacity: 2.5}
      t: {is: Transition, gives: p}
      loose_place: {is: Place}
      loose_transition: {is: Transition}
    fix: true
    expect:
      nodes:
        p: {is: Place, capacity: 2}
        t: {is: Transition, gives: p}
