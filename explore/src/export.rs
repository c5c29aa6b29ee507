//! The state space as a file.

use crate::Exploration;
use crate::exploration::Space;
use crate::search::State;
use crate::step::Label;
use graphwright_engine::ids::Element;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::view::{DrawnState, Format, Picture, draw_states};
use graphwright_runtime::ToData;
use graphwright_runtime::float::show_time;
use graphwright_runtime::output::{OutputFile, write_file};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

/// The most states and transitions that a picture may have, since it is made in memory.
const MOST_DRAWN: u64 = 500_000;
/// The most states whose contents are written in them.
const MOST_DESCRIBED: usize = 1000;

#[derive(Clone, Copy)]
pub enum Export {
    /// Aldebaran's format, which CADP, mCRL2 and LTSmin read.
    Aut,
    Picture(Format),
}

impl Export {
    /// The format that the name of a file asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("aut") => Ok(Self::Aut),
            _ => Format::of(path)
                .map(Self::Picture)
                .map_err(|error| error.with_hint("end it in .aut, .dot, .svg, .png or .pdf")),
        }
    }
}

impl Exploration<'_> {
    /// The source, the label and the target of each transition, if they were kept. The start is state 0.
    pub fn labelled_transitions(&self) -> impl Iterator<Item = (u32, String, u32)> {
        let (space, store) = (&self.space, &self.space.store);
        let leaving = move |source| {
            store.leaving(source).iter().map(move |&(label, target)| (source, space.text(label), target))
        };
        (0..store.len() as State).flat_map(leaving)
    }

    /// Writes the states that were found, and gives what Graphviz has to say. Transitions must have been kept.
    pub fn write(&self, path: &Path, export: Export) -> Result<Option<Diagnostic>> {
        if !self.space.store.has_transitions() {
            return Err(Diagnostic::new("this exploration has not kept its transitions"));
        }
        if let Export::Picture(format) = export {
            let rendered = self.picture()?.render(format)?;
            write_file(path, &rendered.bytes)?;
            return Ok(rendered.warning);
        }
        let mut file = OutputFile::create(path)?;
        writeln!(file, "des (0, {}, {})", self.transitions, self.states)?;
        for (source, label, target) in self.labelled_transitions() {
            // The format has no escapes.
            writeln!(
                file,
                "({source}, \"{}\", {target})",
                label.replace('"', "'").replace(char::is_control, " ")
            )?;
        }
        Ok(file.finish().map(|()| None)?)
    }

    fn picture(&self) -> Result<Picture> {
        let (space, store, size) = (&self.space, &self.space.store, self.states as u64 + self.transitions);
        if size > MOST_DRAWN {
            return Err(Diagnostic::limit(format!(
                "there are {size} states and transitions, and the limit for a picture is {MOST_DRAWN}"
            ))
            .with_hint("`.aut` has no limit"));
        }
        let mut details = Vec::new();
        if self.states <= MOST_DESCRIBED {
            space.look_at(0..self.states as State, |_, model| details.push(space.describe(model)));
        }
        details.resize(self.states, String::new());
        let states = details.into_iter().enumerate().map(|(state, details)| DrawnState {
            details,
            is_dead: store.dead.contains(state),
            is_open: !store.completed.contains(state),
        });
        let transitions = self
            .labelled_transitions()
            .map(|(source, label, target)| ([source as usize, target as usize], label));
        Ok(draw_states(&space.model.metamodel().name, states, transitions))
    }
}

impl Space<'_> {
    fn text(&self, label: Label) -> String {
        match (label.rule().and_then(|rule| self.rules.rules.get_index(rule)), label.text()) {
            (Some((name, _)), _) => name.to_string(),
            (_, Some(number)) => self.table.get(number).as_text().to_string(),
            _ => "end".into(),
        }
    }

    /// The time and the variables or, without a clock, the values that change and the nodes that come and go.
    fn describe(&self, model: &Model) -> String {
        let (graph, metamodel, layout) = (&model.graph, model.metamodel(), &self.layout);
        if let Some(timed) = model.timed(0) {
            let variables = timed.flat_variables().map(|(name, value)| format!("\n{name} = {value}"));
            return format!("time {}{}", show_time(timed.time), variables.collect::<String>());
        }
        let setting = |node, attribute| {
            let (declared, value) = (&metamodel[attribute], graph.get(Element::Node(node), attribute));
            (*value != declared.default).then(|| format!("{} = {}", declared.name, value.to_data()))
        };
        let cells = layout.cells.iter();
        let cells = cells.filter_map(|&(node, field)| {
            Some(format!("{}.{}\n", graph.name(node), setting(node, field.attribute)?))
        });
        let mut others = BTreeMap::<String, usize>::new();
        for node in graph.nodes_of(metamodel.any_node()).filter(|&node| !layout.lasts(graph, node)) {
            let ty = graph.type_of(node);
            let settings =
                layout.node_fields[ty.index()].iter().filter_map(|field| setting(node, field.attribute));
            let words: Vec<_> = [metamodel[ty].name.to_string()].into_iter().chain(settings).collect();
            *others.entry(words.join(", ")).or_default() += 1;
        }
        cells.chain(others.iter().map(|(node, count)| format!("{count} × {node}\n"))).collect()
    }
}
