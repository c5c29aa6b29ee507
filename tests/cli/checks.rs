//! Each check of `deg` finds the fault in a broken model, and points at its line.

use crate::folder::{Folder, edited, in_repository, repository_file};
use graphwright::engine::Formalism;
use std::collections::BTreeSet;

const WARNINGS: [&str; 4] =
    ["EventCanBeReached", "ChangeCanBeReached", "OwnEndComesLast", "SomethingHappens"];
const LAST_PIN: &str = "out: {is: OutputPin, instance_of: Machine.out}";
const TYPE: &str = "Arrival: {is: EventType}";
const DELAYED: &str = "{to: EndProc, delay: 10}";
const SENT: &str = "{to: Piece, ports: out}";
const IDLE: &str = "{to: StartProc, condition: idle}";

/// The check, an edit that breaks `machines.yaml`, and text on the line of the finding.
const MACHINE_FAULTS: &[[&str; 4]] = &[
    [
        "PinInstantiatesPort",
        LAST_PIN,
        "out: {is: OutputPin, instance_of: Source.out}",
        "instance_of: Source.out}",
    ],
    [
        "PinInstantiatesPort",
        "instance_of: Source.out,",
        "instance_of: Source.out}\n      in: {is: InputPin, instance_of: Machine.in}\n      x: {is: OutputPin, instance_of: Source.out,",
        "in: {is: InputPin",
    ],
    ["PortHasPin", LAST_PIN, "", "machine2:"],
    [
        "PinHasDirectionOfPort",
        LAST_PIN,
        "out: {is: InputPin, instance_of: Machine.out}",
        "out: {is: InputPin",
    ],
    ["ChannelHasCable", ", cable: in}", "}", "channel: machine2.in"],
    ["BehaviourBelongsToClass", "current: Source.Generating", "current: Machine.Working", "current: Machine"],
    [
        "VariablesFitClass",
        "instance_of: Machine\n",
        "instance_of: Machine\n    variables: {queue: 1.5}\n",
        "machine1:",
    ],
    [
        "ParametersFitClass",
        "instance_of: Machine\n",
        "instance_of: Machine\n    parameters: {speed: 2}\n",
        "machine1:",
    ],
    [
        "PortAcceptsEventType",
        TYPE,
        "Arrival: {is: EventType}\n  Scrap: {is: EventType}\n  Bin:\n    is: ProcessClass\n    behaviours: {Idle: {}}\n    ports: {out: {is: OutputPort, types: Scrap, cable: Machine.in}}",
        "types: Scrap",
    ],
    ["TypesFormNoCycle", TYPE, "Arrival: {is: EventType, extends: Arrival}", "extends: Arrival"],
    ["TypeNamesDiffer", TYPE, "Arrival: {is: EventType}\n  Twin: {is: EventType, name: Arrival}", "Twin"],
    [
        "BehaviourNamesDiffer",
        "      Generating:",
        "      First: {name: Generating}\n      Generating:",
        "  Generating:",
    ],
    [
        "OneInitialEvent",
        "          StartProc:\n",
        "          StartProc:\n            initial: true\n",
        "StartProc:",
    ],
    [
        "EventNamesDiffer",
        "          StartProc:\n",
        "          StartProc:\n            name: Init\n",
        "StartProc:",
    ],
    ["OnlyLocalEventsAct", "external: true}", "external: true, action: let x = 1;}", "let x"],
    [
        "OnlyInvokeNamesBehaviour",
        "          StartProc:\n",
        "          StartProc:\n            behaviour: Working\n",
        "StartProc:",
    ],
    [
        "InvokedBehaviourExists",
        "          Init:",
        "          INVOKE: {behaviour: Resting}\n          Init:",
        "Resting",
    ],
    ["TransitionStaysInBehaviour", IDLE, "{to: Source.Generating.Arrival}", "to: Source.Generating"],
    ["TransitionPortExists", SENT, "{to: Piece, ports: [out, exit]}", "exit"],
    ["TransitionPortExists", SENT, "{to: Piece, ports: in}", "ports: in"],
    ["PortsGoWithExternalEvents", SENT, "{to: Piece}", "{to: Piece}"],
    ["PortsGoWithExternalEvents", IDLE, "{to: StartProc, ports: out}", "StartProc, ports"],
    ["CancellingIsLocalAndImmediate", DELAYED, "{to: EndProc, delay: 10, cancels: true}", "cancels"],
    ["PriorityIsInRange", IDLE, "{to: StartProc, priority: 32768}", "32768"],
    ["PortCarriesSentEvent", "Piece: {name: Arrival, external", "Piece: {external", "to: Piece, delay"],
    [
        "SenderGivesParameters",
        "action: queue += 1;",
        "action: queue += size;\n            parameters: {size: 1}",
        "  Arrival:",
    ],
    ["ActionCompiles", "queue += 1;", "quue += 1;", "quue"],
    ["ActionCompiles", "queue += 1;", "queue + 1;", "queue + 1"],
    ["ActionCompiles", "idle = true; queue = 0;", "idle == true; queue = 0;", "idle =="],
    [
        "EventCanBeReached",
        "          Arrival:\n            action",
        "          Arival:\n            action",
        "Arival",
    ],
    ["ActionCompiles", "queue += 1;", "queue += ;", "queue += ;"],
    ["ConditionCompiles", "condition: queue > 0", "condition: queue", "condition: queue"],
    ["ConditionCompiles", "condition: idle", "condition: idle = false; true", "idle = false; true"],
    ["DelayCompiles", DELAYED, "{to: EndProc, delay: idle}", "delay: idle"],
    ["ArgumentsCompile", DELAYED, "{to: EndProc, arguments: {size: 1}}", "size"],
    ["ClockIsSet", "final_time: 100", "final_time: .nan", "clock"],
    [
        "EventCanOccur",
        TYPE,
        "Arrival: {is: EventType}\n  late: {is: Event, name: Arrival, time: -1, receiver: machine1}",
        "late",
    ],
    [
        "InputArgumentsAreDeclared",
        TYPE,
        "Arrival: {is: EventType}\n  big: {is: Event, name: Arrival, arguments: {size: 2}, receiver: machine1}",
        "big",
    ],
    [
        "InputIsKnown",
        TYPE,
        "Arrival: {is: EventType}\n  odd: {is: Event, name: Arival, receiver: machine1}",
        "odd",
    ],
    [
        "QueueIsSorted",
        TYPE,
        "Arrival: {is: EventType}\n  lost: {is: Event, name: Arrival, queued: true, receiver: machine1}",
        "lost",
    ],
    [
        "NoEventInProgress",
        TYPE,
        "Arrival: {is: EventType}\n  x: {is: ExecutionPointer, process: source}",
        "Pointer",
    ],
    ["multiplicity", "instance_of: Source\n", "instance_of: [Source, Machine]\n", "source:"],
];

const CELL_FAULTS: &[[&str; 4]] = &[
    ["ReceiverHasInvokedBehaviour", "behaviour: Shift", "behaviour: Shove", "Shove"],
    [
        "SenderGivesParameters",
        "{paint: grey}\n            action: colour = paint;\n      Delay",
        "{paint: 1}\n      Delay",
        "  Paint:",
    ],
    ["InputFitsReceiver", "{paint: white}", "{paint: 7}", "paint: 7"],
    [
        "InputFitsInheritingReceiver",
        "  white: {is: Event, name: Paint",
        "  Gloss: {is: EventType, extends: Paint}\n  odd: {is: Event, name: Gloss, receiver: cell1, arguments: {paint: 7}}\n  white: {is: Event, name: Paint",
        "odd",
    ],
    [
        "NamesakesAgreeOnParameters",
        "      Idle: {}",
        "      Idle: {events: {Dry: {parameters: {t: 0.5}, transitions: {to: Dry}}}}\n      Wet: {events: {Dry: {parameters: {t: 1}}}}",
        "Wet",
    ],
];

const MM1_FAULTS: &[[&str; 4]] = &[
    ["SomethingHappens", "            initial: true\n", "", "nodes:"],
    ["ActionCompiles", "served: 0", "time: 0.0\n      served: 0", "push(time)"],
];

const CREW_FAULTS: &[[&str; 4]] = &[
    [
        "ProcessNamesDiffer",
        "instance_of: Auditor\n",
        "instance_of: Auditor\n    name: foreman\n",
        "  foreman:",
    ],
    ["ChangeStaysInBehaviour", "{to: Leave}", "{to: Foreman.Managing.Dismiss}", "Managing.Dismiss"],
    [
        "ChangeStaysInBehaviour",
        "{to: Hire, arguments: {work: 3 * orders}}",
        "{to: Hire.reports}",
        "Hire.reports",
    ],
    ["ChangeIsImmediate", "{to: Leave}", "{to: Leave, delay: 1}", "Leave, delay"],
    ["CreateFitsClass", "{work: 0}\n            channels", "{work: 0.5}\n            channels", "Hire:"],
    ["ChannelsShareParameters", "{sender: child,", "{parameters: {n: 1}, sender: child,", "reports:"],
    ["RewiringHasCable", ", cable: Foreman.in}", "}", "reports:"],
    ["OwnEndHasPort", "{sender: child, ", "{", "reports:"],
    ["OwnEndHasPort", "Connect, sender: '\"foreman\"',", "Connect,", "Listen:"],
    ["NewEndHasPort", "{sender: child,", "{sender: child, receiver: child,", "reports:"],
    ["ArgumentsCompile", "{work: 3 * orders}", "{wok: 3}", "wok"],
    ["NewNameCompiles", "'\"worker\" + orders'", "orders", "name: orders"],
    ["EndedNameCompiles", "Leave: {is: End}", "Leave: {is: End, process: to_string(random())}", "random"],
    ["SenderCompiles", "sender: child", "sender: chlid", "chlid"],
    ["ReceiverCompiles", "Disconnect,", "Disconnect, receiver: auditor,", "receiver: auditor"],
    ["ChangeCanBeReached", "              - {to: Leave}\n", "", "Leave:"],
    ["OwnEndComesLast", "- {to: Leave}", "- {to: Leave}\n              - {to: Begin}", "to: Begin"],
];

/// Breaks the model at `base` by each fault in turn. `flags` go to `check`.
pub fn assert_faults_are_found(base: &str, faults: &[[&str; 4]], warnings: &[&str], flags: &[&str]) {
    for [check, from, to, on_line] in faults {
        let model = edited(&repository_file(base), from, to);
        let report = Folder::with(&[("broken.yaml", &model)])
            .json(i32::from(!warnings.contains(check)), &[&["check", "broken.yaml"], flags].concat());
        let mut own =
            report["findings"].as_array().unwrap().iter().filter(|finding| finding["check"] == *check);
        let line = |finding: &serde_json::Value| {
            model.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap()
        };
        assert!(
            own.any(|finding| finding["file"] == "broken.yaml" && line(finding).contains(on_line)),
            "{check}: {report:#}"
        );
    }
}

/// Each check of the formalism of `model` is named by one of the faults.
pub fn assert_checks_are_covered(model: &str, faults: &[[&str; 4]]) {
    let (formalism, _) =
        Formalism::open_model(in_repository(model).as_ref(), &[], &graphwright::bundled()).unwrap();
    let tested: BTreeSet<_> = faults.iter().map(|fault| fault[0]).collect();
    let untested: Vec<_> =
        formalism.rules.checks.keys().filter(|check| !tested.contains(check.as_str())).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn each_broken_model_triggers_its_check_at_the_right_line() {
    for (base, faults) in
        [("machines", MACHINE_FAULTS), ("cells", CELL_FAULTS), ("mm1", MM1_FAULTS), ("crew", CREW_FAULTS)]
    {
        assert_faults_are_found(&format!("models/deg/{base}.yaml"), faults, &WARNINGS, &[]);
    }
}

#[test]
fn every_check_has_a_broken_model() {
    assert_checks_are_covered(
        "models/deg/machines.yaml",
        &[MACHINE_FAULTS, CELL_FAULTS, MM1_FAULTS, CREW_FAULTS].concat(),
    );
}

#[test]
fn a_model_with_errors_is_neither_run_nor_exported() {
    let folder = Folder::with(&[(
        "broken.yaml",
        &edited(&repository_file("models/deg/machines.yaml"), ", cable: in}", "}"),
    )]);
    for command in [&["run"][..], &["run", "--native"], &["export", "-o", "out"]] {
        assert!(folder.run(2, &[command, &["broken.yaml"]].concat()).contains("error[ChannelHasCable]"));
    }
    assert_eq!(folder.list(""), ["broken.yaml"]);
}

#[test]
fn an_int_may_be_sent_to_a_float_but_not_a_float_to_an_int() {
    for (sent, taken, status) in [("0", "0.0", 0), ("0.0", "0", 1)] {
        let model = repository_file("models/deg/machines.yaml")
            .replace("external: true}", &format!("external: true, parameters: {{size: {sent}}}}}"));
        let model = edited(
            &model,
            "action: queue += 1;",
            &format!("action: queue += 1;\n            parameters: {{size: {taken}}}"),
        );
        let folder = Folder::with(&[("model.yaml", &model)]);
        assert_eq!(folder.json(status, &["check", "model.yaml"])["errors"], 2 * status);
        if status == 0 {
            assert!(
                folder.both(0, &["model.yaml"])[0]
                    .rows
                    .iter()
                    .any(|row| row[2..] == ["argument", "size", "0.0"])
            );
        }
    }
}
