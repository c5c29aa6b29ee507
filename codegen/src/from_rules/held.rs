//! Prints the code that a model holds: a function for each shape of its scope, and the table of them.

use super::code::{CodePrinter, copied, wrapped};
use super::module::Module;
use graphwright_engine::expr::{Numbering, Routine};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::native::HeldCode;
use graphwright_engine::text::Result;
use graphwright_engine::value::Type;
use indexmap::IndexSet;

pub fn print(all: &[HeldCode], metamodel: &Metamodel) -> Result<String> {
    let routines = all.iter().flat_map(|held| held.versions.values());
    let (none, numberings) =
        (Numbering::default(), routines.map(|it| Numbering::new([&it.body])).collect::<Vec<_>>());
    let (mut module, mut numberings) = (Module::new(metamodel, &none), numberings.iter());
    let (mut entries, mut preludes) = (Vec::new(), IndexSet::new());
    for HeldCode { code, signature, versions } in all {
        let mut functions = Vec::new();
        for ((shapes, routine), numbering) in versions.iter().zip(&mut numberings) {
            module.numbering = numbering;
            functions.push(format!(
                "(&{shapes:?}, {})",
                version(&mut module, &signature.name, &code.0.text, routine)
            ));
        }
        let own = code
            .0
            .preludes
            .iter()
            .map(|it| format!("FUNCTIONS_{}", preludes.insert_full(it.text.as_str()).0));
        entries.push(format!(
            "PrintedCode {{ signature: {:?}, preludes: &[{}], text: {:?}, versions: &[{}] }}",
            signature.name,
            own.collect::<Vec<_>>().join(", "),
            code.0.text,
            functions.join(", ")
        ));
    }
    module.items.extend(
        preludes.iter().enumerate().map(|(at, text)| format!("const FUNCTIONS_{at}: &str = {text:?};")),
    );
    module.items.push(format!("pub static CODE: &[PrintedCode] = &[{}];", entries.join(", ")));
    module.finish("The code that the exported model holds.")
}

/// The name of a function that takes the arguments of a call from the evaluator.
fn version(module: &mut Module<'_>, label: &str, source: &str, routine: &Routine) -> String {
    let (name, entry) = (module.names.value(label), module.names.value(&format!("{label} entry")));
    CodePrinter::new(module, &[]).routine(&name, source, routine);
    let argument =
        |(index, (_, ty)): (usize, &(String, _))| copied(&format!("(*e.argument({index}))"), *ty) + ", ";
    let arguments: String = routine.locals[..routine.parameters].iter().enumerate().map(argument).collect();
    let names: String = (0..routine.parameters).map(|index| format!("_{index}, ")).collect();
    let result = match routine.body.ty {
        Type::Never => Type::Unit,
        ty => ty,
    };
    let body =
        format!("let ({names}) = ({arguments}); Ok({})", wrapped(&format!("{name}(e, k, {names})?"), result));
    CodePrinter::new(module, &[]).define(
        &entry,
        "",
        "(e: &mut Evaluator, k: &Sites) -> Outcome<Value>",
        &body,
    );
    entry
}
