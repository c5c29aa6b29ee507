metamodel: devs
doc: |
  What `explore` changes in the simulator. In Classic DEVS any imminent component may come next, whatever
  `select` and `choose` say. Parallel DEVS has no such choice.

programs:
  classic_step:
    - checkpoint
    - AdvanceClock
    - repeat: SelectAny
    - react

rules:
  SelectAny:
    match: (collect:Collect)-[:to]->(c:Coordinator)-[:children]->(child:Processor)
    where: child.next <= c.next
    order: random
    delete: [collect]
    create: (:Collect)-[:to]->(child)
