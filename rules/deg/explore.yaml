metamodel: deg
doc: |
  What `explore` changes in the simulator. Events with the same time and priority are no longer taken
  first in, first out: any of them may come next. FollowChannel needs no change, as its order is random.

functions: |
  // Simultaneous events stand in the order of this text, so the queue does not tell which came first.
  fn queue_key(e, p) { `${alias(p)} ${e.name}` }

programs:
  main: [initialise, try: NumberEvents, repeat: step]

  # Only EventIsDue may fail. Otherwise each step would need a look ahead through the next.
  step:
    - checkpoint
    - EventIsDue
    - try: ForgetNumbers
    - any: [[], PromoteEvent]
    # No other event may come between the renaming of an event and its turn.
    - repeat: GeneraliseEvent
    - try: take_event
    - try: NumberEvents

rules:
  EventIsDue:
    match: (:Bottom)-[:next]->(e:Event), (clock:GlobalTime)
    where: e.time <= clock.final_time && e.time < INF

  NumberEvents:
    doc: |
      Between steps the serial numbers rise along the queue, as a run needs them. They count up to 0
      at Top, so they tell nothing of the past.
    match: (bottom:Bottom)
    do: |
      let line = bottom.next;
      while !line[line.len() - 1].next.is_empty() { line.push(line[line.len() - 1].next[0]); }
      for at in 0..line.len() {
          let entry = line[at];
          entry.serial = at + 1 - line.len();
      }

  ForgetNumbers:
    doc: Within a step they have none, so that CancelEvent may take any of them.
    each:
      match: (e:Event)
      where: e.serial != 0
      do: e.serial = 0;

  PromoteEvent:
    doc: An event that is simultaneous with the first one takes its place.
    match: |
      (bottom:Bottom)-[head:next]->(first:Event)
      (before:Event)-[to_it:next]->(e:Event {time: first.time, priority: first.priority})
      (e)-[from_it:next]->(after:QueueEntry)
    injective: [[first, before]]
    delete: [head, to_it, from_it]
    create: (bottom)-[:next]->(e)-[:next]->(first), (before)-[:next]->(after)

  AdmitInput:
    match: |
      (e:Event {queued: false}), (queue:EventQueue)
    unless: (queue)-[:waiting]->(e)
    create: (queue)-[:waiting]->(e)

  Enqueue:
    doc: Events are not counted, so two runs that differ only in the order of the past meet again.
    match: |
      (queue:EventQueue)-[waits:waiting]->(e:Event)
      (before:QueueEntry {queued: true})-[link:next]->(after:QueueEntry)
    let:
      key: {first: "queue_key(e, p)", match: "(e)-[:receiver]->(p)", else: '""'}
    where: |
      position(waits) == 0 && [before.time, -before.priority] <= [e.time, -e.priority]
        && (type_of(after) == "Top" || [e.time, -e.priority] <= [after.time, -after.priority])
    unless:
      - match: |
          (before:Event {time: e.time, priority: e.priority})-[:receiver]->(p)
        where: queue_key(before, p) > key
      - match: |
          (after:Event {time: e.time, priority: e.priority})-[:receiver]->(p)
        where: queue_key(after, p) <= key
    delete: [waits, link]
    create: (before)-[:next]->(e)-[:next]->(after)
    do: e.queued = true;
