# A player for a disc of two tracks, whose battery lasts for two starts.
metamodel: statemachine
nodes:
  player:
    is: Machine
    variables: {track: 0, starts: 0}
    inputs: [play, power, play, pause, play, next, next, power, power, power, play, power, play]
    initial: Off
    states:
      Off:
        transitions:
          - {to: On, event: power, guard: starts < 2}
          - {to: Flat, event: power}
      On:
        entry: starts += 1;
        initial: Stopped
        transitions: [{to: Off, event: power}]
        states:
          Stopped:
            transitions: [{to: Busy, event: play, action: track = 1;}]
          Busy:
            exit: track = 0;
            initial: Playing
            transitions: [{to: Stopped, event: next}]
            states:
              Playing:
                transitions:
                  - {to: Paused, event: pause}
                  - {to: Playing, event: next, guard: track < 2, action: track += 1;}
              Paused:
                transitions: [{to: Playing, event: play}]
      Flat: {final: true}
