//! Telling the place that made an array what kind of elements it came to need, so that later ones are born that way.
//!
//! An array that the interpreter makes carries a *memento* of its site: in place of the empty property
//! array that all other objects share, it gets an empty one that stands for the site. As in V8, optimized
//! code leaves no memento, and the next collection makes all of them void.

use crate::speculation::Assumption;
use crate::{ElementsKind, FrameKind, Result, Site, Value, Vm};
use bailout_heap::layout::object;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct AllocationSites {
    kinds: FxHashMap<Site, ElementsKind>,
    mementos: FxHashMap<Site, Value>,
    sites: FxHashMap<Value, Site>,
}

impl AllocationSites {
    pub fn kind(&self, site: Site) -> Option<ElementsKind> {
        self.kinds.get(&site).copied()
    }

    pub fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.mementos.values().copied().for_each(visit);
    }
}

impl Vm {
    pub(crate) fn new_array_literal(&mut self, site: Site, values: &[Value]) -> Result<Value> {
        self.new_array_at(site, self.kind_for_all(values), |vm, kind| vm.new_filled_array(kind, values))
    }

    /// Has `make` make an array of the site's kind, which is at least `least`.
    pub(super) fn new_array_at(
        &mut self,
        site: Site,
        least: ElementsKind,
        make: impl FnOnce(&mut Vm, ElementsKind) -> Result<Value>,
    ) -> Result<Value> {
        // The site is part of the function's feedback.
        if !self.gathers_feedback(site.function) {
            return make(self, least);
        }
        let kind = self.widen_site(site, least);
        let array = make(self, kind)?;
        let maker = self.walk().find(|frame| frame.kind != FrameKind::Native);
        if maker.is_some_and(|frame| frame.kind != FrameKind::Interpreter) {
            return Ok(array);
        }
        let memento = match self.allocation_sites.mementos.get(&site) {
            Some(&memento) => memento,
            None => self.make(|heap| heap.new_fixed_array(&[]))?,
        };
        self.allocation_sites.mementos.insert(site, memento);
        self.allocation_sites.sites.insert(memento, site);
        self.heap.set_field(array, object::PROPERTIES, memento);
        Ok(array)
    }

    pub(super) fn report_to_allocation_site(&mut self, array: Value, kind: ElementsKind) {
        if let Some(site) = self.allocation_site_of(array) {
            self.widen_site(site, kind);
        }
    }

    pub(crate) fn allocation_site_of(&self, array: Value) -> Option<Site> {
        self.allocation_sites.sites.get(&self.heap.field(array, object::PROPERTIES)).copied()
    }

    /// V8 has no site for a literal that starts with a spread.
    pub(crate) fn drop_memento_if_empty(&mut self, literal: Value) {
        if self.array_length(literal) == 0 {
            self.heap.set_field(literal, object::PROPERTIES, Value::EMPTY_FIXED_ARRAY);
        }
    }

    pub(crate) fn forget_mementos(&mut self) {
        self.allocation_sites.sites.clear();
        for site in std::mem::take(&mut self.allocation_sites.mementos).into_keys() {
            self.unquicken(site);
        }
    }

    /// Gives the site's kind, now wide enough for `kind` too.
    fn widen_site(&mut self, site: Site, kind: ElementsKind) -> ElementsKind {
        let known = self.allocation_sites.kinds.entry(site).or_insert(kind);
        let (old, new) = (*known, known.join(kind));
        if new != old {
            *known = new;
            self.unquicken(site);
            let need = match new {
                _ if new.is_holey() != old.is_holey() => "a gap",
                _ if new.holds_doubles() => "a number that is no small integer",
                _ => "a value that is no number",
            };
            self.end_assumption(Assumption::ElementsKind { site }, &|_| {
                format!("one of the arrays that were made at one place was given {need}")
            });
        }
        new
    }
}
