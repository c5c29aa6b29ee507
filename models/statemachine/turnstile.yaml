# A flat machine without guards or actions, so `statemachine/to_petri` can translate it.
metamodel: statemachine
nodes:
  turnstile:
    is: Machine
    inputs: [push, coin, push, close]
    initial: Locked
    states:
      Locked:
        transitions: [{to: Unlocked, event: coin}, {to: Closed, event: close}]
      Unlocked:
        transitions: [{to: Turning, event: push}]
      Turning:
        transitions: Locked
      Closed: {final: true}
