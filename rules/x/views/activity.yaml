metamodel: x
doc: |
  The activity view: the action of a function, or the goal and the plans of an agent.

  A junction stands for a block that is still to be drawn. It `awaits` the statements of the block, `goes_on` to
  the figure after them, and `breaks_to` the figure after its loop. Its last statement is drawn first, and becomes
  what it goes on to. A junction that awaits nothing gives way to direct arrows.

programs:
  activities:
    - all: DrawActivities
    - all: DrawFlow
    - repeat: {first: [OpenBlock, draw_last]}
    - repeat: Dissolve
    - all: MergeWork
    - all: DropUnreachedEnd

  draw_last:
    - j, item = TakeLast
    - first:
        - DrawIf(j, item)
        - DrawLoop(j, item)
        - DrawBreak(j, item)
        - DrawReturn(j, item)
        - DrawFork(j, item)
        - DrawAction(j, item)

rules:
  DrawActivities:
    doc: Without plans, the frame of the class holds its one flow. Graphviz sets frames from right to left.
    match: (class:Class)-[:chosen]->(class)
    let:
      has_plans: '!x_members(class, "plan").is_empty()'
      has_action: '!x_members(class, "action").is_empty()'
    where: has_action || has_plans
    order: {min: rank(class)}
    create: |
      (frame:target.Box {name: `activity of ${id(class)}`, title: `activity of ${class.name}`, is_composite: true, is_open: true})
        -[:shows]->(class)
    each:
      - where: x_role(class) == "function"
        do: frame.details = headings(x_ports(class));
      - where: "!has_plans"
        create: (frame)-[:holds]->(:target.Junction)-[:opens]->(class)
      - match: (class)-[:bases*]->(:Class)-[:body]->(plan:Plan)
        injective: false
        order: {max: rank(plan)}
        create: |
          (frame)-[:holds]->(:target.Box {title: `plan ${plan.name}`, is_composite: true, is_open: true, depth: 1})
            -[:holds]->(:target.Junction)-[:opens]->(plan)
      - where: has_action && has_plans
        create: |
          (frame)-[:holds]->(:target.Box {title: "goal", is_composite: true, is_open: true, depth: 1})
            -[:holds]->(:target.Junction)-[:opens]->(class)

  DrawFlow:
    match: (frame:target.Box)-[:holds]->(j:target.Junction)
    create: |
      (frame)-[:holds]->(:target.Start)-[:arrows]->(j)-[:goes_on]->(end:target.End)<-[:holds]-(frame)
      (j)-[:breaks_to]->(end)

  OpenBlock:
    match: (j:target.Junction)-[closed:opens]->(block:Block)
    delete: [closed]
    each:
      - match: (block)-[listed:body]->(item:Item)
        where: type_of(block) != "Class"
        order: {min: position(listed)}
        create: (j)-[:awaits]->(item)
      - match: (class:Class)-[:chosen]->(class)
        injective: false
        let: {statements: 'x_members(class, "action")'}
        where: class == block
        each:
          match: (class)-[:bases*]->(:Class)-[:body]->(item:Item)
          injective: false
          where: x_section(item) == "action"
          order: {min: statements.index_of(item)}
          create: (j)-[:awaits]->(item)

  TakeLast:
    match: (j:target.Junction)-[waiting:awaits]->(item:Item)
    order: {max: [rank(j), position(waiting)]}
    delete: [waiting]
    returns: [j, item]

  DrawIf:
    params: {j: target.Junction, choice: If}
    match: (frame:target.Box)-[:holds]->(j)-[onward:goes_on]->(next:target.Figure), (j)-[:breaks_to]->(exit:target.Figure)
    injective: false
    delete: [onward]
    create: (frame)-[:holds]->(decision:target.Decision)<-[:goes_on]-(j)
    each:
      - match: (choice)-[listed:body]->(branch:Branch)
        order: {min: position(listed)}
        create: |
          (decision)-[:arrows {details: guard_text(to_string(branch.condition))}]->(inner:target.Junction)-[:opens]->(branch)
          (frame)-[:holds]->(inner)-[:goes_on]->(next), (inner)-[:breaks_to]->(exit)
      - unless: {match: "(choice)-[:body]->(branch:Branch)", where: is_blank(branch.condition)}
        create: |
          (decision)-[:arrows {details: guard_text("")}]->(next)

  DrawLoop:
    params: {j: target.Junction, repetition: Control}
    match: &step (frame:target.Box)-[:holds]->(j)-[onward:goes_on]->(next:target.Figure)
    let: {test: loop_test(repetition)}
    delete: [onward]
    create: |
      (frame)-[:holds]->(decision:target.Decision)<-[:goes_on]-(j)
      (decision)-[:arrows {details: guard_text(test)}]->(inner:target.Junction)-[:opens]->(repetition)
      (frame)-[:holds]->(inner)-[:goes_on]->(decision), (inner)-[:breaks_to]->(next)
    each:
      where: test != "true"
      create: |
        (decision)-[:arrows {details: guard_text("")}]->(next)

  DrawBreak:
    params: {j: target.Junction, jump: Break}
    match: (frame:target.Box)-[:holds]->(j)-[onward:goes_on]->(:target.Figure), (j)-[:breaks_to]->(exit:target.Figure)
    injective: false
    delete: [onward]
    create: &jump |
      (frame)-[:holds]->(action:target.Action {details: x_text(jump), kind: "jump"})-[:arrows]->(exit)
      (j)-[:goes_on]->(action)

  DrawReturn:
    params: {j: target.Junction, jump: Return}
    match: (exit:target.End)<-[:holds]-(frame:target.Box)-[:holds]->(j)-[onward:goes_on]->(:target.Figure)
    injective: false
    delete: [onward]
    create: *jump

  DrawFork:
    params: {j: target.Junction, statement: Call}
    match: *step
    where: x_callee(statement) == "run" && x_arguments(statement).len() > 1
    delete: [onward]
    create: |
      (frame)-[:holds]->(fork:target.Bar)<-[:goes_on]-(j), (frame)-[:holds]->(joint:target.Bar)-[:arrows]->(next)
    each:
      let: {plan: {in: x_arguments(statement)}}
      create: |
        (fork)-[:arrows]->(action:target.Action {details: `run(${plan})`, kind: "call"})-[:arrows]->(joint)
        (frame)-[:holds]->(action)

  DrawAction:
    params: {j: target.Junction, statement: Item}
    match: *step
    delete: [onward]
    create: |
      (frame)-[:holds]->(action:target.Action {details: x_text(statement)})-[:arrows]->(next), (j)-[:goes_on]->(action)
    do: |
      switch x_callee(statement) {
          "send" => action.kind = "send",
          "wait" => action.kind = "wait",
          "run" | "start" => action.kind = "call",
      }

  Dissolve:
    match: (j:target.Junction)-[:goes_on]->(next:target.Figure)
    delete: [j]
    each:
      match: (from:target.Figure)-[arrow:arrows]->(j)
      injective: false
      create: |
        (from)-[:arrows {details: arrow.details}]->(next)

  MergeWork:
    doc: Plain statements that follow one another share a box.
    match: |
      (first:target.Action {kind: "work"})-[between:arrows]->(second:target.Action {kind: "work"})
        <-[held:holds]-(:target.Box)
    where: incoming(second, "arrows").len() == 1
    order: {min: rank(second)}
    do: first.details += "\n" + second.details;
    merge: [first, second]
    delete: [between, held]

  DropUnreachedEnd:
    match: (end:target.End)
    unless: ()-[:arrows]->(end)
    delete: [end]

functions: |
  fn guard_text(test) { if test == "" { " [else]" } else { ` [${test}]` } }

  // `while c loop` gives `c`, and `for i in r loop` gives `next i in r`.
  fn loop_test(repetition) {
      let text = x_heading(repetition);
      let test = text.sub_string(text.index_of(" ") + 1, text.len() - text.index_of(" ") - " loop".len() - 1);
      if type_of(repetition) == "For" { `next ${test}` } else { test }
  }
