//! Agents follow their goals and plans, and reach one another by name and by group.

use crate::folder::{Folder, in_repository};

#[test]
fn the_highest_bidder_wins_and_pays() {
    let [outcome, _] =
        Folder::with(&[]).both(0, &[&in_repository("models/x/auction.x"), "--set", "bidders=30"]);
    // 7 × 3 leaves 10 when divided by 11, and so do 7 × 14 and 7 × 25.
    let winner = outcome.variable("seller.winner").as_str().unwrap();
    assert!(["bidder[3]", "bidder[14]", "bidder[25]"].contains(&winner), "{winner}");
    for bidder in (1..=30).map(|index| format!("bidder[{index}]")) {
        assert_eq!(outcome.variable(&format!("{bidder}.paid")), if bidder == winner { 18.0 } else { 0.0 });
    }
    assert_eq!(outcome.variable("seller.bids"), 30);
}

#[test]
fn q_learning_finds_the_shortest_walk_and_its_discounted_worth() {
    let [outcome, _] = Folder::with(&[]).both(0, &[&in_repository("models/x/learning.x")]);
    assert!(outcome.variable("walker.first_walk").as_i64().unwrap() > 7);
    assert_eq!(outcome.variable("walker.last_walk"), 7);
    for cell in 0..7 {
        let worth = outcome.variable("walker.q")[cell][1].as_f64().unwrap();
        assert!((worth - 0.9f64.powi(6 - cell as i32)).abs() < 1e-6, "{worth} in cell {cell}");
    }
}

const NOTES: &str = "value: string log;
    function at port: input string what; input real now; output string text; action: text = \" \" + what + string(now); end;";

#[test]
fn plans_wait_side_by_side_and_end_with_the_goal() {
    let model = format!(
        "agent A {NOTES} port: event input int silent;
           plan slow wait(3); log = log + at(\"s\", time); end;
           plan quick for k in {{1, 2, 3}} loop if k == 3 then break; end; wait(k); log = log + at(\"q\", time); end; end;
           plan ticking while true loop wait(2.5); log = log + at(\"t\", time); end; end;
         action:
           start(ticking); run(slow, quick); run(slow);
           wait(silent, 0.5);
           if not received then log = log + at(\"end\", time); return; end;
           log = \"too far\";
         end;"
    );
    let report = Folder::with(&[("model.x", &model)]).json(0, &["run", "model.x"]);
    assert_eq!(report["variables"]["A.log"], " q1.0 t2.5 s3.0 q3.0 t5.0 s6.0 end6.5");
    assert_eq!(report["time"], 6.5);
}

#[test]
fn groups_change_and_messages_queue_until_they_are_taken() {
    let model = "
        couple Top part: Member m[3](number = index); end;
        agent Member parameter: int number; value: string heard; port: message int note;
        action:
          if number > 1 then join(\"club\"); end;
          wait(1); send(note, number, \"club\");
          wait(1); if number == 3 then leave(\"club\"); end;
          if number == 1 then send(note, 7, \"club\"); send(note, 8, self); end;
          wait(1);
          while pending(note) > 0 loop wait(note); heard = heard + \" \" + sender + \":\" + string(note); end;
        end;";
    let report = Folder::with(&[("model.x", model)]).json(0, &["run", "model.x"]);
    let heard = [1, 2, 3].map(|index| report["variables"][format!("m[{index}].heard")].as_str().unwrap());
    assert_eq!(heard, [" m[1]:8", " m[1]:1 m[3]:3 m[1]:7", " m[1]:1 m[2]:2"]);
}

#[test]
fn agents_that_are_slow_enough_for_threads_give_the_same_trace() {
    let [outcome, _] = Folder::with(&[]).both(0, &[&in_repository("models/x/thinkers.x")]);
    assert_eq!(outcome.variable("thinker[1].heard"), 16);
    for index in 1..=16 {
        // Five standard errors of 10,000 points.
        let estimate = outcome.variable(&format!("thinker[{index}].estimate")).as_f64().unwrap();
        assert!((estimate - std::f64::consts::PI).abs() < 0.083, "{estimate}");
    }
}
