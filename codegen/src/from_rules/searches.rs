//! Prints a search as nested loops, one for each instruction that offers candidates.
//!
//! A search that is taken up again at one of them passes over all before it, whose registers still
//! hold what they bound.

use super::code::CodePrinter;
use crate::rust::Printer;
use graphwright_engine::ids::TypeSet;
use graphwright_engine::pattern::{Op, Pattern, Search, Step};

impl CodePrinter<'_, '_> {
    /// The name of a function that runs the search.
    pub fn search(&mut self, label: &str, pattern: &Pattern, search: &Search) -> String {
        let name = self.module.names.value(label);
        // From the last instruction outwards. `tests` are those between two loops.
        let (mut inner, mut tests) = (String::from("return Ok(true);"), Vec::new());
        for (at, instruction) in search.instructions.iter().enumerate().rev() {
            let code = self.instruction(label, pattern, at, &instruction.op);
            if !instruction.op.is_choice() {
                tests.insert(0, code);
                continue;
            }
            let passes: Vec<_> = [code].into_iter().chain(tests.drain(..)).collect();
            let next = &passes[0];
            let test = if passes.len() == 1 {
                String::new()
            } else {
                format!("if {} {{ continue; }}", fails(&passes[1..]))
            };
            inner = format!(
                "let mut again = resume.is_some(); loop {{ \
                 if resume.is_none_or(|at| at == {at}) {{ resume = None; \
                 if !{next} {{ break; }} again = true; {test} }} \
                 {inner} }}"
            );
        }
        let guard = if tests.is_empty() {
            String::new()
        } else {
            format!("if resume.is_none() && ({}) {{ return Ok(false); }}", fails(&tests))
        };
        let head = "(m: &mut Matcher, search: &Search, k: &Sites, mut resume: Option<u16>) -> Outcome<bool>";
        let end = if search.last_choice.is_some() { "Ok(false)" } else { "" };
        self.define(&name, "", head, &format!("{guard} {inner} {end}"));
        self.module.printed.insert(std::ptr::from_ref(search).cast(), name.clone());
        name
    }

    /// Code that says whether the instruction passes.
    fn instruction(&mut self, label: &str, pattern: &Pattern, at: usize, op: &Op) -> String {
        let lookup = format!("search.lookup({at})");
        match op {
            Op::Scan { node, types, lookup: None } => {
                format!("m.scan({}, {}, again)", self.register(*node), self.types(*types))
            }
            Op::Scan { node, types, .. } => {
                format!("m.scan_indexed({}, {}, {lookup}, again)?", self.register(*node), self.types(*types))
            }
            Op::ScanEdges { step, .. } => format!("m.scan_edges({}, {lookup}, again)?", self.step(step)),
            Op::Follow { step, lookup: None } => format!("m.follow({}, again)", self.step(step)),
            Op::Follow { step, .. } => format!("m.follow_indexed({}, {lookup}, again)?", self.step(step)),
            Op::FollowAt { step, position, .. } => {
                let (step, position) = (self.step(step), self.value(position));
                format!(
                    "({{ let e = &mut m.evaluator; let _position = {position}; m.follow_at({step}, _position) }})"
                )
            }
            Op::Connect { edge, ty, ends } => {
                let (edge, ty) = (self.register(*edge), self.module.edge_type(*ty));
                format!("m.connect({edge}, {ty}, [{}], again)", ends.map(|end| self.register(end)).join(", "))
            }
            Op::Reach { direction, .. } => {
                format!("m.reach(search.path({at}), {direction:?}, again)")
            }
            Op::IsPath(_) => format!("m.is_path(search.path({at}))"),
            Op::IsType(node, types) => {
                let types: Vec<_> = types.iter().map(|ty| self.module.node_type(ty)).collect();
                format!("matches!(m.type_at({}), {})", self.register(*node), types.join(" | "))
            }
            Op::Distinct([a, b]) => format!("m.are_distinct({}, {})", self.register(*a), self.register(*b)),
            Op::Test(index, _) => {
                format!("{}(&mut m.evaluator, k)?", self.filter(label, pattern, *index as usize))
            }
            Op::Exists { types, wanted } => format!("{}m.exists({})", negation(*wanted), self.types(*types)),
            Op::Condition(condition) => {
                let plan = format!("search.condition({at})");
                let call = match &condition.plan.searches.all[..] {
                    [only] => format!(
                        "{}(m, &{plan}.searches.all[0], k, None)",
                        self.module.printed[&std::ptr::from_ref(only).cast()]
                    ),
                    _ => format!("m.has_match({plan})"),
                };
                format!("{}{call}?", negation(condition.must_match))
            }
            Op::Compute(value) if value.is_item => format!("m.take_item(search.value({at}), again)?"),
            Op::Compute(_) => format!("m.compute(search.value({at}))?"),
            Op::Meter => unreachable!("only `explain` meters a search"),
        }
    }

    /// The name of the function that all searches of the pattern have for one of its filters.
    fn filter(&mut self, label: &str, pattern: &Pattern, index: usize) -> String {
        let (filter, label) =
            (&pattern.filters[index], format!("{} test", label.split(' ').next().unwrap_or(label)));
        let address = std::ptr::from_ref(filter).cast();
        if !self.module.printed.contains_key(&address) {
            let name = CodePrinter::new(self.module, self.variables).typed_formula(&label, filter);
            self.module.printed.insert(address, name);
        }
        self.module.printed[&address].clone()
    }

    fn types(&mut self, types: TypeSet) -> String {
        format!("&[{}]", types.iter().map(|ty| self.module.node_type(ty)).collect::<Vec<_>>().join(", "))
    }

    fn step(&mut self, Step { from, edge, to, ty, direction, slot }: &Step) -> String {
        let ([from, edge, to], ty) =
            ([from, edge, to].map(|at| self.register(*at)), self.module.edge_type(*ty));
        format!("(&Step::new([{from}, {edge}, {to}], {ty}, {direction:?}, {slot}))")
    }
}

fn negation(is_wanted: bool) -> &'static str {
    if is_wanted { "" } else { "!" }
}

/// Code that says whether one of the tests fails.
fn fails(tests: &[String]) -> String {
    let negated = |test: &String| test.strip_prefix('!').map_or_else(|| format!("!{test}"), String::from);
    tests.iter().map(negated).collect::<Vec<_>>().join(" || ")
}
