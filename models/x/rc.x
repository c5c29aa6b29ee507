// A capacitor charges through a resistor: c.u = 5 (1 - exp(-t / 0.1)).
couple RC
  import Electrical.*;
part:
  Battery battery(voltage = 5);
  Resistor r(r = 100);
  Capacitor c(c = 0.001);
  Ground ground;
connection:
  connect(battery.p, r.p);
  connect(r.n, c.p);
  connect(c.n, battery.n);
  connect(battery.n, ground.p);
end;
