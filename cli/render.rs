//! `graphwright render`.

use crate::frames::{FrameOptions, draw};
use crate::inputs::{ExtraRules, GivenMetamodel, protect, set_parameters};
use graphwright::engine::text::{Diagnostic, Diagnostics, Location, Result};
use graphwright::engine::view::{Format, Picture, draw_in_turn, draw_metamodel, draw_rules};
use graphwright::engine::{Content, Formalism};
use graphwright::explore::ReplayFile;
use graphwright::runtime::output::write_file;
use graphwright::runtime::report::Stop;
use std::path::{Path, PathBuf};

/// Draw a model, a metamodel as a class diagram, rules as NAC | LHS | RHS, or a counterexample step by step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright render models/deg/machines.yaml -o machines.svg")]
pub struct Arguments {
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The picture to write: .dot, or with Graphviz installed .svg, .png or .pdf
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    /// Draw only this rule or check of the file's formalism
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Draw a model in this one of the views that its metamodel names
    #[arg(long, value_name = "NAME", conflicts_with = "rule")]
    view: Option<String>,
    /// Draw only this class of an X file
    #[arg(long, value_name = "CLASS", conflicts_with = "rule")]
    top: Option<String>,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let Arguments { input, output, rules, rule, view, top, .. } = arguments;
    if ReplayFile::is_at(input) {
        return draw_replay(arguments);
    }
    let (mut formalism, content) = arguments.metamodel.open(input, &rules.files)?;
    protect(output, formalism.files().chain([&**input]))?;
    let format = Format::of(output)?;
    let is_chosen = view.is_some() || top.is_some();
    let picture = match content {
        Content::Metamodel | Content::Rules if is_chosen => {
            let error = Diagnostic::new(format!("{} is not a model", input.display()));
            return Err(error.with_hint("`--view` and `--top` choose among the pictures of a model").into());
        }
        _ if rule.is_some() => draw_rules(&formalism.metamodel, &formalism.rules, None, rule.as_deref())?,
        Content::Metamodel => draw_metamodel(&formalism.metamodel),
        Content::Rules => {
            let own = Location::Disk(input.clone()).canonical();
            let file = formalism.rules.documents.iter().find(|file| file.location.canonical() == own);
            draw_rules(&formalism.metamodel, &formalism.rules, file.map(|file| &**file), None)?
        }
        Content::Model(model) => {
            top.iter().try_for_each(|class| set_top(&mut formalism, class))?;
            let (picture, warnings) = if is_chosen {
                formalism.draw_view(*model, view.as_deref())?
            } else {
                formalism.draw(*model)
            };
            crate::print::diagnostics(&warnings);
            picture
        }
    };
    write(&picture, format, output)
}

/// Every state of the path: in one picture or, for a name without an ending, as frames in that folder.
fn draw_replay(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let Arguments { input, output, rules, rule, view, top, .. } = arguments;
    if !rules.files.is_empty() || rule.is_some() || view.is_some() || top.is_some() {
        let error =
            Diagnostic::new(format!("{} is a replay, which says itself what is drawn", input.display()));
        return Err(error.with_hint("it takes only `-o`").into());
    }
    let (opened, steps) = crate::replay::read(input, [output])?;
    let (_, frames) = crate::replay::follow(&opened, &steps, true, |_| Ok(()))?;
    if output.extension().is_none() || output.is_dir() {
        let pictures = FrameOptions::into_folder(output);
        pictures.prepare(&opened.formalism, "")?;
        return pictures.write(&opened.formalism, &frames, None);
    }
    let drawn = frames.iter().enumerate().map(|(number, frame)| draw(&opened.formalism, number, frame));
    let (pictures, warnings): (Vec<_>, Vec<_>) = drawn.unzip();
    crate::print::diagnostics(&Diagnostics(warnings.concat()).finish().err().unwrap_or_default().0);
    write(&draw_in_turn(pictures), Format::of(output)?, output)
}

fn write(picture: &Picture, format: Format, output: &Path) -> Result<u8, Diagnostics> {
    match picture.render(format) {
        Ok(rendered) => {
            crate::print::diagnostics(rendered.warning.as_slice());
            write_file(output, &rendered.bytes)?;
            Ok(0)
        }
        Err(error) => status_after(error),
    }
}

fn set_top(formalism: &mut Formalism, class: &str) -> Result<()> {
    let refusal = format!("`--top` does not apply to pictures of `{}`", formalism.metamodel.name);
    match formalism.preparing().filter(|preparing| preparing.rules.parameters.contains_key("top")) {
        Some(preparing) => set_parameters(preparing, &[("top".into(), class.into())]),
        None => Err(Diagnostic::new(refusal).with_hint("it sets the parameter `top` of the rules of a view")),
    }
}

/// A picture that is too large is a limit that was reached, not unusable input.
pub fn status_after(error: Diagnostic) -> Result<u8, Diagnostics> {
    if !error.is_limit {
        return Err(error.into());
    }
    crate::print::diagnostics(&[error]);
    Ok(Stop::Limit.exit_status())
}
