// A ball that keeps the part e of its speed at each bounce. The bounces accumulate at about the time 4.06.
continuous Ball
parameter:
  real g = 9.81;
  real e = 0.8;
value:
  real h = 1;
  real v = 0;
  int bounces = 0;
port:
  event output real impact;
equation:
  der(h) = v;
  der(v) = -g;
  when h <= 0 then
    v = -e * pre(v);
    bounces = bounces + 1;
    send(impact, -pre(v));
  end;
end;
