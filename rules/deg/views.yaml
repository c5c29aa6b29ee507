metamodel: deg
doc: The text in pictures of event graphs. Only the views in the metamodel call these functions.

functions: |
  // `name = value` for each field of a record.
  fn view_fields(record, per_line) {
      let text = "";
      for (name, index) in field_names(record) {
          let gap = if index == 0 { "" } else if index % per_line == 0 { "\n" } else { ", " };
          text += `${gap}${name} = ${field_text(record, name)}`;
      }
      text
  }

  fn view_around(before, text, after) {
      if text == "" { "" } else { before + text + after }
  }

  // Code as it is written, unless it only says what goes without saying.
  fn view_code(code, usual) {
      let text = `${code}`;
      if is_blank(code) || text == usual { "" } else { text }
  }

  fn view_arguments(code) {
      let text = view_code(code, "");
      if text.starts_with("#{") && text.ends_with("}") { text.sub_string(2, text.len() - 3) } else { text }
  }

  // One statement a line, which keeps an event round.
  fn view_action(code) {
      let text = `${code}`;
      if text.contains("\n") || text.contains("\"") { text } else { join(text.split("; "), ";\n") }
  }

  fn view_time(time) {
      let text = field_text(#{time: time}, "time");
      if time == INF { "∞" } else if text.ends_with(".0") { text.sub_string(0, text.len() - 2) } else { text }
  }

  fn view_priority(priority) {
      if priority == 0 { "" } else { `priority ${priority}` }
  }

  fn view_names(nodes) {
      let names = [];
      for node in nodes {
          names.push(node.name);
      }
      join(names, ", ")
  }

  fn view_ids(nodes) {
      let ids = [];
      for node in nodes {
          ids.push(alias(node));
      }
      join(ids, ", ")
  }

  fn view_same_class(from, to) {
      incoming(from, "ports") == incoming(to, "ports")
  }

  fn view_own_cables(port) {
      let ends = [];
      for end in port.cable {
          if view_same_class(port, end) { ends.push(end); }
      }
      view_names(ends)
  }

  // A process that names no behaviour starts in the first of its class.
  fn view_behaviour(process) {
      if process.current.len() > 0 {
          return view_names(process.current);
      }
      for class in outgoing(process, "instance_of") {
          for behaviour in class.behaviours {
              return behaviour.name;
          }
      }
      ""
  }

  // What the process sets, over what its class declares.
  fn view_state(process) {
      let lines = [view_fields(process.parameters, 1), view_fields(process.variables, 1)];
      for class in outgoing(process, "instance_of") {
          lines = [
              view_overlay(class.parameters, process.parameters),
              view_overlay(class.variables, process.variables),
          ];
      }
      join(lines, "\n")
  }

  fn view_overlay(declared, own) {
      view_fields(if misfit(declared, own) == "" { fill(declared, own) } else { own }, 1)
  }
