// All three kinds of behaviour. A tank drains, and calls an operator when it is low. The operator, an agent,
// comes over and starts a pump, which runs for a fixed time.
couple Plant
part:
  Tank tank;
  Operator operator;
  Pump pump;
connection:
  connect(tank.alarm, operator.alarm);
  connect(operator.go, pump.go);
  connect(pump.rate, tank.inflow);
end;

continuous Tank
parameter:
  real drain = 0.1;
  real low = 2;
value:
  real level = 5;
port:
  event input real inflow;
  event output real alarm;
equation:
  der(level) = inflow - drain * level;
  when level < low then
    send(alarm, level);
  end;
end;

agent Operator
parameter:
  real way = 2;
value:
  int calls = 0;
port:
  event input real alarm;
  event output bool go;
plan refill
  wait(way);
  send(go, true);
end;
action:
  while true loop
    wait(alarm);
    calls = calls + 1;
    run(refill);
  end;
end;

discrete Pump
parameter:
  real capacity = 1;
  real duration = 5;
port:
  event input bool go;
  event output real rate;
state:
  initial state off
    when receive(go) then
      transition(on);
    out
      send(rate, capacity);
    end;
  end;
  state on
    when entry() then
      statehold(duration);
    end;
    when timeover() then
      transition(off);
    out
      send(rate, 0);
    end;
  end;
end;
