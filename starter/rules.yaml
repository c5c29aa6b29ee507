# Rules change a model, checks find mistakes in it, and programs say when each rule applies.
metamodel: metamodel.yaml

# Constants for the code below. Try `graphwright check model.yaml --set longest=2`.
params: {longest: 10}

# A rule looks for its `match` in the model, and changes what it finds.
# In a pattern, (t:Task) is a node and -[:after]-> is an edge.
rules:
  Start:
    doc: A free worker starts a task that no longer has to wait.
    match: (w:Worker), (t:Task)
    where: t.state == "waiting"
    # The rule does not apply if any of these is found too.
    unless:
      - (w)-[:works_on]->(:Task)
      - match: (t)-[:after]->(earlier:Task)
        where: earlier.state != "done"
    # Of all matches, take the longest task. Ties go to what comes first in the model's file.
    order: {min: [-t.days, rank(t), rank(w)]}
    create: (w)-[:works_on]->(t)
    do: t.state = "active";

  Work:
    doc: A day passes, on which every busy worker works.
    # The opposite of `unless`: the rule applies only if somebody is busy.
    require: (:Worker)-[:works_on]->(:Task)
    # `each` applies at all its matches, in the same step.
    each:
      match: (w:Worker)-[:works_on]->(t:Task)
      where: t.days > 0
      do: |
        t.days -= 1;
        w.worked += 1;

  Finish:
    doc: A task with no work left is done, and its worker is free again.
    match: (:Worker)-[job:works_on]->(t:Task)
    where: t.days <= 0
    delete: [job]
    do: t.state = "done";

# Each match of a check is a finding of `graphwright check`.
checks:
  NoCircle:
    match: (t:Task)-[:after+]->(t)  # `+` is a path of one or more edges
    message: ${id(t)} can never start, as it comes after itself
    hint: remove one of the `after` edges in the circle

  NotTooLong:
    match: (t:Task)
    where: t.days > longest
    severity: warning
    message: ${id(t)} takes ${t.days} days, which is more than ${longest}
    hint: split it into smaller tasks

# A list is a sequence, which fails if one of its steps does. A rule fails if it has no match.
programs:
  # `graphwright run` runs `main`. `repeat` goes on until its step fails, and then undoes that last try.
  main: {repeat: day}

  # Try `graphwright run model.yaml --program day`.
  day:
    - repeat: Start
    - Work
    - repeat: Finish
