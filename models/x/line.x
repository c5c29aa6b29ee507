// The line of models/devs/line.yaml: a source sends pieces, one every 10 time units, through machines with queues.
couple Line
parameter:
  int machines = 10;
  int pieces = 50;
part:
  Source source(pieces = pieces);
  Machine m[machines](service = 1 + mod(7919 * (index - 1), 4608) / 512);
connection:
  connect(source.piece, m[1].piece);
  for i in 1:machines - 1 loop
    connect(m[i].finished, m[i + 1].piece);
  end;
end;

discrete Source
parameter:
  int pieces;
value:
  int sent = 0;
port:
  event output int piece;
state:
  initial state sending
    when entry() then
      statehold(if sent == 0 then 0 elseif sent < pieces then 10 else infinite);
    end;
    when timeover() then
      sent = sent + 1;
      transition(sending);
    out
      send(piece, sent);
    end;
  end;
end;

discrete Machine
parameter:
  real service = 10;
value:
  int queue = 0;
  int done = 0;
port:
  event input int piece;
  event output int finished;
state:
  initial state working
    when receive(piece) then
      queue = queue + 1;
      if queue == 1 then
        statehold(service);
      end;
    end;
    when timeover() then
      queue = queue - 1;
      done = done + 1;
      if queue > 0 then
        statehold(service);
      end;
    out
      send(finished, done);
    end;
  end;
end;
