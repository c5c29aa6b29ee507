//! Lets the code of a node, and of all that it contains, call the functions that the node defines.

use crate::graph::Graph;
use crate::ids::{Direction, Element, NodeId};
use crate::metamodel::Owner;
use crate::value::{Code, Value};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub(super) fn share(graph: &mut Graph) {
    let metamodel = graph.metamodel().clone();
    for attribute in metamodel.attributes.iter().filter(|attribute| attribute.holds_functions) {
        let Owner::Node(ty) = attribute.owner else { continue };
        for holder in graph.nodes_in_order(metamodel[ty].concrete) {
            let functions = graph.node_value(holder, attribute.slot).as_code().clone();
            if !functions.is_blank() {
                within(graph, holder).into_iter().for_each(|element| offer(graph, element, &functions));
            }
        }
    }
}

/// The node, all that it contains, and their edges.
fn within(graph: &Graph, holder: NodeId) -> Vec<Element> {
    let (mut elements, mut open, mut seen) = (Vec::new(), vec![holder], FxHashSet::from_iter([holder]));
    while let Some(node) = open.pop() {
        elements.push(Element::Node(node));
        for edge in graph.all_edges(node, Direction::Out) {
            elements.push(Element::Edge(edge));
            let contains = graph.metamodel()[graph.edge_type(edge)].contains;
            open.extend(Some(graph.target(edge)).filter(|&target| contains && seen.insert(target)));
        }
    }
    elements
}

fn offer(graph: &mut Graph, element: Element, functions: &Code) {
    let metamodel = graph.metamodel().clone();
    let attributes = match element {
        Element::Node(node) => &metamodel[graph.type_of(node)].attributes,
        Element::Edge(edge) => &metamodel[graph.edge_type(edge)].attributes,
    };
    for &id in attributes.values().filter(|&&id| !metamodel[id].holds_functions) {
        if let Value::Code(code) = graph.get(element, id).clone()
            && !code.is_blank()
        {
            let mut text = Arc::unwrap_or_clone(code.0);
            text.preludes.push(functions.0.clone());
            graph.set(element, id, Value::Code(Code(Arc::new(text))));
        }
    }
}
