metamodel: petri
doc: What makes a net well formed. Each check describes a fault, so a good model has no match.

checks:
  # Places

  TokensAreNotNegative:
    match: (p:Place)
    where: p.tokens < 0
    message: ${id(p)} holds ${p.tokens} tokens
    hint: a place holds no tokens or more

  CapacityIsWhole:
    match: (p:Place)
    where: p.capacity != floor(p.capacity)
    message: the capacity of ${id(p)} is ${p.capacity}
    hint: give a whole number, or leave it out for no limit
    repair: {do: p.capacity = floor(p.capacity);}

  TokensFitCapacity:
    match: (p:Place)
    where: p.tokens > p.capacity
    message: ${id(p)} holds more tokens than its capacity
    hint: lower its `tokens` or raise its `capacity`

  # Arcs

  InputWeightIsPositive:
    match: (t:Transition)-[arc:takes]->(p:Place)
    where: arc.weight < 1
    at: arc
    message: ${id(t)} takes ${arc.weight} tokens from ${id(p)}
    hint: a weight is 1 or more

  OutputWeightIsPositive:
    match: (t:Transition)-[arc:gives]->(p:Place)
    where: arc.weight < 1
    at: arc
    message: ${id(t)} gives ${arc.weight} tokens to ${id(p)}
    hint: a weight is 1 or more

  InhibitorWeightIsPositive:
    match: (t:Transition)-[arc:inhibited_by]->(p:Place)
    where: arc.weight < 1
    at: arc
    message: ${id(t)} is inhibited by ${arc.weight} tokens in ${id(p)}, so by every marking
    hint: the weight 1 asks for an empty place

  # Transitions that no marking enables

  InhibitorAllowsInput:
    match: (t:Transition)-[arc:inhibited_by]->(p:Place)
    let:
      taken: {sum: input.weight, match: "(t)-[input:takes]->(p)"}
    where: taken > 0 && taken >= arc.weight
    at: arc
    severity: warning
    message: ${id(t)} never fires, since the tokens that it takes from ${id(p)} inhibit it
    hint: give the inhibitor arc a weight above ${taken}

  ArcsFitCapacity:
    match: (t:Transition)-[:takes|gives]->(p:Place)
    let:
      taken: {sum: arc.weight, match: "(t)-[arc:takes]->(p)"}
      given: {sum: arc.weight, match: "(t)-[arc:gives]->(p)"}
    where: max(taken, given) > p.capacity
    severity: warning
    message: ${id(t)} never fires, since ${id(p)} would have to hold ${max(taken, given)} tokens
    hint: raise the `capacity` of ${id(p)}

  # Loose ends

  TransitionHasArcs:
    match: (t:Transition)
    unless: (t)-->(:Place)
    severity: warning
    message: ${id(t)} has no arcs, so it can always fire and changes nothing
    hint: give it `takes` or `gives`
    repair: {delete: [t]}

  PlaceHasArcs:
    match: (p:Place)
    unless: (:Transition)-->(p)
    severity: warning
    message: no arc touches ${id(p)}
    hint: name it in the `takes`, `gives` or `inhibited_by` of a transition
    repair: {delete: [p]}
