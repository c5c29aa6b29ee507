metamodel: deg
doc: The class of the hold model. The benchmark adds the process.
nodes:
  Holder:
    is: ProcessClass
    parameters: {queued: 1}
    variables: {made: 0}
    behaviours:
      Holding:
        events:
          Fill:
            initial: true
            action: made += 1;
            transitions:
              - {to: Fill, condition: made < queued}
              - {to: Hold, delay: exponential(1)}
          Hold:
            transitions:
              - {to: Hold, delay: exponential(1)}
