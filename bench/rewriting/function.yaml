metamodel: metamodel.yaml
doc: Marks a list from its young end, by a function that looks at the neighbours.
functions: |
  fn is_ready(node) {
      for next in node.e { if !next.done { return false; } }
      !node.done
  }
programs:
  build: list
  main: [build, repeat: Finish]
rules:
  Finish:
    match: (a:N)
    where: is_ready(a)
    do: a.done = true;
