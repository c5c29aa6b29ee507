//! `graphwright test`: what passes, what fails, and what a failure says.

use crate::folder::{Folder, finish, in_repository};
use serde_json::Value as Json;

const METAMODEL: &str = "
name: net
rules: [rules.yaml]
time: {clock: Clock.now, end: Clock.end, events: [Tick], variables: [Clock.state]}
types:
  Clock:
    attributes: {now: float, end: {type: float, default: 2}, state: {type: '{ticks: int, sum: float}'}}
  Place:
    attributes: {tokens: int, level: float, extra: record}
    edges:
      link: {to: Place, attributes: {weight: {type: int, default: 1}}}
  Tag:
    attributes: {name: {type: string, from_id: true}}
";

const RULES: &str = "
metamodel: net.yaml
params: {step: 1}
rules:
  Nothing: {}
  Add: {match: (p:Place), do: p.tokens += step;}
  Draw: {match: (p:Place), do: 'p.tokens = random_int(0, 1000000);'}
  Crash: {do: fail(\"out of paper\");}
  Tick:
    match: (c:Clock)
    where: c.now + 1 <= c.end
    do: |
      c.now += 1; c.state.ticks += 1; c.state.sum += 0.1;
      trace(c, \"event\", \"tick\");
      trace(c, \"variable\", \"sum\", c.state.sum);
checks:
  Full: {match: (p:Place), where: p.tokens > 1, severity: warning, message: '${id(p)} holds ${p.tokens}'}
  Heavy: {match: '()-[l:link]->()', where: l.weight > 5, at: l, repair: {do: l.weight = 5;}}
  Stubborn: {match: (p:Place), where: p.level < 0, repair: {do: p.tokens = 0;}}
programs:
  main: {repeat: [checkpoint, Tick]}
  forever: {repeat: Nothing}
  stuck: [checkpoint, forever]
";

fn folder(cases: &str) -> Folder {
    let cases: String = cases.lines().map(|line| format!("  {}\n", line.trim())).collect();
    Folder::with(&[
        ("net.yaml", METAMODEL),
        ("rules.yaml", RULES),
        ("other.yaml", "metamodel: net.yaml\nrules: {Add: {match: (p:Place), do: p.tokens += 100;}}"),
        ("ticks.csv", "time,component,kind,name,value\n1,clock,event,tick,\n1,clock,variable,sum,0.1\n"),
        ("a.test.yaml", &format!("metamodel: net.yaml\ncases:{cases}")),
    ])
}

/// Each case that did not pass, with the messages and details of its problems.
fn failures(report: &Json) -> String {
    let list = |value: &Json| value.as_array().unwrap().clone();
    let mut text = String::new();
    for case in list(&report["cases"]).iter().filter(|case| case["result"] != "passed") {
        text += &format!("{} ({})\n", case["name"].as_str().unwrap(), case["result"].as_str().unwrap());
        for problem in list(&case["problems"]) {
            let lines = [problem["message"].clone()].into_iter().chain(list(&problem["details"]));
            text.extend(
                lines
                    .chain([problem["hint"].clone()])
                    .filter_map(|line| Some(format!("    {}\n", line.as_str()?))),
            );
        }
    }
    text
}

#[test]
fn the_cases_of_the_examples_pass() {
    let report = Folder::with(&[]).json(0, &["test", &in_repository("models")]);
    assert!(report["passed"].as_u64().unwrap() >= 8, "{report}");
}

#[test]
fn what_does_not_count_does_not_fail_a_case() {
    let cases = "
        ids and order: {nodes: {a: {is: Place, link: [a, b]}, b: {is: Place}}, run: Nothing, expect: {nodes: {x: {is: Place}, y: {is: Place, link: [x, y]}}}}
        fields and NaN: {nodes: {a: {is: Place, level: .nan, extra: {x: 1, y: 2}}}, run: Nothing, expect: {nodes: {a: {is: Place, level: .nan, extra: {y: 2, x: 1}}}}}
        set: {nodes: {a: {is: Place}}, set: {step: 7}, run: Add, expect: {nodes: {a: {is: Place, tokens: 7}}}}
        set does not last: {nodes: {a: {is: Place}}, run: Add, expect: {nodes: {a: {is: Place, tokens: 1}}}}
        rules: {nodes: {a: {is: Place}}, rules: other.yaml, run: Add, expect: {nodes: {a: {is: Place, tokens: 100}}}}
        an unwritten clock: {nodes: {}, run: main, expect: {nodes: {}}}
        ignored: {nodes: {a: {is: Place, tokens: 3, link: {to: a, weight: 2}}, t: {is: Tag}}, run: Nothing, expect: {nodes: {a: {is: Place, link: a}}, ignore: [Tag, Place.tokens, Place.link.weight]}}
        ignored edges: {nodes: {a: {is: Place, link: a}}, run: Nothing, expect: {nodes: {a: {is: Place}}, ignore: Place.link}}
        time: {nodes: {}, run: main, until: 3, expect: {time: 3, events: 3, variables: {clock.ticks: 3, clock.sum: 0.3}, within: 1e-9}}
        file: {nodes: {}, run: main, until: 1, expect: {trace: ticks.csv}}
        kinds: {nodes: {}, run: main, expect: {kinds: event, trace: [[1, clock, event, tick], [2.0, clock, event, tick]]}}
        error: {nodes: {}, run: Crash, expect: {error: paper}}
        limit: {nodes: {}, run: forever, max_steps: 5, expect: {stop: limit, steps: 5}}
        a limit on events: {nodes: {}, run: main, max_steps: 1, expect: {stop: limit, events: 1}}
        overlapping entries: {nodes: {a: {is: Place, tokens: 2}, b: {is: Place, tokens: 3}}, expect: {findings: [{check: Full, message: holds}, {check: Full, at: a}]}}
        at an edge: {nodes: {a: {is: Place, link: {to: b, weight: 9}}, b: {is: Place, tokens: 2}}, expect: {findings: [Full, {check: Heavy, at: a}]}}";
    assert_eq!(folder(cases).json(0, &["test"])["passed"], 16);
}

#[test]
fn a_seed_gives_what_it_gives_in_a_run() {
    let folder = folder("\ndraw: {model: start.yaml, seed: 7, run: Draw, expect: {model: end.yaml}}");
    folder.write("start.yaml", "metamodel: net.yaml\nnodes: {a: {is: Place}}");
    for (seed, status) in [("7", 0), ("8", 1)] {
        folder.run(0, &["run", "start.yaml", "--program", "Draw", "--seed", seed, "-o", "end.yaml"]);
        folder.run(status, &["test"]);
    }
}

#[test]
fn a_failure_says_only_what_differs() {
    let cases = "
        attribute: {nodes: {a: {is: Place, link: b}, b: {is: Place, tokens: 2}}, run: Nothing, expect: {nodes: {a: {is: Place, link: b}, b: {is: Place, tokens: 3}}}}
        swapped ids: {nodes: {a: {is: Place, link: b}, b: {is: Place, tokens: 2}}, run: Nothing, expect: {nodes: {b: {is: Place, link: a}, a: {is: Place, tokens: 3}}}}
        parallel edges and loops: {nodes: {a: {is: Place, link: [b, b, b]}, b: {is: Place}}, run: Nothing, expect: {nodes: {a: {is: Place, link: [a, b]}, b: {is: Place}}}}
        edge attribute: {nodes: {a: {is: Place, link: {to: a, weight: 2}}}, run: Nothing, expect: {nodes: {a: {is: Place, link: a}}}}
        nodes: {nodes: {a: {is: Place, tokens: 1}}, run: Nothing, expect: {nodes: {t: {is: Tag}}}}
        from id: {nodes: {old: {is: Tag}}, run: Nothing, expect: {nodes: {new: {is: Tag}}}}
        order: {nodes: {a: {is: Place, link: [a, b]}, b: {is: Place}}, run: Nothing, expect: {nodes: {a: {is: Place, link: [b, a]}, b: {is: Place}}, ordered: Place.link}}
        a written clock: {nodes: {}, run: Tick, expect: {nodes: {clock: {is: Clock}}, ignore: Clock.state}}
        numbers: {nodes: {}, run: main, until: 3, expect: {count: {Place: 1}, edges: 1, steps: 1, time: 1, events: 1, variables: {clock.sum: 0.3, clock.tick: 3}}}
        findings: {nodes: {a: {is: Place, tokens: 2}, b: {is: Place, tokens: 3}}, expect: {findings: [Heavy, {check: Full, at: b}]}}
        row: {nodes: {}, run: main, expect: {trace: [[1, clock, event, tick], [1, clock, variable, sum, 0.2]]}}
        longer trace: {nodes: {}, run: main, expect: {trace: ticks.csv}}
        shorter trace: {nodes: {}, run: Nothing, expect: {trace: ticks.csv}}
        no match: {nodes: {}, run: Add, expect: {nodes: {}}}
        a match: {nodes: {}, run: Nothing, expect: {stop: failed}}
        another error: {nodes: {}, run: Crash, expect: {error: ink}}";
    let report = folder(cases).json(1, &["test"]);
    assert_eq!(report["passed"], 0);
    insta::assert_snapshot!(failures(&report));
}

#[test]
fn a_case_that_never_ends_is_stopped() {
    for program in ["forever", "stuck"] {
        let case = format!("\nendless: {{nodes: {{}}, run: {program}, expect: {{stop: done}}}}");
        let errors = folder(&case).run(3, &["test"]);
        assert!(errors.contains("1000000 rule applications") && errors.contains("a.test.yaml:3"), "{errors}");
    }
}

#[test]
fn a_trace_may_have_been_through_a_spreadsheet() {
    let folder = folder("\nsheet: {nodes: {}, run: main, until: 1, expect: {trace: ticks.csv}}");
    let sheet = "\u{feff}Kind,Time,Component,Name,Value,Note\r\nevent,1.00,clock,tick\r\n,,,,,\r\nvariable,1,clock,sum,0.10,ok\r\n";
    folder.write("ticks.csv", sheet);
    folder.run(0, &["test"]);
    folder.edit("ticks.csv", "0.10", "0.11");
    assert!(folder.run(1, &["test"]).contains("line 4 of ticks.csv"));
}

#[test]
fn a_case_that_cannot_mean_what_it_says_is_refused() {
    let cases = "
        no expectation: {nodes: {}, run: main}
        an empty one: {nodes: {}, run: main, expect: {variables: {}}}
        an unfinished one: {nodes: {}, run: main, expect: {findings: }}
        misplaced: {nodes: {}, run: main, stop: done}
        no run: {nodes: {}, expect: {nodes: {}}}
        no model: {run: main, expect: {stop: done}}
        two models: {nodes: {}, model: a.yaml, expect: {findings: []}}
        no file: {model: absent.yaml, expect: {findings: []}}
        another metamodel: {model: events.yaml, expect: {findings: []}}
        program: {nodes: {}, run: mian, expect: {stop: done}}
        parameter: {nodes: {}, set: {stpe: 1}, run: main, expect: {stop: done}}
        check: {nodes: {}, expect: {findings: [Ful]}}
        idle option: {nodes: {}, run: main, expect: {stop: done, ignore: Tag}}
        ignore: {nodes: {}, run: main, expect: {nodes: {}, ignore: Place.token}}
        row: {nodes: {}, run: main, expect: {trace: [1, clock, event, tick]}}
        header: {nodes: {}, run: main, expect: {trace: net.yaml}}
        kinds: {nodes: {}, run: main, expect: {trace: ticks.csv, kinds: evnet}}
        a good one still runs: {nodes: {}, run: main, expect: {stop: done}}";
    let folder = folder(cases);
    folder.write("events.yaml", "metamodel: deg\nnodes: {}");
    let report = folder.json(2, &["test"]);
    assert_eq!(report["passed"], 1);
    insta::assert_snapshot!(failures(&report));
}

#[test]
fn folders_are_searched_and_names_filtered() {
    let folder =
        folder("\none: {nodes: {}, expect: {findings: []}}\ntwo: {nodes: {}, expect: {findings: []}}");
    folder.write("deep/er/b.test.yml", &folder.read("a.test.yaml").replace("net.yaml", "../../net.yaml"));
    folder.write("target/c.test.yaml", "broken");
    folder.write(".hidden/d.test.yaml", "broken");
    folder.write("empty/model.yaml", "");
    assert_eq!(folder.json(0, &["test"])["passed"], 4);
    assert_eq!(folder.json(0, &["test", ".", "a.test.yaml"])["passed"], 4);
    let (out, _) = finish(0, &mut folder.command(&["test", "deep", "--filter", "tw"]));
    assert_eq!(out, "ok     deep/er/b.test.yml:4: two\n1 passed, 0 failed\n");
    assert!(folder.run(2, &["test", "--filter", "three"]).contains("no case has `three`"));
    assert!(folder.run(2, &["test", "empty"]).contains("there are no tests under empty"));
    assert!(folder.run(2, &["test", "net.yaml"]).contains("is not a test file"));
    assert!(folder.run(2, &["run", "a.test.yaml"]).contains("is a test file"));
    let report = folder.json(2, &["test", "target", "a.test.yaml"]);
    assert_eq!((&report["passed"], &report["errors"][0]["file"]), (&2.into(), &"target/c.test.yaml".into()));
}

#[test]
fn repairs_come_before_the_run() {
    let heavy = "nodes: {a: {is: Place, link: {to: b, weight: 9}}, b: {is: Place}}, fix: true";
    let cases = format!(
        "
        alone: {{{heavy}, expect: {{nodes: {{a: {{is: Place, link: {{to: b, weight: 5}}}}, b: {{is: Place}}}}}}}}
        then a rule: {{{heavy}, run: Add, expect: {{steps: 1, findings: []}}}}
        endless: {{nodes: {{a: {{is: Place, level: -1}}}}, fix: true, expect: {{findings: []}}}}"
    );
    let report = folder(&cases).json(3, &["test"]);
    assert!(report["passed"] == 2 && failures(&report).starts_with("endless (limit)"), "{report}");
}

#[test]
fn a_transformation_is_judged_by_its_result() {
    let start = "rules: to-list.yaml, nodes: {a: {is: Place, tokens: 1}, b: {is: Place}}";
    let cases = format!("
        graph: {{{start}, run: main, expect: {{nodes: {{a: {{is: Item, size: 1}}, b: {{is: Item}}}}, edges: 0}}}}
        findings: {{{start}, run: main, expect: {{count: {{Item: 2}}, findings: [{{check: Empty, at: b}}]}}}}
        its own checks: {{rules: to-list.yaml, nodes: {{t: {{is: Tag}}}}, expect: {{findings: [NoTags]}}}}
        wrong: {{{start}, run: main, expect: {{nodes: {{a: {{is: Item}}, b: {{is: Item}}}}}}}}");
    let folder = folder(&cases);
    let item = "{attributes: {name: {type: string, from_id: true}, size: int}}";
    folder.write("list.yaml", &format!("name: list\nrules: [list-rules.yaml]\ntypes: {{Item: {item}}}"));
    folder.write(
        "list-rules.yaml",
        "metamodel: list.yaml\nchecks: {Empty: {match: (i:Item), where: i.size == 0}}",
    );
    let transformation = "
        metamodel: net.yaml
        target: list.yaml
        checks: {NoTags: {match: (t:Tag)}}
        rules: {Copy: {match: (p:Place), create: '(:Item {name: id(p), size: p.tokens})'}}
        programs: {main: {all: Copy}}";
    folder.write("to-list.yaml", transformation);
    let expected = "wrong (failed)\n    the graph is not the expected one\n    a: expected size 0, found 1\n";
    assert_eq!(failures(&folder.json(1, &["test"])), expected);
}

#[test]
fn a_case_gives_arguments_to_a_rule_or_a_program() {
    let start = "rules: pay.yaml, nodes: {a: {is: Place}, b: {is: Place, level: 1}}";
    let end =
        |tokens| format!("{{nodes: {{a: {{is: Place}}, b: {{is: Place, level: 1, tokens: {tokens}}}}}}}");
    let (once, twice) = (end(3), end(6));
    let folder = folder(&format!(
        "
        rule: {{{start}, run: Pay, with: {{n: 3, p: b}}, expect: {once}}}
        program: {{{start}, run: twice, with: {{p: b, n: 3}}, expect: {twice}}}
        missing: {{{start}, run: Pay, with: {{p: b}}, expect: {once}}}
        no such node: {{{start}, run: Pay, with: {{p: c, n: 3}}, expect: {once}}}
        a call: {{{start}, run: Pay(b), expect: {once}}}"
    ));
    let rules = "metamodel: net.yaml
rules: {Pay: {params: {p: Place, n: int}, do: p.tokens += n}}
programs: {twice: {params: {p: Place, n: int}, do: ['Pay(p, n)', 'Pay(p, n)']}}";
    folder.write("pay.yaml", rules);
    let report = folder.json(2, &["test"]);
    assert_eq!(report["passed"], 2);
    insta::assert_snapshot!(failures(&report));
}

#[test]
fn kinds_that_leave_out_every_row_get_a_remark() {
    let remarks = |program: &str| {
        let case = format!("\nnone: {{nodes: {{}}, run: {program}, expect: {{kinds: evnt, trace: []}}}}");
        folder(&case).run(0, &["test"])
    };
    assert!(remarks("main").contains("its rows have the kinds `event`, `variable`"));
    assert_eq!(remarks("Nothing"), "");
}
