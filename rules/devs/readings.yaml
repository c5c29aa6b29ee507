metamodel: devs
doc: |
  When the `readings` of a simulator are taken, and which of them go into the trace. MakeTransition in
  simulator.yaml calls these.

functions: |
  // Dividing gives 0.3 for the third sample of 0.1, which multiplying does not.
  fn sample_time(number, sample) {
      let per_unit = round(1.0 / sample);
      if per_unit * sample == 1.0 { number / per_unit } else { number * sample }
  }

  // When the readings of a simulator are next wanted: for a sample, or at the end. A run that has
  // ended may be continued, and the simulator then looks again at once.
  fn reading_time(s, root) {
      if s.labels.is_empty() { return INF; }
      let time = root.time;
      let soon = time + max(time * 2.3e-16, 1e-300);
      if time >= root.final_time { return soon; }
      if root.sample == 0.0 { return root.final_time; }
      let number = round(time / root.sample);
      if sample_time(number, root.sample) <= time { number += 1.0; }
      min(max(sample_time(number, root.sample), soon), root.final_time)
  }

  // The trace gets the readings once at each multiple of the time between samples.
  fn take_readings(s, class, root) {
      s.readings = run(class.readings, s.state, s.parameters);
      if root.sample > 0.0 && root.time > s.sampled
          && root.time == sample_time(round(root.time / root.sample), root.sample) {
          s.sampled = root.time;
          for position in 0..min(s.labels.len(), s.readings.len()) {
              if s.labels[position] != "" { trace(s.path, "sample", s.labels[position], s.readings[position]); }
          }
      }
  }
