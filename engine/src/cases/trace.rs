//! The trace that a case expects, from a CSV file or written in place.

use super::values::{self, Tolerance};
use super::{key_span, mismatch, models};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Library, Result, Severity, SourceFile, Span};
use graphwright_runtime::report::counted;
use graphwright_runtime::trace::{COLUMNS, Row};
use graphwright_runtime::{Data, Text, float};
use std::sync::Arc;

pub(super) struct ExpectedTrace {
    span: Span,
    /// Each with where it is written. Values are as written.
    rows: Vec<(Row, Span)>,
    /// If there are any, only rows of these kinds count.
    kinds: Vec<Text>,
}

/// What a run wrote.
#[derive(Default)]
pub(super) struct Found {
    rows: Vec<Row>,
    /// The first few kinds of the rows that do not count.
    other_kinds: Vec<Text>,
}

impl ExpectedTrace {
    pub fn read(expect: Fields<'_>, library: &Library) -> Result<Option<Self>> {
        let Some(written) = expect.get("trace") else { return Ok(None) };
        let mut rows = if written.is_list() {
            written.items().map(read_inline).collect::<Result<_>>()?
        } else {
            written.text("a list of rows, or the path of a CSV file")?;
            read_csv(&library.read(&models::location(written)?).map_err(|error| error.at(&written.span()))?)?
        };
        let kinds = expect.items("kinds").map(|kind| kind.text("a kind of row").map(Text::from));
        let mut trace =
            Self { span: key_span(expect, "trace"), rows: Vec::new(), kinds: kinds.collect::<Result<_>>()? };
        // A file may hold a whole trace, but a row that is written here was meant to count.
        if let Some((row, place)) = rows.iter().find(|(row, _)| written.is_list() && !trace.counts(row)) {
            return Err(place.error(format!("`kinds` leaves out rows of the kind `{}`", row.kind)));
        }
        let has_any = !rows.is_empty();
        rows.retain(|(row, _)| trace.counts(row));
        if has_any && rows.is_empty() {
            return Err(key_span(expect, "kinds").error("the expected trace has no row of these kinds"));
        }
        trace.rows = rows;
        Ok(Some(trace))
    }

    fn counts(&self, row: &Row) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&row.kind)
    }

    /// Keeps as many rows as a judgement needs, which is one more than are expected.
    pub fn collect(&self, new: &[Row], found: &mut Found) {
        const MOST_KINDS: usize = 16;
        for row in new {
            match self.counts(row) {
                true if found.rows.len() <= self.rows.len() => found.rows.push(row.clone()),
                false if found.other_kinds.len() < MOST_KINDS && !found.other_kinds.contains(&row.kind) => {
                    found.other_kinds.push(row.kind.clone())
                }
                _ => {}
            }
        }
    }

    /// A warning if `kinds` leaves out every row, as a misspelt kind would.
    pub fn remark(&self, found: &Found, expect: Fields<'_>) -> Option<Diagnostic> {
        let kinds: Vec<_> = found.other_kinds.iter().map(|kind| format!("`{kind}`")).collect();
        (found.rows.is_empty() && !kinds.is_empty()).then(|| {
            let mut remark = key_span(expect, "kinds").error("the run wrote no row of these kinds");
            remark.severity = Severity::Warning;
            remark.with_note(format!("its rows have the kinds {}", kinds.join(", ")))
        })
    }

    pub fn judge(&self, Found { rows: found, .. }: &Found, tolerance: Tolerance) -> Option<Diagnostic> {
        let is_same = |((expected, _), found): &(&(Row, Span), &Row)| {
            let nothing = Data::text("");
            let [written, value] = [expected, found].map(|row| row.value.as_ref().unwrap_or(&nothing));
            tolerance.is_near(expected.time, found.time)
                && (&expected.component, &expected.kind, &expected.name)
                    == (&found.component, &found.kind, &found.name)
                && tolerance.agrees(written, value)
        };
        let same = self.rows.iter().zip(found).take_while(is_same).count();
        let (expected, found) = (self.rows.get(same), found.get(same));
        if expected.is_none() && found.is_none() {
            return None;
        }
        let end = || "the end of the trace".to_string();
        let mut details = vec![
            format!("expected {}", expected.map_or_else(end, |(row, _)| show(row, values::show))),
            format!("   found {}", found.map_or_else(end, |row| show(row, Data::to_string))),
        ];
        let place = expected.map_or(&self.span, |(_, place)| place);
        let is_here = Arc::ptr_eq(&place.file, &self.span.file);
        details.extend(
            (!is_here).then(|| format!("that row is on line {} of {}", place.line(), place.file.name)),
        );
        let message = format!("the trace differs after {}", counted(same as u64, "equal row"));
        Some(mismatch(if is_here { place } else { &self.span }, message, details))
    }
}

fn show(row: &Row, value: fn(&Data) -> String) -> String {
    let value = row.value.as_ref().map(value).filter(|text| !text.is_empty()).map(|text| format!(", {text}"));
    let Row { component, kind, name, .. } = row;
    format!("[{}, {component}, {kind}, {name}{}]", float::show_time(row.time), value.unwrap_or_default())
}

fn row(cells: &[Data], place: Span) -> Result<(Row, Span)> {
    let [Data::Text(time), Data::Text(component), Data::Text(kind), Data::Text(name), value @ ..] = cells
    else {
        return Err(wrong_shape(&place));
    };
    if value.len() > 1 {
        return Err(wrong_shape(&place));
    }
    let time =
        values::number(time).ok_or_else(|| place.error(format!("the time `{time}` is not a number")))?;
    let (component, kind, name) = (component.clone(), kind.clone(), name.clone());
    Ok((Row { time, component, kind, name, value: value.first().cloned() }, place))
}

fn wrong_shape(place: &Span) -> Diagnostic {
    place.error("a row has a time, a component, a kind, a name and perhaps a value")
}

fn read_inline(node: Node<'_>) -> Result<(Row, Span)> {
    row(values::as_written(node).items(), node.span()).map_err(|error| {
        error.with_hint("write each row as a list, as in `[2.5, machine, variable, queue, 3]`")
    })
}

fn read_csv(file: &Arc<SourceFile>) -> Result<Vec<(Row, Span)>> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(file.text.as_bytes());
    let unreadable = |error: csv::Error| file.span(0..0).error(error.to_string());
    let header = reader.headers().map_err(unreadable)?;
    let columns = COLUMNS.map(|name| header.iter().position(|title| title.eq_ignore_ascii_case(name)));
    let Some(columns) = columns.into_iter().collect::<Option<Vec<_>>>() else {
        let error = file.span(0..0).error(format!("a trace starts with the line `{}`", COLUMNS.join(",")));
        return Err(
            error.with_hint("`run --trace` writes such a file, with only a comma between its columns")
        );
    };
    let (width, mut rows) = (header.len(), Vec::new());
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        // The reader's position is before any line breaks that it skipped.
        let rest = &file.text[record.position().map_or(0, |position| position.byte() as usize)..];
        let start = file.text.len() - rest.trim_start_matches(['\r', '\n']).len();
        let (place, is_blank) = (file.span(start..start), |cell: &str| cell.trim().is_empty());
        if !record.iter().skip(width).all(is_blank) {
            return Err(wrong_shape(&place).with_hint("put a value that has commas in double quotes"));
        }
        if !record.iter().all(is_blank) {
            let cells = columns.iter().map(|&column| Data::text(record.get(column).unwrap_or("")));
            rows.push(row(&cells.collect::<Vec<_>>(), place)?);
        }
    }
    Ok(rows)
}
