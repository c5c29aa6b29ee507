metamodel: metamodel.yaml
doc: A topological order of a grid, against the order of its creation.
programs:
  build: grid
  main: [build, repeat: Finish]
rules:
  Finish:
    match: |
      (a:N {done: false})
    unless: |
      (a)-[:e|f]->(:N {done: false})
    do: a.done = true;
