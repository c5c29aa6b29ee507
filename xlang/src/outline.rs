//! What pictures show of statements and equations. Code that does not parse is only shown.

use crate::node::Node;
use crate::print::heading;
use crate::syntax::{Expression, Form};
use graphwright_engine::text::{Snippet, SourceFile};
use graphwright_engine::value::{Record, Shape, Type, Value, intern};
use indexmap::IndexSet;

/// The name that a statement calls, and the names that are its arguments. Any other argument is empty.
pub fn call(item: Node<'_>) -> (String, Vec<String>) {
    let expression = item.expression("value").ok().filter(|_| item.kind() == "Call");
    let call = expression.as_ref().and_then(Expression::as_call);
    let Some((name, arguments)) = call else { return Default::default() };
    (name.into(), arguments.iter().map(|argument| argument.value.path().unwrap_or_default()).collect())
}

/// The names in an item and in those inside it, with their fields but without indexes, as in `p.v`.
pub fn mentions(item: Node<'_>) -> IndexSet<String> {
    let mut found: IndexSet<String> = item.texts("ports").into_iter().map(Into::into).collect();
    for attribute in ["left", "right", "target", "value", "condition", "range"] {
        let Ok(expression) = item.expression(attribute) else { continue };
        // A function, or the object of a field, is no variable of its own.
        let mut covered: Option<&Expression> = None;
        expression.walk(&mut |part| {
            if covered.is_none_or(|covered| !std::ptr::eq(covered, part)) {
                found.extend(variable(part));
            } else if let Form::Index(pair) = &part.form {
                covered = Some(&pair[0]);
            }
            if let Form::Field(inner, _) | Form::Call(inner, _) = &part.form {
                covered = Some(inner);
            }
        });
    }
    let inner = inside(item).into_iter().flat_map(|inner| crate::deep(|| mentions(inner)));
    let is_counter = |name: &String| name == item.text("variable");
    found.into_iter().chain(inner).filter(|name| !is_counter(name)).collect()
}

fn variable(expression: &Expression) -> Option<String> {
    match &expression.form {
        Form::Field(object, name) => Some(format!("{}.{name}", variable(object)?)),
        Form::Index(pair) => variable(&pair[0]),
        _ => expression.path(),
    }
}

/// In the order in which they run. The output of a `timeover` sees the values from before its body.
fn inside(item: Node<'_>) -> Vec<Node<'_>> {
    let edges = if item.text("trigger") == "timeover" { ["out", "body"] } else { ["body", "out"] };
    // In a faulty model file, items may hold one another.
    let is_own = |inner: &Node<'_>| {
        inner.kind() != "Class" && edges.iter().map(|edge| inner.incoming(edge).len()).sum::<usize>() == 1
    };
    edges.into_iter().flat_map(|edge| item.all(edge)).filter(is_own).collect()
}

/// An item and those inside it, which are indented and have no `end`.
pub fn text(item: Node<'_>) -> String {
    lines(item, &Way::Any).join("\n")
}

/// What is known of the way that a handler takes.
enum Way<'a> {
    Any,
    /// It ends in a `transition` within these branches and loops.
    Through(&'a [Node<'a>]),
    Staying,
}

/// Only `Way::Any` shows the calls of `transition`.
fn lines(item: Node<'_>, way: &Way<'_>) -> Vec<String> {
    let block = |holder: Node<'_>| -> Vec<_> {
        inside(holder).into_iter().flat_map(|inner| crate::deep(|| lines(inner, way))).collect()
    };
    let under = |heading: String, body: Vec<String>| {
        [heading].into_iter().chain(body.into_iter().map(|line| format!("    {line}")))
    };
    let is_whole = matches!(way, Way::Any);
    match item.kind() {
        "If" => {
            let mut branches = item.all("body");
            if let Way::Through(taken) = way
                && let Some(&branch) = branches.iter().find(|branch| taken.contains(branch))
            {
                return block(branch);
            }
            branches.retain(|&branch| !(matches!(way, Way::Staying) && surely_moves(branch)));
            let mut branches: Vec<_> = branches.into_iter().map(|it| (condition(it), block(it))).collect();
            while !is_whole && branches.pop_if(|(_, body)| body.is_empty()).is_some() {}
            let branch = |(position, (condition, body))| match (position, condition) {
                (0, None) => body,
                (0, Some(test)) => under(format!("if {test} then"), body).collect(),
                (_, Some(test)) => under(format!("elseif {test} then"), body).collect(),
                (_, None) => under("else".into(), body).collect(),
            };
            branches.into_iter().enumerate().flat_map(branch).collect()
        }
        "Handler" if !is_whole => block(item),
        "While" | "For" | "Handler" => match block(item) {
            body if body.is_empty() && !is_whole => body,
            body => under(heading(item), body).collect(),
        },
        _ if !is_whole && target(item).is_some() => Vec::new(),
        _ => vec![heading(item)],
    }
}

fn condition(item: Node<'_>) -> Option<&str> {
    item.source("condition").map(|source| &*source.text)
}

/// The state that it names, if it is a `transition`.
fn target(item: Node<'_>) -> Option<String> {
    let (name, mut arguments) = call(item);
    arguments.pop().filter(|_| name == "transition")
}

/// Whether it ends in a `transition`, whichever branches it takes.
fn surely_moves(item: Node<'_>) -> bool {
    let inner = inside(item);
    crate::deep(|| match item.kind() {
        "If" => {
            inner.iter().any(|&branch| condition(branch).is_none()) && inner.into_iter().all(surely_moves)
        }
        "Handler" | "Branch" => inner.into_iter().any(surely_moves),
        _ => target(item).is_some(),
    })
}

/// A call of `transition`, with the branches and loops around it, outermost first.
struct Move<'a> {
    target: String,
    around: Vec<Node<'a>>,
}

/// Leaves out those that a later one always replaces.
fn gather_moves<'a>(item: Node<'a>, around: &mut Vec<Node<'a>>, moves: &mut Vec<Move<'a>>) {
    moves.extend(target(item).map(|target| Move { target, around: around.clone() }));
    let inner = inside(item);
    let last_sure = inner.iter().rposition(|&it| item.kind() != "If" && surely_moves(it));
    around.push(item);
    for &inner in &inner[last_sure.unwrap_or(0)..] {
        crate::deep(|| gather_moves(inner, around, moves));
    }
    around.pop();
}

/// What must hold to get into these branches and loops.
fn guard(around: &[Node<'_>]) -> Vec<String> {
    let mut tests = Vec::new();
    for &item in around {
        if item.kind() == "Branch" {
            let earlier = item.holder().into_iter().flat_map(inside).take_while(|&other| other != item);
            tests.extend(earlier.filter_map(condition).map(negated));
        }
        match item.kind() {
            "Branch" | "While" => tests.extend(condition(item).map(String::from)),
            "For" => tests.extend(heading(item).strip_suffix(" loop").map(String::from)),
            _ => {}
        }
    }
    tests
}

/// The loops and the conditions around an item, a line for each.
pub fn guard_of(item: Node<'_>) -> String {
    let mut seen = IndexSet::new();
    let holders = std::iter::successors(item.holder(), |item| item.holder());
    let mut around: Vec<_> = holders.take_while(|holder| seen.insert(holder.id)).collect();
    around.reverse();
    guard(&around).join("\n")
}

fn negated(test: &str) -> String {
    if test.chars().all(char::is_alphanumeric) { format!("not {test}") } else { format!("not ({test})") }
}

/// Whether it binds more loosely than `and`.
fn is_loose(test: &str) -> bool {
    let source = Snippet::new(test, SourceFile::new("", test).span(0..test.len()));
    Expression::parse(&source).is_ok_and(|test| matches!(test.form, Form::Binary("or", _) | Form::If(_)))
}

fn conjunction(tests: &[String], and: &str) -> String {
    let needs_brackets = |test: &str| tests.len() > 1 && is_loose(test);
    let tests =
        tests.iter().map(|test| if needs_brackets(test) { format!("({test})") } else { test.clone() });
    tests.collect::<Vec<_>>().join(and)
}

fn way_shape() -> Shape {
    Shape::new(["target", "guard", "effect"].map(|name| (intern(name), Type::Str)).into())
}

pub fn ways_type() -> Type {
    Type::list(Type::Record(way_shape()))
}

/// A record for each `transition` of a handler, and one without a `target` if it can end without any.
pub fn ways(handler: Node<'_>) -> Value {
    let mut moves = Vec::new();
    gather_moves(handler, &mut Vec::new(), &mut moves);
    let mut ways = Vec::new();
    for (position, Move { target, around }) in moves.iter().enumerate() {
        let mut tests = guard(around);
        // The last `transition` counts, so none may follow, unless in another branch of the same `if`.
        for later in &moves[position + 1..] {
            let shared = around.iter().zip(&later.around).take_while(|(own, other)| own == other).count();
            if around[shared - 1].kind() != "If" {
                tests.push(negated(&conjunction(&guard(&later.around[shared..]), " and ")));
            }
        }
        let effect = lines(handler, &Way::Through(around));
        ways.push([target.clone(), conjunction(&tests, "\nand "), effect.join("\n")]);
    }
    if !surely_moves(handler) {
        let guard = if moves.is_empty() { "" } else { "else" };
        ways.push([String::new(), guard.into(), lines(handler, &Way::Staying).join("\n")]);
    }
    let record =
        |texts: [String; 3]| Record::new(way_shape(), texts.map(|it| Value::Str(it.as_str().into())).into());
    Value::list(ways.into_iter().map(record).map(Value::Record))
}
