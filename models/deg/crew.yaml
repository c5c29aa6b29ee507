metamodel: deg
doc: |
  Processes and channels that come and go. Every 4 time units a foreman hires a worker for an order,
  and each order is larger than the last: 3, 6, 9 and 12 units of work. A worker reports when it is
  done, and leaves. One that is still there after 10 is dismissed. The foreman passes each report on
  to an auditor, who is there from 5 to 15.

    order  hired  done  reported to the auditor
    1      0      3     no
    2      4      10    yes
    3      8      17    no
    4      12     never, as it is dismissed at 22

nodes:
  Report: {is: EventType}

  Foreman:
    is: ProcessClass
    variables: {orders: 0, work_done: 0}
    ports:
      in: {is: InputPort, types: Report}
      copies: {is: OutputPort, types: Report, cable: Auditor.in}
    behaviours:
      Managing:
        events:
          Order:
            initial: true
            action: orders += 1;
            transitions:
              - {to: Hire, arguments: {work: 3 * orders}}
              - {to: Deadline, delay: 10, arguments: {order: orders}}
              - {to: Order, condition: orders < 4, delay: 4}
          Deadline:
            parameters: {order: 0}
            transitions: {to: Dismiss, arguments: {order: order}}
          Report:
            parameters: {work: 0}
            action: work_done += work;
            transitions: {to: Copy, ports: copies, arguments: {work: work}}
          Copy: {name: Report, external: true, parameters: {work: 0}}
        changes:
          Hire:
            is: Create
            class: Worker
            name: '"worker" + orders'
            parameters: {work: 0}
            channels:
              reports: {sender: child, from: Worker.out, to: Foreman.in}
          Dismiss: {is: End, parameters: {order: 0}, process: '"worker" + order', optional: true}

  Worker:
    is: ProcessClass
    parameters: {work: 0}
    ports:
      out: {is: OutputPort, types: Report, cable: Foreman.in}
    behaviours:
      Working:
        events:
          Begin:
            initial: true
            transitions: {to: Finish, delay: work}
          Finish:
            transitions:
              - {to: Report, ports: out, arguments: {work: work}}
              - {to: Leave}
          Report: {external: true, parameters: {work: 0}}
        changes:
          Leave: {is: End}

  Auditor:
    is: ProcessClass
    variables: {work_seen: 0}
    ports:
      in: {is: InputPort, types: Report}
    behaviours:
      Auditing:
        events:
          Wait:
            initial: true
            transitions: {to: Come, delay: 5}
          Come:
            transitions: [{to: Listen}, {to: Go, delay: 10}]
          Go:
            transitions: {to: Ignore}
          Report:
            parameters: {work: 0}
            action: work_seen += work;
        changes:
          Listen: {is: Connect, sender: '"foreman"', from: Foreman.copies, to: Auditor.in}
          Ignore: {is: Disconnect, sender: '"foreman"', from: Foreman.copies, to: Auditor.in}

  foreman:
    is: Process
    instance_of: Foreman
    pins:
      in: {is: InputPin, instance_of: Foreman.in}
      copies: {is: OutputPin, instance_of: Foreman.copies}

  auditor:
    is: Process
    instance_of: Auditor
    pins:
      in: {is: InputPin, instance_of: Auditor.in}
