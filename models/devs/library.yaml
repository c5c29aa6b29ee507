metamodel: devs
doc: |
  Parts for queueing systems. Import them as `devs/library`. Where a part has `random`, its times are
  exponential with the mean given, and otherwise constant.

records:
  Job: {id: int, born: float}

nodes:
  Generator:
    is: Atomic
    doc: Makes jobs, the first at the time `first`, until it has made `most`.
    parameters: {period: 1.0, random: false, first: 0.0, most: .inf}
    state: {made: 0}
    outputs: {out: Job}
    time_advance: |
      if made >= most { INF }
      else if made == 0 { first }
      else if random { exponential(period) }
      else { period }
    output: |
      out.push(#{id: made, born: time})
    internal: made += 1;

  Queue:
    is: Atomic
    doc: |
      First in, first out, in front of `servers` servers. A job that comes back on `done` frees one. A job
      that would wait behind `capacity` others is lost. `waited` is the integral of its length up to its last
      event, which leaves out the stretch from there to the end of the run.
    parameters: {servers: 1, capacity: .inf}
    state:
      waiting: {type: list<Job>}
      busy: 0
      lost: 0
      waited: 0.0
    inputs: {jobs: Job, done: Job}
    outputs: {out: Job}
    time_advance: if busy < servers && !waiting.is_empty() { 0 } else { INF }
    output: out.push(waiting[0])
    internal: waiting.shift(); busy += 1;
    external: |
      waited += elapsed * waiting.len();
      busy -= done.len();
      for job in jobs {
          if waiting.len() + busy < capacity + servers { waiting.push(job); } else { lost += 1; }
      }

  Server:
    is: Atomic
    doc: Works on up to `servers` jobs at once, and loses any more. `worked` is the sum of its service times.
    parameters: {service: 1.0, random: false, servers: 1}
    state:
      serving: {type: "list<{due: float, job: Job}>"}
      lost: 0
      worked: 0.0
    inputs: {jobs: Job}
    outputs: {out: Job}
    time_advance: if serving.is_empty() { INF } else { max(serving[0].due - time, 0) }
    functions: |
      // How many jobs are finished. The first always is, since rounding may wake the server just before its time.
      fn finished(serving, time) {
          let count = 1;
          while count < serving.len() && serving[count].due <= max(time, serving[0].due) { count += 1; }
          count
      }
    output: for at in 0..finished(serving, time) { out.push(serving[at].job); }
    internal: for at in 0..finished(serving, time) { serving.shift(); }
    external: |
      for job in jobs {
          if serving.len() == servers { lost += 1; continue; }
          let duration = if random { exponential(service) } else { service };
          let at = serving.len();
          while at > 0 && serving[at - 1].due > time + duration { at -= 1; }
          serving.insert(at, #{due: time + duration, job: job});
          worked += duration;
      }

  Router:
    is: Atomic
    doc: Sends the `share` of the jobs to `a`, and the rest to `b`. It chooses at random, or keeps the share in turn.
    parameters: {share: 0.5, random: false}
    state:
      for_a: {type: list<Job>}
      for_b: {type: list<Job>}
      seen: 0
      to_a: 0
    inputs: {jobs: Job}
    outputs: {a: Job, b: Job}
    time_advance: if for_a.is_empty() && for_b.is_empty() { INF } else { 0 }
    output: a.append(for_a); b.append(for_b);
    internal: for_a.clear(); for_b.clear();
    external: |
      for job in jobs {
          seen += 1;
          let is_for_a = if random { bernoulli(share) } else { to_a < share * seen };
          if is_for_a { for_a.push(job); to_a += 1; } else { for_b.push(job); }
      }

  Sink:
    is: Atomic
    doc: Counts the jobs that leave.
    state: {count: 0}
    inputs: {jobs: Job}
    external: count += jobs.len();

  Statistics:
    is: Atomic
    doc: The mean, the sample variance and the range of the values that arrive from the time `warm_up` on.
    parameters: {warm_up: 0.0}
    state: {count: 0, mean: 0.0, variance: 0.0, least: .inf, greatest: -.inf}
    inputs: {values: float}
    external: |
      if time < warm_up { return; }
      // Welford's update, which does not lose digits to a large mean.
      for value in values {
          count += 1;
          let step = value - mean;
          mean += step / count;
          if count > 1 { variance += (step * (value - mean) - variance) / (count - 1); }
          least = min(least, value);
          greatest = max(greatest, value);
      }
