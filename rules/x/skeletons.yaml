metamodel: x
doc: |
  The code that the DEVS classes of to_devs.yaml are made of. Where `${...}` stands in it, the front end has
  put the translation of the model's statements. Variables that start with `__` are not reported.

functions: |
  // One copy of `text` for each name, which takes the place of `@`.
  fn for_each(names, text) {
      let code = "";
      for name in names { code += join(text.split("@"), name); }
      code
  }

  // Only `out` under `timeover` is a DEVS output function. Any other `send` fills an outbox, which an
  // internal event at the same instant empties.
  fn send_outboxes(ports) {
      `if state.__sending { ${for_each(ports, `outputs["@"].append(state["__out_@"]);`)} }`
  }

  fn clear_outboxes(ports) {
      `if state.__sending { ${for_each(ports, `state["__out_@"].clear();`)} state.__sending = false; }`
  }

  fn now_if_sending(otherwise) { `if state.__sending { time } else { ${otherwise} }` }

  // Runs `code` once for each value of the fullest bag. In a round each port takes its next value.
  fn in_rounds(ports, take, code) {
      `let rounds = 0;
       ${for_each(ports, `rounds = max(rounds, inputs["@"].len());`)}
       for round in 0..rounds {
           ${for_each(ports, `if round < inputs["@"].len() { ${take} }`)}
           ${code}
       }`
  }

  // Discrete classes. A handler asks for a transition by setting `next` to the rank of a state.

  fn in_state(which, arms) { `switch ${which} { ${join(arms, " ")} _ => {} }` }

  fn then_enter(handler, entries) {
      `let next = -1;
       ${handler};
       while next >= 0 {
           state.__at = next;
           state.__due = INF;
           next = -1;
           ${in_state("state.__at", entries)}
       }`
  }

  // An `out` that draws or changes anything cannot be an output function.
  fn is_output_function(handler, class) {
      handler.trigger == "timeover" && !x_has_effects(x_out(handler, class, true))
  }

  // Under `timeover`, `out` sees the values from before the body. Elsewhere it follows the body.
  fn handling(handler, class) {
      let body = `{ ${x_body(handler, class)} };`;
      if is_output_function(handler, class) { return body; }
      let out = `{ ${x_out(handler, class, false)} };`;
      if handler.trigger == "timeover" { out + body } else { body + out }
  }

  // The handlers that are due in a round take turns, in the order written.
  fn taking_turns(handlers, class) {
      let code = "";
      for (handler, turn) in handlers {
          let has_arrived = for_each(handler.ports, ` || round < inputs["@"].len()`);
          code += `if turn == ${turn} && (false${has_arrived}) { ${handling(handler, class)} }`;
      }
      code
  }

  // Continuous classes. `__values` is every variable at the time `__start` of the last event.

  fn values_now() { "ode_values_at(parameters.program, state.__start, state.__values, time)" }

  // Runs the body of each `when` whose condition has become true, until no more does.
  fn react(reactions) {
      `let before = state.__values;
       let is_settled = false;
       while !is_settled {
           let previous = values;
           is_settled = true;
           ${reactions}
           before = previous;
           if !is_settled { values = ode_settle(parameters.program, time, values); }
       }
       state.__start = time;
       state.__values = values;`
  }
