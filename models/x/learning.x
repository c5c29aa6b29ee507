// An agent learns by Q-learning to walk along a corridor. It sees only what the corridor sends it.
couple Learning
parameter:
  int cells = 8;
part:
  Walker walker(cells = cells);
  Corridor corridor(cells = cells);
connection:
  connect(walker.move, corridor.move);
  connect(corridor.seen, walker.seen);
end;

record Outcome
value:
  int cell = 1;
  real reward = 0;
  bool is_over = false;
end;

// The move 1 goes left and 2 goes right. Only reaching the last cell is rewarded, and it starts a new episode.
discrete Corridor
parameter:
  int cells;
value:
  int cell = 1;
port:
  event input int move;
  event output Outcome seen;
state:
  initial state open
    when receive(move) then
      cell = max(1, cell + 2 * move - 3);
      Outcome outcome = Outcome(cell = cell);
      if cell == cells then
        outcome = Outcome(cell = 1, reward = 1, is_over = true);
        cell = 1;
      end;
      send(seen, outcome);
    end;
  end;
end;

// The best move, and what it is worth. A tie goes either way.
function best
port:
  input list<real> worth;
  output int move;
  output real most;
action:
  most = max(worth[1], worth[2]);
  if worth[1] == worth[2] then
    move = random_int(1, 2);
  else
    move = if worth[1] > worth[2] then 1 else 2;
  end;
end;

agent Walker
parameter:
  int cells;
  int episodes = 200;
  real rate = 0.5;
  real discount = 0.9;
value:
  real q[cells, 2];
  real curiosity = 0.2;
  int first_walk = 0;  // the moves of the first episode
  int last_walk = 0;
port:
  event output int move;
  event input Outcome seen;
plan walk
  int cell = 1;
  last_walk = 0;
  while true loop
    move = if bernoulli(curiosity) then random_int(1, 2) else best(q[cell]);
    send(move);
    wait(seen);
    last_walk = last_walk + 1;
    int next_move;
    real ahead;
    (next_move, ahead) = best(q[seen.cell]);
    real goal = seen.reward + (if seen.is_over then 0 else discount * ahead);
    q[cell, move] = q[cell, move] + rate * (goal - q[cell, move]);
    cell = seen.cell;
    wait(1);
    if seen.is_over then
      break;
    end;
  end;
end;
action:
  for episode in 1:episodes loop
    if episode == episodes then
      curiosity = 0;
    end;
    run(walk);
    if episode == 1 then
      first_walk = last_walk;
    end;
  end;
end;
