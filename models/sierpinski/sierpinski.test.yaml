metamodel: metamodel.yaml
cases:
  one split makes three triangles:
    model: model.yaml
    run: Split
    expect:
      nodes:
        top: {is: A, side: left}
        left: {is: AB, side: [right, west]}
        right: {is: CA, side: [top, bottom]}
        west: {is: B, side: bottom}
        bottom: {is: BC, side: [left, east]}
        east: {is: C, side: right}

  no generations change nothing:
    model: model.yaml
    set: {generations: 0}
    run: main
    expect: {model: model.yaml}

  five generations:
    doc: After n generations there are (3^(n+1) + 3) / 2 corners and 3^(n+1) sides, from (3^n - 1) / 2 splits.
    model: model.yaml
    set: {generations: 5}
    run: main
    expect: {count: {Corner: 366}, edges: 729, steps: 121}

  an open triangle is not split:
    nodes:
      a: {is: A, side: b}
      b: {is: B, side: c}
      c: {is: C}
    run: Split
    expect: {stop: failed}
