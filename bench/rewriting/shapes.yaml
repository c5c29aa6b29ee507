metamodel: metamodel.yaml
doc: Builds graphs of about `n` nodes. `x` numbers them from 0, in the order of their creation.
params: {n: 10}
functions: |
  fn side(n) { to_int(sqrt(to_float(n))) }

programs:
  # Each edge leads to a younger node.
  list: [last = First, {times: n - 1, do: last = Append(last)}]
  # Each edge leads to an older node.
  reversed_list: [last = First, {times: n - 1, do: last = Prepend(last)}]
  ring:
    - first = First
    - last = Append(first)
    - {times: n - 2, do: last = Append(last)}
    - Join(last, first)
  binary_tree: [First, {times: "to_int(round(log(n + 1, 2))) - 1", do: {all: Branch}}]
  grid:
    - start = First
    - last = Append(start)
    - {times: side(n) - 2, do: last = Append(last)}
    - times: side(n) - 1
      do:
        - above, last, start = StartRow(start)
        - times: side(n) - 1
          do: above, last = AddCell(above, last)
  scatter: [Scatter]
  star: [Scatter, Gather]

rules:
  First:
    create: (made:N)
    returns: made
  Append:
    params: {last: N}
    create: |
      (last)-[:e]->(made:N {x: last.x + 1})
    returns: made
  Prepend:
    params: {last: N}
    create: |
      (last)<-[:e]-(made:N {x: last.x + 1})
    returns: made
  Join:
    params: {from: N, to: N}
    create: (from)-[:e]->(to)
  Branch:
    match: (a:N)
    unless: (a)-[:e]->()
    create: |
      (:N {x: 2 * a.x + 1})<-[:e]-(a)-[:e]->(:N {x: 2 * a.x + 2})
  AddCell:
    params: {above: N, left: N}
    match: (above)-[:e]->(next:N)
    create: |
      (next)-[:f]->(made:N {x: left.x + 1})<-[:e]-(left)
    returns: [next, made]
  StartRow:
    params: {above: N}
    create: |
      (above)-[:f]->(made:N {x: above.x + side(n)})
    returns: [above, made, made]
  Scatter:
    each:
      let: {i: {in: "range(0, n, 1)"}}
      create: |
        (:N {x: i, y: i * 7919 % n})
  Gather:
    create: |
      (h:Hub {budget: n})
    each:
      match: (a:N)
      create: (h)-[:spoke]->(a)
