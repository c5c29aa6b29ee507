//! Generates DEVS hierarchies over the classes of `fixtures/mixers.yaml`, from a seed.

use crate::programs::Rng;

pub const ATOMICS: [&str; 3] = ["Mixer", "Blender", "Gate"];
pub const INPUTS: [&str; 2] = ["a", "b"];
pub const OUTPUTS: [&str; 2] = ["x", "y"];

pub struct Part {
    /// The atomic classes are numbered first, and then the coupled ones.
    pub class: usize,
    pub count: Option<usize>,
    pub salt: i64,
}

#[derive(Clone, Copy)]
pub struct End {
    /// Without one, it is a port of the class itself.
    pub part: Option<usize>,
    /// The member is `(i + shift) % count`. Without one, it is every member.
    pub shift: Option<usize>,
    pub port: usize,
}

pub struct Link {
    pub from: End,
    pub to: End,
    pub count: usize,
    pub filters: bool,
    pub translates: bool,
}

pub struct Class {
    pub parts: Vec<Part>,
    pub links: Vec<Link>,
    pub select: Vec<usize>,
    pub chooses: bool,
}

/// The coupled classes. Each uses only earlier ones, and the last is the top.
pub struct Hierarchy(pub Vec<Class>);

impl Hierarchy {
    /// The top holds `systems` hierarchies, so that one native build tests them all.
    pub fn generate(seed: u64, systems: usize) -> Self {
        let (mut rng, mut classes, mut tops) = (Rng(seed), Vec::new(), Vec::new());
        for _ in 0..systems {
            let first = ATOMICS.len() + classes.len();
            for level in 0..1 + rng.below(3) {
                let parts = (0..2 + rng.below(2)).map(|position| {
                    let class = match position {
                        0 if level > 0 => first + level - 1,
                        _ if level > 0 && rng.one_in(4) => first + rng.below(level),
                        _ => rng.below(ATOMICS.len()),
                    };
                    Part { class, count: rng.one_in(3).then(|| 2 + rng.below(2)), salt: rng.below(50) as i64 }
                });
                let parts = parts.collect();
                classes.push(Class::couple(&mut rng, parts));
            }
            tops.push(Part { class: ATOMICS.len() + classes.len() - 1, count: None, salt: 1 });
        }
        classes.push(Class::couple(&mut rng, tops));
        Self(classes)
    }

    pub fn text(&self, algorithm: &str) -> String {
        let classes: String =
            self.0.iter().enumerate().map(|(at, class)| class.text(ATOMICS.len() + at)).collect();
        let top = class_name(ATOMICS.len() + self.0.len() - 1);
        format!(
            "metamodel: devs\nimports: [mixers.yaml]\nnodes:\n{classes}  \
             run: {{is: Root, top: {top}, algorithm: {algorithm}}}\n"
        )
    }
}

fn class_name(number: usize) -> String {
    ATOMICS.get(number).map_or_else(|| format!("C{number}"), |name| name.to_string())
}

impl Class {
    fn couple(rng: &mut Rng, parts: Vec<Part>) -> Self {
        let mut links = Vec::new();
        while links.len() < 2 * parts.len() + 1 {
            let [from, mut to] = [(); 2].map(|()| {
                let part = (!rng.one_in(4)).then(|| rng.below(parts.len()));
                let shift = part.and_then(|part| parts[part].count).filter(|_| !rng.one_in(3));
                End { part, shift: shift.map(|count| rng.below(count)), port: rng.below(2) }
            });
            // Only different members of an array may be coupled within one component.
            match from.shift {
                _ if from.part != to.part => {}
                Some(shift) => to.shift = Some(shift + 1),
                None => continue,
            }
            let count = if from.shift.or(to.shift).is_some() { 1 + rng.below(3) } else { 1 };
            links.push(Link { from, to, count, filters: rng.one_in(4), translates: rng.one_in(3) });
        }
        let mut select: Vec<_> = (0..parts.len()).collect();
        select.sort_by_cached_key(|_| rng.bits());
        Self { parts, links, select, chooses: rng.one_in(4) }
    }

    fn end_text(&self, end: End, ports: [&str; 2], own_ports: [&str; 2]) -> String {
        let Some(part) = end.part else { return own_ports[end.port].into() };
        let index = end.shift.map(|shift| format!("[(i + {shift}) % {}]", self.parts[part].count.unwrap()));
        format!("p{part}{}.{}", index.unwrap_or_default(), ports[end.port])
    }

    fn text(&self, number: usize) -> String {
        let mut text = format!(
            "  {}:\n    is: Coupled\n    parameters: {{salt: 0}}\n    inputs: {{a: int, b: int}}\n    \
             outputs: {{x: int, y: int}}\n    components:\n",
            class_name(number)
        );
        for (at, Part { class, count, salt }) in self.parts.iter().enumerate() {
            let count = count.map(|count| format!(", count: {count}")).unwrap_or_default();
            let class = class_name(*class);
            text += &format!(
                "      p{at}: {{of: {class}{count}, parameters: {{salt: salt * 3 + i + {salt}}}}}\n"
            );
        }
        text += "    couplings:\n";
        for link in &self.links {
            let (from, to) =
                (self.end_text(link.from, OUTPUTS, INPUTS), self.end_text(link.to, INPUTS, OUTPUTS));
            text += &format!("      - link: {from} -> {to}\n        count: {}\n", link.count);
            if link.filters {
                text += "        when: (value + sender + 2 * receiver + i) % 3 != 0\n";
            }
            if link.translates {
                text += "        translate: value * 2 + sender + 3 * receiver + i + salt\n";
            }
        }
        let select: Vec<_> = self.select.iter().map(|part| format!("p{part}")).collect();
        text += &format!("    select: [{}]\n", select.join(", "));
        if self.chooses {
            text += "    choose: imminent[(to_int(time) + salt) % imminent.len()]\n";
        }
        text
    }
}
