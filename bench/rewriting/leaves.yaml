metamodel: metamodel.yaml
doc: Removes leaves from a list, from its young end.
programs:
  main: [build, repeat: Prune]
  build: list
rules:
  Prune:
    match: (:N)-[:e]->(leaf:N)
    unless: (leaf)-[:e]->()
    delete: [leaf]
