//! The corners of DEVS that the manual defines, and what stops a run.

use crate::folder::{Folder, Outcome, edited};

/// `Script` sends one number at each of the times 1, 2 and so on. `Log` keeps what arrives.
const CLASSES: &str = "metamodel: devs
nodes:
  Script:
    is: Atomic
    parameters: {numbers: {type: list<int>}}
    state: {done: 0}
    outputs: {out: int}
    time_advance: if done < numbers.len() { 1 } else { INF }
    output: if numbers[done] >= 0 { out.push(numbers[done]); }
    internal: done += 1;
  Log:
    is: Atomic
    state: {seen: {type: list<int>}}
    inputs: {x: int}
    external: seen.append(x);
  Echo:
    is: Atomic
    parameters: {delay: 0.0}
    state: {held: {type: list<int>}}
    inputs: {x: int}
    outputs: {out: int}
    time_advance: if held.is_empty() { INF } else { delay }
    output: out.append(held)
    internal: held.clear();
    external: held.append(x);
  run: {is: Root, top: Top}
";

fn folder(classes: &str) -> Folder {
    Folder::with(&[("model.yaml", &format!("{CLASSES}{}", classes.trim_start_matches('\n')))])
}

fn seen(outcome: &Outcome, component: &str) -> String {
    outcome.variable(&format!("{component}.seen")).to_string()
}

const COMING_AND_GOING: &str = "
  Cell:
    is: Coupled
    parameters: {delay: 0.0}
    inputs: {x: int}
    outputs: {out: int}
    components: {echo: {of: Echo, parameters: {delay: delay}}}
    couplings: [x -> echo.x, echo.out -> out]
  Top:
    is: Coupled
    components:
      ticks: {of: Script, parameters: {numbers: '[1, 2, 3, 4, 5, 6, 7, 8]'}}
      adds: {of: Script, parameters: {numbers: '[5, -1, -1, 5]'}}
      removes: {of: Script, parameters: {numbers: '[-1, -1, -1, 5, -1, -1, 5]'}}
      joins: {of: Script, parameters: {numbers: '[-1, 1, 1]'}}
      parts: {of: Script, parameters: {numbers: '[-1, -1, -1, -1, 1, 0]'}}
      cell: {of: Cell, count: 0, parameters: {delay: i / 10.0}}
      echoed: Log
      tap: {of: Log, count: 2}
    couplings:
      - ticks.out -> cell.x
      - cell.out -> echoed.x
      - {name: line, link: 'ticks.out -> tap[i].x', count: 1}
      - adds.out -> add cell
      - removes.out -> remove cell
      - joins.out -> connect line
      - parts.out -> disconnect line
";

#[test]
fn changes_take_effect_after_the_transitions_of_their_step() {
    let outcome = folder(COMING_AND_GOING).devs(0, &["model.yaml"]);
    // The cell is replaced at 4 and removed at 7, each time with a number inside.
    assert_eq!(seen(&outcome, "echoed"), "[2,3,5,6]");
    assert_eq!([seen(&outcome, "tap[0]"), seen(&outcome, "tap[1]")], ["[1,2,3,4,5,6]", "[3,4,5]"]);
    assert_eq!(outcome.of_kind("add"), ["1 cell[5] ", "4 cell[5] "]);
    assert_eq!(outcome.of_kind("connect"), ["2 Top line"]);
    assert!(outcome.variable("cell[5].echo.held").is_null());
}

#[test]
fn a_saved_state_continues_as_an_unbroken_run() {
    let folder = folder(COMING_AND_GOING);
    let whole = folder.simulate(0, &["model.yaml"]).rows;
    for until in ["0", "2.25", "4", "5.5"] {
        let first = folder.simulate(0, &["model.yaml", "--until", until, "-o", "state.yaml"]).rows;
        assert_eq!([first, folder.simulate(0, &["state.yaml", "--until", "100"]).rows].concat(), whole);
    }
}

#[test]
fn a_bag_is_in_the_order_of_the_senders_and_not_of_the_couplings() {
    let top = "
  Top:
    is: Coupled
    components:
      first: {of: Script, count: 2, parameters: {numbers: '[10 + i]'}}
      log: Log
      last: {of: Script, parameters: {numbers: '[20]'}}
    couplings:
      - last.out -> log.x
      - {link: first.out -> log.x, translate: value + 100}
      - first.out -> log.x
";
    assert_eq!(seen(&folder(top).devs(0, &["model.yaml"]), "log"), "[10,110,11,111,20]");
}

const RING: &str = "
  Top:
    is: Coupled
    components:
      start: {of: Script, parameters: {numbers: '[-1, 7]'}}
      ring: {of: Echo, count: 2, parameters: {delay: 0}}
    couplings:
      - start.out -> ring[0].x
      - {link: 'ring[i].out -> ring[1 - i].x', count: 2}
";

#[track_caller]
fn stops(classes: &str, status: i32, expected: &[&str]) {
    let errors = folder(classes).devs(status, &["model.yaml", "--set", "instant_limit=100"]).errors;
    expected.iter().for_each(|expected| assert!(errors.contains(expected), "no {expected:?} in {errors}"));
}

#[test]
fn a_zero_time_loop_names_its_components() {
    stops(RING, 3, &["zero-time loop", "keep coming in ring[0], ring[1]\n", "at time 2"]);
}

#[test]
fn a_negative_time_advance_names_its_line_and_component() {
    let expected = ["the time advance is -1.0", "model.yaml:22:", "at time 2, in ring[1]"];
    stops(&edited(RING, "delay: 0", "delay: -i"), 1, &expected);
}

#[test]
fn an_index_past_the_array_is_refused() {
    stops(&edited(RING, "ring[1 - i]", "ring[i + 1]"), 1, &["names ring[2], but ring has 2 members"]);
}

#[test]
fn a_change_that_cannot_be_made_stops_the_run() {
    stops(
        &edited(COMING_AND_GOING, "[5, -1, -1, 5]", "[5, 5]"),
        1,
        &["there is a cell[5] already", "at time 2"],
    );
    stops(
        &edited(COMING_AND_GOING, "[5, -1, -1, 5]", "[4]"),
        1,
        &["there is no cell[5] to remove", "at time 4"],
    );
}

#[test]
fn a_class_that_contains_itself_without_end_stops() {
    let top = "\n  Top: {is: Coupled, components: {inner: {of: Top, count: 1}}}\n";
    assert!(folder(top).run(3, &["run", "model.yaml"]).contains("components nest more than 2000 deep"));
}

#[test]
fn choose_sees_the_names_of_components_and_not_their_paths() {
    let top = "
  Top:
    is: Coupled
    components:
      a: {of: Script, path: x.gen, parameters: {numbers: '[1]'}}
      b: {of: Script, path: y.gen, parameters: {numbers: '[2]'}}
      c: {of: Script, path: z.gen, count: 2, parameters: {numbers: '[3 + i]'}}
      log: Log
    couplings: [a.out -> log.x, b.out -> log.x, c.out -> log.x]
    choose: |
      for name in [`c[1]`, `b`] { if name in imminent { return name; } }
      imminent[0]
";
    let model = edited(CLASSES, "top: Top}", "top: Top, algorithm: classic}") + &top[1..];
    let outcome = Folder::with(&[("model.yaml", &model)]).devs(0, &["model.yaml"]);
    assert_eq!(seen(&outcome, "log"), "[4,2,1,3]");
}

#[test]
fn a_root_without_a_top_is_told_to_name_one() {
    let folder = Folder::with(&[("model.yaml", &edited(CLASSES, ", top: Top", ""))]);
    for outcome in folder.both(1, &["model.yaml"]) {
        assert!(outcome.errors.contains("give the Root a `top`"), "{}", outcome.errors);
    }
}
