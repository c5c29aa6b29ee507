//! Patterns of two rules, glued together: what every graph has in which they meet in one way.
//!
//! Elements that are not said to be apart may still be the same in such a graph.

use crate::parts::own_elements;
use crate::uses::When;
use crate::values::{Change, Test};
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, Register};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::Pattern;
use graphwright_engine::rules::{Creation, NewEdge, Rewrite};
use graphwright_engine::value::Type;
use std::rc::Rc;

/// A place for an element. Several slots hold the same one once they are identified.
pub type Slot = usize;
/// By register, the slots of a rule's nodes and edges.
pub type Frame = Vec<Option<Slot>>;

pub const FIRST: usize = 0;
pub const SECOND: usize = 1;

/// Where an element comes from, seen from the first step.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Old,
    /// The step makes it for this variable of a `create`.
    New(Register),
    /// The step makes it in some other way, of which nothing is known.
    Other,
    Undecided,
}

#[derive(Clone, Copy)]
pub struct Item {
    pub ty: Type,
    /// The source and the target of an edge.
    pub ends: Option<[Slot; 2]>,
    pub origin: Origin,
    pub is_deleted: bool,
    /// It must still be there after the first step.
    pub must_last: bool,
}

/// A pattern that has a match in the overlap.
#[derive(Clone)]
pub struct Placed<'a> {
    /// [`FIRST`] or [`SECOND`].
    pub side: usize,
    pub pattern: &'a Pattern,
    pub when: When,
    pub frame: Rc<Frame>,
}

#[derive(Clone)]
pub struct Fact {
    pub slot: Slot,
    pub test: Test,
    pub is_after: bool,
}

#[derive(Clone)]
pub struct Overlap<'a> {
    pub metamodel: &'a Metamodel,
    /// By slot. Only the item of the first slot of each element is kept up.
    items: Vec<Item>,
    first_slots: Vec<Slot>,
    pub apart: Vec<[Slot; 2]>,
    pub facts: Vec<Fact>,
    pub placed: Vec<Placed<'a>>,
    /// By side, with the variables of the innermost pattern, and what the first step creates.
    pub frames: [Frame; 2],
    pub creations: Vec<&'a Creation>,
    /// The attributes that the first step is sure to assign.
    pub overwritten: Vec<(Slot, AttributeId)>,
    /// The attribute at issue, with the last assignment to it.
    pub changed: Option<(Slot, AttributeId, Change)>,
    /// The node at issue, if the first step retypes or merges it.
    pub restructured: Option<Slot>,
    /// The nodes that a double-pushout rule deletes, each with all the edges that it may have.
    pub sealed: Vec<(Slot, Vec<Slot>)>,
}

impl<'a> Overlap<'a> {
    pub fn new(metamodel: &'a Metamodel) -> Self {
        Self {
            metamodel,
            items: Vec::new(),
            first_slots: Vec::new(),
            apart: Vec::new(),
            facts: Vec::new(),
            placed: Vec::new(),
            frames: Default::default(),
            creations: Vec::new(),
            overwritten: Vec::new(),
            changed: None,
            restructured: None,
            sealed: Vec::new(),
        }
    }

    /// The slot that stands for the element in this one.
    pub fn element(&self, slot: Slot) -> Slot {
        self.first_slots[slot]
    }

    pub fn slot_count(&self) -> usize {
        self.items.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = (Slot, &Item)> + Clone {
        self.items.iter().enumerate().filter(|&(slot, _)| self.element(slot) == slot)
    }

    pub fn item(&self, slot: Slot) -> &Item {
        &self.items[self.element(slot)]
    }

    pub fn item_mut(&mut self, slot: Slot) -> &mut Item {
        &mut self.items[self.first_slots[slot]]
    }

    /// The elements at the ends of an edge.
    pub fn ends(&self, slot: Slot) -> Option<[Slot; 2]> {
        self.item(slot).ends.map(|ends| ends.map(|end| self.element(end)))
    }

    pub fn is_of(&self, edge: Slot, types: &[EdgeTypeId]) -> bool {
        matches!(self.item(edge).ty, Type::Edge(ty) if types.contains(&ty))
    }

    pub fn slot(&self, side: usize, register: Register) -> Option<Slot> {
        *self.frames[side].get(register.index())?
    }

    /// The slots of a rule's own match.
    pub fn rule_frame(&self, side: usize) -> &[Option<Slot>] {
        self.placed.iter().find(|placed| placed.side == side).map_or(&[], |placed| &placed.frame)
    }

    pub fn add(&mut self, ty: Type, origin: Origin) -> Slot {
        self.first_slots.push(self.items.len());
        self.items.push(Item { ty, ends: None, origin, is_deleted: false, must_last: false });
        self.items.len() - 1
    }

    /// Adds an edge, and a node for each end that is not given.
    pub fn add_edge(&mut self, ty: EdgeTypeId, ends: [Option<Slot>; 2], origin: Origin) -> Option<Slot> {
        let nodes = Direction::BOTH
            .map(|way| self.add(Type::Node(self.metamodel.end_types(ty, way)), Origin::Undecided));
        nodes.into_iter().zip(ends).try_for_each(|(node, end)| self.identify(node, end.unwrap_or(node)))?;
        let edge = self.add(Type::Edge(ty), origin);
        self.items[edge].ends = Some(nodes);
        Some(edge)
    }

    /// Adds a match of a pattern, inside the one whose variables are in `frame`. `None`, here and below,
    /// says that no graph is like that.
    pub fn place(&mut self, side: usize, frame: &mut Frame, pattern: &'a Pattern, when: When) -> Option<()> {
        let is_rule = self.placed.iter().all(|placed| placed.side != side);
        frame.truncate(pattern.registers.start);
        frame.resize(pattern.registers.end, None);
        let origin = if when == When::After { Origin::Undecided } else { Origin::Old };
        for (register, variable) in own_elements(pattern, is_rule) {
            frame[register.index()] = Some(self.add(variable.ty, origin));
        }
        let slot = |register: Register| frame[register.index()];
        for node in &pattern.nodes {
            self.narrow(slot(node.register)?, Type::Node(node.types))?;
        }
        for edge in &pattern.edges {
            self.item_mut(slot(edge.register)?).ends = Some([slot(edge.ends[0])?, slot(edge.ends[1])?]);
        }
        self.apart.extend(pattern.distinct.iter().filter_map(|&[a, b]| Some([slot(a)?, slot(b)?])));
        for (holder, test) in pattern.filters.iter().filter_map(|filter| Test::of(filter, self.metamodel)) {
            for (is_after, other) in [(false, When::After), (true, When::Before)] {
                let fact = slot(holder).map(|slot| Fact { slot, test: test.clone(), is_after });
                self.facts.extend(fact.filter(|_| when != other));
            }
        }
        self.placed.push(Placed { side, pattern, when, frame: Rc::new(frame.clone()) });
        Some(())
    }

    /// As [`Overlap::place`], inside the last pattern of that side.
    pub fn enter(&mut self, side: usize, pattern: &'a Pattern, when: When) -> Option<()> {
        let mut frame = std::mem::take(&mut self.frames[side]);
        self.place(side, &mut frame, pattern, when)?;
        self.frames[side] = frame;
        Some(())
    }

    /// Adds what the first step deletes and creates in the part that was entered last.
    pub fn apply(&mut self, part: &'a Rewrite) {
        for deleted in self.deleted_by(FIRST, part) {
            self.item_mut(deleted).is_deleted = true;
        }
        self.frames[FIRST].resize(part.width, None);
        for new in &part.creation.nodes {
            let node = self.add(Type::Node([new.ty].into_iter().collect()), Origin::New(new.register));
            self.frames[FIRST][new.register.index()] = Some(node);
        }
        self.creations.push(&part.creation);
    }

    pub fn deleted_by(&self, side: usize, part: &Rewrite) -> Vec<Slot> {
        let deleted = part.deleted_nodes.iter().chain(&part.deleted_edges);
        deleted.filter_map(|&register| self.slot(side, register)).collect()
    }

    /// Adds the gluing condition of a rule that applies before the first step, and was entered last.
    pub fn glue(&mut self, side: usize, rule: &Rewrite) {
        if !rule.is_dpo || !rule.each.is_empty() {
            return;
        }
        let deleted = self.deleted_by(side, rule);
        let (edges, nodes): (Vec<_>, Vec<_>) = deleted.iter().partition(|&&slot| self.ends(slot).is_some());
        self.sealed.extend(nodes.into_iter().map(|node| (node, edges.clone())));
        for slot in deleted {
            let others = self.frames[side].iter().flatten().filter(|&&other| other != slot);
            self.apart.extend(others.map(|&other| [slot, other]));
        }
    }

    /// Says that an edge is the one that the first step creates here.
    pub fn make_new(&mut self, edge: Slot, new: &NewEdge) -> Option<()> {
        self.narrow(edge, Type::Edge(new.ty))?;
        self.decide(edge, Origin::New(new.register))?;
        let ends = self.ends(edge)?;
        (0..2).try_for_each(|end| self.identify(ends[end], self.slot(FIRST, new.ends[end])?))
    }

    pub fn decide(&mut self, slot: Slot, origin: Origin) -> Option<()> {
        match &mut self.item_mut(slot).origin {
            known @ Origin::Undecided => *known = origin,
            known if *known != origin && origin != Origin::Undecided => return None,
            _ => {}
        }
        Some(())
    }

    fn narrow(&mut self, slot: Slot, wanted: Type) -> Option<()> {
        match (&mut self.item_mut(slot).ty, wanted) {
            (ty, _) if *ty == wanted => {}
            (Type::Node(types), Type::Node(wanted)) if types.overlaps(wanted) => {
                *types = types.intersection(wanted);
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether that breaks `apart` is left to be tested.
    pub fn identify(&mut self, a: Slot, b: Slot) -> Option<()> {
        let (a, b) = (self.element(a), self.element(b));
        let (kept, gone) = (a.min(b), a.max(b));
        if kept == gone {
            return Some(());
        }
        let other = self.items[gone];
        self.narrow(kept, other.ty)?;
        self.decide(kept, other.origin)?;
        self.items[kept].is_deleted |= other.is_deleted;
        self.items[kept].must_last |= other.must_last;
        self.first_slots.iter_mut().filter(|first| **first == gone).for_each(|first| *first = kept);
        match self.items[kept].ends.zip(other.ends) {
            Some((own, others)) => (0..2).try_for_each(|end| self.identify(own[end], others[end])),
            None => Some(()),
        }
    }

    /// Whether their types allow the two to be the same.
    pub fn may_fit(&self, a: Slot, b: Slot) -> bool {
        match (self.item(a).ty, self.item(b).ty) {
            (Type::Node(a), Type::Node(b)) => a.overlaps(b),
            (a, b) => a == b,
        }
    }

    /// A copy in which the two are the same.
    pub fn identifying(&self, a: Slot, b: Slot) -> Option<Self> {
        let mut copy = self.may_fit(a, b).then(|| self.clone())?;
        copy.identify(a, b).map(|()| copy)
    }
}
