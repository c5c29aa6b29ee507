metamodel: metamodel.yaml
doc: Removes leaves that an expression recognises.
programs:
  build: list
  main: [build, repeat: Prune]
rules:
  Prune:
    match: (leaf:N)
    where: outgoing(leaf, "e").is_empty()
    delete: [leaf]
