//! The rows that a run reports, and the CSV file that holds them.

use crate::output::OutputFile;
use crate::{Data, Text, float};
use std::io;
use std::path::Path;

pub const COLUMNS: [&str; 5] = ["time", "component", "kind", "name", "value"];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub time: f64,
    pub component: Text,
    pub kind: Text,
    pub name: Text,
    pub value: Option<Data>,
}

/// Traces and reports leave out a variable whose name is empty or starts with `__`.
pub fn is_shown(name: &str) -> bool {
    !name.is_empty() && !name.starts_with("__")
}

impl Row {
    /// The rows for a named value: one, or one for each field if it is a record or a map.
    /// A field's name follows the value's after a dot, or stands alone if that is empty.
    pub fn expand(self, rows: &mut Vec<Row>) {
        let Some(Data::Map(fields)) = self.value else { return rows.push(self) };
        for (field, value) in fields.into_iter().filter(|(field, _)| !self.name.is_empty() || is_shown(field))
        {
            let name = if self.name.is_empty() { field } else { format!("{}.{field}", self.name).into() };
            let (component, kind) = (self.component.clone(), self.kind.clone());
            Row { time: self.time, component, kind, name, value: Some(value) }.expand(rows);
        }
    }
}

pub struct TraceFile(csv::Writer<OutputFile>);

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(OutputFile::create(path)?);
        writer.write_record(COLUMNS)?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, rows: &[Row]) -> io::Result<()> {
        for row in rows {
            let time = float::show_time(row.time);
            let value = row.value.as_ref().map(Data::to_string).unwrap_or_default();
            self.0.write_record([&time, &*row.component, &row.kind, &row.name, &value])?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)?.finish()
    }
}
