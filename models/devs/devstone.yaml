metamodel: devs
doc: |
  DEVStone, a family of benchmarks. Each level holds the next one, and beside it atomic components,
  whose number follows from the width. The innermost level holds one. A single value at time 0 sets
  everything off. The four kinds differ in how they are coupled. By their definition some outputs
  lead nowhere, and `check` warns of those.

enums:
  Kind: [LI, HI, HO, HOmod]

nodes:
  Spark:
    is: Atomic
    state: {sent: false}
    outputs: {y: int}
    time_advance: if sent { INF } else { 0 }
    output: y.push(1)
    internal: sent = true;

  Stone:
    is: Atomic
    doc: Answers each bag at once, with one more than the last value in it.
    state: {internals: 0, externals: 0, messages: 0, latest: 0}
    inputs: {x: int}
    outputs: {y: int}
    time_advance: if internals < externals { 0 } else { INF }
    output: y.push(latest + 1)
    internal: internals += 1;
    external: |
      externals += 1;
      messages += x.len();
      latest = x[-1];

  LI:
    is: Coupled
    doc: The input goes to every component.
    parameters: &size {width: 1, depth: 1}
    inputs: {x: int}
    outputs: {y: int}
    components:
      core: &core {of: Stone, count: "if depth == 1 { 1 } else { 0 }"}
      inner: {of: LI, count: &one_more "min(depth - 1, 1)", parameters: &below {width: width, depth: depth - 1}}
      row: &row {of: Stone, count: "if depth == 1 { 0 } else { width - 1 }"}
    couplings: [x -> core.x, core.y -> y, x -> inner.x, inner.y -> y, x -> row.x]

  HI:
    is: Coupled
    doc: The row is also a chain.
    parameters: *size
    inputs: {x: int}
    outputs: {y: int}
    components:
      core: *core
      inner: {of: HI, count: *one_more, parameters: *below}
      row: *row
    couplings:
      - x -> core.x
      - core.y -> y
      - x -> inner.x
      - inner.y -> y
      - x -> row.x
      - &chain
        link: row[i].y -> row[i + 1].x
        count: if depth == 1 { 0 } else { max(width - 2, 0) }

  HO:
    is: Coupled
    doc: The chain has an input and an output of its own.
    parameters: *size
    inputs: {x: int, x2: int}
    outputs: {y: int, y2: int}
    components:
      core: *core
      inner: {of: HO, count: *one_more, parameters: *below}
      row: *row
    couplings:
      - x -> core.x
      - core.y -> y
      - x -> inner.x
      - x -> inner.x2
      - inner.y -> y
      - x2 -> row.x
      - *chain
      - row.y -> y2

  HOmod:
    is: Coupled
    doc: |
      The second input goes to the row and to chains of 1, 2, 3 and more components, which lie one after
      the other in `chains`. Each chain feeds the whole row, and the row feeds the next level.
    parameters: *size
    inputs: {x: int, x2: int}
    outputs: {y: int}
    functions: |
      fn chain_count(width, depth) { if depth == 1 { 0 } else { width - 1 } }

      fn triangle(n) { n * (n + 1) / 2 }

      // The member at which a link starts. The chain n, from 0, has n links.
      fn linked(link) { link + to_int((1 + sqrt(1 + 8 * link)) / 2) }
    components:
      core: *core
      inner: {of: HOmod, count: *one_more, parameters: *below}
      row: *row
      chains: {of: Stone, count: "triangle(chain_count(width, depth))"}
    couplings:
      - x -> core.x
      - core.y -> y
      - x -> inner.x
      - inner.y -> y
      - x2 -> row.x
      - row.y -> inner.x2
      - link: x2 -> chains[triangle(i)].x
        count: chain_count(width, depth)
      - link: chains[linked(i)].y -> chains[linked(i) + 1].x
        count: triangle(chain_count(width, depth) - 1)
      - link: chains[triangle(i) + i].y -> row.x
        count: chain_count(width, depth)

  DEVStone:
    is: Coupled
    parameters: {kind: {type: Kind}, width: 1, depth: 1}
    outputs: {y: int}
    components:
      spark: Spark
      li: {of: LI, count: 'if kind == "LI" { 1 } else { 0 }', parameters: &whole {width: width, depth: depth}}
      hi: {of: HI, count: 'if kind == "HI" { 1 } else { 0 }', parameters: *whole}
      ho: {of: HO, count: 'if kind == "HO" { 1 } else { 0 }', parameters: *whole}
      homod: {of: HOmod, count: 'if kind == "HOmod" { 1 } else { 0 }', parameters: *whole}
    couplings:
      - spark.y -> li.x
      - spark.y -> hi.x
      - spark.y -> ho.x
      - spark.y -> ho.x2
      - spark.y -> homod.x
      - spark.y -> homod.x2
      - li.y -> y
      - hi.y -> y
      - ho.y -> y
      - homod.y -> y

  run: {is: Root, top: DEVStone, parameters: {kind: '"HI"', width: 4, depth: 3}}
