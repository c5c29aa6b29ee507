//! Errors and warnings that show the line they are about.

use super::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use graphwright_runtime::Fault;
use std::fmt;
use std::ops::{Deref, DerefMut};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One pointer wide, so that the interpreter's results stay in registers.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    /// The check that found it, if one did.
    pub check: Option<String>,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// Nothing was wrong in itself, but a run went past a limit.
    pub is_limit: bool,
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Span {
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self)
    }
}

impl Diagnostic {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            check: None,
            message: message.into(),
            span: None,
            hint: None,
            notes: Vec::new(),
            is_limit: false,
        }))
    }

    /// One that says that a limit was reached.
    pub fn limit(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.is_limit = true;
        error
    }

    /// Records the place, unless a more precise one is known already.
    #[cold]
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds the hint for a name that is not among `known`.
    pub fn suggesting<S: AsRef<str>>(mut self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.hint = suggest(name, known);
        self
    }

    /// The text for a terminal, with colour codes if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        self.render_at(level, styled)
    }

    /// As [`Diagnostic::render`], for a remark that is neither an error nor a warning.
    pub fn render_as(&self, heading: &str) -> String {
        self.render_at(Level::INFO.with_name(heading), false)
    }

    fn render_at(&self, level: Level<'_>, styled: bool) -> String {
        let mut title = level.primary_title(&self.message);
        if let Some(check) = &self.check {
            title = title.id(check);
        }
        let mut group = Group::with_title(title);
        if let Some(span) = &self.span {
            let ((line, covered), name) = (span.excerpt(), &span.file.name);
            let snippet = Snippet::source(line).line_start(span.line());
            let snippet = snippet.annotation(AnnotationKind::Primary.span(covered.clone()));
            group = if line[..covered.start].chars().count() + 1 == span.column() {
                group.element(snippet.path(name))
            } else {
                let origin = Origin::path(name).line(span.line()).char_column(span.column());
                // A line as long as compact JSON is of no use whole, and a part has other columns.
                let near: String = line[covered.start..].chars().take(60).collect();
                group
                    .element(origin)
                    .element(Level::NOTE.message(format!("the text there starts with: {near}")))
            };
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        group = group.elements(notes.chain(self.hint.iter().map(|hint| Level::HELP.message(hint))));
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl From<Fault> for Diagnostic {
    #[cold]
    fn from(fault: Fault) -> Self {
        let mut diagnostic = Self::new(fault.message());
        diagnostic.hint = fault.hint().map(Into::into);
        diagnostic.is_limit = fault.is_limit();
        diagnostic
    }
}

impl From<std::io::Error> for Diagnostic {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The errors of a reader that goes on after the first.
#[derive(Clone, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// A reader may give up after this many: more would not be read, and hints take time.
    const PLENTY: usize = 50;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// The value of a result, whose errors are kept if it has none.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        result.map_err(|errors| self.0.extend(errors.into().0)).ok()
    }

    pub fn has_plenty(&self) -> bool {
        self.0.len() >= Self::PLENTY
    }

    /// Fails with the errors so far, in the order of their files, if there are any.
    pub fn finish(&mut self) -> Result<(), Diagnostics> {
        let place =
            |error: &Diagnostic| error.span.as_ref().map(|span| (span.file.name.clone(), span.range().start));
        self.0.sort_by_cached_key(place);
        self.0.dedup_by(|a, b| a.message == b.message && place(a) == place(b));
        if self.0.is_empty() { Ok(()) } else { Err(std::mem::take(self)) }
    }
}

impl<E: Into<Diagnostic>> From<E> for Diagnostics {
    fn from(error: E) -> Self {
        Self(vec![error.into()])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// The known name that `name` may be a misspelling of.
pub fn near_miss<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let nearest = known.into_iter().map(|other| (distance(other.as_ref()), other));
    let ((distance, nearest), length) =
        (nearest.min_by_key(|(distance, _)| *distance)?, name.chars().count());
    (distance <= length.div_ceil(3) && distance < length).then_some(nearest)
}

/// The nearest of the known names or, if none is near, a few of them.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    const LISTED: usize = 16;
    let known: Vec<S> = known.into_iter().collect();
    if let Some(nearest) = near_miss(name, &known) {
        return Some(format!("did you mean `{}`?", nearest.as_ref()));
    }
    known.first()?;
    let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    let more = if known.len() > LISTED { ", ..." } else { "" };
    Some(format!("the choices are {}{more}", listed.join(", ")))
}
