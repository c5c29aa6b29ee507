metamodel: devs
doc: A traffic light, and a policeman who takes it over from time to time. Both are tables of phases.

enums:
  Colour: [red, yellow, green]
  Command: [take, release]

nodes:
  Light:
    is: Atomic
    inputs: {command: Command}
    outputs: {colour: Colour}
    phases:
      red:
        time_advance: 60
        output: colour.push("green")
        timeout: green
        on: &obey
          - {port: command, when: value == "take", to: manual}
          - {port: command, when: value == "release", to: red}
      green:
        time_advance: 50
        output: colour.push("yellow")
        timeout: yellow
        on: *obey
      yellow:
        time_advance: 10
        output: colour.push("red")
        timeout: red
        on: *obey
      manual:
        on: *obey

  Policeman:
    is: Atomic
    outputs: {command: Command}
    phases:
      idle: {time_advance: 180, output: command.push("take"), timeout: working}
      working: {time_advance: 100, output: command.push("release"), timeout: idle}

  Crossing:
    is: Coupled
    outputs: {colour: Colour}
    components:
      light: Light
      police: Policeman
    couplings:
      - police.command -> light.command
      - light.colour -> colour
    select: [police, light]

  run: {is: Root, top: Crossing, final_time: 800}
