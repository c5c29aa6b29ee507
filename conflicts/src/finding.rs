//! What the analysis reports.

use crate::Witness;
use graphwright_engine::text::Span;
use graphwright_engine::view::{Picture, Scene, draw_scenes};
use graphwright_runtime::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// Both apply, and after the first the second does not, or the order changes the result.
    Conflict,
    /// The first makes the second apply, or gives it something that it reads.
    Dependency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    DeleteUse,
    DeleteForbid,
    ProduceUse,
    ProduceForbid,
    /// Of an attribute.
    Change,
    /// Retyping or merging.
    Restructure,
    /// Which match `order` takes, or the sequence of draws, of new nodes or of new edges.
    Order,
}

/// What was seen when the rules were applied to a witness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Disabled,
    Enabled,
    /// The second rule still applies after the first, but not the first after the second.
    DisablesFirst,
    /// The two orders give different graphs.
    Differs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Confirmed(Outcome),
    /// It could be neither ruled out nor shown.
    Possible,
    /// It is ruled out in a graph that keeps to the upper bounds of the multiplicities.
    OutOfBounds,
}

/// One way in which a step of the first rule affects a step of the second.
pub struct Finding {
    pub relation: Relation,
    pub kind: Kind,
    pub verdict: Verdict,
    /// What the first rule does, and what the second uses.
    pub sides: [Side; 2],
    pub witness: Witness,
}

pub struct Side {
    pub rule: Text,
    /// Words that follow the name of the rule.
    pub text: String,
    pub span: Span,
}

impl Relation {
    pub const BOTH: [Self; 2] = [Self::Conflict, Self::Dependency];

    pub fn name(self) -> &'static str {
        if self == Self::Conflict { "conflict" } else { "dependency" }
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::DeleteUse => "delete-use",
            Self::DeleteForbid => "delete-forbid",
            Self::ProduceUse => "produce-use",
            Self::ProduceForbid => "produce-forbid",
            Self::Change => "change",
            Self::Restructure => "restructure",
            Self::Order => "order",
        }
    }
}

impl Verdict {
    pub fn is_confirmed(self) -> bool {
        matches!(self, Self::Confirmed(_))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Confirmed(_) => "confirmed",
            Self::Possible => "possible",
            Self::OutOfBounds => "out-of-bounds",
        }
    }
}

impl Finding {
    pub fn title(&self) -> String {
        let [first, second] = &self.sides;
        let doubt = if self.verdict.is_confirmed() { "" } else { "possible " };
        format!("{}, then {}: {doubt}{} {}", first.rule, second.rule, self.kind.name(), self.relation.name())
    }

    /// What the verdict says of the witness.
    pub fn conclusion(&self) -> String {
        let [first, second] = self.sides.each_ref().map(|side| &side.rule);
        match self.verdict {
            Verdict::Confirmed(Outcome::Disabled) => format!("after {first}, {second} no longer applies"),
            Verdict::Confirmed(Outcome::Enabled) => format!("{second} applies only after {first}"),
            Verdict::Confirmed(Outcome::DisablesFirst) => {
                format!("after {second}, {first} no longer applies")
            }
            Verdict::Confirmed(Outcome::Differs) => "the two orders give different results".into(),
            Verdict::Possible => "neither ruled out nor seen to happen".into(),
            Verdict::OutOfBounds => "only in a graph that exceeds a multiplicity".into(),
        }
    }
}

/// The witnesses, one under another.
pub fn draw_findings(findings: &[Finding]) -> Picture {
    draw_scenes(findings.iter().map(|finding| Scene {
        title: finding.title(),
        subtitle: finding.conclusion(),
        pieces: &finding.witness.pieces,
        notes: finding.sides.iter().map(|side| format!("{} {}\n", side.rule, side.text)).collect(),
    }))
}
