//! Small graphs that show what a step does to them, in the colours of rules.

use super::picture::Picture;
use super::rules::{CHANGED, CREATED, DELETED, KEPT};
use super::sketch::{Part, Sketch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Kept,
    Deleted,
    Created,
    Changed,
}

/// A node or an edge.
#[derive(Clone, Debug)]
pub struct Piece {
    pub name: Option<String>,
    /// The name of its type.
    pub kind: String,
    /// Attributes, each with the text of its value.
    pub values: Vec<(String, String)>,
    /// The pieces at the source and the target of an edge.
    pub ends: Option<[usize; 2]>,
    pub fate: Fate,
}

pub struct Scene<'a> {
    pub title: String,
    pub subtitle: String,
    pub pieces: &'a [Piece],
    pub notes: String,
}

/// A row for each scene.
pub fn draw_scenes<'a>(scenes: impl IntoIterator<Item = Scene<'a>>) -> Picture {
    let mut picture = Picture::of_rows("scenes");
    for Scene { title, subtitle, pieces, notes } in scenes {
        let mut sketch = Sketch::default();
        sketch.parts.extend(pieces.iter().map(|piece| {
            let values = piece.values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            Part::new(piece.name.clone(), piece.kind.clone(), values, piece.ends)
        }));
        let paints = pieces.iter().map(|piece| match piece.fate {
            Fate::Kept => KEPT,
            Fate::Deleted => DELETED,
            Fate::Created => CREATED,
            Fate::Changed => CHANGED,
        });
        let row = picture.add_row(&title);
        picture.add_panel(row, &subtitle, &sketch, paints.enumerate(), notes);
    }
    picture
}
