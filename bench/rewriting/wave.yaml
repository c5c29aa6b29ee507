metamodel: metamodel.yaml
doc: A wave along a list, by rounds of `all`.
programs:
  build: [list, Seed]
  main: [build, {times: n - 1, do: {all: Spread}}]
rules:
  Seed:
    match: (a:N)
    do: a.y = 1;
  Spread:
    match: (a:N)-[:e]->(b:N)
    where: a.y > b.y
    do: b.y = a.y;
