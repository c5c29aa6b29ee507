// Blocks with an input u and an output y, and the parts that join signals to events.

continuous Constant
parameter:
  real k = 1;
port:
  output real y;
equation:
  y = k;
end;

continuous Step
parameter:
  real height = 1;
  real at = 0;
port:
  output real y;
equation:
  y = if time >= at then height else 0;
end;

continuous Sine
parameter:
  real amplitude = 1;
  real frequency = 1;
port:
  output real y;
equation:
  y = amplitude * sin(2 * pi * frequency * time);
end;

partial continuous Block
port:
  input real u;
  output real y;
end;

continuous Gain
  extends Block;
parameter:
  real k = 1;
equation:
  y = k * u;
end;

continuous Integrator
  extends Block;
value:
  real x;
equation:
  der(x) = u;
  y = x;
end;

continuous FirstOrder
  extends Block;
parameter:
  real k = 1;
  real lag = 1;
value:
  real x;
equation:
  lag * der(x) = k * u - x;
  y = x;
end;

continuous Limiter
  extends Block;
parameter:
  real low = 0;
  real high = 1;
equation:
  y = min(max(u, low), high);
end;

continuous Sum
parameter:
  real ka = 1;
  real kb = 1;
port:
  input real a, b;
  output real y;
equation:
  y = ka * a + kb * b;
end;

// Keeps the last value that it has received.
continuous Hold
value:
  real held = 0;
port:
  event input real u;
  output real y;
equation:
  y = held;
  when receive(u) then
    held = u;
  end;
end;

// Sends its input at each multiple of the period, from the first on.
continuous Sampler
parameter:
  real period = 1;
value:
  int taken = 0;
port:
  input real u;
  event output real y;
equation:
  when time >= (taken + 1) * period then
    taken = taken + 1;
    send(y, u);
  end;
end;
