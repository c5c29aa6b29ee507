//! The forms that the readers accept, as schemas.

use serde_json::{Value as Json, json};

/// The version that editors support best.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// A key, the form of its value, and what it means.
pub type Key = (&'static str, Json, &'static str);

/// A whole schema: `root`, and the definitions that [`defined`] refers to.
pub fn document<K: Into<String>>(
    title: &str,
    root: Json,
    definitions: impl IntoIterator<Item = (K, Json)>,
) -> Json {
    let mut document = json!({"$schema": DRAFT, "title": title});
    root.as_object().into_iter().flatten().for_each(|(key, value)| document[key] = value.clone());
    document["definitions"] = definitions.into_iter().collect();
    document
}

pub fn defined(name: &str) -> Json {
    json!({"$ref": format!("#/definitions/{name}")})
}

pub fn described(form: Json, description: &str) -> Json {
    // Keys beside `$ref` would be ignored.
    let mut form = if form.get("$ref").is_some() { json!({"allOf": [form]}) } else { form };
    form["description"] = description.trim().into();
    form
}

/// A map with the `keys` of a reader, and no others. One that `known` lacks may have any value.
pub fn fields(keys: &[&str], required: &[&str], known: &[Key]) -> Json {
    let doc = [("doc", text(), "What this is for.")];
    let property = |&key: &&str| {
        let entry = known.iter().chain(&doc).find(|(name, ..)| *name == key);
        (key.to_string(), entry.map_or(json!({}), |(_, form, meaning)| described(form.clone(), meaning)))
    };
    closed(keys.iter().map(property).collect(), required)
}

/// A map with only these properties. If none is required, no value at all stands for an empty one.
pub fn closed(properties: Json, required: &[&str]) -> Json {
    let mut map =
        json!({"type": ["object", "null"], "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        (map["type"], map["required"]) = ("object".into(), required.into());
    }
    map
}

/// A map that must have one of these keys.
pub fn with_one_of(mut map: Json, keys: &[&str]) -> Json {
    map["type"] = "object".into();
    map["oneOf"] = keys.iter().map(|key| json!({"required": [key]})).collect();
    map
}

/// A map from names of the user's choice.
pub fn map_of(value: Json) -> Json {
    json!({"type": ["object", "null"], "additionalProperties": value})
}

pub fn list_of(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

/// A list, one item alone, or nothing.
pub fn items(item: Json) -> Json {
    either([item.clone(), list_of(item), json!({"type": "null"})])
}

pub fn either(forms: impl IntoIterator<Item = Json>) -> Json {
    json!({"anyOf": Vec::from_iter(forms)})
}

pub fn anything() -> Json {
    json!({})
}

/// The readers take any scalar for text.
pub fn text() -> Json {
    json!({"type": ["string", "number", "boolean"]})
}

pub fn flag() -> Json {
    json!({"type": "boolean"})
}

/// One of these, also where YAML reads it as a number or a boolean.
pub fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Json {
    let spellings = |word: &str| std::iter::once(Json::from(word)).chain(word.parse().ok());
    json!({"enum": words.into_iter().flat_map(spellings).collect::<Json>()})
}

pub fn matching(pattern: &str) -> Json {
    json!({"type": "string", "pattern": pattern})
}

/// To YAML, `1_000` is a string.
pub fn int() -> Json {
    either([json!({"type": "integer"}), matching("^([-+]?[0-9]+_[0-9_]*|0x[0-9a-fA-F_]+)$")])
}

pub fn count() -> Json {
    either([json!({"type": "integer", "minimum": 0}), matching("^[0-9]+_[0-9_]*$")])
}

pub fn float() -> Json {
    let spelt = r"^(-?(inf|INF)|[-+]?\.(inf|Inf|INF)|NaN|\.(nan|NaN|NAN)|[-+]?[0-9.]+_[0-9_.eE+-]*)$";
    either([json!({"type": "number"}), matching(spelt)])
}

/// A type such as `list<int>`, or a record as a map. The schema must define `type` as this.
pub fn value_type() -> Json {
    let common = ["bool", "int", "float", "string", "record", "list<int>", "map<int>"];
    either([
        json!({"type": "string", "examples": common}),
        json!({"type": "object", "additionalProperties": defined("type")}),
    ])
}

pub fn severity() -> Json {
    words([crate::text::Severity::Error, crate::text::Severity::Warning].map(|it| it.name()))
}

pub fn enums_key() -> Key {
    ("enums", map_of(items(text())), "Named enums, each a list of its values.")
}

pub fn records_key() -> Key {
    ("records", map_of(defined("type")), "Named records, each a map from fields to types.")
}

pub fn metamodel_key() -> Key {
    ("metamodel", text(), "The metamodel: a bundled name, or a path from this file.")
}
