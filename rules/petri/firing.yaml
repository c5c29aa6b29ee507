metamodel: petri
doc: |
  The firing rule. Parallel input arcs count as one with the sum of their weights, and so do
  parallel output arcs.

programs:
  main:
    doc: Many nets never reach a deadlock, so a run has a limit unless it is given another.
    max_steps: 100000
    do: {repeat: Fire}

rules:
  Fire:
    doc: Fire one of the enabled transitions. Each has the same chance.
    match: (t:Transition)
    unless:
      # An input place has too few tokens for one arc. This is the usual case, and needs no sum.
      - match: (t)-[arc:takes]->(p)
        where: p.tokens < arc.weight
      # An input place has too few tokens for parallel arcs together.
      - match: (t)-[:takes]->(p)
        let:
          taken: &taken {sum: arc.weight, match: "(t)-[arc:takes]->(p)", injective: false}
        where: p.tokens < taken
      # An inhibiting place has too many, counted before the firing.
      - match: (t)-[arc:inhibited_by]->(p)
        where: p.tokens >= arc.weight
      # An output place would be over its capacity after the firing.
      - match: (t)-[:gives]->(p)
        let:
          taken: *taken
          given: {sum: arc.weight, match: "(t)-[arc:gives]->(p)", injective: false}
        where: p.capacity < INF && p.tokens - taken + given > p.capacity
    order: random
    do: trace(t, "fire", t.label);
    each:
      - match: (t)-[arc:takes]->(p)
        do: p.tokens -= arc.weight;
      - match: (t)-[arc:gives]->(p)
        do: p.tokens += arc.weight;
