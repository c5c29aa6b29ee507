// Analogue circuits, in SI units. Every circuit needs a Ground.

connector Pin
value:
  real v;
  flow real i;  // into the part
end;

// The voltage u falls from p to n, and the current i flows that way.
partial continuous TwoPin
value:
  real u;
  real i;
port:
  Pin p, n;
equation:
  u = p.v - n.v;
  0 = p.i + n.i;
  i = p.i;
end;

continuous Ground
port:
  Pin p;
equation:
  p.v = 0;
end;

continuous Resistor
  extends TwoPin;
parameter:
  real r = 1;
equation:
  u = r * i;
end;

continuous Capacitor
  extends TwoPin;
parameter:
  real c = 1;
equation:
  c * der(u) = i;
end;

continuous Inductor
  extends TwoPin;
parameter:
  real l = 1;
equation:
  l * der(i) = u;
end;

// Shockley's equation.
continuous Diode
  extends TwoPin;
parameter:
  real saturation = 1e-12;
  real thermal = 0.025;
equation:
  i = saturation * (exp(u / thermal) - 1);
end;

continuous Switch
  extends TwoPin;
parameter:
  real closed_resistance = 1e-6;
  real open_resistance = 1e9;
value:
  bool closed = false;
port:
  event input bool command;
equation:
  u = i * (if closed then closed_resistance else open_resistance);
  when receive(command) then
    closed = command;
  end;
end;

continuous Battery
  extends TwoPin;
parameter:
  real voltage = 1;
equation:
  u = voltage;
end;

continuous VoltageSource
  extends TwoPin;
port:
  input real voltage;
equation:
  u = voltage;
end;

continuous CurrentSource
  extends TwoPin;
port:
  input real current;
equation:
  i = current;
end;

continuous Voltmeter
  extends TwoPin;
port:
  output real voltage;
equation:
  i = 0;
  voltage = u;
end;
