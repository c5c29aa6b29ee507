//! Compiles code that a model holds, for one shape of its scope.

use super::{Binding, Effects, Functions, Routine, Scope, parse_functions, parse_script};
use crate::text::Result;
use crate::value::{Code, Shape, Signature, Type};

/// `shapes` has the shape of each record in the signature's scope, and last that of the record to
/// fill in, if the result is one. The routine takes the arguments and then that record.
pub fn compile_held(code: &Code, signature: &Signature, shapes: &[Shape]) -> Result<Routine> {
    compile(code, signature, shapes).map_err(code.0.reword)
}

fn compile(code: &Code, signature: &Signature, shapes: &[Shape]) -> Result<Routine> {
    let ((ast, own), mut functions) = (parse_script(&code.0)?, Functions::default());
    for prelude in &code.0.preludes {
        functions.extend(parse_functions(prelude)?);
    }
    functions.extend(own);
    let mut scope = Scope::new(None, functions);
    let records = || signature.scope.iter().zip(shapes).enumerate();
    for (index, ((name, access), &shape)) in records() {
        scope.bind(name, Binding::Record { index: index as u8, shape, access: *access });
    }
    let mut parameters = signature.arguments.clone();
    let mut result = signature.result;
    if let (Type::AnyRecord, Some(&shape)) = (result, shapes.last()) {
        result = Type::Record(shape);
        parameters.push((String::new(), result));
    }
    let effects = if signature.draws { Effects::DRAW } else { Effects::NONE };
    scope.lower_routine(&ast, &parameters, result, effects)
}
