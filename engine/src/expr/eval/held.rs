//! Runs code that the model holds.

use super::operand::{Native, Operand, Thunk, thunk};
use super::versions::{Callee, address};
use super::{Evaluator, Location, Outcome};
use crate::expr::sites::Operation;
use crate::expr::{AttributeOf, Expr, HeldCall, Holder, Kind, Routine, Site};
use crate::graph::Cell;
use crate::ids::{Element, Register};
use crate::text::Span;
use crate::value::{Code, Shape, Signature, Type, Value};
use internment::Intern;
use std::rc::Rc;

/// What a call comes to, where that is known without its records and arguments.
pub enum Foreseen<'a> {
    Value(&'a Value),
    /// Its last argument, the record to fill in, as it is.
    Unfilled,
    /// It has to be run. This tells the code from any other.
    Nothing(usize),
}

/// A record that printed code puts in the scope of a call.
pub enum Lent<'a> {
    Stored(Cell),
    Own(&'a mut Value),
    /// The same as the one at this index.
    Again(usize),
}

/// Where a call finds a record.
enum Source {
    OfNode(Register, AttributeOf),
    Attribute(AttributeOf),
    Local(u16),
    Computed(Operand<Value>),
}

/// A compiled [`HeldCall`].
struct Call {
    signature: Intern<Signature>,
    code: Operand<Value>,
    records: Vec<Source>,
    arguments: Vec<Operand<Value>>,
    span: Span,
}

impl HeldCall {
    /// Whether its code is at hand without a computation, so that its result may be [`Foreseen`].
    pub fn has_stored_code(&self) -> bool {
        !matches!(Operand::<Value>::new(&self.code), Operand::Computed(_))
    }
}

pub fn compile<T: Native>(call: &HeldCall) -> Thunk<T> {
    let call = Call::new(call);
    thunk(move |evaluator| {
        let Some(code) = call.code.peek(evaluator) else {
            let code = call.code.get(evaluator)?;
            return call.run(evaluator, Evaluator::address(&code), &|_| code.clone());
        };
        match evaluator.foresee(code.as_code(), call.signature.result) {
            Foreseen::Value(value) => Ok(T::of(value)),
            Foreseen::Unfilled => call.arguments[call.arguments.len() - 1].get(evaluator).map(T::from_value),
            Foreseen::Nothing(address) => call
                .run(evaluator, address, &|evaluator| call.code.peek(evaluator).cloned().unwrap_or_default()),
        }
    })
}

impl Evaluator {
    /// What tells this code from any other, for as long as it is there.
    #[inline(always)]
    pub fn address(code: &Value) -> usize {
        address(code.as_code())
    }

    /// `result` is that of the code's signature.
    #[inline(always)]
    pub fn foresee(&self, code: &Code, result: Type) -> Foreseen<'_> {
        match (code.0.text.is_empty(), result) {
            (true, Type::Unit) => Foreseen::Value(&Value::Unit),
            (true, Type::AnyRecord) => Foreseen::Unfilled,
            _ => self.constant_of(code).map_or(Foreseen::Nothing(address(code)), Foreseen::Value),
        }
    }

    /// The code of a call, typed for the records that it is given now, and their shapes.
    pub fn compile(&mut self, call: &HeldCall) -> Outcome<(Rc<Routine>, Vec<Shape>)> {
        let (start, call) = (self.stack.len(), Call::new(call));
        let code = call.code.get(self)?;
        let version = call
            .prepare(self)
            .and_then(|_| self.version(&call.callee(Self::address(&code), &|_| code.clone())));
        self.pop_to(start);
        version.map(|version| (version.routine.clone(), version.shapes()))
    }

    /// Makes the call at `site` for printed code, which has evaluated all that it is given.
    #[inline]
    pub fn run_held<const N: usize>(
        &mut self,
        site: &Site,
        address: usize,
        code: &dyn Fn(&Evaluator) -> Value,
        records: &mut [Lent<'_>],
        arguments: [Value; N],
    ) -> Outcome<Value> {
        let start = self.lend(records);
        self.stack.extend(arguments);
        self.run_lent(site, address, code, records, [start, self.stack.len() - N])
    }

    /// Sets the scope, and returns where the records that are on the stack start.
    #[inline(never)]
    fn lend(&mut self, records: &mut [Lent<'_>]) -> usize {
        let start = self.stack.len();
        for (index, record) in (0..self.scope.len()).zip(records) {
            self.scope[index] = match record {
                Lent::Stored(cell) => Location::Graph(*cell),
                Lent::Again(earlier) => self.scope[*earlier],
                Lent::Own(value) => {
                    self.stack.push(std::mem::take(value));
                    Location::Stack(self.stack.len() - 1)
                }
            };
        }
        start
    }

    #[inline(never)]
    fn run_lent(
        &mut self,
        site: &Site,
        address: usize,
        code: &dyn Fn(&Evaluator) -> Value,
        records: &mut [Lent<'_>],
        [start, arguments]: [usize; 2],
    ) -> Outcome<Value> {
        let Operation::Run(signature) = site.operation else { unreachable!("it was printed from a call") };
        let version = self.version(&Callee { signature, span: &site.span, address, code });
        let result = version.and_then(|version| version.body.enter(self, arguments));
        let owners =
            records.iter_mut().filter_map(|it| if let Lent::Own(value) = it { Some(value) } else { None });
        owners.zip(&mut self.stack[start..]).for_each(|(owner, value)| std::mem::swap(*owner, value));
        self.pop_to(start);
        result
    }
}

impl Call {
    fn new(call: &HeldCall) -> Self {
        let source = |record: &Expr| match record.kind {
            Kind::Attribute(attribute @ AttributeOf { holder: Holder::Node(node), .. }) => {
                Source::OfNode(node, attribute)
            }
            Kind::Attribute(attribute) => Source::Attribute(attribute),
            Kind::Local(index) => Source::Local(index),
            _ => Source::Computed(Operand::new(record)),
        };
        Self {
            signature: call.signature,
            code: Operand::new(&call.code),
            records: call.records.iter().map(source).collect(),
            arguments: Operand::all(&call.arguments),
            span: call.code.span.clone(),
        }
    }

    #[inline(always)]
    fn callee<'a>(&'a self, address: usize, code: &'a dyn Fn(&Evaluator) -> Value) -> Callee<'a> {
        Callee { signature: self.signature, span: &self.span, address, code }
    }

    #[inline(never)]
    fn run<T: Native>(
        &self,
        evaluator: &mut Evaluator,
        address: usize,
        code: &dyn Fn(&Evaluator) -> Value,
    ) -> Outcome<T> {
        let start = evaluator.stack.len();
        let result = self.prepare(evaluator).and_then(|arguments| {
            evaluator.version(&self.callee(address, code))?.body.enter(evaluator, arguments)
        });
        evaluator.pop_to(start);
        result.map(T::from_value)
    }

    /// Sets the scope and pushes the arguments, and returns where those start.
    #[inline(always)]
    fn prepare(&self, evaluator: &mut Evaluator) -> Outcome<usize> {
        // An operand may run other held code, so the scope is set only once all are evaluated.
        let mut computed = evaluator.stack.len();
        for source in &self.records {
            if let Source::Computed(record) = source {
                evaluator.push_all(std::slice::from_ref(record))?;
            }
        }
        let arguments = evaluator.push_all(&self.arguments)?;
        for (index, source) in (0..evaluator.scope.len()).zip(&self.records) {
            evaluator.scope[index] = match source {
                Source::OfNode(node, AttributeOf { id, slot, .. }) => Location::Graph(
                    evaluator.model.graph.cell(Element::Node(evaluator.node(*node)), *id, *slot),
                ),
                Source::Attribute(attribute) => Location::Graph(evaluator.cell(*attribute)),
                Source::Local(local) => Location::Stack(evaluator.base + usize::from(*local)),
                Source::Computed(_) => {
                    computed += 1;
                    Location::Stack(computed - 1)
                }
            };
        }
        Ok(arguments)
    }
}
