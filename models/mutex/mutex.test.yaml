metamodel: metamodel.yaml
cases:
  the token ends on a ring without requests:
    model: model.yaml
    set: {n: 3}
    run: main
    expect:
      nodes:
        first: {is: Process, next: second}
        second: {is: Process, next: third}
        third: {is: Process, next: first}
        resource: {is: Resource, token: first}

  a ring of a thousand:
    doc: It takes n - 2 steps to grow, one to mount, and four for each process to be served.
    model: model.yaml
    set: {n: 1000}
    run: main
    expect: {count: {Process: 1000, Resource: 1}, edges: 1001, steps: 4999}

  the process with the token takes the resource:
    nodes:
      p: {is: Process, request: r}
      q: {is: Process, request: r}
      r: {is: Resource, token: p}
    run: Take
    expect:
      nodes:
        p: {is: Process}
        q: {is: Process, request: r}
        r: {is: Resource, held_by: p}

  a process without the token waits:
    nodes:
      p: {is: Process}
      q: {is: Process, request: r}
      r: {is: Resource, token: p}
    run: Take
    expect: {stop: failed}
