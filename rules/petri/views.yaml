metamodel: petri
doc: The text in pictures of nets. Only the views in the metamodel call these functions.

functions: |
  fn view_tokens(tokens) {
      switch tokens {
          0 => "",
          1 => "●",
          2 => "●●",
          3 => "●\n●●",
          4 => "●●\n●●",
          _ => `${tokens}`,
      }
  }

  fn view_weight(weight) {
      if weight == 1 { "" } else { `${weight}` }
  }

  fn view_capacity(capacity) {
      let text = `${capacity}`;
      if text.ends_with(".0") { text.sub_string(0, text.len() - 2) } else { text }
  }
