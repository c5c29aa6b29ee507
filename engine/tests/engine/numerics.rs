//! What Rhai lacks, against formulas and published values.

use crate::expressions::{evaluate, outcome};
use crate::programs::Rng;
use crate::support::for_seeds;
use graphwright_runtime::queue::EventQueue;
use std::f64::consts::PI;

#[test]
fn splitmix64_gives_its_known_outputs() {
    let source = "
        fn mix(z, shift, factor) { wrapping_mul(z ^ logical_shift_right(z, shift), factor) }
        let state = 0;
        let outputs = [];
        for i in 0..3 {
            state = wrapping_add(state, 0x9E3779B97F4A7C15);
            outputs.push(mix(mix(mix(state, 30, 0xBF58476D1CE4E5B9), 27, 0x94D049BB133111EB), 31, 1));
        }
        outputs";
    let outputs: Vec<_> =
        evaluate(source).unwrap().as_list().iter().map(|output| output.as_int() as u64).collect();
    assert_eq!(outputs, [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F]);
}

#[test]
fn wrapping_and_shifting_at_the_limits() {
    assert_eq!(outcome("wrapping_sub(-9223372036854775807, 2)"), i64::MAX.to_string());
    assert_eq!(outcome("logical_shift_right(-1, 1)"), i64::MAX.to_string());
    assert_eq!(outcome("[logical_shift_right(-1, 63), logical_shift_right(-1, 64), -1 >> 63]"), "[1, 0, -1]");
    assert_eq!(outcome("join([\"a\", \"\", \"b\"], \"-\")"), "a--b");
}

#[test]
fn distributions_have_their_means_and_variances() {
    const DRAWS: f64 = 40_000.0;
    let spread = 0.25_f64.exp();
    for (call, mean, variance) in [
        ("random()", 0.5, 1.0 / 12.0),
        ("random_int(1, 6)", 3.5, 35.0 / 12.0),
        ("if bernoulli(0.3) { 1 } else { 0 }", 0.3, 0.21),
        ("poisson(4)", 4.0, 4.0),
        ("uniform(2, 8)", 5.0, 3.0),
        ("exponential(3)", 3.0, 9.0),
        ("normal(-1, 2)", -1.0, 4.0),
        ("lognormal(0, 0.5)", spread.sqrt(), (spread - 1.0) * spread),
        ("triangular(0, 1, 5)", 2.0, 21.0 / 18.0),
        ("gamma(2, 3)", 6.0, 18.0),
        ("weibull(2, 3)", 1.5 * PI.sqrt(), 9.0 * (1.0 - PI / 4.0)),
    ] {
        let source = format!("let a = []; for i in 0..{DRAWS} {{ a.push(to_float({call})); }} a");
        let draws: Vec<_> = evaluate(&source).unwrap().as_list().iter().map(|draw| draw.as_float()).collect();
        let found_mean = draws.iter().sum::<f64>() / DRAWS;
        let found_variance = draws.iter().map(|draw| (draw - found_mean).powi(2)).sum::<f64>() / DRAWS;
        assert!((found_mean - mean).abs() < 4.0 * (variance / DRAWS).sqrt(), "{call}: mean {found_mean}");
        assert!((found_variance / variance - 1.0).abs() < 0.06, "{call}: variance {found_variance}");
    }
}

#[test]
fn distributions_refuse_bad_arguments() {
    let calls = "random_int(2, 1); bernoulli(1.5); poisson(-1); poisson(INF); uniform(2, 1); uniform(0, INF); \
        exponential(0); normal(0, -1); lognormal(0, -1); triangular(0, 2, 1); gamma(0, 1); weibull(1, sqrt(-1))";
    for call in calls.split("; ") {
        assert!(outcome(call).contains(") needs "), "{call} gives {}", outcome(call));
    }
    assert_eq!(
        outcome("[uniform(2, 2), normal(3, 0), triangular(1, 1, 1), poisson(0)]"),
        "[2.0, 3.0, 1.0, 0.0]"
    );
}

#[test]
fn the_event_queue_agrees_with_a_sorted_list() {
    for_seeds(200, |seed| {
        let (mut rng, mut now) = (Rng(seed), 0.0);
        let (mut queue, mut list) = (EventQueue::default(), Vec::<(f64, i16, u32)>::new());
        for event in 0..200 {
            let time = now + rng.pick(&[0.0, 0.0, 0.5, 1.0, 7.0]);
            if rng.below(5) < 3 {
                let priority = rng.pick(&[0, 0, 0, 1, -1, i16::MAX, i16::MIN]);
                let time = if rng.one_in(30) { f64::INFINITY } else { time };
                queue.push(now, time, priority, event);
                list.push((time, priority, event));
                list.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            } else {
                let end = time - 0.5;
                let expected = list.first().is_some_and(|first| first.0 <= end).then(|| list.remove(0));
                assert_eq!(
                    queue.pop(end).map(|(turn, event)| (turn.time(), turn.priority(), event)),
                    expected
                );
                now = expected.map_or(now, |first| first.0);
            }
        }
        assert!(queue.sorted().iter().map(|(_, event)| event).eq(list.iter().map(|(.., event)| event)));
    });
}
