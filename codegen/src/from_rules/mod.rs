//! Exports any formalism, by printing its rules as Rust.
//!
//! ```text
//! formalism ─record─▶ its files ─load again─▶ parts ──┬─ searches ─▶ src/rules.rs
//!                                                     ├─ changes ──▶
//!                                             flow ───── programs ─▶
//! model ──────────────────────────────────▶ held code ─────────────▶ src/held.rs
//! ```

mod calls;
mod changes;
mod code;
mod files;
mod held;
mod module;
mod programs;
mod searches;

pub use files::Start;

use crate::Package;
use code::CodePrinter;
use files::Carried;
use graphwright_engine::Formalism;
use graphwright_engine::expr::Builtin;
use graphwright_engine::native::{Listed, Part, Parts, held_code};
use graphwright_engine::text::{Diagnostics, Result};
use module::Module;

/// The crate that runs the models of a formalism, and the code of the one that it starts with.
pub fn export_from_rules(
    formalism: &Formalism,
    start: Start<'_>,
    name: &str,
) -> Result<Package, Diagnostics> {
    let (carried, formalism, model) = Carried::record(formalism, start)?;
    let mut package = Package::with_engine(name);
    package.add("src/rules.rs", print_rules(&formalism)?);
    let held = model.map_or_else(Vec::new, |model| held_code(&formalism, &model));
    package.add("src/held.rs", held::print(&held, &formalism.metamodel)?);
    // Checks, and code that no trial has compiled, are in no printed function, so it is their text that tells.
    let code =
        held.iter().flat_map(|it| it.code.0.preludes.iter().chain([&it.code.0])).map(|it| it.text.as_str());
    if carried.texts().chain(code).any(Builtin::may_need_numerics) {
        package.add_numerics_to_engine();
    }
    carried.add_to(&mut package);
    Ok(package)
}

fn print_rules(Formalism { rules, metamodel, .. }: &Formalism) -> Result<String> {
    let parts = Parts::of(rules, metamodel);
    let mut module = Module::new(metamodel, &parts.numbering);
    let functions: Vec<_> = parts.list.iter().map(|listed| print_part(listed, &mut module)).collect();
    module.items.push(programs::print(rules));
    module.items.push(format!(
        "pub static PRINTOUT: Printout = Printout {{ functions: &[{}], programs, held: crate::held::CODE }};",
        functions.join(", ")
    ));
    module.finish("The searches, the changes and the programs of the rules.")
}

/// Adds the function of a part, and returns its entry in the table.
fn print_part<'a>(Listed { label, variables, part }: &Listed<'a>, module: &mut Module<'a>) -> String {
    let mut printer = CodePrinter::new(module, variables);
    match part {
        Part::Search(pattern, search) => {
            format!("Function::Search({})", printer.search(label, pattern, search))
        }
        Part::Value(value) => format!("Function::Value({})", printer.formula(label, value)),
        Part::Action(action) => format!("Function::Action({})", printer.typed_formula(label, action)),
        Part::Creation(creation) => format!("Function::Change({})", printer.creation(label, creation)),
        Part::Application(rewrite) => format!("Function::Change({})", printer.application(label, rewrite)),
    }
}
