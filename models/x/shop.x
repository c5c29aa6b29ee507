// A source of jobs and a server. A job that finds the server busy is lost.
couple Shop
part:
  Source source(period = 4);
  Server server;
connection:
  connect(source.job, server.job);
end;

discrete Source
parameter:
  real period = 1;
value:
  int made = 0;
port:
  event output int job;
state:
  initial state making
    when entry() then
      statehold(period);
    end;
    when timeover() then
      made = made + 1;
      transition(making);
    out
      send(job, made + 1);
    end;
  end;
end;

discrete Server
parameter:
  real service = 3;
value:
  int done = 0;
port:
  event input int job;
  event output int finished;
state:
  initial state idle
    when receive(job) then
      transition(busy);
    end;
  end;
  state busy
    when entry() then
      statehold(service);
    end;
    when timeover() then
      done = done + 1;
      transition(idle);
    out
      send(finished, job);
    end;
  end;
end;
