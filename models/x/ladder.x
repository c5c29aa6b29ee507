// A ladder of resistors and capacitors, charged from one end.
couple Ladder
  import Electrical.*;
parameter:
  int stages = 10;
part:
  Battery battery(voltage = 1);
  Resistor r[stages](r = 1);
  Capacitor c[stages](c = 1);
  Ground ground;
connection:
  connect(battery.p, r[1].p);
  connect(r.n, c.p);
  for k in 1:stages - 1 loop
    connect(r[k].n, r[k + 1].p);
  end;
  connect(c.n, ground.p);
  connect(battery.n, ground.p);
end;
