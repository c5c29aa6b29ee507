//! A model that goes wrong stops with its line and the simulated time, by rules and natively.

use crate::event_graphs::one_process;

/// `Go` occurs at time 7.5 with this action, which is on line 12, and this transition, on line 13.
#[track_caller]
fn stops(action: &str, transition: &str, status: i32, message: &str, line: usize) {
    let events = format!(
        "Start: {{initial: true, transitions: {{to: Go, delay: 7.5}}}}\nGo:\n  action: {action}\n  transitions: {transition}"
    );
    let folder = one_process("{n: 0, x: 0.0}", &events);
    for outcome in folder.both(status, &["model.yaml", "--set", "instant_limit=1000"]) {
        for expected in [message, &format!("model.yaml:{line}:"), "at time 7.5, in p"] {
            assert!(outcome.errors.contains(expected), "no {expected:?} in {}", outcome.errors);
        }
        assert_eq!(outcome.report["stop"], if status == 3 { "limit" } else { "failed" });
    }
}

#[test]
fn a_negative_delay() {
    stops("n = 2;", "{to: Go, delay: 1 - n}", 1, "the delay is -1.0", 13);
}

#[test]
fn a_nan_delay() {
    stops("x = -1;", "{to: Go, delay: sqrt(x)}", 1, "the delay is NaN", 13);
}

#[test]
fn overflow() {
    stops("n = 9223372036854775807; n += 1;", "[]", 1, "integer overflow: 9223372036854775807 + 1", 12);
}

#[test]
fn division_by_zero() {
    stops("n = 5 / n;", "[]", 1, "division by zero: 5 / 0", 12);
    stops("n = 0;", "{to: Go, delay: 1 / x}", 1, "division by zero: 1.0 / 0.0", 13);
}

#[test]
fn an_endless_loop() {
    stops("while n == 0 { x += 1; }", "[]", 3, "endless loop", 12);
}

#[test]
fn endless_recursion() {
    stops(
        "fn deep(k) { if k < 0 { 0 } else { deep(k + 1) } } n = deep(0);",
        "[]",
        3,
        "nest deeper than 200",
        12,
    );
}

#[test]
fn an_endless_chain_of_zero_delays() {
    stops("n += 1;", "{to: Go}", 3, "endless chain of zero delays", 13);
    stops("n += 1;", "[{to: Go}, {to: Go, delay: 1e-300}]", 3, "endless chain of zero delays", 13);
}

#[test]
fn a_long_chain_of_zero_delays_that_ends_is_no_fault() {
    let events = "Go:\n  initial: true\n  action: n += 1;\n  transitions: {to: Go, condition: n < 200000}";
    assert_eq!(one_process("{n: 0}", events).json(0, &["run", "model.yaml"])["variables"]["p.n"], 200_000);
}

#[test]
fn a_state_that_failed_is_saved_but_cannot_be_continued() {
    let folder = one_process("{n: 0}", "Go: {initial: true, action: n = 4; n /= n - 4;}");
    for flags in [&[][..], &["--native"]] {
        folder.run(1, &[&["run", "model.yaml", "-o", "state.yaml"], flags].concat());
        assert!(folder.read("state.yaml").contains("variables: {\"n\": 4}"));
        assert!(folder.run(2, &["run", "state.yaml"]).contains("NoEventInProgress"));
    }
}
