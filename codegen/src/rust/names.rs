//! Makes Rust identifiers out of any text, so that names that differ stay different.

use std::collections::HashMap;

/// The names that printed code uses for itself, and a keyword that `syn` may not know.
const RESERVED: [&str; 21] = [
    "NoFields", "stream", "budget", "gen", "Budget", "Fault", "List", "Locate", "Map", "Place", "Stream",
    "Text", "ToData", "BitAnd", "BitOr", "BitXor", "Result", "Option", "Ok", "Some", "None",
];

/// The ASCII words of a text, in lower case. The first starts with a letter.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in text.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    let prefix = (!spaced.trim_start().starts_with(char::is_alphabetic)).then_some("x");
    prefix.into_iter().chain(spaced.split_whitespace()).map(String::from).collect()
}

/// The identifiers of one namespace, each with the last number that was put after it.
#[derive(Default)]
pub struct Names(HashMap<String, u32>);

impl Names {
    /// A namespace in which these are taken.
    pub fn without(taken: &[&str]) -> Self {
        Self(taken.iter().map(|name| (name.to_string(), 1)).collect())
    }

    /// In snake case. It never starts with `_`, which temporaries do.
    pub fn value(&mut self, text: &str) -> String {
        self.fresh(&words(text).join("_"), "_")
    }

    pub fn of_type(&mut self, text: &str) -> String {
        let capitalised = |word: &String| word[..1].to_uppercase() + &word[1..];
        self.fresh(&words(text).iter().map(capitalised).collect::<String>(), "")
    }

    fn fresh(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_string();
        while self.0.contains_key(&name)
            || RESERVED.contains(&&*name)
            || syn::parse_str::<syn::Ident>(&name).is_err()
        {
            let number = self.0.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
