metamodel: metamodel.yaml
doc: Gives neighbours in a grid different colours, starting from the last corner.
programs:
  build: [grid, Seed]
  main: [build, repeat: Colour]
rules:
  Seed:
    match: (a:N)
    where: a.x + 1 == side(n) * side(n)
    do: a.colour = 1;
  Colour:
    match: |
      (a:N)<-[:e|f]-(b:N {colour: 0})
    where: a.colour != 0
    do: b.colour = 3 - a.colour;
