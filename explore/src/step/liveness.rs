//! Which variables of a program may still be read. The others are no part of a state.

use fixedbitset::FixedBitSet;
use graphwright_engine::rules::{Address, Op, RuleSet};
use rustc_hash::FxHashSet;

/// By address.
pub struct Liveness(Vec<FixedBitSet>);

impl Liveness {
    pub fn new(rules: &RuleSet, entry: Address) -> Self {
        let instructions = &rules.flow.instructions;
        let mut live = vec![FixedBitSet::new(); instructions.len()];
        // Beside its two exits, where an instruction may go on with the variables that it has now.
        let mut further = vec![Vec::new(); instructions.len()];
        let addresses = reachable(rules, entry);
        for &at in &addresses {
            match &instructions[at as usize].op {
                Op::StartChoosing(entries) => {
                    further[instructions[at as usize].next[1] as usize].clone_from(entries)
                }
                Op::Begin { .. } => further[at as usize] = roll_backs(rules, at),
                _ => {}
            }
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &at in addresses.iter().rev() {
                let (instruction, mut now) = (&instructions[at as usize], FixedBitSet::new());
                if matches!(instruction.op, Op::Return(_)) {
                    continue;
                }
                now.union_with(&live[instruction.next[1] as usize]);
                if let Op::Apply(call) = &instruction.op {
                    now = now
                        .ones()
                        .filter(|&it| !call.results.iter().any(|result| result.index() == it))
                        .collect();
                }
                further[at as usize]
                    .iter()
                    .chain(&instruction.next[..1])
                    .for_each(|&it| now.union_with(&live[it as usize]));
                now.extend(
                    instruction.op.arguments().iter().flat_map(|it| &it.reads).map(|(it, _)| it.index()),
                );
                has_grown |= !now.is_subset(&live[at as usize]);
                live[at as usize].union_with(&now);
            }
        }
        Self(live)
    }

    pub fn is_live(&self, variable: usize, at: Address) -> bool {
        self.0.get(at as usize).is_some_and(|live| live.contains(variable))
    }
}

/// Where a program goes on after an instruction, without going into the programs that it calls.
fn followers(rules: &RuleSet, at: Address) -> Vec<Address> {
    let instruction = &rules.flow.instructions[at as usize];
    match &instruction.op {
        Op::Return(_) => Vec::new(),
        Op::StartChoosing(entries) => entries.iter().chain(&instruction.next).copied().collect(),
        _ => instruction.next.into(),
    }
}

/// Every instruction that a run from `entry` may come to.
pub fn reachable(rules: &RuleSet, entry: Address) -> Vec<Address> {
    let (mut found, mut seen, mut done) = (vec![entry], FxHashSet::from_iter([entry]), 0);
    while let Some(&at) = found.get(done) {
        let op = &rules.flow.instructions[at as usize].op;
        let called = if let Op::Call(call) = op { Some(rules.programs[call.callee].entry) } else { None };
        found.extend(followers(rules, at).into_iter().chain(called).filter(|&next| seen.insert(next)));
        done += 1;
    }
    found
}

/// The instructions that return to the state in which a transaction began.
fn roll_backs(rules: &RuleSet, begin: Address) -> Vec<Address> {
    let (mut open, mut seen, mut found) = (vec![(begin, 0)], FxHashSet::default(), Vec::new());
    while let Some((at, depth)) = open.pop() {
        let op = &rules.flow.instructions[at as usize].op;
        let depth = match op {
            Op::Begin { .. } => depth + 1,
            Op::Commit | Op::RollBack => depth - 1,
            _ => depth,
        };
        if depth > 0 {
            open.extend(
                followers(rules, at).into_iter().filter(|&next| seen.insert(next)).map(|next| (next, depth)),
            );
        } else if matches!(op, Op::RollBack) {
            found.push(at);
        }
    }
    found
}
