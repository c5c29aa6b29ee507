metamodel: metamodel.yaml
doc: Sums a tree from its leaves up, with an aggregate.
programs:
  build: binary_tree
  main: [build, repeat: Sum]
rules:
  Sum:
    match: (a:N)
    let:
      below: {sum: b.y, match: "(a)-[:e]->(b)"}
    where: "!a.done"
    unless: {match: "(a)-[:e]->(b)", where: "!b.done"}
    do: a.y = below + 1; a.done = true;
