// H. H. Robertson's reaction, a stiff problem: its rates span nine orders of magnitude.
continuous Robertson
value:
  real a = 1;
  real b = 0;
  real c = 0;
equation:
  der(a) = -0.04 * a + 1e4 * b * c;
  der(b) = 0.04 * a - 1e4 * b * c - 3e7 * b ^ 2;
  der(c) = 3e7 * b ^ 2;
end;
