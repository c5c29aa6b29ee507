metamodel: statemachine
doc: The text in pictures of state machines. Only the views in the metamodel call these functions.

functions: |
  fn view_variables(variables) {
      let fields = [];
      for name in field_names(variables) {
          fields.push(`${name} = ${field_text(variables, name)}`);
      }
      join(fields, ", ")
  }

  fn view_action(before, code) {
      if is_blank(code) { "" } else { `${before}${code}` }
  }

  // `event [guard]` above `/ action`.
  fn view_transition(transition) {
      let guard = `${transition.guard}`;
      let trigger = if guard == "true" { transition.event } else { `${transition.event} [${guard}]` };
      trigger + "\n" + view_action("/ ", transition.action)
  }

  fn view_is_active(state) {
      for inner in state.states {
          if view_is_active(inner) { return true; }
      }
      incoming(state, "current").len() > 0
  }
