//! Users' text as Graphviz labels, in which nothing that it holds has a meaning.

use super::picture::Style;

/// Graphviz refuses a string of more than 16 kB, and a reader gives up long before.
const LONGEST_LINE: usize = 120;
const MOST_LINES: usize = 60;

#[derive(Clone, Default)]
pub struct Label {
    pub title: String,
    /// Smaller lines under the title, flush left.
    pub details: String,
    /// The details keep their columns.
    pub is_code: bool,
    /// Further sections, each under a line, with its title as a heading.
    pub compartments: Vec<Label>,
}

impl Label {
    pub fn new(title: impl Into<String>, details: impl Into<String>) -> Self {
        Self { title: title.into(), details: details.into(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.title.trim().is_empty() && !self.has_details()
    }

    pub fn has_details(&self) -> bool {
        !self.details.trim().is_empty() || !self.compartments.is_empty()
    }

    /// A table of the title and the details. `frame` has the attributes of the table.
    pub fn table(&self, font_size: f64, title: Title, frame: &str) -> String {
        let (start, end) = if title == Title::Plain { ("", "") } else { ("<b>", "</b>") };
        let heading: Vec<_> = lines(&self.title).map(|line| [start, &html(&line), end].concat()).collect();
        let (details, size) = (flush_left(&self.details), font_size - 1.5);
        let align = if title == Title::FlushLeft { " align=\"left\"" } else { "" };
        let mut rows = String::new();
        if !heading.is_empty() {
            rows += &format!("<tr><td{align}>{}</td></tr>", heading.join("<br/>"));
        }
        if !details.is_empty() {
            let face = if self.is_code { " face=\"Courier\"" } else { "" };
            rows += &format!("<tr><td{align}><font point-size=\"{size}\"{face}>{details}</font></td></tr>");
        }
        for compartment in self.compartments.iter().filter(|compartment| !compartment.is_empty()) {
            let heading = lines(&compartment.title)
                .map(|line| format!("<font color=\"#5b6670\"><i>{}</i></font>{LINE_END}", html(&line)));
            let text = heading.chain([flush_left(&compartment.details)]).collect::<String>();
            rows += if rows.is_empty() { "" } else { "<hr/>" };
            rows += &format!("<tr><td align=\"left\"><font point-size=\"{size}\">{text}</font></td></tr>");
        }
        format!("<table {frame}>{}</table>", if rows.is_empty() { "<tr><td></td></tr>" } else { &rows })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Title {
    Plain,
    Bold,
    /// And bold.
    FlushLeft,
}

/// The attributes of a table that only arranges what it holds.
pub const BARE: &str = "border=\"0\" cellspacing=\"0\" cellpadding=\"1\"";

/// The attributes of a table or a cell that is painted like a node with this style.
pub fn painted(style: &Style) -> String {
    let get = |name| style.get(name).map(String::as_str);
    let width = get("penwidth").and_then(|width| width.parse().ok()).unwrap_or(1.0_f64).clamp(0.0, 9.0);
    let (line, fill) = (html(get("color").unwrap_or(INK)), html(get("fillcolor").unwrap_or("white")));
    format!("border=\"{}\" color=\"{line}\" bgcolor=\"{fill}\"", width.round())
}

/// The colour of lines that have none of their own.
pub const INK: &str = "#3d4752";

const LINE_END: &str = "<br align=\"left\"/>";

fn flush_left(text: &str) -> String {
    lines(text).map(|line| html(&line) + LINE_END).collect()
}

/// The lines that are not blank, so that a template can leave one out, cut to a size that fits.
fn lines(text: &str) -> impl Iterator<Item = String> {
    let visible = |c: char| match c {
        '\t' => ' ',
        // XML has no way to write these.
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    lines.take(MOST_LINES + 1).enumerate().map(move |(number, line)| match number {
        MOST_LINES => "…".into(),
        _ => {
            let cut = line.chars().nth(LONGEST_LINE).map(|_| '…');
            line.chars().take(LONGEST_LINE).map(visible).chain(cut).collect()
        }
    })
}

/// Graphviz expands `\N` and `&amp;` in both kinds of label.
fn without_expansions(line: &str) -> String {
    line.replace('\\', "\\\\").replace('&', "&amp;")
}

fn html(line: &str) -> String {
    let line = without_expansions(line).replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    // Graphviz 2.43 reports a syntax error for a text that is a `]` alone.
    line.replace(']', "&#93;")
}

/// A DOT string that shows this text.
pub fn quoted(text: &str) -> String {
    let lines: Vec<_> = lines(text).map(|line| without_expansions(&line).replace('"', "\\\"")).collect();
    format!("\"{}\"", lines.join("\\n"))
}
