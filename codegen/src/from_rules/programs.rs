//! Prints the programs as one loop over their instructions, so that a run can stop at any and go on.

use crate::rust::printable;
use graphwright_engine::rules::{Instruction, Op, Program, RuleSet};
use graphwright_runtime::Text;

pub fn print(rules: &RuleSet) -> String {
    let arms: String =
        rules.flow.instructions.iter().enumerate().map(|(at, it)| arm(rules, at, it)).collect();
    let entry = |(name, program): (&Text, &Program)| {
        format!("/// - `{}` starts at {}.\n", printable(name), program.entry)
    };
    format!(
        "{}fn programs<'a>(run: &mut Runner<'a, '_>, flow: &'a Flow, mut at: u32) -> Performed<bool> {{ \
         loop {{ run.stand_at(at); at = match at {{ {arms} _ => unreachable!() }}; }} }}",
        rules.programs.iter().map(entry).collect::<String>()
    )
}

fn arm(rules: &RuleSet, at: usize, Instruction { op, next: [failure, success] }: &Instruction) -> String {
    let then = |call: &str| format!("{{ run.{call}; {success} }}");
    let either = |call: &str| format!("if run.{call} {{ {success} }} else {{ {failure} }}");
    let code = match op {
        Op::Apply(_) => either(&format!("apply(flow.call({at}))?")),
        Op::Exhaust(_) => then(&format!("exhaust(flow.call({at}))?")),
        Op::ApplyEverywhere(_) => then(&format!("apply_everywhere(flow.call({at}))?")),
        Op::Checkpoint => then("checkpoint()?"),
        Op::Call(_) => format!("run.call(flow.call({at}), [{failure}, {success}])?"),
        Op::Return(succeeded) => {
            format!("match run.leave({succeeded}) {{ Some(next) => next, None => return Ok({succeeded}) }}")
        }
        Op::Begin { is_test } => then(&format!("begin({is_test})")),
        Op::Commit => then("commit()?"),
        Op::RollBack => then("roll_back()"),
        Op::WatchProgress(_) => then(&format!("watch_progress(flow.span({at}))?")),
        Op::StartCounting(_) => either(&format!("start_counting(flow.count({at}))?")),
        Op::Count => either("count()"),
        Op::StopCounting => then("stop_counting()"),
        Op::StartChoosing(entries) => then(&format!("start_choosing(&{entries:?})")),
        Op::Choose => format!("run.choose().unwrap_or({failure})"),
        Op::StopChoosing => then("stop_choosing()"),
    };
    let name = match op {
        Op::Call(call) => rules.programs.get_index(call.callee).map(|it| it.0),
        _ => op.rule().and_then(|rule| rules.rules.get_index(rule)).map(|it| it.0),
    };
    format!("{}{at} => {code},", name.map_or(String::new(), |name| format!("\n/// {}\n", printable(name))))
}
