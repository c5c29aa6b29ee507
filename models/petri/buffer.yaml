# A producer makes five pairs of items, and a consumer takes them one by one from a buffer for three.
# The consumer goes home once there are no orders, no pair in the making and no items left.
metamodel: petri
nodes:
  orders: {is: Place, tokens: 5}
  idle: {is: Place, tokens: 1}
  made: {is: Place}
  buffer: {is: Place, capacity: 3}
  hungry: {is: Place, tokens: 1}
  fed: {is: Place}
  home: {is: Place}

  produce: {is: Transition, takes: [orders, idle], gives: made}
  deliver: {is: Transition, takes: made, gives: [idle, {to: buffer, weight: 2}]}
  fetch: {is: Transition, takes: [buffer, hungry], gives: fed}
  consume: {is: Transition, takes: fed, gives: hungry}
  leave: {is: Transition, takes: hungry, gives: home, inhibited_by: [orders, made, buffer]}
