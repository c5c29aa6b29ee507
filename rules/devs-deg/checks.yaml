metamodel: devs-deg
imports: [outlets.yaml]
doc: What makes a wrapper well formed. The checks of `deg` and of `devs` apply too.

checks:
  # The wrapper

  WrapperOnlyWraps:
    match: (wrapper:Wrapper)
    where: |
      !(field_names(wrapper.state).is_empty() && wrapper.phases.is_empty() && to_string(wrapper.time_advance) == "INF"
        && is_blank(wrapper.initial) && is_blank(wrapper.output)
        && is_blank(wrapper.internal) && is_blank(wrapper.external) && is_blank(wrapper.confluent))
    message: ${wrapper.name} cannot have a state, phases, a time advance, an output function or transitions
    hint: it behaves as the class that it wraps; put the rest in that class, or in another component

  WrapperFitsClass:
    match: (wrapper:Wrapper)-[:wraps]->(class:ProcessClass)
    where: misfit(class.parameters, wrapper.parameters) != ""
    message: |
      the parameters of ${wrapper.name} do not fit ${class.name}: ${misfit(class.parameters, wrapper.parameters)}
    hint: they become parameters of the process, so the class must declare them

  WrappedClassMakesNoChanges:
    match: (wrapper:Wrapper)-[wraps:wraps]->(class:ProcessClass)
    require: (class)-[:behaviours]->(:EventGraph)-[:changes]->(:Change)
    at: wraps
    message: ${wrapper.name} cannot wrap ${class.name}, which changes processes or channels
    hint: let it send an event, and couple the value to `add`, `remove`, `connect` or `disconnect`

  RootEndsTheRun:
    match: (clock:GlobalTime)
    where: clock.final_time != INF
    message: here a GlobalTime only declares the shared variables, and cannot have a `final_time`
    hint: give that to the Root

  # Intakes

  IntakeHasOwnPort:
    match: (wrapper:Wrapper)-[:intakes]->(intake:Intake)-[:port]->(port:Input)
    unless: (wrapper)-[:inputs]->(port)
    at: intake
    message: ${id(port)} is not an input port of ${wrapper.name}
    hint: name one of its `inputs`

  IntakeSchedulesOwnEvent:
    match: |
      (class:ProcessClass)<-[:wraps]-(:Wrapper)-[:intakes]->(intake:Intake)-[:schedules]->(event:EventNode)
    unless:
      match: (class)-[:behaviours]->(:EventGraph)-[:events]->(event)
      where: "!event.external"
    at: intake
    message: ${id(event)} does not occur in ${class.name}
    hint: name an event of one of its behaviours that is not `external`

  IntakeFitsNamesakes:
    doc: The event occurs in the behaviour that is current then.
    match: |
      (class:ProcessClass)<-[:wraps]-(:Wrapper)-[:intakes]->(intake:Intake)-[:schedules]->(event:EventNode)
      (class)-[:behaviours]->(:EventGraph)-[:events]->(taker:EventNode {name: event.name, external: false})
    where: clash(taker.parameters, event.parameters) != ""
    at: intake
    message: |
      ${id(taker)} cannot take what this schedules: ${clash(taker.parameters, event.parameters)}
    hint: give the parameter one type in both behaviours

  IntakePriorityIsInRange:
    match: (intake:Intake)
    where: intake.priority !in -32768..=32767
    message: the priority ${intake.priority} is out of range
    hint: priorities run from -32768 to 32767

  IntakeConditionCompiles:
    match: &intake |
      (class:ProcessClass)<-[:wraps]-(:Wrapper)-[:intakes]->(intake:Intake)-[:port]->(port:Input)
      (intake)-[:schedules]->(event:EventNode)
    compiles: run(intake.when, class.parameters, port.type, 0)

  IntakeArgumentsCompile:
    match: *intake
    compiles: run(intake.arguments, class.parameters, port.type, 0, event.parameters)

  # Outlets

  OutletHasOwnPort:
    match: (wrapper:Wrapper)-[:outlets]->(outlet:Outlet)-[:port]->(port:Output)
    unless: (wrapper)-[:outputs]->(port)
    at: outlet
    message: ${id(port)} is not an output port of ${wrapper.name}
    hint: name one of its `outputs`

  OutletTakesSomething:
    match: |
      (class:ProcessClass)<-[:wraps]-(:Wrapper)-[:outlets]->(outlet:Outlet)-[:from]->(from:OutputPort)
    unless:
      match: |
        (from)<-[:ports]-(class)-[:behaviours]->()-[:events]->()-[t:transitions]->(sent:EventNode {external: true})
      where: from.name in t.ports && lets_out(outlet, sent.name)
    at: outlet
    message: ${class.name} sends nothing through ${id(from)} that this outlet takes
    hint: "`from` is an output port of the class, and `only` is the type of an event that it sends there"

  OutletValueCompiles:
    match: |
      (class:ProcessClass)<-[:wraps]-(:Wrapper)-[:outlets]->(outlet:Outlet)-[:port]->(port:Output)
      (outlet)-[:from]->(from:OutputPort)
      (class)-[:behaviours]->()-[:events]->(sent:EventNode {external: true})
    where: lets_out(outlet, sent.name)
    require:
      match: (sent)<-[t:transitions]-()
      where: from.name in t.ports
    compiles: run(outlet.value, class.variables, class.parameters, sent.parameters, 0, port.type)

  # What is allowed, but seldom meant

  InputHasIntake:
    match: (wrapper:Wrapper)-[:inputs]->(port:Input)
    unless: (wrapper)-[:intakes]->(:Intake)-[:port]->(port)
    at: port
    severity: warning
    message: no intake takes the values that arrive at ${id(port)}
    hint: add one to the `intakes` of ${wrapper.name}

  OutputHasOutlet:
    match: (wrapper:Wrapper)-[:outputs]->(port:Output)
    unless: (wrapper)-[:outlets]->(:Outlet)-[:port]->(port)
    at: port
    severity: warning
    message: no outlet leads to ${id(port)}
    hint: add one to the `outlets` of ${wrapper.name}

  # These replace warnings of `deg`, as wrappers take the place of processes and inputs.

  EventCanBeReached:
    replaces: true
    match: |
      (:Wrapper)-[:wraps]->()-[:behaviours]->()-[:events]->(event:EventNode {initial: false, external: false})
    unless:
      - match: |
          (:EventNode {name: event.name})<-[:transitions|schedules]-()
        injective: false
      - |
        (:EventType {name: event.name})
    at: event
    severity: warning
    message: no transition and no intake leads to ${id(event)}
    hint: check its name

  SomethingHappens:
    replaces: true
    match: (wrapper:Wrapper)-[:wraps]->(class:ProcessClass)-[listed:behaviours]->(first:EventGraph)
    where: position(listed) == 0 && wrapper.intakes.is_empty()
    unless: |
      (first)-[:events]->(:EventNode {initial: true})
    severity: warning
    message: ${class.name} has no initial event and ${wrapper.name} has no intake, so nothing will happen in it
    hint: |
      add an intake, or give an event of ${first.name} `initial: true`
