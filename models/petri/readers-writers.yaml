# Three processes share a file. A reader takes one of three keys and a writer takes them all.
# Some transition is always enabled, so a run ends only at a limit.
metamodel: petri
nodes:
  idle: {is: Place, tokens: 3}
  keys: {is: Place, tokens: 3}
  reading: {is: Place}
  writing: {is: Place}

  start_reading: {is: Transition, takes: [idle, keys], gives: reading}
  stop_reading: {is: Transition, takes: reading, gives: [idle, keys]}
  start_writing: {is: Transition, takes: [idle, {to: keys, weight: 3}], gives: writing}
  stop_writing: {is: Transition, takes: writing, gives: [idle, {to: keys, weight: 3}]}
