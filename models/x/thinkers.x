// Agents that all think hard at the same instants: each estimates pi from random points, and tells the first.
couple Thinkers
parameter:
  int population = 16;
  int points = 2000;
part:
  Thinker thinker[population](points = points);
end;

agent Thinker
parameter:
  int points;
  int rounds = 5;
value:
  real estimate = 0;
  int heard = 0;
port:
  message real result;
plan think
  int inside = 0;
  for point in 1:points loop
    if random() ^ 2 + random() ^ 2 < 1 then
      inside = inside + 1;
    end;
  end;
  estimate = estimate + 4 * inside / points / rounds;
end;
action:
  for round in 1:rounds loop
    run(think);
    wait(1);
  end;
  send(result, estimate, "thinker[1]");
  wait(result, 1);
  while received loop
    heard = heard + 1;
    wait(result, 1);
  end;
end;
