//! The `graphwright` command: arguments and printing.

mod analyze;
mod check;
mod convert;
mod explain;
mod explore;
mod export;
mod frames;
mod inputs;
mod new;
mod print;
mod profile;
mod render;
mod replay;
mod run;
mod schema;
mod test;

use clap::Parser;
use graphwright::driver::Allocator;
use graphwright::runtime::report::UNUSABLE;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Check, simulate, draw and export models by graph rewriting.
///
/// Exit status: 0 success, 1 findings or a failed program, 2 unusable input, 3 a limit was reached.
#[derive(Parser)]
#[command(name = "graphwright", version)]
enum Command {
    New(new::Arguments),
    Check(check::Arguments),
    Run(run::Arguments),
    Explain(explain::Arguments),
    Analyze(analyze::Arguments),
    Explore(explore::Arguments),
    Test(test::Arguments),
    Export(export::Arguments),
    Render(render::Arguments),
    Convert(convert::Arguments),
    Schema(schema::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(arguments) => new::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Run(arguments) => run::main(&arguments),
        Command::Explain(arguments) => explain::main(&arguments),
        Command::Analyze(arguments) => analyze::main(&arguments),
        Command::Explore(arguments) => explore::main(&arguments),
        Command::Test(arguments) => test::main(&arguments),
        Command::Export(arguments) => export::main(&arguments),
        Command::Render(arguments) => render::main(&arguments),
        Command::Convert(arguments) => convert::main(&arguments),
        Command::Schema(arguments) => schema::main(&arguments),
    };
    outcome
        .unwrap_or_else(|errors| {
            print::diagnostics(&errors.0);
            UNUSABLE
        })
        .into()
}
