# `graphwright test` runs these cases. Each has a start model, perhaps something to run, and what to expect.
metamodel: metamodel.yaml

cases:
  a free worker starts a task:
    nodes:
      t: {is: Task}
      w: {is: Worker}
    run: Start  # a rule is applied once
    expect:
      # The whole graph afterwards. Its ids need not be those above.
      nodes:
        task: {is: Task, state: active}
        worker: {is: Worker, works_on: task}

  a task waits for an earlier one:
    nodes:
      early: {is: Task, state: active}
      late: {is: Task, after: early}
      busy: {is: Worker, works_on: early}
      free: {is: Worker}
    run: Start
    expect: {stop: failed, error: no match}

  two workers share the example's tasks:
    doc: The first worker does design, build and release, 2 + 4 + 1 days. The second writes the manual.
    model: model.yaml
    run: main
    expect:
      nodes:
        design: {is: Task, days: 0, state: done}
        build: {is: Task, days: 0, state: done, after: design}
        manual: {is: Task, days: 0, state: done, after: design}
        release: {is: Task, days: 0, state: done, after: [build, manual]}
        first: {is: Worker, worked: 7}
        second: {is: Worker, worked: 3}
      findings: []

  # Without `run`, the start model is only checked.
  tasks in a circle are reported:
    nodes:
      hen: {is: Task, after: egg}
      egg: {is: Task, after: hen}
    expect:
      findings:
        - {check: NoCircle, at: hen}
        - {check: NoCircle, at: egg}

  a long task gets a warning:
    model: model.yaml
    set: {longest: 3}
    expect:
      findings:
        - {check: NotTooLong, severity: warning, message: build takes 4 days}
