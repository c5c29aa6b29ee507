// Motion along a line, in SI units.

connector Flange
value:
  real s;       // the position
  flow real f;  // the force on the part
end;

continuous Fixed
parameter:
  real position = 0;
port:
  Flange flange;
equation:
  flange.s = position;
end;

continuous Mass
parameter:
  real m = 1;
value:
  real s;
  real v;
port:
  Flange flange;
equation:
  flange.s = s;
  der(s) = v;
  m * der(v) = flange.f;
end;

// It pulls its two ends together with the force f.
partial continuous Link
value:
  real length;
  real f;
port:
  Flange a, b;
equation:
  length = b.s - a.s;
  b.f = f;
  a.f = -f;
end;

continuous Spring
  extends Link;
parameter:
  real k = 1;
  real rest = 0;
equation:
  f = k * (length - rest);
end;

continuous Damper
  extends Link;
parameter:
  real d = 1;
equation:
  f = d * der(length);
end;

continuous Force
port:
  input real f;
  Flange flange;
equation:
  flange.f = -f;
end;

continuous PositionSensor
port:
  Flange flange;
  output real s;
equation:
  flange.f = 0;
  s = flange.s;
end;
