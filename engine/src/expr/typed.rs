//! The one typed form of all code. Names are resolved, and every conversion is explicit.

use super::{Builtin, HostFunction, Mutator};
use crate::ids::{AttributeId, Direction, EdgeTypeId, Register};
use crate::text::Span;
use crate::value::{Signature, Type, Value};
use graphwright_runtime::Text;
use internment::Intern;
use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

/// Operands are evaluated from left to right, but an index before what it indexes, and the value
/// or arguments of a change before its place.
#[derive(Clone)]
#[repr(u8)]
pub enum Kind {
    Constant(Value),
    /// A variable of the innermost [`Routine`].
    Local(u16),
    /// One of a rule set's `params`.
    Parameter(u16),
    Node(Register),
    Edge(Register),
    /// What `let` names in a rule, or a parameter of one.
    Variable(Register),
    Attribute(AttributeOf),
    /// One of the records in the scope of held code.
    Scope(u8),
    /// A field of such a record.
    ScopeField(u8, u16),
    Field(Box<Expr>, u16),
    /// A list and an index, or a map and a key.
    Item(Box<[Expr; 2]>),
    List(Vec<Expr>),
    Map(Vec<(Text, Expr)>),
    /// Every field with its index, in the order written.
    Record(Vec<(u16, Expr)>),
    /// The texts of the values, joined.
    Concat(Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    ToFloat(Box<Expr>),
    /// A string that must be a value of this expression's enum.
    ToEnum(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// Two lists that are written out, as pairs. The first unequal pair decides, and ends it.
    CompareInTurn(Comparison, Vec<[Expr; 2]>),
    Builtin(&'static Builtin, Vec<Expr>),
    Call(Arc<Function>, Vec<Expr>),
    Graph(GraphFunction, Vec<Expr>),
    Run(Box<HeldCall>),
    Let(u16, Box<Expr>),
    Assign(Box<Place>, Box<Expr>),
    Mutate(&'static Mutator, Box<Place>, Vec<Expr>),
    /// Its value is the last one's, unless its type is [`Type::Unit`].
    Block(Vec<Expr>),
    If(Box<[Expr; 3]>),
    While(Box<[Expr; 2]>),
    For(u16, Box<Sequence>, Box<Expr>),
    Break,
    Continue,
    Return(Box<Expr>),
    /// A rule's code that has variables or loops of its own.
    Routine(Box<Routine>),
}

/// Code with its variables, of which the first few are its parameters.
#[derive(Clone)]
pub struct Routine {
    pub locals: Vec<(String, Type)>,
    pub parameters: usize,
    pub body: Expr,
}

impl Routine {
    /// Whether it may change one of its variables.
    pub fn changes(&self, local: u16) -> bool {
        self.body.any(&mut |expr| match &expr.kind {
            Kind::Assign(place, _) | Kind::Mutate(_, place, _) => {
                matches!(place.root, Root::Local(root) if root == local)
            }
            Kind::Run(call) => {
                call.records.iter().any(|record| matches!(record.kind, Kind::Local(lent) if lent == local))
            }
            _ => false,
        })
    }
}

/// A user's function, for one list of argument types.
pub struct Function {
    pub name: String,
    /// Set last, as the body may call this function.
    pub(super) routine: OnceLock<Routine>,
    pub(super) compiled: OnceLock<super::eval::Body>,
}

impl Function {
    pub fn routine(&self) -> &Routine {
        self.routine.get().expect("a function is lowered before it is used")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Node(Register),
    Edge(Register),
    Local(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttributeOf {
    pub holder: Holder,
    pub id: AttributeId,
    pub slot: u16,
}

/// Something that can be changed.
#[derive(Clone)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Root {
    Local(u16),
    Scope(u8),
    Attribute(AttributeOf),
}

/// An index or a key is a constant or a local.
#[derive(Clone)]
pub enum Step {
    Field(u16),
    Item(Expr),
}

#[derive(Clone)]
pub enum Sequence {
    Range { bounds: [Expr; 2], inclusive: bool },
    List(Expr),
}

/// `run(code, records..., arguments...)`.
#[derive(Clone)]
pub struct HeldCall {
    pub signature: Intern<Signature>,
    pub code: Expr,
    pub records: Vec<Expr>,
    /// Last among them is the record to fill in, if the signature asks for one.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// What only rules can do, since held code sees neither the graph nor unknown records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphFunction {
    Id,
    Alias,
    TypeOf,
    Rank,
    Position,
    /// The end of an edge at which one arrives in this direction.
    End(Direction),
    Neighbours(EdgeTypeId, Direction),
    /// The target of an edge that the metamodel allows exactly once.
    Neighbour(EdgeTypeId),
    Degree(EdgeTypeId, Direction),
    Trace,
    Fail {
        is_limit: bool,
    },
    Fill,
    Misfit,
    Clash,
    FieldNames,
    FieldText,
    IsBlank,
    Lists,
    Items,
    TypeText,
    /// The one value of a record, as the last argument of `Trace`.
    Unwrap,
    Host(&'static HostFunction),
}

impl Comparison {
    pub const SYMBOLS: [(&str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].0
    }

    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        // One bit for each outcome, so that no branch depends on the comparison.
        const ACCEPTED: [u8; 6] = [0b0010, 0b1101, 0b0001, 0b0011, 0b0100, 0b0110];
        ACCEPTED[self as usize] >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    /// The comparison that says the same with its operands swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }
}

impl Arithmetic {
    pub const SYMBOLS: [(&str, Self); 5] = [
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("*", Self::Multiply),
        ("/", Self::Divide),
        ("%", Self::Remainder),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].0
    }
}

impl Place {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        self.path.iter().filter_map(|step| if let Step::Item(index) = step { Some(index) } else { None })
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Type, span: &Span) -> Self {
        Self { kind, ty, span: span.clone() }
    }

    /// The expressions directly inside it, not counting the bodies of functions.
    pub fn children(&self) -> Vec<&Expr> {
        use Kind::*;
        match &self.kind {
            Constant(_) | Local(_) | Parameter(_) | Node(_) | Edge(_) | Attribute(_) => vec![],
            Variable(_) | Scope(_) | ScopeField(..) | Break | Continue => vec![],
            Field(only, _) | Not(only) | Negate(only) | ToFloat(only) | ToEnum(only) => vec![only],
            Let(_, only) | Return(only) => vec![only],
            Item(pair) | And(pair) | Or(pair) | Arithmetic(_, pair) | Compare(_, pair) | While(pair) => {
                pair.iter().collect()
            }
            List(all) | Concat(all) | Builtin(_, all) | Call(_, all) | Graph(_, all) | Block(all) => {
                all.iter().collect()
            }
            Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            CompareInTurn(_, pairs) => pairs.iter().flatten().collect(),
            Run(call) => [&call.code].into_iter().chain(&call.records).chain(&call.arguments).collect(),
            Assign(place, value) => place.operands().chain([&**value]).collect(),
            Mutate(_, place, arguments) => place.operands().chain(arguments).collect(),
            If(parts) => parts.iter().collect(),
            For(_, sequence, body) => match &**sequence {
                Sequence::Range { bounds, .. } => bounds.iter().chain([&**body]).collect(),
                Sequence::List(list) => vec![list, body],
            },
            Routine(routine) => vec![&routine.body],
        }
    }

    /// Whether it or an expression inside it passes `test`.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// The registers that it uses.
    pub fn registers(&self) -> Vec<Register> {
        let mut registers = Vec::new();
        self.any(&mut |expr| {
            match expr.kind {
                Kind::Node(register) | Kind::Edge(register) | Kind::Variable(register) => {
                    registers.push(register)
                }
                Kind::Attribute(AttributeOf {
                    holder: Holder::Node(register) | Holder::Edge(register),
                    ..
                }) => {
                    registers.push(register);
                }
                Kind::Assign(ref place, _) | Kind::Mutate(_, ref place, _) => {
                    if let Root::Attribute(AttributeOf {
                        holder: Holder::Node(register) | Holder::Edge(register),
                        ..
                    }) = place.root
                    {
                        registers.push(register);
                    }
                }
                _ => {}
            }
            false
        });
        registers
    }

    /// Whether it may change a variable or an attribute.
    pub fn changes_anything(&self) -> bool {
        self.any(&mut |expr| {
            matches!(expr.kind, Kind::Assign(..) | Kind::Mutate(..) | Kind::Run(_) | Kind::Call(..))
        })
    }

    /// Whether it may fail for another reason than overflow, so that what guards it must run first.
    pub fn needs_guards(&self) -> bool {
        self.any(&mut |expr| match &expr.kind {
            Kind::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, operands) => {
                !matches!(&operands[1].kind, Kind::Constant(divisor) if *divisor != operands[1].ty.zero())
            }
            Kind::Builtin(builtin, _) => builtin.can_fail,
            Kind::Graph(function, _) => {
                matches!(
                    function,
                    GraphFunction::Neighbour(_)
                        | GraphFunction::Fail { .. }
                        | GraphFunction::Fill
                        | GraphFunction::Host(_)
                        | GraphFunction::Lists
                        | GraphFunction::Items
                        | GraphFunction::TypeText
                )
            }
            kind => matches!(
                kind,
                Kind::Item(_)
                    | Kind::ToEnum(_)
                    | Kind::Call(..)
                    | Kind::Run(_)
                    | Kind::Mutate(..)
                    | Kind::While(_)
            ),
        })
    }
}
