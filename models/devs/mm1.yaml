metamodel: devs
doc: An M/M/1 queue from the library. In theory a job stays 1 / (1 / 0.5 - 1) = 1 on average.
imports: [devs/library]

nodes:
  Shop:
    is: Coupled
    components:
      arrivals: {of: Generator, parameters: {period: 1, random: true}}
      queue: Queue
      server: {of: Server, parameters: {service: 0.5, random: true}}
      stay: {of: Statistics, parameters: {warm_up: 100}}
    couplings:
      - arrivals.out -> queue.jobs
      - queue.out -> server.jobs
      - server.out -> queue.done
      - {link: server.out -> stay.values, translate: time - value.born}

  run: {is: Root, top: Shop, final_time: 10000}
