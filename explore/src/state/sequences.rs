//! An `each` or an aggregate takes its matches in one sequence, which no state holds. This finds those for which
//! that may matter.

use super::Effects;
use super::turns::{Slot, Touch, Turn};
use graphwright_engine::expr::{Expr, GraphFunction, Holder, Kind};
use graphwright_engine::graph::Graph;
use graphwright_engine::ids::{Direction, EdgeTypeId, Register};
use graphwright_engine::pattern::{Fold, Pattern};
use graphwright_engine::rules::Rewrite;
use graphwright_engine::text::{Diagnostic, Span};
use graphwright_engine::value::Type;

pub struct Sequences<'a> {
    /// The start, and all that the rules can do to it.
    pub graph: &'a Graph,
    pub effects: &'a Effects,
}

/// What all matches of a pattern that tie in its order have in common.
struct Common<'a> {
    pattern: &'a Pattern,
    keys: Vec<&'a Expr>,
    registers: Vec<Register>,
}

impl Common<'_> {
    fn has(&self, register: Register) -> bool {
        !self.pattern.registers.contains(&register.index()) || self.registers.contains(&register)
    }

    fn has_value(&self, code: &Expr) -> bool {
        let is_key = |key: &&Expr| key.span.text() == code.span.text() && key.ty == code.ty;
        let (children, registers) = (code.children(), code.registers());
        let is_direct = |register: &Register| !children.iter().any(|it| it.registers().contains(register));
        self.keys.iter().any(is_key)
            || (registers.into_iter().filter(is_direct).all(|register| self.has(register))
                && children.iter().all(|child| self.has_value(child)))
    }
}

fn register(touch: &Touch<'_>) -> Option<Register> {
    match touch.holder? {
        Holder::Node(register) | Holder::Edge(register) => Some(register),
        Holder::Local(_) => None,
    }
}

fn warning(span: &Span, what: &str) -> Diagnostic {
    span.error(format!(
        "this may depend on the sequence of the matches of its {what}, and only one is followed"
    ))
    .with_hint(format!("give the {what} an `order` that cannot tie, such as one that ends in `rank`"))
}

impl Sequences<'_> {
    pub fn in_rule(&self, rule: &Rewrite) -> Vec<Diagnostic> {
        let parts = rule.all();
        let turns = parts.iter().skip(1).filter_map(|each| Some(warning(self.telling_part(each)?, "`each`")));
        turns.chain(parts.iter().flat_map(|part| self.in_pattern(&part.plan.pattern))).collect()
    }

    pub fn in_pattern(&self, pattern: &Pattern) -> Vec<Diagnostic> {
        let telling = pattern.values.iter().filter(|named| {
            named.aggregate.as_ref().is_some_and(|aggregate| {
                (aggregate.fold != Fold::Sum || named.value.ty != Type::Int)
                    && !self.common(&aggregate.plan.pattern, None).has_value(&named.value)
            })
        });
        let inner = pattern.inner().flat_map(|inner| self.in_pattern(inner));
        telling.map(|named| warning(&named.span, "aggregate")).chain(inner).collect()
    }

    /// Whether, in every state, at most one such edge leaves a node in this direction.
    fn is_single(&self, ty: EdgeTypeId, direction: Direction) -> bool {
        let degree = |edge| self.graph.degree(self.graph.far_end(edge, direction.reverse()), ty, direction);
        !self.effects.rewired.contains(ty.index())
            && !self.effects.merges
            && self.graph.edges_of(ty).all(|edge| degree(edge) == 1)
    }

    /// With `given`, of the matches that share that too.
    fn common<'p>(&self, pattern: &'p Pattern, given: Option<Register>) -> Common<'p> {
        let keys: Vec<_> = pattern.order_keys().collect();
        let (mut registers, mut placed) = (Vec::from_iter(given), Vec::new());
        for key in &keys {
            match &key.kind {
                Kind::Variable(value) => registers.push(*value),
                Kind::Graph(function, of) => match (function, of.first().map(|it| &it.kind)) {
                    (GraphFunction::Rank | GraphFunction::Id, Some(Kind::Node(node))) => {
                        registers.push(*node)
                    }
                    (GraphFunction::Position, Some(Kind::Edge(edge))) => placed.push(*edge),
                    _ => {}
                },
                _ => {}
            }
        }
        let only_ones = pattern.own_nodes().filter(|node| {
            node.types.iter().all(|ty| !self.effects.created.contains(ty.index()))
                && node.types.iter().map(|ty| self.graph.node_count(ty)).sum::<u32>() <= 1
        });
        registers.extend(only_ones.map(|node| node.register));
        let mut common = Common { pattern, keys, registers };
        for _ in 0..pattern.edges.len() + pattern.values.len() {
            for edge in &pattern.edges {
                let [source, target] = edge.ends;
                if common.has(edge.register)
                    || (common.has(source)
                        && (placed.contains(&edge.register) || self.is_single(edge.ty, Direction::Out)))
                    || (common.has(target) && self.is_single(edge.ty, Direction::In))
                {
                    common.registers.extend([edge.register, source, target]);
                }
            }
            for named in pattern.values.iter().filter(|named| !named.is_item) {
                if named.inputs().into_iter().all(|input| common.has(input)) {
                    common.registers.push(named.register);
                }
            }
        }
        common
    }

    /// What an `each` does that may come out otherwise in another sequence.
    fn telling_part<'r>(&self, each: &'r Rewrite) -> Option<&'r Span> {
        let (pattern, parts) = (&each.plan.pattern, each.all());
        let code: Vec<&Expr> = parts.iter().flat_map(|part| part.changing_code()).collect();
        let (turn, own) = (Turn::of(code.iter().copied()), &pattern.registers);
        let is_one = |given: Option<Register>| {
            let common = self.common(pattern, given);
            pattern.own_nodes().all(|node| common.has(node.register))
                && code.iter().all(|code| common.has_value(code))
                && pattern.values.iter().all(|named| common.has(named.register))
        };
        if is_one(None) {
            return None;
        }
        // No other match can see what this one creates.
        let is_new = |register: Register| {
            each.creation.nodes.iter().any(|new| new.register == register)
                || each.creation.edges.iter().any(|new| new.register == register)
        };
        let is_shared = |touch: &&Touch<'_>| touch.holder.is_some() && !register(touch).is_some_and(is_new);
        let is_harmless = |change: &Touch<'_>| {
            let Some(holder) = register(change).filter(|it| it.index() < own.end) else { return false };
            let is_here = |touch: &Touch<'_>| register(touch) == Some(holder);
            let is_elsewhere = |read: &Touch<'_>| {
                register(read).is_some_and(|it| {
                    it.index().min(holder.index()) < own.start
                        && pattern.distinct.iter().any(|pair| [[it, holder], [holder, it]].contains(pair))
                })
            };
            let at_slot = |touch: &&Touch<'_>| touch.slot == change.slot && is_shared(touch);
            let reads: Vec<_> = turn.reads.iter().filter(at_slot).filter(|it| !is_elsewhere(it)).collect();
            let changes: Vec<_> = turn.changes.iter().filter(at_slot).collect();
            let common = self.common(pattern, Some(holder));
            let is_alike = |code: &Expr| {
                common.has_value(code)
                    && code.registers().iter().all(|it| it.index() < own.end || is_new(*it))
            };
            let uses_locals = Turn::of([change.code])
                .reads
                .iter()
                .any(|it| matches!(it.slot, Slot::Local(_)) || matches!(it.holder, Some(Holder::Local(_))));
            // The matches that meet at this holder only add to it, or all do the same to it.
            (reads.is_empty() && changes.iter().all(|it| it.is_sum()))
                || (reads.is_empty() && changes.len() == 1 && !uses_locals && is_alike(change.code))
                || (reads.into_iter().chain(changes).all(is_here) && code.iter().all(|code| is_alike(code)))
        };
        let mut changes = turn.changes.iter().filter(is_shared);
        let change = changes.find(|it| !turn.only_gathers_in(it.slot) && !is_harmless(it));
        let lines_up = parts.iter().any(|part| {
            part.creation.nodes.iter().any(|new| self.effects.ranked.contains(new.ty.index()))
                || part.creation.edges.iter().any(|new| {
                    new.ends.iter().zip(&self.effects.ordered).any(|(&end, ordered)| {
                        let is_made = part.creation.nodes.iter().any(|node| node.register == end);
                        ordered.contains(new.ty.index()) && !is_made && !is_new(end) && !is_one(Some(end))
                    })
                })
        });
        let code = change.map(|it| it.code).or(turn.draw);
        code.map(|code| &code.span).or(pattern.span.as_ref().filter(|_| lines_up))
    }
}
