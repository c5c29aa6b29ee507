//! Discrete X classes, functions and imports mean what the manual says.

use crate::folder::{Folder, Outcome, in_repository};
use crate::programs::Rng;
use serde_json::json;

/// It sends `first`, and then `second` unless that is 0, at the time `at`.
const SHOT: &str = "
discrete Shot
parameter: real at = 1; int first = 1; int second = 0;
port: event output int y;
state:
  initial state waiting
    when entry() then statehold(at); end;
    when timeover() then
    out:
      send(y, first);
      if second != 0 then send(y, second); end;
    end;
  end;
end;
";

/// The class `Subject` gets the shots `a` and `b`, with these modifiers, on its ports of those names.
fn shot_at(subject: &str, a: &str, b: &str) -> Outcome {
    let model = format!(
        "couple Test part: Shot a({a}), b({b}); Subject s; connection: connect(a.y, s.a); connect(b.y, s.b); end;
         discrete Subject value: string log; port: event input int a, b; event output int y; {subject} end; {SHOT}"
    );
    Folder::with(&[("model.x", &model)]).simulate(0, &["model.x", "--until", "20"])
}

fn sent(outcome: &Outcome) -> Vec<String> {
    let rows = outcome.rows.iter().filter(|row| row[1] == "s" && row[2] == "output");
    rows.map(|row| format!("{} at {}", row[4], row[0])).collect()
}

#[test]
fn the_line_has_the_events_of_the_same_line_in_devs() {
    let folder = Folder::with(&[]);
    let [in_x, _] = folder.both(0, &[&in_repository("models/x/line.x")]);
    let in_devs = folder.simulate(0, &[&in_repository("models/devs/line.yaml")]);
    let outputs = |outcome: &Outcome| {
        let rows = outcome.rows.iter().filter(|row| row[2] == "output");
        rows.map(|row| [row[0].clone(), row[4].clone()]).collect::<Vec<_>>()
    };
    assert_eq!(outputs(&in_x), outputs(&in_devs));
    assert_eq!(in_x.report["events"], 50 * 21);
}

#[test]
fn input_without_a_transition_leaves_the_timer_running() {
    let subject = "state: state s
        when entry() then statehold(5); end;
        when receive(a) then log = log + \"a\"; end;
        when timeover() then out send(y, a + b); end;
      end;";
    let outcome = shot_at(subject, "first = 10", "at = 2, first = 3");
    // No handler took `b`, but its port kept it. Without a transition the state is then passive.
    assert_eq!((sent(&outcome), outcome.variable("s.log")), (vec!["13 at 5".into()], &json!("a")));
}

#[test]
fn a_transition_enters_even_the_same_state() {
    let subject = "state: state s
        when entry() then statehold(5); log = log + \"e\"; end;
        when receive(a) then transition(s); log = log + \"r\"; end;
        when timeover() then out send(y, 1); end;
      end;";
    let outcome = shot_at(subject, "at = 3", "");
    assert_eq!((sent(&outcome), outcome.variable("s.log")), (vec!["1 at 8".into()], &json!("ere")));
}

#[test]
fn handlers_run_in_source_order_and_a_bag_in_rounds() {
    let subject = "state: state s
        when receive(b) then log = log + \" b\" + string(b); end;
        when receive(a, b) then log = log + \" any\"; end;
        when receive(a) then log = log + \" a\" + string(a); end;
      end;";
    assert_eq!(shot_at(subject, "second = 2", "first = 7").variable("s.log"), " b7 any a1 any a2");
}

#[test]
fn on_a_tie_the_time_is_over_first_and_the_new_state_receives() {
    let subject = "state: state off when receive(a) then log = \"off\"; end; end;
      initial state on
        when entry() then statehold(1); end;
        when receive(a) then log = \"on\"; end;
        when timeover() then transition(off); end;
      end;";
    assert_eq!(shot_at(subject, "", "").variable("s.log"), "off");
}

#[test]
fn out_sees_the_values_before_a_timeover_and_after_a_reception() {
    let subject = "value: int n = 1; state: state s
        when entry() then statehold(2); end;
        when timeover() then n = 10 * n; out send(y, n); end;
        when receive(a) then n = n + 1; y = 99; out send(y, n); end;
        when receive(b) then transition(t); end;
      end;
      state t
        when entry() then statehold(0); end;
        when timeover() then n = 0; out y = y + n; send(y); end;
      end;";
    assert_eq!(sent(&shot_at(subject, "", "at = 3")), ["2 at 1", "2 at 2", "119 at 3"]);
}

#[test]
fn events_pass_through_couples_arrays_and_back_to_their_sender() {
    let model = format!(
        "couple Top part: Shot shots[2](first = 10 * index); Box box; Loop again;
           connection: connect(shots.y, box.x); connect(again.y, again.x); end;
         couple Box port: event input int x; part: Adder adders[2](sum = 0.5 * index);
           connection: connect(x, adders.x); end;
         class Adder value: real sum; port: event input real x;
           state: state s when receive(x) then sum = sum + x; end; end; end;
         discrete Loop value: int laps; port: event input int x; event output int y;
           state: state s when entry() then send(y, 1); end;
             when receive(x) then laps = x; if x < 3 then send(y, x + 1); end; end; end; end; {SHOT}"
    );
    let [outcome, _] = Folder::with(&[("model.x", &model)]).both(0, &["model.x"]);
    let found =
        ["box.adders[1].sum", "box.adders[2].sum", "again.laps"].map(|name| outcome.variable(name).clone());
    assert_eq!(found, [json!(30.5), json!(31.0), json!(3)]);
}

fn values(declarations: &str, classes: &str) -> serde_json::Value {
    let folder = Folder::with(&[("model.x", &format!("discrete D value: {declarations} end; {classes}"))]);
    folder.json(0, &["run", "model.x", "--top", "D"])["variables"].clone()
}

#[test]
fn statements_and_data_work_as_written() {
    let classes = "enum 颜色 {红, 绿}
        record Job value: int id = 7; real parts[2] = {1, 2}; 颜色 色; end;
        function gcd port: input int a, b; output int d;
          action: if b == 0 then d = a; return; end; d = gcd(b, mod(a, b)); end;
        function tally port: input list<int> all; input int skip = 4; output int kinds; output list<int> order;
          value: map<int, int> seen;
          action:
            for n in all loop
              if n == skip then break; elseif not contains(seen, n) then seen[n] = 0; end;
              seen[n] = seen[n] + 1;
            end;
            kinds = size(seen); order = keys(seen);
            for k in 3:-1:2 loop order.push(k); end;
            insert(order, 1, -1); remove(order, 2);
        end;
        function second port: input list<int> all; output list<int> order;
          action: int kinds; (kinds, order) = tally(all); end;";
    let declarations =
        "int later = divisor + 1; int divisor = gcd(84, 36); int kinds = tally({10, 9, 10, 4, 5});
        list<int> order = second({10, 9, 10, 2}); Job job = Job(色 = 颜色.绿); real grid[2, 3];
        real half = 7 / 2; int whole = div(7, 2); int rest = mod(-7, 3); bool green = job.色 == 颜色.绿;
        real total = sum(job.parts) + 2 ^ -1;";
    let expected = json!({
        "D.later": 13, "D.divisor": 12, "D.kinds": 2, "D.order": [-1, 9, 10, 3, 2],
        "D.job": {"id": 7, "parts": [1.0, 2.0], "色": "绿"}, "D.grid": [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]],
        "D.half": 3.5, "D.whole": 3, "D.rest": 2, "D.green": true, "D.total": 3.5,
    });
    assert_eq!(values(declarations, classes), expected);
}

/// A sum of products of powers, with no more brackets than it needs, and its value.
fn arithmetic(rng: &mut Rng, level: usize, depth: usize) -> (String, f64) {
    if level == 2 {
        let (text, value) = match rng.below(4) {
            0 if depth > 0 => {
                let (text, value) = arithmetic(rng, 0, depth - 1);
                (format!("({text})"), value)
            }
            digit => ((digit + 1).to_string(), digit as f64 + 1.0),
        };
        return match rng.below(6) {
            0 => (format!("-{text} ^ 2"), -(value * value)),
            _ => (text, value),
        };
    }
    let (mut text, mut value) = arithmetic(rng, level + 1, depth);
    for _ in 0..rng.below(3) {
        let (other, operand) = arithmetic(rng, level + 1, depth);
        let (operator, result) = match (level, rng.one_in(2)) {
            (0, true) => ('+', value + operand),
            (0, false) => ('-', value - operand),
            (_, true) if operand.abs() > 1e-6 => ('/', value / operand),
            _ => ('*', value * operand),
        };
        (text, value) = (format!("{text} {operator} {other}"), result);
    }
    (text, value)
}

#[test]
fn operators_bind_alike_in_statements_and_in_equations() {
    let cases: Vec<_> = (0..60).map(|seed| arithmetic(&mut Rng(seed), 0, 1)).collect();
    let each = |write: fn(usize, &str) -> String| {
        cases.iter().enumerate().map(|(n, case)| write(n, &case.0)).collect::<String>()
    };
    let model = format!(
        "couple Top part: D d; C c; end; discrete D value: {} end; continuous C {} end;",
        each(|n, text| format!("real v{n} = {text};\n")),
        each(|n, text| format!("value: real v{n}; equation: v{n} = {text};\n")),
    );
    let report = Folder::with(&[("model.x", &model)]).json(0, &["run", "model.x", "--until", "0"]);
    for (n, (text, value)) in cases.iter().enumerate() {
        for part in ["d", "c"] {
            let found = report["variables"][format!("{part}.v{n}")].as_f64().unwrap();
            assert!((found - value).abs() <= 1e-9 * value.abs().max(1.0), "{text} is {value}, not {found}");
        }
    }
}

#[test]
fn classes_come_from_other_files_and_inherit_with_modifiers() {
    let folder = Folder::with(&[
        (
            "Lib/Base.x",
            "within Lib; partial discrete Base import Lib.Maths.twice;
            parameter: real k = 1; real m = twice(k); value: real seen = m; real own = 0; end;",
        ),
        (
            "Lib/Maths.xl",
            "within Lib; function twice port: input real x; output real y; action: y = 2 * x; end;",
        ),
        (
            "Parts/Derived.x",
            "within Parts; discrete Derived extends Lib.Base(k = n + 1, own = 5); parameter: int n = 2; end;",
        ),
        (
            "model.x",
            "couple Top import Parts.*; import Parts.Derived as Other; import Lib.Local;
            parameter: int n = 10; part: Derived a; Other b(n = n); Derived c(m = 1, own = 6); Local d; end;
            discrete Local end;",
        ),
    ]);
    let variables = folder.json(0, &["run", "model.x", "--set", "n=20"])["variables"].clone();
    assert_eq!(
        variables,
        json!({"a.seen": 6.0, "a.own": 5.0, "b.seen": 42.0, "b.own": 5.0, "c.seen": 1.0, "c.own": 6.0})
    );
}

#[test]
fn a_test_file_runs_x_models() {
    let cases = "metamodel: x\ncases:\n  two jobs: {model: shop.x, run: main, until: 11, expect: {variables: {server.done: 2}}}\n";
    let folder = Folder::with(&[
        ("a.test.yaml", cases),
        ("shop.x", &crate::folder::repository_file("models/x/shop.x")),
    ]);
    folder.run(0, &["test"]);
    folder.edit("shop.x", "service = 3", "service = 5");
    folder.run(1, &["test"]);
}
