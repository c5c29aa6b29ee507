metamodel: deg
doc: |
  Figure 11 of de Lara's paper: a ring of five coloured cells. A CLICK on a cell's controller
  switches the cell to its next behaviour: Idle, Shift, Exhaust, Delay, and Idle again.

  The events at the end stand for a user. Cells 1, 2 and 5 are set to Shift, cell 3 to Delay and
  cell 4 to Exhaust. White paint put on cell 1 then ends at cell 4. After two more clicks there,
  cell 4 is idle and does not take the black paint that follows from cell 5.

nodes:
  clock: {is: GlobalTime, final_time: 100}

  Paint: {is: EventType}
  INVOKE: {is: EventType}
  CLICK: {is: EventType}

  Cell:
    is: ProcessClass
    parameters: {lag: 1.0}
    variables: {colour: grey}
    ports:
      in: {is: InputPort, types: Paint}
      out: {is: OutputPort, types: Paint, cable: in}
      control: {is: InputPort, types: INVOKE}
    behaviours:
      Idle: {}
      Shift:
        events:
          Paint:
            parameters: {paint: grey}
            action: colour = paint;
            transitions:
              - {to: Forward, delay: lag, ports: out, arguments: {paint: paint}}
          Forward: {name: Paint, external: true, parameters: {paint: grey}}
      Exhaust:
        events:
          Paint:
            parameters: {paint: grey}
            action: colour = paint;
      Delay:
        events:
          Paint:
            parameters: {paint: grey}
            transitions:
              - {to: Forward, delay: lag, ports: out, arguments: {paint: paint}}
          Forward: {name: Paint, external: true, parameters: {paint: grey}}

  Controller:
    is: ProcessClass
    variables: {mode: 0}
    ports:
      control: {is: OutputPort, types: INVOKE, cable: Cell.control}
    behaviours:
      Switching:
        events:
          CLICK:
            action: mode = (mode + 1) % 4;
            transitions:
              - {to: ToIdle, condition: mode == 0, ports: control}
              - {to: ToShift, condition: mode == 1, ports: control}
              - {to: ToExhaust, condition: mode == 2, ports: control}
              - {to: ToDelay, condition: mode == 3, ports: control}
          ToIdle: {name: INVOKE, behaviour: Idle, external: true}
          ToShift: {name: INVOKE, behaviour: Shift, external: true}
          ToExhaust: {name: INVOKE, behaviour: Exhaust, external: true}
          ToDelay: {name: INVOKE, behaviour: Delay, external: true}

  cell1:
    is: Process
    instance_of: Cell
    variables: {colour: red}
    pins:
      in: {is: InputPin, instance_of: Cell.in}
      out: {is: OutputPin, instance_of: Cell.out, channel: cell2.in}
      control: {is: InputPin, instance_of: Cell.control}
  controller1:
    is: Process
    instance_of: Controller
    pins:
      control: {is: OutputPin, instance_of: Controller.control, channel: cell1.control}

  cell2:
    is: Process
    instance_of: Cell
    variables: {colour: orange}
    pins:
      in: {is: InputPin, instance_of: Cell.in}
      out: {is: OutputPin, instance_of: Cell.out, channel: cell3.in}
      control: {is: InputPin, instance_of: Cell.control}
  controller2:
    is: Process
    instance_of: Controller
    pins:
      control: {is: OutputPin, instance_of: Controller.control, channel: cell2.control}

  cell3:
    is: Process
    instance_of: Cell
    variables: {colour: yellow}
    pins:
      in: {is: InputPin, instance_of: Cell.in}
      out: {is: OutputPin, instance_of: Cell.out, channel: cell4.in}
      control: {is: InputPin, instance_of: Cell.control}
  controller3:
    is: Process
    instance_of: Controller
    pins:
      control: {is: OutputPin, instance_of: Controller.control, channel: cell3.control}

  cell4:
    is: Process
    instance_of: Cell
    variables: {colour: green}
    pins:
      in: {is: InputPin, instance_of: Cell.in}
      out: {is: OutputPin, instance_of: Cell.out, channel: cell5.in}
      control: {is: InputPin, instance_of: Cell.control}
  controller4:
    is: Process
    instance_of: Controller
    pins:
      control: {is: OutputPin, instance_of: Controller.control, channel: cell4.control}

  cell5:
    is: Process
    instance_of: Cell
    variables: {colour: blue}
    pins:
      in: {is: InputPin, instance_of: Cell.in}
      out: {is: OutputPin, instance_of: Cell.out, channel: cell1.in}
      control: {is: InputPin, instance_of: Cell.control}
  controller5:
    is: Process
    instance_of: Controller
    pins:
      control: {is: OutputPin, instance_of: Controller.control, channel: cell5.control}

  click1: {is: Event, name: CLICK, time: 1, receiver: controller1}
  click2: {is: Event, name: CLICK, time: 2, receiver: controller2}
  click3: {is: Event, name: CLICK, time: 3, receiver: controller3}
  click4: {is: Event, name: CLICK, time: 4, receiver: controller3}
  click5: {is: Event, name: CLICK, time: 5, receiver: controller3}
  click6: {is: Event, name: CLICK, time: 6, receiver: controller4}
  click7: {is: Event, name: CLICK, time: 7, receiver: controller4}
  click8: {is: Event, name: CLICK, time: 8, receiver: controller5}
  white: {is: Event, name: Paint, time: 10, receiver: cell1, arguments: {paint: white}}
  click9: {is: Event, name: CLICK, time: 20, receiver: controller4}
  click10: {is: Event, name: CLICK, time: 21, receiver: controller4}
  black: {is: Event, name: Paint, time: 30, receiver: cell5, arguments: {paint: black}}
