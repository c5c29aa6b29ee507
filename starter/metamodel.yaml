# The metamodel says what a model may contain: types of nodes, their attributes and their edges.
# This one is about workers who do tasks. Change it into your own, a little at a time.
name: starter

# The files that give these types a meaning.
rules: [rules.yaml]

types:
  Task:
    attributes:
      days: {type: int, default: 1, doc: How many days of work are left.}
      state: {enum: [waiting, active, done]}  # without a default, it starts as the first value
    edges:
      # An edge is declared on the type that it leaves. `unique` allows no two between the same nodes.
      after: {to: Task, unique: true, doc: The tasks that must be done before this one can start.}
    # How `render` draws a task. Each entry whose `when` holds adds to those before it.
    view:
      - label: ${id(self)}
        details: "days left: ${self.days}"
        dot: {shape: box, fillcolor: white}
      - when: self.state == "active"
        dot: {fillcolor: gold}
      - when: self.state == "done"
        details: done
        dot: {fillcolor: palegreen}

  Worker:
    attributes:
      worked: {type: int, doc: How many days the worker has spent on tasks.}
    edges:
      # A worker has at most one task (`count`), and a task at most one worker (`incoming`).
      # `check` reports a model that breaks this.
      works_on: {to: Task, count: 0..1, incoming: 0..1, view: {dot: {style: dashed}}}
    view:
      label: ${id(self)}
      details: "days worked: ${self.worked}"
      dot: {shape: ellipse, fillcolor: lightblue}
