// A charged capacitor rings through a coil and a resistor.
couple RLC
  import Electrical.*;
part:
  Capacitor c(c = 0.01, u = 10);
  Inductor l(l = 1);
  Resistor r(r = 2);
  Ground ground;
connection:
  connect(c.p, l.p);
  connect(l.n, r.p);
  connect(r.n, c.n);
  connect(c.n, ground.p);
end;
