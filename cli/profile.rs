//! `graphwright run --profile`.

use graphwright::engine::run::RuleProfile;
use serde_json::{Value, json};

/// The report of a run, with the profile after it or, in JSON, under `profile`.
pub fn added_to(report: String, profile: &[RuleProfile], is_json: bool) -> String {
    if is_json {
        let entry = |it: &RuleProfile| {
            let seconds = it.time.as_secs_f64();
            let figures = json!({"seconds": seconds, "calls": it.calls, "applications": it.applications, "candidates": it.candidates});
            (it.rule.to_string(), figures)
        };
        let mut object: Value = report.parse().unwrap_or_default();
        object["profile"] = profile.iter().map(entry).collect();
        return object.to_string();
    }
    let total: f64 = profile.iter().map(|it| it.time.as_secs_f64()).sum();
    let mut text = format!(
        "{report}\n\n{:>10} {:>6} {:>12} {:>12} {:>14}  rule",
        "ms", "share", "calls", "applied", "candidates"
    );
    for RuleProfile { rule, calls, applications, candidates, time } in profile {
        let (ms, share) =
            (time.as_secs_f64() * 1e3, 100.0 * time.as_secs_f64() / total.max(f64::MIN_POSITIVE));
        text +=
            &*format!("\n{ms:>10.2} {share:>5.0}% {calls:>12} {applications:>12} {candidates:>14}  {rule}");
    }
    text
}
