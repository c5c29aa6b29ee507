//! X text becomes a model and the model text again, and no text makes the front end panic.

use crate::folder::{Folder, in_repository, repository_file};
use crate::programs::Rng;
use graphwright::engine::Formalism;
use graphwright::engine::model::{Model, Syntax};
use graphwright::engine::text::{Diagnostics, Location};

struct FrontEnd {
    formalism: Formalism,
    syntax: &'static Syntax,
    folder: Folder,
}

impl FrontEnd {
    fn new() -> Self {
        let library = graphwright::bundled();
        let (formalism, _) =
            Formalism::open(in_repository("models/x/shop.x").as_ref(), &[], &library).unwrap();
        Self { formalism, syntax: Syntax::of("a.x".as_ref(), &library).unwrap(), folder: Folder::with(&[]) }
    }

    fn read(&self, text: &str) -> Result<Model, Diagnostics> {
        self.folder.write("model.x", text);
        (self.syntax.read)(&Location::Disk(self.folder.0.path().join("model.x")), &self.formalism.metamodel)
    }

    fn reprint(&self, text: &str) -> String {
        let model = self.read(text).unwrap_or_else(|errors| panic!("{text}\n{errors}"));
        (self.syntax.write)(&model).unwrap()
    }
}

/// Writes programs whose words are set apart by spaces, in the form that the printer chooses.
struct Writer(Rng);

impl Writer {
    fn name(&mut self) -> &'static str {
        self.0.pick(&["a", "on", "off", "signal", "液位", "größe", "x_1", "value", "in", "part"])
    }

    fn several(&mut self, most: usize, mut write: impl FnMut(&mut Self) -> String) -> String {
        (0..self.0.below(most + 1)).map(|_| write(self)).collect::<Vec<_>>().join(" ")
    }

    fn expression(&mut self, depth: usize) -> String {
        let inner = |it: &mut Self| it.expression(depth - 1);
        match self.0.below(if depth == 0 { 2 } else { 7 }) {
            0 => self.0.pick(&["1", "2.5e-3", "true", "\"//no\\\"comment/*\"", "time"]).into(),
            1 => self.name().into(),
            2 => format!(
                "( {} {} {} )",
                inner(self),
                self.0.pick(&["+", "*", "^", "<=", "and", "%"]),
                inner(self)
            ),
            3 => format!("f ( {} , k = {} )", inner(self), inner(self)),
            4 => format!("{} [ {} ] . {}", self.name(), inner(self), self.name()),
            5 => format!("( if {} then {{ {} }} else - {} )", inner(self), inner(self), inner(self)),
            _ => format!("( not {} )", inner(self)),
        }
    }

    fn declaration(&mut self) -> String {
        let ty = self.0.pick(&["real", "int", "list < real >", "map < string , list < int > >", "Kind"]);
        let size = self.several(1, |it| format!("[ {} , 2 ]", it.expression(1)));
        format!("{ty} {} {size} {} ;", self.name(), self.several(1, |it| format!("= {}", it.expression(2))))
    }

    fn statements(&mut self, depth: usize) -> String {
        self.several(3, |it| {
            let (value, inner) = (it.expression(2), |it: &mut Self| it.statements(depth - 1));
            match it.0.below(if depth == 0 { 5 } else { 8 }) {
                0 => format!("{} = {value} ;", it.name()),
                1 => format!("( a , b ) = g ( {value} ) ;"),
                2 => format!("send ( {} , {value} ) ;", it.name()),
                3 => it.0.pick(&["break ;", "return ;"]).into(),
                4 => it.declaration(),
                5 => format!("while {value} loop {} end ;", inner(it)),
                6 => format!("for i in 1 : {value} loop {} end ;", inner(it)),
                _ => {
                    let others =
                        it.several(2, |it| format!("elseif {} then {}", it.expression(1), inner(it)));
                    format!(
                        "if {value} then {} {others} {} end ;",
                        inner(it),
                        it.several(1, |it| format!("else {}", inner(it)))
                    )
                }
            }
        })
    }

    fn handler(&mut self, trigger: &str) -> String {
        format!(
            "when {trigger} then {} {} end ;",
            self.statements(1),
            self.several(1, |_| "out send ( a , 1 ) ;".into())
        )
    }

    fn section(&mut self, name: &str) -> String {
        let first = match name {
            "parameter" | "value" => self.declaration(),
            "port" => {
                format!("{} {}", self.0.pick(&["event input", "output", "message", ""]), self.declaration())
            }
            "part" => format!("Base {} [ 3 ] ( k = {} , c = 2 ) ;", self.name(), self.expression(1)),
            "connection" => {
                format!("for i in 1 : 2 loop connect ( a [ i + 1 ] . on , {} ) ; end ;", self.name())
            }
            "state" => {
                let handlers = self.several(3, |it| {
                    let trigger = it.0.pick(&["entry ( )", "timeover ( )", "receive ( a , on )"]);
                    it.handler(trigger)
                });
                format!("{} state {} {handlers} end ;", self.0.pick(&["initial", ""]), self.name())
            }
            "equation" => format!("der ( a ) = {} ; {}", self.expression(2), self.handler("a > 1")),
            "plan" => return format!("plan {} {} end ;", self.name(), self.statements(2)),
            _ => format!("a = 1 ; {}", self.statements(2)),
        };
        format!("{name} : {first}")
    }

    fn program(&mut self) -> String {
        let mut sections =
            ["parameter", "value", "port", "part", "connection", "state", "equation", "plan", "action"];
        sections.sort_by_cached_key(|_| self.0.bits());
        let sections: Vec<_> = sections[self.0.below(9)..].iter().map(|name| self.section(name)).collect();
        let kind = self.0.pick(&["class", "partial couple", "discrete", "agent"]);
        format!(
            "within a . b ; enum Kind {{ on , off }} class Base end ; \
             {kind} Model import p . Base as B ; extends Base ( k = 1 ) ; {} end ;",
            sections.join(" ")
        )
    }
}

/// The text without white space and numbered comments, and the numbers of those comments.
fn words_and_comments(text: &str) -> (String, Vec<usize>) {
    let mut numbers: Vec<_> =
        text.split('#').skip(1).step_by(2).map(|number| number.parse().unwrap()).collect();
    numbers.sort();
    let bare: String = text.split('#').step_by(2).collect::<Vec<_>>().join("#").split_whitespace().collect();
    (bare.replace("/*#*/", "").replace("//#", ""), numbers)
}

#[test]
fn a_round_trip_keeps_every_word_and_every_comment() {
    let (front_end, mut comments) = (FrontEnd::new(), 0);
    for seed in 0..300 {
        let mut writer = Writer(Rng(seed));
        let mut text = String::new();
        for (number, word) in writer.program().split_whitespace().enumerate() {
            text += &match writer.0.below(40) {
                0 => format!("// #{number}#\n{word} "),
                1 => format!("/* #{number}#\n */ {word} "),
                2 => format!("{word} /* #{number}# */ // #0#\r\n"),
                3..10 => format!("{word}\n"),
                _ => format!("{word} "),
            };
        }
        let printed = front_end.reprint(&text);
        assert_eq!(words_and_comments(&printed), words_and_comments(&text), "seed {seed}\n{text}\n{printed}");
        let settled = front_end.reprint(&printed);
        assert_eq!(front_end.reprint(&settled), settled, "seed {seed}");
        comments += words_and_comments(&text).1.len();
    }
    assert!(comments > 1000);
}

const MODELS: [&str; 7] = ["shop", "line", "auction", "learning", "plant", "ladder", "ball"];

#[test]
fn convert_goes_through_yaml_and_back_without_a_change() {
    for name in MODELS {
        let original = repository_file(&format!("models/x/{name}.x"));
        let folder = Folder::with(&[("model.x", &original)]);
        folder.run(0, &["convert", "model.x", "-o", "model.yaml"]);
        folder.run(0, &["convert", "model.yaml", "-o", "again.x"]);
        assert_eq!(folder.read("again.x"), original);
        let run = |file| folder.json(0, &["run", file, "--until", "3"]);
        assert_eq!(run("model.yaml"), run("model.x"));
    }
}

#[test]
fn no_damaged_text_panics() {
    let (front_end, mut rng, mut checked) = (FrontEnd::new(), Rng(1), 0);
    let texts = MODELS.map(|name| repository_file(&format!("models/x/{name}.x")));
    for round in 0..1500 {
        let text = rng.pick(&texts);
        let mut words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..1 + rng.below(2) {
            let (at, other) = (rng.below(words.len()), rng.pick(&words));
            match rng.below(4) {
                0 => _ = words.remove(at),
                1 => words.insert(at, rng.pick(&["\"", "/*", "(", "[", "；", "end;", "1e999", "\0", "."])),
                _ => words[at] = other,
            }
        }
        match front_end.read(&words.concat()) {
            Err(errors) => assert!(errors.0.iter().all(|error| error.span.is_some()), "{errors}"),
            Ok(model) if front_end.formalism.admit(&model).is_ok() && round % 4 == 0 => {
                front_end.formalism.lowering().unwrap().unwrap().check(&model);
                checked += 1;
            }
            Ok(_) => {}
        }
    }
    assert!(checked > 20, "only {checked} damaged models were lowered");
}

#[test]
fn deep_nesting_is_refused() {
    let front_end = FrontEnd::new();
    for (opener, closer) in
        [("(", ")"), ("-", ""), ("{", "}"), ("a[", "]"), ("not ", ""), ("1+", ""), ("2^", "")]
    {
        let value = format!("{}1{}", opener.repeat(100_000), closer.repeat(100_000));
        let errors = front_end.read(&format!("record R value: real a = {value}; end;")).err().unwrap();
        assert!(
            errors.0[0].message.contains("40") || errors.0[0].message.contains("100"),
            "{}",
            errors.0[0].message
        );
    }
    let blocks = format!("function f action: {} end;", "while true loop\n".repeat(100_000));
    assert!(front_end.read(&blocks).err().unwrap().0[0].message.contains("nests deeper"));
}

#[test]
fn a_file_as_windows_saves_it_runs_alike() {
    let text = repository_file("models/x/plant.x");
    let folder =
        Folder::with(&[("a.x", &text), ("B.XL", &format!("\u{feff}{}", text.replace('\n', "\r\n")))]);
    assert_eq!(
        folder.json(0, &["run", "a.x", "--until", "30"]),
        folder.json(0, &["run", "B.XL", "--until", "30"])
    );
}
