//! Has Graphviz lay a picture out.

use super::picture::Picture;
use crate::text::{Diagnostic, Result, Severity};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// The most nodes and edges that Graphviz is asked to lay out.
const MOST_ELEMENTS: usize = 3000;
/// A tangle can take longer than its size suggests.
const PATIENCE: Duration = Duration::from_secs(30);
/// Sharp on a dense screen and in print; Graphviz's own choice is 96.
const PNG_DPI: &str = "-Gdpi=144";
const TOO_LARGE_HINT: &str = "DOT has no limit: write that, and lay it out with Graphviz yourself; or leave types \
                              out with `view: {hidden: true}`";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Dot,
    Svg,
    Png,
    Pdf,
}

/// The content of a file, and what Graphviz had to say about it.
pub struct Rendered {
    pub bytes: Vec<u8>,
    pub warning: Option<Diagnostic>,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Dot, Self::Svg, Self::Png, Self::Pdf];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Dot => "dot",
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }

    pub fn named(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    /// The format that the name of a file asks for.
    pub fn of(path: &Path) -> Result<Self> {
        path.extension().and_then(|extension| Self::named(extension.to_str()?)).ok_or_else(|| {
            Diagnostic::new(format!("the name {} does not say which format to write", path.display()))
                .with_hint("end it in .dot, .svg, .png or .pdf")
        })
    }
}

impl Picture {
    pub fn render(&self, format: Format) -> Result<Rendered> {
        if format == Format::Dot {
            return Ok(Rendered { bytes: self.to_dot().into_bytes(), warning: None });
        }
        let size = self.figures.len() + self.arrows.len();
        if size > MOST_ELEMENTS {
            return Err(limit(format!(
                "the picture has {size} nodes and edges, and the limit for a layout is {MOST_ELEMENTS}"
            )));
        }
        let mut command = Command::new("dot");
        command.arg(format!("-T{}", format.extension()));
        command.args((format == Format::Png && !self.style.contains_key("dpi")).then_some(PNG_DPI));
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        converse(piped.spawn().map_err(cannot_start)?, &self.to_dot())
    }
}

fn converse(mut child: Child, dot: &str) -> Result<Rendered> {
    let (input, output, remarks) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (sender, receiver) = mpsc::channel();
    let (bytes, remarks) = std::thread::scope(|scope| {
        // If Graphviz stops reading, its exit status says why.
        scope.spawn(move || input.map(|mut input| input.write_all(dot.as_bytes())));
        scope.spawn(move || sender.send(read_all(output)));
        let remarks = scope.spawn(move || read_all(remarks));
        let bytes = receiver.recv_timeout(PATIENCE).inspect_err(|_| _ = child.kill());
        (bytes, remarks.join().ok().and_then(io::Result::ok).unwrap_or_default())
    });
    let (status, remarks) = (child.wait()?, String::from_utf8_lossy(&remarks));
    let bytes = bytes.map_err(|_| {
        limit(format!(
            "Graphviz has not laid the picture out within the limit of {} seconds",
            PATIENCE.as_secs()
        ))
    })??;
    if !status.success() {
        let error = Diagnostic::new(format!("Graphviz could not draw the picture ({status})"));
        let error = remarks.lines().take(5).fold(error, Diagnostic::with_note);
        return Err(error.with_hint("write DOT instead, to see what it was given"));
    }
    let warning = (!remarks.trim().is_empty()).then(|| {
        let mut warning = Diagnostic::new("Graphviz has remarks on the picture");
        warning.severity = Severity::Warning;
        remarks.lines().take(5).fold(warning, Diagnostic::with_note)
    });
    Ok(Rendered { bytes, warning })
}

fn read_all(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}

fn limit(message: String) -> Diagnostic {
    Diagnostic::limit(message).with_hint(TOO_LARGE_HINT)
}

fn cannot_start(error: io::Error) -> Diagnostic {
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::new(format!("cannot start Graphviz's `dot`: {error}"));
    }
    let install = match std::env::consts::OS {
        "macos" => "`brew install graphviz`",
        "windows" => "`winget install Graphviz.Graphviz`",
        _ => "`sudo apt install graphviz` or `sudo dnf install graphviz`",
    };
    Diagnostic::new("SVG, PNG and PDF need Graphviz, and its `dot` is not on the PATH")
        .with_hint(format!("install it with {install}, or write DOT, which needs nothing"))
}
