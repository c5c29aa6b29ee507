metamodel: metamodel.yaml
doc: The transitive closure of a path.
programs:
  build: list
  main: [build, repeat: Shortcut]
rules:
  Shortcut:
    match: (a:N)-[:e]->(:N)-[:e]->(c:N)
    unless: (a)-[:e]->(c)
    create: (a)-[:e]->(c)
