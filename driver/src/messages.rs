//! Diagnostics on standard error.

use graphwright_engine::text::Diagnostic;
use std::io::Write;

/// More than this would scroll the first, which matter most, out of sight.
const MOST_SHOWN: usize = 50;

pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    let mut text: String =
        diagnostics.iter().take(MOST_SHOWN).map(|diagnostic| diagnostic.render(true) + "\n\n").collect();
    if diagnostics.len() > MOST_SHOWN {
        text += &format!("... and {} more; `check --json` lists them all\n", diagnostics.len() - MOST_SHOWN);
    }
    // There is nowhere left to report a failure of standard error.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
