//! Orders that code can see: a state keeps them, or else a verdict that they could change is unknown.

use crate::support::{System, each, following};
use graphwright_explore::{Options, Property};

const QUEUE: &str = "{Q: {attributes: {out: int}, edges: {has: {to: J}, one: {to: J, count: 1}}},
    J: {attributes: {v: int, put: bool}, edges: {waits: {to: Q}}}}";
const JOBS: &str = "{q: {is: Q}, a: {is: J, v: 1}, b: {is: J, v: 2}, c: {is: J, v: 3}}";

fn verdicts(system: &System, options: Options<'_>, formulas: &[String]) -> Vec<Option<bool>> {
    let properties = formulas.iter().map(|it| Property::ctl(it, "test").unwrap()).collect();
    system.explore(&Options { properties, ..options }).verdicts.iter().map(|it| it.holds).collect()
}

#[test]
fn the_order_of_edges_counts_where_code_can_see_it() {
    let digits = |list| format!("for j in {list} {{ q.out = q.out * 10 + j.v; }}");
    let (arrive, leave, all) = ("(j)-[:waits]->(q)", "(q)-[:has]->(j)", vec![123, 132, 213, 231, 312, 321]);
    // Three jobs make 16 sequences and 8 sets.
    for (edge, code, results, before) in [
        (arrive, "q.out = incoming(q, \"waits\")[0].v;".into(), vec![1, 2, 3], 16),
        (arrive, digits("incoming(q, \"waits\")"), all.clone(), 16),
        (leave, digits("q.has"), all, 16),
        (leave, "for j in q.has { q.out += j.v; break; }".into(), vec![1, 2, 3], 16),
        ("(q)-[:one]->(j)", "q.out = q.one.v;".into(), vec![1, 2, 3], 16),
        (leave, "for j in q.has { q.out += j.v; }".into(), vec![6], 8),
    ] {
        let rules = format!(
            "rules:
  Put: {{match: '(q:Q), (j:J {{put: false}})', create: '{edge}', do: j.put = true}}
  Read: {{match: '(q:Q {{out: 0}})', unless: '(:J {{put: false}})', do: '{code}'}}"
        );
        let system = System::new(QUEUE, &rules, JOBS);
        let mut formulas: Vec<_> = results.iter().map(|it| format!("EF {{(:Q {{out: {it}}})}}")).collect();
        formulas.push(format!("AG {{(q:Q) where q.out == 0 || q.out in {results:?}}}"));
        assert_eq!(
            verdicts(&system, Options::default(), &formulas),
            vec![Some(true); formulas.len()],
            "{code}"
        );
        assert_eq!(system.counts(&Options::default()).0, before + if before == 16 { 6 } else { 1 }, "{code}");
    }
}

#[test]
fn both_orders_of_one_edge_type_are_kept() {
    let rules = "rules:
  Put: {match: '(q:Q), (j:J)', unless: '(q)-[:has]->(j)', create: '(q)-[:has]->(j)'}
  Look: {match: '(q:Q)-[e:has]->(j:J)', where: 'position(e) + incoming(j, \"has\")[0].out < 0'}";
    let nodes = "{p: {is: Q}, q: {is: Q}, a: {is: J}, b: {is: J}}";
    let apart = Options { symmetry: false, ..Options::default() };
    // The four edges meet in a ring, and a ring of four has 14 orientations without a cycle.
    assert_eq!(System::new(QUEUE, rules, nodes).counts(&apart).2, 14);
}

#[test]
fn a_sequence_that_may_matter_leaves_only_what_a_path_shows() {
    let types = "{N: {attributes: {v: int, w: int, x: float, items: list<int>}, edges: {to: {to: N}}}}";
    let nodes = "{a: {is: N, w: 9, to: [b, c]}, b: {is: N, v: 1, to: c}, c: {is: N, v: 2}}";
    let each = |rest: &str| format!("each: {{match: '(a)-[:to]->(b)', {rest}}}");
    let value = |rest: &str| format!("let: {{it: {{match: '(a)-[:to]->(b)', {rest}}}}}, where: it == it");
    for (part, is_exact) in [
        (each("do: a.v += b.v"), true),
        (each("do: a.v = 1"), true),
        (each("do: b.v = a.v"), true),
        (each("do: b.v = b.v * 2"), true),
        (each("do: a.v = b.v, order: {min: b.v}"), true),
        (each("do: a.items.push(b.v), order: {min: rank(b)}"), true),
        (each("do: a.v = b.v, order: {min: b.w}"), false),
        (each("do: a.v = b.v"), false),
        (each("do: a.x += b.x"), false),
        (each("do: a.items.push(b.v)"), false),
        (each("do: 'a.v += 1; b.v = a.v;'"), false),
        (each("do: 'if b.v == 1 { a.v = 1; } else { a.v = 2; }'"), false),
        ("each: {match: '(b:N)-[:to]->(c:N)', do: c.v = b.v}".into(), false),
        (value("sum: b.v"), true),
        (value("min: b.v"), true),
        (value("list: b.v, order: {min: b.v}"), true),
        (value("first: b.v, order: {min: [b.w, rank(b)]}"), true),
        (value("first: b.v, order: {min: b.w}"), false),
        (value("list: b.v"), false),
    ] {
        let system = System::new(
            types,
            &format!("rules: {{R: {{match: '(a:N {{w: 9}})', do: a.w = 8, {part}}}}}"),
            nodes,
        );
        let formulas = ["AG !{(:N {w: 7})}", "AF deadlock", "AG !{(:N {w: 8})}"].map(String::from);
        let known = is_exact.then_some(true);
        assert_eq!(verdicts(&system, Options::default(), &formulas), [known, known, Some(false)], "{part}");
        assert_eq!(system.explore(&Options::default()).warnings.is_empty(), is_exact, "{part}");
    }
}

#[test]
fn samples_and_skipped_draws_prove_nothing() {
    let rules = "rules:
  Mark: {match: (j:J), do: j.put = true}
  Draw: {match: (j:J), order: random, do: 'j.v = random_int(1, 9)'}
  Roll: {match: (j:J), do: 'j.v = random_int(1, 9)'}
programs: {every: {all: Mark}, either: {any: [Roll, Mark]}}";
    for (jobs, program, holds) in [
        (5, "every", Some(true)),
        (6, "every", None),
        (1, "Draw", Some(true)),
        (2, "Draw", None),
        (2, "Roll", Some(true)),
        (1, "either", None),
    ] {
        let system = System::new(QUEUE, rules, &each(jobs, |i| format!("j{i}: {{is: J}}")));
        let properties = vec![Property::ctl("AG !{(:J {v: 10})}", "test").unwrap()];
        let explored = system.explore(&Options { properties, ..following(program) });
        let status = if holds.is_some() { 0 } else { 3 };
        assert_eq!((explored.verdicts[0].holds, explored.exit_status()), (holds, status), "{jobs} {program}");
    }
}
