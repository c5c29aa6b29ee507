//! The goal and the plans of an agent. Each is cut into pieces at the statements that wait, and keeps the
//! number of its next piece in the state, where 0 means that it is not running.

use super::{Storage, Translator, in_state, local_name, quoted, state_field};
use crate::node::Node;
use crate::syntax::{Expression, Form};
use crate::types::Type;
use graphwright_engine::text::Result;
use graphwright_engine::value::{self, Shape};

/// The class stands for its goal.
fn threads(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    [class].into_iter().chain(class.members_of("Plan"))
}

fn counter(thread: Node<'_>) -> String {
    format!("state.__piece{}", thread.rank())
}

/// When its wait ends. The rules make that -1 when the time has come.
fn wake(thread: Node<'_>) -> String {
    format!("state.__wake{}", thread.rank())
}

pub fn wakes(class: Node<'_>) -> Vec<String> {
    threads(class).map(wake).collect()
}

/// What carries a message, or a request to `join` or `leave` a group, as `kind` says.
pub fn envelope(port: Node<'_>) -> Result<value::Type> {
    let texts = ["kind", "to", "from"].map(|name| (name.into(), value::Type::Str));
    let content = ("content".into(), Type::of(port)?.in_engine(port)?);
    Ok(value::Type::Record(Shape::new(texts.into_iter().chain([content]).collect())))
}

/// The fields of the state that some code needs.
pub type Fields = Vec<(String, value::Type)>;

/// Code that runs the goal and the plans until all of them wait.
pub fn scheduler(class: Node<'_>) -> Result<(String, Fields)> {
    let (mut code, mut fields) = (String::new(), Fields::new());
    for thread in threads(class) {
        let translator = Translator::new(class, Storage::Records);
        let mut cutter =
            Cutter { translator, thread, pieces: vec![String::new()], current: 0, fields: Fields::new() };
        cutter.block(if thread == class { class.members_in("action") } else { thread.all("body") })?;
        cutter.finish();
        let arms =
            cutter.pieces.iter().enumerate().map(|(at, piece)| format!("{} => {{\n{piece}}}\n", at + 1));
        code +=
            &format!("while {0} > 0 {{ switch {0} {{\n{1}}} }}\n", counter(thread), arms.collect::<String>());
        fields.push((format!("__piece{}", thread.rank()), value::Type::Int));
        fields.push((format!("__wake{}", thread.rank()), value::Type::Float));
        fields.extend(cutter.fields);
    }
    Ok((format!("let moved = true;\nwhile moved {{\nmoved = false;\n{code}}}\n"), fields))
}

/// A statement that waits.
pub(super) struct Pause {
    pub begin: String,
    is_over: String,
    resume: String,
}

impl<'a> Translator<'a> {
    /// A port at which values queue up.
    pub(super) fn inbox(&self, name: &Expression) -> Result<Node<'a>> {
        let port = self.named("Port", "port", name)?;
        if crate::role::role(self.class) != "agent" || port.text("direction") == "output" {
            return Err(name.span.error(format!("`{}` is no message or input of an agent", port.name())));
        }
        Ok(port)
    }

    pub(super) fn post(&self, port: Node<'a>, kind: &str, to: &str, content: &str) -> String {
        let fields = format!("kind: {}, to: {to}, from: parameters.__self, content: {content}", quoted(kind));
        self.put_in_outbox(port, &format!("#{{{fields}}}"))
    }

    /// Tells the post of each kind of message that the agent takes.
    pub(super) fn tell_posts(&self, kind: &str, group: &str) -> Result<String> {
        let ports = self.members.iter().filter(|member| member.text("carries") == "message");
        ports
            .map(|port| Ok(format!("{};", self.post(*port, kind, group, &self.blank(&Type::of(*port)?)?))))
            .collect()
    }

    pub(super) fn membership(&mut self, kind: &str, group: &Expression) -> Result<String> {
        let group = self.fitted(group, &Type::Text)?;
        Ok(self.acting(&[&group], format!("{{ let __g = {group}; {} }}", self.tell_posts(kind, "__g")?)))
    }

    pub(super) fn start_plans(&mut self, names: &[&Expression]) -> Result<String> {
        let start = |name: &&Expression| {
            let plan = self.named("Plan", "plan", name)?;
            let refusal = quoted(&format!("the plan {} is running already", plan.name()));
            Ok(format!(
                "if {0} > 0 {{ {1}throw {refusal}; }} {0} = 1; ",
                counter(plan),
                self.mark(&name.span)
            ))
        };
        let starts = names.iter().map(start).collect::<Result<String>>()?;
        Ok(self.acting(&[], format!("{{ {starts}moved = true; }}")))
    }

    pub(super) fn pause(&mut self, name: &str, arguments: &[&Expression], thread: Node<'a>) -> Result<Pause> {
        if name == "run" {
            let is_done =
                |name: &&Expression| Ok(format!("{} == 0", counter(self.named("Plan", "plan", name)?)));
            let is_over = arguments.iter().map(is_done).collect::<Result<Vec<_>>>()?.join(" && ");
            return Ok(Pause { begin: self.start_plans(arguments)?, is_over, resume: String::new() });
        }
        let is_port = |name: &Expression| matches!(&name.form, Form::Name(name) if self.member(&["Port"], name).is_some());
        let (port, duration) = match arguments {
            [only] if !is_port(only) => (None, Some(only)),
            _ => (Some(self.inbox(arguments[0])?), arguments.get(1)),
        };
        let (wake, duration) = (wake(thread), duration.map_or(Ok("INF".into()), |it| self.duration(it))?);
        let begin = self.acting(&[&duration], format!("{wake} = time + {duration}"));
        let (is_late, forget) = (format!("{wake} < 0.0"), format!("{wake} = INF;"));
        let Some(port) = port else { return Ok(Pause { begin, is_over: is_late, resume: forget }) };
        let (queue, last) = (in_state(&format!("__in_{}", port.name())), in_state(&state_field(port)));
        let take = match port.text("carries") {
            "message" => {
                format!("let __m = {queue}.shift(); state.__sender = __m.from; {last} = __m.content;")
            }
            _ => format!("{last} = {queue}.shift();"),
        };
        let resume =
            format!("{forget} state.__received = !{queue}.is_empty(); if state.__received {{ {take} }}");
        Ok(Pause { begin, is_over: format!("{is_late} || !{queue}.is_empty()"), resume })
    }
}

struct Cutter<'a> {
    translator: Translator<'a>,
    thread: Node<'a>,
    pieces: Vec<String>,
    current: usize,
    fields: Fields,
}

/// The call, if the item is a statement that waits.
fn waiting_call(item: Node<'_>) -> Option<Expression> {
    let waits = |call: &Expression| match call.as_call() {
        Some((name @ "run", [_, ..]) | (name @ "wait", [_] | [_, _])) => item.class_named(name).is_none(),
        _ => false,
    };
    (item.kind() == "Call").then(|| item.expression("value").ok()).flatten().filter(waits)
}

impl<'a> Cutter<'a> {
    fn emit(&mut self, code: &str) {
        self.pieces[self.current].extend([code, "\n"]);
    }

    fn new_piece(&mut self) -> usize {
        self.pieces.push(String::new());
        self.pieces.len() - 1
    }

    fn jump(&self, piece: usize) -> String {
        format!("{{ {} = {}; continue; }}", counter(self.thread), piece + 1)
    }

    /// Ends the current piece with a jump to `target`, and goes on writing in `next`.
    fn leave(&mut self, target: usize, next: usize) {
        self.emit(&self.jump(target));
        self.current = next;
    }

    /// When the goal ends, so do the plans.
    fn finish(&mut self) {
        let class = self.translator.class;
        for thread in
            threads(class).filter(|thread| self.thread == class || *thread == self.thread).collect::<Vec<_>>()
        {
            self.emit(&format!("{} = 0; {} = INF;", counter(thread), wake(thread)));
        }
        self.emit("moved = true;");
    }

    /// A field of the state that stands for a local, which must outlast a wait.
    fn keep(&mut self, name: String, ty: &Type<'a>) -> Result<String> {
        self.fields.push((format!("__{name}"), ty.in_engine(self.thread)?));
        Ok(format!("state.__{name}"))
    }

    fn block(&mut self, items: Vec<Node<'a>>) -> Result<()> {
        let outer = self.translator.locals.len();
        crate::deep(|| items.into_iter().try_for_each(|item| self.item(item)))?;
        self.translator.locals.truncate(outer);
        Ok(())
    }

    fn item(&mut self, item: Node<'a>) -> Result<()> {
        let interrupts = item.any(&|inner| inner.kind() == "Return" || waiting_call(inner).is_some());
        self.translator.at = item;
        match (item.kind(), waiting_call(item)) {
            ("Local", _) => {
                let (value, field) =
                    (self.translator.first_value(item)?, self.keep(local_name(item), &Type::of(item)?)?);
                self.emit(&format!("{field} = {value};"));
                self.translator.introduce(item, field)?;
            }
            _ if !interrupts => {
                let code = self.translator.item(item, &mut Translator::statement)?;
                self.emit(&code);
            }
            (_, Some(call)) => {
                let (name, arguments) = call.as_call().unwrap_or_default();
                let arguments: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
                let (pause, after) =
                    (self.translator.pause(name, &arguments, self.thread)?, self.new_piece());
                self.emit(&format!("{};", pause.begin));
                self.leave(after, after);
                self.emit(&format!("if !({}) {{ break; }} {}", pause.is_over, pause.resume));
            }
            ("Return", _) => {
                self.finish();
                self.current = self.new_piece();
            }
            ("If", _) => self.branches(item)?,
            ("While", _) => {
                let test = self.translator.code(&item.expression("condition")?)?;
                self.repeat(item, &test, "")?;
            }
            ("For", _) => self.sequence(item)?,
            _ => return Err(item.misplaced()),
        }
        Ok(())
    }

    fn branches(&mut self, item: Node<'a>) -> Result<()> {
        let after = self.new_piece();
        for branch in item.all("body") {
            let otherwise = self.new_piece();
            if let Some(test) = branch.optional("condition")? {
                let test = self.translator.code(&test)?;
                self.emit(&format!("if !({test}) {}", self.jump(otherwise)));
            }
            self.block(branch.all("body"))?;
            self.leave(after, otherwise);
        }
        self.leave(after, after);
        Ok(())
    }

    /// Runs `first` and the body of `item` for as long as `test` holds.
    fn repeat(&mut self, item: Node<'a>, test: &str, first: &str) -> Result<()> {
        let (top, after) = (self.new_piece(), self.new_piece());
        self.leave(top, top);
        self.emit(&format!("if !({test}) {} {first}", self.jump(after)));
        self.translator.exits.push(self.jump(after));
        self.block(item.all("body"))?;
        self.translator.exits.pop();
        self.leave(top, after);
        Ok(())
    }

    fn sequence(&mut self, item: Node<'a>) -> Result<()> {
        let (range, name) = (item.expression("range")?, local_name(item));
        let (list, Some(ty)) = self.translator.sequence(&range)? else {
            return Err(range.span.error("a loop that waits goes through a range, or a list in a variable"));
        };
        let variable = self.keep(name.clone(), &ty)?;
        let (test, first) = match &range.form {
            Form::Range(bounds) if bounds.len() == 2 => {
                let [next, last] = ["next", "last"].map(|part| self.keep(format!("{name}{part}"), &ty));
                let (next, last) = (next?, last?);
                let (start, end) = (self.translator.code(&bounds[0])?, self.translator.code(&bounds[1])?);
                self.emit(&format!("{next} = {start}; {last} = {end};"));
                (format!("{next} <= {last}"), format!("{variable} = {next}; {next} += 1;"))
            }
            _ => {
                let rest = self.keep(format!("{name}rest"), &Type::List(Box::new(ty.clone())))?;
                self.emit(&format!("{rest} = {list};"));
                (format!("!{rest}.is_empty()"), format!("{variable} = {rest}.shift();"))
            }
        };
        self.translator.bind(item.text("variable"), variable, Some(ty));
        self.repeat(item, &test, &first)?;
        self.translator.locals.pop();
        Ok(())
    }
}
