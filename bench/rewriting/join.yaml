metamodel: metamodel.yaml
doc: Joins each node to the one that has its key.
programs:
  build: scatter
  main: [build, repeat: Pair]
rules:
  Pair:
    match: |
      (a:N), (b:N {x: a.y})
    injective: false
    unless: {match: "(a)-[:e]->()", injective: false}
    create: (a)-[:e]->(b)
