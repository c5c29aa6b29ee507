metamodel: metamodel.yaml
doc: Removes the nodes in a random order.
programs:
  build: scatter
  main: [build, repeat: Draw]
rules:
  Draw:
    match: (a:N)
    order: random
    delete: [a]
