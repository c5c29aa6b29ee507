metamodel: metamodel.yaml
doc: Removes leaves by the dangling condition of the double pushout.
programs:
  build: list
  main: [build, repeat: Prune]
rules:
  Prune:
    semantics: dpo
    match: (:N)-[last:e]->(leaf:N)
    delete: [last, leaf]
