//! Prints calls: of built-in functions, of the user's, of those on the graph, and of held code.

use super::code::{CodePrinter, copied, type_name, unwrapped, wrapped};
use crate::rust::Printer;
use graphwright_engine::expr::{
    Builtin, Expr, Function, GraphFunction, HeldCall, Kind, Mutator, Place, Routine, Sort,
};
use graphwright_engine::value::Type;
use std::sync::Arc;

impl CodePrinter<'_, '_> {
    pub fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], expr: &Expr) -> String {
        let is_converted = |sort: &Sort| matches!(sort, Sort::Ints | Sort::Floats | Sort::Strs);
        if builtin.parameters.iter().any(is_converted) || is_converted(&builtin.result) {
            let (arguments, site) = (self.as_values(arguments), self.module.site(expr));
            return unwrapped(
                &format!("{{ let _all = [{arguments}]; e.builtin(&{site}, &_all)? }}"),
                expr.ty,
            );
        }
        let call = |this: &mut Self, operands: Vec<String>| {
            let passed = |((operand, sort), argument): ((String, &Sort), &Expr)| match sort {
                Sort::Items => format!("{operand}.as_list()"),
                Sort::Entries => format!("{operand}.as_map()"),
                Sort::Item => format!("&{}", wrapped(&format!("{operand}.clone()"), argument.ty)),
                _ if sort.is_passed_by_value() => operand,
                _ => format!("&{operand}"),
            };
            let passed = operands.into_iter().zip(builtin.parameters).zip(arguments).map(passed);
            let all: Vec<_> =
                builtin.draws().then(|| "e.stream()".into()).into_iter().chain(passed).collect();
            let call = format!("{}({})", builtin.path, all.join(", "));
            if builtin.can_fail { this.checked(&call, expr) } else { call }
        };
        let code = if builtin.draws() {
            self.with_values(arguments, call)
        } else {
            let operands = self.operands(arguments);
            call(self, operands)
        };
        match builtin.result {
            Sort::Never => format!("match {code} {{}}"),
            Sort::Items => format!("Value::List(Arc::new({code}))"),
            _ => code,
        }
    }

    pub fn mutation(&mut self, mutator: &Mutator, place: &Place, arguments: &[Expr], expr: &Expr) -> String {
        self.with_values(arguments, |this, values| {
            // Only `add_item`, which changes a record, is no function of the runtime.
            let Some((target, sorts)) = mutator.parameters.split_first() else {
                let add = |part: &str| {
                    format!("{part}.as_record_mut().add_item(&{}, {}.as_record())", values[0], values[1])
                };
                return this.change(place, expr, true, add);
            };
            let passed = |((value, sort), argument): ((&String, &Sort), &Expr)| match sort {
                Sort::Item => wrapped(value, argument.ty),
                Sort::Items => format!("{value}.as_list().clone()"),
                _ => value.clone(),
            };
            let passed: Vec<_> = values.iter().zip(sorts).zip(arguments).map(passed).collect();
            let whole = if *target == Sort::Items { "as_list_mut" } else { "as_map_mut" };
            let call = |part: &str| format!("{}({part}.{whole}(), {})", mutator.path, passed.join(", "));
            let code = this.change(place, expr, mutator.can_fail, call);
            if mutator.result == Sort::Item { unwrapped(&code, expr.ty) } else { code }
        })
    }

    pub fn call(&mut self, function: &Arc<Function>, arguments: &[Expr], expr: &Expr) -> String {
        let (name, enter) = (self.instance(function), self.checked("e.budget.enter()", expr));
        let code = self.with_values(arguments, |_, arguments| {
            format!(
                "{{ {enter}; let _result = self::{name}(e, k, {}); e.budget.leave(_result)? }}",
                arguments.join(", ")
            )
        });
        if expr.ty == Type::Never { format!("{{ ({code}); unreachable!() }}") } else { code }
    }

    /// The name of a user's function, for one list of argument types.
    fn instance(&mut self, function: &Arc<Function>) -> String {
        let (address, routine) = (Arc::as_ptr(function).cast(), function.routine());
        if let Some(name) = self.module.printed.get(&address) {
            return name.clone();
        }
        let name = self.module.names.value(&function.name);
        self.module.printed.insert(address, name.clone());
        CodePrinter::new(self.module, &[]).routine(&name, "", routine);
        name
    }

    /// Adds a function that takes the parameters of a routine, and gives its value.
    pub fn routine(&mut self, name: &str, source: &str, routine: &Routine) {
        self.enter(routine);
        let parameters: Vec<_> =
            (0..routine.parameters as u16).map(|local| self.declaration(local)).collect();
        let (parameters, result) = (parameters.join(", "), type_name(routine.body.ty));
        let body = self.body(&routine.body);
        self.define(
            name,
            source,
            &format!("(e: &mut Evaluator, k: &Sites, {parameters}) -> Outcome<{result}>"),
            &body,
        );
    }

    pub fn graph_function(&mut self, function: GraphFunction, arguments: &[Expr], expr: &Expr) -> String {
        use GraphFunction as F;
        let of_store = |this: &mut Self, call: &str, suffix: &str| {
            format!("{{ let _0 = {}; (e.model.graph.{call}{suffix}) }}", this.value(&arguments[0]))
        };
        match function {
            F::Id => of_store(self, "name(_0)", ""),
            F::Alias => of_store(self, "alias(_0)", ""),
            F::Rank => of_store(self, "serial(_0)", " as i64"),
            F::Position => of_store(self, "position(_0)", " as i64"),
            F::End(way) => of_store(self, &format!("far_end(_0, {way:?})"), ""),
            F::Degree(ty, way) => {
                let call = format!("degree_if_any(_0, {}, {way:?})", self.module.edge_type(ty));
                of_store(self, &call, " as i64")
            }
            F::IsBlank => format!("{}.as_code().is_blank()", self.operand(&arguments[0], false)),
            F::Fill => {
                let records = self.operands(arguments);
                let filled = self
                    .checked(&format!("{}.as_record().filled({}.as_record())", records[0], records[1]), expr);
                format!("Value::Record({filled})")
            }
            _ => {
                let (arguments, site) = (self.as_values(arguments), self.module.site(expr));
                let code = unwrapped(
                    &format!("{{ let _all = [{arguments}]; e.graph_function(&{site}, _all)? }}"),
                    expr.ty,
                );
                if function == F::Trace { format!("if e.rows.is_some() {{ {code}; }}") } else { code }
            }
        }
    }

    pub fn held_call(&mut self, call: &HeldCall, expr: &Expr) -> String {
        let (mut setup, mut lent) = (String::new(), Vec::new());
        for (index, record) in call.records.iter().enumerate() {
            let is_same = |other: &Expr| matches!((&other.kind, &record.kind), (Kind::Local(a), Kind::Local(b)) if a == b);
            lent.push(match (&record.kind, call.records[..index].iter().position(is_same)) {
                (_, Some(earlier)) => format!("Lent::Again({earlier})"),
                (Kind::Attribute(attribute), _) => {
                    format!("Lent::Stored(e.cell_of({}))", self.attribute(*attribute))
                }
                (Kind::Local(local), _) => format!("Lent::Own(&mut {})", self.local(*local)),
                _ => {
                    setup += &format!("let mut _record_{index} = {};", self.value(record));
                    format!("Lent::Own(&mut _record_{index})")
                }
            });
        }
        let (arguments, site) = (self.as_values(&call.arguments), self.module.site(expr));
        let run = |code: &str| {
            let setup = format!("{setup} let _all = [{arguments}]; let _scope = &mut [{}];", lent.join(", "));
            unwrapped(
                &format!("{{ {setup} e.run_held(&{site}, _address, &|e| {code}.clone(), _scope, _all)? }}"),
                expr.ty,
            )
        };
        let Some(code) = self.stored_value(&call.code).filter(|_| call.has_stored_code()) else {
            let code = self.value(&call.code);
            return format!(
                "{{ let _code = {code}; let _address = Evaluator::address(&_code); {} }}",
                run("_code")
            );
        };
        let (result, unfilled) = match (call.signature.result, call.arguments.last()) {
            (Type::AnyRecord, Some(record)) => ("AnyRecord", self.value(record)),
            (Type::Unit, _) => ("Unit", "()".into()),
            _ => ("Unknown", "unreachable!()".into()),
        };
        format!(
            "(match e.foresee({code}.as_code(), Type::{result}) {{ Foreseen::Value(_value) => {}, \
             Foreseen::Unfilled => {unfilled}, Foreseen::Nothing(_address) => {} }})",
            copied("(*_value)", expr.ty),
            run(&code)
        )
    }
}
