//! Generates well-typed Rhai programs from a seed. It uses nothing but `std`.
//!
//! Every program ends soon, though perhaps with an overflow, a bad index or a `throw`. None touches
//! an intended difference from Rhai: those are listed in `expressions.rs`.

/// Splitmix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

pub struct Program {
    /// `fn` definitions, named `f0`, `f1` and so on.
    pub functions: String,
    /// They declare variables named `v0`, `v1` and so on, and never `return`.
    pub statements: String,
    /// A record of every variable that the statements leave.
    pub result: String,
}

impl Program {
    pub fn generate(seed: u64) -> Self {
        let mut writer = Writer {
            rng: Rng(seed),
            variables: Vec::new(),
            functions: Vec::new(),
            names: 0,
            loops: 0,
            result: None,
        };
        let functions = (0..writer.rng.below(3)).map(|_| writer.function()).collect();
        let count = 2 + writer.rng.below(7);
        let statements = (0..count).map(|_| writer.statement(2) + "\n").collect();
        let fields: Vec<_> = writer.variables.iter().map(|it| format!("{0}: {0}", it.name)).collect();
        Self { functions, statements, result: format!("#{{{}}}", fields.join(", ")) }
    }

    pub fn source(&self) -> String {
        [&*self.functions, &self.statements, &self.result].concat()
    }
}

#[derive(Clone, PartialEq)]
enum Type {
    Int,
    Float,
    Bool,
    Str,
    List(Box<Type>),
    Map(Box<Type>),
    /// With the fields `a` and `b`.
    Record(Box<[Type; 2]>),
}
use Type::*;

impl Type {
    fn mentions(&self, test: fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                List(item) | Map(item) => item.mentions(test),
                Record(fields) => fields.iter().any(|field| field.mentions(test)),
                _ => false,
            }
    }

    fn has_maps(&self) -> bool {
        self.mentions(|ty| matches!(ty, Map(_)))
    }
}

/// Forms of expressions. `@` and a letter is a hole, as [`Writer::hole`] fills it.
#[rustfmt::skip]
const INTS: &[&str] = &[
    "(@i + @i)", "(@i - @i)", "(@i * @i)", "(@i + @i * @n - @i)", "(@i / @d)", "(@i % @d)", "(-(@i))",
    "((@i % 9) ** @n)", "(@i << @k)", "(@i >> @k)", "(@i & @i)", "(@i | @i)", "(@i ^ @i)", "abs(@i)",
    "sign(@i)", "min(@i, @i)", "max(@i, @i)", "to_int(@i)", "to_int(@t * 2.5)", "sign(@t)", "len(@s)", "@s.len",
    "@s.index_of(@s)", "parse_int(`${@i}`)", "@L.len()", "@L.len", "@I.index_of(@i)", "@S.index_of(@s)",
    "@M.len()",
];
#[rustfmt::skip]
const FLOATS: &[&str] = &[
    "(@f + @f)", "(@f - @f)", "(@f * @f)", "(@f + @i)", "(@i * @f)", "(@f / 4.0)", "(@f / 3)", "(@f % 2.5)",
    "(-(@f))", "abs(@f)", "floor(@f)", "ceiling(@f)", "round(@f)", "fraction(@f)", "sqrt(@f)", "to_float(@i)",
    "min(@t, @t)", "max(@t, @i)", "parse_float(\" 2.5\")", "PI()", "E()", "@r", "@r",
];
/// The last bit of these depends on the library, so they are rounded.
#[rustfmt::skip]
const ROUNDED: &[&str] = &[
    "exp(@t)", "ln(@t)", "log(@t)", "log(@t, 3.0)", "sin(@t)", "cos(@t)", "tan(@t)", "asin(@t)", "acos(@t)",
    "atan(@t)", "atan(@t, @t)", "sinh(@t)", "cosh(@t)", "tanh(@t)", "hypot(@t, @t)", "(@t ** 2.0)", "(@t ** 3)",
];
#[rustfmt::skip]
const BOOLS: &[&str] = &[
    "(@i @c @i)", "(@i @c @i)", "(@s @c @s)", "(@t @c @t)", "(@t @c @n)", "(@b && @b)", "(@b || @b && @b)",
    "(!@b)", "(@b ^ @b)", "(@b & @b)", "(@b | @b)", "(@b == @b)", "is_even(@i)", "is_odd(@i)", "is_nan(@f)",
    "is_finite(@f)", "is_infinite(@f)", "@s.is_empty()", "@s.contains(@s)", "(@s in @s)", "@s.starts_with(@s)",
    "@s.ends_with(@s)", "@L.is_empty()", "(@i in @I)", "(@s !in @S)", "(@i in @i..@i)", "(@i in @n..=@i)",
    "(@K in @M)", "@M.is_empty()", "(@J == @J)", "(@S != @S + [])",
];
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "(@s + @s)", "(@s + @i)", "(@b + @s)", "`<${@p}|${@p}>`", "to_string(@p)", "@s.to_upper()", "@s.to_lower()",
    "@s.sub_string(@k, @k)",
];
#[rustfmt::skip]
const EXTREMES: &[&str] = &[
    "9223372036854775807", "(-9223372036854775807 - 1)", "4611686018427387904", "3037000500", "(-4294967296)",
];
const KEYS: &[&str] = &["p", "q", "z"];

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_fixed: bool,
}

struct Writer {
    rng: Rng,
    variables: Vec<Variable>,
    /// The parameters after the first, which counts down, and the result.
    functions: Vec<(Vec<Type>, Type)>,
    names: usize,
    /// How many loops are open.
    loops: usize,
    /// What the function being written returns.
    result: Option<Type>,
}

impl Writer {
    fn ty(&mut self, depth: usize) -> Type {
        match self.rng.below(if depth == 0 { 5 } else { 10 }) {
            0 | 1 => Int,
            2 => Float,
            3 => Bool,
            4 => Str,
            5..=7 => List(Box::new(self.ty(depth - 1))),
            8 => Map(Box::new(self.ty(depth - 1))),
            _ => Record(Box::new([self.ty(depth - 1), self.ty(depth - 1)])),
        }
    }

    fn ty_without(&mut self, test: fn(&Type) -> bool) -> Type {
        std::iter::repeat_with(|| self.ty(2)).find(|ty| !ty.mentions(test)).unwrap()
    }

    fn declare(&mut self, ty: Type, is_fixed: bool) -> String {
        let name = format!("v{}", self.names);
        self.names += 1;
        self.variables.push(Variable { name: name.clone(), ty, is_fixed });
        name
    }

    /// `#{...}` is a record unless its own function uses it as a map, so no map crosses a call.
    fn function(&mut self) -> String {
        let mut types: Vec<_> = (0..=self.rng.below(3)).map(|_| self.ty_without(Type::has_maps)).collect();
        let (name, result) = (format!("f{}", self.functions.len()), types.remove(0));
        let parameters: String =
            types.iter().map(|ty| format!(", {}", self.declare(ty.clone(), false))).collect();
        self.result = Some(result.clone());
        let (body, last) = (self.statement(1), self.expr(&result, 2));
        let arguments: String = types.iter().map(|ty| format!(", {}", self.expr(ty, 0))).collect();
        let again = format!("{name}(n - 1{arguments})");
        let end = match (self.rng.below(4), &result) {
            (0, _) => last,
            (1, Int | Float | Str | List(_)) => format!("if n > 0 {{ {again} + {last} }} else {{ {last} }}"),
            (2, _) => format!("if n <= 0 {{ return {last}; }} {again}"),
            _ => format!("if n > 0 {{ let inner = {again}; return inner; }} {last}"),
        };
        (self.result, self.variables) = (None, Vec::new());
        self.functions.push((types, result));
        format!("fn {name}(n{parameters}) {{ {body} {end} }}\n")
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut parts = form.split('@');
        let start = parts.next().unwrap().to_string();
        parts.fold(start, |text, part| text + self.hole(&part[..1], depth).as_str() + &part[1..])
    }

    fn hole(&mut self, kind: &str, depth: usize) -> String {
        let ty = match kind {
            "i" => Int,
            "f" => Float,
            "b" => Bool,
            "s" => Str,
            "I" => List(Box::new(Int)),
            "S" => List(Box::new(Str)),
            "L" => List(Box::new(self.ty(1))),
            "M" => Map(Box::new(self.ty(0))),
            // Two lists that are written out are compared only as far as they are equal.
            "J" => return self.fill("(@I + [])", depth),
            // Floats print in another way.
            "p" => self.ty_without(|ty| matches!(ty, Float)),
            "n" => return self.rng.below(5).to_string(),
            "k" => return self.rng.pick(&["0", "1", "2", "5", "63", "64", "(-1)", "(-3)", "(-70)"]).into(),
            "d" if self.rng.one_in(8) => Int,
            "d" => return self.rng.pick(&["2", "3", "7", "(-1)", "(-4)"]).into(),
            "c" => return self.rng.pick(&["==", "!=", "<", "<=", ">", ">="]).into(),
            "K" => return format!("{:?}", self.rng.pick(KEYS)),
            // A small float that is exact.
            "t" => return self.fill("(@i % 13 / 4.0)", depth),
            "r" => {
                let form = self.rng.pick(ROUNDED);
                return format!("round({} * 1000.3)", self.fill(form, depth));
            }
            _ => unreachable!("there is no hole `{kind}`"),
        };
        self.expr(&ty, depth)
    }

    fn literal(&mut self, ty: &Type, depth: usize) -> String {
        match ty {
            Int if self.rng.one_in(25) => self.rng.pick(EXTREMES).into(),
            Int => self.rng.pick(&["0", "1", "2", "3", "5", "12", "100", "(-1)", "(-7)"]).into(),
            Float => self.rng.pick(&["0.0", "0.1", "1.5", "(-2.5)", "3.0", "1e300", "7.25"]).into(),
            Bool => self.rng.pick(&["true", "false"]).into(),
            Str => format!("{:?}", self.rng.pick(&["", "a", "ab", "b,a,", "Éß√", " 12", "q\"\n", "p"])),
            List(item) => {
                let items: Vec<_> = (0..=self.rng.below(3)).map(|_| self.expr(item, depth)).collect();
                format!("[{}]", items.join(", "))
            }
            Map(item) => {
                let keys = &KEYS[self.rng.below(3)..];
                let entries: Vec<_> =
                    keys.iter().map(|key| format!("{key}: {}", self.expr(item, depth))).collect();
                format!("#{{{}}}", entries.join(", "))
            }
            Record(fields) => {
                format!("#{{a: {}, b: {}}}", self.expr(&fields[0], depth), self.expr(&fields[1], depth))
            }
        }
    }

    /// A variable or a part of one, with its type.
    fn place(&mut self, to_change: bool) -> Option<(String, Type)> {
        let usable: Vec<_> =
            self.variables.iter().filter(|it| !(to_change && it.is_fixed)).cloned().collect();
        let Variable { mut name, mut ty, .. } = (!usable.is_empty()).then(|| self.rng.pick(&usable))?;
        while !self.rng.one_in(3) {
            let (step, part) = match &ty {
                List(item) => (self.rng.pick(&["[0]", "[0]", "[-1]", "[-1]", "[0]", "[1]"]), &**item),
                Record(fields) => {
                    self.rng.pick(&[(".a", &fields[0]), (".b", &fields[1]), ("[\"a\"]", &fields[0])])
                }
                _ => break,
            };
            (name, ty) = (name + step, part.clone());
        }
        Some((name, ty))
    }

    fn expr(&mut self, ty: &Type, depth: usize) -> String {
        if depth == 0 || self.rng.one_in(5) {
            let found = (0..4).find_map(|_| self.place(false).filter(|(_, other)| other == ty));
            return found.map_or_else(|| self.literal(ty, 0), |(name, _)| name);
        }
        let depth = depth - 1;
        let function = self.functions.iter().rposition(|(_, result)| result == ty);
        let form = match (self.rng.below(14), ty) {
            (0, _) => {
                let test = self.expr(&Bool, depth);
                return format!(
                    "(if {test} {{ {} }} else {{ {} }})",
                    self.expr(ty, depth),
                    self.expr(ty, depth)
                );
            }
            (1, _) => return format!("({})", self.switch(depth, |this| this.expr(ty, depth))),
            (2, _) => {
                let (inner, outer) = (self.ty(0), self.variables.len());
                let value = self.expr(&inner, depth);
                let block =
                    format!("({{ let {} = {value}; {} }})", self.declare(inner, true), self.expr(ty, depth));
                self.variables.truncate(outer);
                return block;
            }
            (3, _) if !ty.has_maps() => {
                let map = self.expr(&Map(Box::new(ty.clone())), 0);
                return format!("({map}[{}] ?? {})", self.hole("K", 0), self.expr(ty, depth));
            }
            (4..=6, _) if let Some(index) = function => {
                let types = self.functions[index].0.clone();
                let arguments: String =
                    types.iter().map(|ty| format!(", {}", self.expr(ty, depth))).collect();
                return format!("f{index}({}{arguments})", self.rng.below(3));
            }
            (_, Int) => self.rng.pick(INTS),
            (_, Float) => self.rng.pick(FLOATS),
            (_, Bool) => self.rng.pick(BOOLS),
            (_, Str) => self.rng.pick(STRINGS),
            (7 | 8, List(item)) if **item == Str => {
                self.rng.pick(&["@s.split(\",\")", "@s.split(@s)", "@M.keys()"])
            }
            (9, List(item)) if !item.has_maps() => {
                return format!("{}.values()", self.expr(&Map(item.clone()), 0));
            }
            (10, List(_)) if !ty.has_maps() => {
                return format!("({} + {})", self.expr(ty, depth), self.expr(ty, depth));
            }
            _ => return self.literal(ty, depth),
        };
        self.fill(form, depth)
    }

    fn switch(&mut self, depth: usize, mut body: impl FnMut(&mut Self) -> String) -> String {
        let (value, cases): (_, &[&str]) = match self.rng.below(4) {
            0 => ("@s", &["\"\"", "\"a\" | \"ab\"", "\"p\" if @b", "_"]),
            1 => ("@b", &["true", "false"]),
            2 => ("@i % 5", &["0 if @b", "0 | 1", "-1", "2..4 if @b", "3..=40", "_"]),
            _ => ("@i", &["1 if @b", "2", "0..100 if @b", "-9..6", "_"]),
        };
        let value = self.fill(value, depth);
        let arms: Vec<_> =
            cases.iter().map(|case| format!("{} => {}", self.fill(case, 0), body(self))).collect();
        format!("switch {value} {{ {} }}", arms.join(", "))
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.variables.len();
        let statements: Vec<_> = (0..=self.rng.below(3)).map(|_| self.statement(depth)).collect();
        self.variables.truncate(outer);
        statements.join(" ")
    }

    fn statement(&mut self, depth: usize) -> String {
        match (self.rng.below(if depth == 0 { 9 } else { 14 }), self.place(true)) {
            (0 | 1, _) | (2..=6, None) => self.definition(),
            (2..=6, Some((place, ty))) => self.change(&place, &ty),
            (7 | 8, _) => {
                let jump = match self.result.clone() {
                    _ if self.loops > 0 && !self.rng.one_in(4) => {
                        self.rng.pick(&["break", "continue"]).into()
                    }
                    Some(result) => format!("return {}", self.expr(&result, 1)),
                    None if self.rng.one_in(10) => self.fill("throw @s", 0),
                    None => return self.definition(),
                };
                format!("if {} {{ {jump}; }}", self.expr(&Bool, 1))
            }
            (9, _) => format!("if {} {{ {} }}", self.expr(&Bool, 2), self.block(depth - 1)),
            (10, _) => {
                let [first, second] =
                    [(); 2].map(|()| format!("if {} {{ {} }}", self.expr(&Bool, 1), self.block(0)));
                format!("{first} else {second} else {{ {} }}", self.block(depth - 1))
            }
            (11, _) => self.switch(1, |this| format!("{{ {} }}", this.block(0))) + ";",
            _ => self.repetition(depth - 1),
        }
    }

    fn definition(&mut self) -> String {
        let ty = self.ty(2);
        match &ty {
            List(item) if self.rng.one_in(3) => {
                let (test, first) = (self.expr(&Bool, 1), self.expr(item, 1));
                let form =
                    self.rng.pick(&["$.push(?)", "$ += [?]", "$ = [?]", "$.insert(0, ?)", "$.append([?])"]);
                let name = self.declare(ty, false);
                let (before, after) = form.split_once('?').unwrap();
                format!(
                    "let {name} = []; if {name}.is_empty() || {test} {{ {}{first}{after}; }}",
                    before.replace('$', &name)
                )
            }
            Map(item) if self.rng.one_in(2) => {
                let (key, first) = (self.hole("K", 0), self.expr(item, 1));
                format!("let {0} = #{{}}; {0}[{key}] = {first};", self.declare(ty, false))
            }
            _ => {
                let (value, is_fixed) = (self.expr(&ty, 3), !ty.has_maps() && self.rng.one_in(8));
                format!(
                    "{} {} = {value};",
                    if is_fixed { "const" } else { "let" },
                    self.declare(ty, is_fixed)
                )
            }
        }
    }

    /// In a loop, a value that could double on each round is made without variables.
    fn new_value(&mut self, ty: &Type) -> String {
        if self.loops == 0 || matches!(ty, Int | Float | Bool) {
            return self.expr(ty, 2);
        }
        let variables = std::mem::take(&mut self.variables);
        let value = self.expr(ty, 1);
        self.variables = variables;
        value
    }

    fn change(&mut self, place: &str, ty: &Type) -> String {
        let (key, index) = (self.hole("K", 0), self.hole("k", 0));
        match (self.rng.below(10), ty) {
            (0..=6, Int) => {
                let form =
                    self.rng.pick(&["+= @i", "-= @i", "*= @i", "/= @d", "%= @d", "^= @i", "|= @i", "<<= @k"]);
                format!("{place} {};", self.fill(form, 2))
            }
            (0..=6, Float) => {
                let form = self.rng.pick(&["+= @f", "-= @i", "*= @f", "/= 8.0"]);
                format!("{place} {};", self.fill(form, 2))
            }
            (0..=4, Bool) => format!("{place} {}= {};", self.rng.pick(&["&", "|"]), self.new_value(ty)),
            (0..=4, Str) => format!("{place} += {};", self.new_value(ty)),
            (0 | 1, List(item)) => format!("{place}.push({});", self.new_value(item)),
            (2, List(item)) => format!("{place}.insert({index}, {});", self.new_value(item)),
            (3, List(item)) => format!("{place}.pad({}, {});", self.rng.below(6), self.new_value(item)),
            (4, List(_)) => format!("{place} += {};", self.new_value(ty)),
            (5, List(item)) if matches!(**item, Int | Str | Bool) => format!("{place}.sort();"),
            (5, List(_)) => format!("{place}.reverse();"),
            (6 | 7, List(item)) => {
                let taken = self.rng.pick(&["pop()", "shift()", "remove(1)", "remove(-2)"]);
                let otherwise = self.expr(item, 0);
                let name = self.declare((**item).clone(), false);
                format!("let {name} = if {place}.len() > 1 {{ {place}.{taken} }} else {{ {otherwise} }};")
            }
            (8, List(_) | Map(_)) if self.rng.one_in(3) => format!("{place}.clear();"),
            (0 | 1, Map(item)) => format!("{place}[{key}] = {};", self.new_value(item)),
            (2, Map(item)) => format!("{place}.set({key}, {});", self.new_value(item)),
            (3, Map(_)) => format!("if {key} in {place} {{ {place}.remove({key}); }}"),
            (4..=6, Map(item)) => {
                let outer = self.variables.len();
                let change = self.change(&format!("{place}[{key}]"), item);
                self.variables.truncate(outer);
                format!("if {key} in {place} {{ {change} }}")
            }
            _ => format!("{place} = {};", self.new_value(ty)),
        }
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (outer, rounds, item) =
            (self.variables.len(), self.rng.below(5), self.ty_without(Type::has_maps));
        let list = self.expr(&List(Box::new(item.clone())), 1);
        let range =
            self.rng.pick(&["0..@n", "@i % 3..=@n", "range(@n, 4)", "range(@n, -2, -2)", "range(0, 7, @d)"]);
        let (range, i) = (self.fill(range, 0), self.declare(Int, true));
        let (start, end) = match self.rng.below(7) {
            0 => (format!("let {i} = 0; while {i} < {rounds} {{ {i} += 1;"), "}".into()),
            1 => (format!("let {i} = 0; loop {{ {i} += 1; if {i} > {rounds} {{ break; }}"), "}".into()),
            2 => (format!("let {i} = 0; do {{ {i} += 1;"), format!("}} while {i} < {rounds};")),
            3 => (format!("let {i} = 0; do {{ {i} += 1;"), format!("}} until {i} >= {rounds};")),
            4 => (format!("for {i} in {range} {{"), "}".into()),
            _ => (
                format!("for ({}, {i}) in {list} {{ if {i} > 3 {{ break; }}", self.declare(item, true)),
                "}".into(),
            ),
        };
        self.loops += 1;
        // After `continue`, Rhai does not test the condition of a `do`.
        let body = self.block(depth).replace("continue", if end.len() > 1 { "break" } else { "continue" });
        self.loops -= 1;
        self.variables.truncate(outer);
        format!("{start} {body} {end}")
    }
}
