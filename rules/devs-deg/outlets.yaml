metamodel: devs-deg
doc: What the simulator, the checks and the pictures all ask of an outlet.

functions: |
  // Whether an outlet takes the events of this name.
  fn lets_out(outlet, name) {
      let kinds = outlet.only;
      if kinds.is_empty() { return true; }
      // The checks ask this too, so the types may still form a cycle.
      let at = 0;
      while at < kinds.len() {
          if kinds[at].name == name { return true; }
          for heir in incoming(kinds[at], "extends") {
              if heir !in kinds { kinds.push(heir); }
          }
          at += 1;
      }
      false
  }
