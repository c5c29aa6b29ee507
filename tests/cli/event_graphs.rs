//! Writes small event graphs for tests.

use crate::folder::Folder;

/// `model.yaml` with one process `p`, whose class has these variables and, in one behaviour, these
/// events. Those start on line 10.
pub fn one_process(variables: &str, events: &str) -> Folder {
    let events: String =
        events.trim_matches('\n').lines().map(|line| format!("          {line}\n")).collect();
    let model = format!(
        "metamodel: deg\nnodes:\n  p: {{is: Process, instance_of: C}}\n  C:\n    is: ProcessClass\n    \
         variables: {variables}\n    behaviours:\n      B:\n        events:\n{events}"
    );
    Folder::with(&[("model.yaml", &model)])
}
