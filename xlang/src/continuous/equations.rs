//! The equation section of one instance, with its loops written out.

use super::Flat;
use super::terms::Scope;
use crate::node::Node;
use graphwright_engine::text::{Result, Span};
use graphwright_equations::{Binary, Term};
use std::cell::Cell;

type Written = Vec<([Term; 2], Span)>;

impl<'a> Flat<'a> {
    pub(super) fn add_equations(&mut self, instance: Node<'a>, class: Node<'a>) -> Result<()> {
        let (own, steps) = (self.scopes.get(&instance.id).cloned(), Cell::new(0));
        let scope = Scope { instance: own, locals: Vec::new(), at: class, steps: &steps, depth: 0 };
        let mut section = Section { flat: self, scope, instance, class, is_switched: false };
        for (sides, span) in section.items(class.members_in("equation"))? {
            self.equate(sides, span, instance);
        }
        Ok(())
    }
}

struct Section<'f, 'a, 's> {
    flat: &'f mut Flat<'a>,
    scope: Scope<'a, 's>,
    instance: Node<'a>,
    class: Node<'a>,
    /// It is inside an `if` whose condition changes during the run.
    is_switched: bool,
}

impl<'a> Section<'_, 'a, '_> {
    fn items(&mut self, items: Vec<Node<'a>>) -> Result<Written> {
        let mut all = Written::new();
        for item in items {
            self.scope.at = item;
            self.scope.spend(1, &item.span())?;
            all.extend(crate::deep(|| self.item(item))?);
        }
        Ok(all)
    }

    fn item(&mut self, item: Node<'a>) -> Result<Written> {
        let mut all = Written::new();
        match item.kind() {
            "Equation" => {
                let (left, right) = (
                    self.scope.value(&item.expression("left")?)?,
                    self.scope.value(&item.expression("right")?)?,
                );
                all.extend(left.paired(&right, &item.span())?.into_iter().map(|sides| (sides, item.span())));
            }
            "For" => {
                let range = item.expression("range")?;
                for value in self.scope.value(&range)?.items(&range.span)?.iter() {
                    self.scope.locals.push((item.text("variable"), value.clone()));
                    all.extend(self.items(item.all("body"))?);
                    self.scope.locals.pop();
                }
            }
            "If" => return self.branches(&item.all("body"), item),
            "Handler" | "Connection" if self.is_switched => {
                let hint = "move it out; for a `when`, join the conditions with `and`";
                return Err(item
                    .error("this stands in an `if` whose condition changes during the run")
                    .with_hint(hint));
            }
            "Handler" => self.flat.add_reaction(item, self.instance, self.class, &self.scope)?,
            "Connection" => {}
            _ => return Err(item.misplaced()),
        }
        Ok(all)
    }

    /// Where the condition can change, the equations of the branches become one, position by position.
    fn branches(&mut self, branches: &[Node<'a>], whole: Node<'a>) -> Result<Written> {
        let Some((first, rest)) = branches.split_first() else { return Ok(Written::new()) };
        let test =
            first.optional("condition")?.map_or(Ok(Term::constant(1.0)), |test| self.scope.term(&test))?;
        match test.as_constant() {
            Some(0.0) => return crate::deep(|| self.branches(rest, whole)),
            Some(_) => return self.items(first.all("body")),
            None => {}
        }
        let outer = std::mem::replace(&mut self.is_switched, true);
        let (yes, no) = (self.items(first.all("body"))?, crate::deep(|| self.branches(rest, whole))?);
        self.is_switched = outer;
        if yes.len() != no.len() {
            let error =
                whole.error(format!("one branch has {} equations, and another {}", yes.len(), no.len()));
            return Err(error.with_hint(
                "where the condition changes during the run, each branch and an `else` have equally many",
            ));
        }
        let residual = |[left, right]: [Term; 2]| Term::binary(Binary::Subtract, left, right);
        let joined = |((yes, span), (no, _))| {
            ([Term::choose(test.clone(), residual(yes), residual(no)), Term::constant(0.0)], span)
        };
        Ok(yes.into_iter().zip(no).map(joined).collect())
    }
}
