metamodel: devs-deg
imports: [../devs/explore.yaml]
doc: |
  What `explore` changes in the simulator. As in `deg`, any of the simultaneous events of a process may
  come next.

rules:
  FindDueEvent:
    params: {p: Process, now: float}
    match: (p)<-[:receiver]-(e:Event)
    where: e.time <= now
    order: {min: [e.time, -e.priority]}
    returns: e
