metamodel: metamodel.yaml
doc: Passes a token twice round a ring, by a choice of two rules.
programs:
  build: [ring, Seed]
  main: [build, {times: 2 * n, do: {first: [PassOdd, PassEven]}}]
rules:
  Seed:
    match: (a:N)
    do: a.y = 1;
  PassOdd:
    match: (a:N)<-[:e]-(b:N)
    where: a.y > 0 && is_odd(a.y)
    do: b.y = a.y + 1; a.y = 0;
  PassEven:
    match: (a:N)<-[:e]-(b:N)
    where: a.y > 0 && is_even(a.y)
    do: b.y = a.y + 1; a.y = 0;
