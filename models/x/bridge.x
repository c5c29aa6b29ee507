// A Wheatstone bridge that is out of balance. Its equations form an algebraic loop.
couple Bridge
  import Electrical.*;
part:
  Battery battery(voltage = 10);
  Resistor r1(r = 100), r2(r = 200), r3(r = 300), r4(r = 400);
  Resistor meter(r = 50);
  Ground ground;
connection:
  connect(battery.p, r1.p);
  connect(battery.p, r3.p);
  connect(r1.n, r2.p);
  connect(r3.n, r4.p);
  connect(r1.n, meter.p);
  connect(r3.n, meter.n);
  connect(r2.n, battery.n);
  connect(r4.n, battery.n);
  connect(battery.n, ground.p);
end;
