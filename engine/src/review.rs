//! What is wrong with a state in which a run has ended.

use crate::Formalism;
use crate::model::Model;
use crate::text::{Diagnostic, Severity};

fn warning(mut finding: Diagnostic) -> Diagnostic {
    finding.severity = Severity::Warning;
    finding
}

impl Formalism {
    /// The findings in what a transformation made. They are errors only where its target is `strict`.
    pub fn review_result(&self, result: &Model) -> Vec<Diagnostic> {
        let Some(target) = self.target() else { return Vec::new() };
        let (name, mut findings) = (&target.metamodel.name, target.check(result));
        findings.iter_mut().for_each(|it| it.notes.push("in the result of the transformation".into()));
        if result.graph.size() == u64::from(result.clock().is_some()) {
            let empty = Diagnostic::new(format!("the transformation made no node of `{name}`"));
            findings.push(warning(
                empty.with_hint("see that the program which ran is that of the transformation"),
            ));
        }
        findings
            .into_iter()
            .map(|finding| if target.metamodel.strict { finding } else { warning(finding) })
            .collect()
    }

    /// A warning for the first few ways in which the rules have made a state break the metamodel.
    pub fn review_state(&self, state: &Model) -> Vec<Diagnostic> {
        const MOST_SHOWN: usize = 5;
        let breaches = state.nonconformities();
        let note = format!("the model conformed before the run; breaches after it: {}", breaches.len());
        breaches.into_iter().take(MOST_SHOWN).map(|breach| warning(breach.with_note(&note))).collect()
    }
}
