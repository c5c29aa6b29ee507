//! A table of nodes and one of edges, in CSV.

use super::{Edge, KIND, Node, Property, PropertyGraph};
use csv::{ReaderBuilder, StringRecord, Trim};
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Library, Result, SourceFile, Span};
use graphwright_engine::value::Type;
use rustc_hash::FxHashSet;
use std::path::Path;
use std::sync::Arc;

/// What tells the names of the two files apart.
const PARTNERS: [[&str; 2]; 3] = [["nodes", "edges"], ["Nodes", "Edges"], ["NODES", "EDGES"]];

/// Reads the graph's file and, if it is there, the other table.
pub(super) fn read(graph: &mut PropertyGraph, library: &Library) -> Result<()> {
    let own = graph.files[0].0.clone();
    let name = own.path().file_name().unwrap_or_default().to_string_lossy();
    let partner = PARTNERS.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).find_map(|[this, other]| {
        let (before, after) = name.rsplit_once(this)?;
        Some(own.sibling(&[before, other, after].concat())).filter(|it| library.has(it))
    });
    if let Some(partner) = partner {
        let file = library.read_original(&partner)?;
        graph.files.insert(0, (partner, file));
    }
    let mut has_nodes = false;
    for (_, file) in graph.files.clone() {
        has_nodes |= read_table(graph, &file)?;
    }
    if !has_nodes {
        let mut seen = FxHashSet::default();
        let ends = graph.edges.iter().flat_map(|edge| edge.ends.iter().map(move |id| (id, &edge.span)));
        graph.nodes.extend(
            ends.filter(|(id, _)| seen.insert(*id)).map(|(id, span)| Node::new(id, Vec::new(), span.clone())),
        );
    }
    Ok(())
}

/// Whether it is a table of nodes.
fn read_table(graph: &mut PropertyGraph, file: &Arc<SourceFile>) -> Result<bool> {
    let first = file.text.lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(|&it| first.matches(it as char).count());
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter.unwrap_or(b',')).has_headers(false).flexible(true).trim(Trim::All);
    let mut rows = reader.from_reader(file.text.as_bytes()).into_records().filter_map(|row| match row {
        Ok(row) if row.iter().all(str::is_empty) => None,
        Ok(row) => Some(Ok((place(file, &row), row))),
        Err(error) => Some(Err(file.span(0..0).error(error.to_string()))),
    });
    let (top, header) = rows.next().unwrap_or_else(|| Err(file.span(0..0).error("the file is empty")))?;
    let column = |name: &str| header.iter().position(|it| it.eq_ignore_ascii_case(name));
    let ends = column("source").zip(column("target")).or(column("from").zip(column("to")));
    let keys = ends
        .map(|(source, target)| vec![source, target])
        .or(column("id").map(|id| vec![id]))
        .ok_or_else(|| {
            top.error("this is neither a table of nodes nor one of edges").with_hint(
                "the first row names the columns: nodes have `id`, and edges have `source` and `target`",
            )
        })?;
    let (kind, width) = (column(KIND), header.len());
    for row in rows {
        let (span, row) = row?;
        if let Some(&missing) = keys.iter().find(|&&key| row.get(key).is_none_or(str::is_empty)) {
            return Err(span.error(format!("this row has no `{}`", &header[missing])));
        }
        if row.len() < width && header.iter().skip(row.len()).any(|it| !it.is_empty()) {
            return Err(span
                .error(format!("this row has only {} of the {width} columns", row.len()))
                .with_hint("keep the separators of empty cells, and close every quote"));
        }
        let mut properties = Vec::new();
        for (index, cell) in
            row.iter().enumerate().filter(|(index, cell)| !keys.contains(index) && !cell.is_empty())
        {
            let Some(name) = header.get(index).filter(|name| !name.is_empty()) else {
                let error = span.error(format!("`{cell}` is in column {}, which has no name", index + 1));
                return Err(
                    error.with_hint("name it in the first row, or quote a cell that holds the separator")
                );
            };
            if graph.ambiguity.is_none() && is_local_number(cell) {
                let error = span.error(format!("`{cell}` in the column `{name}` may be a number or text"));
                graph.ambiguity =
                    Some(error.with_hint(
                        "write numbers as in 1234.5, or give the column a type with `--metamodel`",
                    ));
            }
            let name = if kind == Some(index) { KIND } else { name };
            properties.push(Property::new(name, cell.into(), looks(cell), span.clone()));
        }
        match keys[..] {
            [source, target] => {
                graph.edges.push(Edge::new([&row[source], &row[target]], true, properties, span))
            }
            _ => graph.nodes.push(Node::new(&row[keys[0]], properties, span)),
        }
    }
    Ok(ends.is_none())
}

/// The first line of a row.
fn place(file: &Arc<SourceFile>, row: &StringRecord) -> Span {
    let rest =
        file.text[row.position().map_or(0, |it| it.byte() as usize)..].trim_start_matches(['\r', '\n']);
    let start = file.text.len() - rest.len();
    file.span(start..start + rest.find(['\r', '\n']).unwrap_or(rest.len()))
}

/// Digits stay text where a number would lose some: after a leading zero, or past 64 bits.
fn looks(cell: &str) -> Type {
    let digits = cell.trim_start_matches(['-', '+']);
    let is_padded =
        digits.strip_prefix('0').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_fraction =
        digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && digits.contains(['.', 'e', 'E']);
    match cell {
        _ if ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word)) => Type::Bool,
        _ if is_padded => Type::Str,
        _ if cell.parse::<i64>().is_ok() => Type::Int,
        _ if has_fraction && cell.parse().is_ok_and(f64::is_finite) => Type::Float,
        _ => Type::Str,
    }
}

/// Whether it is a number as some country writes it: with a comma, a no-break space or wide digits.
fn is_local_number(cell: &str) -> bool {
    let is_local = |c| matches!(c, ',' | '\u{a0}' | '\u{202f}' | '．' | '０'..='９');
    let digits = cell.trim_start_matches(['-', '+']);
    digits.ends_with(char::is_numeric)
        && digits.contains(is_local)
        && digits.chars().all(|c| is_local(c) || c == '.' || c.is_ascii_digit())
}

pub fn write(_model: &Model, _folder: Option<&Path>) -> Result<String> {
    Err(Diagnostic::new("a model cannot be written as CSV")
        .with_hint("end the name with `.yaml`, or `.graphml` for other tools"))
}
