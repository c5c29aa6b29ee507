metamodel: metamodel.yaml
doc: Takes the nodes in the order of a key that no index holds.
programs:
  build: scatter
  main: [build, repeat: Take]
rules:
  Take:
    match: (a:N)
    where: "!a.done"
    order: {min: a.x + a.y}
    do: a.done = true;
