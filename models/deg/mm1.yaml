metamodel: deg
doc: |
  An M/M/1 queue. With an arrival rate of 0.5 and a service rate of 1 the load is 0.5, so theory
  gives a mean of 1 customer in the system, a mean stay of 2, and a server that is busy half the time.

nodes:
  clock: {is: GlobalTime, final_time: 100000}

  Customer: {is: EventType}

  Arrivals:
    is: ProcessClass
    parameters: {rate: 0.5}
    ports:
      out: {is: OutputPort, types: Customer, cable: Server.in}
    behaviours:
      Poisson:
        events:
          Start:
            initial: true
            transitions:
              - {to: Arrive, delay: exponential(1 / rate)}
          Arrive:
            transitions:
              - {to: Arrive, delay: exponential(1 / rate)}
              - {to: Customer, ports: out}
          Customer: {external: true}

  Server:
    is: ProcessClass
    parameters: {rate: 1.0}
    variables:
      present: {type: list<float>}  # when each customer in the system arrived
      served: 0
      total_stay: 0.0
      busy_time: 0.0
      busy_since: 0.0
      mean_stay: 0.0
      mean_present: 0.0
      utilisation: 0.0
    ports:
      in: {is: InputPort, types: Customer}
    behaviours:
      Serving:
        events:
          Customer:
            action: present.push(time);
            transitions:
              - {to: Begin, condition: present.len() == 1}
          Begin:
            action: busy_since = time;
            transitions:
              - {to: Finish, delay: exponential(1 / rate)}
          Finish:
            action: |
              served += 1;
              total_stay += time - present.shift();
              busy_time += time - busy_since;
              mean_stay = total_stay / served;
              mean_present = total_stay / time;
              utilisation = busy_time / time;
            transitions:
              - {to: Begin, condition: present.len() > 0}

  arrivals:
    is: Process
    instance_of: Arrivals
    pins:
      out: {is: OutputPin, instance_of: Arrivals.out, channel: server.in}

  server:
    is: Process
    instance_of: Server
    pins:
      in: {is: InputPin, instance_of: Server.in}
