metamodel: metamodel.yaml
doc: Merges a list into one node, from its young end.
programs:
  build: list
  main: [build, repeat: Contract]
rules:
  Contract:
    match: (a:N)-[link:e]->(b:N)
    unless: (b)-[:e]->()
    delete: [link]
    merge: [a, b]
