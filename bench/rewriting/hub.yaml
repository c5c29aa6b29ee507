metamodel: metamodel.yaml
doc: Visits each neighbour of a hub, and charges the hub for it.
programs:
  build: star
  main: [build, repeat: Visit]
rules:
  Visit:
    match: (h:Hub)-[:spoke]->(a:N)
    where: "!a.done && h.budget > 0"
    do: a.done = true; h.budget -= 1;
