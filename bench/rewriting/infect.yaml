metamodel: metamodel.yaml
doc: Spreads a type along a list, against the order of its creation.
programs:
  build: [list, Seed]
  main: [build, repeat: Infect]
rules:
  Seed:
    match: (a:N)
    where: a.x == n - 1
    retype: (a:Marked)
  Infect:
    match: (a:N)-[:e]->(:Marked)
    unless: (a:Marked)
    retype: (a:Marked)
