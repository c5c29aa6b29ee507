metamodel: metamodel.yaml
doc: Removes leaves, and takes each removal back once.
programs:
  build: list
  main: [build, repeat: [if: Prune, Prune]]
rules:
  Prune:
    match: (:N)-[:e]->(leaf:N)
    unless: (leaf)-[:e]->()
    delete: [leaf]
