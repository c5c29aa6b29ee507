metamodel: x
target: diagram
doc: |
  The five views of X. Only `render` uses these rules.

  Each view has a file of its own, and draws the chosen classes that have something to show in it.
  The overview gives each class the views that fit it.
imports:
  - views/definition.yaml
  - views/connection.yaml
  - views/equation.yaml
  - views/state-machine.yaml
  - views/activity.yaml

params:
  # The one class to draw. If it is empty, those of the model's own file are drawn.
  top: ""

links:
  chosen: {from: Class, to: Class}
  shows: {from: target.Figure, to: Item}
  # What is left to do in an activity
  awaits: {from: target.Junction, to: Item}
  opens: {from: target.Junction, to: Item}
  goes_on: {from: target.Junction, to: target.Figure}
  breaks_to: {from: target.Junction, to: target.Figure}

programs:
  overview: [choose, connections, equations, state_machines, activities, all: DefineUnshown, fill_blocks]

  definition_view: [choose, definitions]
  connection_view: [choose, connections, 'Expect("parts or connections")']
  equation_view: [choose, equations, 'Expect("equations")']
  state_machine_view: [choose, state_machines, 'Expect("states")']
  activity_view: [choose, activities, 'Expect("an action or a plan")']

  choose:
    first: [ChooseTop, MissTop, all: ChooseOwn]

rules:
  ChooseTop:
    match: |
      (class:Class {name: top})
    order: {min: rank(class)}
    create: (class)-[:chosen]->(class)

  MissTop:
    match: (first:Class)
    let:
      names: {list: class.name, match: "(class:Class)", injective: false, order: {min: rank(class)}}
    where: top != ""
    order: {min: rank(first)}
    do: fail(first, `there is no class ${top}`, `the classes are ${join(names, ", ")}`);

  ChooseOwn:
    match: (class:Class)
    unless: {match: "(:Class {imported: true})-[:body*]->(class)", injective: false}
    create: (class)-[:chosen]->(class)

  Expect:
    doc: An empty picture would explain nothing.
    params: {content: string}
    each:
      match: (class:Class)-[:chosen]->(class)
      unless: (:target.Figure)
      order: {min: rank(class)}
      do: |
        let message = if top == "" { `no class of this file has ${content}` } else { `${top} does not have ${content}` };
        fail(class, message, "without `--view`, each class is drawn in the views that fit it");

functions: |
  fn around(before, text, after) { if text == "" { "" } else { before + text + after } }

  fn indented(text, by) { join(text.split("\n"), "\n" + by) }

  fn headings(items) {
      let lines = [];
      for item in items { lines.push(x_heading(item)); }
      join(lines, "\n")
  }

  fn sized_name(declared) { declared.name + around("[", to_string(declared.size), "]") }

  // The words before the type of a declaration, such as `event input `.
  fn prefixes(declared) { x_heading(declared).split(`${to_string(declared.type)} ${declared.name}`)[0] }

  // As in `event input job : int`.
  fn declaration_text(declared) {
      let modifiers = around("(", join(headings(declared.modifiers).split("\n"), ", "), ")");
      `${prefixes(declared)}${sized_name(declared)} : ${to_string(declared.type)}${modifiers}${around(" = ", to_string(declared.value), "")}`
  }
