// A room tells a discrete controller when it is too cold or too warm. The heater follows half a time unit later.
couple Thermostat
part:
  Room room;
  Controller controller;
connection:
  connect(room.too_cold, controller.too_cold);
  connect(controller.heat, room.heat);
end;

continuous Room
parameter:
  real outside = 10;
  real gain = 20;  // how much warmer the heater would make it in the end
  real lag = 10;
value:
  real temperature = 20;
port:
  event input bool heat;
  event output bool too_cold;
equation:
  lag * der(temperature) = outside + (if heat then gain else 0) - temperature;
  when temperature < 18 then
    send(too_cold, true);
  end;
  when temperature > 22 then
    send(too_cold, false);
  end;
end;

discrete Controller
parameter:
  real delay = 0.5;
value:
  int switched = 0;
port:
  event input bool too_cold;
  event output bool heat;
state:
  initial state watching
    when receive(too_cold) then
      transition(switching);
    end;
  end;
  state switching
    when entry() then
      statehold(delay);
    end;
    when timeover() then
      switched = switched + 1;
      transition(watching);
    out
      send(heat, too_cold);
    end;
  end;
end;
