//! The five views of X, and the choice among the views of a metamodel.

use crate::folder::{Folder, in_repository};
use crate::render::assert_shows;
use std::collections::HashMap;

fn model(name: &str) -> String {
    in_repository(&format!("models/x/{name}.x"))
}

/// The text in the label of a line of DOT, with single spaces.
fn label(line: &str) -> String {
    let label = line.split_once("label=").map_or("", |(_, label)| label.trim_end_matches([']', ';']));
    let text = match label.strip_prefix('<') {
        Some(html) => {
            html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect::<Vec<_>>().join(" ")
        }
        None => label.trim_matches('"').replace("\\n", " "),
    };
    let text = text.trim_end_matches('>').replace("&lt;", "<").replace("&gt;", ">").replace("&#93;", "]");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each arrow as `tail -label-> head`, with the line of DOT that draws it. `name` gets the id and the line of a node.
fn arrows(dot: &str, name: impl Fn(&str, &str) -> String) -> Vec<(String, &str)> {
    fn subject(line: &str) -> &str {
        line.split('[').next().unwrap()
    }
    let id = |end: &str| subject(end).rsplit('"').nth(1).unwrap().to_string();
    let lines = dot.lines().filter(|line| line.trim().starts_with('"'));
    let (edges, nodes): (Vec<_>, Vec<_>) = lines.partition(|line| subject(line).contains(" -> "));
    let nodes: HashMap<_, _> = nodes.into_iter().map(|line| (id(line), line)).collect();
    let end = |end: &str| name(&id(end), nodes.get(&id(end)).unwrap_or(&""));
    let arrows = edges.into_iter().filter(|line| !line.contains("invis")).map(|line| {
        let (tail, head) = line.split_once(" -> ").unwrap();
        (format!("{} -{}-> {}", end(tail), label(line), end(head)), line)
    });
    arrows.collect()
}

fn by_id(id: &str, line: &str) -> String {
    if line.contains("shape=\"point\"") {
        "start".into()
    } else {
        id.split_once('.').map_or(id, |(_, own)| own).into()
    }
}

fn by_look(_: &str, line: &str) -> String {
    let shapes = [("\"point\"", "start"), ("doublecircle", "end"), ("diamond", "?"), ("fixedsize", "bar")];
    shapes
        .iter()
        .find(|(sign, _)| line.contains(sign))
        .map_or_else(|| label(line), |(_, name)| name.to_string())
}

/// These are all the arrows. The DOT of each has the text that follows ` # `.
#[track_caller]
fn assert_arrows(dot: &str, name: fn(&str, &str) -> String, expected: &[&str]) {
    let mut found = arrows(dot, name);
    let mut expected: Vec<_> =
        expected.iter().map(|arrow| arrow.split_once(" # ").unwrap_or((arrow, ""))).collect();
    found.sort();
    expected.sort();
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.0)), Vec::from_iter(expected.iter().map(|it| it.0)));
    for ((_, line), (_, look)) in found.iter().zip(expected) {
        assert!(line.contains(look), "{line} lacks {look}");
    }
}

#[test]
fn every_example_is_drawn_in_the_views_that_fit_it() {
    let folder = Folder::with(&[]);
    for folder_name in ["models/x", "models/x/lib"] {
        for file in std::fs::read_dir(in_repository(folder_name)).unwrap().map(|file| file.unwrap().path()) {
            if file.extension().is_some_and(|extension| extension == "x") {
                folder.dot(&[file.to_str().unwrap()]);
            }
        }
    }
    folder.dot(&[&model("plant")]);
    let titles = ["connections of Plant", "equations of Tank", "states of Pump", "activity of Operator"];
    assert_shows(&folder.texts("out.svg"), &titles);
    let dot = folder.dot(&[&model("plant"), "--top", "Pump"]);
    assert_eq!(titles.map(|title| dot.contains(title)), [false, false, true, false]);
}

#[test]
fn definitions_show_the_imported_classes_that_are_used() {
    let folder = Folder::with(&[]);
    let dot = folder.dot(&[&model("ladder"), "--view", "definition"]);
    let expected = [
        "Ladder -battery-> Battery # diamond",
        "Ladder -r[stages]-> Resistor # diamond",
        "Ladder -c[stages]-> Capacitor # diamond",
        "Ladder -ground-> Ground # diamond",
        "Battery --> TwoPin # empty",
        "Resistor --> TwoPin # empty",
        "Capacitor --> TwoPin # empty",
        "TwoPin --> Pin # dashed",
        "Ground --> Pin # dashed",
    ];
    assert_arrows(&dot, by_id, &expected);
    let texts = ["«partial continuous»", "parameters", "stages : int = 10", "flow i : real", "p : Pin"];
    assert_shows(&folder.texts("out.svg"), &texts);
    assert!(!dot.contains("Diode"));
    assert_eq!(dot.lines().filter(|line| line.contains("#b5bcc4")).count(), 6);
}

#[test]
fn events_signals_and_connectors_look_different() {
    let text = "couple Rig
  import Electrical.*; import Signals.*;
port: event input bool close; output real level;
part: Switch switch; Voltmeter meter[2]; Gain gain(k = 3);
connection:
  connect(close, switch.command);
  for k in 1:2 loop connect(meter[k].p, switch.n); end;
  connect(meter[2].voltage, gain.u);
  connect(gain.y, level);
  connect(gain.z, level);
end;";
    let folder = Folder::with(&[("rig.x", text)]);
    let expected = [
        "close --> switch.command",
        "switch.n -meter[k] for k in 1:2-> meter.p # dir=\"none\"",
        "meter.voltage -meter[2]-> gain.u # penwidth",
        "gain.y --> level # penwidth",
    ];
    assert_arrows(&folder.dot(&["rig.x", "--view", "connection"]), by_id, &expected);
    let texts = ["meter[2] : Voltmeter", "k = 3", "connect(gain.z, level) lacks an end"];
    assert_shows(&folder.texts("out.svg"), &texts);
}

#[test]
fn equations_are_joined_to_their_variables() {
    let folder = Folder::with(&[]);
    let dot = folder.dot(&[&model("rc"), "--view", "equation", "--top", "Capacitor"]);
    let expected = [
        "u = p.v - n.v (from TwoPin) --> u real",
        "u = p.v - n.v (from TwoPin) --> p.v",
        "u = p.v - n.v (from TwoPin) --> n.v",
        "0 = p.i + n.i (from TwoPin) --> p.i",
        "0 = p.i + n.i (from TwoPin) --> n.i",
        "i = p.i (from TwoPin) --> i real",
        "i = p.i (from TwoPin) --> p.i",
        "c parameter real = 1 --> c * der(u) = i",
        "c * der(u) = i --> u real",
        "c * der(u) = i --> i real",
    ];
    assert_arrows(&dot, by_look, &expected);
}

#[test]
fn a_transition_has_the_conditions_and_the_statements_on_its_way() {
    let text = "discrete Valve
value: int n = 0;
port: event input int go; event output int done;
state:
  initial state idle
    when receive(go) then
      n = n + 1;
      if go > 5 or n > 9 then transition(busy); send(done, 1);
      elseif go < 0 or n < 0 then transition(broken);
      else n = 0; end;
    end;
  end;
  state busy
    when entry() then statehold(2); end;
    when timeover() then
      transition(busy);
      transition(idle);
      n = 1;
      if n > 3 then transition(broken); end;
    out send(done, n);
    end;
  end;
  state broken when receive(go) then transition(lost); end; end;
end;";
    let folder = Folder::with(&[("valve.x", text)]);
    let dot = folder.dot(&["valve.x", "--view", "state-machine"]);
    let expected = [
        "start --> idle",
        "idle -receive(go) [go > 5 or n > 9] / n = n + 1 send(done, 1)-> busy",
        "idle -receive(go) [not (go > 5 or n > 9) and (go < 0 or n < 0)] / n = n + 1-> broken",
        "busy -timeover [not (n > 3)] / send(done, n) n = 1-> idle # dashed",
        "busy -timeover [n > 3] / send(done, n) n = 1-> broken # dashed",
    ];
    assert_arrows(&dot, by_id, &expected);
    assert!(dot.lines().any(|line| label(line) == "idle receive(go) [else] / n = n + 1 n = 0"));
    let texts = ["entry / statehold(2)", "receive(go) leads to lost, which is no state"];
    assert_shows(&folder.texts("out.svg"), &texts);
}

#[test]
fn an_activity_follows_the_flow_of_control() {
    let text = "agent Worker
value: int n = 0;
plan a while true loop wait(1); end; end;
plan b end;
action:
  for i in 1:3 loop
    if i == 1 then n = 1; n = 2; n = 3; elseif i == 2 then break; else return; end;
    if n > 0 then wait(2); end;
  end;
  run(a, b);
end;";
    let expected = [
        "start --> ?",
        "? -[next i in 1:3]-> ?",
        "? -[i == 1]-> n = 1 n = 2 n = 3",
        "? -[i == 2]-> break",
        "? -[else]-> return",
        "n = 1 n = 2 n = 3 --> ?",
        "? -[n > 0]-> wait(2)",
        "? -[else]-> ?",
        "wait(2) --> ?",
        "break --> bar",
        "return --> end",
        "? -[else]-> bar",
        "bar --> run(a)",
        "bar --> run(b)",
        "run(a) --> bar",
        "run(b) --> bar",
        "bar --> end",
        // The plans
        "start --> ?",
        "? -[true]-> wait(1)",
        "wait(1) --> ?",
        "start --> end",
    ];
    let dot = Folder::with(&[("worker.x", text)]).dot(&["worker.x", "--view", "activity"]);
    assert_arrows(&dot, by_look, &expected);
    assert!(dot.contains("rankdir=\"TB\"") && dot.matches("doublecircle").count() == 2);
}

#[test]
fn names_and_quotes_stay_text() {
    let text = r#"discrete 阀门 value: string 名称 = "<b>\"&amp;\\N"; state: initial state 关 end; end;"#;
    let folder = Folder::with(&[("valve.x", text)]);
    folder.dot(&["valve.x", "--view", "definition", "--top", "阀门"]);
    assert_shows(&folder.texts("out.svg"), &["阀门", "关", r#"名称 : string = "<b>\"&amp;\\N""#]);
}

#[test]
fn faulty_models_are_drawn() {
    let text = "couple A extends B; part: A a; int b; end;
class B extends A; port: int p; equation: x = y; action: break; run(c, 1); state: state s end; state s end; end;";
    let ring = "metamodel: x
nodes:
  C: {is: Class, body: [a]}
  a: {is: For, section: equation, variable: i, range: '1:', body: [b]}
  b: {is: For, section: equation, variable: j, range: '1:2', body: [a, C]}";
    let folder = Folder::with(&[("faulty.x", text), ("ring.yaml", ring)]);
    assert!(folder.dot(&["faulty.x"]).contains("states of A"));
    assert!(folder.dot(&["faulty.x", "--view", "definition"]).contains("«couple»"));
    assert!(folder.dot(&["ring.yaml"]).contains("for j in 1:2"));
}

#[test]
fn a_wrong_choice_is_refused_with_the_right_ones() {
    let (folder, shop, net) = (Folder::with(&[]), model("shop"), in_repository("models/devs/efp.yaml"));
    for (arguments, complaint) in [
        (
            [&*shop, "--view", "states"],
            "its views are definition, connection, equation, state-machine, activity",
        ),
        ([&shop, "--view", "equation"], "no class of this file has equations"),
        ([&shop, "--top", "Till"], "the classes are Shop, Source, Server"),
        ([&net, "--view", "definition"], "it has no named views"),
        ([&net, "--top", "Frame"], "`--top` does not apply"),
        ([&in_repository("metamodels/x.yaml"), "--view", "definition"], "is not a model"),
    ] {
        let errors = folder.run(2, &[&["render", "-o", "out.dot"], &arguments[..]].concat());
        assert!(errors.contains(complaint), "{errors}");
    }
    assert!(folder.list("").is_empty());
}
