metamodel: devs
doc: |
  PHOLD. Each process starts with one token, holds every token for a random time and sends it to one
  of four neighbours. A token carries the state of its own SplitMix64 generator. Time is in ticks.

records:
  Token: {due: float, seed: int}

nodes:
  Process:
    is: Atomic
    parameters: {number: 0}
    state:
      arrivals: 0
      held: {type: list<Token>}
    inputs: {tokens: int}
    outputs: {a: int, b: int, c: int, d: int}
    functions: |
      // The bits that follow from a seed.
      fn mix(seed) {
          let z = wrapping_mul(seed ^ logical_shift_right(seed, 30), -4658895280553007687);
          z = wrapping_mul(z ^ logical_shift_right(z, 27), -7723592293110705685);
          z ^ logical_shift_right(z, 31)
      }

      // The token that has arrived with this seed, with its next seed and the time at which it leaves.
      fn token(last, time) {
          let seed = wrapping_add(last, -7046029254386353131);
          let u = (logical_shift_right(mix(seed), 11) + 1) / 9007199254740992.0;
          #{due: time + 1 + floor(-ln(u) * 1e9), seed: seed}
      }
    initial: held.push(token(number, time));
    time_advance: if held.is_empty() { INF } else { held[0].due - time }
    output: |
      let seed = held[0].seed;
      switch mix(seed) & 3 { 0 => a.push(seed), 1 => b.push(seed), 2 => c.push(seed), _ => d.push(seed) }
    internal: held.shift();
    external: |
      for seed in tokens {
          arrivals += 1;
          let arrived = token(seed, time);
          let at = held.len();
          while at > 0 && held[at - 1].due > arrived.due { at -= 1; }
          held.insert(at, arrived);
      }

  Ring:
    is: Coupled
    parameters: {n: 64}
    components:
      p: {of: Process, count: n, parameters: {number: i}}
    couplings:
      - {link: "p[i].a -> p[(i + 1) % n].tokens", count: n}
      - {link: "p[i].b -> p[(i + 31) % n].tokens", count: n}
      - {link: "p[i].c -> p[(i + n / 3) % n].tokens", count: n}
      - {link: "p[i].d -> p[(i + n - 7) % n].tokens", count: n}

  run: {is: Root, top: Ring, parameters: {n: 64}, final_time: 49_999_999_999}
