metamodel: metamodel.yaml
doc: Removes leaves while a counter, which no edge leads to, allows it.
programs:
  build: [list, Seed]
  main: [build, repeat: Prune]
rules:
  Seed:
    create: |
      (:Hub {budget: n})
  Prune:
    match: (:N)-[:e]->(leaf:N), (counter:Hub)
    where: counter.budget > 0
    unless: (leaf)-[:e]->()
    delete: [leaf]
    do: counter.budget -= 1;
