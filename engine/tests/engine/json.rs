//! The parser for JSON gives what the one for YAML gives: values, places and errors.

use crate::programs::Rng;
use crate::support::{Tally, for_seeds};
use graphwright_engine::text::yaml::{Document, Node};
use graphwright_engine::text::{Location, SourceFile};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "0", "-0", "17", "-1.5e+3", "2E-2", "1e999", "99999999999999999999999", "0.10", "true", "false", "null",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b", "id", " ", ": ", ",", " #", "//", "{", "]", "'", "(", "é", "😀", "\u{a0}", "\u{85}", "\u{2028}", "\u{feff}",
    "---", r#"\""#, r"\\", r"\/", r"\n", r"\t", r"\b\f\r", r"\u0000", r"\u0061", r"\u00E9", r"\ud83d\ude00",
];
const SPACES: &[&str] = &["", "", "", "", " ", "  ", "\n", "\r\n", "\n    ", "\t", "\n\t", "\r", " \n\n"];
const SLIPS: &[&str] = &[
    "", ",", ":", "\"", "}", "[", "x", "1", "\n", " # a\n", "\\", r"\ud83d", "\u{7f}", "\u{9f}", "\u{ffff}",
];

fn string(rng: &mut Rng) -> String {
    format!("\"{}\"", (0..rng.below(4)).map(|_| rng.pick(PIECES)).collect::<String>())
}

fn value(rng: &mut Rng, depth: usize) -> String {
    let spaced = |rng: &mut Rng, text: String| [rng.pick(SPACES), &text, rng.pick(SPACES)].concat();
    let text = match if depth > 2 { 3 } else { rng.below(2 + depth.min(1) * 3) } {
        0 => rng.pick(WORDS).into(),
        1 => string(rng),
        2 => {
            let items: Vec<_> = (0..rng.below(4)).map(|_| value(rng, depth - 1)).collect();
            format!("[{}{}]", items.join(","), rng.pick(SPACES))
        }
        _ => {
            let entry = |_| {
                let key = string(rng);
                let key = if depth == 0 || key.len() < 4 { key } else { spaced(rng, key) };
                format!("{key}:{}", value(rng, depth - 1))
            };
            let entries: Vec<_> = (0..depth + 1).map(entry).collect();
            format!("{{{}{}}}", entries[rng.below(depth + 2)..].join(","), rng.pick(SPACES))
        }
    };
    spaced(rng, text)
}

/// All that a reader can learn about a value.
fn described(node: Node<'_>) -> String {
    let children =
        node.pairs().flat_map(|(key, value)| [key, value]).chain(node.items().filter(|_| node.is_list()));
    let code = node.snippet("code").map(|code| code.syntax_error(1, "wrong".into(), "mend it"));
    format!(
        "{:?} {:?} {:?} {} [{}]\n",
        node.written(),
        node.scalar(),
        node.plain(),
        code.unwrap_or_else(|error| error),
        children.map(described).collect::<String>()
    )
}

fn read(text: String) -> Result<String, String> {
    let document = Document::parse(Location::Disk("a.json".into()), SourceFile::new("a.json", text));
    document.map(|document| described(document.root())).map_err(|error| error.to_string())
}

/// A comment in the first line leaves the text to the YAML parser.
fn assert_alike(text: &str) -> bool {
    let as_json = read(format!(" \n{text}"));
    assert_eq!(as_json, read(format!("#\n{text}")), "{text:?}");
    as_json.is_ok()
}

#[test]
fn generated_json_is_read_as_yaml_reads_it() {
    let loaded = Tally::default();
    for_seeds(600, |seed| loaded.note(assert_alike(&value(&mut Rng(seed), 3))));
    loaded.assert_one_in(2, "texts load");
}

#[test]
fn json_with_a_slip_is_read_or_refused_as_by_yaml() {
    let refused = Tally::default();
    for_seeds(1500, |seed| {
        let mut rng = Rng(seed);
        let mut text = value(&mut rng, 3);
        let at = text.floor_char_boundary(rng.below(text.len()));
        text.replace_range(at..text.ceil_char_boundary(at + rng.below(2)), rng.pick(SLIPS));
        refused.note(!assert_alike(&text));
    });
    refused.assert_one_in(3, "texts are refused");
}

#[test]
fn json_has_the_limits_of_yaml() {
    let nested = |depth: usize| format!("{{\"a\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let keyed = |length: usize| format!("{{\"{}\": 1}}", "k".repeat(length));
    assert!(assert_alike(&nested(100)) && assert_alike(&nested(200)) && !assert_alike(&nested(201)));
    assert!(assert_alike(&keyed(99_000)) && !assert_alike(&keyed(101_000)));
}

#[test]
fn columns_count_characters_along_a_line_of_any_length() {
    let text = format!("é\n{}", "aé√😀".repeat(2000));
    let file = SourceFile::new("a.json", text.clone());
    for (before, (at, _)) in text.char_indices().skip(2).chain([(text.len(), ' ')]).enumerate() {
        assert_eq!((file.span(at..at).line(), file.span(at..at).column()), (2, before + 1));
    }
}
